//! `achro deal`: prints minesweeper fields.

use super::Options;
use super::field_options::{FieldOptions, parse_count};
use crate::failure::{Failure, Result, say};
use crate::games::mines::deal;
use crate::games::mines::grid::Cell;
use crate::games::mines::level::Spec;
use crate::random::{self, Random};
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    field: FieldOptions,

    /// The first opening, counted from 0; its 3x3 has no mine
    #[arg(long, value_name = "ROW,COL", value_parser = parse_cell, allow_hyphen_values = true)]
    at: Cell,

    /// Deal only fields that logic alone finishes from the first opening
    #[arg(long)]
    no_guess: bool,

    /// How many fields to deal
    #[arg(long, value_name = "N", value_parser = parse_count, default_value = "1", allow_negative_numbers = true)]
    count: usize,

    /// Print each field as a layout file, with one line a row
    #[arg(long)]
    rows: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let (size, mines) = args.field.required()?;
    let spec = Spec::new(size, mines).map_err(Failure::usage)?;
    if !size.contains(args.at) {
        let last = Cell::new(size.rows - 1, size.columns - 1);
        return Err(Failure::usage(format!(
            "--at {} is outside the {size} field. Choose from 0,0 to {last}.",
            args.at
        )));
    }
    let mut random = Random::new(options.seed.unwrap_or_else(random::fresh_seed));
    for dealt in 0..args.count {
        let layout = match args.no_guess {
            false => deal::any(spec, args.at, &mut random),
            true => deal::no_guess(spec, args.at, &mut random).ok_or_else(|| {
                Failure::runtime(format!(
                    "Cannot deal a no-guess {size} field with {mines} mines: none was found within the solver's limit. \
                     Choose fewer mines."
                ))
            })?,
        };
        if args.rows && dealt > 0 {
            say("")?;
        }
        say(layout.rows().collect::<Vec<_>>().join(if args.rows { "\n" } else { "" }))?;
    }
    Ok(())
}

fn parse_cell(text: &str) -> Result<Cell, String> {
    text::narrow(text)
        .split_once(',')
        .and_then(|(row, column)| Some(Cell::new(row.trim().parse().ok()?, column.trim().parse().ok()?)))
        .ok_or_else(|| "write it as ROW,COL, such as 3,3".to_owned())
}
