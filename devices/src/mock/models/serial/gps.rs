//! What a GPS receiver sends each second.

use std::time::Duration;

/// `date` is the time since 1970, and `position` a reading.
pub fn sentences(date: Duration, position: &str) -> Option<Vec<u8>> {
    let angle = |degrees: f64, width: usize, sides: [char; 2]| {
        let parts = (degrees.abs() * 600_000.0).round() as u32;
        let side = sides[usize::from(degrees < 0.0)];
        format!("{:0width$}{:02}.{:04},{side}", parts / 600_000, parts / 10_000 % 60, parts % 10_000)
    };
    let (latitude, longitude) = position.split_once(' ')?;
    let place = [angle(latitude.parse().ok()?, 2, ['N', 'S']), angle(longitude.parse().ok()?, 3, ['E', 'W'])].join(",");
    let seconds = date.as_secs();
    let (time, day) =
        (format!("{:02}{:02}{:02}.00", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60), day(seconds / 86_400));
    let sentences = [
        format!("GPRMC,{time},A,{place},0.00,0.00,{day},,,A"),
        format!("GPGGA,{time},{place},1,08,1.0,20.0,M,0.0,M,,"),
    ];
    Some(
        sentences
            .map(|text| format!("${text}*{:02X}\r\n", text.bytes().fold(0, |xor, byte| xor ^ byte)))
            .concat()
            .into(),
    )
}

/// DDMMYY, from the days since 1970, until 2100. A crate for dates would slow the build of every program with a mock.
fn day(mut days: u64) -> String {
    let (mut year, mut month) = (1970, 0);
    loop {
        let length = [31, 28 + u64::from(year % 4 == 0), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if days < length {
            return format!("{:02}{:02}{:02}", days + 1, month + 1, year % 100);
        }
        (days, year, month) = (days - length, year + u32::from(month == 11), (month + 1) % 12);
    }
}

#[test]
fn they_give_degrees_minutes_and_the_date() {
    let text =
        String::from_utf8(sentences(Duration::from_secs(1_709_251_199), "-33.8568 5.999999999").unwrap()).unwrap();
    assert!(text.starts_with("$GPRMC,235959.00,A,3351.4080,S,00600.0000,E,0.00,0.00,290224,,,A*"), "{text}");
}
