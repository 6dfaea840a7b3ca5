//! New projects, from the files in `sim/templates`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use achro_support::failure::{Failure, Result};
use achro_support::printable;
use include_dir::{Dir, File, include_dir};

use crate::drivers::suggestion;
use crate::home::home_folder;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
const EVERY_KIT: &str = "all";

pub fn names() -> Vec<&'static str> {
    TEMPLATES.dirs().map(name_of).collect()
}

/// The files of a new project in a folder of this name.
pub fn files(template: &str, kit: &str, folder_name: &str) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let Some(folder) = TEMPLATES.dirs().find(|folder| name_of(folder).eq_ignore_ascii_case(template)) else {
        let remedy = suggestion(template, &names());
        return Err(Failure::usage(format!("there is no template \"{}\". {remedy}", printable(template))));
    };
    let common = folder.dirs().filter(|part| name_of(part) == EVERY_KIT);
    let own = folder.dirs().filter(|part| name_of(part).split('+').any(|name| name == kit));
    let (name, mut files) = (package_name(folder_name), BTreeMap::new());
    let mut values = vec![("{{kit}}", kit.to_owned()), ("{{mock}}", kit.replace('-', "_")), ("{{name}}", name)];
    if folder.contains(folder.path().join("all/Cargo.toml.in")) {
        let source = achros_source()?;
        // A JSON string is a TOML string too.
        let quoted = |folder| serde_json::Value::from(source.join(folder).to_string_lossy()).to_string();
        values.extend([("{{devices}}", quoted("devices")), ("{{sim}}", quoted("sim"))]);
    }
    let filled = |text: &str| values.iter().fold(text.to_owned(), |text, (blank, value)| text.replace(blank, value));
    for part in common.chain(own) {
        for file in files_below(part) {
            let path = file.path().strip_prefix(part.path()).unwrap_or(file.path()).to_string_lossy();
            let text = file.contents_utf8().map(filled);
            let bytes = text.map_or_else(|| file.contents().into(), String::into_bytes);
            files.insert(path.trim_end_matches(".in").into(), bytes);
        }
    }
    Ok(files)
}

/// The copy in this program's package, the clone that it was built from, or else one that the user has made.
fn achros_source() -> Result<PathBuf> {
    let packaged = std::env::current_exe().ok().and_then(|it| Some(it.parent()?.parent()?.join("share/achro/rust")));
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).parent().map(Path::to_owned);
    let mut places = packaged.into_iter().chain(own).chain(home_folder().map(|home| home.join("achro")));
    places.find(|place| place.join("devices/Cargo.toml").is_file()).ok_or_else(|| {
        Failure::runtime("a Rust project needs achro's library. Clone achro's repository to ~/achro, and try again.")
    })
}

fn name_of(folder: &Dir<'static>) -> &'static str {
    folder.path().file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn files_below<'a>(folder: &'a Dir<'a>) -> Vec<&'a File<'a>> {
    folder.files().chain(folder.dirs().flat_map(files_below)).collect()
}

/// Cargo refuses a name that starts with a digit, and those of its own folders and of the crates that a project uses.
fn package_name(folder_name: &str) -> String {
    const TAKEN: [&str; 9] =
        ["", "achro-devices", "achro-sim", "build", "deps", "examples", "incremental", "std", "test"];
    let words = folder_name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    match words.collect::<Vec<_>>().join("-").to_lowercase() {
        name if TAKEN.contains(&&*name) => "app".into(),
        name if name.starts_with(|c: char| c.is_ascii_digit()) => format!("app-{name}"),
        name => name,
    }
}
