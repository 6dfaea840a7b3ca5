//! What the kit plays, for a tab that listens.

use achro_devices::mock::MockKit;

/// No region of a screen starts with this.
const TAG: [u8; 4] = [0xFF; 4];

pub struct Listener {
    next_frame: u64,
}

impl Listener {
    /// It hears what is played from now on.
    pub fn new(kit: &MockKit) -> Self {
        Self { next_frame: kit.samples(0).map_or(0, |samples| samples.end) }
    }

    /// The tag, the rate in 32 bits, and then left and right in 16 bits each, all little-endian. None for silence.
    pub fn changes(&mut self, kit: &MockKit) -> Option<Vec<u8>> {
        let samples = kit.samples(self.next_frame)?;
        self.next_frame = samples.end;
        let levels = samples.frames.as_flattened();
        let head = TAG.into_iter().chain(samples.rate.to_le_bytes());
        levels
            .iter()
            .any(|&level| level != 0)
            .then(|| head.chain(levels.iter().flat_map(|it| it.to_le_bytes())).collect())
    }
}
