//! What a game is to the arcade.
//!
//! A game does no I/O. The arcade gives it input and the time, and asks what to show. Pausing, menus, the side column,
//! records, saves, beeps and leaving are the arcade's business.

use std::time::Duration;

use achro_devices::draw::{Canvas, Rectangle};
use achro_devices::{DotFrame, LcdText, TouchEvent};
use serde_json::Value;

use crate::store::Record;
use crate::ui::Icon;

/// An entry in the list of games.
pub struct GameKind {
    /// The command's name, which is also the key of its records and saves.
    pub name: &'static str,
    pub title: &'static str,
    /// Whether things move by themselves, so that a restored game must wait for the player.
    pub real_time: bool,
    /// The launcher's picture on the matrix.
    pub picture: DotFrame,
    /// The launcher's picture on the screen. It paints all of a roughly square area.
    pub draw_card: fn(&mut Canvas, Rectangle),
    /// A game with the default options. The arcade calls `start` or `restore` before it shows one.
    pub new: fn(DisplayKind) -> Box<dyn Game>,
}

/// `now` is the game's clock: it never goes back, and stands still during a pause or a stall of the machine.
pub trait Game {
    /// Begins a new game with the present settings, from `Random::new(seed)`. In a `demo` the autopilot plays it, in
    /// `tick`, and no input comes.
    fn start(&mut self, seed: u64, demo: bool, now: Duration);

    /// `tick` has been called for the same `now` just before.
    fn input(&mut self, input: Input, now: Duration) -> Option<Sound>;

    /// Does all that is due by `now`. It is also called before the deadline.
    fn tick(&mut self, now: Duration) -> Option<Sound>;

    /// When the game or its look next changes by itself. It must be later than `now`; with none, the program sleeps.
    fn deadline(&self, now: Duration) -> Option<Duration>;

    fn status(&self) -> Status;

    /// What the Achro-EM shows. On a screen, only the LEDs are used.
    fn panel(&self, now: Duration) -> Panel;

    /// Paints `Layout::of(canvas.size()).stage`, to which the canvas is clipped. It comes before any touch.
    fn draw(&mut self, canvas: &mut Canvas, repaint: Repaint, now: Duration);

    /// Two figures for the side column, or three once the game is over. The arcade adds the record where there is room.
    fn stats(&self, now: Duration) -> Vec<Stat>;

    /// Up to four buttons for the side column, or one once the game is over. `Hint` and `GiveUp` also appear in the
    /// pause menu, on either look.
    fn buttons(&self) -> Vec<Button> {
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

    /// The game's own fields of `print state`, as an object.
    #[cfg_attr(not(feature = "sim"), allow(dead_code, reason = "the board build has no scripts"))]
    fn state(&self) -> Value;

    /// A game under way, for `restore`. This is a stored format: later releases must read it.
    fn snapshot(&self, now: Duration) -> Value;

    /// Goes on from a snapshot, which may be damaged or come from the other look. Its settings become the next game's.
    /// On an error nothing has changed.
    fn restore(&mut self, snapshot: Value, now: Duration) -> Result<(), RestoreError>;
}

/// Why a snapshot cannot be played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RestoreError {
    Damaged,
    /// It is sound, but only the other look can show it.
    OtherDisplay,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DisplayKind {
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
    /// Part of a stroke that began on the stage. A pause ends it with `Cancel`.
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
    pub label: &'static str,
    pub value: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Button {
    pub icon: Icon,
    /// At most seven letters.
    pub label: &'static str,
    pub action: GameAction,
    /// A mode that is switched on.
    pub active: bool,
}

impl Button {
    pub const GIVE_UP: Self = Self { icon: Icon::Cross, label: "Give up", action: GameAction::GiveUp, active: false };
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setting {
    /// Stored with the value, so both keep their meaning in later releases.
    pub key: &'static str,
    pub label: &'static str,
    /// At most 12 characters, for the LCD.
    pub value: String,
    pub choices: Choices,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choices {
    Named(&'static [&'static str]),
    /// From the first number to the second, both included.
    Numbers(u32, u32),
}
