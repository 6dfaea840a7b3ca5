//! What the page makes of the timeline. It is fed while the kit is locked, so it has a lock of its own.

use std::collections::BTreeMap;
use std::time::Duration;

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::Form;

use super::call_log::CallLog;
use crate::action::Action;
use crate::options::Options;
use crate::printed::region_of;
use crate::timeline::{Happening, ScriptWriter};

const DRAG_PAUSE: Duration = Duration::from_millis(500);

pub struct Digest {
    pub log: CallLog,
    pub script: ScriptWriter,
    /// Each reading that has been on since the last frame, with that value. A beep can be over within one frame.
    pub pulses: BTreeMap<String, String>,
    forms: BTreeMap<String, Form>,
    last_setting: Option<(String, Duration)>,
}

impl Digest {
    pub fn new(kit: &MockKit, options: &Options, is_process: bool) -> Self {
        let output = is_process.then(|| region_of(&options.language, kit));
        Self {
            log: CallLog::default(),
            script: ScriptWriter::with_checks(&options.replay_command, kit, output),
            pulses: BTreeMap::new(),
            forms: kit.readings().into_iter().map(|reading| (reading.name, reading.form)).collect(),
            last_setting: None,
        }
    }

    pub fn note(&mut self, time: Duration, happening: Happening) {
        self.script.note(time, happening);
        match happening {
            Happening::Call(entry) => {
                self.log.note(entry, matches!(self.forms.get(&*entry.device), Some(Form::Text(_))));
            }
            Happening::Change { reading, value } if self.forms.get(reading) == Some(&Form::Bytes) && !is_off(value) => {
                self.pulses.insert(reading.into(), value.into());
            }
            Happening::Input(Action::Move(_)) => {}
            Happening::Input(Action::Set(name, _)) if self.continues_drag(name, time) => {}
            // The touch panel logs its own events, and the console shows what is typed.
            Happening::Input(Action::Down(_) | Action::Up | Action::Key(_)) => self.log.note_input(time, None),
            Happening::Input(Action::Set(name, path)) if self.forms.get(name) == Some(&Form::Picture) => {
                let file = path.rsplit('/').next().unwrap_or(path);
                self.log.note_input(time, Some(Action::Set(name.clone(), file.into()).to_string()));
            }
            Happening::Input(action) => self.log.note_input(time, Some(action.to_string())),
            _ => {}
        }
    }

    /// A slider's drag is one input. The sensor logs the values on the way.
    fn continues_drag(&mut self, name: &str, time: Duration) -> bool {
        let is_slider = matches!(self.forms.get(name), Some(Form::Number { .. }));
        let last = self.last_setting.replace((name.to_owned(), time));
        is_slider && last.is_some_and(|(last_name, last_time)| last_name == name && time < last_time + DRAG_PAUSE)
    }
}

pub fn is_off(value: &str) -> bool {
    value.bytes().all(|digit| digit == b'0')
}
