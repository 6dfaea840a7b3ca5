//! What all of the kernel's input devices share: their nodes, their capabilities and their queues.

use super::decode::InputEvent;
use crate::Result;
use crate::backend::abi::{self, evioc};
use crate::backend::{Backend, Node};

pub(super) const DIRECTORY: &str = "/dev/input";
/// Bounds one poll, so that a device that never stops sending cannot block its program.
const READS_PER_POLL: usize = 64;

/// The paths from `event0` to the highest one that exists.
pub(crate) fn event_paths(backend: &Backend) -> impl Iterator<Item = String> + use<> {
    let names = backend.os().list(DIRECTORY);
    let numbers = names.iter().filter_map(|name| name.strip_prefix("event")?.parse().ok());
    let last = numbers.fold(0_u32, u32::max).min(1023);
    (0..=last).map(|number| format!("{DIRECTORY}/event{number}"))
}

/// One of evdev's read requests.
pub(crate) fn query<const LENGTH: usize>(node: &Node, number: u16) -> Result<[u8; LENGTH]> {
    node.query(evioc::read(number, LENGTH))
}

/// Reads whole events from a node.
#[derive(Default)]
pub(crate) struct EventQueue {
    /// The start of an event whose end has not come yet.
    partial: Vec<u8>,
}

impl EventQueue {
    pub fn read(&mut self, node: &Node) -> Result<Vec<InputEvent>> {
        let mut buffer = [0; 16 * 24 * 2];
        for _ in 0..READS_PER_POLL {
            match node.read_available(&mut buffer)? {
                0 => break,
                count => self.partial.extend(&buffer[..count.min(buffer.len())]),
            }
        }
        Ok(InputEvent::take_whole(&mut self.partial, abi::event_length(node.backend.os().word_size())))
    }
}
