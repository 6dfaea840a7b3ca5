//! The adapters for modules on a serial port.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use achro_devices::mock::{MockKit, Module};
use achro_devices::{CardReader, ErrorKind, Gy39, Result, SerialPort, SmokeSensor};
use proptest::prelude::*;

use crate::detection::assert_explains;
use crate::{board, ms, refusal};

const PORT: &str = "ttySAC1";

fn attached(module: Module) -> (MockKit, Box<dyn SerialPort>) {
    let kit = MockKit::gec6818().attach(PORT, module);
    let port = board(&kit).serial_port(PORT, 9600).unwrap();
    (kit, port)
}

#[test]
fn a_reading_is_fresh_though_old_frames_wait_in_the_queue() {
    let (kit, mut port) = attached(Module::Gy39);
    port.write_all(&[0xA5, 0x83, 0x28]).unwrap();
    let mut sensor = Gy39::new(port);
    board(&kit).sleep(ms(600_000));
    for (name, value) in [("lux", 188_000.0), ("temperature", -39.99), ("humidity", 100.0), ("altitude", -500.0)] {
        kit.set(name, value);
    }
    let weather = sensor.read().unwrap();
    let values = [weather.lux, weather.temperature, weather.humidity, weather.pressure, weather.altitude];
    assert_eq!(values, [188_000.0, -39.99, 100.0, 101_325.0, -500.0]);
}

#[test]
fn an_unplugged_module_and_a_wrong_rate_are_explained_and_mending_helps() {
    let (kit, port) = attached(Module::Smoke);
    let mut sensor = SmokeSensor::new(port);
    kit.unplug(Module::Smoke);
    assert_explains(&refusal(sensor.read()), ErrorKind::NoAnswer, &["/dev/ttySAC1", "power", "TX"]);
    assert_eq!(kit.now(), ms(1200));
    kit.plug_in(Module::Smoke);
    assert_eq!(sensor.read().unwrap(), 50);

    let kit = MockKit::achro_em().attach_at("ttyUSB0", Module::Gy39, 115_200);
    let read_at = |baud| Gy39::new(board(&kit).serial_port("ttyUSB0", baud).unwrap()).read();
    assert_explains(&refusal(read_at(9600)), ErrorKind::NoAnswer, &["baud rate"]);
    assert!(kit.faults()[0].message.contains("9600 8N1, and the gy39 to 115200") && read_at(115_200).is_ok());
}

#[test]
fn polled_modules_share_the_boards_wait() {
    let kit = MockKit::gec6818().attach(PORT, Module::Gy39).attach("ttySAC2", Module::Rfid);
    let mut board = board(&kit);
    let mut sensor = Gy39::new(board.serial_port(PORT, 9600).unwrap());
    let mut reader = CardReader::new(board.serial_port("ttySAC2", 9600).unwrap());
    for (time, card) in [(500, "7"), (1000, "8"), (1500, "none"), (2000, "8")] {
        kit.after(ms(time), move |kit| kit.set("card", card));
    }
    let (mut readings, mut cards, mut turns) = (0, Vec::new(), 0);
    while board.now() < ms(3000) {
        readings += sensor.poll().unwrap().iter().count();
        cards.extend(reader.poll().unwrap());
        board.wait(Some(sensor.deadline().min(reader.deadline()))).unwrap();
        turns += 1;
    }
    assert!(cards == [7, 8, 8] && (20..30).contains(&readings) && turns < 250, "{cards:?} {readings} {turns}");
    assert_eq!((reader.read().unwrap(), reader.wait_for_card_timeout(ms(900)).unwrap()), (Some(8), None));
}

/// A port whose far end answers each request with the next reply, in pieces. Time passes only in silence.
#[derive(Default)]
struct Replay {
    replies: VecDeque<Vec<u8>>,
    piece: usize,
    arrived: VecDeque<u8>,
    /// Whether the last piece has just been read, so that the next is still on its way.
    is_between_pieces: bool,
    now: Duration,
}

fn replay(replies: &[&[u8]], piece: usize) -> Replay {
    Replay { replies: replies.iter().map(|reply| reply.to_vec()).collect(), piece, ..Replay::default() }
}

impl io::Read for Replay {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let length = bytes.len().min(self.piece);
        self.arrived.read(&mut bytes[..length])
    }
}

impl io::Write for Replay {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.arrived.extend(self.replies.pop_front().unwrap_or_default());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl SerialPort for Replay {
    fn path(&self) -> &str {
        "replay"
    }

    fn now(&self) -> Duration {
        self.now
    }

    fn set_timeout(&mut self, _: Duration) {}

    fn read_by(&mut self, bytes: &mut [u8], deadline: Duration) -> Result<usize> {
        if self.arrived.is_empty() {
            self.now = self.now.max(deadline);
        }
        let must_wait = std::mem::replace(&mut self.is_between_pieces, true) && deadline <= self.now;
        Ok(if must_wait { 0 } else { io::Read::read(self, bytes)? })
    }

    fn discard_input(&mut self) -> Result<()> {
        // A module that sends unasked is never written to.
        self.arrived = self.replies.pop_front_if(|reply| reply.ends_with(b"\n")).unwrap_or_default().into();
        Ok(())
    }

    fn set_waking(&mut self, _: bool) {}
}

const LIGHT: &[u8] = b"\x5a\x5a\x15\x04\x00\x00\xfe\x40\x0b";
const WEATHER: &[u8] = b"\x5a\x5a\x45\x0a\xfd\xda\x00\x9a\x9c\x14\x11\x94\xff\xf4\xbc";
const SMOKE: &[u8] = b"\xff\x86\x01\x2c\0\0\0\0\x4d";
const FOUND: &[u8] = b"\x08\x02\x00\x02\x04\x00\xf3\x03";
const NUMBER: &[u8] = b"\x0a\x02\x00\x04\xe7\x7e\x7b\xa7\xb6\x03";
const NO_CARD: &[u8] = b"\x06\x02\x01\x00\xfa\x03";

#[test]
fn a_card_that_ignores_one_search_is_found_and_an_echo_is_no_reply() {
    assert_eq!(CardReader::new(replay(&[NO_CARD, FOUND, NUMBER], 99)).read().unwrap(), Some(0xA77B_7EE7));
    let echo: &[u8] = b"\x07\x02\x41\x01\x52\xe8\x03";
    assert_explains(&refusal(CardReader::new(replay(&[echo; 3], 99)).read()), ErrorKind::NoAnswer, &["no valid frame"]);
}

proptest! {
    #[test]
    fn a_frame_is_found_after_noise_and_a_frame_cut_at_any_byte(noise: Vec<u8>, cut in 0..15_usize, piece in 1..20_usize) {
        let spoiled = |frame: &[u8]| [&noise, &frame[..cut % frame.len()], frame].concat();
        let weather = Gy39::new(replay(&[&spoiled(LIGHT), &spoiled(WEATHER)], piece)).read().unwrap();
        prop_assert_eq!([weather.lux, weather.temperature, weather.altitude], [650.88, -5.5, -12.0]);
        prop_assert_eq!(SmokeSensor::new(replay(&[&spoiled(SMOKE)], piece)).read().unwrap(), 300);
        prop_assert_eq!(CardReader::new(replay(&[&spoiled(FOUND), &spoiled(NUMBER)], piece)).read().unwrap(), Some(0xA77B_7EE7));
    }

    #[test]
    fn a_damaged_frame_is_never_a_reading_and_is_asked_for_again(place in 0..9_usize, change in 1..=255_u8, is_cut: bool) {
        let damaged = |frame: &[u8]| {
            let mut frame = frame.to_vec();
            if is_cut { frame.truncate(place.max(1)) } else { frame[place] ^= change }
            frame
        };
        let [light, smoke, number] = [LIGHT, SMOKE, NUMBER].map(damaged);
        prop_assert_eq!(refusal(Gy39::new(replay(&[&light], 4)).read()).kind(), ErrorKind::NoAnswer);
        prop_assert_eq!(refusal(CardReader::new(replay(&[FOUND, &number], 4)).read()).kind(), ErrorKind::NoAnswer);
        prop_assert_eq!(SmokeSensor::new(replay(&[&smoke, SMOKE], 4)).read().unwrap(), 300);
    }
}

mod gps {
    use achro_devices::Gps;

    use super::*;

    fn sentence(body: &str) -> Vec<u8> {
        format!("${body}*{:02X}\r\n", body.bytes().fold(0, |xor, byte| xor ^ byte)).into()
    }

    #[test]
    fn a_read_is_fresh_a_poll_follows_and_no_fix_is_explained() {
        let kit = MockKit::gec6818().attach(PORT, Module::Gps);
        let mut board = board(&kit);
        let mut gps = Gps::new(board.serial_port(PORT, 9600).unwrap());
        board.sleep(ms(60_500));
        kit.set("position", "-33.8568 151.2153");
        assert_eq!(gps.read().map(|at| (at.latitude, at.longitude)).unwrap(), (-33.8568, 151.2153));
        let mut count = 0;
        while board.now() < ms(66_500) {
            count += gps.poll().unwrap().iter().count();
            board.wait(Some(gps.deadline().min(ms(66_500)))).unwrap();
        }
        assert_eq!(count, 5);

        for searching in ["GPRMC,,V,,,,,,,,,,N", "GNGGA,010203.00,,,,,0,00,99.99,,,,,,"] {
            assert_explains(
                &refusal(Gps::new(replay(&[&sentence(searching)], 9)).read()),
                ErrorKind::NoAnswer,
                &["open sky"],
            );
        }
    }

    proptest! {
        #[test]
        fn a_sentence_is_found_after_noise_and_one_cut_at_any_byte(noise: Vec<u8>, cut in 0..60_usize, piece in 1..99_usize) {
            let [old, new] = ["1100.0", "3730.0"].map(|north| sentence(&format!("GNRMC,081836.00,A,{north},N,12715.00000,W,0.1,,130998,,,A")));
            let position = Gps::new(replay(&[&[&noise, &old[..cut], &new].concat()], piece)).read().unwrap();
            prop_assert_eq!((position.latitude, position.longitude), (37.5, -127.25));
        }

        #[test]
        fn any_fields_with_a_right_checksum_give_a_place_on_earth_or_an_error(kind in "GPRMC|GPGGA", fields in "(,([0-9]{0,7}(\\.[0-9]{0,9})?|[AVNSEWM]|-1|nan|1e99)){9,14}") {
            if let Ok(at) = Gps::new(replay(&[&sentence(&(kind + &fields))], 99)).read() {
                prop_assert!(at.latitude.abs() <= 90.0 && at.longitude.abs() <= 180.0);
            }
        }
    }
}
