//! Odd kits and inputs with which achro's own tests try the adapters. No other build has them.

use std::time::Duration;

use super::MockKit;
use super::models::{Console, Framebuffer, Interfaces, Keys, Touch};
use crate::Device;

#[doc(hidden)]
impl MockKit {
    /// With a device's node made for another major number.
    pub fn with_major(self, device: Device, major: u32) -> Self {
        self.with_condition(device, |condition| (condition.lacks_node, condition.major) = (false, Some(major)))
    }

    /// With a user who may not load modules or change nodes.
    pub fn without_root(self) -> Self {
        self.with(|kernel| kernel.modules.is_root = false)
    }

    /// With FPGA drivers that return `count` from every transfer, as some courses' do.
    pub fn with_fixed_count(self, count: usize) -> Self {
        self.with(|kernel| kernel.bus.fixed_count = Some(count))
    }

    /// With an FPGA bus that takes this long for each byte. It is 4 ms when the kernel logs to a serial console.
    pub fn with_byte_time(self, time: Duration) -> Self {
        self.with(|kernel| kernel.bus.byte_time = time)
    }

    /// With a keyboard as `event0`, and the touch panel as `event1`.
    pub fn with_keyboard(self) -> Self {
        if self.driver(|touch: &mut Touch| std::mem::replace(&mut touch.number, 1)) == Some(0) {
            return self.with_driver(Keys::new("keyboard", "USB keyboard", 0, &[("enter", 28)]));
        }
        self
    }

    /// With a 64-bit kernel, whose input events are 24 bytes long.
    pub fn with_64_bits(self) -> Self {
        self.with(|kernel| kernel.word_size = 8)
    }

    /// With the courses' `gec_ctrl` module in place of the stock LEDs and buzzer.
    pub fn with_course_module(self) -> Self {
        self.with_interfaces(Interfaces::Course)
    }

    /// With video memory for this many screens, up to four.
    pub fn with_pages(self, pages: usize) -> Self {
        self.with_mode(|mode| mode.pages = pages.clamp(1, 4))
    }

    /// With unused bytes at the end of each line of the screen.
    pub fn with_line_padding(self, bytes: u16) -> Self {
        self.with_mode(|mode| mode.padding = bytes.into())
    }

    /// With the screen left on another page by an earlier program. Choose this after the other screen variants.
    pub fn with_pan_offset(self, line: usize) -> Self {
        self.with_changed(|screen: &mut Framebuffer| drop(screen.pan(line)))
    }

    /// With a kernel log that has moved on, so that it no longer shows whether the bus is dead.
    pub fn with_full_kernel_log(self) -> Self {
        self.with(|kernel| kernel.modules.has_full_log = true)
    }

    /// Queues input events, each a type, a code and a value, just as given.
    pub fn send_touch_events(&self, events: &[(u16, u16, i32)]) {
        let now = self.now();
        self.driver(|touch: &mut Touch| touch.queues.deliver(now, events));
    }

    /// The line of video memory at the top of the screen.
    pub fn pan_offset(&self) -> usize {
        self.kernel().with_driver(|screen: &mut Framebuffer| screen.top_line()).unwrap_or(0)
    }

    /// Whether the text console has been told not to draw.
    pub fn console_hidden(&self) -> bool {
        self.kernel().with_driver(|console: &mut Console| console.is_hidden).unwrap_or(false)
    }
}
