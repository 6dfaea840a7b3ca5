//! Where a script's lines come from, and the order that `repeat` and `include` give them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{BufReader, stdin};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use achro_support::failure::{Failure, Result};
use achro_support::{Lines, NOT_TEXT, decode_lossy, printable, read_limited, shown};
use crossbeam_channel::Receiver;

use super::syntax::{Names, Parsed, Step, parse};
use crate::live::UserRequest;

const FILE_LIMIT: usize = 16 << 20;
const LINE_LIMIT: usize = 1 << 20;
const DEEPEST_REPEAT: usize = 32;
const DEEPEST_INCLUDE: usize = 16;
/// More than `printable` keeps.
const QUOTED: usize = 256;
/// Whoever writes to standard input may be waiting for the program to speak first.
const PATIENCE: Duration = Duration::from_millis(100);

/// Where a line is written.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Location {
    /// The file, from the script's folder, if it is not the script itself.
    pub included: Option<Arc<Path>>,
    pub number: usize,
}

impl Location {
    /// A message about the line.
    pub fn before(&self, script_name: &str, message: impl Display) -> String {
        let included = self.included.as_ref().map(|file| shown(&Path::new(script_name).with_file_name(&**file)));
        format!("{}, line {}: {message}", included.as_deref().unwrap_or(script_name), self.number)
    }
}

pub struct Line {
    pub location: Location,
    /// An `expect` as it is written, safe for a terminal.
    pub text: String,
    pub step: Parsed<Step>,
    /// Whether it has been obeyed once already, before the program started.
    pub is_preset: bool,
}

/// The place after a line.
#[derive(Clone, Default)]
struct Place {
    offset: usize,
    location: Location,
}

struct Repeat {
    start: Place,
    rounds_left: u32,
}

pub struct Source {
    path: PathBuf,
    /// Only the text is kept, since the steps would take many times its memory. Of a pipe, only the open `repeat` is.
    text: String,
    /// Each is read once, so that the lines which run are those that were checked.
    included: BTreeMap<Arc<Path>, String>,
    /// How many bytes have been included while `does_repeat` was off.
    included_bytes: usize,
    place: Place,
    /// The place after each `include` that is being obeyed.
    returns: Vec<Place>,
    pipe: Option<Receiver<Parsed<String>>>,
    pub names: Names,
    repeats: Vec<Repeat>,
    /// Without this, the lines of a `repeat` come only once.
    pub does_repeat: bool,
}

impl Source {
    fn new(path: &Path, text: String, pipe: Option<Receiver<Parsed<String>>>, names: Names) -> Self {
        let (included, included_bytes, place, returns, repeats) = Default::default();
        Self {
            path: path.into(),
            text,
            included,
            included_bytes,
            place,
            returns,
            pipe,
            names,
            repeats,
            does_repeat: true,
        }
    }

    pub fn file(path: &Path, names: Names) -> Result<Self> {
        Ok(Self::new(path, read(path).map_err(Failure::usage)?, None, names))
    }

    pub fn standard_input(names: Names) -> Self {
        let (sender, lines) = crossbeam_channel::bounded(0);
        std::thread::spawn(move || {
            for line in Lines::unicode(BufReader::new(stdin()), LINE_LIMIT) {
                if sender.send(line.map_err(|error| format!("{error}."))).is_err() {
                    return;
                }
            }
        });
        Self::new(Path::new("-"), String::new(), Some(lines), names)
    }

    pub fn is_piped(&self) -> bool {
        self.pipe.is_some()
    }

    /// The script's own file and those that have been included so far, without links.
    pub fn files(&self) -> Vec<PathBuf> {
        let included = self.included.keys().map(|file| self.path.with_file_name(&**file));
        included.chain([self.path.clone()]).filter_map(|path| path.canonicalize().ok()).collect()
    }

    pub fn rewind(&mut self) {
        (self.place, self.included_bytes) = Default::default();
    }

    /// The next line, if it is there or comes at once.
    pub fn ready_line(&mut self) -> Option<Line> {
        let line = self.line(|pipe| pipe.recv_timeout(PATIENCE).ok());
        if self.is_piped() { line } else { line.or_else(|| self.unended_repeat()) }
    }

    /// Waits for the next line. A request on `quit` ends the wait, and is left there.
    pub fn next_line(&mut self, quit: &Receiver<UserRequest>) -> Option<Line> {
        self.line(|pipe| receive(pipe, quit)).or_else(|| self.unended_repeat().filter(|_| quit.is_empty()))
    }

    /// The innermost `repeat`, if it is in the file that is being read.
    fn close_repeat(&mut self) -> Option<Repeat> {
        self.repeats.pop_if(|repeat| repeat.start.location.included == self.place.location.included)
    }

    fn unended_repeat(&mut self) -> Option<Line> {
        let location = self.close_repeat()?.start.location;
        Some(mistake(location, "this `repeat` has no `end`. Add one after its last line.".into()))
    }

    /// What is left of the file that is being read.
    fn rest(&self) -> &str {
        &self.place.location.included.as_ref().map_or(&self.text, |file| &self.included[file])[self.place.offset..]
    }

    fn line(&mut self, receive: impl Fn(&Receiver<Parsed<String>>) -> Option<Parsed<String>>) -> Option<Line> {
        loop {
            while self.rest().is_empty() && !self.returns.is_empty() {
                if let Some(mistake) = self.unended_repeat() {
                    return Some(mistake);
                }
                self.place = self.returns.pop()?;
            }
            if self.rest().is_empty()
                && let Err(problem) = receive(self.pipe.as_ref()?)?.and_then(|line| self.append(&line))
            {
                return Some(mistake(Location { included: None, number: self.place.location.number + 1 }, problem));
            }
            let written = self.rest().split_inclusive('\n').next()?;
            let (length, step) = (written.len(), parse(written, &self.names).transpose());
            let text = match step {
                Some(Ok(Step::Expect(_))) => {
                    printable(&written.trim().chars().take(QUOTED).collect::<String>().replace('\t', " "))
                }
                _ => String::new(),
            };
            self.place.offset += length;
            self.place.location.number += 1;
            let Some(step) = step else { continue };
            let location = self.place.location.clone();
            return Some(Line { location, text, step: step.and_then(|step| self.follow(step)), is_preset: false });
        }
    }

    fn append(&mut self, line: &str) -> Parsed<()> {
        if self.repeats.is_empty() {
            self.text.clear();
            self.place.offset = 0;
        } else if self.text.len() > FILE_LIMIT {
            return Err(format!("the `repeat` is over {} MiB long. Add its `end`.", FILE_LIMIT >> 20));
        }
        self.text.extend([line, "\n"]);
        Ok(())
    }

    /// Keeps count of the rounds, goes back for the next one, and goes into an included file.
    fn follow(&mut self, step: Step) -> Parsed<Step> {
        match &step {
            Step::Repeat(_) if self.repeats.len() == DEEPEST_REPEAT => {
                return Err(format!("over {DEEPEST_REPEAT} of `repeat` are open. Close each with `end`."));
            }
            Step::Repeat(rounds) => self.repeats.push(Repeat { start: self.place.clone(), rounds_left: rounds - 1 }),
            Step::End => {
                let repeat =
                    self.close_repeat().ok_or("this `end` has no `repeat`. Remove it; a `check` needs none.")?;
                if repeat.rounds_left > 0 && self.does_repeat {
                    self.place = repeat.start.clone();
                    self.repeats.push(Repeat { rounds_left: repeat.rounds_left - 1, ..repeat });
                }
            }
            Step::Check(..) if !self.repeats.is_empty() => {
                return Err("a `check` cannot be inside a `repeat`. Put `end` before it.".into());
            }
            Step::Include(name) => self.enter(name)?,
            _ => {}
        }
        Ok(step)
    }

    fn enter(&mut self, name: &Path) -> Parsed<()> {
        let file: Arc<Path> =
            self.place.location.included.as_ref().map_or_else(|| name.into(), |from| from.with_file_name(name).into());
        let is_open =
            self.returns.iter().chain([&self.place]).any(|place| place.location.included.as_ref() == Some(&file));
        if is_open || self.returns.len() == DEEPEST_INCLUDE {
            let name = shown(name);
            return Err(format!("{name} includes itself, or is over {DEEPEST_INCLUDE} files deep. Remove this line."));
        }
        if !self.included.contains_key(&file) {
            self.included.insert(file.clone(), read(&self.path.with_file_name(&*file))?);
        }
        self.included_bytes += if self.does_repeat { 0 } else { self.included[&file].len() };
        if self.included_bytes > FILE_LIMIT {
            return Err(format!("the included lines come to over {} MiB. Use `repeat`.", FILE_LIMIT >> 20));
        }
        let start = Place { offset: 0, location: Location { included: Some(file), number: 0 } };
        self.returns.push(std::mem::replace(&mut self.place, start));
        Ok(())
    }
}

fn read(path: &Path) -> Parsed<String> {
    decode_lossy(&read_limited(path, "a script", FILE_LIMIT)?).ok_or_else(|| format!("{}: {NOT_TEXT}.", shown(path)))
}

fn mistake(location: Location, problem: String) -> Line {
    Line { location, text: String::new(), step: Err(problem), is_preset: false }
}

fn receive<T>(pipe: &Receiver<T>, quit: &Receiver<UserRequest>) -> Option<T> {
    let mut select = crossbeam_channel::Select::new_biased();
    let (_, quitting) = (select.recv(pipe), select.recv(quit));
    loop {
        let index = select.ready();
        match pipe.try_recv() {
            Ok(line) => return Some(line),
            Err(error) if error.is_disconnected() => return None,
            Err(_) if index == quitting && !quit.is_empty() => return pipe.recv_timeout(PATIENCE).ok(),
            Err(_) => {}
        }
    }
}
