//! Breakout on a screen. Each frame repaints only the places where something was or now is.

use achro_devices::draw::{Canvas, Picture, Point, Rectangle, Size};

use super::body::{Body, HEIGHT, PX, Pair, WIDTH, X, Y};
use super::effects::{BURST_TICKS, Burst, Effects};
use super::physics::{BALL_RADIUS, Brick, BrickState, World};
use super::rules::Rules;
use super::sprites::{self, BRICKS, FIELD, Theme};
use super::surround::{Banner, Surround};
use crate::language::Language;
use crate::ui::shapes::Spot;
use crate::ui::{Layout, Sides, rect};

/// Each shard's speed, in tenths of a field pixel a tick.
const SHARDS: [Pair; 10] =
    [[-11, -6], [-6, -11], [-1, -8], [4, -12], [10, -7], [-9, 1], [-4, 3], [1, -2], [5, 4], [11, 0]];

/// When more bricks than this have moved, one area around them all is quicker to paint than one for each.
const MOST_AREAS: usize = 32;

pub struct Scene<'a> {
    pub rules: &'a Rules,
    pub effects: &'a Effects,
    /// How much of the time to the next tick has passed, from 0 to 1.
    pub into_tick: f32,
    pub demo: bool,
    pub language: Language,
}

pub struct View {
    theme: Theme,
    /// Where the field was last drawn.
    field: Option<Rectangle>,
    shown: Option<Shown>,
}

/// What is on the screen, for one map.
struct Shown {
    stage: Option<usize>,
    surround: Surround,
    scale: Scale,
    /// For each colour, resting and loose. They are drawn when first needed.
    brick_pictures: [[Option<Picture>; 2]; BRICKS.len()],
    bar_picture: Picture,
    ball_picture: Option<Picture>,
    bricks: Vec<(BrickState, Rectangle)>,
    bar: Rectangle,
    /// The ball, and then its trail.
    ball: [Spot; 4],
    bursts: Vec<Burst>,
    banner: Option<Banner>,
}

impl View {
    pub fn new(theme: Theme) -> Self {
        Self { theme, field: None, shown: None }
    }

    /// Makes the next `draw` paint everything.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// The place in the field that is under or nearest to a finger.
    pub fn field_x(&self, finger: Point) -> Option<i32> {
        self.field.map(|field| (finger.x - field.left()).clamp(0, field.width()) * (WIDTH / field.width()))
    }

    pub fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        match &mut self.shown {
            Some(shown) if shown.stage == scene.rules.stage => {
                for area in shown.update(scene) {
                    shown.paint(canvas, area, scene.rules);
                }
            }
            _ => {
                let shown = self.shown.insert(Shown::new(Layout::of(canvas.size()), scene.rules, &self.theme));
                shown.update(scene);
                shown.surround.draw(canvas, scene.rules, scene.language);
                shown.paint(canvas, shown.surround.field, scene.rules);
                self.field = Some(shown.surround.field);
            }
        }
    }
}

impl Shown {
    fn new(layout: Layout, rules: &Rules, theme: &Theme) -> Self {
        let surround = Surround::new(layout, rules);
        let scale = Scale::new(surround.field);
        let (bar, ball) = (scale.area(&rules.world.bar), scale.area(&rules.world.ball));
        let bar_picture = sprites::prerender(bar.size, &|canvas, area| match &theme.bar {
            Some(picture) => canvas.picture(&picture.resized(area.size), area.top_left),
            None => sprites::bar(canvas, area),
        });
        let ball_picture = theme.ball.as_ref().map(|picture| {
            sprites::prerender(ball.size, &|canvas, area| {
                canvas.picture(&picture.resized(area.size), area.top_left);
                sprites::round_off(canvas, area);
            })
        });
        Self {
            stage: rules.stage,
            surround,
            scale,
            brick_pictures: Default::default(),
            bar_picture,
            ball_picture,
            bricks: rules.world.bricks().iter().map(|brick| (brick.state, scale.area(&brick.body))).collect(),
            bar,
            ball: [scale.spot(rules.world.ball.centre); 4],
            bursts: Vec::new(),
            banner: None,
        }
    }

    /// Takes in the scene, and gives the areas in which it differs from the last one.
    fn update(&mut self, scene: &Scene) -> Vec<Rectangle> {
        let (world, scale) = (&scene.rules.world, self.scale);
        let mut changed = self.update_bricks(world);

        let bar = scale.area(&world.bar);
        if bar != self.bar {
            add_merged(&mut changed, around(std::mem::replace(&mut self.bar, bar), bar));
        }

        // A frame comes after one tick or after two. Drawing the ball between ticks keeps its motion even.
        let ball = [0, 3, 6, 9].map(|age| {
            let (to, from) = (scale.spot(scene.effects.trail[age]), scale.spot(scene.effects.trail[age + 1]));
            [X, Y].map(|axis| from[axis] + (to[axis] - from[axis]) * scene.into_tick)
        });
        if ball != self.ball {
            let before = self.ball_area();
            self.ball = ball;
            add_merged(&mut changed, around(before, self.ball_area()));
        }

        if scene.effects.bursts != self.bursts {
            let bursts = self.bursts.iter().chain(&scene.effects.bursts);
            for burst in bursts {
                add_merged(&mut changed, scale.area(&burst_reach(burst)));
            }
            self.bursts.clone_from(&scene.effects.bursts);
        }

        let banner = Banner::of(scene.rules, scene.demo, scene.language);
        if banner != self.banner {
            self.banner = banner;
            changed.push(self.surround.banner);
        }
        changed
    }

    fn update_bricks(&mut self, world: &World) -> Vec<Rectangle> {
        let (mut changed, mut low, mut high) = (Vec::new(), Point::new_equal(i32::MAX), Point::zero());
        for (shown, brick) in self.bricks.iter_mut().zip(world.bricks()) {
            if brick.state != BrickState::Loose && brick.state == shown.0 {
                continue;
            }
            let (before, now) = (shown.1.top_left, self.scale.corner(&brick.body));
            if now != before || brick.state != shown.0 {
                (shown.0, shown.1.top_left) = (brick.state, now);
                let (first, last) = (before.component_min(now), before.component_max(now));
                (low, high) = (low.component_min(first), high.component_max(last));
                if changed.len() <= MOST_AREAS {
                    changed.push(swept(first, last, shown.1.size));
                }
            }
        }
        // All bricks have the same size.
        if changed.len() > MOST_AREAS { vec![swept(low, high, self.bricks[0].1.size)] } else { changed }
    }

    fn ball_area(&self) -> Rectangle {
        let reach = self.scale.length(BALL_RADIUS) + 2;
        let square = |[x, y]: Spot| rect(x as i32 - reach, y as i32 - reach, 2 * reach + 1, 2 * reach + 1);
        self.ball.iter().fold(square(self.ball[0]), |area, &spot| around(area, square(spot)))
    }

    /// Paints all that is in a part of the field, from the back to the front.
    fn paint(&mut self, canvas: &mut Canvas, area: Rectangle, rules: &Rules) {
        let area = area.intersection(&self.surround.field);
        canvas.clipped_to(area, |canvas| {
            canvas.fill(area, FIELD);
            let has_ball = overlap(area, self.ball_area());
            let radius = BALL_RADIUS as f32 * self.scale.factor;
            if has_ball && self.ball_picture.is_none() {
                for place in (1..self.ball.len()).rev().filter(|&place| self.ball[place] != self.ball[0]) {
                    sprites::trail(canvas, self.ball[place], radius, place as u32);
                }
            }
            rules.world.visit_bricks_near(&self.scale.body(area), |index| {
                self.paint_brick(canvas, &rules.world.bricks()[index], self.bricks[index].1);
            });
            if overlap(area, self.bar) {
                canvas.picture(&self.bar_picture, self.bar.top_left);
            }
            for burst in self.bursts.iter().filter(|burst| overlap(area, self.scale.area(&burst_reach(burst)))) {
                for speed in SHARDS {
                    canvas.fill(self.scale.area(&shard(burst, speed)), BRICKS[usize::from(burst.brick.colour)]);
                }
            }
            let [x, y] = self.ball[0];
            match &self.ball_picture {
                _ if !has_ball => {}
                Some(picture) => canvas.picture(picture, Point::new((x - radius) as i32, (y - radius) as i32)),
                None => sprites::ball(canvas, [x, y], radius),
            }
            if let Some(banner) = &self.banner
                && overlap(area, self.surround.banner)
            {
                self.surround.draw_banner(canvas, banner);
            }
        });
    }

    fn paint_brick(&mut self, canvas: &mut Canvas, brick: &Brick, area: Rectangle) {
        let (colour, loose) = (usize::from(brick.colour), brick.state == BrickState::Loose);
        let picture = self.brick_pictures[colour][usize::from(loose)].get_or_insert_with(|| {
            sprites::prerender(area.size, &|canvas, area| sprites::brick(canvas, area, BRICKS[colour], loose))
        });
        canvas.picture(picture, area.top_left);
    }
}

fn shard(burst: &Burst, speed: Pair) -> Body {
    let brick = &burst.brick.body;
    let start = |axis: usize| brick.centre[axis] + brick.half[axis].min(24 * PX) / 16 * speed[axis];
    let flown = |axis: usize| speed[axis] * burst.age * (PX / 12);
    let fallen = burst.age * burst.age * (PX / 60);
    let half = (BURST_TICKS - burst.age) * (PX / 10);
    Body::at_rest([start(X) + flown(X), start(Y) + flown(Y) + fallen], [half; 2])
}

/// The box that a burst's shards stay in.
fn burst_reach(burst: &Burst) -> Body {
    let brick = &burst.brick.body;
    Body::at_rest(brick.centre, brick.half.map(|half| half.min(24 * PX) + 33 * PX))
}

/// Between the rules' lengths and the screen's pixels.
#[derive(Debug, Clone, Copy)]
struct Scale {
    origin: Point,
    /// Pixels a unit of length.
    factor: f32,
    /// The same times 2^40, rounded up.
    fixed: i32,
    units_a_pixel: i32,
}

impl Scale {
    fn new(field: Rectangle) -> Self {
        let height = field.height();
        Self {
            origin: field.top_left,
            factor: height as f32 / HEIGHT as f32,
            fixed: ((i64::from(height) << 40) / i64::from(HEIGHT) + 1) as i32,
            units_a_pixel: HEIGHT / height,
        }
    }

    fn length(self, length: i32) -> i32 {
        ((i64::from(length) * i64::from(self.fixed)) >> 40) as i32
    }

    /// Both the corner and the size are rounded down, so bodies that do not overlap never share a pixel.
    fn area(self, body: &Body) -> Rectangle {
        let size = Size::new(self.length(2 * body.half[X]) as u32, self.length(2 * body.half[Y]) as u32);
        Rectangle::new(self.corner(body), size)
    }

    fn corner(self, body: &Body) -> Point {
        self.origin + Point::new(self.length(body.low(X)), self.length(body.low(Y)))
    }

    fn spot(self, [x, y]: Pair) -> Spot {
        [self.origin.x as f32 + x as f32 * self.factor, self.origin.y as f32 + y as f32 * self.factor]
    }

    /// A box that holds all of the field that shows in `area`.
    fn body(self, area: Rectangle) -> Body {
        let middle = area.middle() - self.origin;
        let half = [area.width(), area.height()].map(|side| (side / 2 + 2) * self.units_a_pixel);
        Body::at_rest([middle.x * self.units_a_pixel, middle.y * self.units_a_pixel], half)
    }
}

/// Adds an area, joined with each one for which that means fewer pixels to paint.
fn add_merged(areas: &mut Vec<Rectangle>, mut area: Rectangle) {
    let pixels = |area: Rectangle| area.width() * area.height();
    while let Some(index) = areas.iter().position(|&other| pixels(around(area, other)) <= pixels(area) + pixels(other))
    {
        area = around(area, areas.swap_remove(index));
    }
    areas.push(area);
}

/// What an area of this size covers while its corner moves from `low` to `high`.
fn swept(low: Point, high: Point, size: Size) -> Rectangle {
    Rectangle::new(low, size + Size::new(high.x.abs_diff(low.x), high.y.abs_diff(low.y)))
}

fn around(a: Rectangle, b: Rectangle) -> Rectangle {
    let (left, top) = (a.left().min(b.left()), a.top().min(b.top()));
    rect(left, top, a.right().max(b.right()) - left, a.bottom().max(b.bottom()) - top)
}

fn overlap(a: Rectangle, b: Rectangle) -> bool {
    a.left() < b.right() && b.left() < a.right() && a.top() < b.bottom() && b.top() < a.bottom()
}

#[cfg(test)]
#[path = "screen_tests.rs"]
mod tests;
