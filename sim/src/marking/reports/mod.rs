//! What `achro test` prints, and the files that `--junit`, `--csv`, `--html` and `--feedback` name.

mod check;
mod csv;
mod inert;
mod junit;
mod page;
mod phrases;
pub mod table;
mod timeline;
mod words;

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use achro_support::failure::{Failure, Result, tell};
use achro_support::shown;

use super::intake::without_ending;
use super::request::Request;
use super::suite::Suite;
use crate::output_file::{Kind, OutputFile, has_content};

/// In bytes. A file's name has at most 255.
const LONGEST_NAME: usize = 200;

type Format = fn(&Suite, &mut dyn Write) -> io::Result<()>;

pub struct Reports {
    files: Vec<(PathBuf, Kind, Format)>,
    /// One for each submission, or none.
    feedback: Vec<PathBuf>,
}

impl Reports {
    /// Refuses now a file that cannot or must not be written later.
    pub fn prepare(request: &Request, suite: &Suite) -> Result<Self> {
        let asked: [(_, _, Format); 3] = [
            (&request.junit, Kind::Junit, junit::write),
            (&request.csv, Kind::Csv, csv::write),
            (&request.html, Kind::Html, page::write_report),
        ];
        let files: Vec<_> =
            asked.into_iter().filter_map(|(path, kind, format)| Some((path.clone()?, kind, format))).collect();
        let feedback =
            request.feedback.as_deref().map(|folder| feedback_pages(folder, suite)).transpose()?.unwrap_or_default();
        let all = files
            .iter()
            .map(|(path, kind, _)| (path, *kind))
            .chain(request.trace.iter().map(|path| (path, Kind::Trace)));
        let mut taken = BTreeSet::new();
        for (path, kind) in all.chain(feedback.iter().map(|path| (path, Kind::Html))) {
            if OutputFile::check(path, kind)?.is_some_and(|place| !taken.insert(place)) {
                return Err(Failure::usage(format!("{} is named for two reports. Name another file.", shown(path))));
            }
        }
        Ok(Self { files, feedback })
    }

    /// One that fails does not hold back the others.
    pub fn write(&self, suite: &Suite) -> Result<()> {
        let (is_cut_short, mut outcome) = (suite.is_cut_short(), Ok(()));
        for (path, kind, format) in &self.files {
            outcome = outcome.and(write(path, *kind, is_cut_short, |file| format(suite, file)));
        }
        let mut kept = 0;
        for (path, submission) in self.feedback.iter().zip(&suite.submissions) {
            if suite.has_cut_short(submission) && has_content(path) {
                kept += 1;
            } else {
                outcome =
                    outcome.and(write(path, Kind::Html, false, |file| page::write_feedback(suite, submission, file)));
            }
        }
        if kept > 0 {
            tell(format_args!("These results are cut short, so {kept} of the earlier feedback pages are kept."));
        }
        outcome
    }
}

fn write(path: &Path, kind: Kind, is_cut_short: bool, format: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if is_cut_short && OutputFile::check(path, kind)?.is_some_and(|place| has_content(&place)) {
        let beside = path.with_extension("partial").with_added_extension(path.extension().unwrap_or_default());
        write(&beside, kind, false, format)?;
        tell(format_args!(
            "These results are cut short, so {} is kept, and they are in {}.",
            shown(path),
            shown(&beside)
        ));
        return Ok(());
    }
    let mut file = BufWriter::new(OutputFile::create(path, kind)?);
    let written = format(&mut file).and_then(|()| file.flush());
    file.into_parts().0.finish(written)
}

/// Each page is named after the part of its submission's path that the others do not share.
fn feedback_pages(folder: &Path, suite: &Suite) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(folder).map_err(|error| {
        Failure::usage(format!("{}: {error}. After --feedback, name a folder that you can write to.", shown(folder)))
    })?;
    let names: Vec<_> = suite.submissions.iter().map(|submission| Path::new(&submission.name)).collect();
    let is_shared =
        |start: &&Path| names.iter().all(|name| name.parent().is_some_and(|parent| parent.starts_with(start)));
    let shared = names[0].ancestors().find(is_shared).unwrap_or("".as_ref());
    let mut taken = BTreeSet::new();
    let page = |name: &&Path| {
        let own = name.strip_prefix(shared).unwrap_or(name).to_string_lossy();
        let stem =
            without_ending(own.trim_matches(['/', '.'])).replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_");
        let stem = if stem.is_empty() { "feedback" } else { &stem[..stem.floor_char_boundary(LONGEST_NAME)] };
        let mut choices = (1..).map(|number| if number == 1 { stem.into() } else { format!("{stem} ({number})") });
        // The pages may be copied to a disk that ignores case.
        folder.join(choices.find(|choice| taken.insert(choice.to_lowercase())).unwrap_or_default() + ".html")
    };
    Ok(names.iter().map(page).collect())
}
