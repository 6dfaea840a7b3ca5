//! The beep that does not block.

use std::time::Duration;

use achro_devices::mock::MockKit;

use crate::board;
use crate::ms;

/// The times in milliseconds at which the buzzer went on or off.
fn buzzer_changes(kit: &MockKit) -> Vec<u128> {
    kit.history("buzzer").iter().skip(1).map(|change| change.time.as_millis()).collect()
}

#[test]
fn a_started_beep_ends_by_itself_and_the_latest_call_decides_when() {
    for kit in [MockKit::achro_em(), MockKit::gec6818()] {
        let mut board = board(&kit);
        let mut buzzer = board.buzzer().unwrap();
        // One beep; one that is prolonged; one that is cut short.
        for (duration, pause) in [(100, 1000), (100, 50), (300, 950), (900, 50), (10, 950)] {
            buzzer.start_beep(ms(duration)).unwrap();
            board.sleep(ms(pause));
        }
        assert_eq!(buzzer_changes(&kit), [0, 100, 1000, 1350, 2000, 2060]);

        buzzer.start_beep(ms(100)).unwrap();
        buzzer.set(true).unwrap();
        board.sleep(ms(1000));
        assert!(kit.buzzer());
        buzzer.start_beep(Duration::MAX).unwrap();
        drop(buzzer);
        assert!(!kit.buzzer() && board.buzzer().is_ok());
        kit.assert_all_ran();
    }
}

#[test]
fn a_beep_that_ends_during_another_transfer_waits_for_the_bus() {
    let kit = MockKit::achro_em().with_byte_time(ms(4));
    let mut board = board(&kit);
    let mut buzzer = board.buzzer().unwrap();
    buzzer.start_beep(ms(50)).unwrap();
    board.text_lcd().unwrap().print("128 ms", "on this bus").unwrap();
    board.sleep(ms(20));
    assert_eq!((kit.buzzer(), kit.faults()), (false, vec![]));
}
