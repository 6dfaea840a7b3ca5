//! What an ARM program or library says that it needs.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use object::read::archive::ArchiveFile;
use object::read::elf::{Dyn, ElfFile32, FileHeader, ProgramHeader, SectionHeader};
use object::{LittleEndian, elf};

/// The numbers of a version such as 2.23.
pub type Version = Vec<u32>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Processor {
    Arm,
    Other,
}

/// None for anything but an ELF file.
pub fn processor(file: &Path) -> Option<Processor> {
    let mut head = [0; 20];
    // Opening a FIFO would wait for a writer.
    File::open(file.is_file().then_some(file)?).ok()?.read_exact(&mut head).ok()?;
    processor_of(&head)
}

fn processor_of(head: &[u8]) -> Option<Processor> {
    let is_arm = head.get(18..20)? == elf::EM_ARM.to_le_bytes();
    head.starts_with(&elf::ELFMAG).then_some(if is_arm { Processor::Arm } else { Processor::Other })
}

/// For a `.a` file, its processor and the names that it defines.
pub fn static_library(file: &Path) -> Option<(Processor, BTreeSet<String>)> {
    let bytes = fs::read(file.extension().is_some_and(|end| end == "a").then_some(file)?).ok()?;
    let archive = ArchiveFile::parse(&*bytes).ok()?;
    // The courses' libfont.a starts with a source file.
    let processor =
        archive.members().map_while(Result::ok).find_map(|member| processor_of(member.data(&*bytes).ok()?))?;
    let symbols = archive.symbols().ok()?.into_iter().flatten().map_while(Result::ok);
    Some((processor, symbols.map(|symbol| String::from_utf8_lossy(symbol.name()).into()).collect()))
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Binary {
    /// Not a library, an object file or a module.
    pub is_program: bool,
    pub is_hard_float: bool,
    /// The path of a dynamic program's loader.
    pub loader: Option<String>,
    /// The name by which programs ask for a library.
    pub soname: Option<String>,
    pub libraries: Vec<String>,
    /// The symbol versions that it asks of those, such as `GLIBC_2.34`.
    pub versions: BTreeSet<String>,
    pub oldest_linux: Option<Version>,
}

impl Binary {
    /// None unless the file is a sound ELF file for 32-bit ARM.
    pub fn read(file: &Path) -> Option<Self> {
        (processor(file)? == Processor::Arm).then_some(())?;
        Self::parse(&fs::read(file).ok()?).ok()
    }

    fn parse(data: &[u8]) -> object::Result<Self> {
        let file = ElfFile32::<LittleEndian>::parse(data)?;
        let (header, sections, order) = (file.elf_header(), file.elf_section_table(), LittleEndian);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut binary =
            Self { is_hard_float: header.e_flags(order) & elf::EF_ARM_ABI_FLOAT_HARD != 0, ..Self::default() };
        for segment in file.elf_program_headers() {
            binary.loader = binary.loader.or(segment.interpreter(order, data)?.map(text));
        }
        for section in sections.iter() {
            let Some(mut notes) = section.notes(order, data)? else { continue };
            while let Some(note) = notes.next()? {
                if note.name() == elf::ELF_NOTE_GNU && note.n_type(order) == elf::NT_GNU_ABI_TAG {
                    let words = note.desc().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
                    binary.oldest_linux = Some(words.skip(1).collect());
                }
            }
        }
        let mut is_position_independent_program = false;
        if let Some((entries, strings)) = sections.dynamic(order, data)? {
            let strings = sections.strings(order, data, strings)?;
            for entry in entries {
                match entry.d_tag(order) {
                    elf::DT_NEEDED => binary.libraries.push(text(entry.string(order, strings)?)),
                    elf::DT_SONAME => binary.soname = Some(text(entry.string(order, strings)?)),
                    elf::DT_FLAGS_1 => is_position_independent_program = entry.d_val(order) & elf::DF_1_PIE != 0,
                    _ => {}
                }
            }
        }
        if let Some((mut libraries, strings)) = sections.gnu_verneed(order, data)? {
            let strings = sections.strings(order, data, strings)?;
            while let Some((_, mut versions)) = libraries.next()? {
                while let Some(version) = versions.next()? {
                    binary.versions.insert(text(version.name(order, strings)?));
                }
            }
        }
        // The C library names a loader too.
        binary.is_program = header.e_type(order) == elf::ET_EXEC
            || is_position_independent_program
            || (binary.loader.is_some() && binary.soname.is_none());
        Ok(binary)
    }

    /// The newest version of a family such as `GLIBC` that it asks for.
    pub fn newest(&self, family: &str) -> Option<Version> {
        let numbers = |name: &String| {
            name.strip_prefix(family)?.strip_prefix('_')?.split('.').map(|number| number.parse().ok()).collect()
        };
        self.versions.iter().filter_map(numbers).max()
    }
}

/// Whether a file's name is that of a shared library, such as `libjpeg.so.9`.
pub fn is_shared_library(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".so") || name.contains(".so.")
}
