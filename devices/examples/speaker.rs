//! Plays three notes, and lights an LED for each. It needs the feature `sound`. `Sound::load` reads a WAV file.

use std::time::Duration;

use achro_devices::{Board, Result, Sound};

fn main() -> Result<()> {
    run(&mut Board::open()?)
}

fn run(board: &mut Board) -> Result<()> {
    let (mut speaker, mut leds) = (board.speaker()?, board.leds()?);
    for (hertz, lit) in [(520, 0x80), (660, 0x40), (780, 0x20)] {
        // This returns at once.
        speaker.play(Sound::tone(hertz, Duration::from_millis(500)))?;
        leds.show(lit)?;
        speaker.wait()?;
        board.sleep(Duration::from_millis(150));
    }
    Ok(())
}

#[test]
fn plays_three_notes() -> Result<()> {
    let kit = achro_devices::mock::MockKit::gec6818();
    run(&mut Board::detect(kit.backend())?)?;
    assert_eq!(kit.sounds().iter().map(|sound| sound.hertz).collect::<Vec<_>>(), [520, 660, 780]);
    Ok(())
}
