//! Turns the step motor for a second each way.

use std::time::Duration;

use achro_devices::{Board, Result, Rotation};

fn main() -> Result<()> {
    let mut board = Board::open()?;
    // Closing the device stops nothing, and Ctrl-C skips `Drop`.
    board.stop_on_exit()?;
    run(&mut board)
}

fn run(board: &mut Board) -> Result<()> {
    let mut motor = board.step_motor()?;
    for rotation in [Rotation::Left, Rotation::Right] {
        motor.run(rotation, 20)?;
        board.sleep(Duration::from_secs(1));
    }
    motor.stop()
}

#[test]
fn turns_both_ways_and_stops() -> Result<()> {
    let kit = achro_devices::mock::MockKit::achro_em();
    kit.after(Duration::from_millis(500), |kit| assert_eq!(kit.motor(), [1, 0, 20]));
    kit.after(Duration::from_millis(1500), |kit| assert_eq!(kit.motor(), [1, 1, 20]));
    run(&mut Board::detect(kit.backend())?)?;
    assert_eq!((kit.motor(), kit.now().as_secs()), ([0, 0, 0], 2));
    kit.assert_all_ran();
    Ok(())
}
