//! Keeps achro and the program on one core. In virtual time they only take turns, and a turn across cores takes
//! four times as long.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};

use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use nix::unistd::Pid;

const MOST_RUNS_A_CORE: usize = 8;
const THIS_THREAD: Pid = Pid::from_raw(0);

/// The processes that this thread starts meanwhile stay on its core too.
pub struct OneCore {
    allowed: CpuSet,
    /// A name that only one process can have, and that goes with it. So runs side by side take different cores.
    _claim: UnixDatagram,
}

impl OneCore {
    pub fn claim() -> Option<Self> {
        let (allowed, current) = (sched_getaffinity(THIS_THREAD).ok()?, sched_getcpu().ok()?);
        let cores = (current..CpuSet::count()).chain(0..current).filter(|&core| allowed.is_set(core) == Ok(true));
        let mut places = (0..MOST_RUNS_A_CORE).flat_map(|round| cores.clone().map(move |core| (core, round)));
        let (core, claim) = places.find_map(|(core, round)| {
            let name = SocketAddr::from_abstract_name(format!("achro-core-{core}-{round}")).ok()?;
            Some((core, UnixDatagram::bind_addr(&name).ok()?))
        })?;
        let mut only = CpuSet::new();
        only.set(core).and_then(|()| sched_setaffinity(THIS_THREAD, &only)).ok()?;
        Some(Self { allowed, _claim: claim })
    }
}

impl Drop for OneCore {
    fn drop(&mut self) {
        let _ = sched_setaffinity(THIS_THREAD, &self.allowed);
    }
}
