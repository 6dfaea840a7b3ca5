//! The buffers that a program maps, and their way between it and the camera.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use crate::mock::driver::{Mapping, SharedMemory, UPTIME_AT_START, errno};

use super::v4l2::{FIELD_NONE, Fields, VIDEO_CAPTURE};

const MOST_BUFFERS: u32 = 32;
const PAGE: usize = 4096;
const FLAG_MAPPED: u32 = 1;
const FLAG_QUEUED: u32 = 2;
const FLAG_DONE: u32 = 4;

#[derive(Clone, Copy, Default)]
struct Buffer {
    is_mapped: bool,
    used: u32,
    sequence: u32,
    time: Duration,
}

pub struct Buffers {
    /// The id of the file that asked for them.
    pub owner: i32,
    memory: SharedMemory,
    /// Of each.
    length: usize,
    all: Vec<Buffer>,
    queued: VecDeque<usize>,
    done: VecDeque<usize>,
}

impl Buffers {
    pub fn new(owner: i32, count: u32, length: u32) -> Self {
        let (all, length) = (vec![Buffer::default(); count.min(MOST_BUFFERS) as usize], length as usize);
        let memory = SharedMemory::new(all.len() * length.next_multiple_of(PAGE), 0);
        Self { owner, memory, length, all, queued: VecDeque::new(), done: VecDeque::new() }
    }

    pub fn count(&self) -> u32 {
        self.all.len() as u32
    }

    fn stride(&self) -> usize {
        self.length.next_multiple_of(PAGE)
    }

    pub fn map(&mut self, offset: u64, length: usize) -> io::Result<Mapping> {
        let (offset, stride) = (offset as usize, self.stride());
        let buffer = self.all.get_mut(offset / stride).filter(|_| offset % stride == 0 && length <= stride);
        buffer.ok_or(errno(libc::EINVAL))?.is_mapped = true;
        Ok(Mapping { memory: self.memory.clone(), offset })
    }

    pub fn describe(&self, index: usize, fields: &mut Fields) -> io::Result<()> {
        let buffer = self.all.get(index).ok_or(errno(libc::EINVAL))?;
        let flags = FLAG_MAPPED * u32::from(buffer.is_mapped)
            + FLAG_QUEUED * u32::from(self.queued.contains(&index))
            + FLAG_DONE * u32::from(self.done.contains(&index));
        fields.clear_from(0);
        fields.put(0, &[index as u32, VIDEO_CAPTURE, buffer.used, flags, FIELD_NONE]);
        fields.put_buffer_tail(
            UPTIME_AT_START + buffer.time,
            buffer.sequence,
            (index * self.stride()) as u32,
            self.length as u32,
        );
        Ok(())
    }

    pub fn queue(&mut self, index: usize) -> io::Result<()> {
        if index >= self.all.len() || self.queued.contains(&index) || self.done.contains(&index) {
            return Err(errno(libc::EINVAL));
        }
        self.queued.push_back(index);
        Ok(())
    }

    pub fn has_room(&self) -> bool {
        !self.queued.is_empty()
    }

    pub fn fill(&mut self, frame: &[u8], sequence: u32, time: Duration) {
        let Some(index) = self.queued.pop_front() else { return };
        let frame = &frame[..frame.len().min(self.length)];
        self.memory.write(index * self.stride(), frame);
        self.all[index] = Buffer { used: frame.len() as u32, sequence, time, ..self.all[index] };
        self.done.push_back(index);
    }

    pub fn has_frame(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn take(&mut self) -> Option<usize> {
        self.done.pop_front()
    }

    pub fn return_all(&mut self) {
        self.queued.clear();
        self.done.clear();
    }
}
