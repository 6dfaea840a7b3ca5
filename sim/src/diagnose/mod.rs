//! Why a program has failed: hints, the place of a crash, and the debugger.

pub mod crash;
pub mod debugger;
pub mod hints;
