//! Where a script's lines come from.

use std::io::{BufReader, stdin};
use std::path::Path;
use std::time::Duration;

use achro_devices::support::failure::{Failure, Result};
use achro_devices::support::{Lines, decode_lossy, read_limited, shown};
use crossbeam_channel::Receiver;

use super::names::Names;
use super::parse::{Step, parse};
use super::words::Parsed;
use crate::live::Request;

const FILE_LIMIT: usize = 16 << 20;
const LINE_LIMIT: usize = 1 << 20;
/// Whoever writes to standard input may be waiting for the program to speak first.
const PATIENCE: Duration = Duration::from_millis(100);

/// A step with the number of its line.
pub type Line = (usize, Parsed<Step>);

pub enum Source {
    /// Only the text is kept, since the steps would take many times its memory.
    File {
        text: String,
        offset: usize,
        number: usize,
        names: Names,
    },
    Pipe(Receiver<Line>),
}

impl Source {
    pub fn file(path: &Path, names: Names) -> Result<Self> {
        let bytes = read_limited(path, "a script", FILE_LIMIT).map_err(Failure::usage)?;
        let not_text = || Failure::usage(format!("{}: not UTF-8 or UTF-16 text. Save it as UTF-8.", shown(path)));
        Ok(Self::File { text: decode_lossy(&bytes).ok_or_else(not_text)?, offset: 0, number: 0, names })
    }

    pub fn standard_input(names: Names) -> Self {
        let (sender, steps) = crossbeam_channel::bounded(0);
        std::thread::spawn(move || {
            for (number, line) in (1..).zip(Lines::new(BufReader::new(stdin()), LINE_LIMIT)) {
                let step = line.map_err(|error| format!("{error}.")).and_then(|line| parse(&line, &names));
                if step.transpose().is_some_and(|step| sender.send((number, step)).is_err()) {
                    return;
                }
            }
        });
        Self::Pipe(steps)
    }

    pub fn rewind(&mut self) {
        if let Self::File { offset, number, .. } = self {
            (*offset, *number) = (0, 0);
        }
    }

    /// The next line, if it is there or comes at once.
    pub fn ready_line(&mut self) -> Option<Line> {
        match self {
            Self::Pipe(steps) => steps.recv_timeout(PATIENCE).ok(),
            Self::File { text, offset, number, names } => text[*offset..].split_inclusive('\n').find_map(|line| {
                (*offset, *number) = (*offset + line.len(), *number + 1);
                Some((*number, parse(line, names).transpose()?))
            }),
        }
    }

    /// Waits for the next line. A request on `quit` ends the wait, and is left there.
    pub fn next_line(&mut self, quit: &Receiver<Request>) -> Option<Line> {
        let Self::Pipe(steps) = self else { return self.ready_line() };
        let mut select = crossbeam_channel::Select::new_biased();
        let (_, quitting) = (select.recv(steps), select.recv(quit));
        loop {
            let index = select.ready();
            match steps.try_recv() {
                Ok(line) => return Some(line),
                Err(error) if error.is_disconnected() => return None,
                Err(_) if index == quitting && !quit.is_empty() => return steps.recv_timeout(PATIENCE).ok(),
                Err(_) => {}
            }
        }
    }
}
