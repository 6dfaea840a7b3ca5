//! The library through its public face, on mock kits.

mod adapters;
mod beep;
mod bmp;
mod calibration;
mod course_nodes;
mod dead_bus;
mod detection;
mod diagnosis;
mod display;
mod examples;
mod extending;
mod faults;
mod font;
mod hex;
mod imx6q;
mod keys;
mod lost_release;
#[cfg(all(feature = "camera", feature = "sound"))]
mod media;
mod modules;
mod mouse;
mod orientation;
#[cfg(feature = "embedded-hal")]
mod pins;
mod planning;
mod screen;
mod serial_port;
mod setup;
mod stopping;
mod switches;
mod touch;
mod waiting;

use std::time::Duration;

use achro_devices::mock::MockKit;
use achro_devices::{Board, Error, Result};

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn board(kit: &MockKit) -> Board {
    Board::detect(kit.backend()).unwrap()
}

#[track_caller]
fn refusal<T>(result: Result<T>) -> Error {
    result.err().expect("it should have failed")
}
