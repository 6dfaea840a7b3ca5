//! What each kit has, and how to get at it.

mod bus;
mod detect;
mod diagnose;
mod settings;
mod setup;
mod stop;

use std::fmt;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

pub use diagnose::{Detail, Diagnosis};
pub use setup::SetupOutcome;
pub use stop::Stopper;

use crate::backend::Backend;
use crate::buzzer::{BuzzerOutput, KitBuzzer};
use crate::dip::FpgaDip;
use crate::dot::FpgaDot;
use crate::fnd::FpgaFnd;
use crate::fpga::{Input, Output};
use crate::keys::KitKeys;
use crate::lcd::FpgaLcd;
use crate::leds::{FpgaLeds, GecLeds};
use crate::motor::FpgaMotor;
use crate::screen::geometry::Geometry;
use crate::screen::{self, Framebuffer};
use crate::serial::Terminal;
use crate::switches::FpgaSwitches;
use crate::toggle::{Line, Toggle};
use crate::touch::panel::Panel;
use crate::touch::{Evdev, Mapping, Mice};
use crate::{
    Buzzer, DipSwitches, DotMatrix, Fnd, Keys, Leds, PushSwitches, Screen, SerialPort, StepMotor, TextLcd, Touch,
};
use crate::{Device, Error, ErrorKind, Orientation, Result};

/// The boards that this library knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BoardKind {
    /// Huins' Achro-EM: a Raspberry Pi with an FPGA I/O board.
    AchroEm,
    /// The GEC6818: a screen with a touch panel, four LEDs and a buzzer.
    Gec6818,
    /// Any other Linux framebuffer with a touch panel.
    Framebuffer,
    /// Huins' Achro-i.MX6Q: the Achro-EM's I/O board on another computer, with a screen and a touch panel.
    AchroImx6q,
}

impl BoardKind {
    /// The name that the command line uses: `achro-em`, `achro-imx6q`, `gec6818` or `framebuffer`.
    pub fn name(self) -> &'static str {
        match self {
            Self::AchroEm => "achro-em",
            Self::AchroImx6q => "achro-imx6q",
            Self::Gec6818 => "gec6818",
            Self::Framebuffer => "framebuffer",
        }
    }

    /// The devices that such a board has, whether or not their drivers are loaded.
    pub fn devices(self) -> &'static [Device] {
        use Device::*;
        match self {
            Self::AchroEm => &[Dot, Lcd, Switches, Fnd, Leds, Buzzer, Dip, Motor],
            Self::AchroImx6q => &[Dot, Lcd, Switches, Fnd, Leds, Buzzer, Dip, Motor, Screen, Touch, Keys],
            Self::Gec6818 => &[Screen, Touch, Leds, Buzzer, Keys, Serial, Camera, Sound],
            Self::Framebuffer => &[Screen, Touch],
        }
    }

    /// Whether it has the FPGA I/O board, whose drivers need setting up.
    fn has_fpga(self) -> bool {
        self.devices().contains(&Device::Dot)
    }
}

impl fmt::Display for BoardKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::AchroEm => "Achro-EM",
            Self::AchroImx6q => "Achro-i.MX6Q",
            Self::Gec6818 => "GEC6818",
            Self::Framebuffer => "Linux framebuffer",
        })
    }
}

/// A kit. Each device is opened when it is asked for, and closed when its handle is dropped.
///
/// The Achro-EM's drivers allow one handle at a time, so keep the one you get.
#[derive(Debug)]
pub struct Board {
    kind: BoardKind,
    backend: Backend,
    data_dir: Option<PathBuf>,
    /// Chosen by the program, or read from its file at the first use.
    orientation: OnceLock<Orientation>,
}

impl Board {
    /// Finds the kit that this program runs on.
    pub fn open() -> Result<Self> {
        Self::detect(Backend::linux()?)
    }

    /// Finds the kit on a backend, such as a mock's. It never takes a desktop's own framebuffer.
    pub fn detect(backend: Backend) -> Result<Self> {
        let kind = detect::detect(&backend)?;
        log::info!("found the board: {kind}");
        Ok(Self::new(kind, backend))
    }

    /// Takes the board to be of this kind, without detection.
    pub fn new(kind: BoardKind, backend: Backend) -> Self {
        Self { kind, backend, data_dir: None, orientation: OnceLock::new() }
    }

    /// Which board this is.
    pub fn kind(&self) -> BoardKind {
        self.kind
    }

    /// The system under this board.
    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// Opens the dot matrix.
    pub fn dot_matrix(&mut self) -> Result<Box<dyn DotMatrix>> {
        Ok(Box::new(FpgaDot(self.output(Device::Dot)?)))
    }

    /// Opens the text LCD.
    pub fn text_lcd(&mut self) -> Result<Box<dyn TextLcd>> {
        Ok(Box::new(FpgaLcd(self.output(Device::Lcd)?)))
    }

    /// Opens the push switches.
    pub fn push_switches(&mut self) -> Result<Box<dyn PushSwitches>> {
        Ok(Box::new(FpgaSwitches::new(Input::open(self.backend_of(Device::Switches)?, Device::Switches)?)))
    }

    /// Opens the four-digit display.
    pub fn fnd(&mut self) -> Result<Box<dyn Fnd>> {
        Ok(Box::new(FpgaFnd(self.output(Device::Fnd)?)))
    }

    /// Opens the LEDs.
    pub fn leds(&mut self) -> Result<Box<dyn Leds>> {
        if self.kind == BoardKind::Gec6818 {
            return Ok(Box::new(GecLeds(Line::leds(&self.backend)?.into_iter().map(Toggle::new).collect())));
        }
        Ok(Box::new(FpgaLeds(self.output(Device::Leds)?)))
    }

    /// Opens the buzzer.
    pub fn buzzer(&mut self) -> Result<Box<dyn Buzzer>> {
        let output = match self.kind {
            BoardKind::Gec6818 => BuzzerOutput::Gec(Toggle::new(Line::buzzer(&self.backend)?)),
            _ => BuzzerOutput::Fpga(self.output(Device::Buzzer)?),
        };
        Ok(Box::new(KitBuzzer::new(&self.backend, output)))
    }

    /// Opens the DIP switches.
    pub fn dip_switches(&mut self) -> Result<Box<dyn DipSwitches>> {
        Ok(Box::new(FpgaDip(Input::open(self.backend_of(Device::Dip)?, Device::Dip)?)))
    }

    /// Opens the step motor.
    pub fn step_motor(&mut self) -> Result<Box<dyn StepMotor>> {
        Ok(Box::new(FpgaMotor(self.output(Device::Motor)?)))
    }

    /// Opens the screen. What it shows does not change until the first [`Screen::present`].
    pub fn screen(&mut self) -> Result<Box<dyn Screen>> {
        Ok(Box::new(Framebuffer::open(self.backend_of(Device::Screen)?, self.orientation())?))
    }

    /// Opens the touch panel, scaled to the screen, and corrected by the saved [`Calibration`](crate::Calibration).
    pub fn touch(&mut self) -> Result<Box<dyn Touch>> {
        self.open_touch(false)
    }

    /// Opens the touch panel together with every mouse; one of the two is enough. The left button acts as a finger,
    /// and the right one gives [`TouchEvent::RightClick`](crate::TouchEvent::RightClick). A mouse can be plugged in
    /// later. To show the pointer, pass [`Touch::pointer`] to [`Screen::set_pointer`] after each poll.
    pub fn touch_or_mouse(&mut self) -> Result<Box<dyn Touch>> {
        self.open_touch(true)
    }

    fn open_touch(&self, with_mice: bool) -> Result<Box<dyn Touch>> {
        let (backend, orientation) = (self.backend_of(Device::Touch)?, self.orientation());
        let display = Geometry::ask(&screen::open_node(backend)?)?.size;
        let mice = with_mice.then(|| Mice::open(backend, orientation.turn(display)));
        let panel = match Panel::find(backend) {
            Err(_) if mice.as_ref().is_some_and(|mice| !mice.is_empty()) => None,
            found => Some(found?),
        };
        let saved = panel.as_ref().and_then(|panel| self.saved_calibration(panel)).map(|(_, calibration)| calibration);
        Ok(Box::new(Evdev::open(backend, panel, mice, Mapping::Screen { display, orientation, saved })?))
    }

    /// Opens the GEC6818's keys K2 to K6, which need a course's `/dev/button_drv`, or the Achro-i.MX6Q's keys.
    pub fn keys(&mut self) -> Result<Box<dyn Keys>> {
        Ok(Box::new(self.open_keys()?))
    }

    fn open_keys(&self) -> Result<KitKeys> {
        let backend = self.backend_of(Device::Keys)?;
        if self.kind == BoardKind::Gec6818 {
            KitKeys::of_course_driver(backend)
        } else {
            KitKeys::of_input_device(backend)
        }
    }

    /// Opens a serial port by its name, such as `ttySAC1`, or by its path. Any kit can have one.
    pub fn serial_port(&mut self, name: &str, baud: u32) -> Result<Box<dyn SerialPort>> {
        Ok(Box::new(Terminal::open(&self.backend, name, baud)?))
    }

    /// Opens the USB camera, and starts it. Any kit can have one.
    #[cfg(feature = "camera")]
    pub fn camera(&mut self) -> Result<Box<dyn crate::Camera>> {
        Ok(Box::new(crate::camera::V4l2Camera::open(&self.backend)?))
    }

    /// Opens the sound card, through `/dev/dsp`.
    #[cfg(feature = "sound")]
    pub fn speaker(&mut self) -> Result<Box<dyn crate::Speaker>> {
        Ok(Box::new(crate::speaker::Dsp::open(&self.backend)?))
    }

    /// The time since the backend was made. It never goes back, and on a mock it is virtual.
    pub fn now(&self) -> Duration {
        self.backend.os().now()
    }

    /// Lets time pass. On a mock this takes no real time, so prefer it to `std::thread::sleep`.
    pub fn sleep(&self, duration: Duration) {
        self.backend.os().sleep(duration);
    }

    /// Blocks until [`now`](Self::now) reaches `deadline`, an open touch panel, key or serial port has input, or a
    /// [`Waker`](crate::Waker) is used. It may return early. Poll those devices after each return, or it will not block again.
    pub fn wait(&self, deadline: Option<Duration>) -> Result<()> {
        self.backend.wait(deadline)
    }

    /// Makes Ctrl-C, SIGTERM, SIGHUP and an aborting panic call [`Stopper::stop`] before they end the program.
    /// They skip `Drop`, and would otherwise leave the buzzer and the motor running. After a signal, the exit
    /// status is 130.
    pub fn stop_on_exit(&self) -> Result<()> {
        stop::on_exit(self.stopper())
    }

    /// A handle for programs that deal with signals and panics themselves.
    pub fn stopper(&self) -> Stopper {
        Stopper(self.backend.clone())
    }

    fn output(&self, device: Device) -> Result<Output> {
        Output::open(self.backend_of(device)?, device)
    }

    fn backend_of(&self, device: Device) -> Result<&Backend> {
        if self.kind.devices().contains(&device) {
            return Ok(&self.backend);
        }
        let present: Vec<_> = self.kind.devices().iter().map(|device| device.name()).collect();
        let message = format!("The {} has no {device}. It has: {}.", self.kind, present.join(", "));
        Err(Error::new(ErrorKind::NotOnBoard, message))
    }
}
