//! The table of mounts, which decides every path of a run.
//!
//! A path passes the layers in order, and in each the deepest mount that holds it applies. achro applies all layers but
//! the last by changing the program's calls. bubblewrap makes the last one.
//!
//! achro stays outside the sandbox, where a link that the program has made would lead to the user's files. So every
//! path that comes from the program is opened here, with its links followed as they would be inside.

use std::cmp::Reverse;
use std::fs::{self, File, Metadata};
use std::io;
use std::ops::Deref;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Component, Path, PathBuf};

use nix::errno::Errno;
use nix::fcntl::{AT_FDCWD, OFlag, OpenHow, ResolveFlag, openat2, readlinkat};

use super::links::{self, is_within, rebase};

/// What bubblewrap puts in `/dev`.
pub const SANDBOX_DEVICES: [&str; 13] =
    ["fd", "full", "null", "ptmx", "pts", "random", "shm", "stderr", "stdin", "stdout", "tty", "urandom", "zero"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    /// The mock kit's nodes and folders. They hide the computer's, even where the kit has nothing.
    Kit,
    /// `--path`: a folder or file of the kit's, and the computer's that stands for it.
    Folder,
    /// The kit's `/`. It applies only to the files that it has, and to new ones.
    Root,
    /// A folder of the computer's, and the run's own in its place: a copy, or an empty one.
    Private,
    /// A path in the sandbox, and where achro finds it.
    Sandbox(Bind),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bind {
    Read,
    Write,
    /// bubblewrap makes these two itself, so achro cannot look into them.
    Proc,
    Dev,
}

impl Layer {
    fn rank(self) -> u8 {
        match self {
            Self::Kit => 0,
            Self::Folder => 1,
            Self::Root => 2,
            Self::Private => 3,
            Self::Sandbox(_) => SANDBOX,
        }
    }
}

const SANDBOX: u8 = 4;

#[derive(Debug, Clone)]
pub struct Mount {
    pub layer: Layer,
    pub at: PathBuf,
    pub to: PathBuf,
}

impl Mount {
    pub fn new(layer: Layer, at: impl AsRef<Path>, to: impl AsRef<Path>) -> Self {
        Self { layer, at: at.as_ref().components().collect(), to: to.as_ref().components().collect() }
    }
}

/// By layer, and the deepest first. Of two at one place, the first that was given wins.
#[derive(Debug, Clone, Default)]
pub struct Mounts(Vec<Mount>);

/// A path by which achro can use a file of the program's, whatever the program does to its name meanwhile.
pub struct Pinned {
    path: PathBuf,
    _file: Option<OwnedFd>,
}

impl From<PathBuf> for Pinned {
    fn from(path: PathBuf) -> Self {
        Self { path, _file: None }
    }
}

impl Deref for Pinned {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl Mounts {
    pub fn new(mut mounts: Vec<Mount>) -> Self {
        mounts.sort_by_key(|mount| (mount.layer.rank(), Reverse(mount.at.components().count())));
        Self(mounts)
    }

    pub fn is_sandbox(&self) -> bool {
        self.0.last().is_some_and(|mount| mount.layer.rank() == SANDBOX)
    }

    pub fn of(&self, layer: Layer) -> impl Iterator<Item = &Mount> {
        self.0.iter().filter(move |mount| mount.layer == layer)
    }

    /// The sandbox's, the deepest first.
    pub fn binds(&self) -> impl DoubleEndedIterator<Item = (Bind, &Mount)> {
        self.0
            .iter()
            .filter_map(|mount| if let Layer::Sandbox(bind) = mount.layer { Some((bind, mount)) } else { None })
    }

    /// Where one layer leads `path`, if it has a mount for it.
    pub fn apply(&self, layer: Layer, path: &Path) -> Option<PathBuf> {
        // With a mount's folder inside its own place, a path that is there already must not move again.
        let has_arrived = |Mount { at, to, .. }: &Mount| at != to && is_within(to, at) && is_within(path, to);
        let mount = self.of(layer).find(|mount| is_within(path, &mount.at) && !has_arrived(mount))?;
        rebase(path, &mount.at, &mount.to)
    }

    /// The path that one layer leads to `path`, if there is one.
    pub fn undo(&self, layer: Layer, path: &Path) -> Option<PathBuf> {
        undo(self.of(layer), path)
    }

    /// The name that the program's kernel has for a file of achro's.
    pub fn inside(&self, host: &Path) -> PathBuf {
        undo(self.binds().map(|(_, mount)| mount), host).unwrap_or_else(|| host.to_owned())
    }

    /// `path` is absolute, and as the program's kernel gets it, here and below.
    pub fn pin(&self, path: &Path) -> io::Result<Pinned> {
        if !self.is_sandbox() {
            return Ok(path.to_owned().into());
        }
        let file = self.open(path, true)?;
        Ok(Pinned { path: format!("/proc/self/fd/{}", file.as_raw_fd()).into(), _file: Some(file) })
    }

    /// With `follow`, of what a link at the path's end leads to.
    pub fn metadata(&self, path: &Path, follow: bool) -> io::Result<Metadata> {
        match (self.is_sandbox(), follow) {
            (true, _) => File::from(self.open(path, follow)?).metadata(),
            (false, true) => fs::metadata(path),
            (false, false) => fs::symlink_metadata(path),
        }
    }

    pub fn lacks(&self, path: &Path) -> bool {
        self.metadata(path, false).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.metadata(path, true).is_ok_and(|metadata| metadata.is_dir())
    }

    /// None if the folder cannot be read.
    pub fn entries(&self, folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
        self.pin(folder).and_then(|folder| fs::read_dir(&*folder)).into_iter().flatten().flatten()
    }

    pub fn read_link(&self, path: &Path) -> Option<PathBuf> {
        if self.is_sandbox() { target(&self.open(path, false).ok()?) } else { fs::read_link(path).ok() }
    }

    fn open(&self, path: &Path, follow: bool) -> nix::Result<OwnedFd> {
        let flags = if follow { OFlag::empty() } else { OFlag::O_NOFOLLOW };
        if path.components().all(|step| step != Component::ParentDir) {
            match self.open_without_links(path, flags) {
                Err(Errno::ELOOP) => {}
                opened => return opened,
            }
        }
        let read_link = |here: &Path| Ok(target(&self.open_without_links(here, OFlag::O_NOFOLLOW)?));
        self.open_without_links(&links::walk("/".into(), path, follow, read_link)?, flags)
    }

    /// The kernel refuses any link on the way, so one that is put there at the last moment does no harm.
    fn open_without_links(&self, path: &Path, flags: OFlag) -> nix::Result<OwnedFd> {
        let path: PathBuf = path.components().collect();
        let (bind, mount) = self.binds().find(|(_, mount)| is_within(&path, &mount.at)).ok_or(Errno::ENOENT)?;
        let is_device = |name| SANDBOX_DEVICES.iter().any(|device| name == *device);
        match bind {
            Bind::Proc if path != mount.at => Err(Errno::EACCES),
            Bind::Dev if path.iter().nth(2).is_some_and(is_device) => Err(Errno::EACCES),
            _ => open_without_links(&rebase(&path, &mount.at, &mount.to).ok_or(Errno::ENOENT)?, flags),
        }
    }
}

fn undo<'a>(mounts: impl Iterator<Item = &'a Mount>, path: &Path) -> Option<PathBuf> {
    let mount = mounts.filter(|mount| is_within(path, &mount.to)).max_by_key(|mount| mount.to.as_os_str().len())?;
    rebase(path, &mount.to, &mount.at)
}

pub fn open_without_links(host: &Path, flags: OFlag) -> nix::Result<OwnedFd> {
    let how = OpenHow::new().flags(OFlag::O_PATH | OFlag::O_CLOEXEC | flags).resolve(ResolveFlag::RESOLVE_NO_SYMLINKS);
    openat2(AT_FDCWD, host, how)
}

fn target(link: &OwnedFd) -> Option<PathBuf> {
    readlinkat(link, "").ok().map(PathBuf::from)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_link_in_the_sandbox_never_leads_out_of_it() {
        let folder = tempfile::tempdir().unwrap();
        let outside = folder.path().canonicalize().unwrap();
        let top = outside.join("top");
        fs::create_dir_all(top.join("a")).unwrap();
        fs::write(outside.join("name"), "outside").unwrap();
        fs::write(top.join("name"), "inside").unwrap();
        for (link, target) in [("up", "../.."), ("top", "/"), ("loop", "loop"), ("out", outside.to_str().unwrap())] {
            symlink(target, top.join("a").join(link)).unwrap();
        }
        let mounts = Mounts::new(vec![Mount::new(Layer::Sandbox(Bind::Write), "/", top)]);
        let read = |path: &str| mounts.pin(path.as_ref()).and_then(|file| fs::read_to_string(&*file)).ok();
        for path in ["/name", "/../name", "/a/up/name", "/a/top/a/../name"] {
            assert_eq!(read(path).as_deref(), Some("inside"), "{path}");
        }
        assert_eq!((read("/a/out/name"), read("/a/loop")), (None, None));
        assert_eq!(mounts.read_link("/a/top/a/up".as_ref()), Some("../..".into()));
    }
}
