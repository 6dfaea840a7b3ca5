//! The latest state of the kit, as the tabs see it.

mod call_log;
mod digest;
mod held;
mod hello;
mod panel;
mod pictures;
mod screen;

use std::io::Write;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::{Duration, Instant};

use achro_devices::mock::driver::{Description, Display, Reading};
use achro_devices::mock::{Fault, MockKit, Severity, Traffic};
use crossbeam_channel::Sender;
use serde_json::{Value, json};

use self::digest::Digest;
pub use self::held::{Held, Holder};
pub use self::hello::is_settable;
use self::panel::ShownReading;
pub use self::panel::{Panel, Phase};
use self::pictures::Pictures;
use self::screen::Screen;
use super::command_state;
use crate::live::{ProgramEnd, UserRequest};
use crate::options::Options;
use crate::picture;
use crate::sync::lock;
use crate::timeline::{Happening, Timeline};

const MOST_TABS: usize = 8;
/// A screen that has not changed for so many frames is at rest.
const RESTING_FRAMES: u32 = 6;
/// How long the program's end waits for the tabs to hear of it.
const LAST_MESSAGE_TIME: Duration = Duration::from_secs(1);

/// One run, as the view and the tabs share it.
pub struct ShownRun {
    pub kit: MockKit,
    pub requests: Sender<UserRequest>,
    /// The first message to each tab.
    pub hello: Value,
    /// Whether it is a program under `exec`, which the page can run again.
    pub is_process: bool,
    pub is_game: bool,
    pub pictures: Mutex<Pictures>,
    stage: Mutex<Stage>,
}

impl ShownRun {
    pub fn new(
        kit: &MockKit,
        options: &Options,
        is_process: bool,
        timeline: &Timeline,
        requests: Sender<UserRequest>,
    ) -> Self {
        let digest = Arc::new(Mutex::new(Digest::new(kit, options, is_process)));
        let follower = digest.clone();
        timeline.show_on_page(move |time, happening| lock(&follower).note(time, happening));
        let stage = Stage {
            phase: Phase::Running,
            held: Held::default(),
            screen: kit.display().map(|display| Screen::new(display.size())),
            panel: Panel { has_started: true, ..Panel::default() },
            wants_another_run: false,
            was_stopped: false,
            timeline: timeline.clone(),
            digest,
            checks_screen: is_process,
            screen_change: None,
            refreshed: Duration::ZERO,
            wakers: Vec::new(),
        };
        Self {
            kit: kit.clone(),
            requests,
            hello: hello::message(kit, options, is_process),
            is_process,
            is_game: options.is_game,
            pictures: Mutex::new(Pictures::new(options.record.as_ref().map(|recording| &*recording.path))),
            stage: Mutex::new(stage),
        }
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
        let writer = lock(&stage.digest).script.clone();
        writer.finish(stage.refreshed)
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

pub struct Stage {
    pub phase: Phase,
    pub held: Held,
    pub screen: Option<Screen>,
    pub panel: Panel,
    pub wants_another_run: bool,
    /// Whether the run was ended from outside.
    pub was_stopped: bool,
    timeline: Timeline,
    digest: Arc<Mutex<Digest>>,
    /// Whether a saved script is to check the screen. A game's depends on the player's language and records.
    checks_screen: bool,
    /// While the screen is not at rest: the kit's time at its last change, and the frames since.
    screen_change: Option<(Duration, u32)>,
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
        if self.panel.ending.is_none() {
            self.refreshed = kit.now();
        }
        let pulses = std::mem::take(&mut lock(&self.digest).pulses);
        if self.count_tabs() == 0 {
            return;
        }
        let readings = devices_in_use(kit).flat_map(|device| device.readings);
        let shown = |reading: Reading| {
            let pulse = pulses.get(&reading.name);
            (reading.name.clone(), ShownReading::new(reading, pulse))
        };
        self.panel.readings = readings.map(shown).collect();
        if let (Some(screen), Some(display)) = (&mut self.screen, kit.display()) {
            let has_changed = screen.update(&display);
            if self.checks_screen {
                self.note_screen(&display, has_changed);
            }
        }
        self.wake_tabs();
    }

    /// Only the page compares frames, so it is the one to tell the timeline.
    fn note_screen(&mut self, display: &Display, has_changed: bool) {
        let is_over = self.panel.ending.is_some();
        if has_changed {
            self.screen_change = Some((self.refreshed, 0));
            self.timeline.note(self.refreshed, Happening::Screen(None));
        }
        // A pause may have caught the program in the middle of a frame.
        let Some((time, frames)) = self.screen_change.as_mut().filter(|_| self.phase != Phase::Paused) else { return };
        *frames += 1;
        if *frames > RESTING_FRAMES || is_over {
            self.timeline.note(*time, Happening::Screen(Some(picture::checksum(display))));
            self.screen_change = None;
        }
    }

    /// The lines of the log that are new since edition `seen`.
    pub fn log_changes(&self, seen: &mut u64) -> Option<Value> {
        lock(&self.digest).log.changes(seen)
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
        (self.wants_another_run, self.was_stopped, self.panel.ending) = (false, false, Some(ProgramEnd::default()));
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
