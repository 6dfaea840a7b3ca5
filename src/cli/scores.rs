//! `achro scores`: the high scores and best times.

use serde_json::{Value, json};

use super::Options;
use crate::failure::{Failure, Result, say};
use crate::store::{self, Record, Store, Table};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Args {
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let mut store = open_store(options)?;
    let tables = store.tables();
    check_store(&store)?;
    if args.json {
        return say_json(&Value::Array(tables.iter().map(to_json).collect()));
    }
    if tables.is_empty() {
        return say("No scores yet.");
    }
    for (index, table) in tables.iter().enumerate() {
        let gap = if index == 0 { "" } else { "\n" };
        say(format!("{gap}{}, {}", printable(&table.game), printable(&table.table)))?;
        for (place, record) in (1..).zip(table.records()) {
            say(format!("{place:4}. {record:>8}"))?;
        }
    }
    Ok(())
}

fn to_json(table: &Table) -> Value {
    let records = table.records().map(|record| match record {
        Record::Score(score) => json!({ "score": score }),
        Record::Millis(millis) => json!({ "millis": millis }),
    });
    json!({ "game": table.game, "table": table.table, "best": Value::Array(records.collect()) })
}

/// Prints JSON with escapes for every character that could act on a terminal. `serde_json` escapes only some.
pub fn say_json(value: &Value) -> Result<()> {
    let mut line = String::new();
    for c in value.to_string().chars() {
        let is_safe = printable(c.encode_utf8(&mut [0; 4])).chars().eq([c]);
        if is_safe {
            line.push(c);
        } else {
            line.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    say(line)
}

/// The store of a command that is of no use without a folder.
pub fn open_store(options: &Options) -> Result<Store> {
    match options.data_dir.clone().or_else(store::default_dir) {
        None => Err(Failure::usage("There is no data folder, since HOME is not set. Name one with --data-dir.")),
        dir => Ok(Store::open(dir)),
    }
}

/// Fails if the store could not use its folder. Its warning has said why.
pub fn check_store(store: &Store) -> Result<()> {
    if store.has_failed() { Err(Failure::silent(1)) } else { Ok(()) }
}
