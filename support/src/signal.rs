//! Reacting to a signal outside its handler.

use std::io::{self, Read};

/// Calls `action` on a thread of its own after each such signal. If the system refuses, the signal keeps its usual effect.
pub fn on_signal(signal: i32, action: impl Fn() + Send + 'static) {
    let Ok((mut reader, writer)) = io::pipe() else { return };
    if signal_hook::low_level::pipe::register(signal, writer).is_ok() {
        let _ = std::thread::Builder::new().spawn(move || {
            while reader.read_exact(&mut [0]).is_ok() {
                action();
            }
        });
    }
}
