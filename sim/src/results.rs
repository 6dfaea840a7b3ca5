//! The verdicts of a script's checks, and the private folder in which a run leaves them for `achro test`.

use std::fmt;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::timeline::Event;

/// Stands for the middle of a long output.
pub const GAP: &str = "\n[... the middle is left out ...]\n";

/// In hundredths, so that sums are exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Points(u64);

impl Points {
    pub const ONE: Self = Self(100);

    /// Up to 10000, with at most two decimals.
    pub fn parse(text: &str) -> Option<Self> {
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let is_number = text.contains(|c: char| c.is_ascii_digit()) && decimals.len() <= 2;
        let hundredths = format!("{whole}{decimals:0<2}").parse().ok()?;
        (is_number && hundredths <= 1_000_000).then_some(Self(hundredths))
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self(all.map(|points| points.0).sum())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0 as f64 / 100.0).fmt(f)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Passed,
    /// The first line says why, and the others explain.
    Failed(String),
    /// The script is at fault, and not the program.
    BadScript(String),
    /// The run has ended before the check did.
    #[default]
    Unfinished,
}

/// What has failed a check, for a report that says it in its own words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// The signal's name.
    Crash(String),
    Corruption,
    /// This line of the script.
    Line(String),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CheckResult {
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    /// Set if the program had ended.
    pub exit_status: Option<u8>,
    pub start_ms: u64,
    pub end_ms: u64,
    /// What the program printed meanwhile. The middle of a long text is left out.
    pub output: String,
    pub events: Vec<Event>,
    /// How many earlier events of this check are not among `events`.
    pub events_left_out: u64,
    /// Each reading's name, and its value as in `events`, at the end.
    pub readings: Vec<(String, String)>,
    /// Calls that broke a driver's contract.
    pub warnings: Vec<String>,
}

/// What a check that has not passed leaves a picture of.
#[derive(Debug, Clone, Copy)]
pub enum Shot {
    Screen,
    Panel,
    Difference,
}

pub struct ResultFolder(pub PathBuf);

impl ResultFolder {
    /// Checks count from 0 within their script.
    pub fn result(&self, check: usize) -> PathBuf {
        self.0.join(format!("{check}.json"))
    }

    pub fn picture(&self, check: usize, shot: Shot) -> PathBuf {
        self.0.join(format!("{check}-{shot:?}.png"))
    }
}

pub fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    fs::write(path, serde_json::to_vec(value)?)
}

pub fn read<T: DeserializeOwned>(path: &Path) -> io::Result<T> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_add_up_exactly() {
        let sum: Points = ["0.1", ".2", "3", "1.25"].into_iter().map(|text| Points::parse(text).unwrap()).sum();
        assert_eq!((sum.to_string(), Points::ONE.to_string()), ("4.55".into(), "1".into()));
        for wrong in ["", ".", "-1", "0.125", "1e3", "10001", "1.-"] {
            assert_eq!(Points::parse(wrong), None, "{wrong}");
        }
    }
}
