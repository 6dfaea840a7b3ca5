//! `achro io read`, `io camera` and `io play`: a check of the wiring, with none of the student's code.

use std::path::Path;

use achro_devices::{Board, BoardKind, CardReader, Gps, Gy39, SmokeSensor, Sound, Weather};

use crate::failure::{Result, say};
use crate::session::{self, Options, Purpose, Session};
use crate::text::narrow;

#[derive(clap::ValueEnum, Debug, Clone, Copy)]
pub enum ModuleName {
    #[value(alias = "gy-39")]
    Gy39,
    Smoke,
    Rfid,
    Gps,
}

/// These devices work on any computer, so one that is no kit does not get a mock's made-up values.
fn on_board(options: &Options, is_shown: bool, work: impl FnOnce(&Session, &mut Board) -> Result<()>) -> Result<()> {
    let purpose = if is_shown && options.wants_mock() { Purpose::Tool } else { Purpose::Inspection };
    session::run(options, purpose, |session| {
        work(session, &mut Board::new(session.kind.unwrap_or(BoardKind::Framebuffer), session.backend.clone()))
    })
}

pub fn read(options: &Options, module: ModuleName, port: &str, baud: u32) -> Result<()> {
    let port = narrow(port).trim().to_owned();
    #[cfg(feature = "sim")]
    let options = &{
        use achro_devices::mock::Module;
        let module = [Module::Gy39, Module::Smoke, Module::Rfid, Module::Gps][module as usize];
        Options { attachment: Some((port.clone(), module)), ..options.clone() }
    };
    on_board(options, options.script.is_some(), |_, board| {
        let port = board.serial_port(&port, baud)?;
        // Each value is written as a script's `print` gives it.
        let fields = match module {
            ModuleName::Gy39 => {
                let Weather { lux, temperature, humidity, pressure, altitude, .. } = Gy39::new(port).read()?;
                let air = format!(r#""temperature":{temperature},"humidity":{humidity},"pressure":{pressure}"#);
                format!(r#""lux":{lux},{air},"altitude":{altitude}"#)
            }
            ModuleName::Smoke => format!(r#""smoke":{}"#, SmokeSensor::new(port).read()?),
            ModuleName::Rfid => {
                let card = CardReader::new(port).read()?;
                format!(r#""card":"{}""#, card.map_or("none".into(), |number| format!("{number:x}")))
            }
            ModuleName::Gps => {
                let position = Gps::new(port).read()?;
                format!(r#""position":"{} {}""#, position.latitude, position.longitude)
            }
        };
        say(format!("{{{fields}}}"))
    })
}

pub fn photograph(options: &Options, file: &Path) -> Result<()> {
    on_board(options, options.script.is_some(), |_, board| Ok(board.camera()?.capture()?.save(file)?))
}

pub fn play(options: &Options, file: &Path) -> Result<()> {
    let sound = Sound::load(file)?;
    on_board(options, true, |session, board| {
        let mut speaker = board.speaker()?;
        speaker.play(sound)?;
        while let Some(deadline) = speaker.deadline()?
            && !session.is_told_to_quit()
        {
            board.wait(Some(deadline))?;
        }
        Ok(())
    })
}
