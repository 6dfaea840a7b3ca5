use achro_devices::mock::MockKit;
use achro_devices::{Device, ErrorKind, Key, KeyEvent};

use crate::detection::assert_explains;
use crate::{board, ms, refusal};

#[test]
fn presses_come_in_order_on_both_kits_and_a_timeout_is_kept() {
    for kit in [MockKit::gec6818(), MockKit::achro_imx6q()] {
        let mut keys = board(&kit).keys().unwrap();
        let [first, second, .., last] = *keys.all() else { panic!() };
        kit.after(ms(500), move |kit| [first, second].into_iter().for_each(|key| kit.press_key(key)));
        kit.after(ms(900), move |kit| kit.hold_key(last));
        assert_eq!([(); 3].map(|()| keys.wait_for_press().unwrap()), [first, second, last]);
        let start = kit.now();
        assert_eq!((keys.wait_for_press_timeout(ms(310)).unwrap(), kit.now() - start), (None, ms(310)));
        assert!(keys.is_held(last) && !keys.is_held(first) && kit.faults().is_empty());
    }
}

#[test]
fn a_key_of_the_imx6q_ends_the_boards_wait_and_survives_a_full_queue() {
    let kit = MockKit::achro_imx6q();
    let mut board = board(&kit);
    let mut keys = board.keys().unwrap();
    kit.after(ms(700), |kit| kit.hold_key(Key::Back));
    board.wait(keys.deadline()).unwrap();
    assert_eq!((kit.now(), keys.poll().unwrap()), (ms(700), vec![KeyEvent::Pressed(Key::Back)]));
    kit.release_key(Key::Back);
    for _ in 0..40 {
        kit.hold_key(Key::Prog);
        kit.release_key(Key::Prog);
    }
    assert!(keys.poll().unwrap().contains(&KeyEvent::Released(Key::Back)));
}

#[test]
fn missing_keys_are_explained_and_a_wait_for_no_planned_press_ends() {
    let error = refusal(board(&MockKit::gec6818().without(Device::Keys)).keys());
    assert_explains(&error, ErrorKind::DriverNotLoaded, &["/dev/button_drv", "insmod"]);
    assert_eq!(refusal(board(&MockKit::achro_em()).keys()).kind(), ErrorKind::NotOnBoard);
    assert!(refusal(board(&MockKit::gec6818()).keys().unwrap().wait_for_press()).to_string().contains("none planned"));
}

#[test]
fn events_bear_the_date_and_the_devices_are_listed_as_the_kernel_lists_them() {
    let kit = MockKit::achro_imx6q();
    let file = kit.open("/dev/input/event0", libc::O_RDONLY).unwrap();
    kit.set_date(ms(1_000_000));
    board(&kit).sleep(ms(2000));
    kit.hold_key(Key::Back);
    let mut event = [0; 16];
    file.read(&mut event).unwrap();
    assert_eq!(event[..4], 1002_u32.to_le_bytes());

    let listing = MockKit::gec6818().proc_file("/proc/bus/input/devices").unwrap();
    assert!(listing.contains("N: Name=\"gslX680\"\n") && listing.contains("H: Handlers=event0 \n"), "{listing}");
    assert!(listing.ends_with("B: EV=b\nB: KEY=400 0 0 0 0 0 0 0 0 0 0\nB: ABS=3\n\n"), "{listing}");
}
