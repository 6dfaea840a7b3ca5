//! Where the files that a script names are.

use std::path::{Path, PathBuf};

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::Form;

use crate::action::Action;

#[derive(Default)]
pub struct Files {
    /// Names are relative to this folder.
    base: PathBuf,
    /// Where screenshots go, if none may be written beside the script.
    private: Option<PathBuf>,
    screenshots: Vec<PathBuf>,
}

impl Files {
    pub fn beside(script: &Path, private: Option<PathBuf>) -> Self {
        Self { base: script.parent().unwrap_or(script).to_owned(), private, screenshots: Vec::new() }
    }

    pub fn for_reading(&self, name: &Path) -> PathBuf {
        match (&self.private, self.screenshots.iter().position(|taken| taken == name)) {
            (Some(private), Some(index)) => private.join(format!("screenshot-{index}.png")),
            _ => self.base.join(name),
        }
    }

    /// If an action names a picture, gives it the file's real path, and returns true.
    pub fn locate(&self, action: &mut Action, kit: &MockKit) -> bool {
        let Action::Set(name, value) = action else { return false };
        let is_picture = kit.reading(name).is_some_and(|reading| reading.form == Form::Picture);
        if is_picture {
            *value = self.for_reading(value.as_ref()).to_string_lossy().into();
        }
        is_picture
    }

    pub fn for_writing(&mut self, name: &Path) -> PathBuf {
        if self.private.is_some() && !self.screenshots.iter().any(|taken| taken == name) {
            self.screenshots.push(name.to_owned());
        }
        self.for_reading(name)
    }

    /// The place for a picture of how the screen differs from `expected`, if the run may leave one.
    pub fn for_difference(&self, expected: &Path) -> Option<PathBuf> {
        self.private.is_none().then(|| self.base.join(expected).with_extension("diff.png"))
    }
}
