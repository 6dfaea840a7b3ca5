//! Answers each line on a serial port, and lights the LEDs for `on`.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use achro_devices::{Board, Result};

fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let (mut port, mut leds) = (BufReader::new(board.serial_port("ttySAC2", 115_200)?), board.leds()?);
    port.get_mut().set_timeout(Duration::MAX);
    loop {
        let mut line = String::new();
        port.read_line(&mut line)?;
        leds.show(if line.trim() == "on" { 0xFF } else { 0 })?;
        port.get_mut().write_all(b"OK\r\n")?;
    }
}

#[test]
fn obeys_and_answers() {
    let kit = achro_devices::mock::MockKit::gec6818();
    let mut program = kit.start(run);
    kit.send("ttySAC2", "on\r\n");
    program.wait(Duration::from_secs(1));
    assert_eq!((kit.leds(), kit.written_to("ttySAC2")), (0xF0, b"OK\r\n".to_vec()));
}
