//! What a machine remembers about its screen: the touch calibration and the orientation.

use std::fs;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use super::Board;
use crate::touch::panel::Panel;
use crate::touch::{Evdev, Mapping};
use crate::{Calibration, Device, Error, ErrorKind, Orientation, Result, Touch};
use achro_support::{decode_lossy, narrow, replace_file, shown};

const CALIBRATION_FILE: &str = "touch-calibration";
const ORIENTATION_FILE: &str = "screen-rotation";
const FILE_LIMIT: u64 = 4096;

/// The touch calibration is the file `touch-calibration`, and the orientation the file `screen-rotation`. Each is read
/// from the first of these directories that has it: that of [`with_data_dir`](Self::with_data_dir),
/// `$XDG_DATA_HOME/achro`, and `/etc/achro`. A mock has only the first.
impl Board {
    /// Looks for the calibration and the orientation in `folder` first, and saves them there.
    pub fn with_data_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { data_dir: Some(folder.into()), ..self }
    }

    /// Turns the screen and the touch panel that are opened from now on, whatever orientation is saved.
    pub fn with_orientation(self, orientation: Orientation) -> Self {
        Self { orientation: orientation.into(), ..self }
    }

    /// How the screen and the touch panel are turned: as [`with_orientation`](Self::with_orientation) chose, or as
    /// was saved.
    pub fn orientation(&self) -> Orientation {
        *self.orientation.get_or_init(|| {
            let Some(file) = self.find_setting(ORIENTATION_FILE) else { return Orientation::Upright };
            read_orientation(&file).unwrap_or_else(|problem| {
                log::warn!("{} is not used: {problem}. Correct it or delete it.", shown(&file));
                Orientation::Upright
            })
        })
    }

    /// Saves an orientation for later programs, where [`save_calibration`](Self::save_calibration) would, and gives
    /// the file. It writes nothing if that orientation is saved already.
    pub fn save_orientation(&self, orientation: Orientation) -> Result<Option<PathBuf>> {
        self.backend_of(Device::Screen)?;
        let file = self.find_setting(ORIENTATION_FILE);
        if file.as_deref().map_or(Ok(Orientation::Upright), read_orientation) == Ok(orientation) {
            return Ok(file);
        }
        self.save_setting(ORIENTATION_FILE, &format!("{}\n", orientation.degrees()))
    }

    /// Opens the touch panel in its own units: not scaled, corrected, turned or kept on the screen. It is for
    /// calibrating.
    pub fn raw_touch(&mut self) -> Result<Box<dyn Touch>> {
        let panel = Panel::find(self.backend_of(Device::Touch)?)?;
        Ok(Box::new(Evdev::open(&self.backend, Some(panel), None, Mapping::Raw)?))
    }

    /// Saves a calibration for this panel, and gives the file; none on a mock without a data directory.
    ///
    /// Without a data directory it goes to `/etc/achro`, where it serves every user, or failing that to the user's own.
    pub fn save_calibration(&self, calibration: &Calibration) -> Result<Option<PathBuf>> {
        let text = calibration.to_text(&name_of(&Panel::find(self.backend_of(Device::Touch)?)?));
        self.save_setting(CALIBRATION_FILE, &text)
    }

    /// Removes the calibration from where [`save_calibration`](Self::save_calibration) can put it, and gives the
    /// files that were there.
    pub fn forget_calibration(&self) -> Result<Vec<PathBuf>> {
        let mut removed = Vec::new();
        for file in self.writable_files(CALIBRATION_FILE) {
            if remove(&file)? {
                removed.push(file);
            }
        }
        Ok(removed)
    }

    /// A file that cannot be used gets one warning, and the driver's ranges apply.
    pub(super) fn saved_calibration(&self, panel: &Panel) -> Option<(PathBuf, Calibration)> {
        let file = self.find_setting(CALIBRATION_FILE)?;
        match read_calibration(&file, &name_of(panel)) {
            Ok(calibration) => Some((file, calibration)),
            Err(problem) => {
                log::warn!("{} is not used: {problem}. Run `achro calibrate`.", shown(&file));
                None
            }
        }
    }

    fn find_setting(&self, name: &str) -> Option<PathBuf> {
        let directories = self.data_dir.clone().into_iter().chain(self.backend.os().settings_directories());
        directories.map(|directory| directory.join(name)).find(|file| file.exists())
    }

    fn writable_files(&self, name: &str) -> Vec<PathBuf> {
        match &self.data_dir {
            Some(directory) => vec![directory.join(name)],
            None => self.backend.os().settings_directories().iter().map(|directory| directory.join(name)).collect(),
        }
    }

    /// Tries the file for all users first.
    fn save_setting(&self, name: &str, text: &str) -> Result<Option<PathBuf>> {
        let mut files = self.writable_files(name);
        while let Some(file) = files.pop() {
            match replace(&file, text) {
                Ok(()) => {
                    // The user's older file would hide the new one.
                    for older in &files {
                        remove(older)?;
                    }
                    return Ok(Some(file));
                }
                Err(cause) if files.is_empty() => return Err(cannot_change(&file, cause)),
                Err(_) => {}
            }
        }
        Ok(None)
    }
}

fn name_of(panel: &Panel) -> String {
    panel.name().trim().escape_debug().to_string()
}

fn read_text(file: &Path) -> Result<String, String> {
    if !fs::metadata(file).is_ok_and(|found| found.is_file() && found.len() <= FILE_LIMIT) {
        return Err("it is not a plain file of at most 4 KiB".into());
    }
    let bytes = fs::read(file).map_err(|cause| cause.to_string())?;
    Ok(decode_lossy(&bytes).ok_or("it is not text")?.replace('\u{A0}', " "))
}

fn read_calibration(file: &Path, panel: &str) -> Result<Calibration, String> {
    match Calibration::from_text(&read_text(file)?)? {
        (calibration, name) if name == panel => Ok(calibration),
        (_, name) => Err(format!("it is for the panel \"{}\", and this is \"{panel}\"", name.escape_debug())),
    }
}

fn read_orientation(file: &Path) -> Result<Orientation, String> {
    let degrees = narrow(&read_text(file)?).trim().parse().ok();
    Ok(degrees.and_then(Orientation::from_degrees).ok_or("it must hold 0, 90, 180 or 270")?)
}

/// Leaves the old text or the new, whole, wherever it is interrupted.
fn replace(file: &Path, text: &str) -> io::Result<()> {
    let directory = file.parent().unwrap_or(file);
    fs::DirBuilder::new().recursive(true).mode(0o755).create(directory)?;
    // Other users read it, whatever root's umask.
    replace_file(file, text.as_bytes(), &format!("{}.tmp", std::process::id()), Some(0o644))
}

fn remove(file: &Path) -> Result<bool> {
    if !file.exists() {
        return Ok(false);
    }
    fs::remove_file(file).map(|()| true).map_err(|cause| cannot_change(file, cause))
}

fn cannot_change(file: &Path, cause: io::Error) -> Error {
    let message = format!("Cannot change {}: {cause}. Use sudo, or another data directory.", shown(file));
    Error::new(ErrorKind::Io, message).caused_by(cause)
}
