//! A module, or the runtime, as the compiler has built it.

use std::collections::{BTreeMap, BTreeSet};

use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian, SectionId};
use object::{
    Object, ObjectSection, ObjectSegment, ObjectSymbol, ObjectSymbolTable, RelocationFlags, RelocationTarget,
};

/// With its variables.
const LARGEST: u64 = 24 << 20;
/// What build.sh calls the folder of the stand-in headers.
const HEADERS: &str = "/kernel/";

/// A word that the loader fills in.
struct Relocation {
    offset: u64,
    /// None for an address inside the module.
    import: Option<String>,
    /// None if the word holds it.
    addend: Option<u64>,
}

pub struct Image {
    pub name: String,
    /// The size of a pointer.
    pub word: u64,
    /// In memory.
    pub size: u64,
    pub symbols: BTreeMap<String, u64>,
    relocations: Vec<Relocation>,
    pub bytes: Vec<u8>,
}

impl Image {
    pub fn parse(name: &str, bytes: Vec<u8>) -> Option<Self> {
        let file = object::File::parse(&*bytes).ok()?;
        let size = file.segments().map(|segment| segment.address().saturating_add(segment.size())).max()?;
        let defined = file.symbols().filter(|symbol| !symbol.is_undefined());
        let symbols = defined.filter_map(|symbol| Some((symbol.name().ok()?.into(), symbol.address()))).collect();
        let relocations = file.dynamic_relocations().into_iter().flatten().map(|(offset, relocation)| {
            let is_table_entry = matches!(
                relocation.flags(),
                RelocationFlags::Elf { r_type: object::elf::R_ARM_GLOB_DAT | object::elf::R_ARM_JUMP_SLOT }
            );
            let addend = (is_table_entry || !relocation.has_implicit_addend()).then_some(relocation.addend() as u64);
            let import = match relocation.target() {
                RelocationTarget::Symbol(index) => {
                    Some(file.dynamic_symbol_table()?.symbol_by_index(index).ok()?.name().ok()?.into())
                }
                _ => None,
            };
            Some(Relocation { offset, import, addend })
        });
        let (relocations, word) = (relocations.collect::<Option<_>>()?, if file.is_64() { 8 } else { 4 });
        (size <= LARGEST).then(|| Self { name: name.into(), word, size, symbols, relocations, bytes })
    }

    /// The names that it needs from the kernel or from another module.
    pub fn imports(&self) -> BTreeSet<&str> {
        let names = self.relocations.iter().filter_map(|relocation| relocation.import.as_deref());
        names.filter(|name| !self.symbols.contains_key(*name)).collect()
    }

    /// The address of the pointer that `EXPORT_SYMBOL` makes.
    pub fn export(&self, name: &str) -> Option<u64> {
        self.symbols.get(&format!("achro_export_{name}")).copied()
    }

    /// For the runtime: the address of what a module may import by this name.
    pub fn offer(&self, name: &str) -> Option<u64> {
        let is_hook = ["__asan_", "__sanitizer_", "__ubsan_"].iter().any(|start| name.starts_with(start));
        match name {
            "jiffies" | "jiffies_64" => Some(super::memory::JIFFIES),
            _ if is_hook => self.symbols.get(name).copied(),
            _ => self.symbols.get(&format!("kernel_{name}")).copied(),
        }
    }

    /// Its memory when it is loaded at `base`, with the addresses of its imports.
    pub fn contents(&self, base: u64, imports: &BTreeMap<&str, u64>) -> Option<Vec<u8>> {
        let mut contents = vec![0; self.size as usize];
        for segment in object::File::parse(&*self.bytes).ok()?.segments() {
            let data = segment.data().ok()?;
            contents.get_mut(segment.address() as usize..)?.get_mut(..data.len())?.copy_from_slice(data);
        }
        for Relocation { offset, import, addend } in &self.relocations {
            let word = contents.get_mut(*offset as usize..)?.get_mut(..self.word as usize)?;
            let addend = addend.unwrap_or(word.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)));
            let own = |name| self.symbols.get(name).map(|offset| base.wrapping_add(*offset));
            let target = import.as_ref().map_or(Some(base), |name| own(name).or(imports.get(&**name).copied()))?;
            word.copy_from_slice(&target.wrapping_add(addend).to_le_bytes()[..self.word as usize]);
        }
        Some(contents)
    }

    /// A section's offset in memory, and its contents.
    pub fn section(&self, name: &str) -> Option<(u64, &[u8])> {
        let file = object::File::parse(&*self.bytes).ok()?;
        let section = file.section_by_name(name)?;
        Some((section.address(), section.data().ok()?))
    }

    /// The module's own file and line for code at an offset, even inside a function of the stand-in headers.
    pub fn line(&self, offset: u64) -> Option<String> {
        let load =
            |id: SectionId| Ok::<_, ()>(EndianSlice::new(self.section(id.name()).unwrap_or_default().1, LittleEndian));
        let context = addr2line::Context::from_dwarf(Dwarf::load(load).ok()?).ok()?;
        let mut frames = context.find_frames(offset).skip_all_loads().ok()?;
        let mut locations = std::iter::from_fn(|| frames.next().ok()??.location);
        let own = locations.find(|location| location.file.is_some_and(|file| !file.starts_with(HEADERS)))?;
        Some(format!("{}:{}", own.file?.rsplit('/').next()?, own.line?))
    }
}
