//! Whether the Achro-EM's bus is alive. Its module loads even without its GPIO pins, and says so only in the log.

use crate::backend::Backend;
use crate::{Error, ErrorKind};

pub(super) const INTERFACE: &str = "fpga_interface";
/// The module logs this at each load and unload.
const LOADING: &str = "module: iom_fpga_itf_";
/// The kernel's `EPROBE_DEFER`, its answer for a GPIO number that no controller has.
const NO_SUCH_GPIO: &str = "-517";

pub(super) fn has_interface(backend: &Backend) -> bool {
    let listing = backend.os().read_file("/proc/modules").unwrap_or_default();
    listing.lines().any(|line| line.starts_with(INTERFACE))
}

pub(super) enum Bus {
    Alive,
    /// With the reason and the remedy.
    Dead(String),
    /// With what is wrong with the kernel's log.
    Unknown(&'static str),
}

pub(super) fn state(backend: &Backend) -> Bus {
    if !has_interface(backend) {
        return Bus::Alive;
    }
    let Ok(log) = backend.os().kernel_log() else { return Bus::Unknown("unreadable") };
    match explain(&log) {
        Some(message) => Bus::Dead(message),
        None if log.contains(LOADING) => Bus::Alive,
        // The drivers log each byte, so a minute of polling pushes the evidence out.
        None => Bus::Unknown("overwritten"),
    }
}

pub(super) fn dead_bus(message: &str) -> Error {
    Error::new(ErrorKind::Io, message)
}

fn explain(log: &str) -> Option<String> {
    // Only what follows the last load counts.
    let mut recent = log.lines().rev().take_while(|line| !line.contains(LOADING));
    let (pins, code) = recent.find_map(|line| line.split_once("Unable to request ")?.1.split_once(" GPIOs: "))?;
    let remedy = if code.trim() == NO_SUCH_GPIO {
        "Raspberry Pi kernels from 6.6 number the pins from 512. Start a kernel up to 6.1, or add 512 to each pin \
         number in the module's source and build it again."
    } else {
        "Another driver has the pins. Turn off SPI, I2C, 1-Wire and the serial port with `sudo raspi-config`, and \
         reboot."
    };
    let (pins, code) = (pins.escape_debug(), code.trim().escape_debug());
    Some(format!("The FPGA bus is dead: the kernel's log says \"Unable to request {pins} GPIOs: {code}\".\n{remedy}"))
}

#[cfg(test)]
mod tests {
    use super::explain;

    const LOAD: &str = "<4>[    9.1] init module: iom_fpga_itf_init\n";
    const UNLOAD: &str = "<4>[   20.5] exit module: iom_fpga_itf_exit\n";
    const NUMBERS: &str = "<3>[    9.2] Unable to request address GPIOs: -517\n";
    const TAKEN: &str = "<3>[    9.2] Unable to request data GPIOs: -16\n";
    const TRAFFIC: &str = "<4>[   11.0] FPGA READ: address = 0x50, data = 0x0 \n";

    #[test]
    fn each_cause_has_its_remedy() {
        assert!(explain(&[LOAD, NUMBERS, TRAFFIC].concat()).unwrap().contains("from 512"));
        assert!(explain(&[LOAD, TAKEN].concat()).unwrap().contains("Turn off SPI"));
    }

    #[test]
    fn only_the_last_load_counts() {
        assert_eq!(explain(&[LOAD, NUMBERS, UNLOAD, LOAD, TRAFFIC].concat()), None);
        assert_eq!(explain("<3>[ 1.0] mmc0: Unable to request IRQ 7\n"), None);
    }
}
