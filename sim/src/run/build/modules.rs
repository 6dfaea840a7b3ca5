//! Builds the project's kernel modules, for the processor of its program.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use achro_devices::BoardKind;
use achro_support::failure::{Blame, Failure, Result, tell};
use achro_support::{printable, shown};
use regex_lite::Regex;

use super::products::nearby_files;
use super::{SHELL, Workshop};
use crate::files::program;
use crate::files::scratch::cannot_write;
use crate::job::Job;
use crate::modules::build::{self, Built};
use crate::output::Stream;
use crate::project::toolchain;

const LARGEST_FILE: u64 = 32 << 20;
const LONGEST_LOG: usize = 200;
/// A sandbox can write there.
const OUTPUT: &str = "tmp/modules";

/// `folder` has the built project, and `command` is what runs it.
pub fn build(job: &Job, kit: BoardKind, folder: &Path, command: &[OsString]) -> Result<Built> {
    job.modules.iter().try_for_each(|path| check_path(job, folder, path))?;
    let compiler = compiler(&folder.join(&job.workdir).join(&command[0]), folder)?;
    let workshop = Workshop::new(job, folder)?;
    let (sources, output) = (workshop.scratch.path().join("kernel"), workshop.scratch.path().join("top").join(OUTPUT));
    build::write_sources(&sources).and_then(|()| fs::create_dir_all(&output)).map_err(cannot_write)?;
    let output = if job.sandbox { Path::new("/").join(OUTPUT) } else { output };
    let arguments = build::arguments(&workshop.mounts.inside(&sources), &output, &compiler, kit, &job.modules);
    let (status, _) = workshop.run([SHELL.into()].into_iter().chain(arguments).collect())?;

    let read = |name: &str| read_file(&workshop.mounts.pin(&output.join(name))?);
    if status != 0 {
        let log = String::from_utf8_lossy(&read(build::LOG).unwrap_or_default()).into_owned();
        let lines = log.lines().take(LONGEST_LOG).map(|line| printable(&line.replace('\t', " ")) + "\n");
        let _ = Stream::Errors.write(lines.collect::<String>().as_bytes());
        return Err(build::explain(&log, |function| defines(folder, function)));
    }
    let built = Built::read(read)?;
    built.warnings().for_each(|warning| tell(format_args!("warning: {warning}")));
    Ok(built)
}

/// What an earlier build has left in a folder.
pub fn read(folder: &Path) -> Result<Built> {
    Built::read(|name| read_file(&folder.join(name)))
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // Opening a FIFO would wait for a writer.
    if path.is_file() {
        File::open(path)?.take(LARGEST_FILE).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn missing_tool(tool: &str, package: &str) -> Failure {
    let message = format!("a module needs {tool}, which this computer lacks. Install the package {package}.");
    Failure::usage(message).blaming(Blame::Machine)
}

fn check_path(job: &Job, folder: &Path, path: &Path) -> Result<()> {
    let (full, is_source) = (folder.join(path), path.extension().is_some_and(|end| end == "c"));
    let (problem, blame) = match full.canonicalize() {
        _ if path.extension().is_some_and(|end| end == "ko") => {
            ("is built for a kit. Name its folder or its .c file", Blame::Script)
        }
        Ok(found) if job.sandbox && !found.starts_with(folder) => (
            "is outside the project's folder, which the sandbox does not show. Copy it into that folder",
            Blame::Program,
        ),
        Ok(found) if found.is_file() && is_source => return Ok(()),
        Ok(found) if found.is_dir() => {
            return program::on_search_path("make".as_ref()).map(drop).ok_or_else(|| missing_tool("make", "make"));
        }
        Ok(_) => ("is neither a folder nor a .c file. Name one of those", Blame::Program),
        Err(_) => ("is not there. A module's path is relative to the project's folder", Blame::Program),
    };
    let name = if path.as_os_str().is_empty() { ".".into() } else { shown(path) };
    Err(Failure::usage(format!("the module {name} {problem}.")).blaming(blame))
}

/// An `ioctl`'s number and its structures depend on the size of a pointer, so a module must have that of the program.
fn compiler(program: &Path, folder: &Path) -> Result<String> {
    let arm = toolchain::installed(toolchain::SOFT_FLOAT).map(|name| format!("{name}-gcc"));
    let is_arm = program::is_for_arm(program).unwrap_or_else(|| {
        // A shell or a script will start the project's programs.
        let programs = nearby_files(folder).filter(|file| file.extension().is_none_or(|end| end == "out"));
        let kinds: Vec<_> = programs.filter_map(|file| program::is_for_arm(&folder.join(file))).collect();
        arm.is_some() && kinds.contains(&true) && !kinds.contains(&false)
    });
    if is_arm {
        return arm.ok_or_else(|| missing_tool("an ARM compiler for an ARM program", "gcc-arm-linux-gnueabi"));
    }
    program::on_search_path("gcc".as_ref()).map(|_| "gcc".into()).ok_or_else(|| missing_tool("gcc", "gcc"))
}

/// Whether a source of the project has a function's body.
fn defines(folder: &Path, function: &str) -> bool {
    let Ok(definition) = Regex::new(&format!(r"\w[\s*]+{function}\s*\([^;{{}}()]*\)\s*\{{")) else { return false };
    let mut sources = nearby_files(folder).filter(|file| file.extension().is_some_and(|end| end == "c" || end == "h"));
    sources
        .any(|file| definition.is_match(&String::from_utf8_lossy(&read_file(&folder.join(file)).unwrap_or_default())))
}
