//! The I/O board's LEDs on a kit whose bus is in physical memory, so that `/dev/mem` reaches them too.

use std::io;
use std::time::Duration;

use super::fpga::Fpga;
use super::io_board::Leds;
use crate::mock::Severity;
use crate::mock::driver::{Context, Driver, File, Mapping, Node, Reading, SharedMemory, errno, next_period};

const BUS_ADDRESS: u64 = 0x0800_0000;
const BUS_LENGTH: usize = 4096;
const LED_OFFSET: usize = 0x16;
/// The place of `/dev/mem` among the nodes.
const MEM: usize = 1;
const SAMPLE_PERIOD: Duration = Duration::from_millis(2);

pub struct MappedLeds {
    leds: Fpga<Leds>,
    bus: SharedMemory,
    /// A mapping outlives its file, so this stays set.
    is_mapped: bool,
}

impl Default for MappedLeds {
    fn default() -> Self {
        Self { leds: Fpga::default(), bus: SharedMemory::new(BUS_LENGTH, 0), is_mapped: false }
    }
}

impl Driver for MappedLeds {
    fn name(&self) -> &str {
        self.leds.name()
    }

    fn nodes(&self) -> Vec<Node> {
        [self.leds.nodes(), vec![Node::character("/dev/mem", 1, 1)]].concat()
    }

    fn read(&mut self, file: &mut File, bytes: &mut [u8], context: &mut Context) -> io::Result<usize> {
        if file.node == MEM { Err(errno(libc::EFAULT)) } else { self.leds.read(file, bytes, context) }
    }

    fn write(&mut self, file: &mut File, bytes: &[u8], context: &mut Context) -> io::Result<usize> {
        if file.node == MEM {
            return Err(errno(libc::EFAULT));
        }
        let count = self.leds.write(file, bytes, context)?;
        self.bus.write(LED_OFFSET, &self.leds.registers);
        Ok(count)
    }

    fn map(&mut self, file: &File, offset: u64, length: usize, context: &mut Context) -> io::Result<Mapping> {
        if file.node != MEM {
            return Err(errno(libc::ENODEV));
        } else if offset != BUS_ADDRESS || length > BUS_LENGTH {
            let model = format!("the mock has only the {BUS_LENGTH} bytes at {BUS_ADDRESS:#010x}");
            let message = format!("mmap of {length} bytes at {offset:#010x} from /dev/mem: {model}");
            context.fault("address", Severity::Harmless, message);
            return Err(errno(libc::EINVAL));
        }
        self.is_mapped = true;
        Ok(Mapping { memory: self.bus.clone(), offset: 0 })
    }

    fn set_reading(&mut self, bytes: &[u8]) {
        self.leds.set_reading(bytes);
        self.bus.write(LED_OFFSET, &self.leds.registers);
    }

    fn readings(&self) -> Vec<Reading> {
        self.leds.readings()
    }

    fn next_change(&self, now: Duration) -> Option<Duration> {
        self.is_mapped.then(|| next_period(now, SAMPLE_PERIOD))
    }

    fn tick(&mut self, context: &mut Context) {
        let mut mask = [0];
        self.bus.read(LED_OFFSET, &mut mask);
        if self.leds.registers != mask {
            self.leds.registers = mask.into();
            context.log("write", &mask, format!("{}, through /dev/mem", super::led_reading(8, mask[0]).meaning));
        }
    }
}
