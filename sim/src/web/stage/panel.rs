//! The small part of a run's state, which a tab gets whole.

use std::collections::BTreeMap;

use achro_devices::mock::driver::Reading;
use serde::Serialize;

use super::digest::is_off;
use crate::live::ProgramEnd;
use crate::web::command_state::CommandState;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    #[default]
    Running,
    Paused,
    /// The program is over, and its result stays on show.
    Finished,
    /// The program is being stopped, built and started again.
    Restarting,
    /// The site shows the next run.
    Replaced,
    Ended,
    Failed,
}

impl Phase {
    /// Whether the tabs' connections end with it.
    pub fn is_last(self) -> bool {
        matches!(self, Self::Replaced | Self::Ended | Self::Failed)
    }
}

/// Everything small enough to be sent whole whenever a part of it changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "panel")]
pub struct Panel {
    pub phase: Phase,
    /// Whether the program waits for text.
    pub typing: bool,
    pub ending: Option<ProgramEnd>,
    /// False from the start of a build until the program runs.
    pub has_started: bool,
    #[serde(flatten)]
    pub command: CommandState,
    pub latched: Vec<String>,
    pub readings: BTreeMap<String, ShownReading>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ShownReading {
    value: String,
    meaning: String,
    states: Vec<bool>,
}

impl ShownReading {
    /// A reading that is off again shows the `pulse` that it has had since the last frame.
    pub fn new(reading: Reading, pulse: Option<&String>) -> Self {
        let (states, pulse) = (reading.states(), pulse.filter(|_| is_off(&reading.value)));
        Self { states, value: pulse.cloned().unwrap_or(reading.value), meaning: reading.meaning }
    }
}
