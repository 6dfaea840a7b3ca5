//! The launcher, snake, breakout and what they store, played through the binary on mock kits.
#![cfg(feature = "sim")]

mod breakout;
#[path = "../common/mod.rs"]
mod common;
mod data_commands;
mod finger;
mod kept_games;
mod languages;
mod launcher;
mod records;
mod snake;
mod stored_games;
