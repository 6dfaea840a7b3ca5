//! The picture of each kind of cell, made once for a cell size.

use achro_devices::draw::{Canvas, Color, Picture, Point, Rectangle, Size};

use super::skin::{Part, Skin};
use crate::games::mines::duel::rules::Player;
use crate::ui::shapes::{self, Spot};
use crate::ui::theme::{self, hex, mix};
use crate::ui::{Icon, Sides, rect};

const COVER: Color = hex(0x4763A0);
const OPEN: Color = hex(0x1E2A42);
const NUMBERS: [Color; 8] =
    [theme::BLUE, theme::GREEN, theme::RED, theme::VIOLET, theme::ORANGE, theme::TEAL, theme::PINK, theme::TEXT];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Face {
    Covered,
    Pressed,
    Flag,
    Number(u8),
    /// A safe cell that only the end of the game shows.
    Missed(u8),
    Mine,
    /// An unflagged mine in a game that was won.
    Found,
    Exploded,
    RightFlag,
    WrongFlag,
    /// A mine in a duel, and who found it.
    Scored(Option<Player>),
}

/// Blue and orange, which colour-blind players can tell apart too.
pub fn color_of(player: Player) -> Color {
    if player == Player::First { theme::BLUE } else { theme::ORANGE }
}

/// A frame that points a cell out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pointer {
    Cursor,
    Safe,
    Guess,
    Proof,
}

#[derive(Default)]
pub struct Tiles {
    side: i32,
    made: Vec<(Face, Picture)>,
}

impl Tiles {
    /// Makes at once all that an ordinary tap may need, so that no tap waits for it.
    pub fn prepare(&mut self, side: i32, skin: &Skin) {
        if self.side != side {
            *self = Self { side, made: Vec::new() };
            for face in [Face::Covered, Face::Pressed].into_iter().chain((0..=8).map(Face::Number)) {
                self.get(face, skin);
            }
        }
    }

    pub fn get(&mut self, face: Face, skin: &Skin) -> &Picture {
        let index = self.made.iter().position(|made| made.0 == face).unwrap_or_else(|| {
            let mut canvas = Canvas::new(Size::new_equal(self.side as u32));
            let place = canvas.bounds();
            canvas.fill_all(theme::BACKGROUND);
            draw_face(&mut canvas, place, face, skin);
            self.made.push((face, canvas.to_picture()));
            self.made.len() - 1
        });
        &self.made[index].1
    }
}

pub fn draw_face(canvas: &mut Canvas, place: Rectangle, face: Face, skin: &Skin) {
    let part = match face {
        Face::Covered | Face::Pressed => Part::COVERED,
        Face::Flag | Face::RightFlag | Face::WrongFlag => Part::FLAG,
        Face::Number(number) | Face::Missed(number) => Part::number(number),
        Face::Mine | Face::Found | Face::Exploded | Face::Scored(_) => Part::MINE,
    };
    let mut brush = Brush { canvas, place };
    match (skin.get(part), skin.get(Part::COVERED)) {
        (Some(picture), _) => brush.picture(picture),
        (None, Some(cover)) if part == Part::FLAG => {
            brush.picture(cover);
            shapes::disc(brush.canvas, shapes::middle_of(place), place.width() as f32 * 0.42, COVER);
            brush.flag(theme::RED);
        }
        (None, _) => return brush.built_in(face),
    }
    match face {
        Face::Pressed => brush.canvas.shade(place, theme::BACKGROUND, &|_| 96),
        Face::Exploded => brush.frame(theme::RED),
        Face::WrongFlag => brush.strike_out(),
        Face::Scored(Some(player)) => {
            brush.canvas.shade(place, color_of(player), &|_| 96);
            brush.frame(color_of(player));
        }
        _ => {}
    }
}

pub fn draw_pointer(canvas: &mut Canvas, place: Rectangle, pointer: Pointer, face: Face) {
    let mut brush = Brush { canvas, place };
    let (color, is_covered) = (pointer.color(), face == Face::Covered);
    brush.frame(color);
    match pointer {
        Pointer::Safe if is_covered => {
            let tick = [[12.0, 20.0], [18.0, 26.0], [28.0, 14.0]].map(|at| brush.spot(at));
            shapes::stroke(brush.canvas, &tick, place.width() as f32 / 10.0, color);
        }
        Pointer::Guess if is_covered => brush.symbol("?", color),
        _ => {}
    }
}

impl Pointer {
    pub fn color(self) -> Color {
        match self {
            Self::Cursor => theme::TEXT,
            Self::Safe => theme::GREEN,
            Self::Guess => theme::ORANGE,
            Self::Proof => theme::YELLOW,
        }
    }
}

/// Draws in one cell. Its lengths are for a cell of 40 pixels.
struct Brush<'a> {
    canvas: &'a mut Canvas,
    place: Rectangle,
}

impl Brush<'_> {
    fn length(&self, length: i32) -> i32 {
        ((length * self.place.width() + 20) / 40).max(1)
    }

    fn spot(&self, at: Spot) -> Spot {
        let unit = self.place.width() as f32 / 40.0;
        [self.place.left() as f32 + at[0] * unit, self.place.top() as f32 + at[1] * unit]
    }

    /// The cell without the gap to its neighbours.
    fn body(&self) -> Rectangle {
        let (gap, place) = (self.length(2), self.place);
        rect(place.left() + gap / 2, place.top() + gap / 2, place.width() - gap, place.height() - gap)
    }

    fn built_in(&mut self, face: Face) {
        match face {
            Face::Covered => self.raised(COVER),
            Face::Pressed => self.flat(mix(COVER, OPEN, 45)),
            Face::Flag => {
                self.raised(COVER);
                self.flag(theme::RED);
            }
            Face::Number(number) => self.number(number, OPEN),
            Face::Missed(number) => self.number(number, mix(COVER, OPEN, 62)),
            Face::Mine => self.mine(mix(theme::RED, COVER, 30)),
            Face::Found => self.mine(mix(theme::GREEN, OPEN, 35)),
            Face::Scored(player) => self.mine(player.map_or(mix(theme::MUTED, OPEN, 40), color_of)),
            Face::Exploded => {
                self.mine(theme::YELLOW);
                self.frame(theme::RED);
            }
            Face::RightFlag => {
                self.flat(mix(theme::GREEN, OPEN, 35));
                self.flag(theme::TEXT);
            }
            Face::WrongFlag => {
                self.raised(COVER);
                self.flag(theme::TEXT);
                self.strike_out();
            }
        }
    }

    fn flat(&mut self, color: Color) {
        let (body, radius) = (self.body(), self.length(5));
        shapes::rounded(self.canvas, body, radius, color);
    }

    fn raised(&mut self, color: Color) {
        self.flat(mix(color, theme::BACKGROUND, 40));
        let (body, radius) = (self.body(), self.length(5));
        let (top, _) = body.cut_top(body.height() - self.length(3));
        shapes::rounded(self.canvas, top, radius, color);
    }

    fn number(&mut self, number: u8, ground: Color) {
        self.flat(ground);
        if let Some(&color) = NUMBERS.get(usize::from(number).wrapping_sub(1)) {
            self.symbol(&number.to_string(), color);
        }
    }

    /// Small cells give more of their room to the symbol, to keep it legible.
    fn symbol(&mut self, text: &str, color: Color) {
        let body = self.body();
        let height = body.height() - 2 * (body.height() * 7 / 30).max(2);
        let middle = Point::new(body.middle().x, body.top() + (body.height() - height) / 2 + height / 2);
        self.canvas.text_centered(text, middle, height.max(1) as u32, color);
    }

    fn flag(&mut self, color: Color) {
        let pole = [[14.0, 9.0], [14.0, 29.0]].map(|at| self.spot(at));
        let foot = [[10.5, 29.5], [19.5, 29.5]].map(|at| self.spot(at));
        let cloth = [[15.0, 7.0], [31.5, 14.5], [15.0, 22.0]].map(|at| self.spot(at));
        let width = self.place.width() as f32 / 15.0;
        shapes::polygon(self.canvas, &cloth, color);
        shapes::stroke(self.canvas, &pole, width, theme::TEXT);
        shapes::stroke(self.canvas, &foot, width, theme::TEXT);
    }

    fn mine(&mut self, ground: Color) {
        self.flat(ground);
        let inner = self.body().inset(self.length(5), self.length(5));
        Icon::Mine.draw(self.canvas, inner, theme::BACKGROUND);
        let shine = self.spot([17.3, 17.3]);
        shapes::disc(self.canvas, shine, self.place.width() as f32 / 18.0, theme::TEXT);
    }

    fn strike_out(&mut self) {
        self.frame(theme::RED);
        let slash = [[35.0, 5.0], [5.0, 35.0]].map(|at| self.spot(at));
        shapes::stroke(self.canvas, &slash, self.place.width() as f32 / 11.0, theme::RED);
    }

    fn picture(&mut self, picture: &Picture) {
        self.canvas.picture(&picture.resized(self.place.size), self.place.top_left);
    }

    fn frame(&mut self, color: Color) {
        let (body, radius, width) = (self.body(), self.length(5) as f32, self.length(3) as f32);
        let (middle, straight) = (shapes::middle_of(body), body.width() as f32 / 2.0 - radius);
        self.canvas.shade(body, color, &|at| {
            let beyond = |place: i32, axis: usize| ((place as f32 + 0.5 - middle[axis]).abs() - straight).max(0.0);
            let (x, y) = (beyond(at.x, 0), beyond(at.y, 1));
            let depth = radius - (x * x + y * y).sqrt();
            if depth == radius { 0 } else { ((0.5 + depth.min(width - depth)) * 255.0) as u8 }
        });
    }
}

/// The launcher's picture: a corner of a game.
pub fn draw_card(canvas: &mut Canvas, area: Rectangle) {
    use Face::{Covered, Flag, Mine, Number};
    const FACES: [[Face; 4]; 4] = [
        [Number(0), Number(1), Flag, Covered],
        [Number(0), Number(1), Number(2), Covered],
        [Number(1), Number(1), Number(3), Flag],
        [Covered, Mine, Covered, Covered],
    ];
    let side = area.width().min(area.height()) * 2 / 9;
    let field = area.centered(4 * side, 4 * side);
    canvas.fill(area, theme::SURFACE);
    shapes::rounded(canvas, field.inset(-side / 10, -side / 10), side / 5, theme::BACKGROUND);
    for (faces, row) in FACES.iter().zip(0..) {
        for (&face, column) in faces.iter().zip(0..) {
            let place = rect(field.left() + column * side, field.top() + row * side, side, side);
            draw_face(canvas, place, face, &Skin::default());
        }
    }
}
