//! The library on the Achro-i.MX6Q. C programs' use of it is tested under `exec`.

use achro_devices::BoardKind;
use achro_devices::draw::{Color, Point, RgbColor};
use achro_devices::mock::MockKit;

use crate::board;

#[test]
fn it_is_detected_and_has_both_the_io_board_and_the_screen() {
    let kit = MockKit::achro_imx6q();
    let mut board = board(&kit);
    assert_eq!(board.kind(), BoardKind::AchroImx6q);
    board.leds().unwrap().show(0x81).unwrap();
    assert_eq!((kit.leds(), board.dip_switches().unwrap().read().unwrap()), (0x81, 0xFF));

    let (mut screen, mut touch) = (board.screen().unwrap(), board.touch().unwrap());
    screen.canvas().fill_all(Color::RED);
    screen.present().unwrap();
    kit.tap(1000, 590);
    assert_eq!(touch.wait_for_tap().unwrap(), Point::new(1000, 590));
    assert_eq!(kit.screen().pixel(Point::new(1023, 599)), Some(Color::RED));
    assert_eq!(kit.faults(), []);
}
