//! The one log of a run. Everything that happens is noted here, on the kit's clock.
//!
//! `expect` and the reports look back in its store. The trace, the recording and the page follow it as it grows.

mod event;
mod printed_lines;
mod reactions;
mod recording;
mod script_writer;
mod store;
mod trace;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use achro_devices::mock::MockKit;
use achro_support::failure::{Failure, Result};
pub use event::{Event, Happening, INPUT};
use recording::Recorder;
pub use script_writer::ScriptWriter;
use serde_json::Value;
use store::Store;
pub use store::{RECENT, Sample};
use trace::Trace;

use crate::options::Options;
use crate::sync::lock;

type Follower = Box<dyn FnMut(Duration, Happening) + Send>;

#[derive(Default)]
struct State {
    /// Only a script looks back.
    store: Option<Store>,
    trace: Option<Trace>,
    recorder: Option<Recorder>,
    page: Option<Follower>,
    input_time: Option<Duration>,
}

/// Clones are handles to the same timeline. The kit's lock is taken before this one, so no follower may use the kit.
#[derive(Clone, Default)]
pub struct Timeline(Arc<Mutex<State>>);

impl Timeline {
    /// Opens the files that the options ask for.
    pub fn new(options: &Options) -> Result<Self> {
        let record = |recording| Recorder::create(recording, options.script.as_deref());
        let recorder = options.record.as_ref().map(record).transpose()?;
        let trace = options.trace.as_deref().map(|path| Trace::create(path, options)).transpose()?;
        let store = options.script.is_some().then(Store::default);
        Ok(Self(Arc::new(Mutex::new(State { store, trace, recorder, ..State::default() }))))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }

    pub fn show_on_page(&self, follower: impl FnMut(Duration, Happening) + Send + 'static) {
        self.state().page = Some(Box::new(follower));
    }

    /// Calls, output and the screen take time to collect, and only a page wants them.
    pub fn wants_details(&self) -> bool {
        self.state().page.is_some()
    }

    /// Notes each reading, and from now on each change. Call this before the program starts.
    pub fn observe(&self, kit: &MockKit) {
        let (timeline, known) = (self.clone(), Mutex::new(BTreeSet::new()));
        kit.observe(move |reading, change| {
            let (value, is_known) = (&*change.value, lock(&known).contains(reading));
            if is_known {
                timeline.note(change.time, Happening::Change { reading, value });
            } else {
                lock(&known).insert(reading.to_owned());
                timeline.note(change.time, Happening::FirstValue { reading, value });
            }
        });
    }

    pub fn note(&self, time: Duration, happening: Happening) {
        let State { store, trace, recorder, page, .. } = &mut *self.state();
        store.iter_mut().for_each(|store| store.note(time, happening));
        trace.iter_mut().for_each(|trace| trace.note(time, happening));
        recorder.iter_mut().for_each(|recorder| recorder.note(time, happening));
        page.iter_mut().for_each(|page| page(time, happening));
    }

    /// From now on, [`values`](Self::values) start here.
    pub fn begin_input(&self, time: Duration) {
        let mut state = self.state();
        state.input_time = Some(time);
        state.store.iter_mut().for_each(|store| store.begin_input(time));
    }

    /// When the last input began.
    pub fn input_time(&self) -> Option<Duration> {
        self.state().input_time
    }

    /// Visits a reading's values from `offset`, which moves past them. At 0 is the value that it had at the input.
    pub fn values(&self, reading: &str, offset: &mut u64, visit: impl FnMut(Sample)) -> Result<()> {
        let visited = self.state().store.as_mut().map_or(Ok(()), |store| store.values(reading, offset, visit));
        visited.map_err(|problem| Failure::runtime(format!("cannot keep the changes of {reading}: {problem}.")))
    }

    /// How many inputs and changes there have been.
    pub fn count(&self) -> u64 {
        self.state().store.as_ref().map_or(0, Store::count)
    }

    /// The latest events after the first `skipped`, oldest first. `most` says how many of each device, up to [`RECENT`].
    pub fn recent(&self, skipped: u64, most: impl Fn(&str) -> usize) -> Vec<Event> {
        self.state().store.as_mut().map(|store| store.recent(skipped, most)).unwrap_or_default()
    }

    pub fn flush_trace(&self) {
        self.state().trace.iter_mut().for_each(Trace::flush);
    }

    /// `state` gives a game's state, for the last line.
    pub fn finish_recording(&self, time: Duration, state: impl FnOnce() -> Option<Value>) -> Result<()> {
        let recorder = self.state().recorder.take();
        recorder.map_or(Ok(()), |recorder| recorder.finish(time, state()))
    }

    pub fn finish_trace(&self) -> Result<()> {
        self.state().trace.take().map_or(Ok(()), Trace::finish)
    }
}
