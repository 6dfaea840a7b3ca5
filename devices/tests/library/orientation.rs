//! A turned screen, with touch to match, and the file that remembers it.

use achro_devices::TouchEvent::Swipe;
use achro_devices::draw::{Color, Point, Rectangle, RgbColor, Size};
use achro_devices::mock::MockKit;
use achro_devices::{Calibration, Direction, ErrorKind, Orientation};
use proptest::prelude::*;

use crate::touch::PANELS;
use crate::{board, refusal};

/// Each angle, with the canvas's size and the place on an 800x480 display of its pixel 10,20.
const ANGLES: [(u32, [u32; 2], [i32; 2]); 4] = [
    (0, [800, 480], [10, 20]),
    (90, [480, 800], [779, 10]),
    (180, [800, 480], [789, 459]),
    (270, [480, 800], [20, 469]),
];

fn turned(degrees: u32) -> Orientation {
    Orientation::from_degrees(degrees).unwrap()
}

#[test]
fn the_picture_turns_clockwise_and_a_tap_on_a_pixel_gives_that_pixel() {
    for (panel, (degrees, size, [x, y])) in PANELS.into_iter().flat_map(|panel| ANGLES.map(|angle| (panel, angle))) {
        let kit = MockKit::gec6818().with_touch(panel);
        let mut board = board(&kit).with_orientation(turned(degrees));
        let (mut screen, mut touch) = (board.screen().unwrap(), board.touch().unwrap());
        assert_eq!(screen.size(), Size::from(size));
        screen.canvas().fill(Rectangle::new(Point::new(10, 20), Size::new(1, 1)), Color::RED);
        screen.present().unwrap();
        assert_eq!(kit.screen().pixel(Point::new(x, y)), Some(Color::RED), "{degrees}");
        kit.tap(x, y);
        assert_eq!(touch.wait_for_tap().unwrap(), Point::new(10, 20), "{degrees} {panel:?}");
    }
}

#[test]
fn a_swipe_has_the_direction_that_the_picture_shows() {
    for (degrees, direction) in [(90, Direction::Up), (180, Direction::Left), (270, Direction::Down)] {
        let kit = MockKit::gec6818();
        let mut touch = board(&kit).with_orientation(turned(degrees)).touch().unwrap();
        kit.touch(300, 240);
        kit.touch(370, 240);
        assert!(!touch.poll().unwrap().contains(&Swipe(direction)), "a drift of 70 pixels is no swipe");
        kit.touch(400, 240);
        assert!(touch.poll().unwrap().contains(&Swipe(direction)));
    }
}

#[test]
fn one_calibration_serves_every_orientation() {
    let (kit, data) = (MockKit::gec6818(), tempfile::tempdir().unwrap());
    let mirrored = [((0, 0), (1024, 0)), ((400, 0), (512, 0)), ((0, 240), (1024, 300))];
    let calibration = Calibration::fit(&mirrored.map(|(at, raw)| (at.into(), raw.into())), Size::new(800, 480));
    board(&kit).with_data_dir(data.path()).save_calibration(&calibration.unwrap()).unwrap();
    for (degrees, _, [x, y]) in ANGLES {
        let mut touch = board(&kit).with_data_dir(data.path()).with_orientation(turned(degrees)).touch().unwrap();
        kit.tap(800 - x, y);
        let miss = touch.wait_for_tap().unwrap() - Point::new(10, 20);
        assert!(miss.x.abs() <= 1 && miss.y.abs() <= 1, "{degrees}: {miss}");
    }
}

#[test]
fn a_saved_orientation_serves_later_programs() {
    let (kit, data) = (MockKit::gec6818(), tempfile::tempdir().unwrap());
    let (program, file) = (|| board(&kit).with_data_dir(data.path()), data.path().join("screen-rotation"));
    assert_eq!(program().save_orientation(Orientation::Upright).unwrap(), None);
    assert_eq!(program().save_orientation(Orientation::Left).unwrap().as_ref(), Some(&file));
    assert_eq!(program().screen().unwrap().size(), Size::new(480, 800));
    assert_eq!(program().with_orientation(Orientation::Upright).orientation(), Orientation::Upright);
    program().save_orientation(Orientation::Upright).unwrap();
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "0\n");

    for (text, degrees) in [("\u{FEFF} 180 \r\n", 180), ("９０", 90), ("45", 0), ("", 0)] {
        std::fs::write(&file, text).unwrap();
        assert_eq!(program().orientation().degrees(), degrees, "{text:?}");
    }
    assert_eq!(refusal(board(&MockKit::achro_em()).save_orientation(Orientation::Left)).kind(), ErrorKind::NotOnBoard);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn the_display_shows_the_canvas_and_a_pointer_leaves_no_trace(
        (degrees, bits, pages) in (0..4_u32, prop::sample::select(&[16, 24, 32]), 1..4_usize),
        frames in prop::collection::vec(((-5..70, -5..70, 0..30_u32, 0..30_u32), (-5..70, -5..70)), 1..8),
    ) {
        let kit = MockKit::gec6818().with_screen_size(61, 43).with_pixel_format(bits, false).with_pages(pages);
        let mut screen = board(&kit).with_orientation(turned(degrees * 90)).screen().unwrap();
        for (((x, y, width, height), tip), color) in frames.into_iter().zip([Color::RED, Color::BLUE].repeat(4)) {
            screen.canvas().fill(Rectangle::new(Point::new(x, y), Size::new(width, height)), color);
            screen.set_pointer(Some(tip.into()));
            screen.present().unwrap();
            let (outline, fill) = (Point::from(tip), Point::from(tip) + Point::new(1, 3));
            let shown = screen.capture().unwrap();
            if let [Some(outline), Some(fill)] = [outline, fill].map(|at| shown.pixel(at)) {
                prop_assert_eq!((outline, fill), (Color::BLACK, Color::WHITE));
            }
        }
        screen.set_pointer(None);
        screen.present().unwrap();
        prop_assert_eq!(screen.capture().unwrap(), screen.canvas().to_picture());
    }
}
