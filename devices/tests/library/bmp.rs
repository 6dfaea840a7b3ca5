use achro_devices::draw::{Canvas, Color, Picture, Point, RgbColor, Size};
use proptest::prelude::*;

/// The parts of a BMP file. `table` is its masks or its palette.
#[derive(Debug, Clone)]
struct Bmp {
    header: usize,
    size: (i32, i32),
    bits: u32,
    compression: u32,
    table: Vec<u32>,
    pixels: Vec<u8>,
}

const RED_GREEN_BLUE: [u32; 3] = [0xFF_0000, 0xFF00, 0xFF];

impl Bmp {
    fn new(bits: u32, compression: u32, table: &[u32], pixels: &[u8]) -> Self {
        Self { header: 40, size: (3, 2), bits, compression, table: table.to_vec(), pixels: pixels.to_vec() }
    }

    fn bytes(&self) -> Vec<u8> {
        let (width, height) = (self.size.0 as u32, self.size.1 as u32);
        let (fields, entry) = match self.header {
            12 => (vec![12, width | height << 16, 1 | self.bits << 16], 3),
            length => (vec![length as u32, width, height, 1 | self.bits << 16, self.compression], 4),
        };
        let mut info: Vec<u8> = fields.iter().flat_map(|field| field.to_le_bytes()).collect();
        // Masks start at the same place whatever the header, and a palette follows it.
        info.resize(if self.bits > 8 { self.header.min(40) } else { self.header }, 0);
        info.extend(self.table.iter().flat_map(|color| color.to_le_bytes().into_iter().take(entry)));
        info.resize(info.len().max(self.header), 0);
        [&b"BM\0\0\0\0\0\0\0\0"[..], &(14 + info.len() as u32).to_le_bytes(), &info, &self.pixels].concat()
    }
}

/// The picture on white, as rows of letters.
fn letters(bytes: &[u8]) -> String {
    let picture = Picture::from_bytes(bytes).unwrap();
    let mut canvas = Canvas::new(picture.size());
    canvas.fill_all(Color::WHITE);
    canvas.picture(&picture, Point::zero());
    let names = [(Color::RED, 'R'), (Color::GREEN, 'G'), (Color::BLUE, 'B'), (Color::WHITE, '.'), (Color::BLACK, 'K')];
    let letter =
        |x, y| names.iter().find(|name| canvas.pixel(Point::new(x, y)) == Some(name.0)).map_or('?', |name| name.1);
    let Size { width, height } = picture.size();
    (0..height as i32)
        .map(|y| (0..width as i32).map(|x| letter(x, y)).collect::<String>())
        .collect::<Vec<_>>()
        .join("/")
}

/// Every form of the picture `RGB/BBR`.
fn forms() -> Vec<Bmp> {
    let true_color = Bmp::new(24, 0, &[], &[255, 0, 0, 255, 0, 0, 0, 0, 255, 9, 9, 9, 0, 0, 255, 0, 255, 0, 255, 0, 0]);
    let indexed = |bits, compression, pixels: &[u8]| Bmp::new(bits, compression, &RED_GREEN_BLUE, pixels);
    let eight = indexed(8, 0, &[2, 2, 0, 9, 0, 1, 2]);
    let packed = |bits: u32, compression, masks: &[u32], [r, g, b]: [u32; 3]| {
        let row = |row: [u32; 3]| {
            row.into_iter().flat_map(move |pixel| pixel.to_le_bytes().into_iter().take(bits as usize / 8))
        };
        let padding = vec![0; bits as usize % 32 / 8];
        Bmp::new(bits, compression, masks, &row([b, b, r]).chain(padding).chain(row([r, g, b])).collect::<Vec<_>>())
    };
    let (rgb565, ten_bits, rgba) =
        ([0xF800, 0x07E0, 0x1F], [0x3FF0_0000, 0xF_FC00, 0x3FF], [0xFF00_0000, 0xFF_0000, 0xFF00, 0xFF]);
    let mut forms = vec![
        indexed(4, 0, &[0x22, 0x00, 9, 9, 0x01, 0x20]),
        indexed(2, 0, &[0b1010_0000, 9, 9, 9, 0b0001_1000]),
        indexed(8, 1, &[2, 2, 1, 0, 0, 0, 0, 3, 0, 1, 2, 9, 0, 1]),
        indexed(4, 2, &[2, 0x22, 9, 0x00, 0, 0, 0, 3, 0x01, 0x20]),
        Bmp { size: (3, -2), ..indexed(8, 0, &[0, 1, 2, 9, 2, 2, 0, 9]) },
        packed(16, 0, &[], [0x7C00, 0x03E0, 0x1F]),
        packed(16, 3, &rgb565, rgb565),
        Bmp { header: 56, ..packed(16, 3, &rgb565, rgb565) },
        packed(32, 0, &[], [0x07FF_0000, 0xFF00, 0xFF]),
        packed(32, 3, &ten_bits, ten_bits),
        packed(32, 6, &rgba, [0xFF00_00FF, 0xFF_00FF, 0xFFFF]),
        // Its alpha is zero throughout.
        Bmp { header: 124, ..packed(32, 3, &rgba, [0xFF00_0000, 0xFF_0000, 0xFF00]) },
    ];
    for header in [12, 16, 40, 52, 56, 64, 108, 124] {
        forms.extend([&true_color, &eight].map(|form| Bmp { header, ..form.clone() }));
    }
    forms
}

#[test]
fn every_form_gives_the_same_picture_with_or_without_trailing_bytes() {
    for form in forms() {
        assert_eq!(letters(&form.bytes()), "RGB/BBR", "{form:?}");
        assert_eq!(letters(&[form.bytes(), vec![0x1A; 127]].concat()), "RGB/BBR", "{form:?}");
    }
}

#[test]
fn single_bits_jumps_missing_colours_and_alpha_are_drawn() {
    let bits = Bmp { size: (9, 1), ..Bmp::new(1, 0, &RED_GREEN_BLUE[1..], &[0b1010_0000, 0x80]) };
    assert_eq!(letters(&bits.bytes()), "BGBGGGGGB");
    let jumps = Bmp { size: (4, 4), ..Bmp::new(8, 1, &RED_GREEN_BLUE, &[1, 1, 0, 2, 1, 2, 1, 2, 1, 200, 0, 1]) };
    assert_eq!(letters(&jumps.bytes()), "RRRR/RRBK/RRRR/GRRR");
    let sprite = Bmp::new(16, 3, &[0x0F00, 0xF0, 0x0F, 0xF000], &[0x00, 0xFF, 0x0F, 0x00]);
    let bytes = Bmp { header: 108, size: (2, 1), ..sprite }.bytes();
    assert_eq!(letters(&bytes), "R.");
    assert_eq!(letters(&Picture::from_bytes(&bytes).unwrap().to_bmp()), "R.");
}

#[test]
fn a_refusal_names_its_cause() {
    let sized = |size| Bmp { size, ..Bmp::new(24, 0, &[], &[]) }.bytes();
    let cases: [(&[u8], &str); 8] = [
        (b"", "is empty"),
        (b"hello", "is not a BMP"),
        (&sized((8193, 1)), "too large: 8193x1"),
        (&sized((1, i32::MIN)), "at most 8192"),
        (&sized((-3, 1)), "size reads -3x1"),
        (&sized((8192, 8192)), "truncated: it has 54 bytes and needs 201326646"),
        (&Bmp::new(7, 0, &[], &[0; 99]).bytes(), "7 bits a pixel"),
        (&Bmp::new(16, 3, &[0; 3], &[0; 99]).bytes(), "masks are empty"),
    ];
    for (bytes, cause) in cases {
        let message = Picture::from_bytes(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_file_cut_anywhere_in_its_content_is_called_truncated() {
    for bytes in forms().iter().map(Bmp::bytes) {
        for length in 1..bytes.len() - 2 {
            let message = Picture::from_bytes(&bytes[..length]).unwrap_err().to_string();
            assert!(message.contains("truncated"), "{length}: {message}");
        }
    }
}

#[test]
fn a_file_that_cannot_be_read_or_is_too_large_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let huge = folder.path().join("huge.bmp");
    std::fs::write(&huge, forms()[0].bytes()).unwrap();
    std::fs::File::options().write(true).open(&huge).unwrap().set_len(258 << 20).unwrap();
    let problem = |path: &std::path::Path| Picture::load(path).unwrap_err().to_string();
    assert!(problem(&huge).contains("huge.bmp is over the limit of 257 MiB"));
    assert!(problem(folder.path()).contains("cannot be read"));
    assert!(problem(&folder.path().join("a\nb")).contains("a\\nb cannot be read"));
}

proptest! {
    #[test]
    fn a_mutated_file_is_decoded_or_refused_in_one_line(
        form in prop::sample::select(forms()),
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), 0..9_u8]), 1..5),
        tail in prop::collection::vec(any::<u8>(), 0..80),
    ) {
        let mut bytes = [form.bytes(), tail].concat();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        match Picture::from_bytes(&bytes) {
            Ok(picture) => prop_assert!(picture.pixel(Point::zero()).is_some()),
            Err(error) => prop_assert!(!error.to_string().contains('\n')),
        }
    }

    #[test]
    fn shrinking_while_loading_equals_shrinking_afterwards(
        (width, height, top_down) in (1..20_i32, 1..20_i32, any::<bool>()),
        space in (0..24_u32, 0..24_u32),
        noise in prop::collection::vec(any::<u8>(), 20 * 20 * 4),
    ) {
        let masks = [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000];
        let bytes = Bmp { size: (width, if top_down { -height } else { height }), ..Bmp::new(32, 6, &masks, &noise) }.bytes();
        let (file, picture) = (tempfile::NamedTempFile::new().unwrap(), Picture::from_bytes(&bytes).unwrap());
        std::fs::write(&file, bytes).unwrap();
        prop_assert_eq!(&Picture::from_bytes(&picture.to_bmp()).unwrap(), &picture);
        prop_assert_eq!(Picture::load_to_fit(&file, space.into()).unwrap(), picture.shrunk_to_fit(space.into()));
    }
}

#[test]
fn shrinking_averages_and_invisible_pixels_lend_no_colour() {
    let masks = [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000];
    let pixels = [[200, 0, 30, 255], [100, 60, 0, 255], [0, 0, 90, 255], [255, 255, 255, 0]].concat();
    let picture = Picture::from_bytes(&Bmp { size: (2, 2), ..Bmp::new(32, 6, &masks, &pixels) }.bytes()).unwrap();
    assert_eq!(picture.shrunk_to_fit(Size::new(1, 9)).to_rgb(), [100, 20, 40]);
}
