//! The files as the program's kernel shows them: this machine's, or the sandbox's.
//!
//! achro stays outside the sandbox, where a link that the program has made would lead to the user's files. So every
//! path that comes from the program is opened here, with its links followed as they would be inside.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::ops::Deref;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Component, Path, PathBuf};

use nix::errno::Errno;
use nix::fcntl::{AT_FDCWD, OFlag, OpenHow, ResolveFlag, openat2, readlinkat};

pub const MOST_LINKS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// No mount: only the folder that another one is a copy of.
    Original,
}

#[derive(Debug, Clone)]
pub struct Mount {
    pub inside: PathBuf,
    pub host: PathBuf,
    pub access: Access,
}

#[derive(Debug, Clone, Default)]
pub struct View {
    /// A later one covers an earlier one. There are none without a sandbox.
    pub mounts: Vec<Mount>,
}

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

impl View {
    pub fn is_sandbox(&self) -> bool {
        !self.mounts.is_empty()
    }

    /// The program's name for a path of this machine's.
    pub fn inside(&self, host: &Path) -> PathBuf {
        let mut mounts = self.mounts.iter().rev();
        mounts.find_map(|mount| rebase(host, &mount.host, &mount.inside)).unwrap_or_else(|| host.to_owned())
    }

    /// `path` is absolute, here and below.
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

    pub fn read_link(&self, path: &Path) -> Option<PathBuf> {
        if self.is_sandbox() { target(&self.open(path, false).ok()?) } else { fs::read_link(path).ok() }
    }

    fn open(&self, path: &Path, follow: bool) -> nix::Result<OwnedFd> {
        if path.components().all(|step| step != Component::ParentDir) {
            match self.open_without_links(path, if follow { OFlag::empty() } else { OFlag::O_NOFOLLOW }) {
                Err(Errno::ELOOP) => {}
                opened => return opened,
            }
        }
        let (mut here, mut left, mut links) = (PathBuf::from("/"), steps(path), 0);
        while let Some(step) = left.pop() {
            if step == ".." {
                here.pop();
                continue;
            }
            here.push(step);
            if (follow || !left.is_empty())
                && let Some(target) = target(&self.open_without_links(&here, OFlag::O_NOFOLLOW)?)
            {
                links += 1;
                if links > MOST_LINKS {
                    return Err(Errno::ELOOP);
                }
                here.pop();
                left.extend(steps(&target));
            }
        }
        self.open_without_links(&here, if follow { OFlag::empty() } else { OFlag::O_NOFOLLOW })
    }

    /// The kernel refuses any link on the way, so one that is put there at the last moment does no harm.
    fn open_without_links(&self, path: &Path, flags: OFlag) -> nix::Result<OwnedFd> {
        let mut mounts = self.mounts.iter().rev().filter(|mount| mount.access != Access::Original);
        let host = mounts.find_map(|mount| rebase(path, &mount.inside, &mount.host)).ok_or(Errno::ENOENT)?;
        open_without_links(&host, flags)
    }
}

pub fn open_without_links(host: &Path, flags: OFlag) -> nix::Result<OwnedFd> {
    let how = OpenHow::new().flags(OFlag::O_PATH | OFlag::O_CLOEXEC | flags).resolve(ResolveFlag::RESOLVE_NO_SYMLINKS);
    openat2(AT_FDCWD, host, how)
}

fn target(link: &OwnedFd) -> Option<PathBuf> {
    readlinkat(link, "").ok().map(PathBuf::from)
}

/// A path's parts, the first one last.
pub fn steps(path: &Path) -> Vec<OsString> {
    let all = path.components().filter(|step| *step != Component::CurDir);
    all.rev().map(|step| step.as_os_str().to_owned()).collect()
}

/// What `path` would be if the folder `from` were `to`. None if it is not in `from`.
pub fn rebase(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    Some(to.components().chain(path.strip_prefix(from).ok()?.components()).collect())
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
        let view = View { mounts: vec![Mount { inside: "/".into(), host: top, access: Access::Write }] };
        let read = |path: &str| view.pin(path.as_ref()).and_then(|file| fs::read_to_string(&*file)).ok();
        for path in ["/name", "/../name", "/a/up/name", "/a/top/a/../name"] {
            assert_eq!(read(path).as_deref(), Some("inside"), "{path}");
        }
        assert_eq!((read("/a/out/name"), read("/a/loop")), (None, None));
        assert_eq!(view.read_link("/a/top/a/up".as_ref()), Some("../..".into()));
    }
}
