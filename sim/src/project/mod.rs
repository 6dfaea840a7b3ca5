//! `achro.toml`: all that a project needs in order to run.

mod device;
#[cfg(test)]
mod fuzz_tests;
#[cfg(test)]
mod node_tests;
#[cfg(test)]
mod tests;
pub(crate) mod toolchain;
mod value;

use std::path::{Component, Path, PathBuf};

use achro_devices::mock::MockKit;
use achro_support::failure::{Failure, Result};
use achro_support::{decode_lossy, narrow, parse_size, printable, read_limited, shown};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use value::{Checked, Lines, Value};

use crate::drivers::described::{self, Device, Problem};
use crate::drivers::{self, Attachment, Equipment};
use crate::home::home_folder;

pub const FILE_NAME: &str = "achro.toml";
const LONGEST: usize = 256 * 1024;
const MOST_DEVICES: usize = 64;
const KITS: &[&str] = &["achro-em", "achro-imx6q", "gec6818"];
const PANELS: &[&str] = &["gslX680", "ft5x0x", "android"];
const KEYS: [&str; 14] = [
    "kit",
    "touch",
    "screen",
    "switch_bytes",
    "lenient",
    "build",
    "command",
    "root",
    "camera",
    "tests",
    "paths",
    "attach",
    "env",
    "device",
];

/// A path as the file gives it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Written {
    pub path: PathBuf,
    pub line: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Project {
    pub file: PathBuf,
    /// The file's folder, without links.
    pub folder: PathBuf,
    pub kit: Option<&'static str>,
    pub touch: Option<&'static str>,
    pub screen: Option<(usize, usize)>,
    pub has_rebuilt_switch_driver: bool,
    pub lenient: bool,
    pub build: Option<String>,
    pub command: Vec<String>,
    pub root: Option<Written>,
    pub camera: Option<Written>,
    pub tests: Option<Written>,
    /// Folders of the board's, each with the one that stands for it.
    pub paths: Vec<(PathBuf, Written)>,
    /// Each with its line.
    pub attachments: Vec<(Attachment, usize)>,
    pub environment: Vec<(String, String)>,
    devices: Vec<Device>,
}

impl Project {
    pub fn load(file: &Path) -> Result<Self> {
        let bytes = read_limited(file, "a project file", LONGEST).map_err(Failure::usage)?;
        let not_text = || Failure::usage(format!("{} is not text. Save it as UTF-8.", shown(file)));
        let folder = Path::new(".").join(file).parent().and_then(|folder| folder.canonicalize().ok());
        let place = Self { file: file.into(), folder: folder.unwrap_or_default(), ..Self::default() };
        match Self::parse(&decode_lossy(&bytes).ok_or_else(not_text)?) {
            Ok(project) => Ok(Self { file: place.file, folder: place.folder, ..project }),
            Err(problem) => Err(place.failure(problem.line, &problem.message)),
        }
    }

    /// The kit with its own peripherals, the equipment, and the nodes that the project describes.
    pub fn equip(&self, kit: MockKit, equipment: &Equipment) -> Result<MockKit> {
        let located = |problem: Problem| self.failure(problem.line, &problem.message);
        let kit = drivers::plug_in(kit, equipment, self.has_rebuilt_switch_driver).map_err(Failure::usage)?;
        let course = Self::parse(drivers::course_nodes(&kit)).map_err(located)?;
        course.devices.iter().chain(&self.devices).try_fold(kit, described::add).map_err(located)
    }

    pub fn failure(&self, line: usize, message: &str) -> Failure {
        Failure::usage(format!("{}, line {line}: {message}", shown(&self.file)))
    }

    /// Where a path leads from `folder`, without links. With `is_confined`, it must stay in that folder.
    pub fn resolve(&self, written: &Written, folder: &Path, is_confined: bool) -> Result<PathBuf> {
        let (path, name) = (folder.join(expand_home(&written.path)), shown(&written.path));
        let found = match path.canonicalize() {
            Ok(found) => found,
            // The build may make it.
            Err(_) if self.build.is_some() && is_yet_to_make(&path) => path.components().collect(),
            Err(error) => {
                let remedy = "A path is relative to the project's folder.";
                return Err(self.failure(written.line, &format!("{name}: {error}. {remedy}")));
            }
        };
        if is_confined && !found.starts_with(folder) {
            let remedy = "Copy it into that folder, or name it in an option.";
            let message = format!("{name} is outside the project's folder, which --sandbox does not allow. {remedy}");
            return Err(self.failure(written.line, &message));
        }
        Ok(found)
    }

    fn parse(text: &str) -> Checked<Self> {
        // An input method or a word processor may have typed the quotes and spaces.
        let plain;
        let (text, table) = match DeTable::parse(text) {
            Ok(table) => (text, table),
            Err(_) => {
                plain = narrow(text).replace(['“', '”'], "\"").replace(['‘', '’'], "'");
                let table = DeTable::parse(&plain).map_err(|error| Problem {
                    line: Lines::of(&plain).number_at(error.span().map_or(0, |span| span.start)),
                    message: format!("this is not TOML: {}.", error.message().replace(char::is_control, " ")),
                });
                (&*plain, table?)
            }
        };
        let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
        let mut project = Self::default();
        for value in Value::root(&Lines::of(text), &root).fields(KEYS)?.into_iter().flatten() {
            project.take(value)?;
        }
        Ok(project)
    }

    fn take(&mut self, value: Value) -> Checked<()> {
        match value.key {
            "kit" => self.kit = Some(value.one_of(KITS)?),
            "touch" => self.touch = Some(value.one_of(PANELS)?),
            "screen" => {
                self.screen = Some(parse_size(value.text()?).map_err(|_| value.wrong("a size such as \"1024x600\""))?);
            }
            "switch_bytes" => match value.number()? {
                count @ (9 | 13) => self.has_rebuilt_switch_driver = count == 13,
                _ => return Err(value.wrong("9 for the stock driver, or 13 for the rebuilt one")),
            },
            "lenient" => self.lenient = value.flag()?,
            "build" => self.build = Some(value.text()?.into()),
            "command" => self.command = command(value)?,
            "root" => self.root = Some(written(value)?),
            "camera" => self.camera = Some(written(value)?),
            "tests" => self.tests = Some(written(value)?),
            "paths" => {
                for entry in section(value)? {
                    let board = board_folder(entry.key).map_err(|why| entry.problem(why + "."))?;
                    self.paths.push((board, written(entry)?));
                }
            }
            "attach" => {
                for entry in section(value)? {
                    let attachment = Attachment::parse(entry.key, entry.text()?);
                    self.attachments.push((attachment.map_err(|why| entry.problem(why))?, entry.line()));
                }
            }
            "env" => {
                for entry in section(value)? {
                    if entry.key.is_empty() || entry.key.contains(['=', '\0']) {
                        return Err(entry.problem("a variable's name cannot be empty, or have = in it."));
                    }
                    self.environment.push((entry.key.into(), entry.text()?.into()));
                }
            }
            _ if value.items().len() > MOST_DEVICES => {
                return Err(value.problem(format!("a project has at most {MOST_DEVICES} devices. Remove some.")));
            }
            _ => self.devices = value.items().into_iter().map(device::parse).collect::<Checked<_>>()?,
        }
        Ok(())
    }
}

/// The entries of a table whose keys are the user's.
fn section(table: Value) -> Checked<Vec<Value>> {
    let entries = table.entries()?;
    match entries.iter().find(|entry| KEYS.contains(&entry.key)) {
        Some(entry) => Err(entry.problem(format!(
            "\"{}\" counts as a part of [{}] here. Move it above the first line in square brackets.",
            entry.key, table.key
        ))),
        None => Ok(entries),
    }
}

fn command(value: Value) -> Checked<Vec<String>> {
    let mut words = value.items().into_iter().map(|word| word.text().map(String::from)).collect::<Checked<Vec<_>>>()?;
    if !value.is_list() && !words[0].contains(['"', '\'', '\\', '$', '|', '&', ';', '<', '>', '*']) {
        words = words[0].split_whitespace().map(String::from).collect();
    } else if !value.is_list() {
        words.clear();
    }
    match words.first() {
        Some(program) if !program.is_empty() => Ok(words),
        _ => Err(value.wrong("the program and its arguments, such as [\"./main\", \"--fast\"]")),
    }
}

fn written(value: Value) -> Checked<Written> {
    match value.text()? {
        "" => Err(value.wrong("a path; \".\" is the project's folder")),
        path => Ok(Written { path: path.into(), line: value.line() }),
    }
}

/// Whether a path that is not there has no links or `..` that could lead it anywhere else.
fn is_yet_to_make(path: &Path) -> bool {
    !path.components().any(|step| step == Component::ParentDir) && !path.ancestors().any(Path::is_symlink)
}

/// Neither TOML nor a shell in the middle of a word expands a tilde.
pub fn expand_home(path: &Path) -> PathBuf {
    let home = path.strip_prefix("~").ok().zip(home_folder());
    home.map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}

/// The board's side of `--path` and `[paths]`. The error has no full stop.
pub fn board_folder(text: &str) -> Result<PathBuf, String> {
    let board = Path::new(text);
    if !board.is_absolute() || board.parent().is_none() || board.components().any(|step| step == Component::ParentDir) {
        return Err(format!(
            "the board's folder must be a full path below /, such as /mnt/udisk, and not \"{}\"",
            printable(text)
        ));
    }
    Ok(board.components().collect())
}
