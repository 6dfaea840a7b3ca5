//! The pictures that a page has sent, as files that a script line can name.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

/// The kit reads a picture a moment after it has come, so the last few must stay.
const MOST_TEMPORARY: usize = 4;

pub struct Pictures {
    /// A recording needs its pictures to replay, so they are kept beside it.
    recording: Option<PathBuf>,
    temporary: VecDeque<TempPath>,
}

impl Pictures {
    pub fn new(recording: Option<&Path>) -> Self {
        Self { recording: recording.map(Path::to_owned), temporary: VecDeque::new() }
    }

    pub fn keep(&mut self, bytes: &[u8]) -> io::Result<PathBuf> {
        let suffix = match bytes {
            [0x89, ..] => ".png",
            [0xFF, ..] => ".jpg",
            _ => ".bmp",
        };
        let mut builder = Builder::new();
        builder.prefix("camera-").suffix(suffix);
        let folder = self.recording.as_ref().map(|recording| recording.with_file_name("."));
        let mut file = folder.as_ref().map_or_else(|| builder.tempfile(), |folder| builder.tempfile_in(folder))?;
        file.write_all(bytes)?;
        let path = file.path().to_owned();
        if let Some(recording) = &self.recording {
            file.keep()?;
            return Ok(recording.with_file_name(path.file_name().unwrap_or_default()));
        }
        if self.temporary.len() == MOST_TEMPORARY {
            self.temporary.pop_front();
        }
        self.temporary.push_back(file.into_temp_path());
        Ok(path)
    }

    pub fn remove_temporary(&mut self) {
        self.temporary.clear();
    }
}
