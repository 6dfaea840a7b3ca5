//! Lists the held switches on the LCD, until the two top corners are held together.

use achro_devices::{Board, Result};

fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let (mut switches, mut lcd) = (board.push_switches()?, board.text_lcd()?);
    while !(switches.is_held(0) && switches.is_held(2)) {
        board.wait(Some(switches.deadline()))?;
        switches.poll()?;
        let held: String = switches.held().iter().map(usize::to_string).collect();
        // Only a text that has changed goes over the bus.
        lcd.print("0 and 2 to leave", &held)?;
    }
    Ok(())
}

#[test]
fn lists_the_held_switches() -> Result<()> {
    let kit = achro_devices::mock::MockKit::achro_em();
    for (second, switch) in [(1, 8), (2, 0), (3, 2)] {
        kit.after(std::time::Duration::from_secs(second), move |kit| kit.hold(switch));
    }
    run(&mut Board::detect(kit.backend())?)?;
    assert_eq!(kit.lcd_lines()[1].trim(), "028");
    kit.assert_all_ran();
    Ok(())
}
