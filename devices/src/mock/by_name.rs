//! The person at the kit, with a method for each device that the library has an adapter for.

use super::driver::{Input, Reading};
use super::models::Framebuffer;
use super::planning::PRESS;
use super::{MockKit, Traffic};
use crate::draw::{Picture, Point, Size};
use crate::{Device, DotFrame};

/// On a kit that lacks the device, an action does nothing, and a look finds it blank.
impl MockKit {
    fn act(&self, input: Input) {
        let _ = self.input(&input);
    }

    fn value(&self, device: Device) -> Option<String> {
        self.reading(device.name()).map(|reading| reading.value)
    }

    fn bytes<const LENGTH: usize>(&self, device: Device) -> [u8; LENGTH] {
        let bytes = self.reading(device.name()).as_ref().map(Reading::bytes).unwrap_or_default();
        bytes.try_into().unwrap_or([0; LENGTH])
    }

    /// Holds a push switch down. They are numbered 0 to 8; other numbers do nothing.
    pub fn hold(&self, switch: usize) {
        self.act(Input::Hold(switch.to_string()));
    }

    /// Lets a push switch go.
    pub fn release(&self, switch: usize) {
        self.act(Input::Release(switch.to_string()));
    }

    /// Holds a push switch now, and lets it go after 80 ms. Two calls in a row hold both switches together; for one
    /// after the other, use [`press_in_turn`](Self::press_in_turn).
    pub fn press(&self, switch: usize) {
        self.hold(switch);
        self.plan(PRESS, None, move |kit| kit.release(switch));
    }

    /// Sets the byte that the DIP switches give. Switch 1 is bit 0, and a switch that is on gives 0, so at rest the
    /// byte is 0xFF.
    pub fn set_dip(&self, mask: u8) {
        self.act(Input::Set(Device::Dip.name().into(), mask.to_string()));
    }

    /// Puts a finger on a screen pixel, or moves it there.
    pub fn touch(&self, x: i32, y: i32) {
        self.act(Input::Touch(Point::new(x, y)));
    }

    /// Lifts the finger.
    pub fn lift(&self) {
        self.act(Input::Lift);
    }

    /// Touches a screen pixel and lifts the finger at once.
    pub fn tap(&self, x: i32, y: i32) {
        self.touch(x, y);
        self.lift();
    }

    /// Makes a device answer with errors. For the touch panel, this unplugs it.
    pub fn fail(&self, device: Device) {
        self.set_failing(device.name(), true);
    }

    /// Undoes [`fail`](Self::fail).
    pub fn mend(&self, device: Device) {
        self.set_failing(device.name(), false);
    }

    /// What the dot matrix shows.
    pub fn dot(&self) -> DotFrame {
        DotFrame::from_bytes(self.bytes(Device::Dot))
    }

    /// The dot matrix as ten rows of `#` and `.`.
    pub fn dot_rows(&self) -> Vec<String> {
        let frame = self.dot();
        let dot = |row, column| if frame.get(row, column) { '#' } else { '.' };
        (0..DotFrame::ROWS).map(|row| (0..DotFrame::COLUMNS).map(|column| dot(row, column)).collect()).collect()
    }

    /// The LCD's two lines of 16 characters. A byte that it may not be able to show is `▒`.
    pub fn lcd_lines(&self) -> [String; 2] {
        let text = self.value(Device::Lcd).unwrap_or_else(|| " ".repeat(32));
        [0, 16].map(|start| text.chars().skip(start).take(16).collect())
    }

    /// The FND's four digits.
    pub fn fnd(&self) -> String {
        self.value(Device::Fnd).unwrap_or_else(|| "0000".into())
    }

    /// Which LEDs are lit; on every kit bit 7 is LED 1.
    pub fn leds(&self) -> u8 {
        u8::from_le_bytes(self.bytes(Device::Leds))
    }

    /// Whether the buzzer sounds.
    pub fn buzzer(&self) -> bool {
        self.bytes(Device::Buzzer) != [0]
    }

    /// The motor's three bytes: running, direction and speed.
    pub fn motor(&self) -> [u8; 3] {
        self.bytes(Device::Motor)
    }

    /// What the screen shows. It starts grey, so that unpainted areas stand out.
    pub fn screen(&self) -> Picture {
        self.display().unwrap_or_else(|| Framebuffer::simple(Size::new(1, 1)).visible()).picture()
    }

    /// How many bytes have gone to and from a device.
    pub fn traffic(&self, device: Device) -> Traffic {
        self.kernel().slot(device.name()).map(|slot| slot.traffic).unwrap_or_default()
    }
}
