//! A door: waits for the right card, and beeps at any other.

use std::time::Duration;

use achro_devices::{Board, CardReader, Result};

const KEY: u32 = 0xA77B_7EE7;

fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let (mut reader, mut buzzer) = (CardReader::new(board.serial_port("ttySAC3", 9600)?), board.buzzer()?);
    while reader.wait_for_card()? != KEY {
        buzzer.beep(Duration::from_millis(500))?;
    }
    board.leds()?.show(0xFF)
}

#[test]
fn opens_only_for_the_right_card() {
    use achro_devices::mock::{MockKit, Module};
    let kit = MockKit::gec6818().attach("ttySAC3", Module::Rfid);
    let mut program = kit.start(run);
    kit.hold_card(0x1234);
    program.wait(Duration::from_millis(300));
    assert!(kit.buzzer() && kit.leds() == 0);
    kit.remove_card();
    program.wait(Duration::from_secs(1));
    assert!(!kit.buzzer());
    kit.hold_card(KEY);
    program.wait(Duration::from_secs(1));
    assert_eq!(kit.leds(), 0xF0);
}
