//! What the kit has shown since the last input, as the claims of `expect` lines.

use std::collections::{BTreeMap, HashMap};

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::{Control, Form};

use super::event::Happening;
use crate::action::in_quotes;
use crate::picture;

const SCREEN: &str = "screen checksum";
/// So many values of a reading are remembered.
const MOST_VALUES: usize = 50_000;
/// A reaction that took longer than this must not come in half the time.
const SLOW_MS: u64 = 2000;
/// A screen that comes to rest more often than this without input is a clock or a video. No replay would match it.
const MOST_SCREENS: usize = 3;

#[derive(Debug, Clone)]
pub struct Expectation {
    /// The words after `expect`.
    pub claim: String,
    /// When it came true.
    pub ms: u64,
    /// Before this, it could come true too early.
    pub not_before_ms: u64,
}

impl Expectation {
    pub fn at(ms: u64, claim: String) -> Self {
        Self { claim, ms, not_before_ms: 0 }
    }
}

/// One reading since the last input. Its values are as a script writes them.
#[derive(Clone, Default)]
struct Course {
    value: String,
    /// The first two different values that it took, each with its time.
    first: Vec<(u64, String)>,
    changed_ms: u64,
    changes: usize,
    /// Also before the last input.
    has_ever_changed: bool,
    /// When it last lost each value.
    lost: HashMap<String, u64>,
}

impl Course {
    fn change(&mut self, ms: u64, value: String) {
        if self.lost.len() == MOST_VALUES {
            self.lost.clear();
        }
        let is_new = self.first.iter().all(|(_, known)| *known != value) && !self.lost.contains_key(&value);
        if self.first.len() < 2 && is_new {
            self.first.push((ms, value.clone()));
        }
        self.lost.insert(std::mem::replace(&mut self.value, value), ms);
        (self.changed_ms, self.changes) = (ms, self.changes + 1);
        self.has_ever_changed = true;
    }

    /// That the reading gets its present value. Halfway from when it last had that is as far from both as can be.
    fn outcome(&self, name: &str, since_ms: u64) -> Expectation {
        let is_slow = self.changed_ms > since_ms + SLOW_MS;
        let earlier_ms = self.lost.get(&self.value).copied().or(is_slow.then_some(since_ms));
        let not_before_ms = earlier_ms.map_or(0, |earlier_ms| earlier_ms.midpoint(self.changed_ms));
        Expectation { claim: format!("{name} {}", self.value), ms: self.changed_ms, not_before_ms }
    }

    /// Gives what it has done, and starts anew.
    fn take(&mut self) -> Self {
        let fresh = Self { value: self.value.clone(), has_ever_changed: self.has_ever_changed, ..Self::default() };
        std::mem::replace(self, fresh)
    }
}

#[derive(Clone)]
pub struct Reactions {
    readings: BTreeMap<String, (Form, Course)>,
    screen: Course,
    is_screen_at_rest: bool,
    screen_runs_by_itself: bool,
}

impl Reactions {
    /// Follows the kit's outputs, and not what a person sets.
    pub fn of(kit: &MockKit) -> Self {
        let (controls, mut readings) = (kit.controls(), BTreeMap::new());
        for reading in kit.readings() {
            use Form::*;
            let can_be_expected = matches!(reading.form, Dots | Text(_) | Digits | Lamps(_) | Bytes | Word | Name);
            if can_be_expected && !controls.contains(&Control::Setting(reading.name.clone())) {
                let course = Course { value: as_written(&reading.form, &reading.value), ..Course::default() };
                readings.insert(reading.name, (reading.form, course));
            }
        }
        let value = kit.display().map(|display| format!("{:08x}", picture::checksum(&display)));
        let screen = Course { value: value.unwrap_or_default(), ..Course::default() };
        Self { readings, screen, is_screen_at_rest: true, screen_runs_by_itself: false }
    }

    pub fn note(&mut self, ms: u64, happening: Happening) {
        match happening {
            Happening::Change { reading, value } if let Some((form, course)) = self.readings.get_mut(reading) => {
                course.change(ms, as_written(form, value));
            }
            Happening::Screen(checksum) => {
                self.is_screen_at_rest = checksum.is_some();
                let value = checksum.map(|checksum| format!("{checksum:08x}"));
                if let Some(value) = value.filter(|value| *value != self.screen.value) {
                    self.screen.change(ms, value);
                }
            }
            _ => {}
        }
    }

    /// The claims for what an earlier input has left, and the last one has not changed.
    pub fn unchanged(&self) -> Vec<String> {
        let screen = (self.is_screen_at_rest && !self.screen_runs_by_itself).then_some((SCREEN, &self.screen));
        let courses = self.readings.iter().map(|(name, (_, course))| (name.as_str(), course)).chain(screen);
        let unchanged = courses.filter(|(_, course)| course.has_ever_changed && course.changes == 0);
        unchanged.map(|(name, course)| format!("{name} {}", course.value)).collect()
    }

    /// What has passed, such as a beep, and what has come to stay, from `since_ms` to `ms`.
    pub fn take(&mut self, since_ms: u64, ms: u64) -> (Vec<Expectation>, Vec<Expectation>) {
        let (mut passing, mut lasting) = (Vec::new(), Vec::new());
        for (name, (_, course)) in self.readings.iter_mut().filter(|(_, (_, course))| course.changes > 0) {
            let course = course.take();
            if let Some((ms, value)) = course.first.iter().find(|(_, value)| *value != course.value) {
                passing.push(Expectation::at(*ms, format!("saw {name} {value}")));
            }
            lasting.push(course.outcome(name, since_ms));
        }
        // A screen that is being drawn is expected after a later input, when it has come to rest.
        if self.is_screen_at_rest {
            let screen = self.screen.take();
            let has_stopped = ms > screen.changed_ms.max(since_ms) + SLOW_MS;
            self.screen_runs_by_itself = !has_stopped && (self.screen_runs_by_itself || screen.changes > MOST_SCREENS);
            if screen.changes > 0 && !self.screen_runs_by_itself {
                lasting.push(screen.outcome(SCREEN, since_ms));
            }
        }
        (passing, lasting)
    }
}

fn as_written(form: &Form, value: &str) -> String {
    match form {
        Form::Text(_) => in_quotes(value),
        // The folders above a file are others in another copy of the project.
        Form::Name => in_quotes(value.rsplit('/').next().unwrap_or(value)),
        _ => value.into(),
    }
}
