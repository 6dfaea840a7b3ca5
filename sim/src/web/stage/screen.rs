//! Which parts of the screen have changed. Frames are compared, since a program can write to mapped memory unseen.

use achro_devices::draw::Size;
use achro_devices::mock::driver::Display;

const TILE: usize = 16;
/// Blue, green, red and one that does not count.
const PIXEL: usize = 4;

pub struct Screen {
    width: usize,
    height: usize,
    pixels: Vec<u8>,
    /// The frame in which each tile last changed.
    tiles: Vec<u64>,
    /// Counts from 1, so that all is new to a tab that has seen frame 0.
    frame: u64,
}

impl Screen {
    pub fn new(size: Size) -> Self {
        let (width, height) = (size.width as usize, size.height as usize);
        let tiles = vec![1; width.div_ceil(TILE) * height.div_ceil(TILE)];
        Self { width, height, pixels: vec![0; width * height * PIXEL], tiles, frame: 1 }
    }

    /// True if it has changed.
    pub fn update(&mut self, display: &Display) -> bool {
        let next = self.frame + 1;
        display.scan(&mut |y, line| self.compare(y, line, next));
        self.frame == next
    }

    fn compare(&mut self, y: usize, line: &[u8], frame: u64) {
        let known = &mut self.pixels[y * self.width * PIXEL..][..self.width * PIXEL];
        if known == line {
            return;
        }
        let tiles = &mut self.tiles[y / TILE * self.width.div_ceil(TILE)..];
        for ((old, new), tile) in known.chunks(TILE * PIXEL).zip(line.chunks(TILE * PIXEL)).zip(tiles) {
            if old != new {
                *tile = frame;
            }
        }
        known.copy_from_slice(line);
        self.frame = frame;
    }

    /// The regions that changed after frame `seen`, which then becomes the present one.
    /// Each is its x, y, width and height as little-endian `u16`s, followed by its pixels.
    pub fn changes(&self, seen: &mut u64) -> Option<Vec<u8>> {
        let seen = std::mem::replace(seen, self.frame);
        if seen == self.frame {
            return None;
        }
        let mut message = Vec::new();
        for (tiles, top) in self.tiles.chunks(self.width.div_ceil(TILE)).zip((0..).step_by(TILE)) {
            let mut left = 0;
            for run in tiles.chunk_by(|&a, &b| (a > seen) == (b > seen)) {
                let (width, height) = ((run.len() * TILE).min(self.width - left), TILE.min(self.height - top));
                if run[0] > seen {
                    message.extend([left, top, width, height].iter().flat_map(|&n| (n as u16).to_le_bytes()));
                    for y in top..top + height {
                        message.extend_from_slice(&self.pixels[(y * self.width + left) * PIXEL..][..width * PIXEL]);
                    }
                }
                left += width;
            }
        }
        Some(message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_tiles_that_changed_are_sent_and_edge_tiles_are_cut() {
        let (mut screen, mut seen) = (Screen::new(Size::new(40, 20)), 0);
        assert_eq!(screen.changes(&mut seen).unwrap().len(), 2 * 8 + 40 * 20 * PIXEL);
        screen.compare(3, &[0; 160], 2);
        assert_eq!(screen.changes(&mut seen), None);

        let mut line = [0; 160];
        line[39 * PIXEL] = 7;
        screen.compare(19, &line, 2);
        let message = screen.changes(&mut seen).unwrap();
        assert_eq!(message[..8], [32, 0, 16, 0, 8, 0, 4, 0]);
        assert_eq!(message[8..], [&[0; 31 * PIXEL][..], &[7, 0, 0, 0]].concat());
        assert_eq!(screen.changes(&mut seen), None);
    }

    #[test]
    fn a_tab_that_skips_frames_gets_all_their_changes() {
        let (mut screen, mut seen) = (Screen::new(Size::new(16, 48)), 1);
        screen.compare(0, &[1; 64], 2);
        screen.compare(47, &[1; 64], 3);
        assert_eq!(screen.changes(&mut seen).unwrap().len(), 2 * (8 + 16 * 16 * PIXEL));
    }
}
