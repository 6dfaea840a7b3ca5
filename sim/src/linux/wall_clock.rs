//! `--clock`: the program's own time of day.
//!
//! Programs read the time through the vDSO, with no system call, so achro hides that from them. The monotonic clocks
//! stay the machine's, and a deadline on the wall clock is moved so that its wait keeps its length.

use std::ffi::c_long;
use std::fs;
use std::sync::OnceLock;
use std::time::SystemTime;

use nix::errno::Errno;

use super::arm::Emulation;
use crate::files::program;
use crate::trace::filter::{self, Condition, Instruction};
use crate::trace::thread::{Afterwards, Reply, Thread};

const NANOS: i128 = 1_000_000_000;
/// `time`, `gettimeofday`, `clock_gettime` and `clock_gettime64` on ARM.
const ARM_READS: [u32; 4] = [13, 78, 263, 403];
/// More arguments and variables than the kernel takes.
const MOST_STACK_WORDS: u64 = 1 << 20;

const CALLS: &[(c_long, &[Condition])] = {
    use Condition::{HasBit, Is, IsNotNull};
    &[
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_time, &[]),
        (libc::SYS_gettimeofday, &[]),
        (libc::SYS_clock_gettime, &[Is(0, libc::CLOCK_REALTIME as u32)]),
        (libc::SYS_clock_gettime, &[Is(0, libc::CLOCK_REALTIME_COARSE as u32)]),
        (libc::SYS_clock_nanosleep, &[Is(0, libc::CLOCK_REALTIME as u32), HasBit(1, libc::TIMER_ABSTIME as u32)]),
        (libc::SYS_futex, &[HasBit(1, libc::FUTEX_CLOCK_REALTIME as u32), IsNotNull(3)]),
        (libc::SYS_mq_timedsend, &[IsNotNull(4)]),
        (libc::SYS_mq_timedreceive, &[IsNotNull(4)]),
        (libc::SYS_timer_settime, &[HasBit(1, libc::TIMER_ABSTIME as u32)]),
        (libc::SYS_timerfd_settime, &[HasBit(1, libc::TFD_TIMER_ABSTIME as u32)]),
    ]
};

pub struct WallClock {
    /// In nanoseconds since 1970.
    start: i128,
    /// How far it is ahead of the machine's clock. It stands still until its first read sets this.
    lead: OnceLock<i128>,
}

fn machine_time() -> i128 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as i128
}

impl WallClock {
    pub fn new(seconds: i64) -> Self {
        Self { start: i128::from(seconds) * NANOS, lead: OnceLock::new() }
    }

    pub fn rules() -> impl Iterator<Item = Instruction> {
        CALLS.iter().flat_map(|&(number, conditions)| filter::rule(number, conditions))
    }

    /// None for a call that has nothing to do with the time.
    pub fn answer(&self, thread: &mut Thread, emulation: &mut Emulation) -> Option<nix::Result<Reply>> {
        let number = thread.call.number;
        Some(match number {
            _ if !CALLS.iter().any(|call| call.0 == number) => return None,
            libc::SYS_clock_nanosleep => self.move_deadline(thread, 2, 0),
            libc::SYS_futex => self.move_deadline(thread, 3, 0),
            libc::SYS_mq_timedsend | libc::SYS_mq_timedreceive => self.move_deadline(thread, 4, 0),
            libc::SYS_timer_settime | libc::SYS_timerfd_settime if is_on_wall_clock(thread) => {
                self.move_deadline(thread, 2, 2)
            }
            libc::SYS_timer_settime | libc::SYS_timerfd_settime => Ok(Reply::Pass),
            // qemu's own reads must not start the clock.
            _ if program::is_emulated(thread) && emulation.cpu_in(thread, &ARM_READS).is_none() => Ok(Reply::Pass),
            _ => self.read(thread),
        })
    }

    fn read(&self, thread: &Thread) -> nix::Result<Reply> {
        let machine = machine_time();
        let now = machine + self.lead.get_or_init(|| self.start - machine);
        let (seconds, nanos) = (now.div_euclid(NANOS) as u64, now.rem_euclid(NANOS) as u64);
        let store = |address: u64, words: &[u64]| match address {
            0 => Ok(()),
            _ => thread.write(address, &words.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<_>>()),
        };
        let [first, second, ..] = thread.call.arguments;
        match thread.call.number {
            libc::SYS_clock_gettime if second == 0 => Err(Errno::EFAULT),
            libc::SYS_clock_gettime => store(second, &[seconds, nanos]).map(|()| Reply::Return(0)),
            libc::SYS_gettimeofday => {
                store(first, &[seconds, nanos / 1000]).and(store(second, &[0])).map(|()| Reply::Return(0))
            }
            _ => store(first, &[seconds]).map(|()| Reply::Return(seconds as i64)),
        }
    }

    /// The argument at `index` points to `skipped` words, and then to the deadline.
    fn move_deadline(&self, thread: &mut Thread, index: usize, skipped: usize) -> nix::Result<Reply> {
        let mut call = thread.call;
        let word = |word: usize| thread.read_word(call.arguments[index].wrapping_add(8 * word as u64));
        let mut words = (0..skipped + 2).map(word).collect::<nix::Result<Vec<_>>>()?;
        let (seconds, nanos) = (i128::from(words[skipped] as i64), i128::from(words[skipped + 1]));
        // Zero stops a timer, and the kernel has the error for a time that is not valid.
        if (seconds, nanos) == (0, 0) || seconds < 0 || nanos >= NANOS {
            return Ok(Reply::Pass);
        }
        let lead = self.lead.get().copied().unwrap_or_else(|| self.start - machine_time());
        let deadline = (seconds * NANOS + nanos - lead).max(1);
        words[skipped..].copy_from_slice(&[(deadline / NANOS).min(i64::MAX.into()) as u64, (deadline % NANOS) as u64]);
        call.arguments[index] = thread.push_words(&words)?;
        Ok(Reply::Instead(call, Afterwards::KeepResult))
    }
}

fn is_on_wall_clock(thread: &Thread) -> bool {
    let (id, read) = (thread.call.int(0), |name: &str| fs::read_to_string(thread.proc(name)).unwrap_or_default());
    if thread.call.number == libc::SYS_timerfd_settime {
        return read(&format!("fdinfo/{id}")).contains("clockid: 0\n");
    }
    // Only the process has this file, and not each of its threads, but the kernel lists it for a thread's id too.
    read("timers").split("ID: ").skip_while(|part| !part.starts_with(&format!("{id}\n"))).nth(1) == Some("0\n")
}

/// Call this when a thread has just loaded a program. It takes the vDSO's entry out of the auxiliary vector.
pub fn hide_vdso(thread: &Thread) -> nix::Result<()> {
    let stack = thread.registers().stack();
    let mut addresses = (1..MOST_STACK_WORDS).map(|index| stack + 8 * index);
    // The arguments, then the environment: each list ends with a null.
    for _ in 0..2 {
        addresses.find(|&address| thread.read_word(address).unwrap_or(0) == 0);
    }
    for address in addresses.step_by(2) {
        match thread.read_word(address)? {
            libc::AT_NULL => break,
            libc::AT_SYSINFO_EHDR => return thread.write(address, &libc::AT_IGNORE.to_ne_bytes()),
            _ => {}
        }
    }
    Ok(())
}
