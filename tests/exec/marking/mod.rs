//! `achro test`. Programs are shell commands, except in the example.

mod class;
mod outputs;
mod verdicts;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::common::{Finished, achro};

const PROJECT: &str =
    "kit = \"achro-em\"\nbuild = \"sh ./build\"\ncommand = [\"sh\", \"./main\"]\ntests = \"checks\"\n";
const LIGHT: &str = r"printf '\1' > /dev/fpga_led";

/// An instructor's folder.
struct Course(TempDir);

impl Course {
    fn new(script: &str) -> Self {
        let course = Self(tempfile::tempdir().unwrap());
        course.write("achro.toml", PROJECT).write("checks/a.script", script);
        course
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    fn submit(&self, folder: &str, main: &str) -> &Self {
        self.write(&format!("{folder}/build"), "").write(&format!("{folder}/main"), main)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = achro(&["test", "--csv", "marks.csv"]);
        command.args(arguments).current_dir(&self.0).env("LC_ALL", "C.UTF-8").env("XDG_DATA_HOME", self.path(".data"));
        command
    }

    fn test(&self, arguments: &[&str]) -> Finished {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs shell commands in the folder.
    fn shell(&self, commands: &str) -> &Self {
        assert!(Command::new("sh").args(["-ec", commands]).current_dir(&self.0).status().unwrap().success());
        self
    }

    /// The CSV's rows, without its heading.
    fn marks(&self) -> Vec<String> {
        self.read("marks.csv").lines().skip(1).map(String::from).collect()
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
