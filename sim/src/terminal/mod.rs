//! A mock kit at the foot of the terminal. A program's own output scrolls by above it.

mod drawing;
mod keys;

use std::fmt::Write as _;
use std::io::{IsTerminal, Write, stdout};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use achro_devices::mock::MockKit;
use achro_support::keyboard::{self, Key};
use crossbeam_channel::Sender;
use keys::Keys;

use super::action::Action;
use super::live::{LiveView, UserRequest};
use crate::harness::Typing;
use crate::options::Options;

const SAVE_CURSOR: &str = "\x1b7";
const RESTORE_CURSOR: &str = "\x1b8";
const SCROLL_EVERYWHERE: &str = "\x1b[r";

/// What undoes the view; empty while the terminal is untouched, and none once it has been given back.
static RESTORE_SEQUENCE: Mutex<Option<String>> = Mutex::new(Some(String::new()));

/// Whether a program may have drawn over the view, as by clearing the screen.
static MAY_BE_OVERDRAWN: AtomicBool = AtomicBool::new(false);

pub fn note_output(bytes: &[u8]) {
    MAY_BE_OVERDRAWN.fetch_or(bytes.contains(&0x1B), Ordering::Relaxed);
}

/// Columns and rows.
pub fn size() -> (usize, usize) {
    terminal_size::terminal_size().map_or((80, 24), |(columns, rows)| (columns.0.into(), usize::from(rows.0).max(3)))
}

/// The rows that the view takes.
pub fn height(kit: &MockKit) -> usize {
    drawing::lines(kit, &Options::default(), &Keys::default()).len()
}

pub fn has_terminal() -> bool {
    stdout().is_terminal()
}

pub fn restore_terminal() {
    if let Some(sequence) = RESTORE_SEQUENCE.lock().ok().and_then(|mut sequence| sequence.take()) {
        emit(&sequence);
    }
}

/// One write, so that another program's output cannot land in the middle of it.
fn emit(text: &str) {
    let mut bytes = text.as_bytes();
    let mut out = stdout().lock();
    let _ = out.flush();
    while let Ok(count @ 1..) = nix::unistd::write(&out, bytes) {
        bytes = &bytes[count..];
    }
}

pub struct Terminal {
    options: Options,
    keys: Keys,
    size: (usize, usize),
    shown: Vec<String>,
}

pub fn open(options: &Options, requests: Sender<UserRequest>) -> Terminal {
    keyboard::listen(move |key| _ = requests.send(UserRequest::Typed(key)));
    Terminal { options: options.clone(), keys: Keys::default(), size: (0, 0), shown: Vec::new() }
}

impl LiveView for Terminal {
    fn set_typing(&mut self, typing: Typing) {
        self.keys.set_typing(typing);
    }

    fn translate(&mut self, key: Key, kit: &MockKit) -> Vec<Action> {
        self.keys.translate(key, kit)
    }

    fn refresh(&mut self, kit: &MockKit) {
        let Ok(mut sequence) = RESTORE_SEQUENCE.lock() else { return };
        let Some(sequence) = &mut *sequence else { return };
        let size @ (_, rows) = size();
        let mut lines = drawing::lines(kit, &self.options, &self.keys);
        lines.truncate(rows - 2);
        let (height, top) = (lines.len(), rows - lines.len() + 1);

        let mut out = String::new();
        let was_away = keyboard::take_was_away();
        if std::mem::replace(&mut self.size, size) != size || was_away {
            let feed = "\x1bD".repeat(height);
            let _ = write!(out, "{SAVE_CURSOR}{SCROLL_EVERYWHERE}{RESTORE_CURSOR}\x1b[J{feed}\x1b[{height}A");
            let _ = write!(out, "{SAVE_CURSOR}\x1b[1;{}r{RESTORE_CURSOR}", top - 1);
            // A game has blanked the kit; what another command has put there is its result.
            let last = if self.options.is_game { "\x1b[J".to_owned() } else { format!("\x1b[{rows}H\n") };
            *sequence = format!("{SAVE_CURSOR}{SCROLL_EVERYWHERE}{RESTORE_CURSOR}{last}\x1b[?25h");
            out += if self.options.is_game { "\x1b[?25l" } else { "" };
            self.shown.clear();
        }
        if MAY_BE_OVERDRAWN.swap(false, Ordering::Relaxed) {
            let _ = write!(out, "{SAVE_CURSOR}\x1b[1;{}r{RESTORE_CURSOR}", top - 1);
            self.shown.clear();
        }
        for (index, line) in lines.iter().enumerate().filter(|&(index, line)| self.shown.get(index) != Some(line)) {
            // Without wrapping, a narrow window cuts the picture and does not scramble it.
            let _ =
                write!(out, "{SAVE_CURSOR}\x1b[?7l\x1b[{}H\x1b[0m{line}\x1b[K\x1b[?7h{RESTORE_CURSOR}", top + index);
        }
        self.shown = lines;
        if !out.is_empty() {
            emit(&out);
        }
    }
}
