//! The options that go before or after any command.

use std::path::PathBuf;

use achro_devices::{BoardKind, Orientation};

use crate::language::{self, Language};
use crate::store::Store;

const NO_SIM: bool = cfg!(not(feature = "sim"));

#[derive(clap::Args, Debug, Clone, Default)]
#[command(next_help_heading = "Options for every command")]
pub struct Options {
    /// Use this board's real devices, without detection
    #[arg(long, global = true, value_name = "KIND")]
    pub board: Option<BoardName>,

    /// Turn the screen clockwise by 0, 90, 180 or 270 degrees, and remember that
    #[arg(long, global = true, value_name = "DEGREES", value_parser = parse_rotation, allow_negative_numbers = true)]
    pub rotate: Option<Orientation>,

    /// Use mock devices: the Achro kits show in the terminal, the GEC6818 in a browser
    #[arg(long, global = true, value_name = "KIT", hide = NO_SIM)]
    pub mock: Option<KitName>,

    /// The mock GEC6818's touch panel [default: gslX680]
    #[arg(long, global = true, value_name = "PANEL", ignore_case = true, hide = NO_SIM)]
    pub touch: Option<PanelName>,

    /// The mock GEC6818's screen size [default: 800x480]
    #[arg(long, global = true, value_name = "WxH", value_parser = crate::text::parse_size, hide = NO_SIM)]
    pub screen: Option<(usize, usize)>,

    /// Show the mock kit in a browser, and print its address; port 0 picks a free one
    #[arg(long, global = true, value_name = "PORT", require_equals = true, hide = NO_SIM)]
    pub web: Option<Option<u16>>,

    /// Drive the mock kit from a script; - is standard input
    #[arg(long, global = true, value_name = "FILE", hide = NO_SIM)]
    pub script: Option<PathBuf>,

    /// Write the mock run's inputs as a script that replays it
    #[arg(long, global = true, value_name = "FILE", hide = NO_SIM)]
    pub record: Option<PathBuf>,

    /// Write each input of the mock run and each change of a device, as lines of JSON
    #[arg(long, global = true, value_name = "FILE", hide = NO_SIM)]
    pub trace: Option<PathBuf>,

    /// Start a new game that is the same on every machine
    #[arg(long, global = true, value_name = "N", value_parser = parse_seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,

    /// Keep scores, saves and settings here [default: $XDG_DATA_HOME/achro]
    #[arg(long, global = true, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,

    /// The language of the games and the page: en, ko or zh [default: the stored setting, then the locale]
    #[arg(long, global = true, value_name = "LANG", value_parser = parse_language)]
    pub lang: Option<Language>,

    /// Log to standard error; twice for more
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    pub verbose: u8,

    /// How many words at the end of the command line are another program's.
    #[cfg(feature = "sim")]
    #[arg(skip)]
    pub foreign_words: usize,

    /// A module for the mock kit, with its port.
    #[cfg(feature = "sim")]
    #[arg(skip)]
    pub attachment: Option<(String, achro_devices::mock::Module)>,

    /// What each push switch does in this command, for the views of a mock kit.
    #[cfg(feature = "sim")]
    #[arg(skip)]
    pub switch_labels: &'static [&'static str],
}

impl Options {
    /// Whether any option asks for the simulator.
    pub fn wants_mock(&self) -> bool {
        self.mock.is_some()
            || self.touch.is_some()
            || self.screen.is_some()
            || self.web.is_some()
            || self.trace.is_some()
            || self.is_replayable()
    }

    /// Whether the run must depend on nothing but its command line and its input.
    pub fn is_replayable(&self) -> bool {
        self.script.is_some() || self.record.is_some()
    }

    /// A script or a recording must give the same pictures on every machine, so it ignores the locale.
    pub fn language(&self, store: &mut Store) -> Language {
        let stored = || Language::of_tag(&store.setting(language::SETTING)?);
        let of_locale =
            || if self.is_replayable() { None } else { Language::of_locale(&|name| std::env::var(name).ok()) };
        self.lang.or_else(stored).or_else(of_locale).unwrap_or_default()
    }

    /// Where a game keeps its data, if anywhere.
    pub fn game_data_dir(&self) -> Option<PathBuf> {
        self.data_dir.clone().or_else(|| crate::store::default_dir().filter(|_| !self.is_replayable()))
    }
}

fn parse_rotation(text: &str) -> Result<Orientation, &'static str> {
    let degrees = crate::text::narrow(text).trim().parse().ok();
    degrees.and_then(Orientation::from_degrees).ok_or("the screen turns by 0, 90, 180 or 270 degrees")
}

fn parse_language(text: &str) -> Result<Language, &'static str> {
    Language::of_tag(&crate::text::narrow(text)).ok_or("choose en, ko or zh")
}

fn parse_seed(text: &str) -> Result<u64, &'static str> {
    crate::text::narrow(text).trim().parse().map_err(|_| "a seed is a whole number from 0 to 18446744073709551615")
}

#[derive(clap::ValueEnum, Debug, Clone, Copy, PartialEq, Eq)]
pub enum BoardName {
    AchroEm,
    AchroImx6q,
    Gec6818,
    Framebuffer,
}

impl From<BoardName> for BoardKind {
    fn from(name: BoardName) -> Self {
        match name {
            BoardName::AchroEm => Self::AchroEm,
            BoardName::AchroImx6q => Self::AchroImx6q,
            BoardName::Gec6818 => Self::Gec6818,
            BoardName::Framebuffer => Self::Framebuffer,
        }
    }
}

#[derive(clap::ValueEnum, Debug, Clone, Copy, PartialEq, Eq)]
pub enum KitName {
    AchroEm,
    AchroImx6q,
    Gec6818,
}

#[derive(clap::ValueEnum, Debug, Clone, Copy, PartialEq, Eq)]
pub enum PanelName {
    #[value(name = "gslX680")]
    GslX680,
    Ft5x0x,
    Android,
}
