//! One data file: a versioned list of entries.
//!
//! A change is a function, applied under the lock to what the file holds at that moment. So two running copies
//! merge their changes, and a change that the disk refused can be applied again later.

use std::path::Path;
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::directory::{self, Directory, LIMIT, LIMIT_MIB, Lock, warn};
use crate::text::{self, printable, shown};

const VERSION: u64 = 1;

/// Edits the entries, and tells whether it did.
type Change<'a, T> = dyn Fn(&mut Vec<T>) -> bool + Send + 'a;

pub struct JsonFile<T> {
    name: &'static str,
    /// The file as last seen, with `unwritten` applied.
    entries: Option<Vec<T>>,
    unwritten: Vec<Box<Change<'static, T>>>,
    copy_wanted: bool,
    /// A failure has been reported, and no write has succeeded since.
    failed: bool,
}

impl<T: Serialize + DeserializeOwned + 'static> JsonFile<T> {
    pub fn new(name: &'static str) -> Self {
        Self { name, entries: None, unwritten: Vec::new(), copy_wanted: false, failed: false }
    }

    pub fn has_failed(&self) -> bool {
        self.failed
    }

    /// The entries, read on first use.
    pub fn entries(&mut self, directory: &Directory) -> &mut Vec<T> {
        self.entries.get_or_insert_with(|| {
            let Some(path) = directory.path(self.name) else { return Vec::new() };
            let entries = match read(&path) {
                Ok(Ok(entries)) => Ok(entries),
                Ok(Err(Damaged(_))) => directory.lock().and_then(|lock| read_or_set_aside(&lock, &path)),
                Err(error) => Err(error),
            };
            let mut entries =
                entries.inspect_err(|error| warn_once(&mut self.failed, &path, error)).unwrap_or_default();
            for change in &self.unwritten {
                change(&mut entries);
            }
            entries
        })
    }

    /// The entries as they are now, with what other copies have written.
    pub fn fresh_entries(&mut self, directory: &Directory) -> &[T] {
        if directory.path(self.name).is_some() {
            self.entries = None;
        }
        self.entries(directory)
    }

    /// Has the next write set a copy of the file aside first.
    pub fn keep_a_copy(&mut self) {
        self.copy_wanted = true;
    }

    /// If the disk refuses the change, it holds in memory, and is tried again with the next write.
    pub fn change(&mut self, directory: &Directory, change: impl Fn(&mut Vec<T>) -> bool + Send + 'static) {
        if self.commit(directory, &change).is_none() {
            self.unwritten.push(Box::new(change));
        }
    }

    /// Returns whether `change` changed something and that was stored. If not, it has no effect, now or later.
    pub fn change_now(&mut self, directory: &Directory, change: &Change<T>) -> bool {
        self.commit(directory, change) == Some(true)
    }

    /// Tries again to write what the disk refused.
    pub fn retry(&mut self, directory: &Directory) {
        if !self.unwritten.is_empty() {
            self.commit(directory, &|_| false);
        }
    }

    /// `None` if the disk refused.
    fn commit(&mut self, directory: &Directory, change: &Change<T>) -> Option<bool> {
        let Some(path) = directory.path(self.name) else { return Some(change(self.entries(directory))) };
        self.entries = None;
        let written = directory.lock().and_then(|lock| self.write(&lock, &path, change));
        written.inspect_err(|error| warn_once(&mut self.failed, &path, error)).ok()
    }

    fn write(&mut self, lock: &Lock, path: &Path, change: &Change<T>) -> io::Result<bool> {
        let mut entries = read_or_set_aside(lock, path)?;
        for earlier in &self.unwritten {
            earlier(&mut entries);
        }
        let changed = change(&mut entries);
        if changed || !self.unwritten.is_empty() {
            let text = encode(&entries)?;
            if text.len() > LIMIT {
                // Not kept for later, where it would block every smaller change.
                let path = shown(path);
                warn(&format!("{path}: it would pass the limit of {LIMIT_MIB} MiB. Delete some of what it holds."));
                return Ok(false);
            }
            if self.copy_wanted {
                copy_aside(lock, path)?;
                self.copy_wanted = false;
            }
            lock.replace(path, text.as_bytes())?;
            self.failed = false;
        }
        self.unwritten.clear();
        self.entries = Some(entries);
        Ok(changed)
    }
}

fn warn_once(failed: &mut bool, path: &Path, error: &io::Error) {
    if !std::mem::replace(failed, true) {
        warn(&format!("{}: {error}. Changes to it are not kept; --data-dir chooses another folder.", shown(path)));
    }
}

/// What is wrong with a file, and where.
struct Damaged(String);

/// The outer error is a file that must be left as it is.
fn read<T: DeserializeOwned>(path: &Path) -> io::Result<Result<Vec<T>, Damaged>> {
    #[derive(Deserialize)]
    struct Body<T> {
        entries: Vec<T>,
    }
    let Some(bytes) = directory::read(path)? else { return Ok(Ok(Vec::new())) };
    let Some(text) = text::decode(&bytes) else { return Ok(Err(Damaged("not UTF-8 text".to_owned()))) };
    let damaged = |error: serde_json::Error| Damaged(printable(&error.to_string()));
    Ok(match version(&text) {
        Ok(VERSION) => serde_json::from_str(&text).map(|body: Body<T>| body.entries).map_err(damaged),
        Ok(0) => Err(Damaged("no format has version 0".to_owned())),
        Ok(newer) => return Err(io::Error::other(format!("written by a newer achro (format {newer})"))),
        Err(error) => Err(damaged(error)),
    })
}

/// Looks at nothing else, since a newer format may have changed all the rest.
fn version(text: &str) -> serde_json::Result<u64> {
    #[derive(Deserialize)]
    struct Head {
        version: u64,
    }
    serde_json::from_str(text).map(|head: Head| head.version)
}

fn read_or_set_aside<T: DeserializeOwned>(lock: &Lock, path: &Path) -> io::Result<Vec<T>> {
    read(path)?.or_else(|damaged| move_aside(lock, path, damaged).map(|()| Vec::new()))
}

fn move_aside(lock: &Lock, path: &Path, Damaged(cause): Damaged) -> io::Result<()> {
    // A symbolic link stays, and its file is moved.
    let file = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
    let aside = lock.aside(&file);
    fs::rename(&file, &aside)
        .map_err(|error| io::Error::other(format!("damaged ({cause}), and cannot be set aside: {error}")))?;
    warn(&format!("{}: damaged ({cause}). It is set aside as {}.", shown(path), shown(&aside)));
    Ok(())
}

fn copy_aside(lock: &Lock, path: &Path) -> io::Result<()> {
    let Some(bytes) = directory::read(path)? else { return Ok(()) };
    let aside = lock.aside(path);
    lock.replace(&aside, &bytes)?;
    warn(&format!("{}: a damaged entry is left out. It is set aside in {}.", shown(path), shown(&aside)));
    Ok(())
}

/// One entry a line, so that people can read, compare and repair the file.
fn encode<T: Serialize>(entries: &[T]) -> io::Result<String> {
    let mut text = format!("{{\"version\": {VERSION}, \"entries\": [");
    for (index, entry) in entries.iter().enumerate() {
        text += if index == 0 { "\n  " } else { ",\n  " };
        text += &serde_json::to_string(entry)?;
    }
    Ok(text + "\n]}\n")
}
