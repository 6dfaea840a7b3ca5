//! An Achro-EM whose interface module has loaded without its GPIO pins.

use achro_devices::mock::MockKit;
use achro_devices::{Board, BoardKind, ErrorKind};

use crate::detection::assert_explains;
use crate::{board, refusal};

const WORDS: [&str; 3] = ["bus is dead", "GPIOs: -517", "kernel up to 6.1"];

#[test]
fn set_up_stops_after_the_interface_and_detection_still_says_why() {
    let kit = MockKit::achro_em().just_booted().with_dead_bus();
    let kit = kit.with_module_file("/m/fpga_interface_driver.ko", None).with_module_file("/m/fpga_dot_driver.ko", None);
    for _run in 0..2 {
        let error = refusal(Board::new(BoardKind::AchroEm, kit.backend()).set_up(Some("/m")));
        assert_explains(&error, ErrorKind::Io, &WORDS);
    }
    assert_eq!(refusal(board(&kit).dot_matrix()).kind(), ErrorKind::DriverNotLoaded);
    assert_explains(board(&kit).diagnose()[0].error.as_ref().unwrap(), ErrorKind::Io, &WORDS);
}

#[test]
fn no_device_is_ready_on_a_dead_bus() {
    for found in board(&MockKit::achro_em().with_dead_bus()).diagnose() {
        assert_explains(&found.error.unwrap(), ErrorKind::Io, &WORDS);
    }
}

#[test]
fn a_log_that_has_moved_on_does_not_vouch_for_the_bus() {
    let doubt = |kit: MockKit| board(&kit).diagnose()[0].detail("kernel_log").map(ToString::to_string);
    assert_eq!(doubt(MockKit::achro_em()), None);
    assert_eq!(doubt(MockKit::achro_em().with_dead_bus().with_full_kernel_log()).unwrap(), "overwritten");
}
