use achro_devices::draw::{Color, Point, Rectangle, RgbColor, Size};
use achro_devices::mock::MockKit;
use achro_devices::{Device, ErrorKind};
use proptest::prelude::*;

use crate::{board, refusal};

fn area(x: i32, y: i32, width: u32, height: u32) -> Rectangle {
    Rectangle::new(Point::new(x, y), Size::new(width, height))
}

fn video_memory(kit: &MockKit) -> Vec<u8> {
    let mut bytes = vec![0; 4096];
    let length = kit.open("/dev/fb0", 0).unwrap().read(&mut bytes).unwrap();
    bytes[..length].to_vec()
}

fn pans(kit: &MockKit) -> Vec<usize> {
    kit.take_log().iter().filter_map(|entry| entry.text.strip_prefix("page at line ")?.parse().ok()).collect()
}

#[test]
fn every_format_gets_its_bytes_and_the_padding_is_left_alone() {
    let formats: [(u32, bool, &[u8], &[u8]); 6] = [
        (32, false, &[0x10, 0x84, 0xF8, 0xFF], &[0, 0, 0, 0xFF]),
        (32, true, &[0xF8, 0x84, 0x10, 0xFF], &[0, 0, 0, 0xFF]),
        (24, false, &[0x10, 0x84, 0xF8], &[0, 0, 0]),
        (24, true, &[0xF8, 0x84, 0x10], &[0, 0, 0]),
        (16, false, &[0x22, 0xFC], &[0, 0]),
        (16, true, &[0x3F, 0x14], &[0, 0]),
    ];
    for (bits, red_first, orange, black) in formats {
        let narrow = MockKit::gec6818().with_screen_size(2, 2).with_pages(1).with_line_padding(3);
        for kit in [narrow.clone(), narrow.with_64_bits()].map(|kit| kit.with_pixel_format(bits, red_first)) {
            let mut screen = board(&kit).screen().unwrap();
            screen.canvas().fill(area(1, 1, 1, 1), Color::new(0xF8, 0x84, 0x10));
            screen.present().unwrap();
            let padding = &[0x5A; 3][..];
            assert_eq!(video_memory(&kit), [black, black, padding, black, orange, padding].concat(), "{bits}");
        }
    }
}

#[test]
fn only_changes_travel_and_each_present_flips_once() {
    let kit = MockKit::gec6818();
    let mut screen = board(&kit).screen().unwrap();
    screen.present().unwrap();
    let before = kit.traffic(Device::Screen).written;
    screen.present().unwrap();
    screen.canvas().fill(area(0, 0, 10, 10), Color::RED);
    screen.canvas().fill(area(790, 470, 99, 99), Color::RED);
    screen.present().unwrap();
    let traffic = kit.traffic(Device::Screen);
    assert_eq!((traffic.written - before, traffic.read), (2 * 2 * 10 * 10 * 4, 0));
    assert_eq!(pans(&kit), [480, 0]);
}

#[test]
fn a_screen_that_is_only_looked_at_is_left_as_it_was() {
    let kit = MockKit::gec6818().with_pan_offset(960);
    let shot = board(&kit).screen().unwrap().capture().unwrap();
    assert_eq!(shot.pixel(Point::new(799, 479)), Some(Color::new(0x5A, 0x5A, 0x5A)));
    assert_eq!((kit.pan_offset(), kit.traffic(Device::Screen).written), (960, 0));
}

#[test]
fn after_a_failed_present_the_next_one_shows_everything() {
    let kit = MockKit::gec6818().with_screen_size(40, 30);
    let mut screen = board(&kit).screen().unwrap();
    screen.present().unwrap();
    screen.canvas().fill(area(3, 3, 5, 5), Color::GREEN);
    kit.fail(Device::Screen);
    assert_eq!(refusal(screen.present()).kind(), ErrorKind::Io);
    kit.mend(Device::Screen);
    screen.present().unwrap();
    assert_eq!(kit.screen(), screen.canvas().to_picture());
}

#[test]
fn the_console_comes_back_when_the_screen_is_dropped() {
    let kit = MockKit::framebuffer();
    let mut screen = board(&kit).screen().unwrap();
    screen.hide_console();
    assert!(kit.console_hidden());
    drop(screen);
    assert!(!kit.console_hidden());
}

/// Colours that every format holds exactly.
fn color() -> impl Strategy<Value = Color> {
    any::<[bool; 3]>().prop_map(|lit| lit.map(|lit| u8::from(lit) * 255)).prop_map(|[r, g, b]| Color::new(r, g, b))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn the_display_always_shows_the_canvas(
        (bits, red_first, padding) in (prop::sample::select(&[16, 24, 32]), any::<bool>(), 0..9_u16),
        (pages, left_on) in (1..4_usize, 0..3_usize),
        frames in prop::collection::vec(
            prop::collection::vec((-5..70, -5..50, 0..12_u32, 0..12_u32, color()), 0..70), 1..5),
    ) {
        let kit = MockKit::gec6818().with_screen_size(61, 43).with_pixel_format(bits, red_first);
        let kit = kit.with_line_padding(padding).with_pages(pages).with_pan_offset(left_on % pages * 43);
        let mut screen = board(&kit).screen().unwrap();
        for frame in frames {
            for (x, y, width, height, color) in frame {
                screen.canvas().fill(area(x, y, width, height), color);
            }
            screen.present().unwrap();
            prop_assert_eq!(kit.screen(), screen.canvas().to_picture());
        }
        let last = screen.capture().unwrap();
        prop_assert_eq!(&last, &screen.canvas().to_picture());
        drop(screen);
        prop_assert_eq!((kit.screen(), kit.pan_offset(), kit.faults()), (last, 0, vec![]));
    }

    #[test]
    fn drawing_anywhere_stays_on_the_canvas(x: i32, y: i32, width: u32, height: u32, text in "\\PC{0,4}") {
        let mut screen = board(&MockKit::gec6818().with_screen_size(16, 16)).screen().unwrap();
        let (canvas, at) = (screen.canvas(), Point::new(x, y));
        let sprite = canvas.to_picture();
        canvas.picture(&sprite, at);
        canvas.text(&text, at, height % 64, Color::RED);
        canvas.text_centered(&text, Point::new(x % 32, y % 32), height % 64, Color::RED);
        canvas.fill_all(Color::BLACK);
        canvas.fill(area(x, y, width, height), Color::BLUE);
        let covers = |start: i32, length: u32| start <= 0 && i64::from(start) + i64::from(length) > 0;
        prop_assert_eq!(canvas.pixel(Point::zero()) == Some(Color::BLUE), covers(x, width) && covers(y, height));
        screen.present().unwrap();
    }
}
