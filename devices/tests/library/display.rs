//! What reaches the display: canvases that are replaced, and pages that the driver aligns.

use achro_devices::ErrorKind;
use achro_devices::draw::{Canvas, Color, Point, Rectangle, RgbColor, Size};
use achro_devices::mock::MockKit;

use crate::board;
use crate::detection::assert_explains;

#[test]
fn a_saved_canvas_shows_when_it_is_assigned_back() {
    let kit = MockKit::gec6818().with_screen_size(64, 48);
    let mut screen = board(&kit).screen().unwrap();
    screen.canvas().fill_all(Color::BLUE);
    screen.present().unwrap();

    let copy = screen.canvas().clone();
    let original = std::mem::replace(screen.canvas(), Canvas::new(Size::new(64, 48)));
    for saved in [copy, original] {
        screen.canvas().fill_all(Color::RED);
        screen.present().unwrap();
        *screen.canvas() = saved;
        screen.present().unwrap();
        assert_eq!(kit.screen().pixel(Point::new(63, 47)), Some(Color::BLUE));
    }
}

#[test]
fn a_canvas_of_another_size_shows_from_the_top_left() {
    for (side, far_corner) in [(10, Color::BLACK), (200, Color::GREEN)] {
        let kit = MockKit::gec6818().with_screen_size(64, 48);
        let mut screen = board(&kit).screen().unwrap();
        *screen.canvas() = Canvas::new(Size::new_equal(side));
        screen.canvas().fill_all(Color::GREEN);
        screen.present().unwrap();
        let shown = [Point::new(9, 9), Point::new(63, 47)].map(|at| kit.screen().pixel(at));
        assert_eq!(shown, [Some(Color::GREEN), Some(far_corner)]);
    }
}

#[test]
fn every_frame_is_in_place_where_a_page_is_no_multiple_of_4_kib() {
    for (bits, pages) in [(32, 3), (32, 2), (16, 3)] {
        let kit = MockKit::gec6818().with_screen_size(1366, 768).with_pixel_format(bits, false).with_pages(pages);
        let mut screen = board(&kit).screen().unwrap();
        for x in [0, 700, 1365] {
            screen.canvas().fill(Rectangle::new(Point::new(x, 0), Size::new(1, 768)), Color::WHITE);
            screen.present().unwrap();
            assert!(kit.screen() == screen.canvas().to_picture(), "{bits} bits, {pages} pages");
        }
    }
}

#[test]
fn one_handle_at_a_time_can_claim_the_screen() {
    let kit = MockKit::gec6818();
    let (mut first, mut second) = (board(&kit).screen().unwrap(), board(&kit).screen().unwrap());
    first.claim().unwrap();
    first.claim().unwrap();
    assert_explains(&second.claim().unwrap_err(), ErrorKind::Busy, &["The screen /dev/fb0 is busy"]);
    drop(first);
    second.claim().unwrap();
}
