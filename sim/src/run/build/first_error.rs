//! Why a build has failed, in one line.

use std::path::Path;
use std::process::{Command, Stdio};

use achro_support::failure::{Blame, Failure};
use achro_support::{printable, shown};

use super::products::nearby_files;

const LONGEST_LINE: usize = 1024;
/// How compilers, linkers, make and the shell report an error, in each language of achro's.
const SIGNS: [&str; 10] = [
    ": error",
    "fatal error",
    ": Error",
    "undefined reference",
    "multiple definition",
    ": cannot ",
    ": *** ",
    "not found",
    "错误：",
    "오류:",
];
/// The shell's status for a command that it cannot find.
const NOT_FOUND: u8 = 127;

/// Follows the build's output.
#[derive(Default)]
pub struct FirstError {
    line: Vec<u8>,
    first: Option<String>,
    /// It stands in for an error in words that are not known.
    last: String,
}

impl FirstError {
    pub fn read(&mut self, output: &[u8]) {
        for part in output.split_inclusive(|&byte| byte == b'\n') {
            if self.first.is_some() {
                return;
            }
            self.line.extend(part.iter().take(LONGEST_LINE - self.line.len()));
            if part.ends_with(b"\n") {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        let line = strip_ansi_escapes::strip(std::mem::take(&mut self.line));
        let line = String::from_utf8_lossy(&line);
        // An indented line quotes the source.
        if line.starts_with(char::is_whitespace) || line.is_empty() {
            return;
        }
        self.last = line.trim_end().into();
        let is_error = line.starts_with("error") || SIGNS.iter().any(|sign| line.contains(sign));
        if is_error && !line.contains("warning:") {
            self.first.get_or_insert_with(|| self.last.clone());
        }
    }

    pub fn explain(mut self, status: u8, command: &str, folder: &Path) -> Failure {
        self.end_line();
        if let Some(tool) = missing_tool(command).filter(|_| status == NOT_FOUND) {
            let message = format!("the build needs {}, which this computer lacks. Install it.", printable(tool));
            return Failure::usage(message).blaming(Blame::Machine);
        }
        let line = self.first.unwrap_or(self.last);
        let cause = other_case(&line, folder).unwrap_or_else(|| printable(&line));
        let cause = if cause.is_empty() { ".".into() } else { format!(": {cause}") };
        Failure::usage(format!("the build failed with status {status}{cause}")).blaming(Blame::Program)
    }
}

/// The command's first word, if that is no path and the shell does not know it.
fn missing_tool(command: &str) -> Option<&str> {
    let is_name = |word: &&str| word.chars().all(|c| c.is_ascii_alphanumeric() || "+-_.".contains(c));
    let tool = command.split_whitespace().next().filter(is_name)?;
    let mut shell = Command::new(super::SHELL);
    let known = shell.args(["-c", "command -v \"$0\"", tool]).stdout(Stdio::null()).status().ok()?;
    (!known.success()).then_some(tool)
}

/// Windows and macOS ignore the case of a file's name, so the build has worked for its author.
fn other_case(error: &str, folder: &Path) -> Option<String> {
    let files: Vec<_> = nearby_files(folder).collect();
    let words = error.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)).map(|word| word.trim_matches('.'));
    let is_from_make = error.contains(": *** ");
    words.filter(|word| !word.is_empty()).find_map(|word| {
        // make names the target, for which it has found no source.
        let source = is_from_make.then(|| shown(&Path::new(word).with_extension("c")));
        let wanted = [word.contains('.').then(|| word.to_owned()), source];
        wanted.into_iter().flatten().find_map(|wanted| {
            let names = || files.iter().filter_map(|file| file.file_name());
            let other = names().find(|name| name.eq_ignore_ascii_case(&wanted))?;
            let is_missing = names().all(|name| name != &*wanted);
            is_missing.then(|| format!("the folder has {}, and {wanted} is wanted.", shown(other.as_ref())))
        })
    })
}
