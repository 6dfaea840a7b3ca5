//! Where things go on a screen of any size. Lengths in the code are for 800x480, and `px` scales them.

use achro_devices::draw::{Point, Rectangle, Size};

use super::rect;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub screen: Rectangle,
    /// The game's part: 680x480 at 800x480.
    pub stage: Rectangle,
    /// The arcade's column on the right.
    pub side: Rectangle,
}

impl Layout {
    pub fn of(size: Size) -> Self {
        let screen = Rectangle::new(Point::zero(), size);
        let whole = Self { screen, stage: screen, side: screen };
        let (stage, side) = screen.cut_left(screen.width() - whole.px(120));
        Self { screen, stage, side }
    }

    /// A length for 800x480, on this screen. It is never scaled down to nothing.
    pub fn px(&self, length: i32) -> i32 {
        let across = (length * self.screen.width() + 400) / 800;
        let down = (length * self.screen.height() + 240) / 480;
        across.min(down).max(length.min(1))
    }
}

/// Rectangles in signed numbers. `right` and `bottom` are just outside.
pub trait Sides: Copy {
    fn left(self) -> i32;
    fn top(self) -> i32;
    fn width(self) -> i32;
    fn height(self) -> i32;

    fn right(self) -> i32 {
        self.left() + self.width()
    }

    fn bottom(self) -> i32 {
        self.top() + self.height()
    }

    fn middle(self) -> Point {
        Point::new(self.left() + self.width() / 2, self.top() + self.height() / 2)
    }

    /// Smaller by `x` on the left and the right, and by `y` at the top and the bottom.
    fn inset(self, x: i32, y: i32) -> Rectangle {
        rect(self.left() + x, self.top() + y, self.width() - 2 * x, self.height() - 2 * y)
    }

    /// A rectangle of this size with the same middle.
    fn centered(self, width: i32, height: i32) -> Rectangle {
        rect(self.left() + (self.width() - width) / 2, self.top() + (self.height() - height) / 2, width, height)
    }

    /// The first `width` columns, and the rest.
    fn cut_left(self, width: i32) -> (Rectangle, Rectangle) {
        let rest = rect(self.left() + width, self.top(), self.width() - width, self.height());
        (rect(self.left(), self.top(), width, self.height()), rest)
    }

    /// The first `height` rows, and the rest.
    fn cut_top(self, height: i32) -> (Rectangle, Rectangle) {
        let rest = rect(self.left(), self.top() + height, self.width(), self.height() - height);
        (rect(self.left(), self.top(), self.width(), height), rest)
    }
}

impl Sides for Rectangle {
    fn left(self) -> i32 {
        self.top_left.x
    }

    fn top(self) -> i32 {
        self.top_left.y
    }

    fn width(self) -> i32 {
        self.size.width as i32
    }

    fn height(self) -> i32 {
        self.size.height as i32
    }
}
