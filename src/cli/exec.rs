//! `achro exec`

use std::ffi::OsString;
use std::time::Duration;

use achro_devices::mock::MockKit;
use achro_sim::job::Job;
use achro_sim::run::run_on_request;

use super::run_options::{RunOptions, new_kit};
use crate::failure::{Failure, Result};
use crate::session::{Options, Purpose, mock_options};
use crate::text::shown;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    run: RunOptions,

    /// Have the program wait for gdb on this port of 127.0.0.1
    #[arg(long, value_name = "PORT")]
    gdb: Option<u16>,

    /// Run as `achro test` does: stop the build and the program after this time, or at another limit
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: Option<u64>,

    /// The program and its arguments [default: the command in achro.toml]
    #[arg(trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let options = &Options { foreign_words: args.command.len(), ..options.clone() };
    let front_end = mock_options::front_end(options, Purpose::Tool, options.seed.unwrap_or(0));
    run_on_request(|| load(args, options), &front_end)
}

/// Reads the project file, and gives a new kit with the job for it.
fn load(args: &Args, options: &Options) -> Result<(MockKit, Job)> {
    let project = args.run.project(!args.command.is_empty())?;
    if args.command.is_empty() && project.command.is_empty() && !args.run.has_modules(&project) {
        return Err(Failure::usage(match project.file.as_os_str().is_empty() {
            true => "exec needs a program, or an achro.toml here. Name one: achro exec --mock gec6818 -- ./main".into(),
            false => format!("{} names no program. Add one, such as command = [\"./main\"].", shown(&project.file)),
        }));
    }
    let choice = args.run.kit_choice(options, &project, args.run.sandbox);
    let kit = new_kit(&choice, &project, options)?;
    let job = args.run.job(choice, &kit, &project, &args.command, false)?;
    let job = args.run.place(&job, &project, &job.project)?;
    Ok((kit, Job { gdb: args.gdb, time_limit: args.timeout.map(Duration::from_secs), ..job }))
}
