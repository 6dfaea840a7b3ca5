//! Counts the presses of the switches.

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
    let (mut switches, mut lcd) = (board.push_switches()?, board.text_lcd()?);
    let mut count = 0;
    loop {
        lcd.print(&format!("Count: {count}"), "")?;
        switches.wait_for_press()?;
        count += 1;
    }
}

#[test]
fn each_press_adds_one() {
    let kit = achro_devices::mock::MockKit::{{mock}}();
    let mut program = kit.start(run);
    program.press(0);
    program.press(4);
    assert_eq!(kit.lcd_lines()[0].trim(), "Count: 2");
}
