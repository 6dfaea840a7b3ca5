//! What any program needs to draw: a canvas, smooth text and pictures.
//!
//! [`Canvas`] and [`DotFrame`](crate::DotFrame) are also `DrawTarget`s, for all the shapes of [`embedded_graphics`].

mod block;
mod bmp;
mod canvas;
mod changes;
mod format;
#[cfg(feature = "jpeg")]
mod jpeg;
mod load;
mod orientation;
mod picture;
#[cfg(feature = "png")]
mod png;
mod shrinker;
mod text;
#[cfg(feature = "truetype")]
mod truetype;

pub use canvas::Canvas;
pub use embedded_graphics::pixelcolor::{Rgb888 as Color, RgbColor};
pub use embedded_graphics::prelude::{Point, Size};
pub use embedded_graphics::primitives::Rectangle;
pub use picture::Picture;
pub use text::text_width;
#[cfg(feature = "truetype")]
pub use truetype::Font;

/// Pixels are kept as 0xAARRGGBB, which the GEC6818's framebuffer takes as it is.
const OPAQUE: u32 = 0xFF00_0000;

pub(crate) fn to_pixel(color: Color) -> u32 {
    u32::from_be_bytes([0xFF, color.r(), color.g(), color.b()])
}

fn to_color(pixel: u32) -> Color {
    let [_, red, green, blue] = pixel.to_be_bytes();
    Color::new(red, green, blue)
}

/// Puts `over` on `under`, with an `alpha` from 0 to 255.
#[inline(always)]
fn blend(under: u32, over: u32, alpha: u32) -> u32 {
    let share = alpha + (alpha >> 7);
    let mix = |mask: u32| ((over & mask) * share + (under & mask) * (256 - share)) >> 8 & mask;
    OPAQUE | mix(0x00FF_00FF) | mix(0x0000_FF00)
}
