//! A first program for the Achro-EM: waits for a switch, and shows its number.

use achro_devices::{Board, DotFrame, Result};

fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let mut lcd = board.text_lcd()?;
    lcd.print("Press a switch", "")?;
    let switch = board.push_switches()?.wait_for_press()?;
    lcd.print("You pressed", &switch.to_string())?;
    board.dot_matrix()?.show(&DotFrame::from_number(switch as u32))
}

#[test]
fn shows_the_switch_that_was_pressed() -> Result<()> {
    let kit = achro_devices::mock::MockKit::achro_em();
    kit.after(std::time::Duration::from_secs(5), |kit| kit.press(7));
    run(&mut Board::detect(kit.backend())?)?;
    assert_eq!(kit.lcd_lines(), ["You pressed     ", "7               "]);
    assert_eq!(kit.dot_rows()[0], "#######");
    kit.assert_all_ran();
    Ok(())
}
