//! The `achro.toml` of an existing project.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use achro_devices::mock::MockKit;
use achro_support::failure::{Failure, Result};
use achro_support::{printable, shown};

use super::paths::Paths;
use super::program::{Program, asked_name, shared_libraries};
use super::source::Source;
use super::survey::{Survey, distance, folder_of, written};
use super::{build, hardware};
use crate::drivers::Equipment;
use crate::project::Project;

/// Each is tried as a program, which takes time.
const MOST_MAINS: usize = 200;

#[derive(Default)]
pub struct Guess {
    /// The lines before the first table, and the tables.
    keys: String,
    tables: String,
    /// What the user should know, and the file cannot mend.
    pub doubts: Vec<String>,
}

/// The program that a project is about.
struct Subject<'a> {
    path: PathBuf,
    /// The file with `main`, or else the program.
    origin: PathBuf,
    sources: Vec<&'a Source>,
    texts: Vec<String>,
    /// The shared libraries that it asks for.
    libraries: Vec<String>,
}

impl Guess {
    pub fn of(survey: &Survey, kit: Option<&str>) -> Result<Self> {
        let (mut guess, mut program_lines) = (Self::default(), Self::default());
        let subject = program_lines.choose_program(survey)?;
        let texts: Vec<_> = subject.texts.iter().map(String::as_str).collect();
        let no_kit =
            "the code does not show which kit it is for. Run `achro init gec6818`, or name achro-em or achro-imx6q.";
        let (kit, reason) = kit
            .map(|kit| (kit, String::new()))
            .or_else(|| hardware::kit(survey, &texts, &subject.sources))
            .ok_or_else(|| Failure::usage(no_kit))?;
        guess.key(&reason, "kit", &quoted(kit));
        if kit == "gec6818" && hardware::takes_touch_as_pixels(&subject.sources) {
            guess.key("The code takes touches as pixels. If taps miss, remove this line.", "touch", "\"ft5x0x\"");
        }
        guess.keys += &program_lines.keys;
        guess.doubts = program_lines.doubts;
        guess.place_files(survey, &subject, &texts);
        let scripts = survey.files.iter().filter(|file| file.extension() == Some("script".as_ref()));
        if let Some(folder) = scripts.map(|file| folder_of(file)).find(|folder| folder.ends_with("checks")) {
            guess.key("", "tests", &quoted(&written(folder)));
        }
        let attached = hardware::serial_modules(&subject.sources);
        let attached = attached.iter().map(|(port, module)| format!("{port} = {}", quoted(module)));
        guess.table("The code has these modules' requests.", "[attach]", attached);
        guess.add_modules(survey, kit, &texts)?;
        Ok(guess)
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.keys, self.tables)
    }

    fn key(&mut self, reason: &str, key: &str, value: &str) {
        if !reason.is_empty() {
            let _ = writeln!(self.keys, "# {}", printable(reason));
        }
        let _ = writeln!(self.keys, "{key} = {value}");
    }

    fn table(&mut self, reason: &str, title: &str, lines: impl Iterator<Item = String>) {
        let lines: String = lines.map(|line| line + "\n").collect();
        if !lines.is_empty() {
            let _ = write!(self.tables, "\n# {reason}\n{title}\n{lines}");
        }
    }

    fn choose_program<'a>(&mut self, survey: &'a Survey) -> Result<Subject<'a>> {
        let mains = survey.sources.iter().filter(|source| source.has_main()).take(MOST_MAINS);
        let mut programs: Vec<_> = mains.map(|main| Program::of(survey, main)).collect();
        // The one that does most with a kit is the project, and the others are steps toward it.
        programs.sort_by_cached_key(|program| {
            let texts: BTreeSet<_> =
                program.sources.iter().flat_map(|source| &source.texts).map(|(_, text)| text).collect();
            let size: usize = program.compiled.iter().map(|source| source.uses.len()).sum();
            let uses_kit = texts.iter().any(|text| text.starts_with("/dev/"));
            (std::cmp::Reverse((uses_kit, size + texts.len())), program.main().iter().count())
        });
        let others: Vec<_> = programs.iter().skip(1).map(|program| shown(program.main())).collect();
        if !others.is_empty() {
            self.doubts.push(format!("There are other programs too, in {}.", some_of(&others)));
        }
        let cargo =
            build::with_cargo(survey).filter(|_| programs.is_empty() || survey.files.contains(Path::new("Cargo.toml")));
        let subject = match (cargo, programs.first()) {
            (Some(build), _) => {
                self.key(&build.reason, "build", &quoted(&build.command));
                let rust = survey.files.iter().filter(|file| file.extension() == Some("rs".as_ref()));
                let texts =
                    rust.flat_map(|file| Source::parse(file.clone(), &survey.text(file)).texts).map(|(_, text)| text);
                Subject {
                    origin: build.program.clone(),
                    path: build.program,
                    sources: Vec::new(),
                    texts: texts.collect(),
                    libraries: Vec::new(),
                }
            }
            (None, Some(program)) => self.build_from_source(survey, program),
            (None, None) => {
                let remedy = "Add one, or run init in an empty folder to start a project.";
                let no_program = || {
                    Failure::usage(format!("no source here has a main function, and there is no ARM program. {remedy}"))
                };
                let subject = survey.programs.iter().map(|(path, _)| built(survey, path)).max_by_key(|subject| {
                    (subject.texts.iter().filter(|text| text.starts_with("/dev/")).count(), subject.texts.len())
                });
                subject.ok_or_else(no_program)?
            }
        };
        Ok(subject)
    }

    fn build_from_source<'a>(&mut self, survey: &'a Survey, program: &Program<'a>) -> Subject<'a> {
        let texts: Vec<_> =
            program.sources.iter().flat_map(|source| &source.texts).map(|(_, text)| text.clone()).collect();
        let build = build::of(survey, program);
        if program.compiled[0].uses.contains("argv") {
            self.doubts.push("The program reads its arguments. If it needs any, add them to `command`.".into());
        }
        if let Some(function) = program.missing_function().filter(|_| build.is_guessed) {
            let remedy = "Copy the kit's library for it into the project, delete achro.toml, and run init again.";
            self.doubts.push(format!("The code calls {function}, and nothing here defines it. {remedy}"));
            let paths: Vec<_> = texts.iter().filter(|text| text.contains(['/', '.']) && !text.contains('\\')).collect();
            let likeness = |subject: &Subject| paths.iter().filter(|text| subject.texts.contains(text)).count();
            let ready = survey.programs.iter().map(|(path, _)| built(survey, path));
            let ready = ready
                .max_by_key(|subject| (likeness(subject), std::cmp::Reverse(distance(program.main(), &subject.path))));
            if let Some(ready) = ready.filter(|ready| 2 * likeness(ready) > paths.len()) {
                self.key(
                    "The build would fail, so this runs the program that came with the project.",
                    "# build",
                    &quoted(&build.command),
                );
                return Subject { sources: program.sources.clone(), ..ready };
            }
        }
        self.key(&build.reason, "build", &quoted(&build.command));
        let libraries = program.libraries.iter().copied().filter_map(asked_name).collect();
        Subject {
            path: build.program,
            origin: program.main().into(),
            sources: program.sources.clone(),
            texts,
            libraries,
        }
    }

    fn place_files(&mut self, survey: &Survey, subject: &Subject, texts: &[&str]) {
        let paths = Paths::of(survey, texts);
        let folder = paths.first_folder(survey, &subject.path).unwrap_or_default();
        if !folder.as_os_str().is_empty() {
            self.key("The code's relative paths lead to files from here.", "workdir", &quoted(&written(&folder)));
        }
        let shared = folder.iter().zip(&subject.path).take_while(|(a, b)| a == b).count();
        let up = folder.iter().skip(shared).map(|_| "../").collect::<String>();
        let down: PathBuf = subject.path.iter().skip(shared).collect();
        let program = format!("{}{}", if up.is_empty() { "./" } else { &up }, down.display());
        self.key("", "command", &format!("[{}]", quoted(&program)));
        let mut mappings = paths.mappings(survey, &subject.origin, &folder);
        if let Some(root) = &mappings.root {
            self.key("The code looks for these files in /.", "root", &quoted(&written(root)));
        }
        for (name, library) in shared_libraries(survey, &subject.origin, subject.libraries.clone()) {
            mappings.paths.insert(Path::new("/usr/lib").join(name), library.path.clone());
        }
        let line =
            |(board, host): (&PathBuf, &PathBuf)| format!("{} = {}", quoted(&written(board)), quoted(&written(host)));
        self.table(
            "Paths on the kit, and where the project has their files.",
            "[paths]",
            mappings.paths.iter().map(line),
        );
        if !mappings.missing.is_empty() {
            let missing: Vec<_> = mappings.missing.iter().map(|path| shown(path)).collect();
            self.doubts.push(format!("The code names files that are not here: {}.", some_of(&missing)));
        }
    }

    fn add_modules(&mut self, survey: &Survey, kit: &str, texts: &[&str]) -> Result<()> {
        let mock = match kit {
            "gec6818" => MockKit::gec6818(),
            "achro-em" => MockKit::achro_em(),
            _ => MockKit::achro_imx6q(),
        };
        let mock = Project::default().equip(mock.with_every_interface(), &Equipment::default())?;
        let is_node = |text: &&str| {
            text.strip_prefix("/dev/").is_some_and(|name| {
                !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
            })
        };
        let is_unknown =
            |path: &&str| mock.node(path).is_none() && !Path::new(path).exists() && !path.starts_with("/dev/tty");
        let unknown: Vec<_> =
            texts.iter().copied().filter(is_node).filter(is_unknown).collect::<BTreeSet<_>>().into_iter().collect();
        let modules = hardware::modules(survey, &unknown);
        let paths: BTreeSet<_> = modules.iter().map(|module| quoted(&written(&module.path))).collect();
        if !paths.is_empty() {
            let list = Vec::from_iter(paths).join(", ");
            self.key("The code opens nodes that these drivers serve.", "modules", &format!("[{list}]"));
        } else if !unknown.is_empty() {
            let nodes: Vec<_> = unknown.iter().map(ToString::to_string).collect();
            self.doubts
                .push(format!("The mock kit has no {}. A [[device]] can describe such a node.", some_of(&nodes)));
        }
        for (path, major) in modules.into_iter().filter_map(|module| module.node) {
            let lines = [format!("path = {}", quoted(&path)), format!("major = {major}")];
            self.table("What mknod does on the kit.", "[[device]]", lines.into_iter());
        }
        Ok(())
    }
}

/// A program that is built already.
fn built<'a>(survey: &Survey, path: &Path) -> Subject<'a> {
    let binary = survey.programs.iter().find(|(known, _)| known == path).map(|(_, binary)| binary);
    let bytes = survey.text(path);
    let texts =
        bytes.split('\0').filter(|text| text.len() > 2 && !text.contains(|c: char| c.is_control() || c == '\u{fffd}'));
    let libraries = binary.map(|binary| binary.libraries.clone()).unwrap_or_default();
    Subject {
        path: path.into(),
        origin: folder_of(path).into(),
        sources: Vec::new(),
        texts: texts.map(Into::into).collect(),
        libraries,
    }
}

/// JSON's escapes are TOML's too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

fn some_of(names: &[String]) -> String {
    match names.split_at_checked(3) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
