//! Each example has its own test. Together here they link once, and not once each.

// Their `main`s are for a real kit.
#![allow(dead_code)]

#[path = "../../examples/buzzer.rs"]
mod buzzer;
#[cfg(feature = "camera")]
#[path = "../../examples/camera.rs"]
mod camera;
#[path = "../../examples/card.rs"]
mod card;
#[path = "../../examples/dip.rs"]
mod dip;
#[path = "../../examples/dot.rs"]
mod dot;
#[path = "../../examples/first.rs"]
mod first;
#[path = "../../examples/fnd.rs"]
mod fnd;
#[path = "../../examples/gps.rs"]
mod gps;
#[path = "../../examples/gy39.rs"]
mod gy39;
#[path = "../../examples/keys.rs"]
mod keys;
#[path = "../../examples/lcd.rs"]
mod lcd;
#[path = "../../examples/leds.rs"]
mod leds;
#[path = "../../examples/motor.rs"]
mod motor;
#[path = "../../examples/screen.rs"]
mod screen;
#[path = "../../examples/serial.rs"]
mod serial;
#[path = "../../examples/smoke.rs"]
mod smoke;
#[cfg(feature = "sound")]
#[path = "../../examples/speaker.rs"]
mod speaker;
#[path = "../../examples/switches.rs"]
mod switches;
#[path = "../../examples/touch.rs"]
mod touch;
