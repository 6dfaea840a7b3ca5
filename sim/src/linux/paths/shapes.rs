//! Where each call has its paths, and what it does with them.

use std::ffi::c_long;

use crate::files::tree::Intent;
use crate::linux::devices::status::Layout;
use crate::trace::thread::Thread;

/// The same on every architecture, and newer than some versions of `libc`.
const SYS_FCHMODAT2: c_long = 452;

/// The numbers in these are the indexes of a call's arguments.
#[derive(Clone, Copy)]
pub struct Shape {
    pub paths: &'static [PathArgument],
    pub links: Links,
    pub role: Role,
}

#[derive(Clone, Copy)]
pub enum PathArgument {
    Plain(usize),
    /// With its folder's descriptor in the argument before it.
    At(usize),
}

/// Whether the call follows a link at the end of its path.
#[derive(Clone, Copy)]
pub enum Links {
    Follow,
    Keep,
    ByFlags(usize),
}

#[derive(Clone, Copy)]
pub enum Role {
    Open(OpenFlags),
    Status(Layout, usize),
    Execute,
    Enter,
    MakeFolder,
    /// It only asks whether the file is there.
    Probe,
    ReadLink,
    /// What it does with each of its paths.
    Does(&'static [Intent]),
}

#[derive(Clone, Copy)]
pub enum OpenFlags {
    In(usize),
    /// At the start of a structure.
    Behind(usize),
    #[cfg(target_arch = "x86_64")]
    Create,
}

const fn call(number: c_long, paths: &'static [PathArgument], links: Links, role: Role) -> (c_long, Shape) {
    (number, Shape { paths, links, role })
}

use Links::{ByFlags, Follow, Keep};
use PathArgument::{At, Plain};
use Role::{Does, Enter, Execute, MakeFolder, Open, Probe, ReadLink, Status};

const LOOK: Role = Does(&[Intent::Look]);
const CREATE: Role = Does(&[Intent::Create]);
const WRITE: Role = Does(&[Intent::Write]);
const CHANGE: Role = Does(&[Intent::Change]);
const REMOVE: Role = Does(&[Intent::Remove]);
const RENAME: Role = Does(&[Intent::Remove, Intent::Create]);
const LINK: Role = Does(&[Intent::Look, Intent::Create]);

const CALLS: &[(c_long, Shape)] = &[
    call(libc::SYS_openat, &[At(1)], Follow, Open(OpenFlags::In(2))),
    call(libc::SYS_openat2, &[At(1)], Follow, Open(OpenFlags::Behind(2))),
    call(libc::SYS_newfstatat, &[At(1)], ByFlags(3), Status(Layout::Stat, 2)),
    call(libc::SYS_statx, &[At(1)], ByFlags(2), Status(Layout::Statx, 4)),
    call(libc::SYS_execve, &[Plain(0)], Follow, Execute),
    call(libc::SYS_execveat, &[At(1)], ByFlags(4), Execute),
    call(libc::SYS_faccessat, &[At(1)], Follow, Probe),
    call(libc::SYS_faccessat2, &[At(1)], ByFlags(3), Probe),
    call(libc::SYS_readlinkat, &[At(1)], Keep, ReadLink),
    call(libc::SYS_chdir, &[Plain(0)], Follow, Enter),
    call(libc::SYS_mkdirat, &[At(1)], Keep, MakeFolder),
    call(libc::SYS_mknodat, &[At(1)], Keep, CREATE),
    call(libc::SYS_unlinkat, &[At(1)], Keep, REMOVE),
    call(libc::SYS_renameat, &[At(1), At(3)], Keep, RENAME),
    call(libc::SYS_renameat2, &[At(1), At(3)], Keep, RENAME),
    call(libc::SYS_linkat, &[At(1), At(3)], Keep, LINK),
    call(libc::SYS_symlinkat, &[At(2)], Keep, CREATE),
    call(libc::SYS_fchmodat, &[At(1)], Follow, CHANGE),
    call(SYS_FCHMODAT2, &[At(1)], ByFlags(3), CHANGE),
    call(libc::SYS_fchownat, &[At(1)], ByFlags(4), CHANGE),
    call(libc::SYS_utimensat, &[At(1)], ByFlags(3), CHANGE),
    call(libc::SYS_truncate, &[Plain(0)], Follow, WRITE),
    call(libc::SYS_statfs, &[Plain(0)], Follow, LOOK),
    call(libc::SYS_getxattr, &[Plain(0)], Follow, LOOK),
    call(libc::SYS_lgetxattr, &[Plain(0)], Keep, LOOK),
    call(libc::SYS_listxattr, &[Plain(0)], Follow, LOOK),
    call(libc::SYS_llistxattr, &[Plain(0)], Keep, LOOK),
    call(libc::SYS_setxattr, &[Plain(0)], Follow, CHANGE),
    call(libc::SYS_lsetxattr, &[Plain(0)], Keep, CHANGE),
    call(libc::SYS_inotify_add_watch, &[Plain(1)], Follow, LOOK),
];

#[cfg(target_arch = "x86_64")]
const OLD_CALLS: &[(c_long, Shape)] = &[
    call(libc::SYS_open, &[Plain(0)], Follow, Open(OpenFlags::In(1))),
    call(libc::SYS_creat, &[Plain(0)], Follow, Open(OpenFlags::Create)),
    call(libc::SYS_stat, &[Plain(0)], Follow, Status(Layout::Stat, 1)),
    call(libc::SYS_lstat, &[Plain(0)], Keep, Status(Layout::Stat, 1)),
    call(libc::SYS_access, &[Plain(0)], Follow, Probe),
    call(libc::SYS_readlink, &[Plain(0)], Keep, ReadLink),
    call(libc::SYS_mkdir, &[Plain(0)], Keep, MakeFolder),
    call(libc::SYS_mknod, &[Plain(0)], Keep, CREATE),
    call(libc::SYS_rmdir, &[Plain(0)], Keep, REMOVE),
    call(libc::SYS_unlink, &[Plain(0)], Keep, REMOVE),
    call(libc::SYS_rename, &[Plain(0), Plain(1)], Keep, RENAME),
    call(libc::SYS_link, &[Plain(0), Plain(1)], Keep, LINK),
    call(libc::SYS_symlink, &[Plain(1)], Keep, CREATE),
    call(libc::SYS_chmod, &[Plain(0)], Follow, CHANGE),
    call(libc::SYS_chown, &[Plain(0)], Follow, CHANGE),
    call(libc::SYS_lchown, &[Plain(0)], Keep, CHANGE),
    call(libc::SYS_utime, &[Plain(0)], Follow, CHANGE),
    call(libc::SYS_utimes, &[Plain(0)], Follow, CHANGE),
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_CALLS: &[(c_long, Shape)] = &[];

pub fn numbers() -> impl Iterator<Item = c_long> {
    CALLS.iter().chain(OLD_CALLS).map(|&(number, _)| number)
}

pub fn find(number: c_long) -> Option<Shape> {
    CALLS.iter().chain(OLD_CALLS).find(|call| call.0 == number).map(|&(_, shape)| shape)
}

impl OpenFlags {
    pub fn read(self, thread: &Thread) -> Option<i32> {
        match self {
            Self::In(index) => Some(thread.call.int(index)),
            Self::Behind(index) => thread.read_word(thread.call.arguments[index]).ok().map(|flags| flags as i32),
            #[cfg(target_arch = "x86_64")]
            Self::Create => Some(libc::O_WRONLY | libc::O_CREAT | libc::O_TRUNC),
        }
    }
}

impl Role {
    /// For the call's first or second path.
    pub fn intent(self, which: usize, open_flags: Option<i32>) -> Intent {
        match (self, open_flags) {
            (_, Some(flags)) if flags & libc::O_CREAT != 0 => Intent::Create,
            (_, Some(flags)) if flags & (libc::O_ACCMODE | libc::O_TRUNC) != 0 => Intent::Write,
            (_, Some(_)) => Intent::Read,
            (Enter, _) => Intent::Enter,
            (MakeFolder, _) => Intent::Create,
            (Does(intents), _) => intents[which],
            _ => Intent::Look,
        }
    }
}
