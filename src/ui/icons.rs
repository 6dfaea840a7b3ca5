//! Icons, described on a grid of 24 by 24 and drawn at any size.

use achro_devices::draw::{Canvas, Color, Rectangle};

use super::Sides;
use super::shapes::{self, Spot};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Up,
    Down,
    Left,
    Right,
    Play,
    Pause,
    Again,
    Leave,
    Settings,
    Save,
    Sound,
    Delete,
    Cross,
    Hint,
    Flag,
    Dig,
    Mine,
    Zoom,
    Trophy,
    Players,
    Gear,
    Globe,
    Tick,
}

enum Part {
    Line(&'static [[u8; 2]]),
    /// Convex, and clockwise.
    Solid(&'static [[u8; 2]]),
    Disc([u8; 2], u8),
    Ring([u8; 2], u8),
}

use Part::{Disc, Line, Ring, Solid};

const LINE_WIDTH: f32 = 2.4;

impl Icon {
    #[rustfmt::skip]
    fn parts(self) -> &'static [Part] {
        match self {
            Self::Up => &[Line(&[[4, 16], [12, 8], [20, 16]])],
            Self::Down => &[Line(&[[4, 8], [12, 16], [20, 8]])],
            Self::Left => &[Line(&[[16, 4], [8, 12], [16, 20]])],
            Self::Right => &[Line(&[[8, 4], [16, 12], [8, 20]])],
            Self::Play => &[Solid(&[[6, 3], [21, 12], [6, 21]])],
            Self::Pause => &[Solid(&[[5, 4], [10, 4], [10, 20], [5, 20]]), Solid(&[[14, 4], [19, 4], [19, 20], [14, 20]])],
            Self::Again => &[
                Line(&[[20, 15], [18, 18], [15, 20], [11, 21], [7, 19], [4, 16], [3, 12], [4, 8], [7, 5], [11, 4], [15, 5], [18, 7]]),
                Solid(&[[22, 2], [22, 11], [13, 11]]),
            ],
            Self::Leave => &[Line(&[[11, 3], [3, 3], [3, 21], [11, 21]]), Line(&[[10, 12], [21, 12]]), Line(&[[17, 7], [22, 12], [17, 17]])],
            Self::Settings => &[Line(&[[2, 7], [22, 7]]), Disc([8, 7], 4), Line(&[[2, 17], [22, 17]]), Disc([16, 17], 4)],
            Self::Save => &[Line(&[[3, 16], [3, 21], [21, 21], [21, 16]]), Line(&[[12, 3], [12, 14]]), Line(&[[7, 10], [12, 15], [17, 10]])],
            Self::Sound => &[
                Solid(&[[2, 8], [8, 8], [8, 16], [2, 16]]), Solid(&[[6, 9], [14, 2], [14, 22], [6, 15]]),
                Line(&[[19, 7], [21, 10], [21, 14], [19, 17]]),
            ],
            Self::Delete => &[Line(&[[3, 6], [21, 6]]), Line(&[[10, 3], [14, 3]]), Solid(&[[5, 9], [19, 9], [17, 22], [7, 22]])],
            Self::Cross => &[Line(&[[5, 5], [19, 19]]), Line(&[[19, 5], [5, 19]])],
            Self::Hint => &[Disc([12, 8], 7), Solid(&[[7, 12], [17, 12], [15, 18], [9, 18]]), Line(&[[10, 21], [14, 21]])],
            Self::Flag => &[Line(&[[6, 3], [6, 21]]), Solid(&[[6, 2], [22, 8], [6, 15]])],
            Self::Dig => &[Line(&[[10, 14], [19, 5]]), Line(&[[17, 2], [22, 7]]), Solid(&[[7, 9], [15, 17], [10, 22], [2, 22], [2, 14]])],
            Self::Mine => &[
                Disc([12, 12], 7),
                Line(&[[12, 2], [12, 22]]), Line(&[[2, 12], [22, 12]]), Line(&[[5, 5], [19, 19]]), Line(&[[19, 5], [5, 19]]),
            ],
            Self::Trophy => &[
                Solid(&[[6, 2], [18, 2], [18, 9], [16, 13], [12, 15], [8, 13], [6, 9]]),
                Line(&[[6, 5], [2, 5], [3, 9], [7, 11]]), Line(&[[18, 5], [22, 5], [21, 9], [17, 11]]),
                Line(&[[12, 14], [12, 20]]), Line(&[[7, 21], [17, 21]]),
            ],
            Self::Players => &[
                Disc([6, 7], 4), Solid(&[[3, 13], [9, 13], [11, 16], [11, 21], [1, 21], [1, 16]]),
                Disc([18, 7], 4), Solid(&[[15, 13], [21, 13], [23, 16], [23, 21], [13, 21], [13, 16]]),
            ],
            Self::Gear => &[
                Ring([12, 12], 5), Ring([12, 12], 7),
                Line(&[[12, 2], [12, 5]]), Line(&[[12, 19], [12, 22]]), Line(&[[2, 12], [5, 12]]), Line(&[[19, 12], [22, 12]]),
                Line(&[[5, 5], [7, 7]]), Line(&[[17, 17], [19, 19]]), Line(&[[19, 5], [17, 7]]), Line(&[[5, 19], [7, 17]]),
            ],
            Self::Globe => &[
                Ring([12, 12], 10), Line(&[[3, 12], [21, 12]]),
                Line(&[[12, 2], [9, 7], [8, 12], [9, 17], [12, 22], [15, 17], [16, 12], [15, 7], [12, 2]]),
            ],
            Self::Tick => &[Line(&[[3, 13], [9, 19], [21, 5]])],
            Self::Zoom => &[Ring([10, 10], 7), Line(&[[16, 16], [21, 21]])],
        }
    }

    /// Draws the icon in the largest square in the middle of `area`.
    pub fn draw(self, canvas: &mut Canvas, area: Rectangle, color: Color) {
        let unit = area.width().min(area.height()) as f32 / 24.0;
        let middle = shapes::middle_of(area);
        let spot = |at: &[u8; 2]| -> Spot { [0, 1].map(|axis| middle[axis] + (f32::from(at[axis]) - 12.0) * unit) };
        let spots = |points: &[[u8; 2]]| points.iter().map(spot).collect::<Vec<_>>();
        for part in self.parts() {
            match part {
                Line(points) => shapes::stroke(canvas, &spots(points), LINE_WIDTH * unit, color),
                Solid(corners) => shapes::polygon(canvas, &spots(corners), color),
                Disc(center, radius) => shapes::disc(canvas, spot(center), f32::from(*radius) * unit, color),
                Ring(center, radius) => {
                    shapes::ring(canvas, spot(center), f32::from(*radius) * unit, LINE_WIDTH * unit, color)
                }
            }
        }
    }
}
