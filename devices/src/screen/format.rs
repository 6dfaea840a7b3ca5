//! How a framebuffer packs a pixel.

/// A colour channel's place in a pixel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Channel {
    pub offset: u32,
    pub length: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PixelFormat {
    pub bytes: usize,
    /// Red, green and blue.
    pub channels: [Channel; 3],
}

/// Where the canvas keeps red, green and blue.
const CANVAS_OFFSETS: [u32; 3] = [16, 8, 0];

impl PixelFormat {
    pub fn is_supported(&self) -> bool {
        let fits = |c: &Channel| (1..=8).contains(&c.length) && c.offset <= self.bytes as u32 * 8 - c.length;
        (2..=4).contains(&self.bytes) && self.channels.iter().all(fits)
    }

    /// The driver's bytes for a row of canvas pixels. `scratch` is used if they need converting.
    pub fn pack<'a>(&self, pixels: &'a [u32], scratch: &'a mut Vec<u8>) -> &'a [u8] {
        let is_as_on_canvas =
            |index: usize| self.channels[index] == Channel { offset: CANVAS_OFFSETS[index], length: 8 };
        if self.bytes == 4 && is_as_on_canvas(0) && is_as_on_canvas(1) && is_as_on_canvas(2) {
            return bytemuck::cast_slice(pixels);
        }
        // Every bit that is not colour is set, so that alpha is opaque.
        let opaque = self.channels.iter().fold(u32::MAX, |bits, c| bits & !(((1 << c.length) - 1) << c.offset));
        let [red, green, blue] = self.channels;
        let place = |level: u32, to: Channel| (level & 0xFF) >> (8 - to.length) << to.offset;
        // Each pixel is stored as four bytes, and the next one overwrites those that are too many.
        scratch.resize(pixels.len() * self.bytes + 4, 0);
        for (index, &pixel) in pixels.iter().enumerate() {
            let packed = opaque | place(pixel >> 16, red) | place(pixel >> 8, green) | place(pixel, blue);
            scratch[index * self.bytes..][..4].copy_from_slice(&packed.to_le_bytes());
        }
        &scratch[..pixels.len() * self.bytes]
    }

    /// Opaque canvas pixels from a row of the driver's bytes.
    pub fn unpack<'a>(&'a self, row: &'a [u8]) -> impl Iterator<Item = u32> + 'a {
        row.chunks_exact(self.bytes).map(|bytes| {
            let packed = bytes.iter().rev().fold(0, |packed, &byte| packed << 8 | u32::from(byte));
            self.channels.iter().zip(CANVAS_OFFSETS).fold(0xFF00_0000, |pixel, (from, to)| {
                let full = (1 << from.length) - 1;
                pixel | ((packed >> from.offset & full) * 255 / full) << to
            })
        })
    }
}
