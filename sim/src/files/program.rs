//! Finding a program, and what it takes to run it: nothing, or qemu-arm and a sysroot.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use nix::unistd::{AccessFlags, access};
use object::Endianness;
use object::elf::{FileHeader32, FileHeader64};
use object::read::elf::{FileHeader, ProgramHeader};

use super::tree::Tree;
use crate::project::system;
use crate::trace::qemu::{self, GUEST_BASE};
use crate::trace::registers::ELF_MACHINE;
use achro_support::failure::{Blame, Failure, Result, tell};
use achro_support::shown;

/// An ELF file's headers and the name of its loader lie within this.
const HEAD: u64 = 4096;
/// Each loader, with its toolchain's name and Debian's.
const LOADERS: [(&str, &str, &str); 2] = [
    ("/lib/ld-linux-armhf.so.3", "arm-linux-gnueabihf", "armhf"),
    ("/lib/ld-linux.so.3", "arm-linux-gnueabi", "armel"),
];

/// The file to execute, once it is sure that it can be run. It warns if the real kit could not.
pub fn find(name: &OsStr, tree: &Tree) -> Result<PathBuf> {
    let (given, folder) = (Path::new(name), &tree.project);
    let blaming = |blame, problem: &str| Err(Failure::usage(format!("{} {problem}", shown(given))).blaming(blame));
    let refuse = |problem: &str| blaming(Blame::Program, problem);
    let path = match on_search_path(name) {
        _ if name.as_bytes().contains(&b'/') => given.to_owned(),
        Some(path) => path,
        None if tree.mounts.metadata(&tree.locate(given), true).is_ok_and(|file| file.is_file()) => {
            return refuse(&format!("is not on the PATH. For the file here, write ./{}.", shown(given)));
        }
        None => return blaming(Blame::Unknown, "is not on the PATH. Check the name, or give the program's path."),
    };
    let file = tree.locate(&path);
    let file = match tree.mounts.metadata(&file, true).and_then(|_| tree.mounts.pin(&file)) {
        Err(error) => return refuse(&format!("cannot be run: {error}. Check the path, and that it has been built.")),
        Ok(found) if !found.is_file() => return refuse("is not a file. Name the program itself."),
        Ok(found) if path.extension().is_some_and(|end| end == "c") && !is_executable(&found) => {
            return refuse("is source code. Compile it with `cc`, and name the program that this makes.");
        }
        Ok(found) if !is_executable(&found) => {
            let name = shown(file.strip_prefix(folder).unwrap_or(&file));
            return refuse(&format!("is not executable. Run `chmod +x {name}`."));
        }
        Ok(found) => found,
    };
    let head = head(&file);
    let first_line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    match emulator(&file) {
        Err(problem) => blaming(Blame::Unknown, &problem),
        Ok(_) if head.starts_with(b"#!") && first_line.ends_with(b"\r") => {
            refuse("has Windows line ends, which a kit cannot run either. Save it with LF line ends.")
        }
        Ok(_) if Elf::parse(&head).is_none() && first_line.contains(&0) => {
            refuse("is not a Linux program. Build it for Linux.")
        }
        Ok(_) => {
            system::start_warning(tree.kit_kind(), &file, given).inspect(|warning| tell(warning));
            Ok(path)
        }
    }
}

/// The command that goes before an ARM program; none for any other. The error continues a sentence about the file.
pub fn emulator(file: &Path) -> Result<Option<Vec<OsString>>, String> {
    let Some(elf) = is_executable(file).then(|| Elf::parse(&head(file))).flatten() else { return Ok(None) };
    match elf.machine {
        ELF_MACHINE => return Ok(None),
        libc::EM_ARM => {}
        _ => return Err("is for another processor. Build it for this machine, or for 32-bit ARM.".into()),
    }
    let qemu = qemu::NAMES
        .iter()
        .find_map(|name| on_search_path(name.as_ref()))
        .and_then(|path| std::path::absolute(path).ok());
    let qemu = qemu.ok_or("is an ARM program, and needs qemu-arm. Install the package qemu-user.")?;
    let sysroot = elf.loader.as_deref().map(sysroot).transpose()?;
    let options = sysroot.into_iter().flat_map(|sysroot| ["-L".into(), sysroot.into()]);
    Ok(Some([qemu.into(), "-B".into(), format!("{GUEST_BASE:#x}").into()].into_iter().chain(options).collect()))
}

/// Whether a program is one of the computer's commands, such as a shell or a player.
pub fn is_system_tool(program: &Path) -> bool {
    ["/bin", "/sbin", "/usr/bin", "/usr/sbin"].iter().any(|folder| program.starts_with(folder))
}

/// For a path in a folder that qemu may have as its sysroot: the one that the ARM program has given.
pub fn outside_sysroot(path: &Path) -> Option<PathBuf> {
    let sysroots = sysroots(LOADERS.iter()).filter(|sysroot| sysroot.parent().is_some() && path.starts_with(sysroot));
    let sysroot = sysroots.max_by_key(|sysroot| sysroot.as_os_str().len())?;
    Some(Path::new("/").join(path.strip_prefix(sysroot).ok()?))
}

fn sysroots<'a>(loaders: impl Iterator<Item = &'a (&'a str, &'a str, &'a str)>) -> impl Iterator<Item = PathBuf> {
    let chosen = std::env::var_os("QEMU_LD_PREFIX").and_then(|folder| std::path::absolute(folder).ok());
    let usual =
        loaders.flat_map(|(_, toolchain, _)| [format!("/usr/{toolchain}"), format!("/usr/{toolchain}/sys-root")]);
    chosen.into_iter().chain(usual.map(PathBuf::from))
}

fn sysroot(loader: &Path) -> Result<PathBuf, String> {
    let known = LOADERS.iter().find(|known| Path::new(known.0) == loader);
    let mut folders = sysroots(known.into_iter()).chain(["/".into()]);
    folders.find(|folder| folder.join(loader.strip_prefix("/").unwrap_or(loader)).is_file()).ok_or_else(|| {
        let install = known.map_or("Link".into(), |(.., debian)| format!("Install the package libc6-{debian}-cross, link"));
        format!("needs the ARM C library with {}.\n{install} with -static, or set QEMU_LD_PREFIX to your toolchain's sysroot.", shown(loader))
    })
}

pub fn on_search_path(name: &OsStr) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    std::env::split_paths(&folders)
        .map(|folder| Path::new(".").join(folder).join(name))
        .find(|path| is_executable(path))
}

/// None if it is no ELF file.
pub fn is_for_arm(path: &Path) -> Option<bool> {
    Elf::parse(&head(path)).map(|elf| elf.machine == libc::EM_ARM)
}

pub fn is_elf(path: &Path) -> bool {
    Elf::parse(&head(path)).is_some()
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && access(path, AccessFlags::X_OK).is_ok()
}

pub(super) fn head(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(HEAD as usize);
    // Opening a FIFO would wait for a writer.
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut bytes));
    }
    bytes
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Elf {
    pub machine: u16,
    /// Of a dynamic program.
    loader: Option<PathBuf>,
}

impl Elf {
    pub fn parse(head: &[u8]) -> Option<Self> {
        Self::parse_as::<FileHeader32<Endianness>>(head).or_else(|| Self::parse_as::<FileHeader64<Endianness>>(head))
    }

    fn parse_as<Header: FileHeader>(head: &[u8]) -> Option<Self> {
        let header = Header::parse(head).ok()?;
        let endian = header.endian().ok()?;
        let segments = header.program_headers(endian, head).unwrap_or_default();
        let loader = segments.iter().find_map(|segment| segment.interpreter(endian, head).ok()?);
        Some(Self { machine: header.e_machine(endian), loader: loader.map(|name| OsStr::from_bytes(name).into()) })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn dynamic_arm() -> Vec<u8> {
        let mut bytes = [&b"\x7fELF"[..], &[0; 80], b"/lib/ld-linux.so.3\0"].concat();
        for (offset, value) in
            [(4, 1), (5, 1), (6, 1), (18, 40), (28, 52), (42, 32), (44, 1), (52, 3), (56, 84), (68, 19)]
        {
            bytes[offset] = value;
        }
        bytes
    }

    #[test]
    fn a_dynamic_arm_program_names_its_loader() {
        assert_eq!(
            Elf::parse(&dynamic_arm()),
            Some(Elf { machine: libc::EM_ARM, loader: Some("/lib/ld-linux.so.3".into()) })
        );
    }

    #[test]
    fn an_unknown_loader_is_named_with_the_remedy() {
        let problem = sysroot("/lib/ld-none.so.1".as_ref()).unwrap_err();
        assert!(problem.contains("/lib/ld-none.so.1") && problem.contains("-static"), "{problem}");
    }

    proptest! {
        #[test]
        fn a_damaged_header_is_read_without_a_panic(changes: Vec<(u8, u8)>, length in 0..110_usize, noise: Vec<u8>) {
            let mut bytes = dynamic_arm();
            changes.iter().take(8).for_each(|&(offset, value)| bytes[usize::from(offset) % 84] = value);
            bytes.truncate(length);
            for head in [bytes, noise] {
                prop_assert!(Elf::parse(&head).is_none() || (head.len() >= 52 && head.starts_with(b"\x7fELF")));
            }
        }
    }
}
