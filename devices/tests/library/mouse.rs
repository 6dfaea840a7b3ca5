//! Mice, alone and beside a panel, and panels that report BTN_LEFT.

use achro_devices::TouchEvent::*;
use achro_devices::draw::Point;
use achro_devices::mock::{MockKit, TouchPanel};
use achro_devices::{BoardKind, Device, Orientation};
use proptest::prelude::*;

use crate::{board, ms};

fn at(x: i32, y: i32) -> Point {
    Point::new(x, y)
}

fn click(kit: &MockKit, left: bool, right: bool) {
    kit.set_mouse_buttons(left, right);
    kit.set_mouse_buttons(false, false);
}

#[test]
fn a_panel_that_reports_btn_left_is_a_touch_panel() {
    let kit = MockKit::framebuffer().with_touch(TouchPanel::Usb);
    let mut touch = board(&kit).touch().unwrap();
    kit.tap(123, 45);
    assert_eq!(touch.poll().unwrap(), [Down(at(123, 45)), Tap(at(123, 45)), Up(at(123, 45))]);
}

#[test]
fn a_mouse_is_enough_for_a_framebuffer() {
    let kit = MockKit::framebuffer().without(Device::Touch).with_mouse();
    let mut board = board(&kit);
    assert_eq!(board.kind(), BoardKind::Framebuffer);
    assert!(board.touch().is_err() && board.diagnose().iter().all(|found| found.error.is_none()));

    let mut mouse = board.touch_or_mouse().unwrap();
    assert_eq!((mouse.pointer(), mouse.deadline()), (None, None));
    kit.after(ms(500), |kit| {
        kit.move_mouse(-100, 10);
        click(kit, true, false);
        kit.move_mouse(i32::MAX, i32::MIN);
        click(kit, false, true);
    });
    let place = at(300, 250);
    assert_eq!([(); 4].map(|()| mouse.wait().unwrap()), [Down(place), Tap(place), Up(place), RightClick(at(799, 0))]);
    assert_eq!(mouse.pointer(), Some(at(799, 0)));
}

#[test]
fn a_mouse_moves_with_the_turned_picture() {
    let kit = MockKit::gec6818().with_mouse();
    let mut mouse = board(&kit).with_orientation(Orientation::Right).touch_or_mouse().unwrap();
    kit.move_mouse(10, 9999);
    assert_eq!((mouse.poll().unwrap(), mouse.pointer()), (vec![], Some(at(250, 799))));
}

#[test]
fn the_newer_of_a_finger_and_a_button_ends_the_others_stroke() {
    let kit = MockKit::gec6818().with_mouse();
    let mut touch = board(&kit).touch_or_mouse().unwrap();
    kit.set_mouse_buttons(true, false);
    assert_eq!(touch.poll().unwrap(), [Down(at(400, 240))]);
    kit.touch(10, 10);
    assert_eq!((touch.poll().unwrap(), touch.pointer()), (vec![Cancel, Down(at(10, 10))], None));
    kit.set_mouse_buttons(false, false);
    click(&kit, false, true);
    assert_eq!(touch.poll().unwrap(), [Cancel, RightClick(at(400, 240))]);
}

#[test]
fn unplugging_a_mouse_ends_its_stroke_and_hides_the_pointer() {
    let kit = MockKit::gec6818().with_mouse();
    let mut board = board(&kit);
    let mut touch = board.touch_or_mouse().unwrap();
    kit.set_mouse_buttons(true, false);
    touch.poll().unwrap();
    kit.set_failing("mouse", true);
    assert_eq!((touch.poll().unwrap(), touch.pointer()), (vec![Cancel], None));
    board.wait(Some(ms(1000))).unwrap();
    assert_eq!(board.now(), ms(1000));
}

proptest! {
    #[test]
    fn any_mix_of_finger_and_mouse_gives_whole_strokes_on_the_screen(
        steps in prop::collection::vec((0..8, -900..900, -900..900), 0..200),
    ) {
        let kit = MockKit::gec6818().with_mouse();
        let mut board = board(&kit);
        let (mut touch, mut down) = (board.touch_or_mouse().unwrap(), false);
        for (step, x, y) in steps {
            match step {
                0 => kit.touch(x, y),
                1 => kit.lift(),
                2 => kit.move_mouse(x, y),
                3 | 4 => kit.set_mouse_buttons(x > 0, y > 450),
                5 if x > 800 => (0..40).for_each(|_| kit.move_mouse(1, 1)),
                5 => board.sleep(ms(200)),
                _ => {
                    for event in touch.poll().unwrap() {
                        prop_assert_eq!(down, !matches!(event, Down(_) | RightClick(_)), "{:?}", event);
                        down = !matches!(event, Up(_) | Cancel | RightClick(_));
                    }
                    prop_assert_eq!(touch.finger().is_some(), down);
                    prop_assert!(touch.pointer().is_none_or(|at| (0..800).contains(&at.x) && (0..480).contains(&at.y)));
                }
            }
        }
    }
}
