//! Turns coefficients into rows of pixels.

use super::coefficients::Coefficients;
use super::segments::Frame;
use crate::draw::shrinker::Shrinker;

#[derive(Debug, Clone, Copy)]
pub enum ColorModel {
    Grey,
    Rgb,
    YCbCr,
    /// Each ink is stored as 255 minus its amount, as Adobe's programs do.
    Cmyk,
    Ycck,
}

pub struct RowMaker {
    model: ColorModel,
    /// The pixel rows that a row of MCUs becomes.
    mcu_height: usize,
    rows_left: usize,
    bands: Vec<Band>,
    row: Vec<u32>,
}

/// One component's samples for a row of MCUs.
struct Band {
    samples: Vec<u8>,
    width: usize,
    height: usize,
    /// The sample for each pixel of a row. A subsampled component's are repeated.
    columns: Vec<usize>,
    /// Across and down.
    waves: [Waves; 2],
}

/// For each frequency, its share in each sample.
type Waves = [[f32; 8]; 8];

impl RowMaker {
    pub fn new(frame: &Frame, planes: &[Coefficients], block_side: usize, model: ColorModel) -> Self {
        let size = frame.scaled_size(block_side);
        let [mcu_width, mcu_height] = frame.mcu.map(|blocks| blocks * block_side);
        let band = |plane: &Coefficients| {
            let (width, height) = (plane.stride * plane.kept[0], plane.blocks[1] * plane.kept[1]);
            let columns = (0..size.width as usize).map(|x| x * plane.blocks[0] * plane.kept[0] / mcu_width).collect();
            Band { samples: vec![0; width * height], width, height, columns, waves: plane.kept.map(waves) }
        };
        let (bands, row) = (planes.iter().map(band).collect(), vec![0; size.width as usize]);
        Self { model, mcu_height, rows_left: size.height as usize, bands, row }
    }

    /// Hands over the picture's next rows, from row `mcu_row` of `planes`.
    pub fn make(&mut self, planes: &[Coefficients], mcu_row: usize, shrinker: &mut Shrinker) {
        for (band, plane) in self.bands.iter_mut().zip(planes) {
            band.fill(plane, mcu_row);
        }
        for y in 0..self.mcu_height.min(self.rows_left) {
            // Each pixel first gathers a byte from each component, the last one lowest.
            for band in &self.bands {
                let samples = &band.samples[y * band.height / self.mcu_height * band.width..];
                for (pixel, &column) in self.row.iter_mut().zip(&band.columns) {
                    *pixel = *pixel << 8 | u32::from(samples[column]);
                }
            }
            for pixel in &mut self.row {
                let [red, green, blue] = self.model.to_rgb(pixel.to_be_bytes());
                *pixel = u32::from_be_bytes([0xFF, red, green, blue]);
            }
            shrinker.take(&self.row);
            self.rows_left -= 1;
        }
    }
}

impl Band {
    fn fill(&mut self, plane: &Coefficients, mcu_row: usize) {
        let Some(quantizers) = &plane.quantizers else { return };
        let [width, height] = plane.kept;
        for row in 0..plane.blocks[1] {
            for column in 0..plane.stride {
                let values = plane.values(column, mcu_row * plane.blocks[1] + row);
                let block = inverse_dct(values, quantizers, plane.kept, &self.waves);
                for (y, levels) in block[..height].iter().enumerate() {
                    let samples = &mut self.samples[(row * height + y) * self.width + column * width..][..width];
                    for (sample, level) in samples.iter_mut().zip(levels) {
                        *sample = (level + 128.5) as u8;
                    }
                }
            }
        }
    }
}

/// A transform of fewer than 8 frequencies gives the block at a smaller size.
fn inverse_dct(values: &[i16], quantizers: &[f32], [width, height]: [usize; 2], waves: &[Waves; 2]) -> [[f32; 8]; 8] {
    let mut block = [[0.0; 8]; 8];
    for (frequency, down) in waves[1][..height].iter().enumerate() {
        let (mut line, mut is_empty) = ([0.0; 8], true);
        for (slot, across) in (frequency * width..).zip(&waves[0][..width]) {
            // Most coefficients are zero.
            if values[slot] != 0 {
                add_scaled(&mut line[..width], across, f32::from(values[slot]) * quantizers[slot]);
                is_empty = false;
            }
        }
        if !is_empty {
            for (row, &share) in block[..height].iter_mut().zip(down) {
                add_scaled(&mut row[..width], &line, share);
            }
        }
    }
    block
}

fn add_scaled(sums: &mut [f32], values: &[f32; 8], factor: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * factor;
    }
}

fn waves(samples: usize) -> Waves {
    let mut waves = [[0.5 * cosine(4); 8]; 8];
    for (frequency, wave) in waves.iter_mut().enumerate().skip(1) {
        for (x, share) in wave.iter_mut().enumerate() {
            *share = 0.5 * cosine((2 * x + 1) * frequency * (8 / samples));
        }
    }
    waves
}

/// The cosine of `sixteenths` times pi / 16. A table gives the same pixels on every machine.
fn cosine(sixteenths: usize) -> f32 {
    use std::f32::consts::FRAC_1_SQRT_2;
    const QUARTER_TURN: [f32; 9] =
        [1.0, 0.980_785_3, 0.923_879_5, 0.831_469_6, FRAC_1_SQRT_2, 0.555_570_2, 0.382_683_4, 0.195_090_3, 0.0];
    let angle = (sixteenths % 32).min(32 - sixteenths % 32);
    if angle <= 8 { QUARTER_TURN[angle] } else { -QUARTER_TURN[16 - angle] }
}

impl ColorModel {
    fn to_rgb(self, [a, b, c, d]: [u8; 4]) -> [u8; 3] {
        let with_black = |level: u8| (u16::from(level) * u16::from(d) / 255) as u8;
        match self {
            Self::Grey => [d; 3],
            Self::Rgb => [b, c, d],
            Self::YCbCr => from_ycbcr(b, c, d),
            Self::Cmyk => [a, b, c].map(with_black),
            Self::Ycck => from_ycbcr(a, b, c).map(|ink| with_black(255 - ink)),
        }
    }
}

/// JFIF's factors, times 65536.
fn from_ycbcr(luma: u8, blue: u8, red: u8) -> [u8; 3] {
    let (blue, red) = (i32::from(blue) - 128, i32::from(red) - 128);
    let level = |offset: i32| (i32::from(luma) + ((offset + 32_768) >> 16)).clamp(0, 255) as u8;
    [level(91_881 * red), level(-22_554 * blue - 46_802 * red), level(116_130 * blue)]
}
