//! Where the files that a script names are.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::Form;
use achro_support::shown;
use tempfile::TempDir;

use crate::action::Action;

/// Where screenshots go.
#[derive(Clone, Default)]
pub enum Album {
    #[default]
    WorkingFolder,
    BesideScript,
    /// Nothing may be written anywhere else.
    Private(PathBuf),
}

#[derive(Clone, Default)]
pub struct Files {
    /// The script's folder.
    base: PathBuf,
    pub album: Album,
    /// The file that the present line is in, from `base`, if it is an included one.
    pub included: Option<PathBuf>,
    /// The file of each name that this run has taken a screenshot under. None if a failure has skipped that line.
    screenshots: BTreeMap<PathBuf, Option<PathBuf>>,
    taken: usize,
    /// For each `file` line so far, its copy and the private folder that holds it.
    carried: BTreeMap<PathBuf, (PathBuf, Arc<TempDir>)>,
}

impl Files {
    pub fn of(script: &Path) -> Self {
        Self { base: script.parent().unwrap_or(script).to_owned(), ..Self::default() }
    }

    /// This run's own screenshot or `file`; or else a file beside the line's own script, beside the main one, or in the working
    /// folder. The error says why the run has none.
    pub fn for_reading(&self, name: &Path) -> Result<PathBuf, String> {
        if let Some(screenshot) = self.screenshots.get(&key(name)) {
            let why = || format!("there is no {}: its `screenshot` was skipped after an earlier failure.", shown(name));
            return screenshot.clone().ok_or_else(why);
        }
        if let Some((copy, _)) = self.carried.get(&key(name)) {
            return Ok(copy.clone());
        }
        let beside = self.base.join(name);
        let near =
            self.included.as_ref().map_or_else(|| beside.clone(), |file| self.base.join(file.with_file_name(name)));
        Ok([&near, &beside, name].into_iter().find(|path| path.exists()).unwrap_or(&near).to_owned())
    }

    /// If an action names a picture, gives it the file's real path, and returns true.
    pub fn locate(&self, action: &mut Action, kit: &MockKit) -> Result<bool, String> {
        let Action::Set(name, value) = action else { return Ok(false) };
        let is_picture = kit.reading(name).is_some_and(|reading| reading.form == Form::Picture);
        if is_picture {
            let path = self.for_reading(value.as_ref())?;
            // A setting is text, and the folders above may have names that are not.
            let here = std::env::current_dir().unwrap_or_default();
            *value = path.strip_prefix(here).unwrap_or(&path).to_string_lossy().into();
        }
        Ok(is_picture)
    }

    /// From now on, this name stands for these bytes. No file of the user's is touched.
    pub fn carry(&mut self, name: &Path, bytes: &[u8]) -> io::Result<()> {
        let folder = tempfile::Builder::new().prefix("achro-").permissions(Permissions::from_mode(0o700)).tempdir()?;
        let copy = folder.path().join(name.file_name().unwrap_or("file".as_ref()));
        fs::write(&copy, bytes)?;
        self.carried.insert(key(name), (copy, Arc::new(folder)));
        Ok(())
    }

    pub fn for_screenshot(&mut self, name: &Path) -> PathBuf {
        let earlier = self.screenshots.get(&key(name)).cloned().flatten();
        let path = earlier.unwrap_or_else(|| match &self.album {
            Album::WorkingFolder => name.to_owned(),
            Album::BesideScript => self.base.join(name),
            Album::Private(folder) => folder.join(format!("screenshot-{}.png", self.taken)),
        });
        self.taken += 1;
        self.screenshots.insert(key(name), Some(path.clone()));
        path
    }

    /// A later line must not take an older picture of this name for the one that was not taken.
    pub fn skip_screenshot(&mut self, name: &Path) {
        self.screenshots.insert(key(name), None);
    }

    /// The place for a picture of how the screen differs from the file `expected`, if the run may leave one.
    pub fn for_difference(&self, expected: &Path) -> Option<PathBuf> {
        (!matches!(self.album, Album::Private(_))).then(|| expected.with_extension("diff.png"))
    }
}

fn key(name: &Path) -> PathBuf {
    name.strip_prefix(".").unwrap_or(name).to_owned()
}
