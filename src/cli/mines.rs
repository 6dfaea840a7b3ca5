//! `achro mines`: minesweeper on a kit, or at the prompt.

use std::path::PathBuf;

use super::field_options::FieldOptions;
use super::play::{self, PlayArgs};
use super::{Options, mines_prompt};
use crate::arcade::OptionsGiven;
use crate::arcade::game::DisplayKind;
use crate::failure::Result;
use crate::games::mines::layout::Layout;
use crate::games::mines::level::Level;
use crate::games::mines::rules::Minefield;
use crate::games::mines::{self, Mines, Skin};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    field: FieldOptions,

    /// Play the mines of this file: rows of * and . as text, or .mbf
    #[arg(long, value_name = "FILE", conflicts_with_all = ["FieldOptions", "no_guess"])]
    layout: Option<PathBuf>,

    /// Deal only fields that logic alone finishes
    #[arg(long)]
    no_guess: bool,

    /// Draw the cells with this folder's pictures: 0 to 8, initial and mines, each .bmp, .png or .jpg
    #[arg(long, value_name = "DIR")]
    theme: Option<PathBuf>,

    /// Play in lines of text, with no board
    #[arg(long, conflicts_with_all = ["theme", "demo"])]
    prompt: bool,

    #[command(flatten)]
    play: PlayArgs,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let spec = args.field.spec()?;
    let layout = args.layout.as_deref().map(Layout::read).transpose()?;
    let skin = args.theme.as_deref().map(Skin::load).transpose()?.unwrap_or_default();
    let given = OptionsGiven::of(spec.is_some() || layout.is_some(), args.no_guess);
    let field = |usual: Level| match layout {
        Some(layout) => Minefield::with_layout(layout),
        None => Minefield::new(spec.unwrap_or(usual.spec()), args.no_guess),
    };
    if args.prompt {
        args.play.check(given)?;
        return mines_prompt::run(field(Level::Classroom), given, args.play.resume.as_deref(), options);
    }
    play::game(options, &args.play, &mines::KIND, 0, given, |display: DisplayKind| {
        let mut game = Mines::new(display, skin);
        game.adopt(&field(Mines::usual_level(display)));
        Ok(vec![Box::new(game)])
    })
}
