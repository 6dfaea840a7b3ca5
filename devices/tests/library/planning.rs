//! What a test can plan, run and look back on.

use std::panic::{AssertUnwindSafe, catch_unwind};

use achro_devices::mock::MockKit;
use achro_devices::{Board, Device, Result};

use crate::{board, ms};

fn panic_message(action: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(action)).expect_err("it should have panicked").downcast().unwrap()
}

#[test]
fn an_action_that_never_ran_is_named_by_its_place() {
    let kit = MockKit::achro_em();
    kit.after(ms(10), |kit| kit.press(1));
    let line = line!() + 1;
    kit.after(ms(500), |kit| assert!(kit.buzzer()));
    board(&kit).sleep(ms(20));
    // The press has not ended either, but that is no plan of the test's.
    let message = panic_message(|| kit.assert_all_ran());
    assert!(message.ends_with(&format!("never ran:\n  {}:{line}:9, planned for 500ms", file!())), "{message}");
}

#[test]
fn presses_in_turn_follow_those_that_are_planned_already() {
    let kit = MockKit::achro_em();
    kit.press_in_turn([1]);
    kit.press_in_turn([1, 2]);
    board(&kit).sleep(ms(1000));
    let changes: Vec<_> = kit.history("switches").iter().map(|at| format!("{:?} {}", at.time, at.value)).collect();
    assert_eq!(changes, ["0ns none", "40ms 1", "120ms none", "160ms 1", "240ms none", "280ms 2", "360ms none"]);
}

fn beep_for_ever(board: &mut Board) -> Result<()> {
    let mut buzzer = board.buzzer()?;
    loop {
        buzzer.beep(ms(100))?;
        board.sleep(ms(900));
    }
}

#[test]
fn an_endless_program_runs_only_while_its_test_waits_and_ends_with_it() {
    let kit = MockKit::achro_em();
    let mut program = kit.start(beep_for_ever);
    program.wait(ms(60_500));
    assert!(!kit.buzzer());
    program.wait(ms(550));
    assert_eq!((kit.buzzer(), kit.now(), program.has_ended()), (true, ms(61_050), false));
    drop(program);
    assert!(!kit.buzzer() && board(&kit).buzzer().is_ok());
}

#[test]
fn a_started_programs_error_or_panic_fails_its_test() {
    let kit = MockKit::achro_em();
    let mut program = kit.start(beep_for_ever);
    kit.fail(Device::Buzzer);
    assert!(panic_message(|| program.wait(ms(1000))).contains("/dev/fpga_buzzer does not answer"));
    let panics = |board: &mut Board| -> Result<()> { panic!("on the {}", board.kind()) };
    assert_eq!(panic_message(|| drop(kit.start(panics))), "on the Achro-EM");
}

#[test]
fn a_history_keeps_the_latest_changes() {
    let kit = MockKit::achro_em();
    let mut board = board(&kit);
    let mut fnd = board.fnd().unwrap();
    for number in 1..=3000 {
        board.sleep(ms(1));
        fnd.show(number).unwrap();
    }
    assert_eq!(kit.history("fnd").len(), 1024);
    let values: Vec<_> = kit.history_since("fnd", ms(2999)).into_iter().map(|change| change.value).collect();
    assert_eq!(values, ["2998", "2999", "3000"]);
}
