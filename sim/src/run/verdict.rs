//! What achro says at the end of a run, and its exit status.

use achro_devices::mock::Severity;
use achro_support::failure::{Failure, Result};

use super::{World, processes, tell};
use crate::diagnose::hints::Occasion;

/// Gives one warning for each kind of sloppy call, and the exit status.
pub fn give(world: &World, lenient: bool) -> Result<()> {
    let calls = |count: u64| format!("{count} call{}", if count == 1 { "" } else { "s" });
    let (fatal, others): (Vec<_>, Vec<_>) =
        world.kit.faults().into_iter().partition(|fault| fault.severity == Severity::CorruptsKernel);
    others.iter().for_each(|fault| tell(format_args!("warning: {fault} ({})", calls(fault.count))));
    if !fatal.is_empty() {
        let summary = format!(
            "{} would have corrupted a stock kit's kernel.",
            calls(fatal.iter().map(|fault| fault.count).sum())
        );
        if !lenient {
            return Err(Failure::runtime(format!(
                "{summary} Use the driver's length; for a rebuilt driver, add --lenient."
            )));
        }
        tell(format_args!("warning: {summary}"));
    }
    match world.processes.ending().filter(|_| world.stopped.get().is_none()).map_or(0, processes::Ending::status) {
        0 => Ok(()),
        status => Err(Failure::silent(status)),
    }
}

/// Says why the run may have failed. `has_script_failed` is true after a failed `expect`.
pub fn advise(world: &World, has_script_failed: bool, is_scripted: bool) {
    let was_stopped = world.stopped.get().is_some();
    let occasion = match world.processes.ending() {
        ending if has_script_failed || (!was_stopped && ending.is_some_and(|ending| ending.status() != 0)) => {
            Occasion::Failed
        }
        _ if was_stopped && !is_scripted => Occasion::Stopped,
        _ => Occasion::Succeeded,
    };
    world.advice.give(&world.tree, &world.kit, occasion).iter().for_each(tell);
}
