//! Which files make up a program. A project's folder often has old copies and several `main`s, so this follows names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::source::Source;
use super::survey::{Library, Survey, distance, folder_of, joined};
use crate::project::toolchain;

pub struct Program<'a> {
    /// The file with `main` is the first.
    pub compiled: Vec<&'a Source>,
    /// Those, and all that they include.
    pub sources: Vec<&'a Source>,
    pub include_folders: BTreeSet<PathBuf>,
    /// Headers that neither the project nor the ARM compiler has.
    pub foreign_headers: BTreeSet<&'a str>,
    pub libraries: Vec<&'a Library>,
}

impl<'a> Program<'a> {
    pub fn of(survey: &'a Survey, main: &'a Source) -> Self {
        let mut program = Self {
            compiled: Vec::new(),
            sources: Vec::new(),
            include_folders: BTreeSet::new(),
            foreign_headers: BTreeSet::new(),
            libraries: Vec::new(),
        };
        let parts = survey
            .sources
            .iter()
            .filter(|source| !source.is_header() && !source.has_main() && !source.is_kernel_module());
        let mut parts: Vec<_> = parts.collect();
        // Of lcd.c and lcd_old.c, the shorter name is the one in use.
        parts.sort_by_key(|source| (distance(&main.path, &source.path), source.path.as_os_str().len()));
        let mut next = Some(main);
        while let Some(source) = next {
            program.compiled.push(source);
            program.include(survey, source);
            let wanted = program.wanted();
            let imports: BTreeSet<_> = program.sources.iter().flat_map(|source| &source.imports).collect();
            let is_needed = |part: &&&Source| {
                // A local variable may have the name of another file's global one.
                part.defines
                    .iter()
                    .any(|name| wanted.contains(&**name) && (part.functions.contains(name) || imports.contains(name)))
            };
            let is_copy =
                |part: &Source| program.sources.iter().any(|known| !known.functions.is_disjoint(&part.functions));
            next = parts.iter().filter(is_needed).find(|part| !is_copy(part)).copied();
        }
        program.link(survey);
        program
    }

    pub fn main(&self) -> &'a Path {
        &self.compiled[0].path
    }

    pub fn uses(&self, name: &str) -> bool {
        self.sources.iter().any(|source| source.uses.contains(name))
    }

    /// The names that it uses and that none of its sources defines.
    fn wanted(&self) -> BTreeSet<&'a str> {
        let in_headers = self.sources.iter().filter(|source| source.is_header()).flat_map(|header| &header.keeps);
        let defined: BTreeSet<_> = self.sources.iter().flat_map(|source| &source.defines).chain(in_headers).collect();
        let used = self.sources.iter().flat_map(|source| source.uses.difference(&source.keeps));
        used.filter(|name| !defined.contains(name)).map(String::as_str).collect()
    }

    fn include(&mut self, survey: &'a Survey, first: &'a Source) {
        let own_headers = toolchain::installed(toolchain::SOFT_FLOAT)
            .map_or("/usr/include".into(), |name| format!("/usr/{name}/include"));
        let mut left = vec![first];
        while let Some(source) = left.pop() {
            if self.sources.iter().any(|known| known.path == source.path) {
                continue;
            }
            self.sources.push(source);
            for name in &source.includes {
                let beside =
                    joined(folder_of(&source.path), name).filter(|_| !source.code.contains(&format!("<{name}>")));
                if let Some(header) = survey.sources.iter().find(|header| Some(&header.path) == beside.as_ref()) {
                    left.push(header);
                    continue;
                }
                let named = survey.sources.iter().filter(|header| header.path.ends_with(name.trim_start_matches("./")));
                match named.min_by_key(|header| distance(self.main(), &header.path)) {
                    _ if source.code.contains(&format!("<{name}>")) && Path::new(&own_headers).join(name).exists() => {}
                    Some(header) => {
                        let steps = Path::new(name.trim_start_matches("./")).iter().count();
                        self.include_folders.extend(header.path.ancestors().nth(steps).map(Into::into));
                        left.push(header);
                    }
                    None if Path::new(&own_headers).join(name).exists() => {}
                    None => _ = self.foreign_headers.insert(name),
                }
            }
        }
    }

    fn link(&mut self, survey: &'a Survey) {
        let mut libraries: Vec<_> = survey.libraries.iter().collect();
        libraries.sort_by_key(|library| (distance(self.main(), &library.path), library.shared.is_none()));
        let mut wanted = self.wanted();
        for library in libraries {
            let count = wanted.len();
            wanted.retain(|name| !library.defines.contains(*name));
            if wanted.len() < count {
                self.libraries.push(library);
            }
        }
    }

    /// A function that it declares and calls, and that no source or library of the project has.
    pub fn missing_function(&self) -> Option<&'a str> {
        let is_declared =
            |name: &str| self.sources.iter().any(|source| source.is_header() && source.declares.contains(name));
        let is_called = |name: &str| self.compiled.iter().any(|source| source.code.contains(&format!("{name}(")));
        let is_linked = |name: &str| self.libraries.iter().any(|library| library.defines.contains(name));
        let is_known = |name: &str| is_declared(name) || name.starts_with("jpeg_");
        self.wanted().into_iter().find(|name| is_known(name) && is_called(name) && !is_linked(name))
    }
}

/// The project's shared libraries of these names, and those that they need in turn, each with its name.
pub fn shared_libraries<'a>(survey: &'a Survey, near: &Path, mut left: Vec<String>) -> Vec<(String, &'a Library)> {
    let mut found: Vec<(String, &Library)> = Vec::new();
    while let Some(name) = left.pop() {
        let is_named =
            |library: &&Library| library.path.ends_with(&name) || asked_name(library).as_ref() == Some(&name);
        let nearest = survey.libraries.iter().filter(is_named).min_by_key(|library| distance(near, &library.path));
        if let Some(library) = nearest.filter(|_| found.iter().all(|(known, _)| *known != name)) {
            left.extend(library.shared.iter().flat_map(|binary| binary.libraries.clone()));
            found.push((name, library));
        }
    }
    found
}

/// The name by which a program asks for a shared library.
pub fn asked_name(library: &Library) -> Option<String> {
    let soname = library.shared.as_ref()?.soname.clone();
    soname.or_else(|| Some(library.path.file_name()?.to_string_lossy().into()))
}
