//! Whether a person's digits are text for the program, or presses of the switches.

use std::time::Duration;

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::Control;

use crate::run::event_loop::{Tracer, idle};

const PERIOD: Duration = Duration::from_millis(100);
const SLOWEST_POLL: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Focus {
    pub wants_text: bool,
    next_look: Duration,
    button_reads: u64,
    /// Until when the program counts as polling the switches.
    polls_until: Duration,
}

impl Focus {
    /// They are text for a program that waits for input, unless another of its threads polls the switches.
    pub fn update(&mut self, kit: &MockKit, tracer: &Tracer) {
        let now = kit.now();
        if now < self.next_look {
            return;
        }
        self.next_look = now + PERIOD;
        let buttons = kit.controls().into_iter().filter(|control| matches!(control, Control::Button(_)));
        let activities = buttons.map(|button| kit.activity(&button));
        let reads = activities.map(|seen| seen.reads + seen.empty_reads).max().unwrap_or(0);
        if std::mem::replace(&mut self.button_reads, reads) != reads {
            self.polls_until = now + SLOWEST_POLL;
        }
        let may_poll = now < self.polls_until && tracer.tasks.len() > 1;
        self.wants_text =
            !may_poll && idle::blocked_calls(tracer).any(|call| call.is_read() && call.awaited_descriptors() == [0]);
    }
}
