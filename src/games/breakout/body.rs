//! Boxes that move. Lengths are integers, so a game is the same on every processor and contact is exact.

/// One field pixel. Speeds are in the same unit, a tick.
pub const PX: i32 = 1_000_000;
pub const WIDTH: i32 = 500 * PX;
pub const HEIGHT: i32 = 440 * PX;

/// The axes, as indices into a [`Pair`]. Y grows downward.
pub const X: usize = 0;
pub const Y: usize = 1;

pub type Pair = [i32; 2];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Body {
    pub centre: Pair,
    /// Half the width and half the height.
    pub half: Pair,
    pub speed: Pair,
}

impl Body {
    pub fn at_rest(centre: Pair, half: Pair) -> Self {
        Self { centre, half, speed: [0, 0] }
    }

    pub fn low(&self, axis: usize) -> i32 {
        self.centre[axis] - self.half[axis]
    }

    pub fn high(&self, axis: usize) -> i32 {
        self.centre[axis] + self.half[axis]
    }

    pub fn has_passed_the_floor(&self) -> bool {
        self.low(Y) >= HEIGHT
    }

    /// Bodies that only touch do not overlap.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.lines_up_with(other, X) && self.lines_up_with(other, Y)
    }

    #[inline(always)]
    fn lines_up_with(&self, other: &Self, axis: usize) -> bool {
        (self.centre[axis] - other.centre[axis]).abs() < self.half[axis] + other.half[axis]
    }

    /// How far this body can go along `axis`, in `direction` (1 or -1), until it touches `other`, if it ever does.
    #[inline(always)]
    pub fn gap_to(&self, other: &Self, axis: usize, direction: i32) -> Option<i32> {
        if !self.lines_up_with(other, 1 - axis) {
            return None;
        }
        let gap = (other.centre[axis] - self.centre[axis]) * direction - self.half[axis] - other.half[axis];
        (gap >= 0).then_some(gap)
    }

    /// Whether this body would run into `other` if it fell by `distance`.
    #[inline(always)]
    pub fn lands_on(&self, other: &Self, distance: i32) -> bool {
        self.gap_to(other, Y, 1).is_some_and(|gap| gap < distance)
    }

    /// Like [`Self::gap_to`], for the walls. There is none at the floor.
    pub fn gap_to_wall(&self, axis: usize, direction: i32) -> Option<i32> {
        match (axis, direction < 0) {
            (_, true) => Some(self.low(axis)),
            (X, false) => Some(WIDTH - self.high(X)),
            _ => None,
        }
    }

    pub fn limit_speed(&mut self, cap: i32) {
        self.speed = [self.speed[X].clamp(-cap, cap), self.speed[Y].clamp(-cap, cap)];
    }
}

/// The speeds after an elastic collision of two bodies, each given as its mass and its speed along the axis.
pub fn rebound((mass_a, speed_a): (i32, i32), (mass_b, speed_b): (i32, i32)) -> (i32, i32) {
    // Both sides share the one rounded value, which keeps momentum exact.
    let exchange = 2 * (speed_a - speed_b) / (mass_a + mass_b);
    (speed_a - exchange * mass_b, speed_b + exchange * mass_a)
}
