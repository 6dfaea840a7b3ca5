//! The calls that take a path.

use std::ffi::c_long;
use std::fs;
use std::path::{Path, PathBuf};

use nix::errno::Errno;

use super::devices;
use super::devices::status::{self, Layout};
use crate::diagnose::hints::Missing;
use crate::drivers::qt;
use crate::files::tree::Place;
use crate::files::view::Pinned;
use crate::files::{fallback, program};
use crate::run::World;
use crate::sync::lock;
use crate::trace::registers::Call;
use crate::trace::thread::{Afterwards, Reply, Thread};

/// The same on every architecture, and newer than some versions of `libc`.
const SYS_FCHMODAT2: c_long = 452;
/// Where the GEC6818 mounts a USB stick.
const STICK: &str = "/mnt/udisk";

/// The numbers in these are the indexes of a call's arguments.
#[derive(Clone, Copy)]
pub struct Shape {
    paths: &'static [PathArgument],
    links: Links,
    role: Role,
}

#[derive(Clone, Copy)]
enum PathArgument {
    Plain(usize),
    /// With its folder's descriptor in the argument before it.
    At(usize),
}

/// Whether the call follows a link at the end of its path.
#[derive(Clone, Copy)]
enum Links {
    Follow,
    Keep,
    ByFlags(usize),
}

#[derive(Clone, Copy)]
enum Role {
    Open(OpenFlags),
    Status(Layout, usize),
    Execute,
    Enter,
    MakeFolder,
    /// It only asks whether the file is there.
    Probe,
    Other,
}

#[derive(Clone, Copy)]
enum OpenFlags {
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
use Role::{Enter, Execute, MakeFolder, Open, Other, Probe, Status};

const CALLS: &[(c_long, Shape)] = &[
    call(libc::SYS_openat, &[At(1)], Follow, Open(OpenFlags::In(2))),
    call(libc::SYS_openat2, &[At(1)], Follow, Open(OpenFlags::Behind(2))),
    call(libc::SYS_newfstatat, &[At(1)], ByFlags(3), Status(Layout::Stat, 2)),
    call(libc::SYS_statx, &[At(1)], ByFlags(2), Status(Layout::Statx, 4)),
    call(libc::SYS_execve, &[Plain(0)], Follow, Execute),
    call(libc::SYS_execveat, &[At(1)], ByFlags(4), Other),
    call(libc::SYS_faccessat, &[At(1)], Follow, Probe),
    call(libc::SYS_faccessat2, &[At(1)], ByFlags(3), Probe),
    call(libc::SYS_readlinkat, &[At(1)], Keep, Other),
    call(libc::SYS_chdir, &[Plain(0)], Follow, Enter),
    call(libc::SYS_mkdirat, &[At(1)], Keep, MakeFolder),
    call(libc::SYS_mknodat, &[At(1)], Keep, Other),
    call(libc::SYS_unlinkat, &[At(1)], Keep, Other),
    call(libc::SYS_renameat, &[At(1), At(3)], Keep, Other),
    call(libc::SYS_renameat2, &[At(1), At(3)], Keep, Other),
    call(libc::SYS_linkat, &[At(1), At(3)], Keep, Other),
    call(libc::SYS_symlinkat, &[At(2)], Keep, Other),
    call(libc::SYS_fchmodat, &[At(1)], Follow, Other),
    call(SYS_FCHMODAT2, &[At(1)], ByFlags(3), Other),
    call(libc::SYS_fchownat, &[At(1)], ByFlags(4), Other),
    call(libc::SYS_utimensat, &[At(1)], ByFlags(3), Other),
    call(libc::SYS_truncate, &[Plain(0)], Follow, Other),
    call(libc::SYS_statfs, &[Plain(0)], Follow, Other),
    call(libc::SYS_getxattr, &[Plain(0)], Follow, Other),
    call(libc::SYS_lgetxattr, &[Plain(0)], Keep, Other),
    call(libc::SYS_listxattr, &[Plain(0)], Follow, Other),
    call(libc::SYS_llistxattr, &[Plain(0)], Keep, Other),
    call(libc::SYS_setxattr, &[Plain(0)], Follow, Other),
    call(libc::SYS_lsetxattr, &[Plain(0)], Keep, Other),
    call(libc::SYS_inotify_add_watch, &[Plain(1)], Follow, Other),
];

#[cfg(target_arch = "x86_64")]
const OLD_CALLS: &[(c_long, Shape)] = &[
    call(libc::SYS_open, &[Plain(0)], Follow, Open(OpenFlags::In(1))),
    call(libc::SYS_creat, &[Plain(0)], Follow, Open(OpenFlags::Create)),
    call(libc::SYS_stat, &[Plain(0)], Follow, Status(Layout::Stat, 1)),
    call(libc::SYS_lstat, &[Plain(0)], Keep, Status(Layout::Stat, 1)),
    call(libc::SYS_access, &[Plain(0)], Follow, Probe),
    call(libc::SYS_readlink, &[Plain(0)], Keep, Other),
    call(libc::SYS_mkdir, &[Plain(0)], Keep, MakeFolder),
    call(libc::SYS_mknod, &[Plain(0)], Keep, Other),
    call(libc::SYS_rmdir, &[Plain(0)], Keep, Other),
    call(libc::SYS_unlink, &[Plain(0)], Keep, Other),
    call(libc::SYS_rename, &[Plain(0), Plain(1)], Keep, Other),
    call(libc::SYS_link, &[Plain(0), Plain(1)], Keep, Other),
    call(libc::SYS_symlink, &[Plain(1)], Keep, Other),
    call(libc::SYS_chmod, &[Plain(0)], Follow, Other),
    call(libc::SYS_chown, &[Plain(0)], Follow, Other),
    call(libc::SYS_lchown, &[Plain(0)], Keep, Other),
    call(libc::SYS_utime, &[Plain(0)], Follow, Other),
    call(libc::SYS_utimes, &[Plain(0)], Follow, Other),
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_CALLS: &[(c_long, Shape)] = &[];

pub fn numbers() -> impl Iterator<Item = c_long> {
    CALLS.iter().chain(OLD_CALLS).map(|&(number, _)| number)
}

pub fn find(number: c_long) -> Option<Shape> {
    CALLS.iter().chain(OLD_CALLS).find(|call| call.0 == number).map(|&(_, shape)| shape)
}

pub fn answer(world: &World, thread: &mut Thread, shape: Shape) -> nix::Result<Reply> {
    let mut call = thread.call;
    let open_flags = if let Open(flags) = shape.role { flags.read(thread) } else { None };
    let follow = match shape.links {
        Follow => open_flags.is_none_or(|flags| flags & libc::O_NOFOLLOW == 0),
        Keep => false,
        ByFlags(index) => call.int(index) & libc::AT_SYMLINK_NOFOLLOW == 0,
    };
    for &argument in shape.paths {
        let (index, folder_link) = match argument {
            At(index) if call.int(index - 1) != libc::AT_FDCWD => {
                (index, thread.proc(format_args!("fd/{}", call.int(index - 1))))
            }
            At(index) | Plain(index) => (index, thread.proc("cwd")),
        };
        // The kernel has the right error for a path that cannot be read.
        let path = thread.read_path(call.arguments[index]).unwrap_or_default();
        let folder = if path.is_absolute() { Some("/".into()) } else { fs::read_link(&folder_link).ok() };
        let folder = folder.filter(|folder| folder.is_absolute() && !path.as_os_str().is_empty());
        let place = match (&folder, shape.role) {
            (Some(folder), _) => world.tree.resolve(folder, &path, follow, open_flags.is_some()),
            // This is how the C library makes `fstat`.
            (None, Status(..)) if path.as_os_str().is_empty() => {
                let node = lock(&world.files).find(thread, call.int(0)).map(|file| file.raw.node().clone());
                node.filter(|_| matches!(argument, At(_))).map_or(Place::Host, Place::Node)
            }
            _ => Place::Host,
        };
        let mut moved = match (place, shape.role, open_flags) {
            (Place::Host, ..) => {
                explain_stick(world, &path);
                None
            }
            (Place::Moved(path), Enter, _) => Some(world.tree.folder_to_enter(path)),
            (Place::Moved(path), ..) => Some(path),
            (Place::Missing(path), ..) => {
                if open_flags.is_some() {
                    explain_missing(world, thread, &path);
                }
                return Err(Errno::ENOENT);
            }
            (Place::Node(node), _, Some(flags)) if flags & libc::O_PATH == 0 => {
                return devices::open(world, thread, &node.path, flags);
            }
            (Place::Node(node), Status(layout, buffer), _) => {
                return status::answer(world, thread, &node, layout, call.arguments[buffer]);
            }
            (Place::Node(node), ..) => Some(world.tree.stand_in(node.path.as_ref())),
        };
        let Some(file) = moved.clone().or_else(|| Some(folder?.join(&path))) else { continue };
        if !matches!(shape.role, Other) {
            moved = replace_if_missing(world, thread, &path, &file, shape.role, open_flags).or(moved);
        }
        if matches!(shape.role, Execute)
            && let Some(emulated) = emulate(world, thread, moved.as_deref().unwrap_or(&path), &file)?
        {
            return Ok(Reply::Instead(emulated, Afterwards::KeepResult));
        }
        if let Some(moved) = moved {
            call.arguments[index] = thread.push_path(moved)?;
        }
    }
    Ok(if call.arguments == thread.call.arguments { Reply::Pass } else { Reply::Instead(call, Afterwards::KeepResult) })
}

impl OpenFlags {
    fn read(self, thread: &Thread) -> Option<i32> {
        match self {
            Self::In(index) => Some(thread.call.int(index)),
            Self::Behind(index) => thread.read_word(thread.call.arguments[index]).ok().map(|flags| flags as i32),
            #[cfg(target_arch = "x86_64")]
            Self::Create => Some(libc::O_WRONLY | libc::O_CREAT | libc::O_TRUNC),
        }
    }
}

/// What stands in for `file`, to which `path` has led, if that is not there. If nothing does, the advice hears of it.
fn replace_if_missing(
    world: &World,
    thread: &Thread,
    path: &Path,
    file: &Path,
    role: Role,
    open_flags: Option<i32>,
) -> Option<PathBuf> {
    let creates = matches!(role, MakeFolder) || open_flags.is_some_and(|flags| flags & libc::O_CREAT != 0);
    let (path, file) = if creates { (path.parent()?, file.parent()?) } else { (path, file) };
    let is_missing = !file.starts_with("/proc") && world.tree.view.lacks(file);
    let replacement = if is_missing { fallback::find(world, thread, path) } else { None };
    if is_missing {
        Missing::explain_tool(world, path);
    }
    if matches!(role, Open(_)) && qt::is_plugin(path) && !program::is_emulated(thread) {
        qt::choose_panel(&world.kit);
    }
    if matches!(role, Open(_) | Enter | Execute | MakeFolder) {
        lock(&world.advice.missing).note_open(thread, path, file, !is_missing || replacement.is_some());
    }
    replacement
}

/// `getcwd`.
pub fn name_folder(world: &World, thread: &Thread) -> nix::Result<Reply> {
    let folder = fs::read_link(thread.proc("cwd")).ok().filter(|folder| world.tree.view.is_folder(folder));
    let Some(path) = folder.and_then(|folder| world.tree.kit_path(&folder)) else { return Ok(Reply::Pass) };
    let [buffer, length, ..] = thread.call.arguments;
    let bytes = [path.as_os_str().as_encoded_bytes(), &[0]].concat();
    if bytes.len() as u64 > length {
        return Err(Errno::ERANGE);
    }
    thread.write(buffer, &bytes).map(|()| Reply::Return(bytes.len() as i64))
}

/// Programs probe for optional devices, but not for these.
fn explain_missing(world: &World, thread: &Thread, path: &Path) {
    let name = path.to_string_lossy();
    let is_essential = name.starts_with("/dev/fpga_") || ["/dev/fb0", "/dev/input/event0"].contains(&&*name);
    if is_essential && world.tree.number_of(&name) == 0 {
        let (kit, name) = (world.kit.kind(), achro_support::shown(path));
        world.warn_once(format!("the mock {kit} has no {name}. Check the name, and the kit after --mock."));
    } else if world.tree.number_of(&name) == 0 {
        lock(&world.advice.missing).note_open(thread, path, path, false);
    }
}

fn explain_stick(world: &World, path: &Path) {
    if path.starts_with(STICK) && world.tree.view.lacks(STICK.as_ref()) {
        world.warn_once(format!("this machine has no {STICK}. Let a folder stand for it with --path {STICK}=FOLDER, or with \"{STICK}\" = \"FOLDER\" under [paths] in achro.toml."));
    }
}

/// The `execve` that runs an ARM program in qemu-arm; none for any other program. `file` is `path` in full.
fn emulate(world: &World, thread: &mut Thread, path: &Path, file: &Path) -> nix::Result<Option<Call>> {
    let is_open_file = |rest: &&Path| *rest == Path::new("exe") || rest.parent() == Some("fd".as_ref());
    let file = match path.strip_prefix("/proc/self").ok().filter(is_open_file) {
        Some(rest) => Ok(Pinned::from(thread.proc(rest.display()))),
        None => world.tree.view.pin(file),
    };
    let Ok(file) = file else { return Ok(None) };
    if file.is_file() && !program::is_executable(&file) {
        let name = achro_support::shown(path);
        world.advice.add(format!("the program could not run {name}, which is not executable. Run `chmod +x` on it."));
    }
    let emulator = program::emulator(&file).map_err(|problem| {
        world.warn_once(format!("{} {problem}", achro_support::shown(path)));
        Errno::ENOEXEC
    })?;
    let Some(mut emulator) = emulator else { return Ok(None) };
    if let Some(debugger) = &world.debugger {
        emulator.extend(debugger.options(&world.tree, path));
    }

    let [_, vector, environment, ..] = thread.call.arguments;
    let given =
        (0..).map_while(|index| thread.read_word(vector.wrapping_add(8 * index)).ok().filter(|&word| word != 0));
    let given: Vec<_> = given.collect();
    let mut words = emulator.iter().map(|word| thread.push_path(word)).collect::<nix::Result<Vec<_>>>()?;
    if let Some(&name) = given.first() {
        words.extend([thread.push_path("-0")?, name]);
    }
    // The dot keeps a relative path from passing for an option.
    words.push(thread.push_path(PathBuf::from(".").join(path))?);
    words.extend(given.iter().skip(1).chain(&[0]));
    let named = named_after(world, path, emulator[0].as_ref()).map_or(Ok(words[0]), |link| thread.push_path(link))?;
    Ok(Some(Call::new(libc::SYS_execve, &[named, thread.push_words(&words)?, environment])))
}

/// A link to the emulator with the program's name. A process gets that name, and `killall` finds it by it.
fn named_after(world: &World, program: &Path, emulator: &Path) -> Option<PathBuf> {
    let folder = world.tree.scratch.path().join("names");
    let link = folder.join(program.file_name()?);
    let _ = fs::create_dir(folder);
    let is_made = link.is_symlink() || std::os::unix::fs::symlink(emulator, &link).is_ok();
    is_made.then(|| world.tree.view.inside(&link))
}
