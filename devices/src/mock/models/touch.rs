//! The touch drivers.

use std::collections::BTreeMap;
use std::io;

use super::evdev::{self, Description, Event, Queues, queue_methods};
use crate::Device;
use crate::backend::abi::*;
use crate::draw::{Point, Size};
use crate::mock::driver::{Argument, Context, Control, Driver, File, Input, Node};

const ABS_PRESSURE: u16 = 0x18;
const ABS_MT_PRESSURE: u16 = 0x3A;
/// The events that the log shows.
const EVENT_NAMES: [((u16, u16), &str); 8] = [
    ((EV_ABS, ABS_X), "ABS_X"),
    ((EV_ABS, ABS_Y), "ABS_Y"),
    ((EV_KEY, BTN_TOUCH), "BTN_TOUCH"),
    ((EV_KEY, BTN_LEFT), "BTN_LEFT"),
    ((EV_ABS, ABS_MT_TOUCH_MAJOR), "MT_TOUCH_MAJOR"),
    ((EV_ABS, ABS_MT_POSITION_X), "MT_POSITION_X"),
    ((EV_ABS, ABS_MT_POSITION_Y), "MT_POSITION_Y"),
    ((EV_ABS, ABS_MT_PRESSURE), "MT_PRESSURE"),
];

/// The touch panels that a mock kit can have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TouchPanel {
    /// The GEC6818's panel with the black bezel. Its range is 1024x600, whatever the screen.
    GslX680,
    /// The panel with the blue bezel. Its range is 800x480, and above the top its Y wraps to about 65535.
    Ft5x0x,
    /// The gslX680 in Android mode, which speaks multitouch protocol A.
    Android,
    /// Multitouch protocol B, as most other panels speak it.
    Multitouch,
    /// The Achro-i.MX6Q's panel. Its range is 1024x600, and it sends `BTN_TOUCH` before the position.
    AchroImx6q,
    /// A USB panel that reports `BTN_LEFT` in place of `BTN_TOUCH`. Its range is 4095x4095.
    Usb,
}

impl TouchPanel {
    fn is_single(self) -> bool {
        !matches!(self, Self::Android | Self::Multitouch)
    }

    fn button(self) -> u16 {
        if self == Self::Usb { BTN_LEFT } else { BTN_TOUCH }
    }
}

pub struct Touch {
    panel: TouchPanel,
    /// The N in `/dev/input/eventN`.
    pub number: u32,
    pub screen: Size,
    pub queues: Queues,
    /// The last value of each key and axis. The kernel drops an event that repeats it.
    values: BTreeMap<(u16, u16), i32>,
    down: bool,
    contacts: i32,
}

impl Touch {
    pub fn new(panel: TouchPanel, number: u32, screen: Size) -> Self {
        let queues = Queues::new(if panel.is_single() { 64 } else { 512 });
        Self { panel, number, screen, queues, values: BTreeMap::new(), down: false, contacts: 0 }
    }

    pub fn set_panel(&mut self, panel: TouchPanel) {
        *self = Self::new(panel, self.number, self.screen);
    }

    /// Each axis with its highest value, x and y first.
    fn axes(&self) -> &'static [(u16, i32)] {
        match self.panel {
            TouchPanel::GslX680 | TouchPanel::AchroImx6q => &[(ABS_X, 1024), (ABS_Y, 600)],
            TouchPanel::Usb => &[(ABS_X, 4095), (ABS_Y, 4095)],
            TouchPanel::Ft5x0x => &[(ABS_X, 800), (ABS_Y, 480), (ABS_PRESSURE, 255)],
            TouchPanel::Android => &[
                (ABS_MT_POSITION_X, 1024),
                (ABS_MT_POSITION_Y, 600),
                (ABS_MT_TOUCH_MAJOR, 255),
                (ABS_MT_PRESSURE, 255),
            ],
            TouchPanel::Multitouch => {
                &[(ABS_MT_POSITION_X, 4095), (ABS_MT_POSITION_Y, 4095), (ABS_MT_SLOT, 9), (ABS_MT_TRACKING_ID, 65535)]
            }
        }
    }

    /// The events for a finger at a pixel, or lifted. If `is_inexact`, a raw value that would repeat is off by one.
    fn report(&mut self, finger: Option<Point>, is_inexact: bool) -> Vec<Event> {
        let screen = self.screen;
        let raw = |axis: usize, pixel: i32, pixels: u32| {
            let (code, highest) = self.axes()[axis];
            let value = (pixel.clamp(-4096, 8192) * highest / pixels.max(1) as i32).min(highest);
            let wraps = self.panel == TouchPanel::Ft5x0x && axis == 1;
            let value = if wraps { value & 0xFFFF } else { value.max(0) };
            let repeats = self.values.get(&(EV_ABS, code)).copied().unwrap_or(0) == value;
            let aside = if value < highest { value + 1 } else { value - 1 };
            (EV_ABS, code, if is_inexact && repeats { aside } else { value })
        };
        let position = finger.map(|at| [raw(0, at.x, screen.width), raw(1, at.y, screen.height)]);
        let was_down = std::mem::replace(&mut self.down, finger.is_some());
        self.contacts += i32::from(self.down && !was_down);
        let (end_contact, size) = ((EV_SYN, SYN_MT_REPORT, 0), |size| (EV_ABS, ABS_MT_TOUCH_MAJOR, size));
        let mut events = match (self.panel, position) {
            (_, None) if !was_down => Vec::new(),
            (TouchPanel::Android, Some([x, y])) => vec![(EV_ABS, ABS_MT_PRESSURE, 1), size(1), x, y, end_contact],
            (TouchPanel::Android, None) => [[size(0), end_contact].repeat(10), vec![end_contact]].concat(),
            (TouchPanel::Multitouch, Some([x, y])) => vec![(EV_ABS, ABS_MT_TRACKING_ID, self.contacts), x, y],
            (TouchPanel::Multitouch, None) => vec![(EV_ABS, ABS_MT_TRACKING_ID, -1)],
            (TouchPanel::AchroImx6q, Some([x, y])) => vec![(EV_KEY, BTN_TOUCH, 1), x, y],
            (_, Some([x, y])) => vec![x, y, (EV_KEY, self.panel.button(), 1)],
            (_, None) => vec![(EV_KEY, self.panel.button(), 0)],
        };
        // Without slots, the kernel passes multitouch values on unfiltered.
        if self.panel != TouchPanel::Android {
            events.retain(|&(kind, code, value)| self.values.insert((kind, code), value).unwrap_or(0) != value);
        }
        if !events.is_empty() {
            events.push(evdev::REPORT);
        }
        events
    }
}

fn in_words(events: &[Event]) -> String {
    let mut words = Vec::new();
    for &(kind, code, value) in events {
        let Some((_, name)) = EVENT_NAMES.iter().find(|&&(known, _)| known == (kind, code)) else { continue };
        let word = format!("{name}={value}");
        if !words.contains(&word) {
            words.push(word);
        }
    }
    words.join(" ")
}

impl Driver for Touch {
    queue_methods!();

    fn name(&self) -> &str {
        Device::Touch.name()
    }

    fn nodes(&self) -> Vec<Node> {
        vec![evdev::node(self.number)]
    }

    fn ioctl(
        &mut self,
        file: &mut File,
        request: u32,
        argument: &mut dyn Argument,
        _: &mut Context,
    ) -> io::Result<usize> {
        let name = match self.panel {
            TouchPanel::GslX680 | TouchPanel::Android => "gslX680",
            TouchPanel::Ft5x0x => "ft5x0x",
            TouchPanel::Multitouch => "multitouch panel",
            TouchPanel::AchroImx6q => "touch panel",
            TouchPanel::Usb => "USB touch panel",
        };
        let keys = if self.panel.is_single() { vec![self.panel.button()] } else { Vec::new() };
        Description { name, keys, axes: self.axes(), values: &self.values }.ioctl(file, request, argument)
    }

    fn controls(&self) -> Vec<Control> {
        vec![Control::Pointer]
    }

    fn input(&mut self, input: &Input, context: &mut Context) {
        let (call, finger) = match *input {
            Input::Touch(at) | Input::InexactTouch(at) => (if self.down { "move" } else { "down" }, Some(at)),
            _ => ("up", None),
        };
        let events = self.report(finger, matches!(input, Input::InexactTouch(_)));
        if !events.is_empty() {
            self.queues.deliver(context.now(), &events);
            context.log(call, &[], in_words(&events));
        }
    }
}
