//! Finger painting. Holding a finger still ends it.

use achro_devices::draw::{Color, Rectangle, RgbColor, Size};
use achro_devices::{Board, Result, TouchEvent};

fn main() -> Result<()> {
    let mut board = Board::open()?;
    // Ctrl-C then leaves the screen on its first page, where other programs draw.
    board.stop_on_exit()?;
    run(&mut board)
}

fn run(board: &mut Board) -> Result<()> {
    let (mut screen, mut touch) = (board.screen()?, board.touch()?);
    loop {
        for event in touch.poll()? {
            match event {
                TouchEvent::Down(at) | TouchEvent::Move(at) => {
                    screen.canvas().fill(Rectangle::with_center(at, Size::new(9, 9)), Color::CYAN);
                }
                TouchEvent::Hold(_) => return Ok(()),
                _ => {}
            }
        }
        screen.present()?;
        board.wait(touch.deadline())?;
    }
}

#[test]
fn a_tap_paints_and_a_hold_ends() -> Result<()> {
    use std::time::Duration;
    let kit = achro_devices::mock::MockKit::gec6818();
    kit.after(Duration::from_secs(1), |kit| kit.tap(100, 200));
    kit.after(Duration::from_secs(2), |kit| kit.touch(400, 400));
    run(&mut Board::detect(kit.backend())?)?;
    assert_eq!(kit.screen().pixel((100, 200).into()), Some(Color::CYAN));
    assert_eq!(kit.now(), Duration::from_millis(2300));
    kit.assert_all_ran();
    Ok(())
}
