//! The names of a project's files, to find one that the program has looked for elsewhere.

use std::collections::VecDeque;
use std::fs::DirEntry;
use std::path::{Component, Path, PathBuf};

use super::scratch;
use super::tree::Tree;

/// The project's folder may be a whole home.
const MOST_ENTRIES: usize = 20_000;

#[derive(Debug, PartialEq, Eq)]
pub enum Nearby {
    /// What the program wants under the folder `asked` is under the project's folder `found`.
    Under {
        asked: PathBuf,
        found: PathBuf,
    },
    OtherCase(PathBuf),
    /// It has the same name, but its folder has another one than the program expects.
    Namesake(PathBuf),
}

/// A project's files and folders, from its top and the shallowest first.
#[derive(Default)]
pub struct Index(Vec<PathBuf>);

impl Index {
    pub fn of(tree: &Tree) -> Self {
        let (mut paths, mut left) = (Vec::new(), VecDeque::from([PathBuf::new()]));
        while let Some(folder) = left.pop_front() {
            let entries = tree.mounts.entries(&tree.project.join(&folder));
            let mut entries: Vec<_> = entries.take(MOST_ENTRIES - paths.len()).collect();
            entries.sort_by_key(DirEntry::file_name);
            for entry in entries {
                let name = entry.file_name();
                let is_skipped = [".", scratch::PREFIX].iter().any(|start| name.to_string_lossy().starts_with(start));
                if !is_skipped && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    left.push_back(folder.join(&name));
                }
                paths.push(folder.join(name));
            }
        }
        Self(paths)
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.0
    }

    /// The file whose path ends most like `wanted`.
    pub fn find(&self, wanted: &Path) -> Option<Nearby> {
        let name = wanted.file_name()?;
        let common = |path: &Path| path.iter().rev().zip(wanted.iter().rev()).take_while(|(a, b)| a == b).count();
        let Some(best) = self.0.iter().rev().filter(|path| path.ends_with(name)).max_by_key(|path| common(path)) else {
            let has_other_case =
                |path: &&PathBuf| path.file_name().is_some_and(|other| other.eq_ignore_ascii_case(name));
            return self.0.iter().find(has_other_case).cloned().map(Nearby::OtherCase);
        };
        let without_end = |path: &Path| {
            let steps: Vec<_> = path.components().collect();
            let kept = &steps[..steps.len() - common(best)];
            if kept.is_empty() { PathBuf::from(Component::CurDir.as_os_str()) } else { kept.iter().collect() }
        };
        let (asked, found) = (without_end(wanted), without_end(best));
        let is_folder_named = wanted.parent().is_some_and(|folder| folder.file_name().is_some());
        if common(best) == 1 && is_folder_named {
            // Names such as 1.bmp are in many folders.
            if self.0.iter().filter(|path| path.ends_with(name)).count() > 1 {
                return None;
            } else if wanted.is_relative() {
                return Some(Nearby::Namesake(best.clone()));
            }
        }
        (asked != found).then_some(Nearby::Under { asked, found })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_common_end_gives_the_folder() {
        let index = Index(["a.bmp", "pic/a.bmp", "old/pic/a.bmp", "res/B.BMP"].map(PathBuf::from).to_vec());
        let under = |asked: &str, found: &str| Some(Nearby::Under { asked: asked.into(), found: found.into() });
        assert_eq!(index.find("/project/pic/a.bmp".as_ref()), under("/project", "."));
        assert_eq!(index.find("/old/pic/a.bmp".as_ref()), under("/", "."));
        assert_eq!(index.find("./B.BMP".as_ref()), under(".", "res"));
        assert_eq!(index.find("res/b.bmp".as_ref()), Some(Nearby::OtherCase("res/B.BMP".into())));
        assert_eq!(index.find("img/B.BMP".as_ref()), Some(Nearby::Namesake("res/B.BMP".into())));
        assert_eq!(index.find("img/a.bmp".as_ref()), None);
        assert_eq!((index.find("c.bmp".as_ref()), index.find("a.bmp".as_ref())), (None, None));
    }
}
