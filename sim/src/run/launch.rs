//! The command line and the environment with which a program or a build is started.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use achro_support::failure::{Failure, Result};

use crate::files::mounts::Mounts;
use crate::files::sandbox;
use crate::files::tree::Tree;
use crate::job::Job;
use crate::trace::ptrace::Launch;

/// The variables that there are before the job adds its own.
pub fn environment(mounts: &Mounts) -> BTreeMap<OsString, OsString> {
    if mounts.is_sandbox() { sandbox::environment(mounts) } else { std::env::vars_os().collect() }
}

/// For the program of a run, which may start in a copy of the project.
pub fn describe_run(job: &Job, tree: &Tree, program: &Path, streams: Option<[OwnedFd; 4]>) -> Result<Launch> {
    let launch = describe(job, &tree.mounts, program, streams)?;
    Ok(if job.sandbox { launch } else { Launch { folder: c_string(tree.first_folder().as_os_str())?, ..launch } })
}

/// `program` is the file that the first word of the job's command names.
pub fn describe(job: &Job, mounts: &Mounts, program: &Path, streams: Option<[OwnedFd; 4]>) -> Result<Launch> {
    // The leak check of -fsanitize=address traces its own process, which fails for one that is traced already.
    let mut variables = BTreeMap::from([("LSAN_OPTIONS".into(), "detect_leaks=0".into())]);
    // Without TZ, each `localtime` looks at this file again, and a call with a path is slow here.
    variables.insert("TZ".into(), ":/etc/localtime".into());
    // With the older allocator of its GLib, qemu can hang in a child that is forked while a thread ends.
    variables.insert("G_SLICE".into(), "always-malloc".into());
    variables.extend(environment(mounts));
    variables.extend(job.environment.iter().cloned());
    variables.extend(job.clock.map(|_| ("TZ".into(), "UTC".into())));
    // bubblewrap starts outside the sandbox, so the program's variables must not act on it.
    let (command, variables) = match mounts.is_sandbox() {
        true => (sandbox::wrap(mounts, &job.command, &job.workdir, variables, streams.is_some())?, BTreeMap::new()),
        false => (job.command.clone(), variables),
    };
    let environment = variables.into_iter().map(|(name, value)| c_string(&[name, value].join("=".as_ref())));
    Ok(Launch {
        program: c_string(if mounts.is_sandbox() { &command[0] } else { program.as_os_str() })?,
        arguments: command.iter().map(|word| c_string(word)).collect::<Result<_>>()?,
        environment: environment.collect::<Result<_>>()?,
        folder: c_string(job.project.as_os_str())?,
        streams,
        // bubblewrap may need them, and takes them from the program itself.
        keeps_capabilities: mounts.is_sandbox(),
    })
}

fn c_string(text: &OsStr) -> Result<CString> {
    CString::new(text.as_bytes()).map_err(|_| Failure::usage(format!("{text:?} has a NUL character. Remove it.")))
}
