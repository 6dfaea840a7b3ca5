//! What it takes to shrink a 12-megapixel photograph to a kit's screen. Run `cargo bench --bench photo`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use achro_devices::draw::{Picture, Size};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

const WIDTH: u16 = 4000;
const HEIGHT: u16 = 3000;
const SCREEN: Size = Size::new(1024, 600);
/// Names the file that a child of this program decodes.
const FILE: &str = "ACHRO_PHOTO";

fn main() {
    if let Some(path) = std::env::var_os(FILE) {
        return decode(path.as_ref());
    }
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
        measure(name, file.path(), 128.0);
    }
    let mut encoder =
        png::Encoder::new(std::fs::File::create(&file).expect("the file opens"), WIDTH.into(), HEIGHT.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&rgb)).expect("the file is written");
    measure("PNG", file.path(), 32.0);
}

/// The JPEG decoder allocates in threads of its own, so this takes the peak memory of a whole process.
fn measure(name: &str, path: &Path, limit_mb: f64) {
    let start = Instant::now();
    let child = std::env::current_exe().and_then(|program| Command::new(program).env(FILE, path).output());
    let kib: f64 = String::from_utf8_lossy(&child.expect("it starts").stdout).parse().expect("it decodes the file");
    let megabytes = kib * 1024.0 / 1e6;
    println!("a {WIDTH}x{HEIGHT} {name}: {megabytes:.1} MB of memory, {} ms", start.elapsed().as_millis());
    assert!(megabytes <= limit_mb, "that is over the limit of {limit_mb} MB");
}

/// Prints the peak in KiB.
fn decode(path: &Path) {
    Picture::load_to_fit(path, SCREEN).expect("the file is valid");
    let status = std::fs::read_to_string("/proc/self/status").expect("this is Linux");
    print!("{}", status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).expect("it has the peak"));
}
