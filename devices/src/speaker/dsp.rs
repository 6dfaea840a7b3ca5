use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::{Sound, Speaker};
use crate::backend::abi::{oss, u32_at};
use crate::backend::{Argument, Backend, Node};
use crate::{Error, ErrorKind, Result, lock, media};

const SIGNED_16: u32 = 0x10;
const FRAME_LENGTH: u32 = 4;
/// Up to 16 fragments of 4 KiB: 0.37 s at 44100 Hz.
const FRAGMENTS: u32 = 16 << 16 | 12;
/// The card's buffer is filled this often, which leaves time to spare at 192000 Hz too.
const PERIOD: Duration = Duration::from_millis(25);
/// A card whose buffer stays full for this long has stopped.
const PATIENCE: Duration = Duration::from_secs(3);

pub(crate) struct Dsp {
    backend: Backend,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// None once the speaker has been dropped.
    node: Option<Node>,
    playing: Option<Playing>,
    /// When the card will have played all that it has been given.
    ends_at: Duration,
    fault: Option<Error>,
    has_timer: bool,
}

struct Playing {
    /// None after its end.
    sound: Option<Sound>,
    /// The card's, which may not be the sound's.
    rate: u32,
    /// How far the card is ahead of the sound, in frames times the rates.
    lead: i64,
    /// Bytes that the card has not yet taken.
    pending: Vec<u8>,
    last_write: Duration,
}

fn set(node: &Node, request: u32, value: u32) -> Result<u32> {
    let mut bytes = value.to_le_bytes();
    node.ioctl(request, Argument::Buffer(&mut bytes))?;
    Ok(u32::from_le_bytes(bytes))
}

impl Playing {
    /// Fills the card's buffer. Once the whole sound is there, gives the time that is left.
    fn feed(&mut self, node: &Node) -> Result<Option<Duration>> {
        let (space, now) = (node.query::<16>(oss::GETOSPACE)?, node.backend.os().now());
        let [fragment, room] = [8, 12].map(|offset| (u32_at(&space, offset) as i32).clamp(0, 1 << 20) as usize);
        while let Some(sound) = self.sound.as_mut().filter(|_| self.pending.len() < room) {
            let Some(frame) = sound.next().transpose()? else {
                // The kernel plays only whole fragments.
                self.pending.resize(self.pending.len() + fragment, 0);
                self.sound = None;
                break;
            };
            self.lead -= i64::from(self.rate);
            while self.lead < 0 {
                self.pending.extend(frame.map(i16::to_le_bytes).as_flattened());
                self.lead += i64::from(sound.rate());
            }
        }
        let length = self.pending.len().min(room);
        let count = if length > 0 { node.write_some(&self.pending[..length])? } else { 0 };
        self.pending.drain(..count.min(length));
        if count > 0 {
            self.last_write = now;
        } else if now >= self.last_write + PATIENCE {
            let message = format!("{} takes no more sound. Check that `aplay` can play.", node.path);
            return Err(Error::new(ErrorKind::NoAnswer, message));
        }
        if self.sound.is_some() || !self.pending.is_empty() {
            return Ok(None);
        }
        let queued = (set(node, oss::GETODELAY, 0)? as i32).max(0) as u64;
        Ok(Some(Duration::from_secs(queued) / (self.rate * FRAME_LENGTH)))
    }
}

impl State {
    /// Feeds the card now, and again until the sound is over. `this` is the state itself.
    fn feed(&mut self, backend: &Backend, this: Weak<Mutex<Self>>) -> Result<()> {
        let (Some(node), Some(mut playing)) = (&self.node, self.playing.take()) else { return Ok(()) };
        if let Some(left) = playing.feed(node)? {
            self.ends_at = backend.os().now() + left;
            return Ok(());
        }
        if !self.has_timer {
            let for_timer = backend.clone();
            backend.os().after(PERIOD, Box::new(move || on_timer(&for_timer, this)))?;
        }
        (self.playing, self.has_timer) = (Some(playing), true);
        Ok(())
    }

    fn stop(&mut self) -> Result<()> {
        (self.playing, self.ends_at, self.fault) = (None, Duration::ZERO, None);
        self.node.as_ref().map_or(Ok(()), |node| node.ioctl(oss::RESET, Argument::Value(0)))
    }
}

fn on_timer(backend: &Backend, this: Weak<Mutex<State>>) {
    let Some(state) = this.upgrade() else { return };
    let mut state = lock(&state);
    state.has_timer = false;
    if let Err(error) = state.feed(backend, this) {
        log::warn!("{error}");
        state.fault = Some(error);
    }
}

impl Dsp {
    pub fn open(backend: &Backend) -> Result<Self> {
        let node = media::open_dsp(backend)?;
        // A card may keep its own sizes.
        let _ = set(&node, oss::SETFRAGMENT, FRAGMENTS);
        Ok(Self {
            backend: backend.clone(),
            state: Arc::new(Mutex::new(State { node: Some(node), ..State::default() })),
        })
    }
}

impl Speaker for Dsp {
    fn play(&mut self, sound: Sound) -> Result<()> {
        let mut state = lock(&self.state);
        state.stop()?;
        let Some(node) = &state.node else { return Ok(()) };
        let format = [set(node, oss::SETFMT, SIGNED_16)?, set(node, oss::CHANNELS, 2)?];
        let rate = set(node, oss::SPEED, sound.rate())?;
        if format != [SIGNED_16, 2] || !(1000..=1_000_000).contains(&rate) {
            let message = format!("{} cannot play 16-bit stereo. Start aplay for this card.", node.path);
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let last_write = self.backend.os().now();
        state.playing = Some(Playing { sound: Some(sound), rate, lead: 0, pending: Vec::new(), last_write });
        state.feed(&self.backend, Arc::downgrade(&self.state))
    }

    fn stop(&mut self) -> Result<()> {
        lock(&self.state).stop()
    }

    fn deadline(&mut self) -> Result<Option<Duration>> {
        let (mut state, now) = (lock(&self.state), self.backend.os().now());
        state.fault.take().map_or(Ok(()), Err)?;
        Ok(if state.playing.is_some() { Some(now + PERIOD) } else { Some(state.ends_at).filter(|&end| end > now) })
    }

    fn wait(&mut self) -> Result<()> {
        while let Some(deadline) = self.deadline()? {
            self.backend.os().sleep(deadline.saturating_sub(self.backend.os().now()));
        }
        Ok(())
    }
}

impl Drop for Dsp {
    fn drop(&mut self) {
        // The timer may keep the state alive a little longer, but the card must be silent and closed now.
        let mut state = lock(&self.state);
        if state.playing.is_some() || self.backend.os().now() < state.ends_at {
            let _ = state.stop();
        }
        state.node = None;
    }
}
