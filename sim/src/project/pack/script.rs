//! The shell scripts that start a program on the kit. They need only what BusyBox has.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::project::Project;
use crate::project::shell::quote;

/// What `run` has to do. The paths are the kit's.
#[derive(Default)]
pub struct Start {
    pub folder: PathBuf,
    pub program: PathBuf,
    pub empty_folders: Vec<PathBuf>,
    /// Files in the archive, each with its place among the system's files.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// The folder of the libraries that go with the kit's own C library.
    pub libraries: Option<PathBuf>,
}

/// `modules` are the `.ko` files in the archive.
pub fn run(project: &Project, start: &Start, modules: &[&Path]) -> Vec<u8> {
    let mut lines = vec!["#!/bin/sh".to_owned(), "# Written by achro pack.".into()];
    lines.extend(start.empty_folders.iter().chain([&start.folder]).map(|folder| format!("mkdir -p {}", quote(folder))));
    for (file, place) in &start.links {
        let (folder, place) = (quote(place.parent().unwrap_or(place)), quote(place));
        lines.push(format!("[ -e {place} ] || {{ mkdir -p {folder} && ln -s {} {place}; }}", quote(file)));
    }
    for module in
        project.modules.iter().flat_map(|source| modules.iter().filter(|file| is_built_from(file, &source.path)))
    {
        let name = module.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
        lines.push(format!("[ -d {} ] || insmod {} || exit", quote(format!("/sys/module/{name}")), quote(module)));
    }
    for node in &project.numbered_nodes {
        lines.push(format!("[ -e {0} ] || mknod {0} c {1} {2}", quote(&node.path), node.major, node.minor));
    }
    lines.push(format!("cd {} || exit", quote(&start.folder)));
    let variables = project.environment.iter().map(|(name, value)| quote(format!("{name}={value}")));
    let libraries = start
        .libraries
        .iter()
        .map(|folder| format!("LD_LIBRARY_PATH={}\"${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}\"", quote(folder)));
    lines.extend(variables.chain(libraries).map(|setting| format!("export {setting}")));
    let arguments: String = project.command[1..].iter().map(|word| format!(" {}", quote(word))).collect();
    lines.push(format!("exec {}{arguments} \"$@\"\n", quote(&start.program)));
    lines.join("\n").into()
}

/// `source` is a module's folder, or its one file.
fn is_built_from(module: &Path, source: &Path) -> bool {
    let source: PathBuf = source.iter().filter(|step| *step != ".").collect();
    match source.extension() == Some("c".as_ref()) {
        true => module.ends_with(source.with_extension("ko")),
        false => module.parent().is_some_and(|folder| folder.ends_with(source)),
    }
}

/// With `takes_name`, the loader can give the program the name by which the script was started.
pub fn through_loader(loader: &Path, libraries: &Path, program: &Path, takes_name: bool) -> Vec<u8> {
    let name = if takes_name { " --argv0 \"$0\"" } else { "" };
    let (loader, libraries, program) = (quote(loader), quote(libraries), quote(program));
    format!(
        "#!/bin/sh\n# Written by achro pack: the program needs another C library than the kit's.\n\
         exec {loader} --library-path {libraries}\"${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}\"{name} {program} \"$@\"\n"
    )
    .into()
}
