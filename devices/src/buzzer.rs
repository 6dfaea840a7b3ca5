use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use crate::backend::Backend;
use crate::forward::forward;
use crate::fpga::Output;
use crate::toggle::Toggle;
use crate::{Result, lock};

/// The buzzer of either kit. It has one pitch, and stops when this handle is dropped; see also
/// [`Board::stop_on_exit`](crate::Board::stop_on_exit).
///
/// ```
/// # use std::time::Duration;
/// # let kit = achro_devices::mock::MockKit::achro_em();
/// # let mut board = achro_devices::Board::detect(kit.backend())?;
/// board.buzzer()?.beep(Duration::from_millis(100))?;
/// assert_eq!((kit.now().as_millis(), kit.buzzer()), (100, false));
/// # Ok::<(), achro_devices::Error>(())
/// ```
pub trait Buzzer: Send {
    /// Turns the sound on or off, and returns at once.
    fn set(&mut self, on: bool) -> Result<()>;

    /// Sounds for `duration`, and returns when that is over.
    fn beep(&mut self, duration: Duration) -> Result<()>;

    /// Turns the sound on and returns at once. It stops by itself after `duration`, unless another call comes first.
    /// Keep the handle until then.
    ///
    /// A buzzer of your own that does not implement this waits, as [`beep`](Self::beep) does.
    fn start_beep(&mut self, duration: Duration) -> Result<()> {
        self.beep(duration)
    }
}

forward!(Buzzer {
    fn set(self: &mut Self, on: bool) -> Result<()>;
    fn beep(self: &mut Self, duration: Duration) -> Result<()>;
    fn start_beep(self: &mut Self, duration: Duration) -> Result<()>;
});

pub(crate) enum BuzzerOutput {
    Fpga(Output),
    Gec(Toggle),
}

pub(crate) struct KitBuzzer {
    backend: Backend,
    state: Arc<Mutex<State>>,
}

/// What the handle shares with its timer.
struct State {
    /// None once the handle is dropped.
    output: Option<BuzzerOutput>,
    /// When the beep of `start_beep` ends.
    off_at: Option<Duration>,
    /// When the timer fires. It is reused, so that many beeps do not start many threads.
    timer_at: Option<Duration>,
}

impl State {
    fn set(&mut self, on: bool) -> Result<()> {
        self.off_at = None;
        match &mut self.output {
            Some(BuzzerOutput::Fpga(output)) => output.write(&[on.into()]),
            Some(BuzzerOutput::Gec(toggle)) => toggle.set(on),
            None => Ok(()),
        }
    }

    /// Makes sure that the sound stops at `off_at`. `this` is the state itself.
    fn stop_at(&mut self, off_at: Duration, backend: &Backend, this: Weak<Mutex<Self>>) -> Result<()> {
        let delay = off_at.saturating_sub(backend.os().now());
        if delay.is_zero() {
            return self.set(false);
        }
        self.off_at = Some(off_at);
        if self.timer_at.is_none_or(|timer_at| timer_at > off_at) {
            let for_timer = backend.clone();
            if let Err(error) = backend.os().after(delay, Box::new(move || on_timer(off_at, &for_timer, this))) {
                self.set(false)?;
                return Err(error.into());
            }
            self.timer_at = Some(off_at);
        }
        Ok(())
    }
}

fn on_timer(due: Duration, backend: &Backend, this: Weak<Mutex<State>>) {
    let Some(state) = this.upgrade() else { return };
    let mut state = lock(&state);
    state.timer_at.take_if(|timer_at| *timer_at == due);
    if let Some(off_at) = state.off_at
        && let Err(error) = state.stop_at(off_at, backend, this)
    {
        log::warn!("{error}");
    }
}

impl KitBuzzer {
    pub fn new(backend: &Backend, output: BuzzerOutput) -> Self {
        let state = State { output: Some(output), off_at: None, timer_at: None };
        Self { backend: backend.clone(), state: Arc::new(Mutex::new(state)) }
    }
}

impl Buzzer for KitBuzzer {
    fn set(&mut self, on: bool) -> Result<()> {
        lock(&self.state).set(on)
    }

    fn beep(&mut self, duration: Duration) -> Result<()> {
        self.set(true)?;
        self.backend.os().sleep(duration);
        self.set(false)
    }

    fn start_beep(&mut self, duration: Duration) -> Result<()> {
        let mut state = lock(&self.state);
        state.set(!duration.is_zero())?;
        state.stop_at(self.backend.os().now().saturating_add(duration), &self.backend, Arc::downgrade(&self.state))
    }
}

impl Drop for KitBuzzer {
    fn drop(&mut self) {
        // The timer may keep the state alive a little longer, but the device must be silent and closed now.
        lock(&self.state).output = None;
    }
}
