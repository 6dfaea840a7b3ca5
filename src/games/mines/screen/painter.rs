//! Brings the field on the canvas up to date, touching only what has changed.
//!
//! Whatever changes, its region is painted again from the bottom layer up. So the result is always that of a full
//! repaint.

use achro_devices::draw::{Canvas, Color, Rectangle};

use super::skin::{Part, Skin};
use super::tiles::{self, Face, Pointer, Tiles};
use super::viewport::Viewport;
use crate::games::mines::grid::{Cell, Size};
use crate::ui::{Sides, rect, shapes, theme};

/// The hold's ring is wide enough to show around a fingertip.
const RING_RADIUS: i32 = 46;
const RING_WIDTH: i32 = 8;

/// All that decides how the field looks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scene {
    pub viewport: Viewport,
    pub banner: Option<Part>,
    pub cells: Cells,
    pub ring: Option<Ring>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cells {
    pub revision: u32,
    /// The cell that this revision changed, if it changed no other. The others then need no check.
    pub only_change: Option<Cell>,
    pub cursor: Option<Cell>,
    pub pressed: Option<Cell>,
}

impl Cells {
    /// Whether only the cells that the two name, and their neighbours, can differ.
    fn is_near(self, old: Self) -> bool {
        self.revision == old.revision || self.only_change.is_some() && self.revision == old.revision.wrapping_add(1)
    }
}

/// How far a hold has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ring {
    pub cell: Cell,
    pub percent: u32,
}

pub type Appearance = (Face, Option<Pointer>);

#[derive(Default)]
pub struct Painter {
    tiles: Tiles,
    scene: Option<Scene>,
    /// The cells in view, row after row.
    cells: Vec<Appearance>,
}

impl Painter {
    /// Makes the next `draw` paint everything.
    pub fn forget(&mut self) {
        self.scene = None;
    }

    pub fn draw(&mut self, canvas: &mut Canvas, scene: Scene, appearance: &dyn Fn(Cell) -> Appearance, skin: &Skin) {
        let view = scene.viewport;
        let old = self.scene.replace(scene).filter(|old| old.viewport == view && old.banner == scene.banner);
        let mut regions = Vec::new();
        self.cells.resize(view.cells_in(view.area).1.area(), (Face::Covered, None));
        match old.map(|old| old.cells) {
            Some(old) if old == scene.cells => {}
            Some(old) if scene.cells.is_near(old) => {
                let Cells { cursor, pressed, only_change, .. } = scene.cells;
                let mut cells: Vec<_> =
                    [old.cursor, cursor, old.pressed, pressed, only_change].into_iter().flatten().collect();
                cells.dedup();
                for cell in cells {
                    self.update_cells(view.surroundings(cell), &view, appearance, &mut regions);
                }
            }
            _ => self.update_cells(view.area, &view, appearance, &mut regions),
        }
        match old {
            None => {
                self.tiles.prepare(view.cell, skin);
                regions = vec![view.area];
            }
            Some(old) if old.ring != scene.ring => {
                regions.extend([old.ring, scene.ring].iter().flatten().map(|ring| ring.bounds(&view)));
                regions.dedup();
            }
            Some(_) => {}
        }
        for region in regions {
            canvas.clipped_to(region.intersection(&view.area), |canvas| self.paint(canvas, region, &scene, skin));
        }
    }

    fn update_cells(
        &mut self,
        region: Rectangle,
        view: &Viewport,
        appearance: &dyn Fn(Cell) -> Appearance,
        changed: &mut Vec<Rectangle>,
    ) {
        let (in_view, (first, span)) = (view.cells_in(view.area), view.cells_in(region));
        for row in first.row..first.row + span.rows {
            let shown = &mut self.cells[slot(in_view, Cell::new(row, first.column))..];
            for (column, shown) in (first.column..first.column + span.columns).zip(shown) {
                let cell = Cell::new(row, column);
                let new = appearance(cell);
                if std::mem::replace(shown, new) != new {
                    changed.push(view.place(cell));
                }
            }
        }
    }

    fn paint(&mut self, canvas: &mut Canvas, region: Rectangle, scene: &Scene, skin: &Skin) {
        let view = &scene.viewport;
        if region.intersection(&view.field()) != region {
            canvas.fill(region, theme::BACKGROUND);
        }
        let (in_view, (first, span)) = (view.cells_in(view.area), view.cells_in(region));
        for step in span.cells() {
            let cell = Cell::new(first.row + step.row, first.column + step.column);
            let (face, pointer) = self.cells[slot(in_view, cell)];
            canvas.picture(self.tiles.get(face, skin), view.place(cell).top_left);
            if let Some(pointer) = pointer {
                tiles::draw_pointer(canvas, view.place(cell), pointer, face);
            }
        }
        draw_scroll_bars(canvas, view);
        if let Some(ring) = scene.ring {
            ring.draw(canvas, view);
        }
        if let Some(banner) = scene.banner.and_then(|part| skin.get(part)) {
            let place = view.area.centered(banner.size().width as i32, banner.size().height as i32);
            let border = view.layout.px(6);
            shapes::rounded(canvas, place.inset(-border, -border), border, theme::BACKGROUND);
            canvas.picture(banner, place.top_left);
        }
    }
}

/// A cell's place among those in view.
fn slot((corner, shown): (Cell, Size), cell: Cell) -> usize {
    shown.index(Cell::new(cell.row - corner.row, cell.column - corner.column))
}

/// They show which part of a larger field is in view.
fn draw_scroll_bars(canvas: &mut Canvas, view: &Viewport) {
    if !view.can_pan() {
        return;
    }
    let (area, field, width) = (view.area, view.field(), view.layout.px(6));
    let thumb = |hidden: i32, shown: i32, whole: i32| {
        let track = shown - width;
        let length = (track * shown / whole).max(4 * width);
        ((track - length) * hidden / (whole - shown), length)
    };
    let mut bar = |track: Rectangle, thumb: Rectangle| {
        canvas.fill(track, theme::BACKGROUND);
        shapes::rounded(canvas, thumb, width / 2, theme::YELLOW);
    };
    let (right, bottom) = (area.right() - width, area.bottom() - width);
    if field.width() > area.width() {
        let (x, length) = thumb(-field.left(), area.width(), field.width());
        bar(rect(0, bottom, area.width(), width), rect(x, bottom, length, width));
    }
    if field.height() > area.height() {
        let (y, length) = thumb(-field.top(), area.height(), field.height());
        bar(rect(right, 0, width, area.height()), rect(right, y, width, length));
    }
}

impl Ring {
    fn bounds(self, view: &Viewport) -> Rectangle {
        let side = 2 * (Self::radius(view) + view.layout.px(RING_WIDTH));
        view.place(self.cell).centered(side, side)
    }

    fn radius(view: &Viewport) -> i32 {
        view.layout.px(RING_RADIUS).max(view.cell * 4 / 5)
    }

    fn draw(self, canvas: &mut Canvas, view: &Viewport) {
        let bounds = self.bounds(view);
        let (middle, radius) = (shapes::middle_of(bounds), Self::radius(view) as f32);
        let width = view.layout.px(RING_WIDTH) as f32;
        let mut arc = |width: f32, turn: f32, color: Color| {
            canvas.shade(bounds, color, &|at| {
                let (x, y) = (at.x as f32 + 0.5 - middle[0], at.y as f32 + 0.5 - middle[1]);
                let cover = 0.5 + width / 2.0 - ((x * x + y * y).sqrt() - radius).abs();
                if cover > 0.0 && share_of_turn(x, y) <= turn { (cover * 255.0) as u8 } else { 0 }
            });
        };
        arc(width * 1.6, 1.0, theme::BACKGROUND);
        arc(width, self.percent as f32 / 100.0, if self.percent < 100 { theme::YELLOW } else { theme::GREEN });
    }
}

/// Nearly the angle, clockwise from the top, from 0 to 1. It needs no `atan2`, which differs between machines.
fn share_of_turn(x: f32, y: f32) -> f32 {
    let half = (1.0 + y / (x.abs() + y.abs())) / 4.0;
    if x >= 0.0 { half } else { 1.0 - half }
}
