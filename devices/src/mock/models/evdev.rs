//! The kernel's input core: a queue of events for each reader, and the requests that describe a device.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::time::Duration;

use crate::backend::abi::{self, EV_ABS, EV_KEY, EV_SYN, evioc, put_u32};
use crate::mock::driver::{Argument, Context, File, Node, UPTIME_AT_START, errno};

const MAJOR: u32 = 13;
const FIRST_MINOR: u32 = 64;
const VERSION: u16 = 0x01;
const EVIOCSCLOCKID: u32 = 0x4004_45A0;
const KEY_BITMAP_BYTES: usize = 96;
const AXIS_BITMAP_BYTES: usize = 8;

/// A type, a code and a value.
pub type Event = (u16, u16, i32);

pub const REPORT: Event = (EV_SYN, abi::SYN_REPORT, 0);

pub fn node(number: u32) -> Node {
    let node = Node::character(format!("/dev/input/event{number}"), MAJOR, FIRST_MINOR + number);
    Node { is_removable: true, has_queue: true, ..node }
}

pub struct Queues {
    /// How many events the kernel keeps for one reader.
    pub capacity: usize,
    by_file: BTreeMap<i32, VecDeque<(Duration, Event)>>,
}

impl Queues {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, by_file: BTreeMap::new() }
    }

    pub fn open(&mut self, file: &File) {
        self.by_file.insert(file.id, VecDeque::new());
    }

    pub fn close(&mut self, file: &File) {
        self.by_file.remove(&file.id);
    }

    pub fn is_ready(&self, file: &File) -> bool {
        self.by_file.get(&file.id).is_some_and(|queue| !queue.is_empty())
    }

    /// Gives events to every reader. A queue that overflows is emptied and starts with `SYN_DROPPED`.
    pub fn deliver(&mut self, now: Duration, events: &[Event]) {
        for queue in self.by_file.values_mut() {
            for &event in events {
                if queue.len() + 1 >= self.capacity {
                    *queue = [(now, (EV_SYN, abi::SYN_DROPPED, 0))].into();
                }
                queue.push_back((now, event));
            }
        }
    }

    pub fn read(&mut self, file: &File, bytes: &mut [u8], context: &Context) -> io::Result<usize> {
        let queue = self.by_file.entry(file.id).or_default();
        let (word, length) = (file.word_size, abi::event_length(file.word_size));
        let count = queue.len().min(bytes.len() / length);
        if count == 0 {
            return Err(errno(if bytes.len() < length { libc::EINVAL } else { libc::EAGAIN }));
        }
        for (slot, (time, (kind, code, value))) in bytes.chunks_exact_mut(length).zip(queue.drain(..count)) {
            let time = if file.has_monotonic_times { UPTIME_AT_START + time } else { context.date_at(time) };
            slot.fill(0);
            put_u32(slot, 0, time.as_secs() as u32);
            put_u32(slot, word, time.subsec_micros());
            put_u32(slot, 2 * word, u32::from(code) << 16 | u32::from(kind));
            put_u32(slot, 2 * word + 4, value as u32);
        }
        Ok(count * length)
    }
}

/// What an input device says about itself.
pub struct Description<'a> {
    pub name: &'a str,
    pub keys: Vec<u16>,
    /// Each axis with its highest value.
    pub axes: &'a [(u16, i32)],
    /// The last value of each key and axis, by type and code.
    pub values: &'a BTreeMap<(u16, u16), i32>,
}

impl Description<'_> {
    pub fn ioctl(&self, file: &mut File, request: u32, argument: &mut dyn Argument) -> io::Result<usize> {
        if (request >> 8) as u8 != b'E' {
            return Err(errno(libc::EINVAL));
        } else if request == EVIOCSCLOCKID {
            let mut clock = [0; 4];
            argument.read(&mut clock)?;
            file.has_monotonic_times = i32::from_le_bytes(clock) != libc::CLOCK_REALTIME;
            return Ok(0);
        } else if request >> 31 == 0 {
            // Those that fill nothing, such as EVIOCGRAB.
            return Ok(0);
        }
        let (number, room) = (request as u16 & 0xFF, (request >> 16 & 0x3FFF) as usize);
        // Programs often give a bitmap's length in bits, and have room only for the bytes that the kernel fills.
        if let Some(mut bytes) = self.name_or_bitmap(number, file.word_size) {
            bytes.truncate(room);
            return argument.write(&bytes).map(|()| bytes.len());
        }
        let mut bytes = vec![0; room];
        let axis = number.wrapping_sub(evioc::ABS);
        match number {
            VERSION if room >= 4 => put_u32(&mut bytes, 0, 0x01_0001),
            evioc::MT_SLOTS if room >= 8 && self.highest(abi::ABS_MT_SLOT).is_some() => {
                argument.read(&mut bytes)?;
                let value = self.value(EV_ABS, abi::u16_at(&bytes, 0));
                put_u32(&mut bytes, 4, value as u32);
            }
            evioc::MT_SLOTS => return Err(errno(libc::EINVAL)),
            _ if axis < 0x40 && room >= 12 => {
                // The kernel keeps multitouch values in their slots, not here.
                put_u32(&mut bytes, 0, if axis < abi::ABS_MT_SLOT { self.value(EV_ABS, axis) as u32 } else { 0 });
                put_u32(&mut bytes, 8, self.highest(axis).unwrap_or(0) as u32);
            }
            _ => {}
        }
        argument.write(&bytes).map(|()| 0)
    }

    fn name_or_bitmap(&self, number: u16, word: usize) -> Option<Vec<u8>> {
        let keys = self.keys.iter().copied();
        Some(match number {
            evioc::NAME => self.name.bytes().chain([0]).collect(),
            evioc::KEYS => bitmap(KEY_BITMAP_BYTES, keys.filter(|&key| self.value(EV_KEY, key) != 0)),
            evioc::BITS => {
                let kinds = [(EV_SYN, true), (EV_KEY, !self.keys.is_empty()), (EV_ABS, !self.axes.is_empty())];
                bitmap(word, kinds.into_iter().filter(|&(_, is_sent)| is_sent).map(|(kind, _)| kind))
            }
            _ if number == evioc::BITS + EV_KEY => bitmap(KEY_BITMAP_BYTES, keys),
            _ if number == evioc::BITS + EV_ABS => bitmap(AXIS_BITMAP_BYTES, self.axes.iter().map(|&(code, _)| code)),
            evioc::PROPERTIES | 0x19..evioc::ABS => vec![0; word],
            _ => return None,
        })
    }

    fn value(&self, kind: u16, code: u16) -> i32 {
        self.values.get(&(kind, code)).copied().unwrap_or(0)
    }

    fn highest(&self, axis: u16) -> Option<i32> {
        self.axes.iter().find(|&&(code, _)| code == axis).map(|&(_, highest)| highest)
    }
}

fn bitmap(length: usize, numbers: impl Iterator<Item = u16>) -> Vec<u8> {
    let mut bytes = vec![0; length];
    for number in numbers {
        if let Some(byte) = bytes.get_mut(usize::from(number / 8)) {
            *byte |= 1 << (number % 8);
        }
    }
    bytes
}

/// The methods of `Driver` that only pass a call on to the field `queues`.
macro_rules! queue_methods {
    () => {
        fn open(&mut self, file: &mut File, _: &mut Context) -> io::Result<()> {
            self.queues.open(file);
            Ok(())
        }

        fn close(&mut self, file: &File, _: &mut Context) {
            self.queues.close(file);
        }

        fn read(&mut self, file: &mut File, bytes: &mut [u8], context: &mut Context) -> io::Result<usize> {
            self.queues.read(file, bytes, context)
        }

        fn write(&mut self, _: &mut File, bytes: &[u8], _: &mut Context) -> io::Result<usize> {
            Ok(bytes.len())
        }

        fn is_ready(&self, file: &File) -> bool {
            self.queues.is_ready(file)
        }
    };
}
pub(super) use queue_methods;
