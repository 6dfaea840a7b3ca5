//! How the ball, the bar and the bricks move and collide.
//!
//! Bodies move one at a time and one axis at a time, and stop at the first thing in their way. So no two ever
//! overlap, whatever their speed, and a tick is a fixed amount of work. At the point of contact, the axis of the move
//! is also the one where the centres' distance, divided by the summed sizes, is larger.

use super::body::{Body, HEIGHT, PX, Pair, WIDTH, X, Y, rebound};
use super::grid::Grid;
use super::map::Map;

pub const BALL_RADIUS: i32 = 8_335_000;
pub const BAR_HEIGHT: i32 = 27 * PX;
/// The height of the ball's centre when it touches the top of the bar.
pub const BALL_ON_BAR: i32 = HEIGHT - BAR_HEIGHT - BALL_RADIUS;
const BRICK_GAP: i32 = 3 * PX;
const BALL_MASS: i32 = 1;
const BRICK_MASS: i32 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BrickState {
    Resting,
    Loose,
    Gone,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Brick {
    pub body: Body,
    pub state: BrickState,
    /// An index into the map's [`COLOURS`](super::map::COLOURS).
    pub colour: u8,
}

/// What the ball met in one tick.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Contacts {
    pub bar: bool,
    pub loosened: u32,
    /// Indices into [`World::bricks`].
    pub destroyed: Vec<usize>,
}

impl Contacts {
    pub fn with_bricks(&self) -> u32 {
        self.loosened + self.destroyed.len() as u32
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Ball,
    Bar,
    Brick(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Obstacle {
    Wall,
    Thing(Thing),
}

#[derive(Debug, Clone)]
pub struct World {
    pub ball: Body,
    pub bar: Body,
    /// In the map's reading order. A brick keeps its index after it has gone.
    bricks: Vec<Brick>,
    brick_half: Pair,
    bricks_left: usize,
    grid: Grid,
    gravity: i32,
    cap: i32,
}

impl World {
    /// The map at rest, and the ball on the bar in the middle of the floor.
    pub fn new(map: &Map, gravity: i32, bar_width: i32) -> Self {
        let pitch = [WIDTH / map.columns() as i32, HEIGHT / 2 / map.rows() as i32];
        let brick_half = pitch.map(|pitch| (pitch - BRICK_GAP) / 2);
        let middle = |axis: usize, line: usize| line as i32 * pitch[axis] + pitch[axis] / 2;
        let place = |(row, column, colour)| Brick {
            body: Body::at_rest([middle(X, column), middle(Y, row)], brick_half),
            state: BrickState::Resting,
            colour,
        };
        let bricks: Vec<Brick> = map.bricks().map(place).collect();
        let mut grid = Grid::new(map.columns(), map.rows(), bricks.len());
        for (index, brick) in bricks.iter().enumerate() {
            grid.insert(index, brick.body.centre);
        }
        Self {
            ball: Body::at_rest([WIDTH / 2, BALL_ON_BAR], [BALL_RADIUS; 2]),
            bar: Body::at_rest([WIDTH / 2, HEIGHT - BAR_HEIGHT / 2], [bar_width / 2, BAR_HEIGHT / 2]),
            bricks_left: bricks.len(),
            bricks,
            brick_half,
            grid,
            gravity,
            cap: (2.0 * f64::from(HEIGHT) * f64::from(gravity)).sqrt() as i32,
        }
    }

    pub fn bricks(&self) -> &[Brick] {
        &self.bricks
    }

    pub fn bricks_left(&self) -> usize {
        self.bricks_left
    }

    pub fn gravity(&self) -> i32 {
        self.gravity
    }

    /// The limit on each component of a body's speed: enough to rise from the floor to the top.
    pub fn cap(&self) -> i32 {
        self.cap
    }

    /// Sets a brick that is still in the game loose at another place.
    pub fn throw_brick(&mut self, index: usize, centre: Pair, speed: Pair) {
        let brick = &mut self.bricks[index];
        self.grid.remove(index, brick.body.centre);
        self.grid.insert(index, centre);
        brick.body = Body { centre, speed, ..brick.body };
        brick.state = BrickState::Loose;
    }

    pub fn remove_brick(&mut self, index: usize) {
        self.grid.remove(index, self.bricks[index].body.centre);
        self.bricks[index].state = BrickState::Gone;
        self.bricks_left -= 1;
    }

    /// How many bricks overlap `body`.
    pub fn bricks_over(&self, body: &Body) -> usize {
        let mut count = 0;
        self.visit_bricks(body, X, 0, |_, brick| count += usize::from(brick.overlaps(body)));
        count
    }

    /// Visits at least the bricks that overlap `body`, by their indices and in no set order.
    pub fn visit_bricks_near(&self, body: &Body, mut visit: impl FnMut(usize)) {
        self.visit_bricks(body, X, 0, |index, _| visit(index));
    }

    /// Moves the bar at its speed, as far as the walls allow, with the ball riding on it.
    pub fn carry_ball(&mut self) {
        self.stop_bar_at_wall();
        self.bar.centre[X] += self.bar.speed[X];
        self.ball.centre[X] = self.bar.centre[X];
    }

    /// Lets 10 ms pass.
    pub fn tick(&mut self) -> Contacts {
        let mut contacts = Contacts::default();
        self.move_bar(&mut contacts);
        self.move_under_gravity(Thing::Ball, &mut contacts);
        // From the bottom up, so that a falling brick makes room for the one above it.
        for index in (0..self.bricks.len()).rev() {
            if self.bricks[index].state == BrickState::Loose && !self.fall_freely(index) {
                self.move_under_gravity(Thing::Brick(index), &mut contacts);
            }
        }
        contacts
    }

    fn body(&mut self, thing: Thing) -> &mut Body {
        match thing {
            Thing::Ball => &mut self.ball,
            Thing::Bar => &mut self.bar,
            Thing::Brick(index) => &mut self.bricks[index].body,
        }
    }

    /// Visits at least the bricks that `body` would meet if it moved `distance` along `axis`.
    #[inline(always)]
    fn visit_bricks(&self, body: &Body, axis: usize, distance: i32, mut visit: impl FnMut(usize, &Body)) {
        let mut low = [body.low(X) - self.brick_half[X], body.low(Y) - self.brick_half[Y]];
        let mut high = [body.high(X) + self.brick_half[X], body.high(Y) + self.brick_half[Y]];
        match distance {
            0 => {}
            1.. => (low[axis], high[axis]) = (high[axis], high[axis] + distance),
            _ => (low[axis], high[axis]) = (low[axis] + distance, low[axis]),
        }
        self.grid.visit(low, high, |index| visit(index, &self.bricks[index].body));
    }

    /// The first thing that `body` would run into within `distance`, and the gap to it.
    fn first_obstacle(&self, body: &Body, axis: usize, distance: i32) -> Option<(i32, Obstacle)> {
        let direction = distance.signum();
        let within_reach = |gap: &i32| *gap < distance.abs();
        let mut first = body.gap_to_wall(axis, direction).filter(within_reach).map(|gap| (gap, 0, Obstacle::Wall));
        let mut consider = |thing, other: &Body| {
            if let Some(gap) = body.gap_to(other, axis, direction).filter(within_reach) {
                // Of two at the same distance, the one that is hit nearer to its centre.
                let found = (gap, (body.centre[1 - axis] - other.centre[1 - axis]).abs(), Obstacle::Thing(thing));
                first = Some(first.map_or(found, |first| first.min(found)));
            }
        };
        consider(Thing::Ball, &self.ball);
        consider(Thing::Bar, &self.bar);
        self.visit_bricks(body, axis, distance, |index, brick| consider(Thing::Brick(index), brick));
        first.map(|(gap, _, obstacle)| (gap, obstacle))
    }

    /// Moves a thing by `distance`, or up to the obstacle that it returns.
    fn slide(&mut self, thing: Thing, axis: usize, distance: i32) -> Option<Obstacle> {
        if distance == 0 {
            return None;
        }
        let before = *self.body(thing);
        let obstacle = self.first_obstacle(&before, axis, distance);
        self.body(thing).centre[axis] += obstacle.map_or(distance, |(gap, _)| gap * distance.signum());
        if let Thing::Brick(index) = thing {
            self.grid.relocate(index, axis, before.centre, self.bricks[index].body.centre);
        }
        obstacle.map(|(_, obstacle)| obstacle)
    }

    fn stop_bar_at_wall(&mut self) {
        self.bar.speed[X] = self.bar.speed[X].clamp(-self.bar.low(X), WIDTH - self.bar.high(X));
    }

    fn move_bar(&mut self, contacts: &mut Contacts) {
        self.stop_bar_at_wall();
        let goal = self.bar.centre[X] + self.bar.speed[X];
        if let Some(Obstacle::Thing(thing)) = self.slide(Thing::Bar, X, self.bar.speed[X]) {
            // The bar is faster than everything else, so it pushes what is beside it. Otherwise it would feel stuck.
            let rest = goal - self.bar.centre[X];
            self.slide(thing, X, rest);
            self.slide(Thing::Bar, X, rest);
            self.hit_with_bar(thing, X, contacts);
        }
    }

    /// A shortcut for the usual case of [`Self::move_under_gravity`]: a brick that falls straight down and meets
    /// nothing. In any other case it changes nothing, and answers false.
    fn fall_freely(&mut self, index: usize) -> bool {
        let body = self.bricks[index].body;
        let distance = (body.speed[Y] + self.gravity).min(self.cap);
        if body.speed[X] != 0 || distance <= 0 || body.low(Y) + distance >= HEIGHT {
            return false;
        }
        let mut is_blocked = body.lands_on(&self.ball, distance) || body.lands_on(&self.bar, distance);
        self.visit_bricks(&body, Y, distance, |_, brick| is_blocked |= body.lands_on(brick, distance));
        if is_blocked {
            return false;
        }
        let centre = [body.centre[X], body.centre[Y] + distance];
        self.grid.relocate(index, Y, body.centre, centre);
        self.bricks[index].body = Body { centre, speed: [0, distance], ..body };
        true
    }

    fn move_under_gravity(&mut self, thing: Thing, contacts: &mut Contacts) {
        let (gravity, cap) = (self.gravity, self.cap);
        let speed = &mut self.body(thing).speed;
        speed[Y] = (speed[Y] + gravity).min(cap);
        for axis in [X, Y] {
            let distance = self.body(thing).speed[axis];
            match self.slide(thing, axis, distance) {
                None => {}
                Some(Obstacle::Wall) => self.body(thing).speed[axis] = -distance,
                Some(Obstacle::Thing(Thing::Bar)) => self.hit_with_bar(thing, axis, contacts),
                Some(Obstacle::Thing(other)) => self.collide(thing, other, axis, contacts),
            }
            if let Thing::Brick(index) = thing {
                if self.bricks[index].state == BrickState::Gone {
                    return;
                }
                if self.bricks[index].body.has_passed_the_floor() {
                    return self.remove_brick(index);
                }
            }
        }
    }

    /// The bar sends the ball or a brick up, even from its side.
    fn hit_with_bar(&mut self, thing: Thing, axis: usize, contacts: &mut Contacts) {
        let (cap, bar) = (self.cap, self.bar);
        self.bar.speed[X] /= 2;
        let body = self.body(thing);
        let away = if body.centre[X] < bar.centre[X] { -1 } else { 1 };
        if axis == X {
            body.speed[X] = body.speed[X].abs() * away;
        }
        body.speed[X] += bar.speed[X] / 2;
        if thing == Thing::Ball {
            contacts.bar |= body.speed[Y] > 0;
            let side = if body.speed[X] == 0 { away } else { body.speed[X].signum() };
            body.speed = [side * body.speed[X].abs().max(least_sideways_speed(cap)), -cap];
        } else {
            body.speed[Y] = -(f64::from(cap) * std::f64::consts::FRAC_1_SQRT_2) as i32;
        }
        body.limit_speed(cap);
    }

    /// The ball or a loose brick, on the move, has touched the ball or a brick.
    fn collide(&mut self, mover: Thing, other: Thing, axis: usize, contacts: &mut Contacts) {
        let speeds = (self.body(mover).speed[axis], self.body(other).speed[axis]);
        if let Thing::Brick(index) = other
            && self.bricks[index].state == BrickState::Resting
        {
            self.body(mover).speed[axis] = -speeds.0;
            self.bricks[index].state = BrickState::Loose;
            contacts.loosened += u32::from(mover == Thing::Ball);
            return;
        }
        let approaching = (speeds.0 - speeds.1).signum() == speeds.0.signum();
        if !approaching {
            return;
        }
        let mass = |thing| if thing == Thing::Ball { BALL_MASS } else { BRICK_MASS };
        let speeds = rebound((mass(mover), speeds.0), (mass(other), speeds.1));
        self.body(mover).speed[axis] = speeds.0.clamp(-self.cap, self.cap);
        self.body(other).speed[axis] = speeds.1.clamp(-self.cap, self.cap);
        if let (Thing::Ball, Thing::Brick(index)) | (Thing::Brick(index), Thing::Ball) = (mover, other) {
            self.remove_brick(index);
            contacts.destroyed.push(index);
        }
    }
}

/// The ball never leaves the bar straight up, where it could bounce for ever.
pub fn least_sideways_speed(cap: i32) -> i32 {
    cap / 10 + 1
}

#[cfg(test)]
#[path = "physics_tests.rs"]
mod tests;
