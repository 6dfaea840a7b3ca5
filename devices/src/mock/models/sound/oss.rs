//! The ioctls of `/dev/dsp`. Their layout is the same for 32 and 64 bits.

use std::io;

pub use crate::backend::abi::oss::*;
use crate::mock::driver::{Argument, Context, errno};

use super::stream::{Encoding, Stream};

pub const SYNC: u32 = 0x5001;
pub const STEREO: u32 = 0xC004_5003;
const GETBLKSIZE: u32 = 0xC004_5004;
const POST: u32 = 0x5008;
pub const SUBDIVIDE: u32 = 0xC004_5009;
const GETFMTS: u32 = 0x8004_500B;
pub const NONBLOCK: u32 = 0x500E;
pub const SETTRIGGER: u32 = 0x4004_5010;
pub const GETTRIGGER: u32 = 0x8004_5010;
const ENABLE_OUTPUT: usize = 2;
const CAN_TRIGGER: usize = 0x1000;
const GETCAPS: u32 = 0x8004_500F;
const GETOPTR: u32 = 0x800C_5012;
const READ_RATE: u32 = 0x8004_5002;
const READ_BITS: u32 = 0x8004_5005;
const READ_CHANNELS: u32 = 0x8004_5006;
const GETVERSION: u32 = 0x8004_4D76;
const VERSION: usize = 0x03_0810;

/// The levels of `/dev/mixer`. Each has the left side's percentage in its low byte, and the right side's above it.
pub struct Mixer([u32; MIXER_CHANNELS]);

const MIXER_CHANNELS: usize = 25;
const MASTER: usize = 0;
const PCM: usize = 4;

impl Default for Mixer {
    fn default() -> Self {
        Self([100 << 8 | 100; MIXER_CHANNELS])
    }
}

impl Mixer {
    pub fn ioctl(&mut self, request: u32, argument: &mut dyn Argument) -> io::Result<()> {
        const READ: u32 = 0x8004_4D00;
        const WRITE: u32 = 0xC004_4D00;
        const STEREO_CHANNELS: u32 = READ | 0xFB;
        const CHANNELS_THERE: u32 = READ | 0xFE;
        let answer = match (request & !0xFF, self.0.get_mut(request as usize & 0xFF)) {
            _ if [STEREO_CHANNELS, CHANNELS_THERE].contains(&request) => 1 << MASTER | 1 << PCM,
            (READ, Some(level)) => *level,
            (WRITE, Some(level)) => {
                let mut bytes = [0; 4];
                argument.read(&mut bytes)?;
                *level = u32::from_le_bytes([bytes[0].min(100), bytes[1].min(100), 0, 0]);
                *level
            }
            _ => return Err(errno(libc::EINVAL)),
        };
        argument.write(&answer.to_le_bytes())
    }

    pub fn apply(&self, frames: &mut [[i16; 2]]) {
        for side in 0..2 {
            let [master, pcm] = [MASTER, PCM].map(|channel| i32::from(self.0[channel].to_le_bytes()[side]));
            for frame in &mut *frames {
                frame[side] = (i32::from(frame[side]) * master * pcm / 10_000) as i16;
            }
        }
    }
}

/// `/dev/dsp` passes these on to its card's mixer.
pub fn is_for_mixer(request: u32) -> bool {
    (request >> 8) as u8 == b'M' && request != GETVERSION
}

/// As in OSS, a setting that the device lacks gives the nearest that it has, and 0 only asks.
pub fn ioctl(stream: &mut Stream, request: u32, argument: &mut dyn Argument, context: &mut Context) -> io::Result<()> {
    let mut bytes = [0; 4];
    if [SPEED, STEREO, SETFMT, CHANNELS, SETFRAGMENT, SETTRIGGER, SUBDIVIDE].contains(&request) {
        argument.read(&mut bytes)?;
    }
    let wanted = i32::from_le_bytes(bytes);
    match request {
        RESET => stream.queue.clear(),
        SYNC => {
            stream.is_held = false;
            context.delay(stream.time_until(0));
        }
        SETTRIGGER => stream.is_held = wanted as usize & ENABLE_OUTPUT == 0,
        SUBDIVIDE if ![0, 1, 2, 4, 8, 16].contains(&wanted) => return Err(errno(libc::EINVAL)),
        SPEED if wanted != 0 => stream.rate = wanted.clamp(4000, 192_000) as u32,
        STEREO => stream.channels = if wanted == 0 { 1 } else { 2 },
        CHANNELS if wanted != 0 => stream.channels = wanted.clamp(1, 2) as u32,
        SETFMT if wanted == Encoding::Unsigned8 as i32 => stream.encoding = Encoding::Unsigned8,
        SETFMT if wanted != 0 => stream.encoding = Encoding::Signed16,
        _ => {}
    }
    let (fragment, free) = (stream.fragment_length(), stream.capacity().saturating_sub(stream.queue.len()));
    let played = stream.played_bytes as usize;
    let answer: &[usize] = match request {
        RESET | SYNC | POST | SETFRAGMENT | NONBLOCK | SETTRIGGER => return Ok(()),
        SUBDIVIDE => &[wanted.max(1) as usize],
        GETTRIGGER => &[if stream.is_held { 0 } else { ENABLE_OUTPUT }],
        SPEED | READ_RATE => &[stream.rate as usize],
        STEREO => &[stream.channels as usize - 1],
        CHANNELS | READ_CHANNELS => &[stream.channels as usize],
        SETFMT | READ_BITS => &[stream.encoding as usize],
        GETFMTS => &[Encoding::Unsigned8 as usize | Encoding::Signed16 as usize],
        GETBLKSIZE => &[fragment],
        GETOSPACE => &[free / fragment, stream.fragments, fragment, free],
        GETOPTR => &[played & i32::MAX as usize, 0, played % stream.capacity()],
        GETODELAY => &[stream.queue.len()],
        GETCAPS => &[CAN_TRIGGER],
        GETVERSION => &[VERSION],
        _ => return Err(errno(libc::EINVAL)),
    };
    argument.write(&answer.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect::<Vec<_>>())
}
