//! Counts down from ten seconds on the FND, in hundredths.

use std::time::Duration;

use achro_devices::{Board, Result};

fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let mut fnd = board.fnd()?;
    let end = board.now() + Duration::from_secs(10);
    // Reading the clock keeps the count true however long a write takes.
    while let Some(left) = end.checked_sub(board.now()) {
        fnd.show(left.as_millis() as u32 / 10)?;
        board.sleep(Duration::from_millis(50));
    }
    fnd.show(0)
}

#[test]
fn counts_down_to_zero() -> Result<()> {
    let kit = achro_devices::mock::MockKit::achro_em();
    kit.after(Duration::from_millis(2510), |kit| assert_eq!(kit.fnd(), "0750"));
    run(&mut Board::detect(kit.backend())?)?;
    assert_eq!((kit.fnd().as_str(), kit.now().as_secs()), ("0000", 10));
    kit.assert_all_ran();
    Ok(())
}
