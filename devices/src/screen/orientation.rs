//! Screens that are mounted on their side or upside down.

use embedded_graphics::prelude::{Point, Size};

/// How far the picture is turned on the display, clockwise. Touch is turned to match.
///
/// ```
/// use achro_devices::draw::Size;
/// use achro_devices::{Board, Orientation, mock::MockKit};
///
/// let mut board = Board::detect(MockKit::gec6818().backend())?.with_orientation(Orientation::Right);
/// assert_eq!(board.screen()?.size(), Size::new(480, 800));
/// # Ok::<(), achro_devices::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Orientation {
    /// Not turned.
    #[default]
    Upright,
    /// By 90 degrees: the top of the picture is at the display's right edge.
    Right,
    /// By 180 degrees.
    UpsideDown,
    /// By 270 degrees: the top of the picture is at the display's left edge.
    Left,
}

impl Orientation {
    /// The orientation for 0, 90, 180 or 270.
    pub fn from_degrees(degrees: u32) -> Option<Self> {
        [Self::Upright, Self::Right, Self::UpsideDown, Self::Left].into_iter().find(|it| it.degrees() == degrees)
    }

    /// 0, 90, 180 or 270.
    pub fn degrees(self) -> u32 {
        self as u32 * 90
    }

    /// The display's size for a canvas's, or the canvas's size for a display's.
    pub fn turn(self, size: Size) -> Size {
        if matches!(self, Self::Right | Self::Left) { Size::new(size.height, size.width) } else { size }
    }

    /// Where a point of a canvas of that size lies on the display.
    pub fn to_display(self, at: Point, canvas: Size) -> Point {
        let mirrored = |place: i32, length: u32| (length as i32).wrapping_sub(1).wrapping_sub(place);
        let (from_right, from_bottom) = (mirrored(at.x, canvas.width), mirrored(at.y, canvas.height));
        match self {
            Self::Upright => at,
            Self::Right => Point::new(from_bottom, at.x),
            Self::UpsideDown => Point::new(from_right, from_bottom),
            Self::Left => Point::new(at.y, from_right),
        }
    }

    /// Where a point of a display of that size lies on the canvas.
    pub fn to_canvas(self, at: Point, display: Size) -> Point {
        let back = match self {
            Self::Right => Self::Left,
            Self::Left => Self::Right,
            other => other,
        };
        back.to_display(at, display)
    }
}
