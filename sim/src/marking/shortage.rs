//! Signs that the computer, and not the program, has made a job fail.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use achro_support::failure::{Blame, Failure};
use achro_support::shown;
use nix::fcntl::{FallocateFlags, fallocate};
use nix::sys::statvfs::statvfs;
use nix::unistd::Pid;

/// A compiler deletes what it could not finish, so a disk that was full may have this much room a moment later.
const LEAST_FREE_MIB: u64 = 32;
const LEAST_FREE_FILES: u64 = 1000;
/// The unit of times in /proc.
const TICK: Duration = Duration::from_millis(10);

pub fn no_space(cause: impl std::fmt::Display) -> Failure {
    let folder = shown(&std::env::temp_dir());
    let message = format!("achro cannot work in {folder}: {cause}. Set TMPDIR to a folder with free space.");
    Failure::runtime(message).blaming(Blame::Machine)
}

/// A failure if the disk of this temporary folder is nearly full.
pub fn of_space(folder: &Path) -> Option<Failure> {
    let disk = statvfs(folder).ok()?;
    let free_mib = disk.blocks_available().saturating_mul(disk.fragment_size()) >> 20;
    // Some file systems do not count, and say 0 of 0.
    if disk.blocks() > 0 && free_mib < LEAST_FREE_MIB {
        return Some(no_space(format_args!("only {free_mib} MiB are free")));
    }
    (disk.files() > 0 && disk.files_available() < LEAST_FREE_FILES).then(|| no_space("it has too many files"))
}

/// For a job that has failed: a failure if the user's quota is nearly used up. The disk's figures do not show that.
pub fn of_quota(folder: &Path) -> Option<Failure> {
    let reserve = |file| Ok(fallocate(file, FallocateFlags::empty(), 0, (LEAST_FREE_MIB << 20) as libc::off_t)?);
    let refusal = tempfile::tempfile_in(folder).and_then(reserve).err()?;
    (refusal.kind() == ErrorKind::QuotaExceeded).then(|| no_space("your disk quota is nearly used up"))
}

/// For a job that has used up its time: a failure if it got under half of a core, while others wanted them all.
pub fn of_cpu(job: Pid, elapsed: Duration) -> Option<Failure> {
    let [status, load] = [&format!("/proc/{job}/stat"), "/proc/loadavg"].map(|file| fs::read_to_string(file).ok());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let remedy = "Mark again when it is idle, or give fewer --jobs or a longer --timeout.";
    let message = format!("the time limit has stopped it, but the computer was too busy to tell why. {remedy}");
    was_starved(&status?, &load?, elapsed, cores)?.then(|| Failure::runtime(message).blaming(Blame::Machine))
}

fn was_starved(status: &str, load: &str, elapsed: Duration, cores: usize) -> Option<bool> {
    // Its own user and system time, and that of the children that it has waited for.
    let ticks = status.rsplit_once(") ")?.1.split(' ').skip(11).take(4).map(|ticks| ticks.parse::<u32>().ok());
    let load: f64 = load.split(' ').next()?.parse().ok()?;
    Some(TICK * ticks.sum::<Option<u32>>()? < elapsed / 2 && load > 1.5 * cores as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_job_that_got_little_time_on_a_busy_computer_was_starved() {
        for (childs_ticks, load, expected) in [(600, "9.00", true), (600, "2.10", false), (5000, "9.00", false)] {
            let status = format!("7 (a) b) Z 1 7 7 0 -1 4194316 90 80 0 0 100 200 {childs_ticks} 0 20 0 1");
            let load = format!("{load} 0.50 0.20 3/200 99");
            assert_eq!(was_starved(&status, &load, Duration::from_secs(60), 2), Some(expected));
        }
    }
}
