//! Matches the paths that a program names with the project's files.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::survey::{Survey, distance, folder_of, joined};

const NOT_THE_PROJECTS: [&str; 7] = ["/bin", "/dev", "/lib", "/proc", "/sbin", "/sys", "/usr/bin"];
/// A folder of the project must not hide all of one of these.
const SHARED_FOLDERS: [&str; 12] = [
    "/",
    "/etc",
    "/home",
    "/mnt",
    "/opt",
    "/tmp",
    "/usr",
    "/usr/lib",
    "/usr/local",
    "/usr/share",
    "/usr/share/fonts",
    "/var",
];

/// A path in a text of the program's. Its name may have a `%d` or a `*`.
struct Named {
    path: PathBuf,
    /// The project's files and folders with that name.
    matches: Vec<PathBuf>,
}

pub struct Paths(Vec<Named>);

#[derive(Default)]
pub struct Mappings {
    pub root: Option<PathBuf>,
    /// The kit's paths, each with the project's.
    pub paths: BTreeMap<PathBuf, PathBuf>,
    /// Files that the project does not have.
    pub missing: Vec<PathBuf>,
}

impl Paths {
    pub fn of(survey: &Survey, texts: &[&str]) -> Self {
        // A text may be a command, such as "madplay /music/a.mp3 &".
        let words = texts.iter().flat_map(|text| text.split([' ', '=', '\'', '\\', ';', '>', '&']).chain([*text]));
        let paths: BTreeSet<&str> =
            words.filter(|word| word.contains(['/', '.']) && word.len() < 200 && !is_source(word)).collect();
        let is_projects = |path: &PathBuf| !NOT_THE_PROJECTS.iter().any(|folder| path.starts_with(folder));
        let paths = paths.into_iter().map(|path| Path::new(path).components().collect()).filter(is_projects);
        Self(
            paths
                .filter_map(|path: PathBuf| Some(Named { matches: matches(survey, path.file_name()?.to_str()?), path }))
                .collect(),
        )
    }

    /// The folder from which most relative paths arrive, if any does.
    pub fn first_folder(&self, survey: &Survey, near: &Path) -> Option<PathBuf> {
        let relative = || self.0.iter().filter(|named| named.path.is_relative() && !named.matches.is_empty());
        let arrivals = |folder: &&PathBuf| {
            let arrives = |named: &&Named| {
                joined(folder, folder_of(&named.path))
                    .is_some_and(|parent| named.matches.iter().any(|file| folder_of(file) == parent))
            };
            relative().filter(arrives).count()
        };
        let best = survey.folders.iter().min_by_key(|folder| (Reverse(arrivals(folder)), distance(near, folder)));
        best.filter(|folder| arrivals(folder) > 0).cloned()
    }

    pub fn mappings(&self, survey: &Survey, near: &Path, workdir: &Path) -> Mappings {
        let mut groups: BTreeMap<PathBuf, Vec<&Named>> = BTreeMap::new();
        for named in self.0.iter().filter(|named| !named.path.iter().any(|step| step == "..")) {
            groups.entry(Path::new(".").join(folder_of(&named.path)).components().collect()).or_default().push(named);
        }
        let mut mappings = Mappings::default();
        for (board, group) in groups.iter().filter(|(board, _)| !board.to_string_lossy().contains(['%', '*'])) {
            let count = |folder: &Path| {
                group.iter().filter(|named| named.matches.iter().any(|file| folder_of(file) == folder)).count()
            };
            let rank =
                |folder: &&Path| (Reverse(count(folder)), Reverse(same_end(board, folder)), distance(near, folder));
            let files = group.iter().flat_map(|named| &named.matches).filter(|file| survey.files.contains(*file));
            let is_absent = || joined(workdir, board).is_some_and(|folder| !survey.folder.join(folder).exists());
            // A folder that the program knows by its own name has only files of the same names.
            let is_renamed = |best: &Path| {
                let is_exact =
                    |named: &&Named| named.path.file_name().is_some_and(|name| survey.files.contains(&best.join(name)));
                group.iter().any(is_exact)
                    && !groups.keys().any(|other| joined(workdir, other).as_deref() == Some(best))
            };
            match files.map(|file| folder_of(file)).min_by_key(rank) {
                Some(best) if board == Path::new("/") => mappings.root = Some(best.into()),
                Some(best) if board.is_absolute() && !is_shared(board) => mappings.add(survey, board, best),
                Some(best) if is_absent() && is_renamed(best) => _ = mappings.paths.insert(board.clone(), best.into()),
                _ => {}
            }
            for named in group.iter().filter(|_| board.is_absolute()) {
                mappings.add_if_needed(survey, named, near);
            }
        }
        let is_missing = |named: &&Named| {
            named.matches.is_empty() && is_media(&named.path) && !named.path.to_string_lossy().contains(['%', '*', ' '])
        };
        mappings.missing = self.0.iter().filter(is_missing).map(|named| named.path.clone()).collect();
        mappings
    }
}

impl Mappings {
    /// `/game/pic` for `mine/pic` becomes `/game` for `mine`, which also holds what the program writes there.
    fn add(&mut self, survey: &Survey, mut board: &Path, mut host: &Path) {
        if self.host_path(board).as_deref() == Some(host) {
            return;
        }
        while board.file_name() == host.file_name()
            && !is_shared(folder_of(board))
            && self.host_path(folder_of(board)).is_none_or(|path| !survey.folders.contains(&path))
        {
            (board, host) = (folder_of(board), folder_of(host));
        }
        self.paths.insert(board.into(), host.into());
    }

    /// For a file that is not with the others of its folder, and for a folder.
    fn add_if_needed(&mut self, survey: &Survey, named: &Named, near: &Path) {
        let is_there = self.host_path(&named.path).is_some_and(|path| named.matches.contains(&path));
        if is_there || is_shared(&named.path) || named.path.to_string_lossy().contains(['%', '*']) {
            return;
        }
        let rank = |file: &&PathBuf| (Reverse(same_end(&named.path, file)), distance(near, file));
        let is_same_but_for_case = |folder: &&PathBuf| {
            folder.file_name().zip(named.path.file_name()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        match named.matches.iter().min_by_key(rank).or_else(|| survey.folders.iter().find(is_same_but_for_case)) {
            Some(folder) if survey.folders.contains(folder) => self.add(survey, &named.path, folder),
            Some(file) => _ = self.paths.insert(named.path.clone(), file.clone()),
            None => {}
        }
    }

    fn host_path(&self, board: &Path) -> Option<PathBuf> {
        let mapped = board.ancestors().find_map(|folder| self.paths.get_key_value(folder));
        let (folder, host) =
            mapped.map(|(folder, host)| (&**folder, host)).or(Some(Path::new("/")).zip(self.root.as_ref()))?;
        joined(host, board.strip_prefix(folder).ok()?)
    }
}

/// Messages and debugging information name these.
fn is_source(word: &str) -> bool {
    [".c", ".cpp", ".h", ".o", ".so"].iter().any(|end| word.ends_with(end)) || word.contains(".so.")
}

fn is_shared(board: &Path) -> bool {
    SHARED_FOLDERS.iter().any(|folder| board == Path::new(folder))
}

/// A program seldom writes such a file, so it is needed.
fn is_media(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| ["avi", "bmp", "mp3", "mp4", "png"].iter().any(|known| end.eq_ignore_ascii_case(known)))
}

fn same_end(a: &Path, b: &Path) -> usize {
    a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count()
}

fn matches(survey: &Survey, name: &str) -> Vec<PathBuf> {
    let entries = survey.files.iter().chain(&survey.folders);
    if !name.contains(['%', '*']) {
        return entries.filter(|path| path.file_name().is_some_and(|own| own == name)).cloned().collect();
    }
    let pattern = || {
        let escaped = regex_lite::escape(name).replace(r"\*", "%s");
        let with_numbers = Regex::new(r"%\d*l?[diu]").ok()?.replace_all(&escaped, r"\d+").into_owned();
        // Without an extension, it would match too much.
        Regex::new(&format!("^{}$", with_numbers.replace("%s", ".+").replace("%c", ".")))
            .ok()
            .filter(|_| is_media(name.as_ref()) || name.ends_with(".jpg"))
    };
    let Some(pattern) = pattern() else { return Vec::new() };
    entries
        .filter(|path| path.file_name().is_some_and(|own| pattern.is_match(&own.to_string_lossy())))
        .cloned()
        .collect()
}
