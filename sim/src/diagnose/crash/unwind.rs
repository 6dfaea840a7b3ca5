//! The calls that led an x86-64 thread to where it is, from its files' unwinding tables.

use addr2line::gimli::{
    BaseAddresses, CfaRule, EhFrame, LittleEndian, RegisterRule, UnwindContext, UnwindSection, X86_64,
};

use super::image::Image;
use crate::trace::thread::Thread;

/// A crash in the C library is only a few calls below the program's own code.
const MOST_FRAMES: usize = 16;

#[derive(Clone, Copy)]
struct Frame {
    counter: u64,
    stack: u64,
    base: u64,
}

pub fn frames(thread: &Thread) -> Vec<u64> {
    let registers = thread.registers();
    let first = Frame { counter: registers.counter(), stack: registers.stack(), base: registers.frame_pointer() };
    std::iter::successors(Some(first), |&frame| caller(thread, frame))
        .take(MOST_FRAMES)
        .map(|frame| frame.counter)
        .collect()
}

fn caller(thread: &Thread, frame: Frame) -> Option<Frame> {
    let image = Image::at(thread, frame.counter)?;
    let (start, bytes) = image.section(".eh_frame")?;
    let (table, bases) = (EhFrame::new(bytes, LittleEndian), BaseAddresses::default().set_eh_frame(start));
    let (mut context, address) = (UnwindContext::new(), frame.counter.wrapping_sub(image.bias));
    let row = table.unwind_info_for_address(&bases, &mut context, address, EhFrame::cie_from_offset).ok()?;
    let stack = match *row.cfa() {
        CfaRule::RegisterAndOffset { register: X86_64::RSP, offset } => frame.stack.wrapping_add_signed(offset),
        CfaRule::RegisterAndOffset { register: X86_64::RBP, offset } => frame.base.wrapping_add_signed(offset),
        _ => return None,
    };
    let saved = |register| match row.register(register) {
        RegisterRule::Offset(offset) => thread.read_word(stack.wrapping_add_signed(offset)).ok(),
        _ => None,
    };
    // A return address is just after its call, and may belong to the next line.
    Some(Frame { counter: saved(X86_64::RA)?.checked_sub(1)?, stack, base: saved(X86_64::RBP).unwrap_or(frame.base) })
}
