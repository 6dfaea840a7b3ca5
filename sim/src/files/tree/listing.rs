//! Folders whose entries come from several layers.

use std::path::{Path, PathBuf};

use super::{Intent, Tree};
use crate::files::links::is_within;
use crate::files::mounts::{Layer, SANDBOX_DEVICES};
use crate::files::root::RootKind;
use crate::files::stand_ins::{EntryKind, Listing, entry_towards};

impl Tree {
    /// Whether `path` is a folder only because a mount lies below it, as `/course` is for `/course/pic`. `file` is where
    /// it has led.
    pub(super) fn is_implied(&self, path: &Path, file: &Path) -> bool {
        let mut mounts = self.mounts.of(Layer::Folder).chain(self.mounts.of(Layer::Kit));
        let has_node =
            || super::may_be_node(path) && self.mounts.lacks(file) && !self.stand_ins.listing(path).is_empty();
        (mounts.any(|mount| mount.at != path && is_within(&mount.at, path)) && self.mounts.lacks(file)) || has_node()
    }

    /// What to use for `file`, to which `path` has led, if it is not there or would not list all that is in it.
    pub(super) fn folder_stand_in(&self, path: &Path, file: &Path, intent: Intent) -> Option<PathBuf> {
        let is_implied = self.is_implied(path, file);
        if !is_implied && intent != Intent::Read {
            return None;
        }
        let mut listing = self.mounted_entries(path);
        if is_implied || path == Path::new("/dev") {
            listing.extend(self.stand_ins.listing(path));
        }
        if self.root.kind != RootKind::Given && self.root.exists() {
            let in_root = self.in_root(path).filter(|in_root| in_root != file);
            listing.extend(in_root.iter().flat_map(|folder| self.entries(folder)));
        }
        listing.retain(|name, _| self.is_kits(&path.join(name)) || self.mounts.lacks(&file.join(name)));
        if listing.is_empty() || !(is_implied || self.mounts.is_folder(file)) {
            return None;
        }
        listing.extend(self.entries(file).filter(|(name, _)| !self.is_kits(&path.join(name))));
        if self.mounts.is_sandbox() && path == Path::new("/dev") {
            listing.extend(SANDBOX_DEVICES.map(|name| (name.into(), EntryKind::Other)));
        }
        self.stand_ins.make_folder(path, &listing).ok().map(|folder| self.mounts.inside(&folder))
    }

    /// The entries that `--path` adds to a folder.
    fn mounted_entries(&self, folder: &Path) -> Listing {
        let below = self.mounts.of(Layer::Folder).filter(|mount| is_within(&mount.at, folder));
        let kind = |to: &Path| match self.mounts.is_folder(&self.reach(to, Intent::Look)) {
            true => EntryKind::Folder,
            false => EntryKind::File,
        };
        below.filter_map(|mount| entry_towards(folder, &mount.at, kind(&mount.to))).collect()
    }

    fn entries(&self, folder: &Path) -> impl Iterator<Item = (std::ffi::OsString, EntryKind)> + use<> {
        self.mounts.entries(folder).map(|entry| (entry.file_name(), EntryKind::of(&entry)))
    }
}
