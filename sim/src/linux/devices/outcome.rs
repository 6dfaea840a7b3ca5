//! Turns a driver's answer into the reply to the program. A driver never blocks, so the waiting is done here.

use nix::errno::Errno;

use crate::linux::world::open_files::OpenFile;
use crate::linux::world::{News, World};
use crate::sync::lock;
use crate::trace::thread::Reply;
use crate::trace::wait::{ERESTARTSYS, Purpose, Wait};

pub fn polled(result: i64) -> Reply {
    Reply::Polled(Some(result))
}

/// `give` makes the reply for a call that is over at once.
pub fn reply(world: &World, file: &OpenFile, answer: nix::Result<usize>, give: fn(i64) -> Reply) -> Reply {
    world.note(if answer.is_ok() { News::Changed } else { News::Called });
    let delay = Some(file.raw.delay()).filter(|delay| !delay.is_zero());
    let deadline = delay.map(|delay| lock(&world.clocks).after(delay));
    match answer.map(|result| result as i64) {
        Err(Errno::EAGAIN) if !file.raw.is_nonblocking() => {
            Reply::Wait(Wait { on_signal: ERESTARTSYS, ..Wait::new(Purpose::Device(file.number), deadline, None) })
        }
        Err(errno) => polled(-(errno as i64)),
        // The device has what it was given, so a signal only cuts the wait short.
        Ok(result) if deadline.is_some() => {
            Reply::Wait(Wait { on_signal: result, ..Wait::new(Purpose::Nothing, deadline, Some(result)) })
        }
        Ok(result) => give(result),
    }
}
