//! Scrolls a greeting over the dot matrix, and leaves a heart.

use std::time::Duration;

use achro_devices::{Board, DotFrame, Result};

fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let mut matrix = board.dot_matrix()?;
    for frame in DotFrame::scroll("Hello!") {
        matrix.show(&frame)?;
        board.sleep(Duration::from_millis(100));
    }
    matrix.show(&DotFrame::from_hex("00 00 36 7f 7f 3e 1c 08 00 00")?)
}

#[test]
fn scrolls_and_leaves_a_heart() -> Result<()> {
    let kit = achro_devices::mock::MockKit::achro_em();
    kit.after(Duration::from_millis(550), |kit| assert_eq!(kit.dot(), DotFrame::from_char('H')));
    run(&mut Board::detect(kit.backend())?)?;
    assert_eq!(kit.dot_rows()[2..4], [".##.##.", "#######"]);
    kit.assert_all_ran();
    Ok(())
}
