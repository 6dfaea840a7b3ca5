//! Where the touch calibration is kept.

use std::fs;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use super::Board;
use crate::support::{decode_lossy, replace_file};
use crate::touch::panel::Panel;
use crate::touch::{Evdev, Mapping};
use crate::{Calibration, Device, Error, ErrorKind, Result, Touch};

const FILE_NAME: &str = "touch-calibration";
const FILE_LIMIT: u64 = 4096;

/// The touch calibration is the file `touch-calibration` in the first of these folders that has one: that of
/// [`with_data_dir`](Self::with_data_dir), `$XDG_DATA_HOME/achro`, and `/etc/achro`. A mock has only the first.
impl Board {
    /// Looks for the calibration in `folder` first, and saves it there.
    pub fn with_data_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { data_dir: Some(folder.into()), ..self }
    }

    /// Opens the touch panel in its own units: not scaled, corrected or kept on the screen. It is for calibrating.
    pub fn raw_touch(&mut self) -> Result<Box<dyn Touch>> {
        Ok(Box::new(Evdev::open(Panel::find(self.backend_of(Device::Touch)?)?, Mapping::Raw)?))
    }

    /// Saves a calibration for this panel, and gives the file; none on a mock without a data folder.
    ///
    /// Without a data folder it goes to `/etc/achro`, where it serves every user, or failing that to the user's own.
    pub fn save_calibration(&self, calibration: &Calibration) -> Result<Option<PathBuf>> {
        let text = calibration.to_text(&name_of(&Panel::find(self.backend_of(Device::Touch)?)?));
        let mut files = self.own_calibration_files();
        let mut outcome = Ok(None);
        while let Some(file) = files.pop() {
            outcome = replace(&file, &text).map_err(|cause| unchangeable(&file, cause)).map(|()| Some(file));
            if outcome.is_ok() {
                // The user's older one would hide it.
                files.iter().try_for_each(|file| remove(file).map(drop))?;
                break;
            }
        }
        outcome
    }

    /// Removes the calibration from where [`save_calibration`](Self::save_calibration) can put it, and gives the
    /// files that were there.
    pub fn forget_calibration(&self) -> Result<Vec<PathBuf>> {
        let removed = |file: PathBuf| remove(&file).map(|was_there| was_there.then_some(file)).transpose();
        self.own_calibration_files().into_iter().filter_map(removed).collect()
    }

    fn own_calibration_files(&self) -> Vec<PathBuf> {
        let folders = self.data_dir.clone().map_or_else(|| self.backend.os().settings_folders(), |folder| vec![folder]);
        folders.iter().map(|folder| folder.join(FILE_NAME)).collect()
    }

    /// A file that cannot be used gets one warning, and the driver's ranges apply.
    pub(super) fn saved_calibration(&self, panel: &Panel) -> Option<(PathBuf, Calibration)> {
        let folders = self.data_dir.clone().into_iter().chain(self.backend.os().settings_folders());
        let file = folders.map(|folder| folder.join(FILE_NAME)).find(|file| file.exists())?;
        let warn = |problem: &String| {
            log::warn!("{} is not used: {problem}. Run `achro calibrate`.", file.to_string_lossy().escape_debug());
        };
        let calibration = read(&file, &name_of(panel)).inspect_err(warn).ok()?;
        Some((file, calibration))
    }
}

fn name_of(panel: &Panel) -> String {
    panel.name().trim().escape_debug().to_string()
}

fn read(file: &Path, panel: &str) -> Result<Calibration, String> {
    if !fs::metadata(file).is_ok_and(|found| found.is_file() && found.len() <= FILE_LIMIT) {
        return Err("it is not a plain file of at most 4 KiB".into());
    }
    let bytes = fs::read(file).map_err(|cause| cause.to_string())?;
    let text = decode_lossy(&bytes).ok_or("it is not text")?;
    match Calibration::from_text(&text.replace('\u{A0}', " "))? {
        (calibration, name) if name == panel => Ok(calibration),
        (_, name) => Err(format!("it is for the panel \"{}\", and this is \"{panel}\"", name.escape_debug())),
    }
}

/// Leaves the old text or the new, whole, wherever it is interrupted.
fn replace(file: &Path, text: &str) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::DirBuilder::new().recursive(true).mode(0o755).create(folder)?;
    // Other users read it, whatever root's umask.
    replace_file(file, text.as_bytes(), &format!("{}.tmp", std::process::id()), Some(0o644))
}

fn remove(file: &Path) -> Result<bool> {
    if !file.exists() {
        return Ok(false);
    }
    fs::remove_file(file).map(|()| true).map_err(|cause| unchangeable(file, cause))
}

fn unchangeable(file: &Path, cause: io::Error) -> Error {
    let remedy = "Use sudo, or choose another folder with --data-dir.";
    let message = format!("Cannot change {}: {cause}. {remedy}", file.to_string_lossy().escape_debug());
    Error::new(ErrorKind::Io, message).caused_by(cause)
}
