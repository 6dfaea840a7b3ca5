//! Minesweeper on a touch screen.

mod caption;
mod painter;
mod skin;
mod stroke;
mod tiles;
mod viewport;

use std::time::Duration;

use achro_devices::TouchEvent;
use achro_devices::draw::{Canvas, Point, Size};

pub use self::skin::Skin;
pub use self::tiles::draw_card;

use self::caption::{Caption, InputMode};
use self::painter::{Cells, Painter, Ring, Scene};
use self::skin::Part;
use self::stroke::{Gesture, Press, Stroke};
use self::viewport::Viewport;
use super::grid::Cell;
use super::play::{Beat, Play};
use super::rules::{Status, Tile};
use super::solver::{Hint, Move};
use crate::arcade::game::{Frame, Repaint, Sound};
use crate::ui::{Layout, Shown, Sides};

/// A hold takes ten beats. Its ring waits for four, so that an ordinary tap never pays for it.
const HOLD_BEATS: u32 = 10;
const RING_FIRST_BEAT: usize = 4;
const RING_LAST_BEAT: usize = 9;
const BANNER_TIME: Duration = Duration::from_secs(2);

pub struct Screen {
    skin: Skin,
    viewport: Viewport,
    zoom_wanted: bool,
    /// The Flag tool is chosen.
    pub flagging: bool,
    hold_time: Duration,
    /// What the present hold has done, or will do when the finger lifts.
    held_move: Option<Move>,
    keys: bool,
    stroke: Option<Stroke>,
    /// Whether the start's banner, and the end's, has been dismissed.
    banners_seen: [bool; 2],
    painter: Painter,
    caption_of: Shown<(u32, InputMode)>,
    caption: Shown<Caption>,
}

impl Screen {
    pub fn new(play: &Play, skin: Skin) -> Self {
        // The real size comes with the first `draw`.
        let layout = Layout::of(Size::new(800, 480));
        Self {
            skin,
            viewport: Viewport::new(layout, play.round.field.size(), false, play.round.cursor),
            zoom_wanted: false,
            flagging: false,
            hold_time: Duration::from_millis(300),
            held_move: None,
            keys: false,
            stroke: None,
            banners_seen: [false; 2],
            painter: Painter::default(),
            caption_of: Shown::default(),
            caption: Shown::default(),
        }
    }

    pub fn begin(&mut self, play: &Play) {
        self.banners_seen[1] = false;
        self.lay_out(self.viewport.layout, play);
        self.forget();
    }

    pub fn swap_tool(&mut self) {
        (self.flagging, self.keys) = (!self.flagging, false);
    }

    /// Zooms in on the last move, or out again.
    pub fn zoom(&mut self, play: &Play) {
        self.zoom_wanted = self.viewport.zoomed == Some(false);
        self.lay_out(self.viewport.layout, play);
    }

    /// Zooms out for the end of a game. The next one is zoomed in again.
    pub fn show_whole_field(&mut self, play: &Play) {
        if self.viewport.zoomed == Some(true) {
            self.viewport = Viewport::new(self.viewport.layout, self.viewport.size, false, play.round.cursor);
        }
    }

    pub fn zoom_state(&self) -> Option<bool> {
        self.viewport.zoomed
    }

    /// Where cell 0,0 is, and a cell's side.
    pub fn grid(&self) -> (Point, i32) {
        (self.viewport.origin, self.viewport.cell)
    }

    pub fn use_keys(&mut self, play: &Play) {
        self.keys = true;
        self.dismiss_banner(play);
    }

    pub fn shows_cursor(&self, play: &Play) -> bool {
        if play.is_demo() { play.ending.is_none() } else { self.keys }
    }

    /// Pans to the cursor, and as far as there is room, to the numbers that prove a hint there.
    pub fn bring_into_view(&mut self, play: &Play) {
        if let Some(Hint::Safe { numbers, .. }) = play.hint().filter(|hint| hint.cell() == play.round.cursor) {
            for &number in numbers {
                self.viewport.reveal(number);
            }
        }
        self.viewport.reveal(play.round.cursor);
    }

    pub fn touch(&mut self, event: TouchEvent, play: &mut Play, now: Duration) -> Option<Sound> {
        match event {
            TouchEvent::Down(_) => {
                self.dismiss_banner(play);
                (self.keys, self.held_move) = (false, None);
            }
            TouchEvent::RightClick(at) => return play.make(Move::Flag(self.viewport.cell_at(at)?), now),
            _ => {}
        }
        // Where the field can pan, a hold may be the slow start of a pan. A flag can be taken back, but digging waits.
        let digs_on_lift = self.viewport.can_pan();
        let step = match Stroke::follow(&mut self.stroke, event, &mut self.viewport, play.ending.is_none(), now)? {
            Gesture::Tap(cell) => move_for(play, cell, self.flagging),
            Gesture::Hold(cell) => {
                let step = move_for(play, cell, !self.flagging);
                let waits = digs_on_lift && matches!(step, Move::Open(_));
                self.held_move = (waits || has_ring(play, cell, self.flagging)).then_some(step);
                if waits {
                    return None;
                }
                step
            }
            Gesture::HoldEnded(_) => match self.held_move? {
                step @ Move::Open(_) if digs_on_lift => step,
                _ => return None,
            },
            Gesture::HoldCancelled => match self.held_move? {
                step @ Move::Flag(_) => step,
                Move::Open(_) => return None,
            },
        };
        play.make(step, now)
    }

    pub fn deadline(&self, play: &Play, now: Duration) -> Option<Duration> {
        let growing = self.press(play).filter(|press| !press.is_held && has_ring(play, press.cell, self.flagging));
        let ring = growing.and_then(|press| {
            let beat = self.beat(press.since);
            let next = (beat.count(now) + 1).max(RING_FIRST_BEAT);
            (next <= RING_LAST_BEAT).then(|| beat.since + Duration::from_millis(beat.millis.into()) * next as u32)
        });
        ring.or(self.banner(play, now).map(|_| play.changed_at + BANNER_TIME))
    }

    pub fn draw(&mut self, canvas: &mut Canvas, play: &Play, frame: Frame) {
        let Frame { repaint, now, language, hold_time } = frame;
        self.hold_time = hold_time;
        if canvas.size() != self.viewport.layout.screen.size {
            self.lay_out(Layout::of(canvas.size()), play);
            let margin = self.viewport.layout.px(24);
            self.skin.fit_banners(self.viewport.area.inset(margin, margin).size);
            self.forget();
        } else if repaint == Repaint::All {
            self.forget();
        }
        let banner = self.banner(play, now);
        // The start's banner greets once, not before every game.
        self.banners_seen[0] |= banner.is_none();
        let cells = Cells {
            revision: play.revision,
            cursor: self.shows_cursor(play).then_some(play.round.cursor),
            pressed: self.press(play).filter(|press| !press.is_held).map(|press| press.cell),
        };
        let scene = Scene { viewport: self.viewport, banner, cells, ring: self.ring(play, now) };
        self.painter.draw(canvas, scene, play, &self.skin);

        let mode = InputMode { keys: self.keys, flagging: self.flagging, can_pan: self.viewport.can_pan() };
        if self.caption_of.update((play.revision, mode)).is_some()
            && let Some(caption) = self.caption.update(Caption::of(play, mode, language))
        {
            caption.draw(canvas, self.viewport.caption(), self.viewport.layout);
        }
    }

    fn lay_out(&mut self, layout: Layout, play: &Play) {
        self.viewport = Viewport::new(layout, play.round.field.size(), self.zoom_wanted, play.round.cursor);
        self.stroke = None;
    }

    fn forget(&mut self) {
        self.painter.forget();
        (self.caption_of, self.caption) = Default::default();
    }

    fn press(&self, play: &Play) -> Option<Press> {
        if play.ending.is_some() { None } else { self.stroke?.press }
    }

    fn beat(&self, since: Duration) -> Beat {
        Beat { since, millis: (self.hold_time / HOLD_BEATS).subsec_millis() }
    }

    fn ring(&self, play: &Play, now: Duration) -> Option<Ring> {
        let Press { cell, since, is_held } = self.press(play)?;
        if is_held {
            return self.held_move.map(|_| Ring { cell, percent: 100 });
        }
        let grown = self.beat(since).count(now).min(RING_LAST_BEAT).checked_sub(RING_FIRST_BEAT)? + 1;
        let percent = (100 * grown / (RING_LAST_BEAT - RING_FIRST_BEAT + 2)) as u32;
        has_ring(play, cell, self.flagging).then_some(Ring { cell, percent })
    }

    fn banner(&self, play: &Play, now: Duration) -> Option<Part> {
        let is_due = match play.ending {
            None => !self.banners_seen[0] && play.revision == 0 && play.round.field.status() == Status::Ready,
            Some(_) => !self.banners_seen[1],
        };
        self.skin.banner(play.ending).filter(|_| is_due && now < play.changed_at + BANNER_TIME)
    }

    /// The touch or key that does this also has its usual effect.
    fn dismiss_banner(&mut self, play: &Play) {
        self.banners_seen[usize::from(play.ending.is_some())] = true;
    }
}

/// A number can only be chorded, so it takes either tool and either gesture.
fn move_for(play: &Play, cell: Cell, wants_flag: bool) -> Move {
    if wants_flag && !play.round.field.was_opened(cell) { Move::Flag(cell) } else { Move::Open(cell) }
}

/// Whether a hold here does something that a tap does not.
fn has_ring(play: &Play, cell: Cell, flagging: bool) -> bool {
    match play.round.field.tile(cell) {
        Tile::Covered => true,
        Tile::Flag => !flagging,
        _ => false,
    }
}
