//! Snake on a touch screen. It remembers what it has drawn, and repaints only what differs.

use achro_devices::draw::{Canvas, Color};
use achro_devices::{Direction as Swipe, TouchEvent};

use super::field::Direction;
use super::places::Places;
use super::round::Round;
use super::rules::{End, Snake};
use super::tiles::{self, Tile};
use crate::arcade::game::{Frame, Repaint, Status};
use crate::language::{Language, Word};
use crate::ui::widgets::{self, Align, Face};
use crate::ui::{Icon, Layout, Shown, Sides, shapes, theme};

#[derive(Default)]
pub struct Screen {
    drawn: Option<Drawn>,
    /// The arrow on which the present stroke began.
    pressed: Option<Direction>,
}

struct Drawn {
    places: Places,
    /// The steps taken, and the end: the field changes only with these.
    moment: Shown<(u32, Option<End>)>,
    tiles: Vec<Tile>,
    message: Shown<Message>,
    arrows: [Shown<Face>; 4],
}

/// A title, its colour, and a sentence below it.
type Message = (Word, Color, Word);

impl Screen {
    /// The turn that a finger asks for. An arrow acts as soon as it is touched.
    pub fn touch(&mut self, event: TouchEvent) -> Option<Direction> {
        match event {
            TouchEvent::Down(at) => {
                self.pressed = self.drawn.as_ref()?.places.arrow_at(at);
                self.pressed
            }
            TouchEvent::Up(_) | TouchEvent::Cancel => {
                self.pressed = None;
                None
            }
            // A finger that slips off an arrow did not mean to swipe.
            TouchEvent::Swipe(swipe) if self.pressed.is_none() => Some(match swipe {
                Swipe::Up => Direction::Up,
                Swipe::Right => Direction::Right,
                Swipe::Down => Direction::Down,
                Swipe::Left => Direction::Left,
            }),
            _ => None,
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, frame: Frame, round: &Round) {
        let snake = &round.snake;
        if frame.repaint == Repaint::All {
            self.drawn = None;
        }
        let drawn = self.drawn.get_or_insert_with(|| Drawn::backdrop(canvas, snake));
        if drawn.moment.update((snake.steps(), snake.end())).is_some() {
            drawn.field(canvas, snake);
        }
        if let Some(&message) = drawn.message.update(message(round)) {
            draw_message(canvas, &drawn.places, message, frame.language);
        }
        for (direction, icon) in Direction::ALL.into_iter().zip([Icon::Up, Icon::Right, Icon::Down, Icon::Left]) {
            let face = if self.pressed == Some(direction) { Face::Pressed } else { Face::Plain };
            if drawn.arrows[direction as usize].update(face).is_some() {
                widgets::icon_button(canvas, drawn.places.arrows[direction as usize], icon, face, theme::BACKGROUND);
            }
        }
    }
}

impl Drawn {
    fn backdrop(canvas: &mut Canvas, snake: &Snake) -> Self {
        let layout = Layout::of(canvas.size());
        let places = Places::new(layout, snake.size());
        canvas.fill(layout.stage, theme::BACKGROUND);
        draw_walls(canvas, &places, theme::PRESSED);
        Self {
            places,
            moment: Shown::default(),
            tiles: Vec::new(),
            message: Shown::default(),
            arrows: Default::default(),
        }
    }

    fn field(&mut self, canvas: &mut Canvas, snake: &Snake) {
        let (size, grid, end) = (snake.size(), self.places.grid, snake.end());
        let crashed = matches!(end, Some(End::HitWall | End::HitBody));
        let hit = if crashed { size.neighbour(snake.head(), snake.heading()) } else { None };
        if end.is_some() {
            // The end recolours the snake or the walls.
            self.tiles.clear();
            canvas.fill(grid.area.inset(-self.places.wall, -self.places.wall), theme::BACKGROUND);
            draw_walls(canvas, &self.places, if end == Some(End::HitWall) { theme::RED } else { theme::PRESSED });
        }
        let skin = if end == Some(End::Filled) { theme::YELLOW } else { theme::GREEN };
        let tiles = tiles::lay_out(size, &Vec::from(snake.body().clone()), snake.food(), snake.heading(), crashed);
        for (index, (cell, &tile)) in size.cells().zip(&tiles).enumerate() {
            if self.tiles.get(index) != Some(&tile) {
                tiles::draw(canvas, grid, cell, tile, if hit == Some(cell) { theme::RED } else { skin });
            }
        }
        self.tiles = tiles;
        if crashed {
            // Beyond a wall there is little room.
            let radius = if hit.is_some() { grid.side / 3 } else { 0 }.max(2 * self.places.wall);
            tiles::draw_crash(canvas, grid.square(snake.head()), snake.heading(), radius as f32);
        }
    }
}

fn draw_walls(canvas: &mut Canvas, places: &Places, color: Color) {
    shapes::rounded(canvas, places.grid.area.inset(-places.wall, -places.wall), places.wall * 3 / 2, color);
}

fn message(round: &Round) -> Message {
    match round.snake.end() {
        Some(End::Filled) => (Word::Perfect, theme::YELLOW, Word::SnakeFilled),
        Some(End::HitWall) => (Word::Crash, theme::RED, Word::SnakeHitWall),
        Some(End::HitBody) => (Word::Ouch, theme::RED, Word::SnakeHitBody),
        Some(End::GaveUp) => (Word::Snake, theme::ORANGE, Word::SnakeGaveUp),
        None if round.is_demo() => (Word::Snake, theme::GREEN, Word::SnakeDemo),
        None if round.status() == Status::Ready => (Word::Snake, theme::GREEN, Word::SnakeStart),
        None => (Word::Snake, theme::GREEN, Word::SnakeGoal),
    }
}

fn draw_message(canvas: &mut Canvas, places: &Places, (title, color, detail): Message, language: Language) {
    let (title, detail) = (language.word(title), language.word(detail));
    canvas.fill(places.title, theme::BACKGROUND);
    canvas.fill(places.detail, theme::BACKGROUND);
    let height = (places.title.height() * 11 / 20).min(places.title.width() / 9);
    widgets::label(canvas, places.title, title, height, Align::Center, color);
    let height = Layout::of(canvas.size()).px(14);
    canvas.clipped_to(places.detail, |canvas| widgets::paragraph(canvas, places.detail, detail, height, theme::MUTED));
}
