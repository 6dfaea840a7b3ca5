//! The mouse pointer. It is on the canvas only during a present, so programs never see it there.

use crate::draw::{Canvas, Point, Rectangle, Size};

const WIDTH: u32 = 12;
const ARROW: [&[u8]; 18] = [
    b"#",
    b"##",
    b"#o#",
    b"#oo#",
    b"#ooo#",
    b"#oooo#",
    b"#ooooo#",
    b"#oooooo#",
    b"#ooooooo#",
    b"#oooooooo#",
    b"#ooooooooo#",
    b"#oooooo#####",
    b"#ooo#oo#",
    b"#oo# #oo#",
    b"#o#  #oo#",
    b"##    #oo#",
    b"      #oo#",
    b"       ##",
];

/// The pixels that the pointer covers, each with its index in the canvas.
pub(super) struct Covered(Vec<(usize, u32)>);

fn scale(canvas: &Canvas) -> u32 {
    (canvas.size().width.min(canvas.size().height) / 480).max(1)
}

/// The part of the canvas under a pointer whose tip is at `tip`.
pub(super) fn area(canvas: &Canvas, tip: Point) -> Rectangle {
    Rectangle::new(tip, Size::new(WIDTH, ARROW.len() as u32) * scale(canvas)).intersection(&canvas.bounds())
}

/// Paints the pointer, if there is one, without marking the canvas as changed.
pub(super) fn paint(canvas: &mut Canvas, tip: Option<Point>) -> Covered {
    let mut covered = Vec::new();
    let Some(tip) = tip else { return Covered(covered) };
    let (size, scale, stride) = (area(canvas, tip).size, scale(canvas) as usize, canvas.size().width as usize);
    for y in 0..size.height as usize {
        for x in 0..size.width as usize {
            let color = match ARROW[y / scale].get(x / scale) {
                Some(b'#') => 0xFF00_0000,
                Some(b'o') => 0xFFFF_FFFF,
                _ => continue,
            };
            let index = (tip.y as usize + y) * stride + tip.x as usize + x;
            covered.push((index, std::mem::replace(&mut canvas.pixels_mut()[index], color)));
        }
    }
    Covered(covered)
}

impl Covered {
    pub fn restore(self, canvas: &mut Canvas) {
        for (index, pixel) in self.0 {
            canvas.pixels_mut()[index] = pixel;
        }
    }
}
