//! The ways in which real kits differ. Choose them before a program opens the devices.
//!
//! The hidden ones are for `exec`. They are not an interface.

use super::driver::Driver;
use super::kernel::Kernel;
use super::models::{
    Buttons, Fpga, Framebuffer, GecBuzzer, GecLeds, Interfaces, Mode, PushSwitches, SPARE_SWITCHES, Touch,
};
use super::slot::Condition;
use super::{MockKit, TouchPanel};
use crate::Device;
use crate::draw::Size;

/// Variants of a kit, to be chosen before a program opens its devices.
///
/// ```
/// use achro_devices::mock::{MockKit, TouchPanel};
///
/// let kit = MockKit::gec6818().with_touch(TouchPanel::Ft5x0x).with_screen_size(1024, 600);
/// assert_eq!(kit.screen().size().width, 1024);
/// ```
impl MockKit {
    pub(super) fn with(self, change: impl FnOnce(&mut Kernel)) -> Self {
        self.change(change);
        self
    }

    pub(super) fn with_changed<D: Driver>(self, change: impl FnOnce(&mut D)) -> Self {
        self.driver(change);
        self
    }

    pub(super) fn with_condition(self, device: Device, change: impl FnOnce(&mut Condition)) -> Self {
        self.with(|kernel| {
            if let Some(slot) = kernel.slot(device.name()) {
                change(&mut slot.condition);
            }
        })
    }

    pub(super) fn with_mode(self, change: impl FnOnce(&mut Mode)) -> Self {
        self.with_changed(|screen: &mut Framebuffer| screen.rebuild(change))
    }

    pub(super) fn with_interfaces(self, interfaces: Interfaces) -> Self {
        self.with_changed(|leds: &mut GecLeds| leds.interfaces = interfaces)
            .with_changed(|buzzer: &mut GecBuzzer| buzzer.interfaces = interfaces)
    }

    /// Without a device's driver and node.
    pub fn without(self, device: Device) -> Self {
        self.without_driver(device).without_node(device)
    }

    /// With a device's driver not loaded.
    pub fn without_driver(self, device: Device) -> Self {
        self.with_condition(device, |condition| condition.is_unloaded = true)
    }

    /// With a device's file missing.
    pub fn without_node(self, device: Device) -> Self {
        self.with_condition(device, |condition| condition.lacks_node = true)
    }

    /// With a device that this user may not open.
    pub fn forbidding(self, device: Device) -> Self {
        self.with_condition(device, |condition| condition.is_forbidden = true)
    }

    /// An Achro-EM as it starts: with no module loaded, and no nodes.
    pub fn just_booted(self) -> Self {
        self.with(|kernel| {
            kernel.modules.has_interface = false;
            for slot in kernel.slots.iter_mut().filter(|slot| slot.nodes.iter().any(|node| node.module.is_some())) {
                (slot.condition.is_unloaded, slot.condition.lacks_node) = (true, true);
            }
        })
    }

    /// With a file such as `/modules/fpga_dot_driver.ko` on the kit's disk, built for the kit's kernel or for the
    /// release in `built_for`.
    pub fn with_module_file(self, path: &str, built_for: Option<&str>) -> Self {
        self.with(|kernel| drop(kernel.modules.files.insert(path.into(), built_for.unwrap_or(kernel.release).into())))
    }

    /// With an interface module that loads without its GPIO pins, as on Linux 6.6. Only the kernel's log shows it.
    pub fn with_dead_bus(self) -> Self {
        self.with(|kernel| kernel.modules.lacks_pins = true)
    }

    /// With one course's rebuilt driver for the push switches, which also takes a read of 13 bytes and fills them all.
    #[doc(hidden)]
    pub fn with_rebuilt_switch_driver(self) -> Self {
        match self.driver(|switches: &mut Fpga<PushSwitches>| switches.pad_to(13)) {
            Some(()) => self.with_driver(Buttons::new(SPARE_SWITCHES, &["9", "10", "11", "12"]).optional()),
            None => self,
        }
    }

    /// With another touch panel.
    pub fn with_touch(self, panel: TouchPanel) -> Self {
        self.with_changed(|touch: &mut Touch| touch.set_panel(panel))
    }

    /// With the courses' module beside the stock LEDs and buzzer, for programs that know only one or the other.
    #[doc(hidden)]
    pub fn with_every_interface(self) -> Self {
        self.with_interfaces(Interfaces::Both)
    }

    /// With a screen of another size, up to 4096 pixels a side.
    pub fn with_screen_size(self, width: u32, height: u32) -> Self {
        let size = Size::new(width.clamp(1, 4096), height.clamp(1, 4096));
        self.with_mode(|mode| mode.size = size).with_changed(|touch: &mut Touch| touch.screen = size)
    }

    /// With 16, 24 or 32 bits a pixel, and red in the low bits if `red_first`.
    pub fn with_pixel_format(self, bits: u32, red_first: bool) -> Self {
        let bytes = (bits as usize / 8).clamp(2, 4);
        self.with_mode(|mode| (mode.bytes, mode.red_first) = (bytes, red_first))
    }
}
