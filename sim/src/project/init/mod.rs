//! `achro init`: a new project, or the `achro.toml` of an existing one.

mod build;
mod guess;
mod hardware;
mod makefile;
mod paths;
mod program;
mod source;
mod survey;
mod template;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use achro_support::failure::{Failure, Result, say};
use achro_support::shown;
use guess::Guess;
use survey::Survey;
pub use template::names as templates;

use super::FILE_NAME;

pub fn run(folder: &Path, kit: Option<&str>, template: Option<&str>) -> Result<()> {
    if folder.join(FILE_NAME).symlink_metadata().is_ok() {
        return Err(Failure::usage(format!("{FILE_NAME} is here already. Edit it, or delete it to start again.")));
    }
    let survey = Survey::of(folder)?;
    if !survey.has_code() {
        return start_project(folder, kit, template.unwrap_or("c"));
    } else if template.is_some() {
        let remedy = "Use an empty folder, or leave the option out to get only achro.toml.";
        return Err(Failure::usage(format!("--template starts a new project, and there is one here. {remedy}")));
    }
    let guess = Guess::of(&survey, kit)?;
    let text = guess.text();
    write_new(folder, &[(FILE_NAME.into(), text.clone().into())].into())?;
    say(format_args!("Wrote {FILE_NAME}. These are guesses, and nothing has been run:\n\n{text}"))?;
    guess.doubts.iter().try_for_each(|doubt| say(format_args!("Note: {doubt}")))?;
    say("Check the file, and then run `achro exec`. Add --sandbox if the code is not your own.")
}

fn start_project(folder: &Path, kit: Option<&str>, template: &str) -> Result<()> {
    let no_kit = "a new project needs a kit. Run `achro init gec6818`, or name achro-em or achro-imx6q.";
    let kit = kit.ok_or_else(|| Failure::usage(no_kit))?;
    let mut files = template::files(template, kit, &folder.file_name().unwrap_or_default().to_string_lossy())?;
    // A repository that was just made often has one.
    files.retain(|path, _| !path.ends_with(".gitignore") || folder.join(path).symlink_metadata().is_err());
    write_new(folder, &files)?;
    say(format_args!("Wrote {}.", files.keys().map(|path| shown(path)).collect::<Vec<_>>().join(", ")))?;
    say("Next: `achro exec` runs the program, `achro test` checks it, and `achro pack` makes a file for the kit.")
}

/// Writes none of the files if one of them is there.
fn write_new(folder: &Path, files: &BTreeMap<PathBuf, Vec<u8>>) -> Result<()> {
    let is_in_the_way = |path: &&PathBuf| {
        folder.join(path).symlink_metadata().is_ok() || path.ancestors().any(|part| folder.join(part).is_file())
    };
    if let Some(path) = files.keys().find(is_in_the_way) {
        let remedy = "Move what is there, or use an empty folder.";
        return Err(Failure::usage(format!(
            "the new project needs {}, and init replaces no file. {remedy}",
            shown(path)
        )));
    }
    files.iter().try_for_each(|(path, bytes)| {
        let file = folder.join(path);
        let written = fs::create_dir_all(file.parent().unwrap_or(folder))
            .and_then(|()| File::create_new(&file)?.write_all(bytes));
        written.map_err(|error| Failure::runtime(format!("Cannot write {}: {error}.", shown(path))))
    })
}
