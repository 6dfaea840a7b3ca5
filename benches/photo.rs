//! What it takes to shrink a 12-megapixel photograph to a kit's screen. Run `cargo bench --bench photo`.

use std::path::Path;
use std::time::Instant;

use achro_devices::draw::{Picture, Size};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

const WIDTH: u16 = 4000;
const HEIGHT: u16 = 3000;
const SCREEN: Size = Size::new(1024, 600);
const LIMIT_MB: f64 = 32.0;

fn main() {
    let mut rgb = Vec::new();
    for y in 0..u32::from(HEIGHT) {
        for x in 0..u32::from(WIDTH) {
            let grain = (x * x * 7 + y * y * 13 + x * y) % 23;
            rgb.extend([x / 18, y / 13, (x + y) / 31].map(|level| (level + grain) as u8));
        }
    }
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    for (name, is_progressive) in [("baseline JPEG", false), ("progressive JPEG", true)] {
        let mut encoder = Encoder::new_file(&file, 90).expect("the file opens");
        encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
        encoder.set_progressive(is_progressive);
        encoder.encode(&rgb, WIDTH, HEIGHT, ColorType::Rgb).expect("the file is written");
        measure(name, file.path());
    }
    let mut encoder =
        png::Encoder::new(std::fs::File::create(&file).expect("the file opens"), WIDTH.into(), HEIGHT.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&rgb)).expect("the file is written");
    measure("PNG", file.path());
}

fn measure(name: &str, path: &Path) {
    let start = Instant::now();
    let heap = allocation_counter::measure(|| drop(Picture::load_to_fit(path, SCREEN).expect("the file is valid")));
    let megabytes = heap.bytes_max as f64 / 1e6;
    println!("a {WIDTH}x{HEIGHT} {name}: {megabytes:.1} MB of heap, {} ms", start.elapsed().as_millis());
    assert!(megabytes <= LIMIT_MB, "that is over the limit of {LIMIT_MB} MB");
}
