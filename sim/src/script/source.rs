//! Where a script's lines come from, and the order that `repeat` gives them.

use std::io::{BufReader, stdin};
use std::path::Path;
use std::time::Duration;

use achro_support::failure::{Failure, Result};
use achro_support::{Lines, decode_lossy, printable, read_limited, shown};
use crossbeam_channel::Receiver;

use super::names::Names;
use super::parse::{Step, parse};
use super::words::Parsed;
use crate::live::Request;

const FILE_LIMIT: usize = 16 << 20;
const LINE_LIMIT: usize = 1 << 20;
const DEEPEST_REPEAT: usize = 32;
/// More than `printable` keeps.
const QUOTED: usize = 256;
/// Whoever writes to standard input may be waiting for the program to speak first.
const PATIENCE: Duration = Duration::from_millis(100);

pub struct Line {
    pub number: usize,
    /// An `expect` as it is written, safe for a terminal.
    pub text: String,
    pub step: Parsed<Step>,
    /// Whether it has been obeyed once already, before the program started.
    pub is_preset: bool,
}

/// The place after a line.
#[derive(Clone, Copy, Default)]
struct Place {
    offset: usize,
    number: usize,
}

struct Repeat {
    start: Place,
    rounds_left: u32,
}

pub struct Source {
    /// Only the text is kept, since the steps would take many times its memory. Of a pipe, only the open `repeat` is.
    text: String,
    place: Place,
    pipe: Option<Receiver<Parsed<String>>>,
    names: Names,
    repeats: Vec<Repeat>,
    /// Without this, the lines of a `repeat` come only once.
    pub does_repeat: bool,
}

impl Source {
    fn new(text: String, pipe: Option<Receiver<Parsed<String>>>, names: Names) -> Self {
        Self { text, place: Place::default(), pipe, names, repeats: Vec::new(), does_repeat: true }
    }

    pub fn file(path: &Path, names: Names) -> Result<Self> {
        let bytes = read_limited(path, "a script", FILE_LIMIT).map_err(Failure::usage)?;
        let not_text = || Failure::usage(format!("{}: {}.", shown(path), achro_support::NOT_TEXT));
        Ok(Self::new(decode_lossy(&bytes).ok_or_else(not_text)?, None, names))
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
        Self::new(String::new(), Some(lines), names)
    }

    pub fn is_piped(&self) -> bool {
        self.pipe.is_some()
    }

    pub fn rewind(&mut self) {
        self.place = Place::default();
    }

    /// The next line, if it is there or comes at once.
    pub fn ready_line(&mut self) -> Option<Line> {
        let line = self.line(|pipe| pipe.recv_timeout(PATIENCE).ok());
        if self.is_piped() { line } else { line.or_else(|| self.unended_repeat()) }
    }

    /// Waits for the next line. A request on `quit` ends the wait, and is left there.
    pub fn next_line(&mut self, quit: &Receiver<Request>) -> Option<Line> {
        self.line(|pipe| receive(pipe, quit)).or_else(|| self.unended_repeat().filter(|_| quit.is_empty()))
    }

    fn unended_repeat(&mut self) -> Option<Line> {
        let number = self.repeats.pop()?.start.number;
        Some(mistake(number, "this `repeat` has no `end`. Add one after its last line.".into()))
    }

    fn line(&mut self, receive: impl Fn(&Receiver<Parsed<String>>) -> Option<Parsed<String>>) -> Option<Line> {
        loop {
            if self.place.offset == self.text.len()
                && let Err(problem) = receive(self.pipe.as_ref()?)?.and_then(|line| self.append(&line))
            {
                return Some(mistake(self.place.number + 1, problem));
            }
            let text = self.text[self.place.offset..].split_inclusive('\n').next()?;
            self.place = Place { offset: self.place.offset + text.len(), number: self.place.number + 1 };
            let Some(step) = parse(text, &self.names).transpose() else { continue };
            let is_quoted = matches!(step, Ok(Step::Expect(_)));
            let text = if is_quoted {
                printable(&text.trim().chars().take(QUOTED).collect::<String>().replace('\t', " "))
            } else {
                String::new()
            };
            let number = self.place.number;
            return Some(Line { number, text, step: step.and_then(|step| self.follow(step)), is_preset: false });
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

    /// Keeps count of the rounds, and goes back for the next one.
    fn follow(&mut self, step: Step) -> Parsed<Step> {
        match step {
            Step::Repeat(_) if self.repeats.len() == DEEPEST_REPEAT => {
                return Err(format!("over {DEEPEST_REPEAT} of `repeat` are open. Close each with `end`."));
            }
            Step::Repeat(rounds) => self.repeats.push(Repeat { start: self.place, rounds_left: rounds - 1 }),
            Step::End => {
                let repeat =
                    self.repeats.pop().ok_or("this `end` has no `repeat`. Remove it; a `check` needs none.")?;
                if repeat.rounds_left > 0 && self.does_repeat {
                    self.place = repeat.start;
                    self.repeats.push(Repeat { rounds_left: repeat.rounds_left - 1, ..repeat });
                }
            }
            Step::Check(..) if !self.repeats.is_empty() => {
                return Err("a `check` cannot be inside a `repeat`. Put `end` before it.".into());
            }
            _ => {}
        }
        Ok(step)
    }
}

fn mistake(number: usize, problem: String) -> Line {
    Line { number, text: String::new(), step: Err(problem), is_preset: false }
}

fn receive<T>(pipe: &Receiver<T>, quit: &Receiver<Request>) -> Option<T> {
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
