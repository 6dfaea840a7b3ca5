//! `achro calibrate`: measure and save a touch correction.

use achro_devices::draw::{Point, Rectangle, Size};
use achro_devices::{Board, Calibration, Error, ErrorKind, Screen, Touch, TouchEvent};

use super::card::Phrase;
use crate::failure::{Failure, Result, say, tell};
use crate::session::{self, Options, Purpose, Session};
use crate::text::shown;
use crate::ui::theme;

const TRIES: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Remove the saved correction
    #[arg(long)]
    reset: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let purpose = if args.reset { Purpose::Inspection } else { Purpose::Tool };
    session::run(options, purpose, |session| {
        let mut board = session.board()?;
        if args.reset {
            let removed = board.forget_calibration().map_err(cannot_save)?;
            removed.iter().try_for_each(|file| say(format!("Removed {}.", shown(file))))?;
            return if removed.is_empty() { say("There is no calibration to remove.") } else { Ok(()) };
        }
        let (mut touch, mut screen) = (board.raw_touch()?, board.screen()?);
        screen.claim()?;
        screen.hide_console();
        let measured = measure(session, &board, &mut *touch, &mut *screen);
        clear(&mut *screen)?;
        Phrase::new("calibrate.unchanged", "").show();
        let saved =
            measured?.map(|calibration| board.save_calibration(&calibration)).transpose().map_err(cannot_save)?;
        let result = match saved.map(|file| file.map(|file| shown(&file))) {
            Some(Some(file)) => {
                Phrase::new("calibrate.saved", format!("Calibrated. The correction is saved in {file}.")).with(file)
            }
            Some(None) => {
                Phrase::new("calibrate.unsaved", "Calibrated. A mock kit keeps the correction only with --data-dir.")
            }
            None => Phrase::new("calibrate.unchanged", "Stopped. Nothing was changed."),
        };
        result.show();
        say(result.text)
    })
}

fn cannot_save(error: Error) -> Failure {
    if error.kind() == ErrorKind::Io {
        Failure::runtime(format!("{error} --data-dir names one."))
    } else {
        error.into()
    }
}

/// None if the user quit. The result is in the display's own coordinates, so it holds in every orientation.
fn measure(
    session: &Session,
    board: &Board,
    touch: &mut dyn Touch,
    screen: &mut dyn Screen,
) -> Result<Option<Calibration>> {
    for attempt in 0..TRIES {
        let mut touches = Vec::new();
        for (index, target) in targets(screen.size()).into_iter().enumerate() {
            let note = if attempt > 0 && index == 0 { "Those touches did not agree. Once more:" } else { "" };
            show_target(screen, index, note)?;
            touch.discard();
            let target = board.orientation().to_display(target, screen.size());
            Phrase::new(if attempt > 0 { "calibrate.again" } else { "test.touch" }, "").with(index + 1).show();
            say(format!("Touch the cross at {},{}.", target.x, target.y))?;
            let Some(raw) = next_touch(session, board, touch)? else { return Ok(None) };
            log::info!("the panel says {},{}", raw.x, raw.y);
            touches.push((target, raw));
        }
        match Calibration::fit(&touches, board.orientation().turn(screen.size())) {
            Ok(calibration) => return Ok(Some(calibration)),
            Err(error) => tell(error),
        }
    }
    Err(Failure::runtime("Nothing was changed. `achro io watch` shows what the touch panel sends."))
}

/// Where the next stroke begins, once it has ended: fingers drift as they lift.
fn next_touch(session: &Session, board: &Board, touch: &mut dyn Touch) -> Result<Option<Point>> {
    let mut start = None;
    while !session.is_told_to_quit() {
        for event in touch.poll()? {
            match event {
                TouchEvent::Down(at) => start = Some(at),
                TouchEvent::Up(_) if start.is_some() => return Ok(start),
                TouchEvent::Unplugged => tell("The touch panel is gone. Plug it in again, or leave with Ctrl-C."),
                _ => {}
            }
        }
        board.wait(touch.deadline())?;
    }
    Ok(None)
}

/// The corners, a tenth of the way in, and then the middle.
pub fn targets(screen: Size) -> [Point; 5] {
    let tenths = [(1, 1), (9, 1), (9, 9), (1, 9), (5, 5)];
    tenths.map(|(x, y)| Point::new(screen.width as i32 * x / 10, screen.height as i32 * y / 10))
}

pub fn show_target(screen: &mut dyn Screen, index: usize, note: &str) -> Result<()> {
    let (size, canvas) = (screen.size(), screen.canvas());
    let (targets, unit) = (targets(size), size.height.min(size.width * 3 / 5) / 24);
    canvas.fill_all(theme::BACKGROUND);
    let (long, thin) = ((2 * unit) | 1, (unit / 7) | 1);
    for bar in [Size::new(long, thin), Size::new(thin, long)] {
        canvas.fill(Rectangle::with_center(targets[index], bar), theme::YELLOW);
    }
    let progress = format!("{} of {}", index + 1, targets.len());
    for (line, percent, color) in
        [(note, 24, theme::RED), ("Touch the middle of the cross", 35, theme::TEXT), (&progress, 65, theme::MUTED)]
    {
        canvas.text_centered(line, Point::new(size.width as i32 / 2, size.height as i32 * percent / 100), unit, color);
    }
    Ok(screen.present()?)
}

pub fn clear(screen: &mut dyn Screen) -> Result<()> {
    screen.canvas().fill_all(theme::hex(0));
    Ok(screen.present()?)
}
