//! The latest state of the kit, as the tabs see it.

mod held;
mod hello;
mod journal;
mod log;
mod pictures;
mod screen;

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::{Duration, Instant};

use achro_devices::mock::driver::{Description, Form, Reading};
use achro_devices::mock::{Fault, MockKit, Severity, Traffic};
use crossbeam_channel::Sender;
use serde::Serialize;
use serde_json::{Value, json};

pub use self::held::{Held, Holder};
pub use self::hello::is_settable;
use self::journal::Journal;
use self::log::Log;
use self::pictures::Pictures;
use self::screen::Screen;
use super::command_state::{self, CommandState};
use crate::action::Action;
use crate::live::{Ending, Request};
use crate::options::Options;
use crate::sync::lock;

const MOST_TABS: usize = 8;
const DRAG_PAUSE: Duration = Duration::from_millis(500);
/// How long the program's end waits for the tabs to hear of it.
const LAST_MESSAGE_TIME: Duration = Duration::from_secs(1);

/// One run, as the view and the tabs share it.
pub struct ShownRun {
    pub kit: MockKit,
    pub requests: Sender<Request>,
    /// The first message to each tab.
    pub hello: Value,
    /// Whether it is a program under `exec`, which the page can run again.
    pub is_process: bool,
    pub pictures: Mutex<Pictures>,
    stage: Mutex<Stage>,
}

impl ShownRun {
    pub fn new(kit: &MockKit, options: &Options, is_process: bool, requests: Sender<Request>) -> Self {
        let text_devices = kit.readings().into_iter().filter(|reading| matches!(reading.form, Form::Text(_)));
        let stage = Stage {
            screen: kit.display().map(|display| Screen::new(display.size())),
            journal: Journal::new(&options.replay_command, is_process),
            text_devices: text_devices.map(|reading| reading.name).collect(),
            panel: Panel { has_started: true, ..Panel::default() },
            ..Stage::default()
        };
        let hello = hello::message(kit, options, is_process);
        let pictures = Mutex::new(Pictures::new(options.record.as_ref().map(|recording| &*recording.path)));
        Self { kit: kit.clone(), requests, hello, is_process, pictures, stage: Mutex::new(stage) }
    }

    pub fn stage(&self) -> MutexGuard<'_, Stage> {
        lock(&self.stage)
    }

    pub fn has_started(&self) -> bool {
        self.stage().panel.has_started
    }

    /// The run so far, as a script.
    pub fn script(&self) -> String {
        let stage = self.stage();
        stage.journal.script(&self.kit, stage.refreshed, stage.panel.ending.and_then(|ending| ending.status))
    }

    /// Tells the tabs that the server is about to go.
    pub fn close(&self, has_failed: bool) {
        let has_failed = has_failed || self.stage().panel.ending.is_some_and(|ending| ending.failed);
        self.stage().set_phase(if has_failed { Phase::Failed } else { Phase::Ended });
        // The server's threads keep this until the process exits, so it is never dropped.
        if let Ok(mut pictures) = self.pictures.try_lock() {
            pictures.remove_temporary();
        }
        let deadline = Instant::now() + LAST_MESSAGE_TIME;
        while self.stage().count_tabs() > 0 && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(5));
        }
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
    pub ending: Option<Ending>,
    /// False from the start of a build until the program runs.
    has_started: bool,
    #[serde(flatten)]
    command: CommandState,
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
    pub wants_another_run: bool,
    /// Whether the run was ended from outside.
    pub was_stopped: bool,
    journal: Journal,
    text_devices: Vec<String>,
    last_setting: Option<(String, Duration)>,
    /// The kit's time at the last refresh while the program ran.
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
        self.take_log(kit);
        let is_over = self.panel.ending.is_some();
        let since = if is_over { Duration::MAX } else { std::mem::replace(&mut self.refreshed, kit.now()) };
        if self.count_tabs() == 0 {
            return;
        }
        let readings = devices_in_use(kit).flat_map(|device| device.readings);
        let readings = readings.map(|reading| (reading.name.clone(), shown(kit, reading, since)));
        self.panel.readings = readings.collect();
        if let (Some(screen), Some(display)) = (&mut self.screen, kit.display()) {
            screen.update(&display);
        }
        self.wake_tabs();
    }

    fn take_log(&mut self, kit: &MockKit) {
        for entry in kit.take_log() {
            let is_text = self.text_devices.iter().any(|name| **name == *entry.device);
            self.log.note(entry, is_text);
        }
    }

    pub fn note_input(&mut self, action: &Action, kit: &MockKit) {
        self.take_log(kit);
        self.journal.note(action, kit);
        match action {
            Action::Move(_) => {}
            Action::Set(name, _) if self.continues_drag(name, kit) => {}
            // The touch panel logs its own events, and the console shows what is typed.
            Action::Down(_) | Action::Up | Action::Key(_) => self.log.note_input(kit.now(), None),
            _ => self.log.note_input(kit.now(), Some(action.to_string())),
        }
    }

    /// A slider's drag is one input. The sensor logs the values on the way.
    fn continues_drag(&mut self, name: &str, kit: &MockKit) -> bool {
        let is_slider = kit.reading(name).is_some_and(|reading| matches!(reading.form, Form::Number { .. }));
        let last = self.last_setting.replace((name.to_owned(), kit.now()));
        is_slider && last.is_some_and(|(last_name, time)| last_name == name && kit.now() < time + DRAG_PAUSE)
    }

    pub fn panel(&self) -> Panel {
        Panel {
            phase: self.phase,
            latched: self.held.latched(),
            command: command_state::current(),
            ..self.panel.clone()
        }
    }

    pub fn set_phase(&mut self, phase: Phase) {
        self.phase = phase;
        self.wake_tabs();
    }

    /// The program is over, or could not be started.
    pub fn finish(&mut self, has_failed: bool) {
        self.panel.ending.get_or_insert_default().failed |= has_failed;
        self.set_phase(Phase::Finished);
    }

    /// False if one is on its way already, or none can follow.
    pub fn ask_for_another_run(&mut self) -> bool {
        let can_follow = matches!(self.phase, Phase::Running | Phase::Paused | Phase::Finished);
        if can_follow {
            self.wants_another_run = true;
            self.set_phase(Phase::Restarting);
        }
        can_follow
    }

    /// This stage stays on show while the next run is built, and after that if the build fails.
    pub fn restart(&mut self) {
        (self.wants_another_run, self.was_stopped, self.panel.ending) = (false, false, Some(Ending::default()));
        self.panel.has_started = false;
        self.set_phase(Phase::Restarting);
    }

    fn wake_tabs(&mut self) {
        // If the socket is full, a wake-up is already pending.
        self.wakers.iter().filter_map(Weak::upgrade).for_each(|wake_tx| _ = (&*wake_tx).write(&[0]));
    }

    pub fn count_tabs(&mut self) -> usize {
        self.wakers.retain(|wake_tx| wake_tx.strong_count() > 0);
        self.wakers.len()
    }
}

fn devices_in_use(kit: &MockKit) -> impl Iterator<Item = Description> {
    kit.descriptions().into_iter().filter(|device| device.is_in_use)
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
    let in_use: Vec<_> = devices_in_use(kit).map(|device| device.name).collect();
    json!({
        "type": "totals",
        "devices": kit.devices().into_iter().filter(|(name, _)| in_use.contains(name)).map(device).collect::<Value>(),
        "faults": kit.faults().iter().map(fault).collect::<Value>(),
    })
}
