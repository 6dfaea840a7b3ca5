//! `achro pack`

use std::path::PathBuf;

use achro_devices::BoardKind;
use achro_sim::project::{self, Project, pack};
use clap::ValueEnum;

use crate::failure::{Failure, Result};
use crate::session::{KitName, Options};
use crate::text::shown;

#[derive(clap::Args)]
pub struct Args {
    /// The archive to write [default: NAME.tar.gz, where NAME is the name of the project's folder]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The project file [default: ./achro.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let file = args.config.clone().unwrap_or(project::FILE_NAME.into());
    if args.config.is_none() && !file.exists() {
        return Err(Failure::usage("pack needs an achro.toml here. `achro init` writes one."));
    }
    let project = Project::load(&file)?;
    let lacks =
        |what, example| Failure::usage(format!("{} names no {what}. Add one, such as {example}.", shown(&file)));
    if project.command.is_empty() {
        return Err(lacks("program", "command = [\"./main\"]"));
    }
    let kind = match options.mock.or(project.kit.and_then(|name| KitName::from_str(name, true).ok())) {
        Some(KitName::AchroEm) => BoardKind::AchroEm,
        Some(KitName::AchroImx6q) => BoardKind::AchroImx6q,
        Some(KitName::Gec6818) => BoardKind::Gec6818,
        None => return Err(lacks("kit", "kit = \"gec6818\"")),
    };
    pack::run(&project, kind, args.output.as_deref())
}
