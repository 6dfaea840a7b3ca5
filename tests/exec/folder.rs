//! A project's folder, and achro run in it by each kind of user.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::common::Finished;
use crate::programs::{ACHRO, without_start_warning};

pub const NATIVE: &str = "cc";
pub const ARM: &str = "arm-linux-gnueabihf-gcc";
const NOBODY: u32 = 65534;

/// It has `project`, `home` and `tmp`.
pub struct Project {
    top: TempDir,
    /// Who runs achro, if not the user who runs the tests.
    pub user: Option<u32>,
}

impl Project {
    pub fn new() -> Self {
        let project = Self { top: tempfile::tempdir().unwrap(), user: None };
        for folder in ["", "project", "home", "tmp"].map(|name| project.top.path().join(name)) {
            fs::create_dir_all(&folder).unwrap();
            fs::set_permissions(folder, Permissions::from_mode(0o777)).unwrap();
        }
        project
    }

    /// One for this user, and if that is root, one for a user with no rights.
    pub fn for_each_user() -> Vec<Self> {
        let own = Self::new();
        if fs::metadata(own.path("")).unwrap().uid() != 0 {
            return vec![own];
        }
        let other = Self { user: Some(NOBODY), ..Self::new() };
        // The build folder may be closed to that user.
        assert!(Command::new("cp").arg(ACHRO).arg(other.beside("achro")).status().unwrap().success());
        vec![own, other]
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.beside("project").join(name)
    }

    /// A path outside the project.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.top.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    /// Compiles a program of tests/programs into a file of its name, unless `options` name another.
    pub fn compile(&self, compiler: &str, name: &str, options: &[&str]) -> &Self {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/programs/{name}.c"));
        let mut command = Command::new(compiler);
        command.args(["-Wall", "-Werror", "-pthread", "-o", name]).arg(source).args(options);
        assert!(command.current_dir(self.path("")).status().unwrap().success());
        self
    }

    pub fn command(&self, kit: &str, arguments: &[&str]) -> Command {
        self.achro(&[&["exec", "--mock", kit], arguments].concat())
    }

    pub fn achro(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.user.map_or(ACHRO.into(), |_| self.beside("achro")));
        command.args(arguments).current_dir(self.path("")).stdin(Stdio::null());
        command.env_remove("RUST_LOG").env("HOME", self.beside("home")).env("TMPDIR", self.beside("tmp"));
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    /// Has another program start achro, on the Achro-EM.
    pub fn command_under(&self, starter: &[&str], arguments: &[&str]) -> Command {
        let (achro, mut command) = (self.command("achro-em", arguments), Command::new(starter[0]));
        command.args(&starter[1..]).arg(achro.get_program()).args(achro.get_args());
        command.current_dir(self.path("")).env("TMPDIR", self.beside("tmp")).stdin(Stdio::null());
        command
    }

    /// On the Achro-EM, with no script. Every run must delete its temporary files.
    pub fn run(&self, arguments: &[&str]) -> Finished {
        self.finish(&mut self.command("achro-em", arguments))
    }

    /// On the GEC6818.
    pub fn run_script(&self, arguments: &[&str], script: &str) -> Finished {
        self.write("test.script", script);
        self.finish(&mut self.command("gec6818", &[&["--script", "test.script"], arguments].concat()))
    }

    pub fn finish(&self, command: &mut Command) -> Finished {
        let finished = without_start_warning(command.output().unwrap().into());
        assert_eq!(fs::read_dir(self.beside("tmp")).unwrap().count(), 0, "{finished:?}");
        finished
    }
}
