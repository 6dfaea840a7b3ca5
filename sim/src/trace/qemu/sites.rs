//! The places in an ARM file where the number of a system call is loaded.

use std::fs::File;

use object::elf::{EM_ARM, FileHeader32, PF_X, PT_LOAD, SHF_EXECINSTR};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};
use object::{LittleEndian, ReadCache, ReadRef};

/// Compilers put other instructions between the load and the call, such as those of the stack protector.
const REACH: usize = 32;
/// No more than this is searched in one file.
const MOST_CODE: u64 = 128 << 20;

/// The offset of the number's byte, in each instruction that loads it for a system call.
pub fn find(file: &File, number: u8) -> Vec<u64> {
    find_in(&ReadCache::new(file), number)
}

fn find_in<'a>(data: impl ReadRef<'a>, number: u8) -> Vec<u64> {
    let (mut sites, mut budget) = (Vec::new(), MOST_CODE);
    for (start, length) in code_ranges(data).unwrap_or_default() {
        let Some(left) = budget.checked_sub(length) else { break };
        budget = left;
        let code = data.read_bytes_at(start, length).unwrap_or_default();
        let numbers = memchr::memchr_iter(number, code).filter(|&at| is_site(code, at));
        sites.extend(numbers.map(|at| start + at as u64));
    }
    sites
}

/// Sections tell code from constants. A file without them has only its segments.
fn code_ranges<'a>(data: impl ReadRef<'a>) -> Option<Vec<(u64, u64)>> {
    let (header, endian) = (FileHeader32::<LittleEndian>::parse(data).ok()?, LittleEndian);
    if header.e_machine(endian) != EM_ARM {
        return None;
    }
    let sections = header.section_headers(endian, data).unwrap_or_default();
    if !sections.is_empty() {
        let code = sections.iter().filter(|section| section.sh_flags(endian) & SHF_EXECINSTR != 0);
        return Some(code.filter_map(|section| section.file_range(endian)).collect());
    }
    let segments = header.program_headers(endian, data).ok()?.iter();
    let code = segments.filter(|segment| segment.p_type(endian) == PT_LOAD && segment.p_flags(endian) & PF_X != 0);
    Some(code.map(|segment| segment.file_range(endian)).collect())
}

fn is_site(code: &[u8], at: usize) -> bool {
    let (before, after) = code.split_at(at);
    let words = || after.as_chunks::<4>().0.iter().take(REACH);
    let halves = || after.as_chunks::<2>().0.iter().take(REACH);
    let has_thumb_svc = || halves().any(|half| *half == [0x00, 0xDF]);
    match (before, after) {
        _ if !at.is_multiple_of(2) => false,
        // ARM: mov r7, #N ... svc 0
        (_, [_, 0x70, 0xA0, 0xE3, ..]) => at.is_multiple_of(4) && words().any(|word| *word == [0, 0, 0, 0xEF]),
        // Thumb: mov.w r7, #N or movw r7, #N ... svc 0
        ([.., 0x4F, 0xF0] | [.., 0x40, 0xF2], [_, 0x07, ..]) => has_thumb_svc(),
        // Thumb: mov.w ip, #N ... bl __libc_do_syscall
        ([.., 0x4F, 0xF0] | [.., 0x40, 0xF2], [_, 0x0C, ..]) => {
            (1..REACH).filter_map(|step| call_target(code, at + 2 * step)).any(|target| is_do_syscall(code, target))
        }
        // Thumb: movs r7, #N ... svc 0
        (_, [_, 0x27, ..]) => has_thumb_svc(),
        _ => false,
    }
}

/// Where a Thumb `bl` at this offset leads; none for any other instruction.
fn call_target(code: &[u8], at: usize) -> Option<usize> {
    let &[a, b, c, d] = code.get(at..)?.first_chunk()?;
    let (first, second) = (u32::from(u16::from_le_bytes([a, b])), u32::from(u16::from_le_bytes([c, d])));
    if first & 0xF800 != 0xF000 || second & 0xD000 != 0xD000 {
        return None;
    }
    let sign = first >> 10 & 1;
    let [high, low] = [13, 11].map(|bit| !(second >> bit ^ sign) & 1);
    let bits = sign << 24 | high << 23 | low << 22 | (first & 0x3FF) << 12 | (second & 0x7FF) << 1;
    (at + 4).checked_add_signed(((bits << 7) as i32 >> 7) as isize)
}

/// push {r7, lr}; mov r7, ip; svc 0
fn is_do_syscall(code: &[u8], at: usize) -> bool {
    code.get(at..).is_some_and(|function| function.starts_with(&[0x80, 0xB5, 0x67, 0x46, 0x00, 0xDF]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// An ARM file whose one segment is this code, at offset 84.
    fn elf(code: &[u8]) -> Vec<u8> {
        let mut bytes = [&b"\x7fELF\x01\x01\x01"[..], &[0; 77], code].concat();
        for (offset, value) in
            [(18, 40), (28, 52), (42, 32), (44, 1), (52, 1), (56, 84), (68, code.len() as u8), (76, 5)]
        {
            bytes[offset] = value;
        }
        bytes
    }

    fn sites(halves: &[u16]) -> Vec<u64> {
        let code: Vec<_> = halves.iter().flat_map(|half| half.to_le_bytes()).collect();
        find_in(&elf(&code)[..], 54).into_iter().map(|site| site - 84).collect()
    }

    #[test]
    fn each_way_to_load_the_number_is_found() {
        assert_eq!(sites(&[0x7036, 0xE3A0, 0x0000, 0xEF00]), [0]);
        assert_eq!(sites(&[0xF04F, 0x0736, 0xDF00]), [2]);
        assert_eq!(sites(&[0x4600, 0x2736, 0x4611, 0xDF00]), [2]);
        // A call forwards, and one backwards.
        assert_eq!(sites(&[0xF04F, 0x0C36, 0xF000, 0xF801, 0x4770, 0xB580, 0x4667, 0xDF00]), [2]);
        assert_eq!(sites(&[0xB580, 0x4667, 0xDF00, 0xF04F, 0x0C36, 0xF7FF, 0xFFF9]), [8]);
    }

    #[test]
    fn the_number_54_for_another_purpose_is_left_alone() {
        assert_eq!(sites(&[0x7036, 0xE3A0, 0xFF1E, 0xE12F]), [0_u64; 0]);
        assert_eq!(sites(&[0x2736, 0x4770]), [0_u64; 0]);
        assert_eq!(sites(&[0xF04F, 0x0C36, 0xF000, 0xF800, 0x4770, 0xDF00]), [0_u64; 0]);
    }

    proptest! {
        #[test]
        fn a_damaged_file_gives_only_places_that_hold_the_number(
            code in prop::collection::vec(prop::sample::select(&[54_u8, 0x27, 0x0C, 0x4F, 0xF0, 0xF8, 0xDF, 0]), 0..99),
            changes in prop::collection::vec((0..84_usize, any::<u8>()), 0..4),
        ) {
            let mut bytes = elf(&code);
            changes.into_iter().for_each(|(offset, value)| bytes[offset] = value);
            prop_assert!(find_in(&bytes[..], 54).into_iter().all(|site| bytes[site as usize] == 54));
        }
    }
}
