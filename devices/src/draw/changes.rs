//! Which parts of a canvas have been drawn on, as a few rectangles.

use super::{Point, Rectangle, Size};

const MOST: usize = 48;
/// Copying this many needless pixels is cheaper than keeping another rectangle.
const SLACK: i32 = 64;

#[derive(Debug, Clone, Copy)]
pub(super) struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Area {
    pub fn of(rectangle: Rectangle) -> Self {
        let Rectangle { top_left: Point { x, y }, size } = rectangle;
        Self {
            left: x,
            top: y,
            right: x.saturating_add_unsigned(size.width),
            bottom: y.saturating_add_unsigned(size.height),
        }
    }

    pub fn rectangle(self) -> Rectangle {
        let size = Size::new(self.right.abs_diff(self.left), self.bottom.abs_diff(self.top));
        Rectangle::new(Point::new(self.left, self.top), size)
    }

    pub fn within(self, other: Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let (right, bottom) = (self.right.min(other.right), self.bottom.min(other.bottom));
        (left < right && top < bottom).then_some(Self { left, top, right, bottom })
    }

    pub fn around(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    fn contains(self, other: Self) -> bool {
        self.left <= other.left && self.top <= other.top && self.right >= other.right && self.bottom >= other.bottom
    }

    fn pixels(self) -> i32 {
        (self.right - self.left) * (self.bottom - self.top)
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Changes(Vec<Area>);

impl Changes {
    pub fn add(&mut self, area: Area) {
        // Most drawing lands inside the background that was filled just before.
        if !self.0.last().is_some_and(|last| last.contains(area)) {
            self.merge(area);
        }
    }

    #[inline(never)]
    fn merge(&mut self, mut area: Area) {
        loop {
            let waste = |other: &Area| other.around(area).pixels() - other.pixels() - area.pixels();
            match self.0.iter().map(waste).enumerate().min_by_key(|&(_, waste)| waste) {
                Some((index, waste)) if waste <= SLACK || self.0.len() == MOST => {
                    area = area.around(self.0.swap_remove(index));
                }
                _ => return self.0.push(area),
            }
        }
    }

    pub fn take(&mut self) -> Vec<Rectangle> {
        self.0.drain(..).map(Area::rectangle).collect()
    }
}
