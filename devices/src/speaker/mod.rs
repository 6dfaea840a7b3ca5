//! Sound, through OSS's `/dev/dsp`: the one route that needs no library on the kit.

mod dsp;
mod sound;

use std::time::Duration;

pub(crate) use dsp::Dsp;
pub use sound::Sound;

use crate::Result;
use crate::forward::forward;

/// The kit's sound card. It plays while the program goes on, and falls silent when it is dropped.
///
/// ```
/// # use std::time::Duration;
/// # let kit = achro_devices::mock::MockKit::gec6818();
/// # let mut board = achro_devices::Board::detect(kit.backend())?;
/// let mut speaker = board.speaker()?;
/// speaker.play(achro_devices::Sound::tone(880, Duration::from_secs(2)))?;
/// speaker.wait()?;
/// assert_eq!(kit.sounds()[0].hertz, 880);
/// # Ok::<(), achro_devices::Error>(())
/// ```
pub trait Speaker: Send {
    /// Starts a sound in place of the present one, and returns at once.
    fn play(&mut self, sound: Sound) -> Result<()>;

    /// Ends the sound now.
    fn stop(&mut self) -> Result<()>;

    /// When to ask again whether the sound is over, on the clock of [`Board::now`](crate::Board::now); none if it is.
    /// A fault that has ended the sound is reported here, once.
    fn deadline(&mut self) -> Result<Option<Duration>>;

    /// Waits until the sound is over.
    fn wait(&mut self) -> Result<()>;

    /// Whether the sound is still playing.
    fn is_playing(&mut self) -> Result<bool> {
        Ok(self.deadline()?.is_some())
    }
}

forward!(Speaker {
    fn play(self: &mut Self, sound: Sound) -> Result<()>;
    fn stop(self: &mut Self) -> Result<()>;
    fn deadline(self: &mut Self) -> Result<Option<Duration>>;
    fn wait(self: &mut Self) -> Result<()>;
    fn is_playing(self: &mut Self) -> Result<bool>;
});
