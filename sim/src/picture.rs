//! Pictures of a mock kit, and PNG files.

use std::io::{self, Cursor, Write};
use std::path::Path;

use achro_devices::draw::{Canvas, Color, Picture, Point, RgbColor, Size};
use achro_devices::mock::MockKit;
use achro_devices::mock::driver::Display;
use achro_devices::shapes::rect;
use achro_support::failure::{Failure, Result};
use achro_support::{read_limited, shown};

use crate::output_file::{Kind, OutputFile};

const FILE_LIMIT: usize = 32 << 20;
const LARGEST_SIDE: u32 = 4096;

/// What the kit shows: its screen, or without one a drawing of its panel.
pub fn of(kit: &MockKit) -> Picture {
    kit.display().map_or_else(|| crate::panel_picture::draw(&kit.readings()), |display| display.picture())
}

/// The CRC-32 of a screen's red, green and blue bytes, row by row.
pub fn checksum(display: &Display) -> u32 {
    let mut checksum = flate2::Crc::new();
    checksum.update(&display.picture().to_rgb());
    checksum.sum()
}

pub fn to_png(picture: &Picture) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.size().width, picture.size().height);
    encoder.set_color(png::ColorType::Rgb);
    // By this, a later screenshot knows that it may replace the file.
    encoder.add_text_chunk("Software".into(), "achro".into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture.to_rgb())?;
    writer.finish()?;
    Ok(bytes)
}

pub fn save(picture: &Picture, path: &Path) -> Result<()> {
    let mut file = OutputFile::create(path, Kind::Screenshot)?;
    let written = to_png(picture).map_err(io::Error::other).and_then(|bytes| file.write_all(&bytes));
    file.finish(written)
}

/// A picture that the kit's is compared with.
pub struct Expected {
    pub size: Size,
    colors: Vec<Color>,
}

impl Expected {
    /// Reads a PNG of any colour type, ignoring its alpha.
    pub fn load(path: &Path) -> Result<Self> {
        let bad = |cause: &dyn std::fmt::Display| {
            Failure::usage(format!("{}: not a usable PNG: {cause}. Make one with `screenshot`.", shown(path)))
        };
        let mut decoder =
            png::Decoder::new(Cursor::new(read_limited(path, "a PNG picture", FILE_LIMIT).map_err(Failure::usage)?));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(|error| bad(&error))?;
        let size = Size::from(reader.info().size());
        if size.width.max(size.height) > LARGEST_SIDE {
            return Err(bad(&"it is over 4096 pixels a side"));
        }
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let samples = reader.next_frame(&mut bytes).map_err(|error| bad(&error))?.color_type.samples();
        let color = |pixel: &[u8]| match *pixel {
            [red, green, blue, ..] => Color::new(red, green, blue),
            _ => Color::new(pixel[0], pixel[0], pixel[0]),
        };
        Ok(Self { size, colors: bytes.chunks_exact(samples).map(color).collect() })
    }

    fn pixels(&self, corner: Point) -> impl Iterator<Item = (Point, Color)> {
        let width = self.size.width as i32;
        (0..).map(move |index| corner + Point::new(index % width, index / width)).zip(self.colors.iter().copied())
    }

    /// The places where `actual` differs from this picture laid on it at `corner`.
    pub fn differences<'a>(&'a self, actual: &'a Picture, corner: Point) -> impl Iterator<Item = Point> + 'a {
        self.pixels(corner).filter(|&(at, color)| actual.pixel(at) != Some(color)).map(|(at, _)| at)
    }

    /// Side by side: this picture, `actual`, and a dim copy of that with the differences in magenta.
    pub fn draw_difference(&self, actual: &Picture, corner: Point) -> Picture {
        const GAP: i32 = 16;
        const TITLE: i32 = 32;
        let (width, height) = (actual.size().width as i32, actual.size().height as i32);
        let mut canvas = Canvas::new(Size::new((3 * width + 2 * GAP) as u32, (height + TITLE) as u32));
        canvas.fill_all(Color::new(0x50, 0x50, 0x50));
        let origin = |panel: i32| Point::new(panel * (width + GAP), TITLE);
        for (title, panel) in ["expected", "actual", "difference"].into_iter().zip(0..) {
            canvas.text_centered(title, origin(panel) + Point::new(width / 2, -TITLE / 2), 15, Color::WHITE);
        }
        canvas.picture(actual, origin(1));
        canvas.picture(actual, origin(2));
        canvas.shade(rect(origin(2).x, TITLE, width, height), Color::BLACK, &|_| 190);
        let mut plot = |at: Point, color| canvas.fill(rect(at.x, at.y, 1, 1), color);
        for (at, color) in self.pixels(corner) {
            let Some(shown) = actual.pixel(at) else { continue };
            plot(origin(0) + at, color);
            if shown != color {
                plot(origin(2) + at, Color::MAGENTA);
            }
        }
        canvas.to_picture()
    }
}
