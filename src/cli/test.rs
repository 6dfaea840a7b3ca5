//! `achro test`

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use achro_sim::marking::Request;
use clap::parser::ValueSource;
use clap::{CommandFactory, value_parser};

use super::exec::Setup;
use crate::failure::{Failure, Result};
use crate::session::Options;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub struct Args {
    /// Scripts, or folders of *.script files [default: `tests` in achro.toml]
    #[arg(value_name = "SCRIPT")]
    scripts: Vec<PathBuf>,

    /// Build and check each of these folders, in the sandbox
    #[arg(long, value_name = "DIR", num_args = 1..)]
    each: Vec<PathBuf>,

    /// With --each, run the programs with all your rights
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,

    /// Run the program with no network, on a copy of the project, and with none of your other files
    #[arg(long)]
    sandbox: bool,

    /// How many scripts run at once [default: six for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,

    /// The time for each build and each script
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = value_parser!(u64).range(1..=86_400))]
    timeout: u64,

    /// Write the verdicts as JUnit XML, for CI
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Write the points for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Write a page that explains each check
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    setup: Setup,

    /// The program and its arguments [default: `command` in achro.toml]
    #[arg(last = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    if options.script.is_some() || options.web.is_some() || options.record.is_some() {
        return Err(Failure::usage(
            "test shows no kit and records nothing. Name scripts without --script, --web or --record.",
        ));
    }
    let project = args.setup.project(!args.command.is_empty())?;
    if args.command.is_empty() && project.command.is_empty() {
        return Err(Failure::usage(
            "test needs a program. Add command = [\"./main\"] to achro.toml, or end the line with -- ./main",
        ));
    }
    // With --each, the project file is the instructor's own.
    let is_confined = args.sandbox && args.each.is_empty();
    let scripts = match &project.tests {
        _ if !args.scripts.is_empty() => args.scripts.clone(),
        Some(tests) => vec![from_here(project.resolve(tests, &project.folder, is_confined)?)],
        None => {
            return Err(Failure::usage(
                "test needs a script. Name one or a folder of them, before any --each; or add tests = \"checks\" to achro.toml.",
            ));
        }
    };
    let kit = args.setup.kit(options, &project, is_confined)?;
    let mut exec_options = exec_options(&["config", "sandbox"]);
    if !project.file.as_os_str().is_empty() {
        exec_options.push(["--config".as_ref(), project.file.as_os_str()].join("=".as_ref()));
    }
    if is_confined {
        exec_options.push("--confine".into());
    }
    let request = Request {
        scripts,
        folders: args.each.clone(),
        exec_options,
        command: args.command.clone(),
        has_build: project.build.is_some(),
        is_sandboxed: args.sandbox || !(args.each.is_empty() || args.no_sandbox),
        is_lenient: args.setup.lenient || project.lenient,
        is_traced: options.trace.is_some(),
        jobs: args.jobs.map(usize::from),
        timeout: Duration::from_secs(args.timeout),
        junit: args.junit.clone(),
        csv: args.csv.clone(),
        html: args.html.clone(),
    };
    ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed))
        .map_err(|error| Failure::runtime(format!("Cannot watch for signals: {error}.")))?;
    achro_sim::marking::run(&kit, &request, &IS_INTERRUPTED)
}

/// Messages are shorter with a path from the current folder.
fn from_here(path: PathBuf) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty()).map_or(path.clone(), PathBuf::from)
}

/// Each option on this command line that `exec` takes too, apart from those in `except`.
fn exec_options(except: &[&str]) -> Vec<OsString> {
    let mut program = super::Cli::command();
    program.build();
    let all = program.clone().get_matches();
    let (Some(exec), Some(given)) = (program.find_subcommand("exec"), all.subcommand_matches("test")) else {
        return Vec::new();
    };
    let mut words = Vec::new();
    for option in exec.get_arguments() {
        let (id, Some(name)) = (option.get_id().as_str(), option.get_long()) else { continue };
        let is_given = given.ids().any(|known| known == id) && given.value_source(id) == Some(ValueSource::CommandLine);
        if !is_given || except.contains(&name) {
            continue;
        }
        let name = OsString::from(format!("--{name}"));
        match given.get_raw(id).filter(|_| option.get_action().takes_values()) {
            Some(values) => words.extend(values.map(|value| [&name, value].join("=".as_ref()))),
            None => words.push(name),
        }
    }
    words
}
