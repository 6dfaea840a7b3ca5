//! The exact bytes that each adapter puts on the bus.

use achro_devices::mock::MockKit;
use achro_devices::{Board, Device, DotFrame, ErrorKind, Rotation};

use crate::{board, ms, refusal};

/// The writes since the last look, each as `DEVICE HEX`. None may break a driver's contract.
pub fn writes(kit: &MockKit) -> Vec<String> {
    assert_eq!(kit.faults(), []);
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let written = kit.take_log().into_iter().filter(|entry| entry.call == "write");
    let written = written.map(|entry| format!("{} {}", entry.device, hex(&entry.bytes)));
    written.collect()
}

#[test]
fn each_output_is_one_transfer_whatever_count_the_driver_returns() {
    let counts = [0, 1, 2, 64].map(|count| MockKit::achro_em().with_fixed_count(count));
    for kit in counts.into_iter().chain([MockKit::achro_em()]) {
        let mut board = board(&kit);
        let frame = DotFrame::from_bytes([0xC0, 1, 2, 3, 4, 5, 6, 7, 8, 0xFF]);
        board.dot_matrix().unwrap().show(&frame).unwrap();
        board.text_lcd().unwrap().print("A\0é\\~}", "0123456789abcdefg").unwrap();
        board.fnd().unwrap().show(1209).unwrap();
        board.leds().unwrap().show(0x81).unwrap();
        board.buzzer().unwrap().beep(ms(30)).unwrap();
        board.step_motor().unwrap().run(Rotation::Left, 255).unwrap();
        board.step_motor().unwrap().run(Rotation::Right, 0).unwrap();
        let expected = [
            "dot 4001020304050607087f",
            "lcd 413f3f3f3f7d2020202020202020202030313233343536373839616263646566",
            "fnd 01020009",
            "led 81",
            "buzzer 01",
            "buzzer 00",
            "motor 0100ff",
            "motor 000000",
            "motor 010100",
            "motor 000000",
        ];
        assert_eq!(writes(&kit), expected);
    }
}

#[test]
fn each_input_is_one_transfer_whatever_count_the_driver_returns() {
    for count in [0, 1, 9, 13] {
        let kit = MockKit::achro_em().with_fixed_count(count);
        let mut board = board(&kit);
        kit.hold(0);
        kit.hold(8);
        kit.set_dip(0x81);
        let mut switches = board.push_switches().unwrap();
        switches.poll().unwrap();
        assert_eq!(switches.held(), [0, 8]);
        assert_eq!(board.dip_switches().unwrap().read().unwrap(), 0x81);
        assert_eq!([Device::Switches, Device::Dip].map(|device| kit.traffic(device).read), [9, 1]);
        assert_eq!(kit.faults(), []);
    }
}

#[test]
fn a_write_that_changes_nothing_is_skipped_unless_the_last_one_failed() {
    let kit = MockKit::achro_em();
    let mut fnd = board(&kit).fnd().unwrap();
    [0, 0, 7, 7].into_iter().for_each(|number| fnd.show(number).unwrap());
    assert_eq!(writes(&kit), ["fnd 00000000", "fnd 00000007"]);

    kit.fail(Device::Fnd);
    let error = refusal(fnd.show(8));
    assert!(error.kind() == ErrorKind::Io && error.to_string().starts_with("/dev/fpga_fnd does not answer"));
    kit.mend(Device::Fnd);
    fnd.show(7).unwrap();
    assert_eq!(writes(&kit), ["fnd 00000007"]);
}

#[test]
fn the_fnd_refuses_a_fifth_digit() {
    let kit = MockKit::achro_em();
    assert_eq!(refusal(board(&kit).fnd().unwrap().show(10_000)).kind(), ErrorKind::InvalidInput);
    assert_eq!(writes(&kit), [""; 0]);
}

#[test]
fn a_bar_of_leds_starts_at_led_1() {
    let kit = MockKit::achro_em();
    let mut leds = board(&kit).leds().unwrap();
    [0, 1, 3, 99].into_iter().for_each(|lit| leds.show_count(lit).unwrap());
    assert_eq!(writes(&kit), ["led 00", "led 80", "led e0", "led ff"]);
}

#[test]
fn both_interfaces_of_the_gec6818_behave_alike() {
    for (kit, bytes_a_write) in [(MockKit::gec6818(), 1), (MockKit::gec6818().with_course_module(), 4)] {
        let mut board = board(&kit);
        let mut leds = board.leds().unwrap();
        leds.show(0xAF).unwrap();
        leds.show(0x20).unwrap();
        assert_eq!((leds.count(), kit.traffic(Device::Leds).written), (4, 5 * bytes_a_write));
        drop(leds);
        board.buzzer().unwrap().set(true).unwrap();
        let history = |name| kit.history(name).into_iter().map(|change| change.value).collect::<Vec<_>>();
        assert_eq!(history("led"), ["00", "80", "a0", "20"]);
        assert_eq!(history("buzzer"), ["00", "01", "00"]);
    }
}

#[test]
fn handles_on_many_threads_share_the_bus() {
    let kit = MockKit::achro_em().with_byte_time(ms(4));
    let mut board: Board = board(&kit);
    let (mut fnd, mut leds) = (board.fnd().unwrap(), board.leds().unwrap());
    let (mut switches, mut lcd) = (board.push_switches().unwrap(), board.text_lcd().unwrap());
    std::thread::scope(|threads| {
        threads.spawn(move || (0..=200).for_each(|number| fnd.show(number).unwrap()));
        threads.spawn(move || (0..=200).for_each(|mask| leds.show(mask).unwrap()));
        threads.spawn(move || (0..=200).for_each(|_| drop(switches.poll().unwrap())));
        threads.spawn(move || (0..=200).for_each(|turn| lcd.print(&turn.to_string(), "").unwrap()));
        threads.spawn(move || board.dot_matrix().unwrap().clear().unwrap());
    });
    assert_eq!(kit.faults(), []);
    // Transfers that overlapped would have taken less time in all.
    assert_eq!(kit.now(), ms(4) * (201 * (4 + 1 + 9 + 32) + 10));
}
