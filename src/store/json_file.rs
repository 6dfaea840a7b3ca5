//! One data file: a versioned list of entries.
//!
//! A change is a function, applied under the lock to what the file holds at that moment. That is how two running
//! copies merge, and how a change that the disk refused is made up for later.

use std::path::Path;
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::directory::{self, Directory, LIMIT, LIMIT_MIB, Lock, warn};
use crate::text::{self, printable, shown};

const VERSION: u64 = 1;

/// Edits the entries, and tells whether it did.
type Change<T> = Box<dyn Fn(&mut Vec<T>) -> bool + Send>;

pub struct JsonFile<T> {
    name: &'static str,
    /// The file as last seen, with `unwritten` applied.
    entries: Option<Vec<T>>,
    unwritten: Vec<Change<T>>,
    copy_wanted: bool,
}

impl<T: Serialize + DeserializeOwned> JsonFile<T> {
    pub fn new(name: &'static str) -> Self {
        Self { name, entries: None, unwritten: Vec::new(), copy_wanted: false }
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
            let mut entries = entries.inspect_err(|error| directory.fail(&path, error)).unwrap_or_default();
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

    /// Returns whether `change` changed something and that was stored.
    pub fn change(&mut self, directory: &Directory, change: impl Fn(&mut Vec<T>) -> bool + Send + 'static) -> bool {
        self.commit(directory, Box::new(change))
    }

    /// Tries again to write what the disk refused.
    pub fn catch_up(&mut self, directory: &Directory) {
        if !self.unwritten.is_empty() {
            self.change(directory, |_| false);
        }
    }

    fn commit(&mut self, directory: &Directory, change: Change<T>) -> bool {
        let Some(path) = directory.path(self.name) else { return change(self.entries(directory)) };
        self.entries = None;
        directory.lock().and_then(|lock| self.write(&lock, &path, &change)).unwrap_or_else(|error| {
            directory.fail(&path, &error);
            self.unwritten.push(change);
            false
        })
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
        }
        self.unwritten.clear();
        self.entries = Some(entries);
        Ok(changed)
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
    let aside = lock.aside(path);
    fs::rename(path, &aside)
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

/// One entry a line, so that people can read, compare and mend the file.
fn encode<T: Serialize>(entries: &[T]) -> io::Result<String> {
    let mut text = format!("{{\"version\": {VERSION}, \"entries\": [");
    for (index, entry) in entries.iter().enumerate() {
        text += if index == 0 { "\n  " } else { ",\n  " };
        text += &serde_json::to_string(entry)?;
    }
    Ok(text + "\n]}\n")
}
