//! The solver's limit. It counts steps and never reads a clock, so every machine gives the same answer.

/// Why the solver stopped without an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// No arrangement of the mines fits what is shown.
    Impossible,
    /// An exact answer takes more steps than there are.
    TooHard,
}

/// Steps that may still be spent. A step is ten to twenty instructions.
#[derive(Debug)]
pub struct Budget(u32);

impl Budget {
    pub fn new(steps: u32) -> Self {
        Self(steps)
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        let left = u32::try_from(steps).ok().and_then(|steps| self.0.checked_sub(steps));
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(Stop::TooHard)
    }

    /// Runs `work` on at most `steps` of what is left, so that one hard task cannot use up the rest.
    pub fn share<T>(&mut self, steps: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        let kept = self.0.saturating_sub(steps);
        self.0 -= kept;
        let result = work(self);
        self.0 += kept;
        result
    }
}
