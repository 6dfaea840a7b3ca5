//! The state of each device, found without a single transfer.

use std::fmt;

use super::bus::{self, Bus};
use super::{Board, BoardKind};
use crate::fpga::DRIVERS;
use crate::keys;
use crate::media;
use crate::screen::geometry::Geometry;
use crate::serial::port_names;
use crate::toggle::{BEEP_NODE, Line, led_paths};
use crate::touch::Mice;
use crate::touch::decode::Protocol;
use crate::touch::panel::Panel;
use crate::{Device, Error, ErrorKind, Orientation, Result, screen};

/// Whether a device can be used, and what is known about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Diagnosis {
    /// Which device this is about.
    pub device: Device,
    /// Its file, or where that was looked for.
    pub path: String,
    /// What opening it would give. With none, it is ready, unless the fact `kernel_log` says why a dead FPGA bus could
    /// not be ruled out.
    pub error: Option<Error>,
    /// Facts by name, such as a screen's `width`, or the `pid` and `process` that keep a device busy.
    pub details: Vec<(&'static str, Detail)>,
}

/// One fact in a [`Diagnosis`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// A size, a limit or an id.
    Number(i64),
    /// A name or a path.
    Text(String),
}

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl Diagnosis {
    /// The fact of that name, if there is one.
    pub fn detail(&self, name: &str) -> Option<&Detail> {
        self.details.iter().find(|(other, _)| *other == name).map(|(_, detail)| detail)
    }

    fn is_absent(&self) -> bool {
        self.error.as_ref().is_some_and(|error| error.kind() == ErrorKind::DriverNotLoaded)
    }

    fn number(&mut self, name: &'static str, number: impl TryInto<i64>) {
        if let Ok(number) = number.try_into() {
            self.details.push((name, Detail::Number(number)));
        }
    }

    fn text(&mut self, name: &'static str, text: &str) {
        self.details.push((name, Detail::Text(text.to_owned())));
    }
}

impl Board {
    /// Examines each device that this kind of board has, and any port, camera or sound card. It opens them for a moment, and neither reads nor writes.
    ///
    /// ```
    /// use achro_devices::{Board, Device, ErrorKind, mock::MockKit};
    ///
    /// let kit = MockKit::achro_em().without_node(Device::Dot);
    /// let dot = &Board::detect(kit.backend())?.diagnose()[0];
    /// assert_eq!(dot.error.as_ref().map(|error| error.kind()), Some(ErrorKind::NodeMissing));
    /// # Ok::<(), achro_devices::Error>(())
    /// ```
    pub fn diagnose(&self) -> Vec<Diagnosis> {
        let bus = bus::state(&self.backend);
        let diagnose = |&device| {
            let mut found = Diagnosis { device, path: String::new(), error: None, details: Vec::new() };
            let examined = match device {
                Device::Screen => self.examine_screen(&mut found),
                Device::Touch => self.examine_touch(&mut found),
                Device::Keys => self.examine_keys(&mut found),
                Device::Serial => self.examine_ports(&mut found),
                Device::Camera => self.examine_camera(&mut found),
                Device::Sound => self.examine_sound(&mut found),
                _ if self.kind.has_fpga() => self.examine_fpga(&mut found, &bus),
                _ => self.examine_toggles(&mut found),
            };
            found.error = examined.err();
            let is_busy = found.error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Busy);
            if is_busy && let Some((id, name)) = self.backend.os().holder(&found.path) {
                found.number("pid", id);
                found.text("process", &name);
            }
            found
        };
        // Any kit can have these plugged in.
        let plugged = [Device::Serial, Device::Camera, Device::Sound]
            .iter()
            .filter(|device| !self.kind.devices().contains(device));
        let present = plugged.map(diagnose).filter(|found| !found.is_absent());
        self.kind.devices().iter().map(diagnose).chain(present).collect()
    }

    fn examine_keys(&self, found: &mut Diagnosis) -> Result<()> {
        found.path = if self.kind == BoardKind::Gec6818 { keys::COURSE_NODE } else { "/dev/input" }.into();
        found.path.clone_from(&self.open_keys()?.node.path);
        Ok(())
    }

    /// No port is opened, because even that resets some modules.
    fn examine_ports(&self, found: &mut Diagnosis) -> Result<()> {
        let names = port_names(&self.backend);
        found.path = "/dev".into();
        if names.is_empty() {
            return Err(Error::new(ErrorKind::DriverNotLoaded, "There is no serial port. Plug in a USB adapter."));
        }
        found.text("ports", &names.join(", "));
        Ok(())
    }

    fn examine_camera(&self, found: &mut Diagnosis) -> Result<()> {
        found.path = "/dev/video7".into();
        let (node, name) = media::find_camera(&self.backend)?;
        found.path.clone_from(&node.path);
        found.text("model", &name);
        Ok(())
    }

    fn examine_sound(&self, found: &mut Diagnosis) -> Result<()> {
        found.path = media::DSP_NODE.into();
        media::open_dsp(&self.backend).map(drop)
    }

    fn examine_fpga(&self, found: &mut Diagnosis, bus: &Bus) -> Result<()> {
        let driver = &DRIVERS[found.device as usize];
        found.path = driver.path();
        if let Some(major) = driver.loaded_major(&self.backend) {
            found.number("major", major);
        }
        match bus {
            Bus::Dead(message) => return Err(bus::dead_bus(message)),
            Bus::Alive => {}
            Bus::Unknown(reason) => found.text("kernel_log", reason),
        }
        driver.open(&self.backend).map(drop)
    }

    fn examine_screen(&self, found: &mut Diagnosis) -> Result<()> {
        found.path = screen::path(&self.backend);
        let Geometry { id, size, stride, format, pages, top_line } = Geometry::ask(&screen::open_node(&self.backend)?)?;
        found.text("id", &id);
        let numbers = [size.width as usize, size.height as usize, format.bytes * 8, stride, pages, top_line];
        for (name, number) in ["width", "height", "bits", "stride", "pages", "pan"].into_iter().zip(numbers) {
            found.number(name, number);
        }
        for (name, channel) in ["red_bit", "green_bit", "blue_bit"].into_iter().zip(format.channels) {
            found.number(name, channel.offset);
        }
        if self.orientation() != Orientation::Upright {
            found.number("rotation", self.orientation().degrees());
        }
        Ok(())
    }

    fn examine_touch(&self, found: &mut Diagnosis) -> Result<()> {
        found.path = "/dev/input".into();
        let mouse = Mice::first_path(&self.backend);
        if let Some(path) = &mouse {
            found.text("mouse", path);
        }
        let panel = match Panel::find(&self.backend) {
            Err(error) if error.kind() == ErrorKind::DriverNotLoaded && mouse.is_some() => return Ok(()),
            found => found?,
        };
        found.path.clone_from(&panel.node.path);
        found.text("name", &panel.name());
        let protocol = match panel.protocol {
            Protocol::Single { .. } => "single touch",
            Protocol::MultitouchA => "multitouch A",
            Protocol::MultitouchB => "multitouch B",
        };
        found.text("protocol", protocol);
        let [(left, right), (top, bottom)] = panel.ranges;
        for (name, number) in [("x_min", left), ("x_max", right), ("y_min", top), ("y_max", bottom)] {
            found.number(name, number);
        }
        if let Some((path, _)) = self.saved_calibration(&panel) {
            found.text("calibration", &path.to_string_lossy());
        }
        Ok(())
    }

    fn examine_toggles(&self, found: &mut Diagnosis) -> Result<()> {
        let line = if found.device == Device::Leds {
            [found.path, _] = led_paths(0);
            Line::leds(&self.backend)?.swap_remove(0)
        } else {
            found.path = BEEP_NODE.into();
            Line::buzzer(&self.backend)?
        };
        found.path.clone_from(&line.node.path);
        found.text("interface", line.interface());
        Ok(())
    }
}
