//! `--root`: a folder whose files lie over the machine's, as the kit's own.

use std::path::{Path, PathBuf};

use super::view::{View, rebase};

const NEVER_COVERED: [&str; 3] = ["/dev", "/proc", "/sys"];

pub struct Root {
    /// By the program's name for it.
    pub folder: PathBuf,
    /// False for the temporary one, which only takes what the program makes.
    pub is_given: bool,
}

impl Root {
    /// Where the root has the kit's `path`, if it has it.
    pub fn find(&self, view: &View, path: &Path) -> Option<PathBuf> {
        self.place(path).filter(|file| path.parent().is_some() && view.metadata(file, false).is_ok())
    }

    /// Where `path` leads, if that is into the root: to a file there, or to a new one in a folder there.
    pub fn take(&self, view: &View, path: &Path, opening: bool) -> Option<PathBuf> {
        if path.parent().is_none() {
            return (opening && self.is_given).then(|| self.folder.clone());
        }
        let file = self.place(path)?;
        match view.metadata(&file, false) {
            Ok(_) => Some(file),
            Err(_) => (view.is_folder(file.parent()?) && view.lacks(path)).then_some(file),
        }
    }

    /// The kit's name for a file in the root.
    pub fn kit_path(&self, file: &Path) -> Option<PathBuf> {
        rebase(file, &self.folder, "/".as_ref())
    }

    fn place(&self, path: &Path) -> Option<PathBuf> {
        let is_exempt = path.starts_with(&self.folder) || NEVER_COVERED.iter().any(|folder| path.starts_with(folder));
        if is_exempt { None } else { rebase(path, "/".as_ref(), &self.folder) }
    }
}
