//! The modules' memory: a file that their process maps, and that achro reads and writes from outside.
//!
//! It lies below 2 GiB, since modules cast addresses to `int`. After it comes the sanitizer's shadow: one byte for
//! every eight, which is 0 if all eight can be used, 1 to 7 if so many can, and negative if none can. A module can write
//! to all of it, so nothing that is read here is trusted.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use nix::fcntl::{FcntlArg, SealFlag, fcntl};
use nix::sys::memfd::{MFdFlags, memfd_create};

const START: u64 = 0x7000_0000;
pub const SIZE: u64 = 64 << 20;
const END: u64 = START + SIZE;
pub const SHADOW_OFFSET: u64 = END - START / 8;
pub const TASKS: u64 = 64;
/// A kit's stack has 8 KiB. The sanitizer's gaps and the runtime need the rest.
const STACK_SIZE: u64 = 128 << 10;
pub const JIFFIES: u64 = START + TASKS * STACK_SIZE;
pub const PAGE: u64 = 4096;
const HEAP: u64 = JIFFIES + PAGE;
/// So many unusable bytes surround each block.
const GAP: u64 = 128;
const UNUSABLE: u8 = 0xFA;
/// The compiler marks the start of a function's variables with this.
const FRAME_START: u8 = 0xF1;
const LONGEST_TEXT: usize = 1024;

/// The compiler's options that give the runtime this layout.
pub fn definitions() -> String {
    format!(
        "-DMEMORY={START}UL -DMEMORY_SIZE={SIZE}UL -DSHADOW_OFFSET={SHADOW_OFFSET}UL -DSTACKS={START}UL \
         -DSTACK_SIZE={STACK_SIZE} -DTASKS={TASKS}"
    )
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// A module's code and variables.
    Image,
    /// A structure that the kernel looks after.
    Object,
    Heap,
    /// From `ioremap`, with the physical address of the block's start.
    Registers(u32),
}

#[derive(Debug, Clone, Copy)]
pub struct Block {
    pub start: u64,
    pub size: u64,
    pub usage: Usage,
    /// The code that asked for it.
    pub place: u64,
    pub freed_at: Option<u64>,
}

pub struct Memory {
    pub file: File,
    /// The size of a pointer.
    pub word: u64,
    /// Freed blocks stay until their memory is needed again, which is as late as possible.
    blocks: BTreeMap<u64, Block>,
    next: u64,
    /// The size and the address of the name of each global variable.
    globals: BTreeMap<u64, (u64, u64)>,
}

impl Memory {
    pub fn new(word: u64) -> io::Result<Self> {
        let file = File::from(memfd_create("achro-modules", MFdFlags::MFD_CLOEXEC | MFdFlags::MFD_ALLOW_SEALING)?);
        file.set_len(SIZE + SIZE / 8)?;
        fcntl(&file, FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_GROW | SealFlag::F_SEAL_SHRINK | SealFlag::F_SEAL_SEAL))?;
        Ok(Self { file, word, blocks: BTreeMap::new(), next: HEAP, globals: BTreeMap::new() })
    }

    pub fn contains(address: u64) -> bool {
        (START..END).contains(&address)
    }

    /// Bytes outside the memory read as 0.
    pub fn read(&self, address: u64, length: u64) -> Vec<u8> {
        let mut bytes = vec![0; length.min(SIZE) as usize];
        if Self::contains(address) {
            let _ = self.file.read_at(&mut bytes, address - START);
        }
        bytes
    }

    pub fn write(&self, address: u64, bytes: &[u8]) {
        if Self::contains(address) && bytes.len() as u64 <= END - address {
            let _ = self.file.write_all_at(bytes, address - START);
        }
    }

    pub fn number(&self, address: u64, size: u64) -> u64 {
        self.read(address, size).iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    pub fn set_number(&self, address: u64, size: u64, number: u64) {
        self.write(address, &number.to_le_bytes()[..size.min(8) as usize]);
    }

    /// A member of a structure whose members have the size of a pointer.
    pub fn member(&self, structure: u64, index: u64) -> u64 {
        self.number(structure.wrapping_add(index * self.word), self.word)
    }

    pub fn set_member(&self, structure: u64, index: u64, value: u64) {
        self.set_number(structure.wrapping_add(index * self.word), self.word, value);
    }

    pub fn bytes_to_nul(&self, address: u64) -> Vec<u8> {
        let mut bytes = self.read(address, LONGEST_TEXT as u64);
        bytes.truncate(memchr::memchr(0, &bytes).unwrap_or(LONGEST_TEXT));
        bytes
    }

    pub fn text(&self, address: u64) -> String {
        String::from_utf8_lossy(&self.bytes_to_nul(address)).into()
    }

    /// The block is all zeros.
    pub fn allocate(&mut self, size: u64, usage: Usage, place: u64) -> Option<u64> {
        let alignment = if matches!(usage, Usage::Heap | Usage::Object) { 16 } else { PAGE };
        let (mut from, mut has_wrapped) = (self.next, false);
        let (start, end) = loop {
            let start = (from + GAP).next_multiple_of(alignment);
            let end = start + size.min(SIZE).next_multiple_of(8) + GAP;
            if end > END {
                from = if std::mem::replace(&mut has_wrapped, true) { return None } else { HEAP };
            } else if let Some(live) = self.overlapping(from, end).find(|block| block.freed_at.is_none()) {
                from = (live.start + live.size).next_multiple_of(8) + GAP;
            } else {
                break (start, end);
            }
        };
        for stale in self.overlapping(from, end).collect::<Vec<_>>() {
            self.blocks.remove(&stale.start);
        }
        self.next = end;
        self.blocks.insert(start, Block { start, size, usage, place, freed_at: None });
        self.write(start, &vec![0; size as usize]);
        self.forbid(from, end - from);
        if !matches!(usage, Usage::Registers(_)) {
            self.allow(start, size);
        }
        Some(start)
    }

    fn overlapping(&self, from: u64, end: u64) -> impl Iterator<Item = Block> {
        let earlier = self.blocks.range(..end).rev().map(|(_, block)| *block);
        earlier.take_while(move |block| block.start + block.size + GAP > from)
    }

    pub fn free(&mut self, start: u64, place: u64) {
        if let Some(block) = self.blocks.get_mut(&start) {
            block.freed_at = Some(place);
            let size = block.size;
            self.forbid(start, size);
        }
    }

    /// The block stays, but no longer belongs to a module.
    pub fn disown(&mut self, start: u64) {
        self.blocks.entry(start).and_modify(|block| block.place = 0);
    }

    /// The block that an address is in or next to.
    pub fn block(&self, address: u64) -> Option<Block> {
        Self::contains(address).then(|| self.overlapping(address, address + GAP).next())?
    }

    pub fn live_blocks(&self) -> impl Iterator<Item = Block> {
        self.blocks.values().copied().filter(|block| block.freed_at.is_none())
    }

    fn set_shadow(&self, address: u64, shadow: &[u8]) {
        if Self::contains(address) {
            let _ = self.file.write_all_at(shadow, SIZE + (address - START) / 8);
        }
    }

    fn shadow(&self, address: u64, count: u64) -> Vec<u8> {
        let mut shadow = vec![UNUSABLE; count as usize];
        let _ = self.file.read_at(&mut shadow, SIZE + (address - START) / 8);
        shadow
    }

    pub fn forbid(&self, start: u64, size: u64) {
        self.set_shadow(start, &vec![UNUSABLE; size.min(SIZE).div_ceil(8) as usize]);
    }

    pub fn allow(&self, start: u64, size: u64) {
        let mut shadow = vec![0; (size.min(SIZE) / 8) as usize];
        shadow.extend((!size.is_multiple_of(8)).then_some((size % 8) as u8));
        self.set_shadow(start, &shadow);
    }

    /// The first of these bytes that cannot be used.
    pub fn first_unusable(&self, start: u64, size: u64) -> Option<u64> {
        if !Self::contains(start) {
            return (size > 0).then_some(start);
        }
        let end = start + size.min(SIZE);
        let mut groups = (start / 8..).zip(self.shadow(start, end.div_ceil(8) - start / 8));
        let unusable = groups.find(|&(_, usable)| usable != 0)?;
        Some((unusable.0 * 8 + (unusable.1 as i8).max(0) as u64).max(start)).filter(|&address| address < end)
    }

    /// Takes the compiler's list of a file's variables, and forbids the gap after each.
    pub fn guard_globals(&mut self, list: u64, count: u64) {
        const MEMBERS: u64 = 8;
        for entry in (0..count.min(1 << 16)).map(|index| list.wrapping_add(index * MEMBERS * self.word)) {
            let [start, size, size_with_gap, name] = [0, 1, 2, 3].map(|index| self.member(entry, index));
            if Self::contains(start) {
                self.forbid(start, size_with_gap);
                self.allow(start, size);
                self.globals.insert(start, (size, name));
            }
        }
    }

    pub fn is_stack(address: u64) -> bool {
        (START..JIFFIES).contains(&address)
    }

    /// The name and the size of the variable that ends before an unusable address.
    pub fn variable_before(&self, address: u64) -> Option<(String, u64)> {
        if !Self::is_stack(address) {
            let (_, &(size, name)) = self.globals.range(..=address).next_back()?;
            return Some((self.text(name), size));
        }
        let bottom = address - (address - START) % STACK_SIZE;
        let shadow = self.shadow(bottom, (address - bottom) / 8 + 1);
        let last_mark = shadow.iter().rposition(|&byte| byte == FRAME_START)?;
        let first_mark = shadow[..last_mark].iter().rposition(|&byte| byte != FRAME_START).map_or(0, |other| other + 1);
        let frame = bottom + first_mark as u64 * 8;
        // A count, and then the offset, size, name's length and `name:line` of each variable.
        let description = self.text(self.member(frame, 1));
        let words: Vec<_> = description.split(' ').skip(1).collect();
        let (variables, _) = words.as_chunks::<4>();
        let is_before = |[offset, ..]: &&[&str; 4]| offset.parse().is_ok_and(|offset: u64| offset <= address - frame);
        let [_, size, _, name] = variables.iter().rfind(is_before).or(variables.first())?;
        Some((name.split(':').next()?.into(), size.parse().ok()?))
    }
}
