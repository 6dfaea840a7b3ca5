//! A call whose end the tracer decides, on a clock of its own.

use std::time::Duration;

use super::registers::Call;

/// What the kernel makes of a call that a signal has broken. With these the call starts again if no handler runs.
/// After a handler, the first starts it again only with `SA_RESTART`, the second always, and the others never.
pub const ERESTARTSYS: i64 = -512;
pub const ERESTARTNOINTR: i64 = -513;
pub const ERESTARTNOHAND: i64 = -514;
pub const ERESTART_RESTARTBLOCK: i64 = -516;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deadline {
    /// On the run's clock.
    At(Duration),
    /// Since 1970. It comes nearer or moves away when the date is set.
    Date(Duration),
}

/// The layout of a time in the program's memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// `struct timespec`.
    Nanoseconds,
    /// `struct timeval`.
    Microseconds,
}

impl Unit {
    fn nanoseconds(self) -> u32 {
        if self == Self::Nanoseconds { 1 } else { 1000 }
    }

    /// None if it is not a valid time. A time of over a century is cut to that, so that sums cannot overflow.
    pub fn decode(self, [seconds, fraction]: [u64; 2]) -> Option<Duration> {
        let nanoseconds = u32::try_from(fraction).ok()?.checked_mul(self.nanoseconds())?;
        let is_valid = seconds as i64 >= 0 && nanoseconds < 1_000_000_000;
        is_valid.then(|| Duration::new(seconds.min(u32::MAX.into()), nanoseconds))
    }

    pub fn encode(self, time: Duration) -> [u64; 2] {
        [time.as_secs(), (time.subsec_nanos() / self.nanoseconds()).into()]
    }
}

/// What a thread waits for, besides its deadline and signals.
#[derive(Clone, Copy)]
pub enum Purpose {
    Nothing,
    /// The end of this call, which the kernel makes in place of the thread's own.
    Call(Call),
    /// A change in the device behind the open file with this number. Then the thread makes its call again.
    Device(u32),
    /// The end of its call in one of the project's kernel modules.
    Module,
}

pub struct Wait {
    pub purpose: Purpose,
    pub deadline: Option<Deadline>,
    /// The result at the deadline. Without one, the thread makes its call again.
    pub on_timeout: Option<i64>,
    /// The result if a signal comes first: usually one of the codes above.
    pub on_signal: i64,
    /// Where the time that is left goes, after a signal's handler and at the end of a `Purpose::Call`.
    pub remainder: Option<(u64, Unit)>,
    /// The addresses and lengths of memory that a timeout clears.
    pub cleared: Vec<(u64, usize)>,
    /// Whether the kernel still has the timeout too, in real time. If that ends the call, it is made again.
    pub kernel_timeout: Option<Duration>,
}

impl Wait {
    /// Only a signal's handler ends it early, with EINTR.
    pub fn new(purpose: Purpose, deadline: Option<Deadline>, on_timeout: Option<i64>) -> Self {
        let on_signal = ERESTARTNOHAND;
        Self { purpose, deadline, on_timeout, on_signal, remainder: None, cleared: Vec::new(), kernel_timeout: None }
    }
}
