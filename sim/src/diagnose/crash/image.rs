//! A program or a library in a process's memory.

use std::fmt;
use std::fs::{self, File};
use std::io::Read;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::PathBuf;

use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian};
use object::{Object, ObjectSection, ObjectSegment, ObjectSymbol, SymbolKind};

use crate::trace::thread::Thread;

const LARGEST_FILE: u64 = 128 << 20;

/// What the C library has on its way to `abort`, apart from names that start with `_`.
const C_LIBRARY: [&str; 14] = [
    "abort",
    "calloc",
    "cfree",
    "fclose",
    "free",
    "gsignal",
    "malloc",
    "malloc_consolidate",
    "malloc_printerr",
    "munmap_chunk",
    "pthread_kill",
    "raise",
    "realloc",
    "sysmalloc",
];

/// A line of a process's `maps`.
pub struct Mapping<'a> {
    pub range: Range<u64>,
    offset: u64,
    pub inode: u64,
    pub path: &'a str,
}

impl<'a> Mapping<'a> {
    pub fn all(maps: &'a str) -> impl Iterator<Item = Self> {
        maps.lines().filter_map(|line| {
            let hex = |text| u64::from_str_radix(text, 16).ok();
            let [range, _, offset, _, inode, path] = line.splitn(6, ' ').collect::<Vec<_>>()[..] else { return None };
            let (start, end) = range.split_once('-')?;
            Some(Self {
                range: hex(start)?..hex(end)?,
                offset: hex(offset)?,
                inode: inode.parse().ok()?,
                path: path.trim(),
            })
        })
    }
}

pub struct Image {
    path: PathBuf,
    bytes: Vec<u8>,
    /// An address in the process, less the same address in the file's tables.
    pub bias: u64,
}

pub struct Place {
    /// Or else the name of the file.
    pub function: String,
    pub line: Option<String>,
    /// Whether it is outside the system's libraries.
    pub is_own: bool,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.line {
            Some(line) => write!(f, "{} at {line}", self.function),
            None => f.write_str(&self.function),
        }
    }
}

impl Image {
    /// The file that is mapped at an address.
    pub fn at(thread: &Thread, address: u64) -> Option<Self> {
        let maps = fs::read_to_string(thread.proc("maps")).ok()?;
        let Mapping { range, offset, inode, path } = Mapping::all(&maps).find(|it| it.range.contains(&address))?;
        let offset = address - range.start + offset;
        // A program in a sandbox must not have achro read any file but the one that it has mapped.
        let mut options = File::options();
        let file = options.read(true).custom_flags(libc::O_PATH).open(thread.proc(format_args!("root{path}"))).ok()?;
        file.metadata().ok().filter(|found| found.is_file() && found.ino() == inode)?;
        let file = File::open(format!("/proc/self/fd/{}", file.as_raw_fd())).ok()?;
        let mut bytes = Vec::new();
        File::take(file, LARGEST_FILE).read_to_end(&mut bytes).ok()?;
        let in_file = object::File::parse(&*bytes).ok()?.segments().find_map(|segment| {
            let (start, length) = segment.file_range();
            offset
                .checked_sub(start)
                .filter(|&inside| inside < length)
                .map(|inside| segment.address().wrapping_add(inside))
        })?;
        Some(Self { path: path.into(), bytes, bias: address.wrapping_sub(in_file) })
    }

    /// A section's address in the file's tables, and its contents.
    pub fn section(&self, name: &str) -> Option<(u64, &[u8])> {
        let file = object::File::parse(&*self.bytes).ok()?;
        let section = file.section_by_name(name)?;
        Some((section.address(), section.data().ok()?))
    }

    pub fn describe(&self, address: u64) -> Place {
        let address = address.wrapping_sub(self.bias);
        let name = self.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let is_system = ["/lib", "/lib64", "/usr"].iter().any(|folder| self.path.starts_with(folder));
        let function = self.function(address);
        // A static program has the library in its own file. Names in C++ start with `_Z`.
        let is_reserved = |name: &str| C_LIBRARY.contains(&name) || (name.starts_with('_') && !name.starts_with("_Z"));
        let is_own = !((is_system && name.contains(".so")) || function.as_deref().is_some_and(is_reserved));
        Place { function: function.unwrap_or(name), line: self.line(address).filter(|_| is_own), is_own }
    }

    fn function(&self, address: u64) -> Option<String> {
        let file = object::File::parse(&*self.bytes).ok()?;
        let mut functions =
            file.symbols().chain(file.dynamic_symbols()).filter(|symbol| symbol.kind() == SymbolKind::Text);
        // On ARM, the lowest bit of a function's address only says that it is Thumb code.
        let thumb_bit = u64::from(file.architecture() == object::Architecture::Arm);
        let found = functions.find(|symbol| address.wrapping_sub(symbol.address() & !thumb_bit) < symbol.size())?;
        found.name().ok().map(str::to_owned)
    }

    fn line(&self, address: u64) -> Option<String> {
        let load = |id: addr2line::gimli::SectionId| {
            Ok::<_, ()>(EndianSlice::new(self.section(id.name()).unwrap_or_default().1, LittleEndian))
        };
        let context = addr2line::Context::from_dwarf(Dwarf::load(load).ok()?).ok()?;
        let location = context.find_location(address).ok()??;
        Some(format!("{}:{}", location.file?.rsplit('/').next()?, location.line?))
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;

    /// An object file is all tables, so every change hits one.
    static COMPILED: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.c"), "int peek(int *at) { return *at; }\n").unwrap();
        assert!(Command::new("cc").args(["-g", "-c", "a.c"]).current_dir(&folder).status().unwrap().success());
        fs::read(folder.path().join("a.o")).unwrap()
    });

    proptest! {
        #[test]
        fn a_damaged_file_is_described_without_a_panic(
            changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..4_u8, Just(255), any::<u8>()]), 0..8),
        ) {
            let mut bytes = COMPILED.clone();
            changes.iter().for_each(|(at, value)| *at.get_mut(&mut bytes) = *value);
            let place = Image { path: "/home/a".into(), bytes, bias: 0 }.describe(1).to_string();
            prop_assert!(!changes.is_empty() || place.starts_with("peek at "), "{place}");
        }
    }
}
