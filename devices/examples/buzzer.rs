//! Beeps SOS, on either kit.

use std::time::Duration;

use achro_devices::{Board, Result};

fn main() -> Result<()> {
    let mut board = Board::open()?;
    // Closing the device stops nothing, and Ctrl-C skips `Drop`.
    board.stop_on_exit()?;
    run(&mut board)
}

fn run(board: &mut Board) -> Result<()> {
    let mut buzzer = board.buzzer()?;
    for ms in [100, 100, 100, 300, 300, 300, 100, 100, 100] {
        buzzer.beep(Duration::from_millis(ms))?;
        board.sleep(Duration::from_millis(100));
    }
    Ok(())
}

#[test]
fn beeps_and_falls_silent() -> Result<()> {
    let kit = achro_devices::mock::MockKit::gec6818();
    kit.after(Duration::from_millis(850), |kit| assert!(kit.buzzer()));
    run(&mut Board::detect(kit.backend())?)?;
    assert_eq!((kit.buzzer(), kit.now().as_millis()), (false, 2400));
    kit.assert_all_ran();
    Ok(())
}
