//! `achro exec`

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use crate::failure::{Failure, Result};
use crate::session::Options;
use crate::text::shown;

#[derive(clap::Args)]
pub struct Args {
    /// Let a folder of this machine stand for one of the board's, such as /mnt/udisk=pictures
    #[arg(long, value_name = "BOARD_DIR=HOST_DIR", value_parser = parse_path)]
    path: Vec<(PathBuf, PathBuf)>,

    /// Let a folder hold the kit's own files: DIR/project/a.bmp is /project/a.bmp
    #[arg(long, value_name = "DIR", value_parser = parse_folder)]
    root: Option<PathBuf>,

    /// Run the program with no network, on a copy of the project, and with none of your other files
    #[arg(long)]
    sandbox: bool,

    /// Keep a file or folder out of the sandbox
    #[arg(long, hide = true, value_name = "PATH")]
    hide: Vec<PathBuf>,

    /// Apply the limits of `achro test`, with this time limit
    #[arg(long, hide = true, value_name = "SECONDS")]
    limits: Option<u32>,

    /// Only build; with --sandbox, into this new folder
    #[arg(long, hide = true, value_name = "DIR")]
    build_only: Option<PathBuf>,

    /// Only warn of a call that would corrupt a stock kit's kernel, and pass on the program's status
    #[arg(long)]
    lenient: bool,

    /// Start the program's wall clock here, in UTC, such as "2026-03-02 09:59:58"
    #[arg(long, value_name = "TIME", value_parser = achro_devices::support::parse_time)]
    clock: Option<i64>,

    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    match options.mock {
        None => Err(Failure::usage("exec needs a mock kit. Add --mock achro-em or --mock gec6818 before the program.")),
        Some(_) => start(args, &Options { foreign_words: args.command.len(), ..options.clone() }),
    }
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"), target_pointer_width = "64"))]
fn start(args: &Args, options: &Options) -> Result<()> {
    use achro_sim::exec::{Job, build_only, run};

    use crate::session::{Purpose, mock_options};

    let mut kit = mock_options::kit(options)?.with_every_interface();
    if args.lenient {
        kit = kit.with_rebuilt_switch_driver();
    }
    let front_end = mock_options::front_end(options, Purpose::Tool, options.seed.unwrap_or(0));
    let project = std::env::current_dir()
        .map_err(|error| Failure::usage(format!("The current folder cannot be used: {error}. Change to another.")))?;
    let (command, paths) = (args.command.clone(), args.path.clone());
    let job = Job {
        command,
        project,
        paths,
        root: args.root.clone(),
        sandbox: args.sandbox,
        hidden: args.hide.iter().filter_map(|path| path.canonicalize().ok()).collect(),
        time_limit: args.limits.map(|seconds| std::time::Duration::from_secs(seconds.into())),
        clock: args.clock,
        lenient: args.lenient,
        ..Job::default()
    };
    match &args.build_only {
        Some(copy) => build_only(&job, copy),
        None => run(kit, &front_end, &job),
    }
}

#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64"
)))]
fn start(_: &Args, _: &Options) -> Result<()> {
    Err(Failure::runtime("exec needs Linux on x86-64 or 64-bit ARM. Use a virtual machine, a container or WSL 2."))
}

fn parse_folder(text: &str) -> Result<PathBuf, String> {
    Path::new(text).canonicalize().ok().filter(|path| path.is_dir()).ok_or("name a folder that exists".into())
}

fn parse_path(text: &str) -> Result<(PathBuf, PathBuf), String> {
    let (board, host) = text.split_once('=').ok_or("write it as BOARD_DIR=HOST_DIR, such as /mnt/udisk=pictures")?;
    let board = Path::new(board);
    if !board.is_absolute() || board.parent().is_none() || board.components().any(|step| step == Component::ParentDir) {
        return Err("the board's folder must be a full path below /, such as /mnt/udisk".into());
    }
    // A shell does not expand a tilde in the middle of a word.
    let home = Path::new(host).strip_prefix("~").ok().zip(std::env::home_dir());
    let host = home.map_or_else(|| host.into(), |(rest, home)| home.join(rest));
    let found = host.canonicalize().map_err(|error| format!("{}: {error}. Name a folder that exists", shown(&host)))?;
    Ok((board.components().collect(), found))
}
