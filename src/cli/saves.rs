//! `achro saves`: list, keep, rename and delete saved games.

use serde_json::{Value, json};

use super::Options;
use super::scores::{check_store, open_store, say_json};
use crate::failure::{Failure, Result, say};
use crate::games;
use crate::store::{NAME_LIMIT, SaveInfo, Slot};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<SavesCommand>,
    /// Look only at this game's saves
    #[arg(long, global = true)]
    game: Option<String>,
    /// Print the list as one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum SavesCommand {
    /// Copy the unfinished game to a named save
    Keep { name: String },
    /// Give a save another name
    Rename { old: String, new: String },
    /// Delete a save
    Delete { name: String },
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let mut store = open_store(options)?;
    let mut saves = store.saves();
    check_store(&store)?;
    args.game.as_deref().map_or(Ok(()), |game| check_game(&saves, game))?;
    saves.retain(|save| args.game.as_ref().is_none_or(|game| *game == save.game));
    let (done, report) = match &args.command {
        None => return list(&saves, args.json),
        Some(SavesCommand::Keep { name }) => {
            let game = game_of(&saves, None)?;
            check_new_name(&saves, game, name)?;
            (store.keep(game, name), format!("Kept the unfinished game of {} as {}.", printable(game), quoted(name)))
        }
        Some(SavesCommand::Rename { old, new }) => {
            let game = game_of(&saves, Some(old))?;
            check_new_name(&saves, game, new)?;
            (store.rename(game, old, new), format!("Renamed {} to {}.", quoted(old), quoted(new)))
        }
        Some(SavesCommand::Delete { name }) => {
            (store.delete(game_of(&saves, Some(name))?, Slot::Named(name)), format!("Deleted {}.", quoted(name)))
        }
    };
    check_store(&store)?;
    if done {
        say(report)
    } else {
        Err(Failure::runtime("Nothing was changed. `achro saves` lists what is saved now."))
    }
}

fn list(saves: &[SaveInfo], as_json: bool) -> Result<()> {
    if as_json {
        let to_json = |save: &SaveInfo| json!({ "game": save.game, "name": save.name, "summary": save.summary });
        return say_json(&Value::Array(saves.iter().map(to_json).collect()));
    }
    if saves.is_empty() {
        return say("No saved games.");
    }
    saves.iter().try_for_each(|save| {
        let name = save.name.as_deref().map_or_else(|| "(unfinished)".to_owned(), quoted);
        say(format!("{:8}  {name:20}  {}", printable(&save.game), printable(&save.summary)))
    })
}

/// The one game that has a save called `name`, or with `None`, that is unfinished.
fn game_of<'a>(saves: &'a [SaveInfo], name: Option<&str>) -> Result<&'a str> {
    let what = name.map_or_else(|| "unfinished game".to_owned(), |name| format!("save named {}", quoted(name)));
    let mut games = saves.iter().filter(|save| save.name.as_deref() == name).map(|save| save.game.as_str());
    match (games.next(), games.next()) {
        (None, _) => Err(Failure::usage(format!("There is no {what}. `achro saves` lists what is saved."))),
        (Some(one), Some(other)) if one != other => Err(Failure::usage(format!(
            "There is more than one {what}. Choose with --game {} or --game {}.",
            printable(one),
            printable(other)
        ))),
        (Some(game), _) => Ok(game),
    }
}

/// A later release's game is known by its saves.
fn check_game(saves: &[SaveInfo], game: &str) -> Result<()> {
    let names: Vec<_> = games::ALL.iter().map(|kind| kind.name).collect();
    if names.contains(&game) || saves.iter().any(|save| save.game == game) {
        return Ok(());
    }
    Err(Failure::usage(format!("There is no game {}. Give --game one of: {}.", quoted(game), names.join(", "))))
}

fn check_new_name(saves: &[SaveInfo], game: &str, name: &str) -> Result<()> {
    if name.trim().is_empty() || name.chars().count() > NAME_LIMIT {
        return Err(Failure::usage(format!("Give a name of 1 to {NAME_LIMIT} characters, not only spaces.")));
    }
    if saves.iter().any(|save| save.game == game && save.name.as_deref() == Some(name)) {
        let name = quoted(name);
        return Err(Failure::usage(format!(
            "There is already a save named {name}. Delete it, or choose another name."
        )));
    }
    Ok(())
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", printable(name))
}
