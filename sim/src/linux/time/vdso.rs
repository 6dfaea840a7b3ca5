//! Programs read the time through the vDSO, with no system call, so achro hides that from them.

use crate::trace::thread::{PAGE, Thread};

/// Call this when a thread has just loaded a program. It takes the vDSO's entry out of the auxiliary vector.
pub fn hide(thread: &Thread) -> nix::Result<()> {
    // The count of arguments comes first.
    let start = thread.registers().stack() + 8;
    let pages = (start..).step_by(PAGE as usize).map_while(|address| {
        let mut bytes = vec![0; PAGE as usize];
        let length = thread.read_some(address, &mut bytes).ok()?;
        Some(bytes[..length].as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word)).collect::<Vec<_>>())
    });
    let mut words = (start..).step_by(8).zip(pages.flatten());
    // The arguments, then the environment: each list ends with a null.
    for _ in 0..2 {
        words.find(|&(_, word)| word == 0);
    }
    match words.step_by(2).find(|&(_, kind)| kind == libc::AT_NULL || kind == libc::AT_SYSINFO_EHDR) {
        Some((address, libc::AT_SYSINFO_EHDR)) => thread.write_words(address, &[libc::AT_IGNORE]),
        _ => Ok(()),
    }
}
