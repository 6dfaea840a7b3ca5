//! Moves a rectangle of pixels from a picture to a canvas.

use super::blend;

pub struct Block<'a> {
    /// From the rectangle's first pixel on.
    pub target: &'a mut [u32],
    /// From the rectangle's first pixel to its last.
    pub source: &'a [u32],
    /// The length of the canvas's rows, and of the picture's.
    pub strides: (usize, usize),
    pub width: usize,
}

impl Block<'_> {
    pub fn copy(self) {
        // For a small sprite, calling the C library for each row costs more than the copying.
        match self.width {
            4..=8 => self.copy_both_ends::<4>(),
            9..=16 => self.copy_both_ends::<8>(),
            17..=32 => self.copy_both_ends::<16>(),
            _ => self.each_row(|target, source| target.copy_from_slice(source)),
        }
    }

    pub fn blend(self) {
        self.each_row(|target, source| {
            for (pixel, &over) in target.iter_mut().zip(source) {
                *pixel = blend(*pixel, over, over >> 24);
            }
        });
    }

    /// Copies the first `N` pixels of each row and the last `N`, which together cover it.
    #[inline(never)]
    fn copy_both_ends<const N: usize>(self) {
        let Some(last) = self.width.checked_sub(N) else { return };
        self.each_row(|target, source| {
            target[..N].copy_from_slice(&source[..N]);
            target[last..].copy_from_slice(&source[last..]);
        });
    }

    /// It does not use `chunks`, which divides: the boards' processors have no instruction for that.
    #[inline(always)]
    fn each_row(self, draw: impl Fn(&mut [u32], &[u32])) {
        let Self { mut target, mut source, strides, width } = self;
        // Knowing this, the compiler needs fewer checks inside the loop.
        assert!(width <= strides.0 && width <= strides.1);
        while source.len() >= strides.1 && target.len() >= strides.0 {
            draw(&mut target[..width], &source[..width]);
            (target, source) = (&mut target[strides.0..], &source[strides.1..]);
        }
        if !source.is_empty() {
            draw(&mut target[..width], &source[..width]);
        }
    }
}
