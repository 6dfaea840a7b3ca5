//! The latest state of the kit, as the tabs see it.

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use achro_devices::mock::driver::{Form, Reading};
use achro_devices::mock::{Fault, MockKit, Severity, Traffic};
use crossbeam_channel::Sender;
use serde::Serialize;
use serde_json::{Value, json};

use super::hello;
use super::input::Held;
use super::log::Log;
use super::screen::Screen;
use crate::live::Request;
use crate::options::Options;

const MOST_TABS: usize = 8;

pub struct Shared {
    pub kit: MockKit,
    pub requests: Sender<Request>,
    /// The first message to each tab.
    pub hello: Value,
    stage: Mutex<Stage>,
}

impl Shared {
    pub fn new(kit: &MockKit, options: &Options, requests: Sender<Request>) -> Self {
        let size = kit.display().map(|display| display.size());
        let hello = hello::message(kit, options);
        let stage = Stage { screen: size.map(Screen::new), ..Stage::default() };
        Self { kit: kit.clone(), requests, hello, stage: Mutex::new(stage) }
    }

    pub fn stage(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    #[default]
    Running,
    Paused,
    /// The program is over, and its result stays on show.
    Finished,
    Ended,
    Failed,
}

impl Phase {
    /// Whether the server is about to go.
    pub fn is_last(self) -> bool {
        matches!(self, Self::Ended | Self::Failed)
    }
}

/// Everything small enough to be sent whole whenever a part of it changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "panel")]
pub struct Panel {
    pub phase: Phase,
    /// Whether the program waits for text.
    pub typing: bool,
    latched: Vec<String>,
    readings: BTreeMap<String, Shown>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
struct Shown {
    value: String,
    meaning: String,
    states: Vec<bool>,
}

#[derive(Default)]
pub struct Stage {
    pub phase: Phase,
    pub held: Held,
    pub screen: Option<Screen>,
    pub log: Log,
    pub panel: Panel,
    refreshed: Duration,
    /// A byte on one of these wakes a tab's thread.
    wakers: Vec<Weak<UnixStream>>,
}

impl Stage {
    /// Lets a tab in, if there is room. It keeps its place until it drops `wake_tx`.
    pub fn admit(&mut self, wake_tx: &Arc<UnixStream>) -> bool {
        let has_room = self.count_tabs() < MOST_TABS && !self.phase.is_last();
        if has_room {
            self.wakers.push(Arc::downgrade(wake_tx));
        }
        has_room
    }

    pub fn refresh(&mut self, kit: &MockKit) {
        kit.take_log().into_iter().for_each(|entry| self.log.note(entry));
        let since = std::mem::replace(&mut self.refreshed, kit.now());
        if self.count_tabs() == 0 {
            return;
        }
        let readings = kit.readings().into_iter().map(|reading| (reading.name.clone(), shown(kit, reading, since)));
        self.panel.readings = readings.collect();
        if let (Some(screen), Some(display)) = (&mut self.screen, kit.display()) {
            screen.update(&display);
        }
        self.wake_tabs();
    }

    pub fn panel(&self) -> Panel {
        Panel { phase: self.phase, latched: self.held.latched(), ..self.panel.clone() }
    }

    pub fn end(&mut self) {
        if !self.phase.is_last() {
            self.phase = Phase::Ended;
        }
    }

    /// Tells how many there are.
    pub fn wake_tabs(&mut self) -> usize {
        // If the socket is full, a wake-up is already pending.
        self.wakers.iter().filter_map(Weak::upgrade).for_each(|wake_tx| _ = (&*wake_tx).write(&[0]));
        self.count_tabs()
    }

    fn count_tabs(&mut self) -> usize {
        self.wakers.retain(|wake_tx| wake_tx.strong_count() > 0);
        self.wakers.len()
    }
}

fn shown(kit: &MockKit, reading: Reading, since: Duration) -> Shown {
    let is_off = |value: &str| value.bytes().all(|digit| digit == b'0');
    let mut shown = Shown { states: reading.states(), value: reading.value, meaning: reading.meaning };
    // A beep can be over within one frame.
    if reading.form == Form::Bytes
        && is_off(&shown.value)
        && let Some(pulse) =
            kit.history_since(&reading.name, since).into_iter().skip(1).find(|change| !is_off(&change.value))
    {
        shown.value = pulse.value;
    }
    shown
}

/// Bytes read and written by device, and each kind of contract fault with its count.
pub fn totals(kit: &MockKit) -> Value {
    let device =
        |(name, traffic): (_, Traffic)| json!({ "name": name, "read": traffic.read, "written": traffic.written });
    let fault = |fault: &Fault| json!({ "text": fault.message, "harmful": fault.severity > Severity::Harmless, "count": fault.count });
    json!({
        "type": "totals",
        "devices": kit.devices().into_iter().map(device).collect::<Value>(),
        "faults": kit.faults().iter().map(fault).collect::<Value>(),
    })
}
