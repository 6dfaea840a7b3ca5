//! The parts of the screen that stand still: the walls, the list of maps, and the banner.

use achro_devices::draw::{Canvas, Color, Rectangle};

use super::map::Map;
use super::rules::{Phase, Rules};
use super::sprites::BRICKS;
use crate::language::{Language, Word};
use crate::ui::theme::{self, mix};
use crate::ui::widgets::{Align, label, paragraph};
use crate::ui::{Layout, Sides, rect, shapes};

const WALL: i32 = 6;

#[derive(Debug, Clone, Copy)]
pub struct Surround {
    layout: Layout,
    /// Inside the walls, with the shape of the rules' field.
    pub field: Rectangle,
    pub banner: Rectangle,
    /// Left of the field. A player's own map has none.
    map_list: Option<Rectangle>,
}

/// A title and a line or two over the empty half of the field.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Banner {
    title: String,
    color: Color,
    detail: String,
}

impl Banner {
    pub fn of(rules: &Rules, demo: bool, language: Language) -> Option<Self> {
        let word = |word| language.word(word).to_owned();
        let points = || language.fill(if rules.score == 1 { Word::OnePoint } else { Word::Points }, &[&rules.score]);
        let (title, color, detail) = match (rules.phase, rules.stage) {
            (Phase::Playing, _) => return None,
            (Phase::Serving, stage) if demo => {
                let name = stage.map_or(word(Word::Breakout), |stage| language.keys(rules.variant.map_name(stage)));
                (name, theme::TEXT, word(Word::BrickRule))
            }
            (Phase::Serving, Some(1..)) => (word(Word::MapCleared), theme::GREEN, word(Word::ServeNext)),
            (Phase::Serving, _) => {
                (word(Word::TouchToServe), theme::TEXT, word(Word::SlideToMove) + "\n" + language.word(Word::BrickRule))
            }
            (Phase::Won, _) => (word(Word::YouWin), theme::GREEN, language.fill(Word::NoBricksLeft, &[&points()])),
            (Phase::Lost, None) => (word(Word::GameOver), theme::RED, points()),
            (Phase::Lost, Some(_)) => {
                let detail = language.fill(Word::PointsOnMap, &[&points(), &rules.map_number(), &rules.stages()]);
                (word(Word::GameOver), theme::RED, detail)
            }
        };
        Some(Self { title, color, detail })
    }
}

impl Surround {
    pub fn new(layout: Layout, rules: &Rules) -> Self {
        let (stage, wall) = (layout.stage, layout.px(WALL));
        let list_width = if rules.stage.is_some() { layout.px(116) } else { 0 };
        let room = stage.width() - list_width - 2 * wall - layout.px(12);
        let height = (stage.height() - wall - layout.px(6)).min(room * 440 / 500).max(1);
        let width = (height * 500 / 440).max(1);
        let whole = stage.centered(list_width + width + 2 * wall, height + wall + layout.px(6));
        let (list, walls) = whole.cut_left(list_width);
        let field = rect(walls.left() + wall, walls.bottom() - height, width, height);
        let banner = field.cut_top(height * 2 / 5).1.centered(layout.px(420).min(width), layout.px(116));
        Self { layout, field, banner, map_list: rules.stage.map(|_| list) }
    }

    /// Paints the stage outside the field.
    pub fn draw(&self, canvas: &mut Canvas, rules: &Rules, language: Language) {
        let (stage, field, wall) = (self.layout.stage, self.field, self.layout.px(WALL));
        canvas.fill(stage, theme::BACKGROUND);
        let walls = rect(field.left() - wall, field.top() - wall, field.width() + 2 * wall, field.height() + wall);
        shapes::rounded(canvas, walls.cut_top(3 * wall).0, wall, theme::PRESSED);
        canvas.fill(rect(walls.left(), field.top(), wall, field.height()), theme::PRESSED);
        canvas.fill(rect(field.right(), field.top(), wall, field.height()), theme::PRESSED);
        if let Some(list) = self.map_list {
            let list = rect(list.left(), walls.top(), list.width() - self.layout.px(10), walls.height());
            let pitch = list.height() / rules.stages() as i32;
            for stage in 0..rules.stages() {
                let area = rect(list.left(), list.top() + stage as i32 * pitch, list.width(), pitch - wall);
                self.draw_map_card(canvas, area, rules, stage, language);
            }
        }
    }

    fn draw_map_card(&self, canvas: &mut Canvas, area: Rectangle, rules: &Rules, stage: usize, language: Language) {
        let current = rules.stage.unwrap_or(0);
        let px = |length| self.layout.px(length);
        let (card, ink, strength) = match stage.cmp(&current) {
            std::cmp::Ordering::Less => (theme::BACKGROUND, theme::GREEN, 100),
            std::cmp::Ordering::Equal => (theme::SURFACE, theme::TEXT, 100),
            std::cmp::Ordering::Greater => (theme::BACKGROUND, theme::MUTED, 45),
        };
        if stage == current {
            shapes::rounded(canvas, area, px(10), card);
        }
        let (picture, name) = area.inset(px(6), px(4)).cut_top(area.height() - px(30));
        if let Some(map) = rules.variant.map(stage) {
            thumbnail(canvas, picture, &map, &|color| mix(card, color, strength));
        }
        label(canvas, name, &language.keys(rules.variant.map_name(stage)), px(12), Align::Center, ink);
    }

    pub fn draw_banner(&self, canvas: &mut Canvas, banner: &Banner) {
        let px = |length| self.layout.px(length);
        shapes::rounded(canvas, self.banner, px(14), theme::BACKGROUND);
        let height = px(42) + px(28) * banner.detail.lines().count() as i32;
        let (title, detail) = self.banner.centered(self.banner.width() - px(24), height).cut_top(px(42));
        label(canvas, title, &banner.title, px(24), Align::Center, banner.color);
        paragraph(canvas, detail, &banner.detail, px(13), theme::MUTED);
    }
}

fn thumbnail(canvas: &mut Canvas, area: Rectangle, map: &Map, tint: &dyn Fn(Color) -> Color) {
    let (columns, rows) = (map.columns() as i32, map.rows() as i32);
    let width = area.width() / columns;
    let height = (area.height() / rows).min(width);
    let gap = i32::from(height >= 4);
    let grid = area.centered(width * columns - gap, height * rows - gap);
    for (row, column, colour) in map.bricks() {
        let (x, y) = (grid.left() + column as i32 * width, grid.top() + row as i32 * height);
        canvas.fill(rect(x, y, width - gap, height - gap), tint(BRICKS[usize::from(colour)]));
    }
}
