//! The touch panel and the mouse: found by capability, decoded, scaled to the screen and read as gestures.

mod calibration;
pub(crate) mod decode;
mod evdev;
mod gesture;
pub(crate) mod input;
mod mouse;
pub(crate) mod panel;

use std::time::{Duration, Instant};

pub use calibration::Calibration;
use embedded_graphics::prelude::Point;
pub(crate) use evdev::{Evdev, Mapping};
pub(crate) use mouse::Mice;

use crate::Result;
use crate::forward::forward;

/// Which way a finger moved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Toward the top.
    Up,
    /// Toward the bottom.
    Down,
    /// Toward the left.
    Left,
    /// Toward the right.
    Right,
}

/// Something that a finger did, in screen pixels. Distances are for 800x480 and scale with the screen.
///
/// A stroke is `Down`, any number of `Move`s, then `Up` or `Cancel`. Its gestures come in between.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TouchEvent {
    /// A finger touched the panel.
    Down(Point),
    /// The finger moved, by any distance.
    Move(Point),
    /// The finger lifted.
    Up(Point),
    /// The stroke ended without a result, because events were lost.
    Cancel,
    /// The finger lifted within 300 ms and 80 pixels. The point is where it came down.
    Tap(Point),
    /// The finger has stayed within 80 pixels for 300 ms. The point is where it came down.
    Hold(Point),
    /// The finger moved, and has been 80 pixels or more from where it came down.
    Drag {
        /// Where it came down.
        start: Point,
        /// Where it is.
        at: Point,
    },
    /// The finger has travelled another 80 pixels.
    Swipe(Direction),
    /// The panel is gone. Polling goes on looking for it.
    Unplugged,
    /// The panel is back.
    Plugged,
    /// The mouse's right button went down. It comes between strokes, and only from
    /// [`Board::touch_or_mouse`](crate::Board::touch_or_mouse).
    RightClick(Point),
}

/// A touch panel. It follows one finger.
///
/// ```
/// use achro_devices::draw::Point;
/// # let kit = achro_devices::mock::MockKit::gec6818();
/// # let mut board = achro_devices::Board::detect(kit.backend())?;
///
/// let mut touch = board.touch()?;
/// kit.tap(400, 240);
/// assert_eq!(touch.wait_for_tap()?, Point::new(400, 240));
/// # Ok::<(), achro_devices::Error>(())
/// ```
pub trait Touch: Send {
    /// Gives all that has happened since the last time, without waiting.
    fn poll(&mut self) -> Result<Vec<TouchEvent>>;

    /// When to poll even if the panel is silent, on the clock of [`Board::now`](crate::Board::now).
    fn deadline(&self) -> Option<Duration>;

    /// Waits for the next event.
    fn wait(&mut self) -> Result<TouchEvent>;

    /// Where the finger was at the last poll.
    fn finger(&self) -> Option<Point>;

    /// Forgets queued touches, and ignores a finger that is down until it lifts. Call it after showing a new view.
    fn discard(&mut self);

    /// Waits for a tap, and gives its place.
    fn wait_for_tap(&mut self) -> Result<Point> {
        loop {
            if let TouchEvent::Tap(at) = self.wait()? {
                return Ok(at);
            }
        }
    }

    /// Waits for a tap, and gives its place; or none, once `limit` has passed.
    fn wait_for_tap_timeout(&mut self, limit: Duration) -> Result<Option<Point>> {
        let start = Instant::now();
        loop {
            let place = |event| if let TouchEvent::Tap(at) = event { Some(at) } else { None };
            let tap = self.poll()?.into_iter().find_map(place);
            if tap.is_some() || start.elapsed() >= limit {
                return Ok(tap);
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Sets how long a finger must rest to make a [`TouchEvent::Hold`] and no tap. It is 300 ms at first.
    fn set_hold_time(&mut self, _time: Duration) {}

    /// Where the mouse was at the last poll, for [`Screen::set_pointer`](crate::Screen::set_pointer). It is none
    /// until a mouse is used, and again once a finger is.
    fn pointer(&self) -> Option<Point> {
        None
    }
}

forward!(Touch {
    fn poll(self: &mut Self) -> Result<Vec<TouchEvent>>;
    fn deadline(self: &Self) -> Option<Duration>;
    fn wait(self: &mut Self) -> Result<TouchEvent>;
    fn finger(self: &Self) -> Option<Point>;
    fn discard(self: &mut Self);
    fn wait_for_tap(self: &mut Self) -> Result<Point>;
    fn wait_for_tap_timeout(self: &mut Self, limit: Duration) -> Result<Option<Point>>;
    fn set_hold_time(self: &mut Self, time: Duration);
    fn pointer(self: &Self) -> Option<Point>;
});
