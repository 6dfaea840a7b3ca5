//! What has happened in a run: each input, and each change of a reading.

mod trace;
mod track;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use achro_devices::mock::MockKit;
use achro_support::failure::{Failure, Result};
use serde::{Deserialize, Serialize};
use trace::Trace;
pub use track::Sample;
use track::Track;

use crate::action::Action;
use crate::options::Options;

/// The `device` of an event that is an input.
pub const INPUT: &str = "input";
/// How many events of each device are kept for explanations. One that changes often must not push out the others'.
pub const RECENT: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub ms: u64,
    pub device: String,
    /// As `print` gives it, or for an input as a script writes it.
    pub value: String,
}

#[derive(Default)]
struct State {
    trace: Option<Trace>,
    /// Only a script looks back.
    is_scripted: bool,
    tracks: BTreeMap<String, Track>,
    /// Each event has its number among all events.
    recent: BTreeMap<String, VecDeque<(u64, Event)>>,
    count: u64,
    input_time: Option<Duration>,
}

impl State {
    fn note(&mut self, time: Duration, device: &str, value: &str) {
        let event = Event { ms: time.as_millis() as u64, device: device.into(), value: value.into() };
        if let Some(trace) = &mut self.trace {
            trace.write(&event);
        }
        if !self.is_scripted {
            return;
        }
        match self.tracks.get_mut(device) {
            Some(track) => track.push(time, value),
            None if device == INPUT => {}
            // The first value is no change.
            None => {
                self.tracks.insert(device.into(), Track::new(time, value));
                return;
            }
        }
        let recent = self.recent.entry(device.into()).or_default();
        if recent.len() == RECENT {
            recent.pop_front();
        }
        recent.push_back((self.count, event));
        self.count += 1;
    }
}

/// The kit's lock is taken before this one, so nothing here may use the kit.
#[derive(Clone)]
pub struct History(Arc<Mutex<State>>);

impl History {
    /// Call this before the program starts.
    pub fn start(kit: &MockKit, options: &Options) -> Result<Self> {
        let trace = options.trace.as_deref().map(|path| Trace::create(path, options)).transpose()?;
        let is_scripted = options.script.is_some();
        let history = Self(Arc::new(Mutex::new(State { trace, is_scripted, ..State::default() })));
        if is_scripted || options.trace.is_some() {
            let history = history.clone();
            kit.observe(move |name, change| history.state().note(change.time, name, &change.value));
        }
        Ok(history)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note_input(&self, time: Duration, action: &Action) {
        self.state().note(time, INPUT, &action.to_string());
    }

    /// From now on, [`values`](Self::values) start here.
    pub fn begin_input(&self, time: Duration) {
        let mut state = self.state();
        state.input_time = Some(time);
        state.tracks.values_mut().for_each(|track| track.restart(time));
    }

    /// When the last input began.
    pub fn input_time(&self) -> Option<Duration> {
        self.state().input_time
    }

    /// Visits a reading's values from `offset`, which moves past them. At 0 is the value that it had at the input.
    pub fn values(&self, reading: &str, offset: &mut u64, mut visit: impl FnMut(Sample)) -> Result<()> {
        loop {
            let batch = self.state().tracks.get_mut(reading).map_or(Ok(Vec::new()), |track| track.read(offset));
            let batch = batch
                .map_err(|problem| Failure::runtime(format!("cannot keep the changes of {reading}: {problem}.")))?;
            if batch.is_empty() {
                return Ok(());
            }
            batch.into_iter().for_each(&mut visit);
        }
    }

    /// How many events there have been.
    pub fn count(&self) -> u64 {
        self.state().count
    }

    /// The latest events after the first `skipped`, oldest first. `most` says how many of each device.
    pub fn recent(&self, skipped: u64, most: impl Fn(&str) -> usize) -> Vec<Event> {
        let state = self.state();
        let latest = state.recent.iter().flat_map(|(device, events)| events.iter().rev().take(most(device)));
        let mut events: Vec<_> = latest.filter(|(number, _)| *number >= skipped).collect();
        events.sort_by_key(|(number, _)| number);
        events.into_iter().map(|(_, event)| event.clone()).collect()
    }

    pub fn flush_trace(&self) {
        if let Some(trace) = &mut self.state().trace {
            trace.flush();
        }
    }

    pub fn finish_trace(&self) -> Result<()> {
        self.state().trace.take().map_or(Ok(()), Trace::finish)
    }
}
