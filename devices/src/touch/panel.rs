//! Finding the touch panel among the input devices, and asking it about itself.

use embedded_graphics::prelude::{Point, Size};

use super::calibration::RAW_LIMIT;
use super::decode::{Decoder, Protocol, SLOTS};
use super::input::{event_paths, query};
use crate::backend::abi::*;
use crate::backend::{Access, Argument, Backend, Node};
use crate::{Error, ErrorKind, Result};

const REMEDY: &str = "Check the panel's cable, and that its driver (gslX680 or ft5x0x on a GEC6818) is loaded.";

pub(crate) struct Panel {
    pub node: Node,
    pub protocol: Protocol,
    /// The lowest and highest raw x, and the same for y.
    pub ranges: [(i32, i32); 2],
}

impl Panel {
    /// Chooses by capability: a USB keyboard or mouse may have taken `event0`.
    pub fn find(backend: &Backend) -> Result<Self> {
        let (mut refusal, mut second_choice) = (None, None);
        for path in event_paths(backend) {
            match Node::open(backend, &path, Access::Read, REMEDY) {
                Ok(node) => match Self::probe(node) {
                    // A virtual machine's tablet and some keyboards' receivers look the same.
                    Ok(Some(panel)) if !panel.reports_touch() => {
                        second_choice.get_or_insert(panel);
                    }
                    Ok(Some(panel)) => return Ok(panel),
                    Ok(None) => {}
                    Err(error) => log::debug!("{error}"),
                },
                Err(error) if matches!(error.kind(), ErrorKind::NoPermission | ErrorKind::Busy) => {
                    refusal.get_or_insert(error);
                }
                Err(_) => {}
            }
        }
        let missing = || Error::new(ErrorKind::DriverNotLoaded, format!("No touch panel is in /dev/input. {REMEDY}"));
        second_choice.ok_or_else(|| refusal.unwrap_or_else(missing))
    }

    fn probe(node: Node) -> Result<Option<Self>> {
        let axes = query::<8>(&node, evioc::BITS + EV_ABS)?;
        let keys = query::<96>(&node, evioc::BITS + EV_KEY)?;
        let direct = query::<8>(&node, evioc::PROPERTIES).is_ok_and(|bits| has_bit(&bits, INPUT_PROP_DIRECT));
        let multitouch = has_bit(&axes, ABS_MT_POSITION_X);
        let protocol = match () {
            // A laptop's touchpad has the same axes.
            () if has_bit(&keys, BTN_TOOL_FINGER) && !direct => return Ok(None),
            () if multitouch && has_bit(&axes, ABS_MT_SLOT) => Protocol::MultitouchB,
            () if has_bit(&axes, ABS_X) && has_bit(&keys, BTN_TOUCH) => Protocol::Single { button: BTN_TOUCH },
            () if multitouch => Protocol::MultitouchA,
            () if has_bit(&axes, ABS_X) && has_bit(&keys, BTN_LEFT) => Protocol::Single { button: BTN_LEFT },
            () => return Ok(None),
        };
        let [x, y] = position_axes(protocol).map(|code| axis(&node, code).map(|[_, low, high]| (low, high)));
        let panel = Self { protocol, ranges: [x?, y?], node };
        log::info!("touch panel {} is \"{}\"", panel.node.path, panel.name().escape_debug());
        Ok(Some(panel))
    }

    /// False for a device with `BTN_LEFT`, which may be no touch panel at all.
    pub fn reports_touch(&self) -> bool {
        self.protocol != Protocol::Single { button: BTN_LEFT }
    }

    pub fn name(&self) -> String {
        let bytes = query::<64>(&self.node, evioc::NAME).unwrap_or([0; 64]);
        String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
    }

    /// A decoder that starts from the device's present state, since a press may carry no position.
    pub fn decoder(&self) -> Result<Decoder> {
        let mut positions = [[0; 2]; SLOTS];
        for (index, code) in position_axes(self.protocol).into_iter().enumerate() {
            positions[0][index] = axis(&self.node, code)?[0];
            let mut slots = [0; 4 + 4 * SLOTS];
            put_u32(&mut slots, 0, code.into());
            let request = evioc::read(evioc::MT_SLOTS, slots.len());
            if self.protocol == Protocol::MultitouchB && self.node.ioctl(request, Argument::Buffer(&mut slots)).is_ok()
            {
                for (slot, position) in positions.iter_mut().enumerate() {
                    position[index] = u32_at(&slots, 4 + 4 * slot) as i32;
                }
            }
        }
        let (slot, down) = match self.protocol {
            Protocol::Single { button } => {
                (0, query::<96>(&self.node, evioc::KEYS).is_ok_and(|keys| has_bit(&keys, button)))
            }
            Protocol::MultitouchA => (0, false),
            Protocol::MultitouchB => (axis(&self.node, ABS_MT_SLOT)?[0] as usize, false),
        };
        Ok(Decoder::new(self.protocol, positions, slot, down))
    }

    /// The raw position, which may lie outside the panel's range.
    pub fn point(&self, raw: [i32; 2]) -> Point {
        let [x, y] = [0, 1].map(|axis| match raw[axis] {
            // The ft5x0x reports "just above the top" as a 16-bit number that has wrapped.
            wrapped @ 0x8000..=0xFFFF if self.ranges[axis].1 < 0x8000 => wrapped - 0x1_0000,
            value => value.clamp(-RAW_LIMIT, RAW_LIMIT),
        });
        Point::new(x, y)
    }

    /// The size of the panel in its own units.
    pub fn extent(&self) -> Size {
        let [width, height] = self.ranges.map(|(low, high)| if high > low { high.clamp(1, RAW_LIMIT) } else { 1024 });
        Size::new(width as u32, height as u32)
    }
}

fn position_axes(protocol: Protocol) -> [u16; 2] {
    if let Protocol::Single { .. } = protocol { [ABS_X, ABS_Y] } else { [ABS_MT_POSITION_X, ABS_MT_POSITION_Y] }
}

/// An axis's present, lowest and highest value.
fn axis(node: &Node, code: u16) -> Result<[i32; 3]> {
    let info = query::<24>(node, evioc::ABS + code)?;
    Ok([0, 4, 8].map(|offset| u32_at(&info, offset) as i32))
}
