//! The part of `achro detect` for a desktop: which programs `exec` and `test` would miss.

use crate::failure::{Result, say};

#[cfg(all(
    feature = "sim",
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64"
))]
fn missing() -> Option<Vec<[&'static str; 3]>> {
    let programs = achro_sim::run::missing_programs();
    Some(programs.iter().map(|program| [program.name, program.package, program.purpose]).collect())
}

#[cfg(not(all(
    feature = "sim",
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64"
)))]
fn missing() -> Option<Vec<[&'static str; 3]>> {
    None
}

/// None in a build without `exec`.
pub fn missing_names() -> Option<Vec<&'static str>> {
    Some(missing()?.iter().map(|&[name, ..]| name).collect())
}

pub fn report() -> Result<()> {
    let Some(missing) = missing() else { return Ok(()) };
    if missing.is_empty() {
        return say("Every optional program for `achro exec` and `achro test` is installed.");
    }
    say("These optional programs are missing. `achro exec` and `achro test` need each one only for this:")?;
    let width = missing.iter().map(|[name, ..]| name.len()).max().unwrap_or(0);
    for [name, _, purpose] in &missing {
        say(format!("  {name:width$}  {purpose}"))?;
    }
    let packages: Vec<_> = missing.iter().map(|&[_, package, _]| package).collect();
    say(format!("On Debian or Ubuntu, install them with:\n  sudo apt install {}", packages.join(" ")))
}
