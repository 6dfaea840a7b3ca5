//! A finger on the field: a tap, a hold or a pan.

use std::time::Duration;

use achro_devices::TouchEvent;
use achro_devices::draw::Point;

use super::viewport::Viewport;
use crate::games::mines::grid::Cell;

/// A finger that has gone this many cells no longer means the cell that it touched.
const STRAYED_CELLS: i32 = 2;

#[derive(Clone, Copy)]
pub struct Stroke {
    start: Point,
    /// From the finger to the field's corner, which a pan keeps.
    grip: Point,
    is_panning: bool,
    /// `None` once the finger has moved too far for a tap or a hold.
    pub press: Option<Press>,
}

#[derive(Clone, Copy)]
pub struct Press {
    pub cell: Cell,
    pub since: Duration,
    pub is_held: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    Tap(Cell),
    /// The finger is still down, and may yet pan.
    Hold(Cell),
    /// The finger has lifted after a hold, without a pan.
    HoldEnded(Cell),
    /// What seemed a hold was the start of a pan.
    HoldCancelled,
}

impl Stroke {
    /// Follows one event in `stroke`, and pans the viewport. Without `can_press`, any movement pans.
    pub fn follow(
        stroke: &mut Option<Self>,
        event: TouchEvent,
        viewport: &mut Viewport,
        can_press: bool,
        now: Duration,
    ) -> Option<Gesture> {
        match event {
            TouchEvent::Down(start) => {
                let cell = if can_press { viewport.cell_at(start) } else { None };
                let press = cell.map(|cell| Press { cell, since: now, is_held: false });
                *stroke = Some(Self { start, grip: viewport.origin - start, is_panning: !can_press, press });
                None
            }
            TouchEvent::Move(at) if viewport.can_pan() => stroke.as_mut()?.pan(at, viewport),
            TouchEvent::Move(at) => {
                let stroke = stroke.as_mut()?;
                stroke.press.take_if(|_| is_far(at - stroke.start, STRAYED_CELLS * viewport.cell));
                None
            }
            TouchEvent::Drag { .. } => {
                stroke.as_mut()?.press = None;
                None
            }
            TouchEvent::Tap(_) => Some(Gesture::Tap(stroke.as_mut()?.press.take()?.cell)),
            TouchEvent::Hold(_) => {
                let press = stroke.as_mut()?.press.as_mut()?;
                press.is_held = true;
                Some(Gesture::Hold(press.cell))
            }
            TouchEvent::Up(_) => {
                let press = stroke.take()?.press?;
                press.is_held.then_some(Gesture::HoldEnded(press.cell))
            }
            TouchEvent::Cancel => {
                *stroke = None;
                None
            }
            _ => None,
        }
    }

    fn pan(&mut self, at: Point, viewport: &mut Viewport) -> Option<Gesture> {
        self.is_panning |= is_far(at - self.start, viewport.cell / 2);
        if !self.is_panning {
            return None;
        }
        viewport.pan_to(at + self.grip);
        let press = self.press.take()?;
        press.is_held.then_some(Gesture::HoldCancelled)
    }
}

fn is_far(way: Point, distance: i32) -> bool {
    way.x * way.x + way.y * way.y >= distance * distance
}
