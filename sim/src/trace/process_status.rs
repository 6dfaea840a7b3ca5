//! The files in `/proc` that have a name and a value on each line, such as a process's `status`.

use std::fs;

use nix::unistd::Pid;

pub struct ProcessStatus(String);

impl ProcessStatus {
    /// None if there is no such process or thread.
    pub fn of(id: Pid) -> Option<Self> {
        Self::read(id, "status")
    }

    pub fn read(id: Pid, file: &str) -> Option<Self> {
        Some(Self(String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{file}")).ok()?).into_owned()))
    }

    pub fn text(&self, name: &str) -> &str {
        self.0.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')).unwrap_or_default().trim()
    }

    /// Without its unit; 0 if the line is not there.
    pub fn number(&self, name: &str) -> u64 {
        self.text(name).trim_end_matches(" kB").parse().unwrap_or(0)
    }

    pub fn id(&self, name: &str) -> Pid {
        Pid::from_raw(self.number(name) as i32)
    }

    /// The process that this thread belongs to.
    pub fn process(&self) -> Pid {
        self.id("Tgid")
    }
}
