//! A port, as the adapter and as a C program see it.

use std::io::{ErrorKind::*, Read, Write};
use std::time::Duration;

use achro_devices::ErrorKind;
use achro_devices::mock::driver::{Direct, RawFile};
use achro_devices::mock::{MockKit, Module};

use crate::detection::assert_explains;
use crate::{board, ms, refusal};

const PORT: &str = "ttySAC1";

#[test]
fn bytes_take_their_time_and_end_the_boards_wait() {
    let kit = MockKit::gec6818();
    let mut board = board(&kit);
    let mut port = board.serial_port(PORT, 9600).unwrap();
    let all: Vec<u8> = (0..9600).map(|index| index as u8).collect();
    port.write_all(&all).and_then(|()| port.flush()).unwrap();
    assert_eq!((kit.written_to(PORT), kit.now().as_secs_f32().round()), (all.clone(), 10.0));

    let start = kit.now();
    kit.after(ms(1000), move |kit| kit.send(PORT, &all[..96]));
    board.wait(None).unwrap();
    let mut bytes = [0; 200];
    assert_eq!(
        (port.read(&mut bytes).unwrap(), bytes[13], (kit.now() - start + ms(1)).as_millis() / 10),
        (96, 13, 110)
    );

    port.set_timeout(ms(250));
    let (start, error) = (kit.now(), port.read(&mut bytes).unwrap_err());
    assert_eq!((error.kind(), kit.now() - start), (TimedOut, ms(250)));
}

#[test]
fn a_wrong_port_is_explained() {
    let kit = MockKit::gec6818();
    let _first = board(&kit).serial_port("/dev/ttySAC2", 115_200).unwrap();
    for (name, baud, kind, words) in [
        ("ttySAC9", 9600, ErrorKind::NodeMissing, "ttySAC1, ttySAC2"),
        (PORT, 9601, ErrorKind::InvalidInput, "4800, 9600"),
        ("button_drv", 9600, ErrorKind::InvalidInput, "not a serial port"),
        ("ttySAC2", 9600, ErrorKind::Busy, "open already"),
    ] {
        assert_explains(&refusal(board(&kit).serial_port(name, baud)), kind, &[words]);
    }
}

/// A port that is past its set-up time, with these input and local flags, VMIN and VTIME.
fn raw_port(kit: &MockKit, [input, local]: [u32; 2], least: u8, tenths: u8) -> RawFile {
    let (file, mut settings) = (kit.open("/dev/ttySAC1", libc::O_RDWR).unwrap(), [0; 36]);
    file.ioctl(libc::TCGETS as u32, &mut Direct::Buffer(&mut settings)).unwrap();
    settings[..4].copy_from_slice(&input.to_le_bytes());
    settings[12..16].copy_from_slice(&local.to_le_bytes());
    (settings[17 + libc::VMIN], settings[17 + libc::VTIME]) = (least, tenths);
    file.ioctl(libc::TCSETS as u32, &mut Direct::Buffer(&mut settings)).unwrap();
    board(kit).sleep(ms(200));
    file
}

/// What a read gives, or how long it would wait.
fn read(file: &RawFile, length: usize) -> Result<Vec<u8>, Duration> {
    let mut bytes = vec![0; length];
    file.read(&mut bytes).map(|count| bytes[..count].into()).map_err(|_| file.delay())
}

fn deliver(kit: &MockKit, bytes: &[u8]) {
    kit.send(PORT, bytes);
    board(kit).sleep(kit.tick().unwrap() - kit.now());
}

#[test]
fn a_read_waits_as_vmin_and_vtime_say() {
    let kit = MockKit::gec6818();
    let file = raw_port(&kit, [0, 0], 0, 3);
    assert_eq!(read(&file, 9), Err(ms(300)));
    board(&kit).sleep(ms(300));
    assert_eq!([read(&file, 9), read(&file, 9)], [Ok(vec![]), Err(ms(300))]);
    assert_eq!(read(&raw_port(&kit, [0, 0], 0, 0), 9), Ok(vec![]));

    let file = raw_port(&kit, [0, 0], 4, 0);
    deliver(&kit, b"abc");
    assert_eq!((file.is_ready(), read(&file, 9), read(&file, 2)), (false, Err(Duration::ZERO), Ok(b"ab".into())));
    file.set_nonblocking(true);
    assert_eq!(read(&file, 9), Ok(b"c".into()));

    let file = raw_port(&kit, [0, 0], 4, 1);
    assert_eq!(read(&file, 9), Err(Duration::ZERO));
    deliver(&kit, b"de");
    assert_eq!(read(&file, 9), Err(ms(100)));
    board(&kit).sleep(ms(100));
    assert_eq!((read(&file, 9), kit.tick()), (Ok(b"de".into()), None));
}

#[test]
fn a_port_that_is_not_raw_collects_lines_and_spoils_binary_data() {
    let kit = MockKit::gec6818();
    let file = raw_port(&kit, [libc::ICRNL | libc::IXON, libc::ICANON | libc::ECHO], 1, 0);
    deliver(&kit, b"ax\x7f\x11b\rc\nd");
    assert_eq!([(); 3].map(|()| read(&file, 99)), [Ok(b"ab\n".into()), Ok(b"c\n".into()), Err(Duration::ZERO)]);
    assert!(kit.written_to(PORT).ends_with(b"b\nc\nd"));
}

#[test]
fn frames_queue_for_a_slow_reader_with_the_values_of_their_time() {
    let kit = MockKit::gec6818().attach(PORT, Module::Gy39);
    let file = raw_port(&kit, [0, 0], 1, 0);
    kit.set("lux", 1);
    file.set_nonblocking(true);
    file.write(&[0xA5, 0x81, 0x26]).unwrap();
    // Of these two, only `tcdrain` waits.
    assert_eq!(file.ioctl(libc::TCSBRK as u32, &mut Direct::Value(1)).unwrap_err().kind(), WouldBlock);
    assert!(!file.is_nonblocking() && read(&file, 9).is_err() && file.is_nonblocking());
    board(&kit).sleep(ms(1000));
    kit.set("lux", 2);
    board(&kit).sleep(ms(500));
    let mut count = [0; 4];
    file.ioctl(libc::FIONREAD as u32, &mut Direct::Buffer(&mut count)).unwrap();
    let levels: Vec<_> = read(&file, 999).unwrap().chunks(9).map(|frame| frame[7]).collect();
    assert_eq!((u32::from_le_bytes(count), levels), (135, [vec![100; 10], vec![200; 5]].concat()));
}
