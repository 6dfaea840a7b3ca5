use std::convert::Infallible;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use embedded_graphics::prelude::{DrawTarget, OriginDimensions, Pixel};

use super::block::Block;
use super::changes::{Area, Changes};
use super::{Color, OPAQUE, Picture, Point, Rectangle, Size, blend, to_color, to_pixel};

const LARGEST_SIDE: u32 = 16384;

/// Pixels in ordinary memory that remember where they were drawn on. Drawing outside it is ignored.
///
/// ```
/// use achro_devices::draw::{Canvas, Color, Point, Rectangle, RgbColor, Size};
///
/// let mut canvas = Canvas::new(Size::new(100, 100));
/// canvas.fill(Rectangle::new(Point::new(90, 90), Size::new(50, 50)), Color::RED);
/// assert_eq!(canvas.pixel(Point::new(99, 99)), Some(Color::RED));
/// ```
#[derive(Clone)]
pub struct Canvas {
    size: Size,
    pixels: Vec<u32>,
    clip: Area,
    changes: Changes,
    /// Identifies the present from which `changes` count. No two presents have the same, on any screen.
    version: usize,
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas").field("size", &self.size).finish_non_exhaustive()
    }
}

impl Canvas {
    /// A black canvas, at most 16384 pixels a side.
    pub fn new(size: Size) -> Self {
        let size = size.component_min(Size::new_equal(LARGEST_SIDE));
        let clip = Area::of(Rectangle::new(Point::zero(), size));
        let pixels = vec![OPAQUE; (size.width * size.height) as usize];
        Self { size, pixels, clip, changes: Changes::default(), version: 0 }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The whole canvas, as a rectangle.
    pub fn bounds(&self) -> Rectangle {
        Rectangle::new(Point::zero(), self.size)
    }

    /// The colour at a point, if it is on the canvas.
    pub fn pixel(&self, at: Point) -> Option<Color> {
        self.bounds().contains(at).then(|| to_color(self.row(at.y as usize)[at.x as usize]))
    }

    /// Runs `draw` with all drawing confined to `area`.
    pub fn clipped_to<T>(&mut self, area: Rectangle, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.clip;
        self.clip = Area::of(area).within(outer).unwrap_or(Area::of(Rectangle::zero()));
        let result = draw(self);
        self.clip = outer;
        result
    }

    /// Fills the whole canvas.
    pub fn fill_all(&mut self, color: Color) {
        self.fill(self.bounds(), color);
    }

    /// Fills a rectangle.
    pub fn fill(&mut self, area: Rectangle, color: Color) {
        let Some(area) = self.claim(area) else { return };
        let width = self.size.width as usize;
        let (first, length) = (area.top as usize * width + area.left as usize, (area.right - area.left) as usize);
        self.pixels[first..first + length].fill(to_pixel(color));
        // The C library's block copy is several times faster than a loop that was compiled for size.
        for row in 1..(area.bottom - area.top) as usize {
            self.pixels.copy_within(first..first + length, first + row * width);
        }
    }

    /// Paints `color` over an area, each pixel as strongly as `coverage` says, from 0 to 255. This makes smooth edges.
    pub fn shade(&mut self, area: Rectangle, color: Color, coverage: &dyn Fn(Point) -> u8) {
        let over = to_pixel(color);
        self.edit_rows(area, &mut |start, row| {
            for (pixel, x) in row.iter_mut().zip(start.x..) {
                match coverage(Point::new(x, start.y)) {
                    0 => {}
                    alpha => *pixel = blend(*pixel, over, alpha.into()),
                }
            }
        });
    }

    /// Draws a picture with its top left corner at `at`. Its transparent parts let the canvas show through.
    pub fn picture(&mut self, picture: &Picture, at: Point) {
        let Some(area) = self.claim(Rectangle::new(at, picture.size())) else { return };
        let strides = (self.size.width as usize, picture.size().width as usize);
        let in_picture = |x: i32, y: i32| (y - at.y) as usize * strides.1 + (x - at.x) as usize;
        let source = &picture.pixels()[in_picture(area.left, area.top)..in_picture(area.right, area.bottom - 1)];
        let target = &mut self.pixels[area.top as usize * strides.0 + area.left as usize..];
        let block = Block { target, source, strides, width: (area.right - area.left) as usize };
        if picture.is_opaque() { block.copy() } else { block.blend() }
    }

    /// A copy of the canvas, to be drawn elsewhere or saved.
    pub fn to_picture(&self) -> Picture {
        Picture::from_argb(self.size, self.pixels.clone())
    }

    /// Hands each visible row of `area` to `edit`, with the place of its first pixel.
    pub(super) fn edit_rows(&mut self, area: Rectangle, edit: &mut dyn FnMut(Point, &mut [u32])) {
        let Some(area) = self.claim(area) else { return };
        for y in area.top..area.bottom {
            let row = &mut self.pixels[y as usize * self.size.width as usize..];
            edit(Point::new(area.left, y), &mut row[area.left as usize..area.right as usize]);
        }
    }

    /// The visible part of `area`, noted as changed.
    fn claim(&mut self, area: Rectangle) -> Option<Area> {
        Area::of(area).within(self.clip).inspect(|&area| self.changes.add(area))
    }

    pub(crate) fn row(&self, y: usize) -> &[u32] {
        &self.pixels[y * self.size.width as usize..][..self.size.width as usize]
    }

    /// All pixels, row by row. A change to them is not recorded.
    pub(crate) fn pixels_mut(&mut self) -> &mut [u32] {
        &mut self.pixels
    }

    /// The areas that differ from the version that a display shows, which then becomes this canvas's new version.
    pub(crate) fn take_changes(&mut self, shown_version: &mut Option<usize>) -> Vec<Rectangle> {
        static NEXT_VERSION: AtomicUsize = AtomicUsize::new(1);
        let recorded = self.changes.take();
        let changes = if *shown_version == Some(self.version) { recorded } else { vec![self.bounds()] };
        self.version = NEXT_VERSION.fetch_add(1, Ordering::Relaxed);
        *shown_version = Some(self.version);
        changes
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Canvas {
    type Color = Color;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Color>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let mut drawn: Option<Area> = None;
        for Pixel(at, color) in pixels {
            if let Some(dot) = Area::of(Rectangle::new(at, Size::new(1, 1))).within(self.clip) {
                self.pixels[at.y as usize * self.size.width as usize + at.x as usize] = to_pixel(color);
                drawn = Some(drawn.map_or(dot, |drawn| drawn.around(dot)));
            }
        }
        if let Some(area) = drawn {
            self.changes.add(area);
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, color: Color) -> Result<(), Infallible> {
        self.fill(*area, color);
        Ok(())
    }
}
