//! What a game is to the arcade.
//!
//! A game does no I/O. The arcade gives it input and the time, and asks what to show. Pausing, menus, the side column,
//! records, saves, beeps and leaving are the arcade's business.

use std::fmt::Display;
use std::time::Duration;

use achro_devices::draw::{Canvas, Color, Rectangle};
use achro_devices::{DotFrame, LcdText, TouchEvent};
use serde_json::Value;

use crate::language::{Language, Word};
use crate::store::Record;
use crate::ui::Icon;

/// An entry in the list of games.
pub struct GameKind {
    /// The command's name, which is also the key of its records and saves.
    pub name: &'static str,
    pub title: Word,
    /// Whether things move by themselves, so that a restored game must wait for the player.
    pub real_time: bool,
    /// The launcher's picture on the matrix.
    pub picture: DotFrame,
    /// The launcher's picture on the screen. It paints all of a roughly square area.
    pub draw_card: fn(&mut Canvas, Rectangle),
    /// The game with its default options. The arcade calls `start` or `restore` before it shows one.
    pub new: fn(DisplayKind) -> Variants,
}

/// The ways to play a game. They share its name and its saves. The first is the usual one; the menu offers the others.
pub type Variants = Vec<Box<dyn Game>>;

/// `now` is the game's clock: it never goes back, and stands still during a pause or a stall of the machine.
pub trait Game {
    /// Begins a new game with the present settings, from `Random::new(seed)`. In a `demo` the autopilot plays it, in
    /// `tick`, and no input comes.
    fn start(&mut self, seed: u64, demo: bool, now: Duration);

    /// `tick` has been called for the same `now` just before.
    fn input(&mut self, input: Input, now: Duration) -> Option<Sound>;

    /// Does all that is due by `now`. It is also called before the deadline.
    fn tick(&mut self, now: Duration) -> Option<Sound>;

    /// When the game or its picture next changes by itself. It must be later than `now`; with none, the program sleeps.
    fn deadline(&self, now: Duration) -> Option<Duration>;

    fn status(&self) -> Status;

    /// What the Achro-EM shows. On a screen, only the LEDs are used.
    fn panel(&self, now: Duration) -> Panel;

    /// Paints `Layout::of(canvas.size()).stage`, to which the canvas is clipped. It comes before any touch.
    fn draw(&mut self, canvas: &mut Canvas, frame: Frame);

    /// Two or three figures for the side column. The arcade adds the record where there is room.
    fn stats(&self, now: Duration) -> Vec<Stat>;

    /// Up to four buttons for the side column, or one once the game is over. `Hint` and `GiveUp` also appear in the
    /// pause menu, on either display.
    fn buttons(&self) -> Vec<Button> {
        Vec::new()
    }

    /// What the side column says once the game is over, if not "You win!" or "Game over".
    fn headline(&self) -> Option<(Word, Color)> {
        None
    }

    /// In a game of two people, the one who would lose by giving up now: 1 or 2.
    fn who_would_give_up(&self) -> Option<u8> {
        None
    }

    /// The title of the page with this variant's settings.
    fn setup_title(&self) -> Word {
        Word::Level
    }

    /// Keys and values that the player changes during play, and that later games keep. They come back through `set`.
    fn habits(&self) -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }

    /// What the next game is played with. The list may depend on the values in it.
    fn settings(&self) -> Vec<Setting>;

    /// Changes a setting for the next `start`. It may come from a file: an unknown key or a wrong value is ignored.
    fn set(&mut self, key: &str, value: &str);

    /// The name of the record table that this game counts for, such as `expert no-guess`.
    fn table(&self) -> String;

    /// The result of a finished game, if it may set a record.
    fn record(&self) -> Option<Record>;

    /// If the seed decides something that is hidden from the player, what else does. This is stored.
    fn hidden_deal(&self) -> Option<String> {
        None
    }

    /// Whether this game's hints or its end have shown what a saved game hides. That one then sets no record.
    fn has_revealed(&self, _snapshot: &Value) -> bool {
        false
    }

    /// The game's own fields of `print state`, as an object.
    #[cfg_attr(not(feature = "sim"), allow(dead_code, reason = "the board build has no scripts"))]
    fn state(&self) -> Value;

    /// A game under way, for `restore`. This is a stored format: later releases must read it.
    fn snapshot(&self, now: Duration) -> Value;

    /// Goes on from a snapshot, which may be damaged or come from the other display. On an error nothing has changed.
    fn restore(&mut self, snapshot: Value, now: Duration) -> Result<(), RestoreError>;

    /// Makes the next game like this one.
    fn adopt_settings(&mut self);
}

/// Why a snapshot cannot be played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RestoreError {
    /// There is no such save.
    Missing,
    /// A variant also says this of another variant's snapshot.
    Damaged,
    /// It is valid, but only the other display can show it.
    OtherDisplay,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DisplayKind {
    /// The dot matrix, the LCD and the switches.
    Panel,
    Screen,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Waiting for the first move, with the controls on show.
    Ready,
    Playing,
    Won,
    Lost,
}

impl Status {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Won | Self::Lost)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Repaint {
    /// Something else has been on the screen.
    All,
    /// The canvas is as the last `draw` left it.
    Changes,
}

/// What the arcade tells a game for each picture.
#[derive(Debug, Clone, Copy)]
pub struct Frame {
    pub repaint: Repaint,
    pub now: Duration,
    /// It changes only together with `Repaint::All`.
    pub language: Language,
    /// How long a finger rests before `TouchEvent::Hold`.
    pub hold_time: Duration,
}

#[cfg(test)]
impl Frame {
    pub fn new(repaint: Repaint, now: Duration) -> Self {
        Self { repaint, now, language: Language::English, hold_time: Duration::from_millis(300) }
    }
}

/// What a switch or a key means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    Up,
    Left,
    Down,
    Right,
    /// Once a game is over, the arcade takes this for "play again".
    Select,
    Flag,
    /// The last three never reach a game.
    Pause,
    NewGame,
    Leave,
}

impl Control {
    pub const DIRECTIONS: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// A switch went down.
    Press(Control),
    /// A direction's switch is still held; for cursors.
    Repeat(Control),
    /// A switch came up, or the game is being paused. It may come without a press.
    Release(Control),
    /// A key was typed. Keys have no release.
    Key(Control),
    /// A right click on the stage, or part of a stroke that began there. A pause ends it with `Cancel`.
    Touch(TouchEvent),
    /// One of the game's buttons.
    Action(GameAction),
}

impl Input {
    /// The control of a press, a repeat or a key.
    pub fn control(self) -> Option<Control> {
        match self {
            Self::Press(control) | Self::Repeat(control) | Self::Key(control) => Some(control),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GameAction {
    Hint,
    GiveUp,
    /// Swaps what a tap and a hold do.
    SwapTool,
    Zoom,
}

/// A beep that a game asks for. The arcade itself sounds the end of a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sound {
    Click,
    Reward,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Panel {
    pub dot: DotFrame,
    /// Once a game is over, the arcade lets the top line take turns with the record and with how to go on.
    pub lcd: LcdText,
    /// Shown as 9999 if it is more.
    pub fnd: u32,
    /// How many LEDs are lit.
    pub leds: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stat {
    /// The key and the value are stored in a save's summary, and shown through [`Language::keys`].
    pub key: &'static str,
    pub value: String,
    /// For a figure that belongs to one player.
    pub color: Option<Color>,
}

impl Stat {
    pub fn new(key: &'static str, value: &dyn Display) -> Self {
        Self { key, value: value.to_string(), color: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Button {
    pub icon: Icon,
    pub label: Word,
    pub action: GameAction,
    /// A mode that is switched on.
    pub active: bool,
}

impl Button {
    pub const GIVE_UP: Self =
        Self { icon: Icon::Cross, label: Word::GiveUp, action: GameAction::GiveUp, active: false };
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setting {
    /// Stored with the value, so both keep their meaning in later releases.
    pub key: &'static str,
    pub label: Word,
    /// A key or a number, of at most 12 characters for the LCD.
    pub value: String,
    pub choices: Choices,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choices {
    Named(&'static [&'static str]),
    /// From the first number to the second, both included.
    Numbers(u32, u32),
}
