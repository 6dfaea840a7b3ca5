//! Each of the first three keys turns an LED on or off. The last key leaves.

use achro_devices::{Board, Result};

fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let (mut keys, mut leds, mut lit) = (board.keys()?, board.leds()?, 0);
    loop {
        let key = keys.wait_for_press()?;
        match keys.all().iter().position(|&known| known == key) {
            Some(place @ 0..3) => lit ^= 0x80 >> place,
            _ => return Ok(()),
        }
        leds.show(lit)?;
    }
}

#[test]
fn k3_lights_the_second_led() {
    let kit = achro_devices::mock::MockKit::gec6818();
    let mut program = kit.start(run);
    program.press_key(achro_devices::Key::K3);
    assert_eq!(kit.leds(), 0x40);
    program.press_key(achro_devices::Key::K6);
    assert!(program.has_ended());
}
