//! The pictures that a page has sent, as files that a script line can name.

use std::collections::VecDeque;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempDir};

/// The kit reads a picture a moment after it has come, so the last few must stay.
const MOST_TEMPORARY: usize = 4;
/// In characters. So many always fit in a file's name.
const LONGEST_NAME: usize = 60;

pub struct Pictures {
    /// A recording needs its pictures to replay, so they are kept beside it.
    recording: Option<PathBuf>,
    temporary: VecDeque<TempDir>,
}

impl Pictures {
    pub fn new(recording: Option<&Path>) -> Self {
        Self { recording: recording.map(Path::to_owned), temporary: VecDeque::new() }
    }

    /// Each picture gets a new folder, so that it keeps its name and can replace no file.
    pub fn keep(&mut self, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let parent = self.recording.as_ref().map_or_else(std::env::temp_dir, |recording| recording.with_file_name("."));
        let folder = Builder::new().prefix("camera-").permissions(Permissions::from_mode(0o700)).tempdir_in(parent)?;
        let name = file_name(name);
        let path = folder.path().join(&name);
        fs::write(&path, bytes)?;
        if let Some(recording) = &self.recording {
            return Ok(recording.with_file_name(folder.keep().file_name().unwrap_or_default()).join(name));
        }
        if self.temporary.len() == MOST_TEMPORARY {
            self.temporary.pop_front();
        }
        self.temporary.push_back(folder);
        Ok(path)
    }

    pub fn remove_temporary(&mut self) {
        self.temporary.clear();
    }
}

/// What the page calls a file, as one part of a path.
fn file_name(name: &str) -> String {
    let is_allowed = |&c: &char| c != '/' && c != char::REPLACEMENT_CHARACTER && !c.is_control();
    let name: String = name.chars().filter(is_allowed).take(LONGEST_NAME).collect();
    match name.trim_start_matches('.') {
        "" => "picture".into(),
        name => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_keeps_its_name_in_a_private_folder() {
        let mut pictures = Pictures::new(None);
        for (given, kept) in [("내 사진.png", "내 사진.png"), ("../a.png", "a.png"), ("..", "picture")] {
            let path = pictures.keep(given, b"x").unwrap();
            assert_eq!(path.file_name().unwrap(), kept);
            assert_eq!(path.parent().unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o700);
        }
    }
}
