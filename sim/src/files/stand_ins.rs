//! What the kernel gets for a path that only the kit has: a folder with the right names in it, a text file, or an empty
//! file for a node. Each is made when a program asks for it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, DirEntry};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use achro_devices::mock::MockKit;

use super::links::{is_within, rebase};

const CPU_INFO: &str = "/proc/cpuinfo";
/// Newer versions of qemu answer `/proc/cpuinfo` themselves, unless it seems to be a link to another file.
pub const CPU_INFO_LINK: (&str, &str) = (CPU_INFO, "/proc/cpuinfo.kit");
const TEXT_FILES: [&str; 5] = ["/proc/bus/input/devices", CPU_INFO, CPU_INFO_LINK.1, "/proc/devices", "/proc/modules"];
/// The computer's own are hidden, whether or not the kit has them.
const KIT_FOLDERS: [&str; 6] = [
    "/dev/input",
    "/proc/bus/input",
    "/sys/class/graphics",
    "/sys/class/input",
    "/sys/class/leds",
    "/sys/kernel/gec_ctrl",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    Folder,
    File,
    Other,
}

impl EntryKind {
    pub fn of(entry: &DirEntry) -> Self {
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => Self::Folder,
            Ok(kind) if kind.is_file() => Self::File,
            _ => Self::Other,
        }
    }
}

pub type Listing = BTreeMap<OsString, EntryKind>;

/// A sandbox shows its folder read-only, so achro may write there at any time.
pub struct StandIns {
    pub kit: MockKit,
    pub folder: PathBuf,
}

impl StandIns {
    /// The paths that are the kit's and not the computer's.
    pub fn mount_points(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let nodes = self.kit.nodes().into_iter().map(|node| node.path.into());
        KIT_FOLDERS.into_iter().chain(TEXT_FILES).map(PathBuf::from).chain(nodes)
    }

    /// For a file or a folder of the kit's layer. None if the kit does not have it.
    pub fn make(&self, path: &Path) -> Option<PathBuf> {
        let name = path.to_str()?;
        let text = self.kit.proc_file(if name == CPU_INFO_LINK.1 { CPU_INFO } else { name });
        let Some(text) = text.or_else(|| self.kit.node(name).map(|_| String::new())) else {
            let listing = self.listing(path);
            return if listing.is_empty() { None } else { self.make_folder(path, &listing).ok() };
        };
        let file = rebase(path, "/", &self.folder)?;
        // A program may be in the middle of reading it.
        if fs::read(&file).ok().as_deref() != Some(text.as_bytes()) {
            fs::create_dir_all(file.parent()?).and_then(|()| fs::write(&file, text)).ok()?;
        }
        Some(file)
    }

    /// What the kit has in a folder.
    pub fn listing(&self, folder: &Path) -> Listing {
        let texts = TEXT_FILES.into_iter().filter(|path| self.kit.proc_file(path).is_some()).map(String::from);
        let paths = self.kit.nodes().into_iter().map(|node| node.path).chain(texts);
        paths.filter_map(|path| entry_towards(folder, path.as_ref(), EntryKind::File)).collect()
    }

    /// A folder that lists these names. A path through it is resolved as one through `path`, so their contents do not matter.
    pub fn make_folder(&self, path: &Path, listing: &Listing) -> io::Result<PathBuf> {
        let folder = rebase(path, "/", &self.folder).ok_or(io::ErrorKind::InvalidInput)?;
        // An earlier listing of its parent may have had another kind of file in its place.
        if folder.is_symlink() || folder.is_file() {
            fs::remove_file(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        let mut missing = listing.clone();
        for entry in fs::read_dir(&folder)?.flatten() {
            match EntryKind::of(&entry) {
                kind if listing.get(&entry.file_name()) == Some(&kind) => _ = missing.remove(&entry.file_name()),
                EntryKind::Folder => fs::remove_dir_all(entry.path())?,
                _ => fs::remove_file(entry.path())?,
            }
        }
        for (name, kind) in missing {
            let entry = folder.join(&name);
            match kind {
                EntryKind::Folder => fs::create_dir(entry)?,
                EntryKind::File => fs::write(entry, "")?,
                // A link to itself leads nowhere, should achro ever write through it.
                EntryKind::Other => symlink(name, entry)?,
            }
        }
        Ok(folder)
    }
}

/// The entry of `folder` that is `path`, which is of this kind, or that leads to it.
pub fn entry_towards(folder: &Path, path: &Path, kind: EntryKind) -> Option<(OsString, EntryKind)> {
    let mut steps = is_within(path, folder).then(|| path.strip_prefix(folder).ok())??.iter();
    let name = steps.next()?.to_owned();
    Some((name, if steps.next().is_some() { EntryKind::Folder } else { kind }))
}

/// Whether a program for a kit means the kit's hardware by this path, whatever the mock has.
pub fn is_board_device(path: &Path) -> bool {
    let name = is_within(path, "/dev").then(|| path.iter().nth(2)?.to_str()).flatten().unwrap_or_default();
    let is_numbered = |stem: &&str| name.strip_prefix(stem).is_some_and(|number| number.parse::<u8>().is_ok());
    name.starts_with("fpga_")
        || ["beep", "console", "fb", "gpiomem", "kmem", "kmsg", "mem", "port", "rtc", "watchdog"].contains(&name)
        || ["fb", "rtc", "tty", "watchdog"].iter().any(is_numbered)
}
