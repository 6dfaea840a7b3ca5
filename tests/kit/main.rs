//! The commands that look after a kit, on mock kits. Real nodes, modules and signals are in tests/lab.
#![cfg(feature = "sim")]

mod calibrate;
mod command_line;
#[path = "../common/mod.rs"]
mod common;
mod contrib;
mod detect;
mod io;
mod pictures;
mod rotate;
mod selftest;
