//! The gslX680 sends no release when a finger slides off its edge.

use achro_devices::TouchEvent::{self, Cancel, Down, Swipe, Tap, Up};
use achro_devices::draw::Point;
use achro_devices::mock::MockKit;

use crate::{board, ms};

/// What a touch at 100,100 gives, a second after a finger has gone along `path` and has not been released.
fn after(path: &[(i32, i32)], step_ms: u64) -> Vec<TouchEvent> {
    let kit = MockKit::gec6818();
    let mut board = board(&kit);
    let mut touch = board.touch().unwrap();
    for &(x, y) in path {
        board.sleep(ms(step_ms));
        kit.touch(x, y);
    }
    touch.poll().unwrap();
    board.sleep(ms(1000));
    touch.poll().unwrap();
    kit.tap(100, 100);
    touch.poll().unwrap()
}

#[test]
fn a_flick_off_any_edge_does_not_turn_the_next_tap_into_a_swipe() {
    let at = Point::new(100, 100);
    let flicks: [(&[(i32, i32)], u64); 6] = [
        (&[(400, 300), (400, 467)], 0),
        (&[(400, 440), (400, 460), (400, 467), (402, 467)], 16),
        (&[(400, 200), (400, 320), (400, 440)], 16),
        (&[(400, 150), (400, 15)], 100),
        (&[(600, 240), (760, 250)], 30),
        (&[(200, 400), (25, 400)], 30),
    ];
    for (path, step_ms) in flicks {
        assert_eq!(after(path, step_ms), [Cancel, Down(at), Tap(at), Up(at)], "{path:?}");
    }
}

#[test]
fn a_finger_that_rests_away_from_the_edge_goes_on_with_its_stroke() {
    let rests: [&[(i32, i32)]; 4] =
        [&[(400, 100), (400, 400)], &[(400, 479), (400, 450)], &[(600, 450), (400, 450)], &[(398, 100), (20, 400)]];
    for path in rests {
        let events = after(path, 100);
        assert!(events.iter().any(|event| matches!(event, Swipe(_))) && !events.contains(&Cancel), "{path:?}");
    }
}
