use std::fmt;
use std::ops::Range;

use super::{Color, OPAQUE, Point, Rectangle, Size, to_color};

pub(super) const LARGEST_SIDE: u32 = 8192;

/// A picture in memory, which may have transparent parts: a sprite, a background or a screenshot.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    size: Size,
    pixels: Vec<u32>,
    opaque: bool,
}

impl Picture {
    pub(crate) fn from_argb(size: Size, pixels: Vec<u32>) -> Self {
        let opaque = pixels.iter().all(|&pixel| pixel >= OPAQUE);
        Self { size, pixels, opaque }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The colour at a point, if it is inside the picture.
    pub fn pixel(&self, at: Point) -> Option<Color> {
        Rectangle::new(Point::zero(), self.size).contains(at).then(|| to_color(self.row(at.y as usize)[at.x as usize]))
    }

    /// A red, a green and a blue byte for each pixel, row after row from the top.
    pub fn to_rgb(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.pixels.len() * 3);
        self.pixels.iter().for_each(|pixel| bytes.extend_from_slice(&pixel.to_be_bytes()[1..]));
        bytes
    }

    /// The picture at another size, at most 8192 pixels a side. Shrinking averages; enlarging repeats pixels.
    pub fn resized(&self, size: Size) -> Self {
        let size = size.component_min(Size::new_equal(LARGEST_SIDE));
        if size == self.size || self.pixels.is_empty() {
            return self.clone();
        }
        let mut pixels = Vec::with_capacity((size.width * size.height) as usize);
        for y in 0..size.height {
            let rows = source(y, self.size.height, size.height);
            pixels.extend((0..size.width).map(|x| self.average(source(x, self.size.width, size.width), rows.clone())));
        }
        Self::from_argb(size, pixels)
    }

    /// The picture as it is if it fits in `space`, or else shrunk to fit with its shape kept.
    pub fn shrunk_to_fit(self, space: Size) -> Self {
        let size = fitted(self.size, space);
        if size == self.size { self } else { self.resized(size) }
    }

    /// Colours are weighted by their alpha, so that a sprite's invisible pixels do not tint its edge.
    fn average(&self, columns: Range<usize>, rows: Range<usize>) -> u32 {
        let count = (columns.len() * rows.len()) as u64;
        if count == 1 {
            return self.row(rows.start)[columns.start];
        }
        let (mut alphas, mut sums) = (0, [0_u64; 3]);
        for y in rows {
            // One row's sums fit 32 bits, which is what the boards add quickly.
            let (mut opacity, mut red, mut green, mut blue) = (0, 0, 0, 0);
            for pixel in &self.row(y)[columns.clone()] {
                let alpha = pixel >> 24;
                opacity += alpha;
                red += (pixel >> 16 & 0xFF) * alpha;
                green += (pixel >> 8 & 0xFF) * alpha;
                blue += (pixel & 0xFF) * alpha;
            }
            alphas += u64::from(opacity);
            sums = [sums[0] + u64::from(red), sums[1] + u64::from(green), sums[2] + u64::from(blue)];
        }
        let [red, green, blue] = sums.map(|sum| sum.checked_div(alphas).unwrap_or(0) as u8);
        u32::from_be_bytes([(alphas / count) as u8, red, green, blue])
    }

    pub(super) fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub(super) fn row(&self, y: usize) -> &[u32] {
        &self.pixels[y * self.size.width as usize..][..self.size.width as usize]
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.opaque
    }
}

/// `size` if it fits in `space`, or else the largest size of that shape that does.
pub(super) fn fitted(size: Size, space: Size) -> Size {
    let (Size { width, height }, space) = (size, space.component_min(size));
    if space == size || width == 0 || height == 0 {
        return size;
    }
    let fitted = Size::new(width * space.height / height, height * space.width / width);
    fitted.component_min(space).component_max(Size::new(1, 1))
}

/// Which of `from` pixels along one side make pixel `index` of `to`.
pub(super) fn source(index: u32, from: u32, to: u32) -> Range<usize> {
    let start = index * from / to;
    start as usize..((index + 1) * from / to).max(start + 1) as usize
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}x{})", self.size.width, self.size.height)
    }
}
