//! The files that `--junit`, `--csv` and `--html` name.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use achro_support::failure::{Failure, Result};
use achro_support::shown;

use super::request::Request;
use super::suite::Suite;
use super::{csv, html, junit};

type Format = fn(&Suite, &mut dyn Write) -> io::Result<()>;

pub struct Reports(Vec<(PathBuf, Format)>);

impl Reports {
    /// Refuses now a file that cannot be written later, and leaves an old report as it is.
    pub fn prepare(request: &Request, suite: &Suite) -> Result<Self> {
        let asked: [(_, Format); 3] =
            [(&request.junit, junit::write), (&request.csv, csv::write), (&request.html, html::write)];
        let reports: Vec<_> = asked.into_iter().filter_map(|(path, format)| Some((path.clone()?, format))).collect();
        let mut taken: Vec<_> = suite.scripts.iter().filter_map(|script| script.path.canonicalize().ok()).collect();
        for (path, _) in &reports {
            let place = probe(path).map_err(|error| Failure::usage(cannot_write(path, &error)))?;
            if place.as_ref().is_some_and(|place| taken.contains(place)) {
                let problem = "this report would overwrite a script or another report. Name another file.";
                return Err(Failure::usage(format!("{}: {problem}", shown(path))));
            }
            taken.extend(place);
        }
        Ok(Self(reports))
    }

    /// One that fails does not hold back the others.
    pub fn write(&self, suite: &Suite) -> Result<()> {
        let write = |path: &Path, format: Format| {
            let mut file = BufWriter::new(File::create(path)?);
            format(suite, &mut file).and_then(|()| file.flush())
        };
        let mut outcome = Ok(());
        for (path, format) in &self.0 {
            outcome = outcome.and(write(path, *format).map_err(|error| Failure::runtime(cannot_write(path, &error))));
        }
        outcome
    }
}

/// Tries to write there. Gives the path without links; none for a device or a pipe.
fn probe(path: &Path) -> io::Result<Option<PathBuf>> {
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file() && !old.is_dir()) {
        return Ok(None);
    }
    File::options().append(true).create(true).open(path)?;
    let place = path.canonicalize()?;
    if old.is_none() {
        fs::remove_file(&place)?;
    }
    Ok(Some(place))
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("{}: cannot write the report: {error}. Name a file in a folder that you can write to.", shown(path))
}

/// Lines of a program's text, with the characters spelled out that a terminal would obey or XML would refuse.
pub fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\n' | '\t' => safe.push(c),
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}' => {
                safe.extend(c.escape_unicode())
            }
            _ if c.is_control() => safe.extend(c.escape_default()),
            _ => safe.push(c),
        }
    }
    safe
}

/// Text for XML or HTML, in an element or an attribute.
pub fn escaped(text: &str) -> String {
    quick_xml::escape::escape(inert(text)).into_owned()
}
