//! The usual game on a touch screen: digging, flags, hints and a theme's banners.

use std::time::Duration;

use achro_devices::TouchEvent;
use achro_devices::draw::Canvas;

use super::caption::{Caption, InputMode};
use super::field::FieldView;
use super::painter::{Cells, Ring, Scene};
use super::skin::{Part, Skin};
use super::stroke::{Gesture, Press};
use super::tiles::{Face, Pointer};
use crate::arcade::game::{Frame, Sound};
use crate::games::mines::grid::Cell;
use crate::games::mines::play::{Beat, Ending, Play};
use crate::games::mines::rules::{Status, Tile};
use crate::games::mines::solver::{Hint, Move};
use crate::ui::Shown;

/// A hold takes ten beats. Its ring waits for four, so that an ordinary tap never pays for it.
const HOLD_BEATS: u32 = 10;
const RING_FIRST_BEAT: usize = 4;
const RING_LAST_BEAT: usize = 9;
const BANNER_TIME: Duration = Duration::from_secs(2);

pub struct Screen {
    pub field: FieldView,
    /// The Flag tool is chosen.
    pub flagging: bool,
    hold_time: Duration,
    /// What the present hold has done, or will do when the finger lifts.
    held_move: Option<Move>,
    /// Keys have been used since the last touch.
    keys: bool,
    /// Whether the start's banner, and the end's, has been dismissed.
    banners_seen: [bool; 2],
    /// What the caption was last made from. Only a notice or a result depends on the revision.
    caption_of: Shown<(Option<u32>, InputMode)>,
}

impl Screen {
    pub fn new(play: &Play, skin: Skin) -> Self {
        Self {
            field: FieldView::new(play.round.field.size(), skin),
            flagging: false,
            hold_time: Duration::from_millis(300),
            held_move: None,
            keys: false,
            banners_seen: [false; 2],
            caption_of: Shown::default(),
        }
    }

    pub fn begin(&mut self, play: &Play) {
        self.banners_seen[1] = false;
        self.field.begin(play.round.field.size(), play.round.cursor);
    }

    pub fn swap_tool(&mut self) {
        (self.flagging, self.keys) = (!self.flagging, false);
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
                self.field.viewport.reveal(number);
            }
        }
        self.field.viewport.reveal(play.round.cursor);
    }

    pub fn touch(&mut self, event: TouchEvent, play: &mut Play, now: Duration) -> Option<Sound> {
        match event {
            TouchEvent::Down(_) => {
                self.dismiss_banner(play);
                (self.keys, self.held_move) = (false, None);
            }
            TouchEvent::RightClick(at) => return play.make(Move::Flag(self.field.viewport.cell_at(at)?), now),
            _ => {}
        }
        // A hold may be the slow start of a drag. A flag can be taken back, but digging waits for the finger to lift.
        let step = match self.field.touch(event, play.ending.is_none(), now)? {
            Gesture::Tap(cell) => move_for(play, cell, self.flagging),
            Gesture::Hold(cell) => {
                let step = move_for(play, cell, !self.flagging);
                let waits = matches!(step, Move::Open(_));
                self.held_move = (waits || has_ring(play, cell, self.flagging)).then_some(step);
                if waits {
                    return None;
                }
                step
            }
            Gesture::HoldEnded(_) => match self.held_move? {
                step @ Move::Open(_) => step,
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
        self.field.prepare(canvas, repaint, play.round.cursor);
        let banner = self.banner(play, now);
        // The start's banner greets once, not before every game.
        self.banners_seen[0] |= banner.is_none();
        let cells = Cells {
            revision: play.revision,
            only_change: play.only_change,
            cursor: self.shows_cursor(play).then_some(play.round.cursor),
            pressed: self.press(play).filter(|press| !press.is_held).map(|press| press.cell),
        };
        let scene = Scene { viewport: self.field.viewport, banner, cells, ring: self.ring(play, now) };
        // A press on a number shows which cells a chord would open.
        let pressed = cells.pressed.map(|cell| (cell, usize::from(play.round.field.was_opened(cell))));
        let hint = play.hint();
        self.field.paint(canvas, scene, &|cell| (face(play, cell, pressed), pointer(hint, cell, cells.cursor)));

        let mode = InputMode { keys: self.keys, flagging: self.flagging, can_pan: self.field.viewport.can_pan() };
        let revision = (play.notice.is_some() || play.ending.is_some()).then_some(play.revision);
        if self.caption_of.update((revision, mode)).is_some() || !self.field.has_caption() {
            self.field.paint_caption(canvas, Caption::of(play, mode, language));
        }
    }

    fn press(&self, play: &Play) -> Option<Press> {
        if play.ending.is_some() { None } else { self.field.press() }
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
        if is_due && now < play.changed_at + BANNER_TIME { self.field.skin.banner(play.ending) } else { None }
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

fn face(play: &Play, cell: Cell, pressed: Option<(Cell, usize)>) -> Face {
    let field = &play.round.field;
    match field.tile(cell) {
        Tile::Covered if pressed.is_some_and(|(at, reach)| at.distance(cell) <= reach) => Face::Pressed,
        Tile::Covered => Face::Covered,
        Tile::Flag if play.ending.is_some() => Face::RightFlag,
        Tile::Flag => Face::Flag,
        Tile::Number(number) if play.ending.is_some() && !field.was_opened(cell) => Face::Missed(number),
        Tile::Number(number) => Face::Number(number),
        Tile::Mine if play.ending == Some(Ending::Won) => Face::Found,
        Tile::Mine => Face::Mine,
        Tile::Exploded => Face::Exploded,
        Tile::WrongFlag => Face::WrongFlag,
    }
}

fn pointer(hint: Option<&Hint>, cell: Cell, cursor: Option<Cell>) -> Option<Pointer> {
    let cursor = (cursor == Some(cell)).then_some(Pointer::Cursor);
    match hint {
        Some(Hint::Start { cell: at } | Hint::Safe { cell: at, .. }) if *at == cell => Some(Pointer::Safe),
        Some(Hint::Guess { cell: at, .. } | Hint::Inexact { cell: at }) if *at == cell => Some(Pointer::Guess),
        Some(Hint::Safe { numbers, .. }) if cursor.is_none() && numbers.contains(&cell) => Some(Pointer::Proof),
        _ => cursor,
    }
}
