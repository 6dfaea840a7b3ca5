//! The memory of a traced thread.

use std::io::{IoSlice, IoSliceMut};

use nix::errno::Errno;
use nix::sys::uio::{RemoteIoVec, process_vm_readv, process_vm_writev};
use nix::unistd::Pid;

/// Fills as much of `bytes` as is mapped.
pub fn read_some(id: Pid, address: u64, bytes: &mut [u8]) -> nix::Result<usize> {
    let span = RemoteIoVec { base: address as usize, len: bytes.len() };
    process_vm_readv(id, &mut [IoSliceMut::new(bytes)], &[span])
}

pub fn read(id: Pid, address: u64, length: usize) -> nix::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    (read_some(id, address, &mut bytes)? == length).then_some(bytes).ok_or(Errno::EFAULT)
}

pub fn read_words<const COUNT: usize>(id: Pid, address: u64) -> nix::Result<[u64; COUNT]> {
    let bytes = read(id, address, 8 * COUNT)?;
    Ok(std::array::from_fn(|index| u64::from_ne_bytes(bytes.as_chunks().0[index])))
}

pub fn write(id: Pid, address: u64, bytes: &[u8]) -> nix::Result<()> {
    let span = RemoteIoVec { base: address as usize, len: bytes.len() };
    let count = process_vm_writev(id, &[IoSlice::new(bytes)], &[span])?;
    (count == bytes.len()).then_some(()).ok_or(Errno::EFAULT)
}

pub fn bytes_of(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_ne_bytes()).collect()
}
