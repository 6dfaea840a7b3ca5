//! `achro solve`: answers minesweeper positions from standard input.

use std::io::{self, IsTerminal};

use super::field_options::FieldOptions;
use crate::failure::{Failure, Result, say, tell};
use crate::games::mines::solver::{self, Effort, Position, PositionReader, Stop, Verdict};
use crate::text::Lines;

/// Room for the largest field in full-width characters, with a space after each.
const LINE_LIMIT: usize = 512 * 1024;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    field: FieldOptions,

    /// Answer with each cell's mine probability
    #[arg(long)]
    odds: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let chosen = args.field.chosen();
    let mut reader = PositionReader::new(chosen).map_err(Failure::usage)?;
    if chosen.is_none() && io::stdin().is_terminal() {
        tell("Type or paste a .mine file, which starts with a line such as 9x9x10. Ctrl-D ends.");
    }
    for (number, line) in (1_u64..).zip(Lines::new(io::stdin().lock(), LINE_LIMIT)) {
        let located = |cause: &str| format!("standard input, line {number}: {cause}");
        let line = line.map_err(|error| Failure::usage(located(&format!("{error}. Give one position a line."))))?;
        let Some(position) = reader.read_line(&line).map_err(|cause| Failure::usage(located(&cause)))? else {
            continue;
        };
        let (answer, is_exact) = if args.odds { odds(&position) } else { verdict(&position) };
        if !is_exact {
            tell(located("too hard for an exact answer. Cells that are called safe are, but there may be more."));
        }
        say(answer)?;
    }
    reader.finish().map_err(|cause| Failure::usage(format!("standard input: {cause}")))
}

/// The answer, and whether it is exact.
fn verdict(position: &Position) -> (String, bool) {
    match solver::solve(position, Effort::Batch) {
        Verdict::Solved => ("solved".into(), true),
        Verdict::Impossible => ("impossible".into(), true),
        Verdict::Safe { cells, exact } => {
            (cells.iter().fold("safe".into(), |line, cell| line + &format!(" {cell}")), exact)
        }
        Verdict::Guess { cell, risk } => (format!("guess {cell}"), risk.is_some()),
    }
}

fn odds(position: &Position) -> (String, bool) {
    match solver::probabilities(position, Effort::Batch) {
        Ok(risks) => (risks.into_iter().map(decimal).collect::<Vec<_>>().join(" "), true),
        Err(Stop::Impossible) => ("impossible".into(), true),
        Err(Stop::TooHard) => ("inexact".into(), false),
    }
}

/// Up to twelve decimals. Only a certainty is rounded to `0` or `1`.
fn decimal(risk: f64) -> String {
    const WHOLE: u64 = 1_000_000_000_000;
    match risk {
        0.0 => "0".into(),
        1.0 => "1".into(),
        _ => format!("0.{:012}", ((risk * WHOLE as f64 + 0.5) as u64).clamp(1, WHOLE - 1)).trim_end_matches('0').into(),
    }
}
