//! Lights an LED for each DIP switch that is on, for a minute.

use std::time::Duration;

use achro_devices::{Board, Result};

fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let (mut dip, mut leds) = (board.dip_switches()?, board.leds()?);
    let end = board.now() + Duration::from_secs(60);
    while board.now() < end {
        // Switch 1 is bit 0, but LED 1 is bit 7.
        leds.show(dip.switched_on()?.reverse_bits())?;
        board.sleep(Duration::from_millis(100));
    }
    Ok(())
}

#[test]
fn switch_1_lights_led_1() -> Result<()> {
    let kit = achro_devices::mock::MockKit::achro_em();
    // The switches are pulled up, so a bit is 0 where one is on.
    kit.after(Duration::from_secs(30), |kit| kit.set_dip(0b1111_1010));
    run(&mut Board::detect(kit.backend())?)?;
    assert_eq!(kit.leds(), 0b1010_0000);
    kit.assert_all_ran();
    Ok(())
}
