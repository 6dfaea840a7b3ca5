//! Draws a red square at each tap.

use achro_devices::draw::{Color, Point, Rectangle, RgbColor, Size};
use achro_devices::{Board, Result};

#[cfg(feature = "sim")]
fn main() -> Result<()> {
    achro_sim::run(achro_devices::mock::MockKit::{{mock}}(), run)
}

#[cfg(not(feature = "sim"))]
fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let (mut screen, mut touch) = (board.screen()?, board.touch()?);
    screen.canvas().fill_all(Color::WHITE);
    screen.canvas().text("Tap the screen", Point::new(40, 40), 32, Color::BLACK);
    loop {
        screen.present()?;
        let square = Rectangle::with_center(touch.wait_for_tap()?, Size::new(40, 40));
        screen.canvas().fill(square, Color::RED);
    }
}

#[test]
fn a_tap_draws_a_square() {
    let kit = achro_devices::mock::MockKit::{{mock}}();
    let mut program = kit.start(run);
    program.tap(400, 240);
    assert_eq!(kit.screen().pixel(Point::new(410, 250)), Some(Color::RED));
}
