//! The sound that a mock device has played.

/// A stretch of stereo sound.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Samples {
    /// Frames a second.
    pub rate: u32,
    /// The number of the frame that follows these. Ask from there the next time.
    pub end: u64,
    /// Left and right.
    pub frames: Vec<[i16; 2]>,
}
