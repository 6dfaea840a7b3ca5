//! Signs that a program is written for the GEC6818's other touch panel, whose range is the screen's 800x480.

use achro_devices::BoardKind;
use achro_devices::draw::Point;
use achro_devices::mock::MockKit;
use achro_devices::mock::driver::{Control, Direct};

use super::Occasion;

const USUAL_RANGE: Point = Point::new(1024, 600);
const OTHER_RANGE: Point = Point::new(800, 480);
const EVIOCGABS_X: u32 = 0x8018_4540;
/// A person may tap an empty corner once or twice for no reason.
const ENOUGH_BY_HAND: usize = 3;

/// About the taps that reach the program as coordinates beyond the other panel's range.
#[derive(Default)]
pub struct Taps {
    count: usize,
    last: Option<(Point, Point)>,
    /// The screen at the last one, until the next tap.
    screen: Option<Vec<u8>>,
    has_one_changed_screen: bool,
}

impl Taps {
    /// Call this before the program is woken.
    pub fn note(&mut self, kit: &MockKit, at: Point) {
        self.compare_screens(kit);
        if kit.kind() != BoardKind::Gec6818 || self.has_one_changed_screen {
            return;
        }
        let Some(size) = kit.display().map(|display| display.size()) else { return };
        let scale = |pixel: i32, range: i32, pixels: u32| pixel.clamp(0, pixels as i32) * range / pixels as i32;
        let raw = Point::new(scale(at.x, USUAL_RANGE.x, size.width), scale(at.y, USUAL_RANGE.y, size.height));
        if size.width as i32 == OTHER_RANGE.x && (raw.x > OTHER_RANGE.x || raw.y > OTHER_RANGE.y) {
            (self.count, self.last, self.screen) = (self.count + 1, Some((at, raw)), Some(screen(kit)));
        }
    }

    fn compare_screens(&mut self, kit: &MockKit) {
        self.has_one_changed_screen |= self.screen.take().is_some_and(|before| before != screen(kit));
    }

    pub(super) fn explain(&mut self, kit: &MockKit, occasion: Occasion) -> Option<String> {
        self.compare_screens(kit);
        let (at, raw) = self.last?;
        let is_enough = occasion == Occasion::Failed || self.count >= ENOUGH_BY_HAND;
        let is_read = kit.activity(&Control::Pointer).reads > 0;
        (is_enough && is_read && !self.has_one_changed_screen && has_usual_range(kit)).then(|| {
            format!(
                "the tap at {},{} reached the program as {},{}, since this panel's range is 1024x600, and the screen did \
                 not change. If the program is written for the 800x480 panel, add touch = \"ft5x0x\" to achro.toml, \
                 or --touch ft5x0x.",
                at.x, at.y, raw.x, raw.y
            )
        })
    }
}

fn screen(kit: &MockKit) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(display) = kit.display() {
        display.scan(&mut |_, line| bytes.extend_from_slice(line));
    }
    bytes
}

fn has_usual_range(kit: &MockKit) -> bool {
    // A `struct input_absinfo`: the value, the minimum, the maximum and three more.
    let mut axis = [0; 24];
    let panel = kit.open("/dev/input/event0", libc::O_RDONLY);
    panel.and_then(|panel| panel.ioctl(EVIOCGABS_X, &mut Direct::Buffer(&mut axis))).is_ok()
        && axis[8..12] == USUAL_RANGE.x.to_ne_bytes()
}
