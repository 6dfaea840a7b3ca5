//! The picture on a mock screen.

use super::SharedMemory;
use crate::draw::{Color, Picture, Point, Size};
use crate::screen::format::{Channel, PixelFormat};

const BLUE_GREEN_RED: PixelFormat = PixelFormat {
    bytes: 4,
    channels: [Channel { offset: 16, length: 8 }, Channel { offset: 8, length: 8 }, Channel { offset: 0, length: 8 }],
};

/// The part of video memory that a screen shows. It reads the memory when asked, so the picture is always current.
#[derive(Debug, Clone)]
pub struct Display {
    pub(in crate::mock) memory: SharedMemory,
    pub(in crate::mock) size: Size,
    pub(in crate::mock) start: usize,
    pub(in crate::mock) stride: usize,
    pub(in crate::mock) format: PixelFormat,
}

impl Display {
    /// A screen whose pixels are blue, green, red and a spare byte, from the start of `memory`.
    pub fn new(memory: SharedMemory, size: Size) -> Self {
        Self { memory, size, start: 0, stride: size.width as usize * 4, format: BLUE_GREEN_RED }
    }

    /// All of the video memory.
    pub fn memory(&self) -> &SharedMemory {
        &self.memory
    }

    /// In pixels.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The whole screen.
    pub fn picture(&self) -> Picture {
        let mut pixels = Vec::with_capacity((self.size.width * self.size.height) as usize);
        self.each_line(&mut |_, line| pixels.extend(self.format.unpack(line)));
        Picture::from_argb(self.size, pixels)
    }

    /// One pixel; none outside the screen.
    pub fn pixel(&self, at: Point) -> Option<Color> {
        let x = u32::try_from(at.x).ok().filter(|&x| x < self.size.width)? as usize;
        let y = u32::try_from(at.y).ok().filter(|&y| y < self.size.height)? as usize;
        let mut bytes = vec![0; self.format.bytes];
        self.memory.read(self.start + y * self.stride + x * self.format.bytes, &mut bytes);
        let [blue, green, red, _] = self.format.unpack(&bytes).next()?.to_le_bytes();
        Some(Color::new(red, green, blue))
    }

    /// Gives each line with its number, as blue, green, red and a spare byte. It is much cheaper than `picture`.
    pub fn scan(&self, visit: &mut dyn FnMut(usize, &[u8])) {
        if self.format == BLUE_GREEN_RED {
            return self.each_line(visit);
        }
        self.each_line(&mut |y, line| {
            visit(y, &self.format.unpack(line).flat_map(u32::to_le_bytes).collect::<Vec<_>>());
        });
    }

    fn each_line(&self, visit: &mut dyn FnMut(usize, &[u8])) {
        let mut line = vec![0; self.size.width as usize * self.format.bytes];
        for y in 0..self.size.height as usize {
            self.memory.read(self.start + y * self.stride, &mut line);
            visit(y, &line);
        }
    }
}
