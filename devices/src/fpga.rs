//! What the Achro-EM's eight drivers share: one transfer of a fixed length, on a bus without a lock.

use std::sync::Arc;

use crate::backend::{Access, Backend, Entry, Node, Stop};
use crate::{Device, Error, ErrorKind, Result};

const SETUP: &str = "Run `sudo achro setup`.";

pub(crate) struct Driver {
    pub device: Device,
    /// As `/proc/devices` lists it. The node is `/dev/NAME`, and the module `NAME_driver.ko`.
    pub name: &'static str,
    pub major: u32,
    pub length: usize,
    pub readable: bool,
    pub writable: bool,
}

const fn driver(device: Device, name: &'static str, major: u32, length: usize, access: Access) -> Driver {
    let (readable, writable) = (!matches!(access, Access::Write), !matches!(access, Access::Read));
    Driver { device, name, major, length, readable, writable }
}

/// In the order of [`Device`].
pub(crate) static DRIVERS: [Driver; 8] = [
    driver(Device::Dot, "fpga_dot", 262, 10, Access::Write),
    driver(Device::Lcd, "fpga_text_lcd", 263, 32, Access::Write),
    driver(Device::Switches, "fpga_push_switch", 265, 9, Access::Read),
    driver(Device::Fnd, "fpga_fnd", 261, 4, Access::ReadWrite),
    driver(Device::Leds, "fpga_led", 260, 1, Access::ReadWrite),
    driver(Device::Buzzer, "fpga_buzzer", 264, 1, Access::ReadWrite),
    driver(Device::Dip, "fpga_dip_switch", 266, 1, Access::Read),
    driver(Device::Motor, "fpga_step_motor", 267, 3, Access::Write),
];

impl Driver {
    pub fn path(&self) -> String {
        format!("/dev/{}", self.name)
    }

    /// The major number under which the kernel has this driver, if it is loaded.
    pub fn loaded_major(&self, backend: &Backend) -> Option<u32> {
        loaded_drivers(backend).into_iter().find(|(_, name)| name == self.name).map(|(major, _)| major)
    }

    /// Opens the node only if it leads to this driver: courses reuse the majors for drivers with other protocols.
    pub fn open(&self, backend: &Backend) -> Result<Node> {
        let path = self.path();
        let Some(major) = self.loaded_major(backend) else {
            let message =
                format!("The driver {0} is not loaded. Run `sudo achro setup` where {0}_driver.ko is.", self.name);
            return Err(Error::new(ErrorKind::DriverNotLoaded, message));
        };
        let (kind, problem) = match backend.os().entry(&path) {
            Ok(Entry::Character { major: found }) if found != major => {
                (ErrorKind::WrongMajor, format!("has major {found}, but its driver has {major}"))
            }
            Ok(Entry::Other) => (ErrorKind::WrongMajor, "is an ordinary file, not a device node".to_owned()),
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
                (ErrorKind::NodeMissing, "is missing, though its driver is loaded".to_owned())
            }
            _ => match Node::open(backend, &path, if self.writable { Access::Write } else { Access::Read }, SETUP) {
                // Unlike `chmod`, set-up opens all eight nodes to everyone.
                Err(error) if error.kind() == ErrorKind::NoPermission => {
                    (ErrorKind::NoPermission, "cannot be opened: this user has no permission".to_owned())
                }
                opened => return opened,
            },
        };
        Err(Error::new(kind, format!("{path} {problem}. {SETUP}")))
    }
}

/// The major number and the name of each character driver in the kernel.
pub(crate) fn loaded_drivers(backend: &Backend) -> Vec<(u32, String)> {
    let listing = backend.os().read_file("/proc/devices").unwrap_or_default();
    let driver = |line: &str| {
        let (major, name) = line.trim().split_once(' ')?;
        Some((major.parse().ok()?, name.trim().to_owned()))
    };
    listing.lines().take_while(|line| !line.starts_with("Block")).filter_map(driver).collect()
}

fn on_bus(node: &Node, mut transfer: impl FnMut() -> Result<()>) -> Result<()> {
    let mut result = Ok(());
    node.backend.os().with_bus(&mut || result = transfer());
    result
}

/// A device that is read, `LENGTH` bytes at a time.
pub(crate) struct Input<const LENGTH: usize>(Node);

impl<const LENGTH: usize> Input<LENGTH> {
    pub fn open(backend: &Backend, device: Device) -> Result<Self> {
        let driver = &DRIVERS[device as usize];
        debug_assert!(driver.readable && driver.length == LENGTH);
        driver.open(backend).map(Self)
    }

    pub fn read(&self) -> Result<[u8; LENGTH]> {
        // Room for the rebuilt switch driver, which has 13 bytes to give.
        let mut room = [0; 16];
        on_bus(&self.0, || self.0.read(&mut room[..LENGTH]).map(drop))?;
        Ok(std::array::from_fn(|i| room[i]))
    }

    pub fn backend(&self) -> &Backend {
        &self.0.backend
    }
}

/// A device that is written. It skips a write that changes nothing.
pub(crate) struct Output {
    port: Arc<Port>,
    shown: Vec<u8>,
}

struct Port {
    node: Node,
    driver: &'static Driver,
}

impl Output {
    pub fn open(backend: &Backend, device: Device) -> Result<Self> {
        let driver = &DRIVERS[device as usize];
        Ok(Self { port: backend.register(Port { node: driver.open(backend)?, driver }), shown: Vec::new() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        debug_assert_eq!(bytes.len(), self.port.driver.length);
        if self.shown != bytes {
            self.shown.clear();
            self.backend().unless_stopped(|| self.port.write(bytes))?;
            self.shown.extend(bytes);
        }
        Ok(())
    }

    pub fn backend(&self) -> &Backend {
        &self.port.node.backend
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // Closing resets nothing. After a failed write the state is unknown, so only a known "off" is left alone.
        if self.shown.first() != Some(&0) {
            let _ = self.backend().unless_stopped(|| {
                self.port.stop(false);
                Ok(())
            });
        }
    }
}

impl Port {
    fn write(&self, bytes: &[u8]) -> Result<()> {
        on_bus(&self.node, || self.node.write(bytes))
    }
}

impl Stop for Port {
    fn stop(&self, blank: bool) {
        let idle = match self.driver.device {
            Device::Buzzer | Device::Motor => 0,
            _ if !blank => return,
            Device::Lcd => b' ',
            _ => 0,
        };
        let _ = self.write(&[idle; 32][..self.driver.length]);
    }
}
