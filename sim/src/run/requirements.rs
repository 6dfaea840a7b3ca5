//! What `exec` needs of the system, and what to do where that is missing.

use std::io::IoSliceMut;
use std::path::Path;

use achro_support::failure::{Failure, Result};
use achro_support::shown;
use nix::errno::Errno;
use nix::sys::uio::{RemoteIoVec, process_vm_readv};
use nix::unistd::Pid;

use super::event_loop::Refusal;
use crate::files::sandbox;
use crate::job::Job;

/// Before this, a call that the filter has picked out cannot be followed in the same way.
const OLDEST_KERNEL: (u32, u32) = (4, 8);

pub fn check(job: &Job) -> Result<()> {
    check_kernel(&std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default())?;
    check_memory_access()?;
    if job.sandbox { sandbox::check_job(job) } else { Ok(()) }
}

fn check_kernel(release: &str) -> Result<()> {
    let mut numbers = release.trim().split(['.', '-']).map(str::parse::<u32>);
    match (numbers.next(), numbers.next()) {
        (Some(Ok(major)), Some(Ok(minor))) if (major, minor) >= OLDEST_KERNEL => Ok(()),
        (Some(Ok(major)), Some(Ok(minor))) => Err(Failure::runtime(format!(
            "exec needs Linux {}.{} or newer, and this is {major}.{minor}. Use a newer system; on Windows, WSL 2.",
            OLDEST_KERNEL.0, OLDEST_KERNEL.1
        ))),
        _ => Err(Failure::runtime("exec needs /proc, and cannot read it. Mount it with `mount -t proc proc /proc`.")),
    }
}

/// Without this call achro cannot read a path, so nothing would be mocked. A container denies it for every process.
fn check_memory_access() -> Result<()> {
    let byte = [0_u8];
    let span = RemoteIoVec { base: byte.as_ptr() as usize, len: 1 };
    process_vm_readv(Pid::this(), &mut [IoSliceMut::new(&mut [0])], &[span]).map(drop).map_err(|errno| {
        Failure::runtime(format!(
            "exec must read the program's memory, and the system refuses process_vm_readv: {}.\n\
             In Docker or Podman, start the container with --cap-add SYS_PTRACE.",
            errno.desc()
        ))
    })
}

pub fn explain(refusal: &Refusal, program: &Path) -> Failure {
    match refusal {
        Refusal::Ptrace(errno) => Failure::runtime(format!(
            "exec must trace the program, and the system refuses: {}.\nRun achro outside a debugger and outside another exec, \
             with kernel.yama.ptrace_scope at 0 or 1, and in a container with --cap-add SYS_PTRACE.",
            errno.desc()
        )),
        Refusal::Seccomp => Failure::runtime(
            "exec needs seccomp filters, and this kernel refuses them. Use one with CONFIG_SECCOMP_FILTER.",
        ),
        Refusal::Sandbox => Failure::usage(format!(
            "{} did not start in the sandbox. It and its interpreter must be in the project or in a system folder.",
            shown(program)
        )),
        Refusal::Exec(Errno::ENOENT) => Failure::usage(format!(
            "{} cannot be run, because its interpreter or loader is missing. Check its #! line, or link with -static.",
            shown(program)
        )),
        Refusal::Exec(errno) => {
            Failure::usage(format!("{} cannot be run: {}. Check the file.", shown(program), errno.desc()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_kernel_is_named_with_the_one_that_is_needed() {
        assert!(
            check_kernel("4.4.0-19041-Microsoft\n")
                .unwrap_err()
                .message
                .contains("Linux 4.8 or newer, and this is 4.4")
        );
        assert_eq!((check_kernel("4.8.0"), check_kernel("4.15-rc1"), check_kernel("6.1.0+")), (Ok(()), Ok(()), Ok(())));
    }
}
