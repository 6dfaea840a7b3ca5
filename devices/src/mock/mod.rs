//! Kits that exist only in memory: models of the kernel's drivers, with their quirks, on a virtual clock.
//!
//! A test keeps the [`MockKit`] to play the person at the kit, and gives its backend to the program under test.
//! Time moves only while that program waits or sleeps, and takes no real time.
//!
//! ```
//! use achro_devices::{Board, Result, mock::MockKit};
//! use std::time::Duration;
//!
//! fn program(mut board: Board) -> Result<()> {
//!     let switch = board.push_switches()?.wait_for_press()?;
//!     board.text_lcd()?.print("you pressed", &switch.to_string())
//! }
//!
//! let kit = MockKit::achro_em();
//! kit.after(Duration::from_secs(60), |kit| kit.press(7));
//! program(Board::detect(kit.backend())?)?;
//! assert_eq!(kit.lcd_lines()[1].trim(), "7");
//! assert!(kit.faults().is_empty());
//! kit.assert_all_ran();
//! # Ok::<(), achro_devices::Error>(())
//! ```
//!
//! For a program that never returns, see [`MockKit::start`]. To add a device of your own, see [`driver`].

mod by_name;
mod clock;
pub mod driver;
#[cfg(feature = "fixtures")]
mod fixtures;
mod generic;
mod kernel;
mod kits;
mod log;
mod models;
mod modules;
mod os;
mod peripherals;
mod planning;
mod proc_files;
mod running;
mod slot;
mod time;
mod variants;

use std::fmt;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

use kernel::Kernel;
pub use log::{Fault, Severity, Traffic};
pub use models::TouchPanel;
pub use models::serial::Module;
#[cfg(feature = "sound")]
pub use models::sound::Heard;
pub use running::Running;

use crate::{Backend, BoardKind};

/// A mock kit. Clones are handles to the same kit.
#[derive(Clone)]
pub struct MockKit(Arc<Shared>);

struct Shared {
    kernel: Mutex<Kernel>,
    changed: Condvar,
    bus: Mutex<()>,
}

impl MockKit {
    fn new(kit: kits::Kit) -> Self {
        Self(Arc::new(Shared { kernel: Mutex::new(Kernel::new(kit)), changed: Condvar::new(), bus: Mutex::default() }))
    }

    fn kernel(&self) -> MutexGuard<'_, Kernel> {
        crate::lock(&self.0.kernel)
    }

    /// Changes the kit, and lets a program that is waiting on another thread see it.
    fn change<T>(&self, change: impl FnOnce(&mut Kernel) -> T) -> T {
        let result = change(&mut self.kernel());
        self.0.changed.notify_all();
        result
    }

    /// Which kit this is.
    pub fn kind(&self) -> BoardKind {
        self.kernel().kind
    }

    /// The backend for [`Board::detect`](crate::Board::detect). Each one is like another program on the kit.
    pub fn backend(&self) -> Backend {
        Backend::new(os::MockOs(self.clone()))
    }

    /// The virtual time.
    pub fn now(&self) -> Duration {
        self.kernel().time.now()
    }

    /// The calls so far that broke a driver's contract, one entry for each kind.
    pub fn faults(&self) -> Vec<Fault> {
        self.kernel().log.faults.clone()
    }
}

impl fmt::Debug for MockKit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MockKit").field("kind", &self.kind()).field("now", &self.now()).finish_non_exhaustive()
    }
}
