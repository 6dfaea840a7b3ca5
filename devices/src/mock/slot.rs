//! A driver's place in the mock kernel: how well it is set up, and what it has shown.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use super::Traffic;
use super::driver::{Change, Context, Control, Driver, Node};
use super::log::Log;

/// How many changes of each reading are kept.
const HISTORY: usize = 1024;

/// How well a device is set up.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Condition {
    pub is_unloaded: bool,
    pub lacks_node: bool,
    /// The major number that its node was made with, if that was done by hand.
    pub major: Option<u32>,
    pub is_forbidden: bool,
    pub is_failing: bool,
}

/// How programs have been reading a device. A simulator uses it to see that input is not missed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Activity {
    /// Reads that gave something.
    pub reads: u64,
    /// Reads that found nothing.
    pub empty_reads: u64,
    /// The time of the last read that gave something.
    pub last_read: Duration,
    /// Whether its input waits in a queue for each open file. If not, a read gives the present state.
    pub has_queue: bool,
    /// Open files with something to read.
    pub ready_files: usize,
    /// Open files with nothing to read.
    pub empty_files: usize,
}

pub(super) struct Slot {
    pub name: Arc<str>,
    pub driver: Box<dyn Driver>,
    pub nodes: Vec<Node>,
    pub controls: Vec<Control>,
    pub condition: Condition,
    pub traffic: Traffic,
    pub activity: Activity,
    pub histories: BTreeMap<String, VecDeque<Change>>,
}

impl Slot {
    pub fn new(driver: Box<dyn Driver>, time: Duration) -> Self {
        let (condition, traffic, activity, histories) = Default::default();
        let (name, nodes, controls) = (driver.name().into(), driver.nodes(), driver.controls());
        let mut slot = Self { name, driver, nodes, controls, condition, traffic, activity, histories };
        slot.record(time);
        slot
    }

    /// The nodes that exist now, each with its index.
    pub fn present_nodes(&self) -> impl Iterator<Item = (usize, Node)> {
        let Condition { lacks_node, is_failing, major, .. } = self.condition;
        let present = self.nodes.iter().enumerate();
        present.filter(move |(_, node)| !(lacks_node || is_failing && node.is_removable)).map(move |(index, node)| {
            let numbers = node.numbers.map(|(usual, minor)| (major.unwrap_or(usual), minor));
            (index, Node { numbers, ..node.clone() })
        })
    }

    /// Runs a call on the driver, once that has caught up with the time. Also gives the call's delay.
    pub fn call<T>(
        &mut self,
        time: Duration,
        log: &mut Log,
        call: impl FnOnce(&mut dyn Driver, &mut Context) -> T,
    ) -> (T, Duration) {
        self.tick(time, log);
        let mut delay = Duration::ZERO;
        let result = call(&mut *self.driver, &mut Context { device: &self.name, time, log, delay: &mut delay });
        (result, delay)
    }

    pub fn tick(&mut self, time: Duration, log: &mut Log) {
        if self.driver.tick_period().is_some() {
            let mut delay = Duration::ZERO;
            self.driver.tick(&mut Context { device: &self.name, time, log, delay: &mut delay });
            self.record(time);
        }
    }

    /// Adds each reading that has changed to its history.
    pub fn record(&mut self, time: Duration) {
        for reading in self.driver.readings() {
            let history = self.histories.entry(reading.name).or_default();
            if history.back().is_some_and(|last| last.value == reading.value) {
                continue;
            }
            if history.len() == HISTORY {
                history.pop_front();
            }
            history.push_back(Change { time, value: reading.value });
        }
    }
}
