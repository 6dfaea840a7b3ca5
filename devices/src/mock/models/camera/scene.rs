//! What the camera sees, and its frames as YUYV and JPEG.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::draw::{Picture, Size};
use achro_support::shown;
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

use super::v4l2::{Encoding, Format};

const PICTURE_TIME: Duration = Duration::from_secs(1);
/// A picture is shrunk to this as it is read, so that a huge one takes little memory.
const LARGEST: Size = Size::new(1280, 1280);
/// The test card's square crosses it in this many steps.
const STEPS: u32 = 16;
const STEP_TIME: Duration = Duration::from_millis(100);
const BARS: [[u8; 3]; 8] =
    [[255, 255, 255], [255, 255, 0], [0, 255, 255], [0, 255, 0], [255, 0, 255], [255, 0, 0], [0, 0, 255], [0, 0, 0]];
const GREY: [u8; 3] = [64; 3];

#[derive(Default)]
pub enum Subject {
    #[default]
    TestCard,
    /// Shown in turn.
    Files(Vec<PathBuf>),
    Given(Picture),
}

impl Subject {
    /// A picture, or a folder of them. The error has no full stop.
    pub fn at(path: &Path, boundary: Option<&Path>) -> Result<Self, String> {
        let is_picture = |file: &PathBuf| {
            let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
            let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            !is_hidden && ["bmp", "jpeg", "jpg", "png"].iter().any(|known| extension == *known)
        };
        let mut files = match fs::read_dir(path) {
            Ok(entries) => entries.flatten().map(|entry| entry.path()).filter(is_picture).collect(),
            Err(_) => vec![path.to_owned()],
        };
        files.sort();
        for file in &files {
            if let Some(folder) =
                boundary.filter(|folder| file.canonicalize().is_ok_and(|real| !real.starts_with(folder)))
            {
                return Err(format!("{} leads out of {}. Copy the picture there", shown(file), shown(folder)));
            } else if file.exists() && !file.is_file() {
                return Err(format!("{} is not a file. Name a picture, or a folder of them", shown(file)));
            }
            Picture::check(file).map_err(without_stop)?;
        }
        if files.is_empty() {
            return Err(format!("{} has no BMP, JPEG or PNG files. Put some there", shown(path)));
        }
        Ok(Self::Files(files))
    }

    /// The bytes of a picture file.
    pub fn of_bytes(bytes: &[u8]) -> Result<Self, String> {
        let problem = |error| without_stop(error).replacen("The picture", "the picture", 1);
        Picture::from_bytes_to_fit(bytes, LARGEST).map(Self::Given).map_err(problem)
    }
}

fn without_stop(error: impl ToString) -> String {
    error.to_string().trim_end_matches('.').into()
}

#[derive(Default)]
pub struct Scene {
    subject: Subject,
    /// The time of its first frame.
    start: Option<Duration>,
    /// The frames of the test card, or the latest of any other subject.
    frames: BTreeMap<u32, Vec<u8>>,
    format: Option<Format>,
}

impl Scene {
    pub fn new(subject: Subject) -> Self {
        Self { subject, ..Self::default() }
    }

    /// A file that cannot be decoded is reported, and gives a grey frame.
    pub fn frame(&mut self, format: Format, now: Duration, report: impl FnOnce(String)) -> &[u8] {
        let elapsed = now.saturating_sub(*self.start.get_or_insert(now));
        let number = match &self.subject {
            Subject::TestCard => elapsed.div_duration_f64(STEP_TIME) as u32 % STEPS,
            Subject::Files(files) => elapsed.div_duration_f64(PICTURE_TIME) as u32 % files.len() as u32,
            Subject::Given(_) => 0,
        };
        let keeps_all = matches!(self.subject, Subject::TestCard) && format.encoding != Encoding::Yuyv;
        if self.format.replace(format) != Some(format) || !(keeps_all || self.frames.contains_key(&number)) {
            self.frames.clear();
        }
        let Format { size, encoding } = format;
        self.frames.entry(number).or_insert_with(|| {
            let rgb = match &self.subject {
                Subject::TestCard => test_card(size, number),
                Subject::Given(picture) => filling(picture, size),
                Subject::Files(files) => match Picture::load_to_fit(&files[number as usize], LARGEST) {
                    Ok(picture) => filling(&picture, size),
                    Err(error) => {
                        report(without_stop(error));
                        GREY.repeat((size.width * size.height) as usize)
                    }
                },
            };
            if encoding == Encoding::Yuyv { yuyv(&rgb, size) } else { jpeg(&rgb, size) }
        })
    }
}

/// Colour bars, over a strip along which a white square moves.
fn test_card(size: Size, step: u32) -> Vec<u8> {
    let (width, height) = (size.width as usize, size.height as usize);
    let (side, strip_height) = (width / STEPS as usize, height / 4);
    let bars: Vec<_> = (0..width).flat_map(|x| BARS[x * BARS.len() / width]).collect();
    let mut square = GREY.repeat(width);
    square[3 * side * step as usize..][..3 * side].fill(255);
    let above = (strip_height - side) / 2;
    let strip = [GREY.repeat(width * above), square.repeat(side), GREY.repeat(width * (strip_height - side - above))];
    [bars.repeat(height - strip_height), strip.concat()].concat()
}

/// The picture at the least size that covers the frame, cut to its middle.
fn filling(picture: &Picture, frame: Size) -> Vec<u8> {
    let own = picture.size().component_max(Size::new(1, 1));
    let covering = Size::new(own.width * frame.height / own.height, own.height * frame.width / own.width);
    // A very thin picture is squeezed, so that little is made only to be cut off.
    let size = covering.component_max(frame).component_min(frame * 2);
    let (left, top) = ((size.width - frame.width) as usize / 2, (size.height - frame.height) as usize / 2);
    let mut rgb = picture.resized(size).to_rgb();
    rgb.resize(3 * (size.width * size.height) as usize, 0);
    let rows = rgb.chunks(3 * size.width as usize).skip(top).take(frame.height as usize);
    rows.map(|row| &row[3 * left..][..3 * frame.width as usize]).collect::<Vec<_>>().concat()
}

/// BT.601 with luma from 16 to 235, as USB cameras give it.
fn yuyv(rgb: &[u8], size: Size) -> Vec<u8> {
    let weigh = |[r, g, b]: [u8; 3], [x, y, z]: [i32; 3]| x * i32::from(r) + y * i32::from(g) + z * i32::from(b);
    let luma = |pixel| ((weigh(pixel, [66, 129, 25]) + 128) / 256 + 16) as u8;
    let chroma = |[a, b]: [[u8; 3]; 2], weights| (((weigh(a, weights) + weigh(b, weights) + 256) >> 9) + 128) as u8;
    let (mut bytes, mut above) = (Vec::with_capacity(rgb.len() * 2 / 3), &[][..]);
    for row in rgb.chunks(3 * size.width as usize) {
        if std::mem::replace(&mut above, row) == row {
            bytes.extend_from_within(bytes.len() - 2 * size.width as usize..);
            continue;
        }
        for &pair in row.as_chunks::<3>().0.as_chunks::<2>().0 {
            bytes.extend([luma(pair[0]), chroma(pair, [-38, -74, 112]), luma(pair[1]), chroma(pair, [112, -94, -18])]);
        }
    }
    bytes
}

fn jpeg(rgb: &[u8], size: Size) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, 85);
    encoder.set_sampling_factor(SamplingFactor::R_4_2_2);
    // The length is right, and writing to memory does not fail.
    let _ = encoder.encode(rgb, size.width as u16, size.height as u16, ColorType::Rgb);
    bytes
}
