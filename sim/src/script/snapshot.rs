//! What a kit shows at one moment, in a form that is quick to take and to compare.

use achro_devices::draw::Rectangle;
use achro_devices::mock::MockKit;

const PIXEL_BYTES: usize = 4;

#[derive(PartialEq, Eq)]
pub enum Snapshot {
    /// Each row, as blue, green, red and a spare byte.
    Screen(Vec<Vec<u8>>),
    /// The readings of a kit with no screen.
    Panel(Vec<String>),
}

impl Snapshot {
    pub fn of(kit: &MockKit) -> Self {
        let Some(display) = kit.display() else {
            return Self::Panel(kit.readings().into_iter().map(|reading| reading.value).collect());
        };
        let mut rows = Vec::new();
        display.scan(&mut |_, row| rows.push(row.to_vec()));
        Self::Screen(rows)
    }

    pub fn differs_in(&self, other: &Self, area: Rectangle) -> bool {
        let (Self::Screen(rows), Self::Screen(others)) = (self, other) else { return self != other };
        let (left, top) = (area.top_left.x as usize, area.top_left.y as usize);
        let mut pairs = rows.iter().zip(others).skip(top).take(area.size.height as usize);
        pairs.any(|(row, other)| {
            let pixels = row.chunks(PIXEL_BYTES).zip(other.chunks(PIXEL_BYTES));
            row != other && pixels.skip(left).take(area.size.width as usize).any(|(one, other)| one[..3] != other[..3])
        })
    }
}
