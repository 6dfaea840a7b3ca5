//! The simulator's front ends: scripts, the terminal and the page's server.
#![cfg(feature = "sim")]

#[path = "../common/mod.rs"]
mod common;
mod history;
mod in_process;
mod kits;
mod page_client;
mod saved_scripts;
mod script;
mod script_verdicts;
mod terminal;
mod web;
