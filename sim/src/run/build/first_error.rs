//! Why a build has failed, in one line.

use std::path::Path;
use std::process::{Command, Stdio};

use achro_support::failure::{Blame, Failure};
use achro_support::{printable, shown};

use super::products::nearby_files;

const LONGEST_LINE: usize = 1024;
/// What achro's stand-in for a course's compiler says.
const NO_COMPILER: &str = "needs an ARM compiler";
/// How compilers, linkers, make and the shell report an error, in each language of achro's.
const SIGNS: [&str; 12] = [
    ": error",
    "fatal error",
    ": Error",
    "undefined reference",
    "multiple definition",
    ": cannot ",
    ": *** ",
    "not found",
    ": No such file",
    NO_COMPILER,
    "错误：",
    "오류:",
];
/// With any prefix for a cross compiler.
const TOOLS: [&str; 8] = ["cc", "gcc", "c++", "g++", "clang", "make", "cmake", "cargo"];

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
        let line = self.first.unwrap_or(self.last);
        if let Some(tool) = missing_tool(&line, command) {
            let message = format!("the build needs {}, which this computer lacks. Install it.", printable(tool));
            return Failure::usage(message).blaming(Blame::Machine);
        } else if let Some(lack) = line.strip_prefix("achro: ").filter(|line| line.contains(NO_COMPILER)) {
            return Failure::usage(printable(lack)).blaming(Blame::Machine);
        }
        let cause = other_case(&line, folder).unwrap_or_else(|| printable(&line));
        let cause = if cause.is_empty() { ".".into() } else { format!(": {cause}") };
        Failure::usage(format!("the build failed with status {status}{cause}")).blaming(Blame::Program)
    }
}

/// A compiler that the error names, or the command's first word, if the shell does not know it either.
fn missing_tool<'a>(error: &'a str, command: &str) -> Option<&'a str> {
    let is_name = |word: &&str| word.chars().all(|c| c.is_ascii_alphanumeric() || "+-_.".contains(c));
    let is_needed = |word: &&str| {
        TOOLS.contains(&word.rsplit('-').next().unwrap_or(word)) || command.split_whitespace().next() == Some(word)
    };
    // The shell and make both end with "NAME: why".
    let tool = error.rsplit(": ").nth(1).filter(is_name).filter(is_needed)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_error_is_found_and_a_missing_compiler_is_the_machines() {
        let empty = tempfile::tempdir().unwrap();
        for (output, part, blame) in [
            (
                "a.c:1: warning: x\n    1 | puts(\"a: error\");\na.c:2: error: y\na.c:3: error: z",
                ": a.c:2: error: y",
                Blame::Program,
            ),
            (
                "ld: a.o: in function `main':\na.c: undefined reference to `f'\ncollect2: error: ld",
                "to `f'",
                Blame::Program,
            ),
            ("a.c:2:1: 错误：y\nmake: *** [a] 错误 1\n", "a.c:2:1", Blame::Program),
            ("make: ./helper: No such file or directory\nmake: *** [a] Error 127\n", "./helper", Blame::Program),
            (
                "make: z80-kit-gcc: No such file or directory\nmake: *** [a] Error 127\n",
                "needs z80-kit-gcc",
                Blame::Machine,
            ),
            (
                "achro: arm-linux-gcc needs an ARM compiler. Install it.\nmake: *** [a]\n",
                "ARM compiler",
                Blame::Machine,
            ),
        ] {
            let mut first = FirstError::default();
            output.as_bytes().chunks(7).for_each(|part| first.read(part));
            let failure = first.explain(2, "make", empty.path());
            assert!(failure.message.contains(part) && failure.blame == blame, "{failure:?}");
        }
    }
}
