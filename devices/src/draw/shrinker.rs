//! Builds an upright picture from a file's rows, keeping only those that make one row of the result.

use super::format::{Problem, zeros};
use super::orientation::Orientation;
use super::picture::{fitted, source};
use super::{Picture, Size};

/// All sizes here are before the picture is turned upright.
pub struct Shrinker {
    from: Size,
    to: Size,
    orientation: Orientation,
    rows_done: u32,
    band: Vec<u32>,
    pixels: Vec<u32>,
}

impl Shrinker {
    /// The size to shrink a stored picture to, so that it fits in `space` when it is upright.
    pub fn target(stored: Size, orientation: Orientation, space: Size) -> Size {
        fitted(stored, orientation.turn(space))
    }

    /// `to` is no larger than `from`.
    pub fn new(from: Size, to: Size, orientation: Orientation) -> Result<Self, Problem> {
        let pixels = zeros((to.width * to.height) as usize)?;
        Ok(Self { from, to, orientation, rows_done: 0, band: Vec::new(), pixels })
    }

    /// Takes the file's next row.
    pub fn take(&mut self, row: &[u32]) {
        let y = if self.orientation.mirror_y { self.to.height - 1 - self.rows_done } else { self.rows_done };
        if self.from == self.to {
            return self.put(y as usize, row);
        }
        self.band.extend_from_slice(row);
        let height = source(y, self.from.height, self.to.height).len();
        if self.band.len() == height * row.len() {
            let band = Picture::from_argb(Size::new(self.from.width, height as u32), std::mem::take(&mut self.band));
            self.put(y as usize, band.resized(Size::new(self.to.width, 1)).row(0));
        }
    }

    fn put(&mut self, y: usize, row: &[u32]) {
        let Orientation { mirror_x, swap_axes, .. } = self.orientation;
        let (start, step) = if swap_axes { (y, self.to.height as usize) } else { (y * row.len(), 1) };
        for (x, &pixel) in row.iter().enumerate() {
            let x = if mirror_x { row.len() - 1 - x } else { x };
            self.pixels[start + x * step] = pixel;
        }
        self.rows_done += 1;
    }

    pub fn finish(self) -> Picture {
        Picture::from_argb(self.orientation.turn(self.to), self.pixels)
    }
}
