//! Finding bubblewrap and trying it, and what to do where it cannot start.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use achro_support::failure::{Failure, Result};
use achro_support::printable;
use nix::fcntl::OFlag;

use crate::files::mounts::open_without_links;

const ISOLATION: [&str; 6] = ["--unshare-all", "--unshare-user", "--hostname", "kit", "--cap-drop", "ALL"];
/// Keeps the program from making namespaces and mounts of its own. It came with bubblewrap 0.8.
const NO_NESTING: &str = "--disable-userns";
/// Each setting that can forbid user namespaces, with the value that does and one that allows them.
const SWITCHES: [(&str, &str, &str); 3] = [
    ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("user.max_user_namespaces", "0", "15000"),
];
const CONTAINER_OPTIONS: &str =
    "--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined";

/// Whether a sandbox can be started here. The error has the remedy.
pub fn check() -> Result<()> {
    command().map(drop)
}

/// bubblewrap, with the options that isolate a program.
pub fn command() -> Result<Vec<OsString>> {
    static COMMAND: OnceLock<Result<Vec<OsString>>> = OnceLock::new();
    COMMAND.get_or_init(find).clone()
}

fn find() -> Result<Vec<OsString>> {
    let program = super::search_path().into_iter().map(|folder| folder.join("bwrap")).find(|path| path.is_file());
    let program = program.ok_or_else(|| {
        Failure::usage("--sandbox needs bubblewrap. Install it, as with `sudo apt install bubblewrap`.")
    })?;
    if let Err(errno) = open_without_links("/".as_ref(), OFlag::empty()) {
        return Err(Failure::usage(format!(
            "--sandbox needs the call openat2, and the system refuses it: {}. Use Linux 5.6 or newer.",
            errno.desc()
        )));
    }
    let plain: Vec<OsString> = [program.into()].into_iter().chain(ISOLATION.map(OsString::from)).collect();
    let strict = [&plain[..], &[NO_NESTING.into()]].concat();
    try_out(strict).or_else(|_| try_out(plain)).map_err(|cause| {
        let setting = |name: &str| fs::read_to_string(Path::new("/proc/sys").join(name.replace('.', "/"))).ok();
        let is_container = ["/.dockerenv", "/run/.containerenv"].iter().any(|mark| Path::new(mark).exists());
        Failure::usage(format!("The sandbox cannot start: {cause}\n{}", remedy(setting, is_container)))
    })
}

/// Gives the command back if it works, and otherwise what it has said.
fn try_out(words: Vec<OsString>) -> Result<Vec<OsString>, String> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).args(["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "/bin/sh", "-c", ":"]);
    let output = command.env_clear().stdin(Stdio::null()).output().map_err(|error| format!("bwrap: {error}"))?;
    match String::from_utf8_lossy(&output.stderr).lines().next() {
        _ if output.status.success() => Ok(words),
        Some(line) => Err(printable(line)),
        None => Err(format!("bwrap ended with {}", output.status)),
    }
}

fn remedy(setting: impl Fn(&str) -> Option<String>, is_container: bool) -> String {
    let forbidding = SWITCHES.iter().find(|(name, off, _)| setting(name).is_some_and(|value| value.trim() == *off));
    let allow = forbidding.map(|(name, _, on)| format!("`sudo sysctl {name}={on}`"));
    match (allow, is_container) {
        (Some(allow), false) => {
            format!("This system forbids user namespaces. Allow them with {allow}; in CI, make that an earlier step.")
        }
        (Some(allow), true) => format!("Run {allow} on the host, and start the container with {CONTAINER_OPTIONS}."),
        (None, true) => format!("Start the container with {CONTAINER_OPTIONS}."),
        (None, false) => format!(
            "It needs user namespaces. On Ubuntu 24.04 and hosted CI runners, run `sudo sysctl {}=0`. \
             In Docker, start the container with {CONTAINER_OPTIONS}.",
            SWITCHES[0].0
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_remedy_fits_the_system() {
        let ubuntu = |name: &str| Some(if name.starts_with("user") { "63000\n" } else { "1\n" }.to_owned());
        let on_ubuntu = remedy(ubuntu, false);
        assert!(on_ubuntu.contains("apparmor_restrict_unprivileged_userns=0") && !on_ubuntu.contains("container"));
        let in_docker = remedy(|_| None, true);
        assert!(in_docker.contains("seccomp=unconfined") && !in_docker.contains("sysctl"));
    }
}
