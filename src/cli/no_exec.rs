//! `achro exec` and `achro test`, on a system where they cannot work.

use crate::failure::{Failure, Result};
use crate::session::Options;

#[derive(clap::Args)]
pub struct Args {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, hide = true)]
    ignored: Vec<std::ffi::OsString>,
}

pub fn run(_: &Args, _: &Options) -> Result<()> {
    run_job()
}

pub fn run_job() -> Result<()> {
    Err(Failure::runtime("exec needs Linux on x86-64 or 64-bit ARM. Use a virtual machine, a container or WSL 2."))
}
