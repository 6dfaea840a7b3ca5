//! A smoke alarm. It polls, so the same loop could serve the touch panel or another module.

use achro_devices::{Board, Result, SmokeSensor};

fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let (mut sensor, mut buzzer) = (SmokeSensor::new(board.serial_port("ttySAC2", 9600)?), board.buzzer()?);
    loop {
        if let Some(level) = sensor.poll()? {
            buzzer.set(level > 200)?;
        }
        board.wait(Some(sensor.deadline()))?;
    }
}

#[test]
fn sounds_in_smoke() {
    use achro_devices::mock::{MockKit, Module};
    let kit = MockKit::gec6818().attach("ttySAC2", Module::Smoke);
    let mut program = kit.start(run);
    for (level, sounds) in [(900, true), (60, false)] {
        kit.set("smoke", level);
        program.wait(std::time::Duration::from_millis(300));
        assert_eq!(kit.buzzer(), sounds);
    }
}
