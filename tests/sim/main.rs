//! The simulator's front ends: scripts, the terminal and the page's server.
#![cfg(feature = "sim")]

#[path = "../common/mod.rs"]
mod common;
mod script;
mod terminal;
mod web;
