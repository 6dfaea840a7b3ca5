//! The calls that led an ARM program to a crash.
//!
//! The C library has no unwinding tables for `abort`. So the stack is searched for the return from a call that aborts.

use super::image::Image;
use crate::trace::qemu::GUEST_BASE;
use crate::trace::qemu::cpu::Cpu;
use crate::trace::thread::Thread;

const STACK_BYTES: usize = 4096;
/// Parts of functions' names. The first never return, so an earlier call cannot have left their address on the stack.
const ABORTING: [&[&str]; 2] = [&["abort", "assert", "chk_fail"], &["free", "alloc", "fclose", "_chk"]];

/// The address of the instruction, and then one inside a call that led to it.
pub fn frames(thread: &Thread, signal: i32) -> Vec<u64> {
    let is_running = |cpu: &Cpu| Image::at(thread, cpu.counter_and_link()[0]).is_some();
    let Some(cpu) = Cpu::find(thread, is_running) else { return Vec::new() };
    let [counter, link] = cpu.counter_and_link();
    let caller = if signal == libc::SIGABRT { aborting_call(thread, cpu.stack()) } else { None };
    vec![counter, caller.unwrap_or(link - 2)]
}

fn aborting_call(thread: &Thread, stack: u64) -> Option<u64> {
    let mut bytes = [0; STACK_BYTES];
    let length = thread.read_some(stack, &mut bytes).ok()?;
    let describe = |address| Some(Image::at(thread, address)?.describe(address));
    let own_call = |&word| {
        let address = u32::from_le_bytes(word);
        let (inside, callee) = (GUEST_BASE + u64::from(address.checked_sub(3)?), callee(thread, address)?);
        describe(inside).filter(|place| place.is_own)?;
        let callee = describe(GUEST_BASE + u64::from(behind_stub(thread, callee).unwrap_or(callee) & !1))?;
        (!callee.is_own).then_some((inside, callee.function))
    };
    let calls: Vec<_> = bytes[..length].as_chunks().0.iter().filter_map(own_call).collect();
    let call_of = |parts: &[&str]| calls.iter().find(|(_, name)| parts.iter().any(|part| name.contains(part)));
    ABORTING.into_iter().find_map(call_of).map(|&(address, _)| address)
}

fn word(thread: &Thread, address: u32) -> Option<u32> {
    Some(u32::from_le_bytes(thread.read(GUEST_BASE + u64::from(address), 4).ok()?.try_into().ok()?))
}

/// Where the `bl` or `blx` before a return address leads. An odd address is one in Thumb code.
fn callee(thread: &Thread, address: u32) -> Option<u32> {
    let next = address & !1;
    let code = word(thread, next.checked_sub(4)?)?;
    if address == next {
        let is_call = code >> 24 & 0xF == 0xB || code >> 25 == 0x7D;
        let halfword = if code >> 28 == 0xF { code >> 23 & 2 } else { 0 };
        return is_call.then(|| (next.wrapping_add(4 + halfword)).wrapping_add_signed((code << 8) as i32 >> 6));
    }
    let (high, low) = (code & 0xFFFF, code >> 16);
    let sign = high >> 10 & 1;
    let [first, second] = [13, 11].map(|bit| !(low >> bit ^ sign) & 1);
    let offset = sign << 24 | first << 23 | second << 22 | (high & 0x3FF) << 12 | (low & 0x7FF) << 1;
    let base = if low & 0x1000 == 0 { next & !3 } else { next };
    (high >> 11 == 0x1E && low >> 14 == 3).then(|| base.wrapping_add_signed((offset << 7) as i32 >> 7))
}

/// Where an entry of the PLT leads: `add ip, pc, #a`, `add ip, ip, #b` and `ldr pc, [ip, #c]!`.
fn behind_stub(thread: &Thread, stub: u32) -> Option<u32> {
    let operand = |index: u32, opcode| word(thread, stub.checked_add(4 * index)?).filter(|code| code >> 12 == opcode);
    let rotated = |code: u32| (code & 0xFF).rotate_right(2 * (code >> 8 & 0xF));
    let parts = [8, rotated(operand(0, 0xE28FC)?), rotated(operand(1, 0xE28CC)?), operand(2, 0xE5BCF)? & 0xFFF];
    word(thread, parts.into_iter().fold(stub, u32::wrapping_add))
}
