//! The library on the Achro-i.MX6Q. C programs' use of it is tested under `exec`.

use achro_devices::BoardKind;
use achro_devices::draw::{Color, Point, RgbColor};
use achro_devices::mock::MockKit;
use achro_devices::mock::driver::Input;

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

#[test]
fn while_reset_is_down_the_switches_read_as_their_addresses() {
    let kit = MockKit::achro_imx6q();
    let read = |path, length| {
        let mut bytes = vec![0; length];
        kit.open(path, libc::O_RDONLY).unwrap().read(&mut bytes).unwrap();
        bytes
    };
    let both = || (read("/dev/fpga_push_switch", 9), read("/dev/fpga_dip_switch", 1));
    kit.input(&Input::Hold("reset".into())).unwrap();
    assert_eq!(both(), ((0x50..=0x60).step_by(2).collect(), vec![0]));
    assert_eq!(board(&kit).push_switches().unwrap().poll().unwrap(), []);
    kit.input(&Input::Release("reset".into())).unwrap();
    assert_eq!(both(), (vec![0; 9], vec![0xFF]));
}
