//! Minesweeper on a touch screen.

mod caption;
mod painter;
mod skin;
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
use self::viewport::Viewport;
use super::grid::Cell;
use super::play::{Beat, Play};
use super::rules::{Status, Tile};
use super::solver::{Hint, Move};
use crate::arcade::game::{Repaint, Sound};
use crate::ui::{Layout, Shown, Sides};

/// A hold takes ten beats. Its ring waits for four, so that an ordinary tap never pays for it.
const HOLD_BEAT: u32 = 30;
const RING_FIRST_BEAT: usize = 4;
const RING_LAST_BEAT: usize = 9;
const BANNER_TIME: Duration = Duration::from_secs(2);

/// A finger on the field.
#[derive(Clone, Copy)]
struct Stroke {
    /// From the finger to the field's corner, which a drag keeps.
    grip: Point,
    press: Option<Press>,
}

/// A finger that may yet tap or hold a cell, or has just held it.
#[derive(Clone, Copy)]
struct Press {
    cell: Cell,
    beat: Beat,
    is_held: bool,
}

pub struct Screen {
    skin: Skin,
    viewport: Viewport,
    zoom_wanted: bool,
    flagging: bool,
    keys: bool,
    stroke: Option<Stroke>,
    /// Whether the start's banner, and the end's, has been waved away.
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
            keys: false,
            stroke: None,
            banners_seen: [false; 2],
            painter: Painter::default(),
            caption_of: Shown::default(),
            caption: Shown::default(),
        }
    }

    pub fn begin(&mut self, play: &Play) {
        (self.flagging, self.banners_seen[1]) = (false, false);
        self.lay_out(self.viewport.layout, play);
        self.forget();
    }

    pub fn swap_tool(&mut self) {
        (self.flagging, self.keys) = (!self.flagging, false);
    }

    pub fn is_flagging(&self) -> bool {
        self.flagging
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
            numbers.iter().for_each(|&number| self.viewport.reveal(number));
        }
        self.viewport.reveal(play.round.cursor);
    }

    pub fn touch(&mut self, event: TouchEvent, play: &mut Play, now: Duration) -> Option<Sound> {
        if let TouchEvent::Down(at) = event {
            self.dismiss_banner(play);
            self.keys = false;
            let cell = self.viewport.cell_at(at).filter(|_| play.ending.is_none());
            let press = cell.map(|cell| Press { cell, beat: Beat { since: now, millis: HOLD_BEAT }, is_held: false });
            self.stroke = Some(Stroke { grip: self.viewport.origin - at, press });
        }
        let stroke = self.stroke.as_mut()?;
        match event {
            TouchEvent::Tap(_) => {
                let cell = stroke.press.take()?.cell;
                return play.make(move_for(play, cell, self.flagging), now);
            }
            TouchEvent::Hold(_) => {
                let press = stroke.press.take()?;
                let step = move_for(play, press.cell, !self.flagging);
                stroke.press = has_ring(play, press.cell, self.flagging).then_some(Press { is_held: true, ..press });
                return play.make(step, now);
            }
            TouchEvent::Drag { at, .. } => {
                self.viewport.pan_to(at + stroke.grip);
                // A drag that starts slowly has passed for a hold, whose flag was not meant.
                let held = stroke.press.take().filter(|press| press.is_held && self.viewport.can_pan())?;
                play.make(Move::Flag(held.cell), now);
            }
            TouchEvent::Move(at) if play.ending.is_some() => self.viewport.pan_to(at + stroke.grip),
            TouchEvent::Up(_) | TouchEvent::Cancel | TouchEvent::Unplugged => self.stroke = None,
            _ => {}
        }
        None
    }

    pub fn deadline(&self, play: &Play, now: Duration) -> Option<Duration> {
        let growing = self.press(play).filter(|press| !press.is_held && has_ring(play, press.cell, self.flagging));
        let ring = growing.and_then(|Press { beat, .. }| {
            let next = (beat.count(now) + 1).max(RING_FIRST_BEAT);
            (next <= RING_LAST_BEAT).then(|| beat.since + Duration::from_millis(HOLD_BEAT.into()) * next as u32)
        });
        ring.or(self.banner(play, now).map(|_| play.changed_at + BANNER_TIME))
    }

    pub fn draw(&mut self, canvas: &mut Canvas, play: &Play, repaint: Repaint, now: Duration) {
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
            && let Some(caption) = self.caption.update(Caption::of(play, mode))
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
        self.stroke?.press.filter(|_| play.ending.is_none())
    }

    fn ring(&self, play: &Play, now: Duration) -> Option<Ring> {
        let Press { cell, beat, is_held } = self.press(play)?;
        if is_held {
            return Some(Ring { cell, percent: 100 });
        }
        let grown = beat.count(now).min(RING_LAST_BEAT).checked_sub(RING_FIRST_BEAT)? + 1;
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
