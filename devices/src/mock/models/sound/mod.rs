//! The sound card. It plays what programs write, at its true pace, into a short buffer that a view can fetch.
//!
//! OSS programs reach it at `/dev/dsp`. ALSA's library gets a configuration that converts every stream to one format
//! and writes that to a second node.

mod heard;
mod oss;
mod stream;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use crate::media::DSP_NODE as OSS_NODE;
use crate::mock::driver::{Argument, Context, Driver, File, Form, Node, Reading, Samples, errno, next_period};
pub use heard::Heard;
use heard::Listener;
use stream::{Encoding, RATE, Stream};

/// As alsa.conf names it.
const ALSA_NODE: &str = "/dev/achro_pcm";
/// The places of the devices among the nodes. The settings follow them.
const OSS: usize = 0;
const ALSA: usize = 1;
const MIXER: usize = 2;
/// `exec` leads the players to these.
const SETTINGS: [(&str, &str); 2] =
    [("/sys/achro/alsa.conf", include_str!("alsa.conf")), ("/sys/achro/config", include_str!("mplayer.conf"))];

const PERIOD: Duration = Duration::from_millis(10);
const MOST_STREAMS: usize = 16;
const FIND_FILE_EVERY: Duration = Duration::from_millis(100);
const MEDIA: &str = "3gp aac aif aiff amr ape asf au avi flac flv m4a m4v mkv mov mp2 mp3 mp4 mpeg mpg oga ogg ogv opus \
                     pcm raw rm rmvb ts voc wav webm wma wmv";

struct Player {
    stream: Stream,
    is_open: bool,
    /// With the time when it was looked for.
    media: Option<(Option<PathBuf>, Duration)>,
}

#[derive(Default)]
pub struct Sound {
    /// By their file's id. A closed one stays until its buffer has been played.
    players: BTreeMap<i32, Player>,
    /// The last second of output, without the times when the card was idle.
    recent: VecDeque<[i16; 2]>,
    frame_count: u64,
    mixer: oss::Mixer,
    /// How far the output has come, in frames of the kit's time.
    played_until: u64,
    pub listener: Listener,
}

fn frames_in(time: Duration) -> u64 {
    (time.as_micros() * u128::from(RATE) / 1_000_000) as u64
}

fn is_media(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| MEDIA.split_whitespace().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// The media file that a process has open. It may have inherited others, which have lower numbers.
fn open_media(thread: u32) -> Option<PathBuf> {
    let numbered = |entry: fs::DirEntry| {
        let (number, path) = (entry.file_name().to_str()?.parse::<u32>().ok()?, fs::read_link(entry.path()).ok()?);
        is_media(&path).then_some((number, path))
    };
    fs::read_dir(format!("/proc/{thread}/fd")).ok()?.flatten().filter_map(numbered).max().map(|(_, path)| path)
}

/// A player has closed a very short file before its first write, and then only its command line names it.
fn named_media(thread: u32) -> Option<PathBuf> {
    let line = fs::read(format!("/proc/{thread}/cmdline")).ok()?;
    String::from_utf8_lossy(&line).split('\0').map(PathBuf::from).rfind(|path| is_media(path))
}

impl Sound {
    fn is_busy(&self) -> bool {
        self.listener.hears() || self.players.values().any(|player| !player.is_open || player.stream.is_running())
    }

    /// An idle card does not count the time.
    fn wake(&mut self, now: Duration) {
        if !self.is_busy() {
            self.played_until = frames_in(now);
        }
    }

    fn playing(&self) -> Option<&Path> {
        self.players.values().rev().find_map(|player| player.media.as_ref()?.0.as_deref())
    }
}

impl Driver for Sound {
    fn name(&self) -> &str {
        "sound"
    }

    fn nodes(&self) -> Vec<Node> {
        let devices = [
            Node::character(OSS_NODE, 14, 3),
            Node::character(ALSA_NODE, 116, 16),
            Node::character("/dev/mixer", 14, 0),
        ];
        devices.into_iter().chain(SETTINGS.map(|(path, _)| Node::attribute(path))).collect()
    }

    fn open(&mut self, file: &mut File, _: &mut Context) -> io::Result<()> {
        let stream = match file.node {
            MIXER.. => return Ok(()),
            _ if self.players.len() >= MOST_STREAMS => return Err(errno(libc::EBUSY)),
            OSS => Stream::new(8000, 1, Encoding::Unsigned8, 12),
            // ALSA's library has a buffer of its own before this one.
            ALSA => Stream::new(RATE, 2, Encoding::Signed16, 5),
        };
        self.players.insert(file.id, Player { stream, is_open: true, media: None });
        Ok(())
    }

    fn close(&mut self, file: &File, context: &mut Context) {
        self.wake(context.now());
        if let Some(player) = self.players.get_mut(&file.id) {
            (player.is_open, player.stream.is_held) = (false, false);
            // The rest is from a write that was still waiting when its program was killed.
            player.stream.queue.truncate(player.stream.capacity());
        }
    }

    fn read(&mut self, file: &mut File, bytes: &mut [u8], _: &mut Context) -> io::Result<usize> {
        let (_, text) =
            file.node.checked_sub(MIXER + 1).and_then(|index| SETTINGS.get(index)).ok_or(errno(libc::ENXIO))?;
        let part = &text.as_bytes()[file.advance(bytes.len(), text.len())];
        bytes[..part.len()].copy_from_slice(part);
        Ok(part.len())
    }

    fn write(&mut self, file: &mut File, bytes: &[u8], context: &mut Context) -> io::Result<usize> {
        self.wake(context.now());
        let Player { stream, media, .. } = self.players.get_mut(&file.id).ok_or(errno(libc::EACCES))?;
        let room = stream.capacity().saturating_sub(stream.queue.len());
        let takes_part = file.is_nonblocking || stream.is_held;
        // A queue that is over its capacity means that a signal has cut the wait after the last write short.
        if takes_part && room == 0 || stream.queue.len() > stream.capacity() + stream.fragment_length() {
            context.delay(stream.time_until(stream.capacity() - stream.fragment_length()));
            return Err(errno(libc::EAGAIN));
        }
        let bytes = if takes_part { &bytes[..bytes.len().min(room)] } else { bytes };
        if media.as_ref().is_none_or(|&(_, time)| context.now() >= time + FIND_FILE_EVERY) {
            // A player writes the last of a file after it has closed it.
            let before = media.take().and_then(|(path, _)| path);
            let found = file.writer.and_then(|id| open_media(id).or(before.clone()).or_else(|| named_media(id)));
            if let Some(name) = found.as_deref().filter(|_| found != before).and_then(Path::file_name) {
                context.log("play", &[], name.to_string_lossy());
            }
            *media = Some((found, context.now()));
        }
        stream.queue.extend(bytes);
        context.delay(stream.time_until(stream.capacity()));
        Ok(bytes.len())
    }

    fn ioctl(
        &mut self,
        file: &mut File,
        request: u32,
        argument: &mut dyn Argument,
        context: &mut Context,
    ) -> io::Result<usize> {
        self.wake(context.now());
        if file.node == MIXER || file.node == OSS && oss::is_for_mixer(request) {
            return self.mixer.ioctl(request, argument).map(|()| 0);
        }
        let player = self.players.get_mut(&file.id).filter(|_| file.node == OSS).ok_or(errno(libc::ENOTTY))?;
        file.is_nonblocking |= request == oss::NONBLOCK;
        oss::ioctl(&mut player.stream, request, argument, context).map(|()| 0)
    }

    fn readings(&self) -> Vec<Reading> {
        let playing = Reading::new("playing", Form::Name, self.playing().map_or("none".into(), Path::to_string_lossy));
        let name = self.playing().and_then(Path::file_name).map_or("none".into(), |name| name.to_string_lossy());
        let sound = Reading::new("sound", Form::Word, if self.listener.hears() { "on" } else { "off" });
        vec![sound, playing.meaning(name)]
    }

    fn is_optional(&self) -> bool {
        true
    }

    fn samples(&self, from: u64) -> Option<Samples> {
        let count = self.frame_count.saturating_sub(from).min(self.recent.len() as u64) as usize;
        let frames = self.recent.range(self.recent.len() - count..).copied().collect();
        Some(Samples { rate: RATE, end: self.frame_count, frames })
    }

    fn next_change(&self, now: Duration) -> Option<Duration> {
        self.is_busy().then(|| next_period(now, PERIOD))
    }

    fn tick(&mut self, context: &mut Context) {
        let now = frames_in(context.now());
        let due = now.saturating_sub(std::mem::replace(&mut self.played_until, now));
        let mut output = vec![[0; 2]; due.min(RATE.into()) as usize];
        for player in self.players.values_mut() {
            player.stream.mix_into(&mut output);
        }
        self.mixer.apply(&mut output);
        self.players.retain(|_, player| player.is_open || !player.stream.is_drained());

        self.listener.listen(&output, now - due, now);
        self.frame_count += output.len() as u64;
        self.recent.extend(output);
        self.recent.drain(..self.recent.len().saturating_sub(RATE as usize));
    }
}
