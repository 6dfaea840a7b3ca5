//! Reading and writing a device.

use nix::errno::Errno;

use super::outcome;
use crate::linux::world::World;
use crate::linux::world::open_files::OpenFile;
use crate::linux::world::pipe::errno;
use crate::modules::Operation;
use crate::trace::thread::{Reply, Thread};

/// More than all the video memory.
const LONGEST: usize = 32 << 20;
const MOST_SEGMENTS: u64 = 1024;
/// No FPGA driver holds more.
const REGISTER_BYTES: usize = 32;
/// A read of this many bytes comes from `cat` or from stdio's buffer.
const DUMP: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub vectored: bool,
    pub positioned: bool,
}

pub fn answer(
    world: &World,
    thread: &mut Thread,
    file: &mut OpenFile,
    direction: Direction,
    shape: Shape,
) -> nix::Result<Reply> {
    let [_, address, count, offset, ..] = thread.call.arguments;
    file.raw.set_word_size(if thread.is_emulated { 4 } else { size_of::<libc::c_long>() });
    let segments = if shape.vectored { segments(thread, address, count)? } else { vec![(address, count)] };
    let earlier_position = (shape.positioned && offset as i64 >= 0).then(|| file.raw.position());
    if earlier_position.is_some() {
        file.raw.set_position(offset as usize);
    }
    let moved = each_segment(&segments, |address, length| match (direction, file.raw.node().register_count) {
        (Direction::Write, _) => write(thread, file, address, length),
        (Direction::Read, Some(registers)) => read_registers(thread, file, address, length, registers),
        (Direction::Read, None) => read(thread, file, address, length),
    });
    if let Some(position) = earlier_position {
        file.raw.set_position(position);
    }
    let node = file.raw.node();
    match (direction, moved) {
        // A read of the switches changes nothing, and most programs do little else.
        (Direction::Read, Ok(count)) if node.register_count.is_some() => Ok(Reply::Polled(Some(count as i64))),
        // Drawing and reading a stream get somewhere, however long they go on.
        (_, Ok(1..)) if file.is_memory() || (direction == Direction::Read && node.length.is_none()) => {
            Ok(outcome::reply(world, file, moved, Reply::Return))
        }
        _ => Ok(outcome::reply(world, file, moved, outcome::polled)),
    }
}

/// A module gets only the first segment, which is a short transfer to the program.
pub fn for_module(thread: &Thread, direction: Direction, shape: Shape) -> nix::Result<Operation> {
    let [_, address, count, offset, ..] = thread.call.arguments;
    let first =
        if shape.vectored { segments(thread, address, count)?.first().copied() } else { Some((address, count)) };
    let (address, length) = first.unwrap_or_default();
    let operation = if direction == Direction::Read { Operation::Read } else { Operation::Write };
    let position = (shape.positioned && offset as i64 >= 0).then_some(offset);
    Ok(operation(address.saturating_sub(super::modules::base(thread)), length, position))
}

/// The addresses and lengths in an array of `iovec`.
fn segments(thread: &Thread, address: u64, count: u64) -> nix::Result<Vec<(u64, u64)>> {
    if count > MOST_SEGMENTS {
        return Err(Errno::EINVAL);
    }
    let word = |index: u64| thread.read_word(address.wrapping_add(8 * index));
    let all: nix::Result<Vec<_>> = (0..count).map(|index| Ok((word(2 * index)?, word(2 * index + 1)?))).collect();
    Ok(all?.into_iter().filter(|&(_, length)| length > 0).collect())
}

/// The drivers have no vectored calls, so the kernel makes one transfer for each segment.
fn each_segment(
    segments: &[(u64, u64)],
    mut transfer: impl FnMut(u64, usize) -> nix::Result<usize>,
) -> nix::Result<usize> {
    let mut total = 0;
    for &(address, length) in segments {
        match transfer(address, (length as usize).min(LONGEST)) {
            Ok(count) if count == length as usize => total += count,
            Ok(count) => return Ok(total + count),
            Err(errno) => return if total > 0 { Ok(total) } else { Err(errno) },
        }
    }
    Ok(total)
}

fn write(thread: &Thread, file: &OpenFile, address: u64, length: usize) -> nix::Result<usize> {
    let mut bytes = vec![0; length];
    let mapped = thread.read_some(address, &mut bytes)?;
    // An FPGA driver is judged by the length that was asked for, even if that runs out of the program's memory.
    let count = if file.raw.node().register_count.is_some() { length } else { mapped };
    let lacking = file.raw.node().register_count.and_then(|count| count.checked_sub(length)).filter(|&count| count > 0);
    let beyond = lacking.and_then(|count| thread.read(address + length as u64, count).ok());
    file.raw.set_writer(thread.id.as_raw() as u32, beyond.unwrap_or_default());
    file.raw.write(&bytes[..count]).map_err(errno)
}

fn read(thread: &Thread, file: &mut OpenFile, address: u64, length: usize) -> nix::Result<usize> {
    let mut bytes = vec![0; length];
    let count = file.raw.read(&mut bytes).map_err(errno)?;
    thread.write(address, &bytes[..count]).and(Ok(count))
}

fn read_registers(
    thread: &Thread,
    file: &mut OpenFile,
    address: u64,
    length: usize,
    registers: usize,
) -> nix::Result<usize> {
    let mut bytes = vec![0; length];
    // The driver leaves the rest of a long buffer as it is.
    let mapped =
        if length > registers { thread.read_some(address, &mut bytes[..length.min(REGISTER_BYTES)])? } else { length };
    let count = file.raw.read(&mut bytes).map_err(errno)?;
    thread.write(address, &bytes[..mapped])?;
    if length < DUMP {
        return Ok(count);
    }
    // On a kit, such a reader would crash the kernel or never end. Here it gets the registers, and then the end.
    file.was_dumped = !file.was_dumped;
    Ok(if file.was_dumped { registers } else { 0 })
}
