//! The program's clocks, sleeps, timeouts and timers. All follow the run's clock, whether that is virtual or real.

pub mod clocks;
pub mod timeouts;
pub mod timers;
pub mod vdso;
pub mod waits;
