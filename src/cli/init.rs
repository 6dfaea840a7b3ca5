//! `achro init`

use achro_sim::project::init;
use clap::ValueEnum;
use clap::builder::PossibleValuesParser;

use crate::failure::{Failure, Result};
use crate::session::{KitName, Options};

#[derive(clap::Args)]
pub struct Args {
    /// The kit [default: the one whose devices the sources name]
    #[arg(ignore_case = true)]
    kit: Option<KitName>,

    /// The kind of a new project [default: c]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(init::templates()), ignore_case = true)]
    template: Option<String>,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let here = std::env::current_dir()
        .map_err(|error| Failure::usage(format!("The current folder cannot be used: {error}. Change to another.")))?;
    let kit = args.kit.or(options.mock).and_then(|kit| kit.to_possible_value());
    init::run(&here, kit.as_ref().map(|kit| kit.get_name()), args.template.as_deref())
}
