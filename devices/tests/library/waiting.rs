//! Waits that share a board: with two handles on the touch panel, with a waker, and with a time limit.

use std::time::Duration;

use achro_devices::TouchEvent::{Down, Hold, Tap, Up};
use achro_devices::draw::Point;
use achro_devices::mock::MockKit;

use crate::{board, ms};

/// A wait that spins would otherwise hang the whole test run.
fn finishes(test: impl FnOnce() + Send + 'static) {
    let (done_tx, done_rx) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        test();
        done_tx.send(())
    });
    done_rx.recv_timeout(ms(30_000)).expect("the test hung or failed");
}

#[test]
fn an_unread_handle_does_not_disturb_the_wait_of_another() {
    finishes(|| {
        let kit = MockKit::gec6818();
        let mut board = board(&kit);
        let (mut touch, _unread) = (board.touch().unwrap(), board.raw_touch().unwrap());
        kit.tap(10, 10);
        kit.after(ms(500), |kit| kit.tap(200, 100));
        let (first, second) = (Point::new(10, 10), Point::new(200, 100));
        assert_eq!([(); 4].map(|()| touch.wait().unwrap()), [Down(first), Tap(first), Up(first), Down(second)]);
        assert_eq!(board.now(), ms(500));
    });
}

#[test]
fn a_handle_that_is_dropped_during_a_wait_is_closed_only_after_it() {
    let kit = MockKit::gec6818();
    let mut board = board(&kit);
    let touch = board.touch().unwrap();
    kit.after(ms(100), move |_| drop(touch));
    // Polling a closed descriptor would end the wait at once.
    board.wait(Some(ms(5000))).unwrap();
    assert_eq!(board.now(), ms(5000));
    kit.tap(1, 1);
    board.wait(Some(ms(6000))).unwrap();
    assert_eq!(board.now(), ms(6000));
}

#[test]
fn a_wait_for_a_press_ends_at_the_press_or_at_its_limit() {
    let kit = MockKit::achro_em();
    let mut switches = board(&kit).push_switches().unwrap();
    assert_eq!((switches.wait_for_press_timeout(ms(1010)).unwrap(), kit.now()), (None, ms(1010)));
    kit.after(ms(490), |kit| kit.hold(3));
    assert_eq!((switches.wait_for_press_timeout(Duration::MAX).unwrap(), kit.now()), (Some(3), ms(1500)));
    kit.hold(7);
    assert_eq!((switches.wait_for_press_timeout(ms(0)).unwrap(), kit.now()), (Some(7), ms(1500)));
}

#[test]
fn a_wait_for_a_tap_ends_at_the_tap_or_at_its_limit() {
    let kit = MockKit::gec6818();
    let mut touch = board(&kit).touch().unwrap();
    kit.touch(50, 50);
    kit.after(ms(900), MockKit::lift);
    assert_eq!((touch.wait_for_tap_timeout(ms(1000)).unwrap(), kit.now()), (None, ms(1000)));
    kit.after(ms(500), |kit| kit.tap(7, 8));
    assert_eq!((touch.wait_for_tap_timeout(ms(1000)).unwrap(), kit.now()), (Some(Point::new(7, 8)), ms(1500)));
}

#[test]
fn the_time_of_a_hold_can_be_set() {
    let (kit, at) = (MockKit::gec6818(), Point::new(50, 50));
    let mut touch = board(&kit).touch().unwrap();
    touch.set_hold_time(ms(600));
    kit.touch(50, 50);
    kit.after(ms(500), MockKit::lift);
    kit.after(ms(1000), |kit| kit.touch(50, 50));
    assert_eq!([(); 5].map(|()| touch.wait().unwrap()), [Down(at), Tap(at), Up(at), Down(at), Hold(at)]);
    assert_eq!(kit.now(), ms(1600));
}

#[test]
fn a_wait_for_a_touch_leaves_a_wake_for_the_board() {
    let kit = MockKit::gec6818();
    let mut board = board(&kit);
    let (mut touch, waker) = (board.touch().unwrap(), board.backend().waker());
    kit.after(ms(100), move |_| waker.wake());
    kit.after(ms(200), |kit| kit.tap(200, 100));
    touch.wait_for_tap().unwrap();
    board.wait(Some(ms(5000))).unwrap();
    assert_eq!(board.now(), ms(200));
}
