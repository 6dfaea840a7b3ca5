//! A night light: the LEDs are on while the GY-39 sees less than 50 lux.

use std::time::Duration;

use achro_devices::{Board, Gy39, Result};

fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let (mut sensor, mut leds) = (Gy39::new(board.serial_port("ttySAC1", 9600)?), board.leds()?);
    loop {
        leds.show(if sensor.read()?.lux < 50.0 { 0xFF } else { 0 })?;
        board.sleep(Duration::from_secs(1));
    }
}

#[test]
fn lights_up_in_the_dark() {
    use achro_devices::mock::{MockKit, Module};
    let kit = MockKit::gec6818().attach("ttySAC1", Module::Gy39);
    let mut program = kit.start(run);
    for (lux, leds) in [(300.0, 0), (49.5, 0xF0)] {
        kit.set("lux", lux);
        program.wait(Duration::from_secs(2));
        assert_eq!(kit.leds(), leds);
    }
}
