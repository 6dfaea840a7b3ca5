//! `/dev/mem`: the registers as memory that a program maps. achro compares that memory with the board every 2 ms.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use achro_devices::mock::Severity;
use achro_devices::mock::driver::{Context, Driver, File, Mapping, Node, SharedMemory, errno, next_period};

use super::Board;
use crate::sync::lock;

const SAMPLE_PERIOD: Duration = Duration::from_millis(2);
const PAGE: usize = 4096;

pub struct DevMem {
    board: Arc<Mutex<Board>>,
    /// From the board's first register to its last.
    memory: Option<SharedMemory>,
    /// The registers of each mapped page, as they were last seen. A mapping outlives its file, so none is removed.
    pages: BTreeMap<u32, Vec<u8>>,
}

impl DevMem {
    pub fn new(board: Board) -> Self {
        Self { board: Arc::new(Mutex::new(board)), memory: None, pages: BTreeMap::new() }
    }

    pub fn board(&self) -> Arc<Mutex<Board>> {
        self.board.clone()
    }
}

impl Driver for DevMem {
    fn name(&self) -> &str {
        "mem"
    }

    fn nodes(&self) -> Vec<Node> {
        vec![Node::character("/dev/mem", 1, 1)]
    }

    fn read(&mut self, _: &mut File, _: &mut [u8], _: &mut Context) -> io::Result<usize> {
        Err(errno(libc::EFAULT))
    }

    fn write(&mut self, _: &mut File, _: &[u8], _: &mut Context) -> io::Result<usize> {
        Err(errno(libc::EFAULT))
    }

    fn map(&mut self, _: &File, offset: u64, length: usize, context: &mut Context) -> io::Result<Mapping> {
        let (blocks, (_, used)) = {
            let board = lock(&self.board);
            (board.blocks(), board.layout())
        };
        // An `off_t` of 32 bits is negative for the GEC6818's addresses.
        let start = offset as u32;
        let fits = |block: &std::ops::Range<u32>| block.contains(&start) && length <= (block.end - start) as usize;
        if !blocks.iter().any(fits) || !(start as usize).is_multiple_of(PAGE) {
            let known = blocks.iter().map(|block| format!("the {} bytes at {:#010x}", block.len(), block.start));
            let known = known.collect::<Vec<_>>().join(", ");
            let message = format!("mmap of {length} bytes at {start:#010x} from /dev/mem: the mock has only {known}");
            context.fault("address", Severity::Harmless, message);
            return Err(errno(libc::EINVAL));
        }
        let (first, end) = (blocks[0].start, blocks[blocks.len() - 1].end);
        let memory = self.memory.get_or_insert_with(|| SharedMemory::new((end - first) as usize, 0)).clone();
        for page in (start..start + length as u32).step_by(PAGE) {
            self.pages.entry(page).or_insert_with(|| vec![0; used as usize]);
        }
        self.tick(context);
        Ok(Mapping { memory, offset: (start - first) as usize })
    }

    fn is_optional(&self) -> bool {
        true
    }

    fn next_change(&self, now: Duration) -> Option<Duration> {
        self.memory.as_ref().map(|_| next_period(now, SAMPLE_PERIOD))
    }

    fn tick(&mut self, context: &mut Context) {
        let (Some(memory), mut board) = (&self.memory, lock(&self.board)) else { return };
        let (first, (size, _)) = (board.blocks()[0].start, board.layout());
        for (&page, seen) in &mut self.pages {
            let mut mapped = seen.clone();
            memory.read((page - first) as usize, &mut mapped);
            let registers = mapped.chunks(size as usize).zip(seen.chunks_mut(size as usize));
            for (address, (mapped, seen)) in (page..).step_by(size as usize).zip(registers) {
                if mapped != seen {
                    let value = mapped.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
                    board.write(address, size, value, context);
                }
                seen.copy_from_slice(&board.read(address, size, context).to_le_bytes()[..size as usize]);
                // The program may be writing meanwhile, so only what differs is stored.
                if mapped != seen {
                    memory.write((address - first) as usize, seen);
                }
            }
        }
        // Nothing shows whether the program has looked at an input.
        board.read_inputs.clear();
        board.show("through /dev/mem", context);
    }

    fn notice_input(&mut self, context: &mut Context) {
        self.tick(context);
    }
}
