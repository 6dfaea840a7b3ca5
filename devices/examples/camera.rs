//! Shows what the camera sees. It needs the feature `camera`.

use achro_devices::draw::Point;
use achro_devices::{Board, Result};

fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let (mut camera, mut screen) = (board.camera()?, board.screen()?);
    loop {
        screen.canvas().picture(&camera.capture()?, Point::new(80, 0));
        screen.present()?;
    }
}

#[test]
fn shows_the_colour_bars() {
    use achro_devices::draw::{Color, RgbColor};
    let kit = achro_devices::mock::MockKit::gec6818();
    kit.start(run).wait(std::time::Duration::from_millis(100));
    assert_eq!(kit.screen().pixel(Point::new(100, 100)), Some(Color::WHITE));
}
