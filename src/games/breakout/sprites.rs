//! What the bricks, the bar and the ball look like.

use std::path::Path;

use achro_devices::draw::{Canvas, Color, Picture, Point, Rectangle, RgbColor, Size};

use super::map::COLOURS;
use crate::failure::{Result, tell};
use crate::text::shown;
use crate::ui::shapes::{self, Spot};
use crate::ui::theme::{self, hex, mix};
use crate::ui::{PictureSet, Sides, rect};

/// Behind all that moves.
pub const FIELD: Color = theme::SURFACE;

/// In the order of the map's letters.
pub const BRICKS: [Color; COLOURS.len()] = [
    theme::RED,
    theme::ORANGE,
    theme::YELLOW,
    theme::GREEN,
    hex(0x7FE0FF),
    theme::BLUE,
    theme::VIOLET,
    theme::PINK,
    hex(0xC4EE6A),
    hex(0x2FB3AE),
    hex(0xD9509B),
    hex(0xDDE4F2),
];

/// The player's own pictures.
#[derive(Clone, Default)]
pub struct Theme {
    pub ball: Option<Picture>,
    pub bar: Option<Picture>,
}

impl Theme {
    pub fn load(folder: &Path) -> Result<Self> {
        /// More than the bar takes on any screen.
        const LARGEST: Size = Size::new(512, 512);
        let pictures = PictureSet::open(folder, &["ball", "bar"])?;
        let theme = Self { ball: pictures.load(0, LARGEST)?, bar: pictures.load(1, LARGEST)? };
        for (name, picture) in [("ball.bmp", &theme.ball), ("bar.bmp", &theme.bar)] {
            if picture.is_none() {
                tell(format_args!("{}: there is no {name}, so the built-in picture is used.", shown(folder)));
            }
        }
        Ok(theme)
    }
}

/// Draws once, on the field's colour, what is then copied for every frame.
pub fn prerender(size: Size, draw: &dyn Fn(&mut Canvas, Rectangle)) -> Picture {
    let mut canvas = Canvas::new(size);
    canvas.fill_all(FIELD);
    draw(&mut canvas, Rectangle::new(Point::zero(), size));
    canvas.to_picture()
}

/// A resting brick is solid, and lit from above. A loose one is hollow and cracked.
pub fn brick(canvas: &mut Canvas, area: Rectangle, color: Color, loose: bool) {
    let side = area.width().min(area.height());
    let (radius, edge) = ((side / 5).min(12), (side / 9).clamp(1, 6));
    if loose {
        shapes::rounded(canvas, area, radius, color);
        shapes::rounded(canvas, area.inset(edge, edge), radius - edge, mix(FIELD, color, 30));
        if side >= 10 {
            let [x, y] = shapes::middle_of(area);
            let (reach, width) = ((area.height() - 2 * edge) as f32 / 2.0, edge as f32 * 0.8);
            let sway = side as f32 / 8.0;
            let crack = [
                [x + sway, y - reach],
                [x - sway, y - reach / 4.0],
                [x + sway, y + reach / 4.0],
                [x - sway, y + reach],
            ];
            shapes::stroke(canvas, &crack, width, color);
        }
    } else {
        shapes::rounded(canvas, area, radius, mix(color, theme::BACKGROUND, 35));
        let (face, _) = area.cut_top(area.height() - edge);
        shapes::rounded(canvas, face, radius, mix(color, Color::WHITE, 35));
        shapes::rounded(canvas, face.cut_top((edge + 1) / 2).1, radius, color);
    }
}

pub fn bar(canvas: &mut Canvas, area: Rectangle) {
    let (radius, edge) = (area.height() / 3, (area.height() / 8).max(1));
    shapes::rounded(canvas, area, radius, theme::MUTED);
    let (face, _) = area.cut_top(area.height() - edge);
    shapes::rounded(canvas, face, radius, theme::TEXT);
    let stripe = face.centered(face.width() - 6 * edge, 2 * edge);
    shapes::rounded(canvas, stripe, edge, theme::BLUE);
}

pub fn ball(canvas: &mut Canvas, at: Spot, radius: f32) {
    shapes::disc(canvas, at, radius, theme::TEXT);
}

/// One of the discs behind the ball, from 1 for the nearest to 3.
pub fn trail(canvas: &mut Canvas, at: Spot, ball_radius: f32, place: u32) {
    shapes::disc(canvas, at, ball_radius * (1.0 - 0.2 * place as f32), mix(FIELD, theme::BLUE, 64 - 16 * place));
}

/// A picture is square and may have no transparency, so its corners are cut off.
pub fn round_off(canvas: &mut Canvas, area: Rectangle) {
    let radius = area.width() as f32 / 2.0;
    shapes::ring(canvas, shapes::middle_of(area), 1.5 * radius, radius, FIELD);
}

/// The launcher's picture.
pub fn draw_card(canvas: &mut Canvas, area: Rectangle) {
    canvas.fill(area, theme::SURFACE);
    let unit = area.width().min(area.height()) / 24;
    let square = area.centered(24 * unit, 24 * unit);
    let place = |x: i32, y: i32, width: i32, height: i32| {
        rect(square.left() + x * unit / 2, square.top() + y * unit / 2, width * unit / 2, height * unit / 2)
    };
    for (row, color) in (0..).zip([theme::RED, theme::ORANGE, theme::YELLOW]) {
        for column in 0..4 {
            let loose = (row, column) == (2, 1);
            brick(canvas, place(column * 12, if loose { 25 } else { 2 + row * 6 }, 11, 5), color, loose);
        }
    }
    bar(canvas, place(19, 42, 15, 5));
    let radius = unit as f32 * 1.1;
    for behind in (1..=3).rev() {
        trail(canvas, shapes::middle_of(place(35 - 2 * behind, 25 + 3 * behind, 2, 2)), radius, behind as u32);
    }
    ball(canvas, shapes::middle_of(place(35, 25, 2, 2)), radius);
}
