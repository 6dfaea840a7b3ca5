//! Takes from a program that root starts the rights over the computer as a whole.

#![allow(unsafe_code)]

/// Those for files and processes (CHOWN to SETUID), for low ports, for `ping`, locked memory, tracing and priorities.
const KEPT: u32 = 0xFF | 1 << 10 | 1 << 13 | 1 << 14 | 1 << 19 | 1 << 23;
const VERSION_3: u32 = 0x2008_0522;

/// For this thread and what it starts. With `no_new_privs`, no `exec` gives them back.
pub fn drop_dangerous() -> nix::Result<()> {
    // The version and the process; then the effective, permitted and inheritable sets, for the lower and upper 32.
    let (mut header, mut sets) = ([VERSION_3, 0], [[0_u32; 3]; 2]);
    // SAFETY: both calls take these two structures, which outlive them.
    nix::errno::Errno::result(unsafe { libc::syscall(libc::SYS_capget, header.as_mut_ptr(), sets.as_mut_ptr()) })?;
    let kept = [sets[0].map(|set| set & KEPT), [0; 3]];
    if kept != sets {
        // SAFETY: as above.
        nix::errno::Errno::result(unsafe { libc::syscall(libc::SYS_capset, header.as_mut_ptr(), kept.as_ptr()) })?;
    }
    Ok(())
}
