//! A date and a time as people type them.

use jiff::civil::DateTime;
use jiff::tz::Offset;

/// Seconds since 1970, from a date and a time in UTC such as `2026-03-02 09:59:58`. The time may be short or left out.
pub fn parse_time(text: &str) -> Result<i64, String> {
    const RULE: &str = "write it as \"2026-03-02 09:59:58\", in a year from 1970 to 2037";
    let text = super::narrow(text);
    let parts = text.trim().trim_end_matches('Z').split(['-', '/', ' ', 'T', ':']).filter(|part| !part.is_empty());
    let mut numbers = parts.map(str::parse).collect::<Result<Vec<i16>, _>>().map_err(|_| RULE)?;
    numbers.resize(numbers.len().max(6), 0);
    // The kits count seconds in 32 bits.
    let [year @ 1970..=2037, month @ ..128, day @ ..128, hour @ ..128, minute @ ..128, second @ ..128] = numbers[..]
    else {
        return Err(RULE.into());
    };
    let time = DateTime::new(year, month as i8, day as i8, hour as i8, minute as i8, second as i8, 0);
    Ok(time.and_then(|time| Offset::UTC.to_timestamp(time)).map_err(|error| format!("{error}: {RULE}"))?.as_second())
}

#[cfg(test)]
mod tests {
    use super::parse_time;

    #[test]
    fn a_time_is_read_as_utc() {
        assert_eq!(parse_time("2026-03-02 09:59:58"), Ok(1_772_445_598));
        assert_eq!(parse_time(" 2024-02-29T23:59Z"), Ok(1_709_251_140));
        assert_eq!(parse_time("１９７０/1/1"), Ok(0));
        for wrong in ["", "09:59:58", "2026-02-29", "2038-01-01", "2026-03-02 24:00", "2026-03-02 1:2:3:4", "today"] {
            assert!(parse_time(wrong).is_err(), "{wrong}");
        }
    }
}
