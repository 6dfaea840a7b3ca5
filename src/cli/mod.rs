//! The command line: one file a command.

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::failure::{self, Result};
use crate::session::Options;

mod breakout;
mod calibrate;
mod card;
mod deal;
mod detect;
#[cfg(feature = "sim")]
#[cfg_attr(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))), path = "no_exec.rs")]
mod exec;
mod field_options;
mod help;
#[cfg(feature = "sim")]
mod init;
mod io;
mod mines;
mod mines_prompt;
mod optional_programs;
#[cfg(feature = "sim")]
mod pack;
mod play;
#[cfg(feature = "sim")]
mod run_options;
mod saves;
mod scores;
mod selftest;
mod setup;
mod snake;
mod solve;
#[cfg(feature = "sim")]
#[cfg_attr(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))), path = "no_exec.rs")]
mod test;
mod wrong_call;

/// Games, tools and a simulator for the Achro-EM, Achro-i.MX6Q and GEC6818 teaching kits
#[derive(Parser)]
#[command(name = "achro", version, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

// Describing every command's options would take a tenth of the start of `exec`.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Play snake
    Snake(snake::Args),
    /// Play minesweeper
    Mines(mines::Args),
    /// Play breakout, with gravity
    Breakout(breakout::Args),
    /// Show the high scores and best times
    Scores(scores::Args),
    /// List, keep, rename or delete saved games
    Saves(saves::Args),
    /// Print minesweeper fields
    Deal(deal::Args),
    /// Answer minesweeper positions from standard input: one a line, or .mine files
    Solve(solve::Args),
    /// Show the board, each device's state, and how to fix what is missing
    Detect(detect::Args),
    /// Load the Achro-EM's modules in order and make its nodes
    Setup(setup::Args),
    /// Check each output and input with you
    Selftest,
    /// Measure and save a correction for the touch panel
    Calibrate(calibrate::Args),
    /// Use one device from the shell, safely
    Io(io::Args),
    /// Start a project, or write achro.toml for an existing one
    #[cfg(feature = "sim")]
    Init(init::Args),
    /// Run any Linux program against the mock devices
    #[cfg(feature = "sim")]
    Exec(exec::Args),
    /// Check a program, or a whole class, with scripts
    #[cfg(feature = "sim")]
    Test(test::Args),
    /// One build or one run of `achro test`
    #[cfg(feature = "sim")]
    #[command(name = "run-job", hide = true)]
    RunJob,
    /// Build the project for its kit, and put it in one archive
    #[cfg(feature = "sim")]
    Pack(pack::Args),
}

/// Runs the program on this process's arguments.
pub fn run() -> ExitCode {
    match parse().and_then(dispatch) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            if !failure.message.is_empty() {
                failure::tell(&failure);
            }
            ExitCode::from(failure.status)
        }
    }
}

/// The description of every command and option.
pub fn command_line() -> clap::Command {
    help::without_unused_options(Cli::command())
}

fn parse() -> Result<Cli> {
    match help::grouped(command_line()).try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => Ok(cli),
        Err(error) if error.use_stderr() => Err(wrong_call::explain(error, command_line())),
        Err(help_or_version) => help_or_version.exit(),
    }
}

fn dispatch(cli: Cli) -> Result<()> {
    let level = ["warn", "info", "debug"][usize::from(cli.options.verbose).min(2)];
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or(level))
        .format(|out, record| writeln!(out, "achro: {}", record.args()))
        .init();
    match cli.command {
        None => play::launcher(&cli.options),
        Some(Command::Snake(args)) => snake::run(&args, &cli.options),
        Some(Command::Mines(args)) => mines::run(&args, &cli.options),
        Some(Command::Breakout(args)) => breakout::run(&args, &cli.options),
        Some(Command::Scores(args)) => scores::run(&args, &cli.options),
        Some(Command::Saves(args)) => saves::run(&args, &cli.options),
        Some(Command::Deal(args)) => deal::run(&args, &cli.options),
        Some(Command::Solve(args)) => solve::run(&args),
        Some(Command::Detect(args)) => detect::run(&args, &cli.options),
        Some(Command::Setup(args)) => setup::run(&args, &cli.options),
        Some(Command::Selftest) => selftest::run(&cli.options),
        Some(Command::Calibrate(args)) => calibrate::run(&args, &cli.options),
        Some(Command::Io(args)) => io::run(&args, &cli.options),
        #[cfg(feature = "sim")]
        Some(Command::Init(args)) => init::run(&args, &cli.options),
        #[cfg(feature = "sim")]
        Some(Command::Pack(args)) => pack::run(&args, &cli.options),
        #[cfg(feature = "sim")]
        Some(Command::Exec(args)) => exec::run(&args, &cli.options),
        #[cfg(feature = "sim")]
        Some(Command::Test(args)) => test::run(&args, &cli.options),
        #[cfg(feature = "sim")]
        Some(Command::RunJob) => test::run_job(),
    }
}
