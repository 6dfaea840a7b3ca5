//! Lays the mines once the first opening is known.

use super::grid::Cell;
use super::layout::Layout;
use super::level::Spec;
use super::solver::{self, Budget, Stop};
use crate::random::Random;

// Changing these, or what a step is, changes the field that a seed gives where fields are hard to deal.
const DEALING_STEPS: u32 = 6_000_000;
const RESHUFFLING_STEPS: u32 = 20_000_000;
const SPREADING_STEPS: u32 = 40_000_000;
/// Obstacles this close together get one reshuffle between them.
const RESHUFFLING_GAP: usize = 4;
/// How far the percentage of mines in an edge may exceed the field's.
const SLACK: usize = 12;
/// A percentage of mines that makes an edge look like a wall.
const FULL_EDGE: usize = 68;

/// A field drawn uniformly from those with no mine in the 3x3 around `first`.
pub fn any(spec: Spec, first: Cell, random: &mut Random) -> Layout {
    let mut free = Vec::with_capacity(spec.size().area());
    free.extend(spec.size().cells().filter(|cell| cell.distance(first) > 1).map(|at| (at.row as u8, at.column as u8)));
    let mut layout = Layout::empty(spec.size());
    for _ in 0..spec.mines() {
        let (row, column) = free.swap_remove(random.below(free.len()));
        layout.lay(Cell::new(row.into(), column.into()));
    }
    layout
}

/// A field that logic alone finishes from `first`, unless the field is so large or dense that none is found.
pub fn no_guess(spec: Spec, first: Cell, random: &mut Random) -> Option<Layout> {
    let (mut layout, is_uniform) = match by_dealing_again(spec, first, random) {
        Ok(layout) => (layout, true),
        Err(_) => (by_reshuffling(spec, first, random).ok()?, false),
    };
    if spec.level().is_none() && (!is_uniform || Crowding::of(&layout, first).fills_opposite_edges()) {
        // If the steps run out, the field is still a no-guess one, and more even than it was.
        let _ = spread(&mut layout, first, random);
    }
    Some(layout)
}

/// Each no-guess field is as likely as any other this way, which is how every level is dealt.
fn by_dealing_again(spec: Spec, first: Cell, random: &mut Random) -> Result<Layout, Stop> {
    let mut budget = Budget::new(DEALING_STEPS);
    loop {
        budget.spend(spec.size().area() + 20 * spec.mines())?;
        let layout = any(spec, first, random);
        if solver::obstacles(&layout, first, &mut budget)?.is_empty() {
            return Ok(layout);
        }
    }
}

/// A large or dense field is almost never right everywhere at once, so this one is dealt again only where logic gets
/// stuck.
fn by_reshuffling(spec: Spec, first: Cell, random: &mut Random) -> Result<Layout, Stop> {
    let mut budget = Budget::new(RESHUFFLING_STEPS);
    let mut layout = any(spec, first, random);
    loop {
        let mut obstacles = solver::obstacles(&layout, first, &mut budget)?;
        if obstacles.is_empty() {
            return Ok(layout);
        }
        while !obstacles.is_empty() {
            budget.spend(500 + 2 * obstacles.len())?;
            let centre = obstacles[random.below(obstacles.len())];
            reshuffle(&mut layout, centre, first, random);
            obstacles.retain(|cell| cell.distance(centre) > RESHUFFLING_GAP);
        }
    }
}

/// Deals the mines in the 3x3 around `centre` again among the same cells.
fn reshuffle(layout: &mut Layout, centre: Cell, first: Cell, random: &mut Random) {
    let patch = layout.size().around(centre).chain([centre]);
    let mut free: Vec<_> = patch.filter(|cell| cell.distance(first) > 1).collect();
    let mines = free.iter().filter(|&&cell| layout.lift(cell)).count();
    for _ in 0..mines {
        layout.lay(free.swap_remove(random.below(free.len())));
    }
}

/// On a dense field, logic gets through most easily when the mines lie at the edges, so that is where they gather.
/// This moves them from crowded rows and columns to emptier ones, and takes back each move that forces a guess.
fn spread(layout: &mut Layout, first: Cell, random: &mut Random) -> Result<(), Stop> {
    /// The move to try is the best of this many.
    const DRAWS: usize = 4;
    const MOVES_PER_CELL: usize = 30;
    let (size, mut budget) = (layout.size(), Budget::new(SPREADING_STEPS));
    for _ in 0..MOVES_PER_CELL * size.area() {
        budget.spend(20 * size.area())?;
        let crowding = Crowding::of(layout, first);
        if !crowding.has_crowded_edge() {
            return Ok(());
        }
        let (mut mines, safe): (Vec<_>, Vec<_>) =
            size.cells().filter(|cell| cell.distance(first) > 1).partition(|&cell| layout.is_mine(cell));
        // No number would tell of a safe cell with only mines around it.
        mines.retain(|&mine| size.around(mine).any(|cell| !layout.is_mine(cell)));
        if mines.is_empty() || safe.is_empty() {
            return Ok(());
        }
        let from = (0..DRAWS).map(|_| mines[random.below(mines.len())]).max_by_key(|&cell| crowding.at(cell));
        let to = (0..DRAWS).map(|_| safe[random.below(safe.len())]).min_by_key(|&cell| crowding.at(cell));
        let mut moved = layout.clone();
        moved.lift(from.unwrap_or(mines[0]));
        moved.lay(to.unwrap_or(safe[0]));
        if solver::obstacles(&moved, first, &mut budget)?.is_empty() {
            *layout = moved;
        }
    }
    Ok(())
}

/// The percentage of mines in each row and each column.
struct Crowding {
    rows: Vec<usize>,
    columns: Vec<usize>,
    /// What an ordinary deal gives.
    usual: usize,
}

impl Crowding {
    fn of(layout: &Layout, first: Cell) -> Self {
        let size = layout.size();
        let (mut rows, mut columns) = (vec![0; size.rows], vec![0; size.columns]);
        for mine in size.cells().filter(|&cell| layout.is_mine(cell)) {
            rows[mine.row] += 100;
            columns[mine.column] += 100;
        }
        rows.iter_mut().for_each(|share| *share /= size.columns);
        columns.iter_mut().for_each(|share| *share /= size.rows);
        let free = size.area() - 1 - size.around(first).count();
        Self { rows, columns, usual: 100 * layout.mines() / free }
    }

    fn at(&self, cell: Cell) -> usize {
        self.rows[cell.row] + self.columns[cell.column]
    }

    /// The first and the last row, and the first and the last column.
    fn edges(&self) -> [[usize; 2]; 2] {
        [&self.rows, &self.columns].map(|lines| [lines[0], lines[lines.len() - 1]])
    }

    fn has_crowded_edge(&self) -> bool {
        let limit = (self.usual + SLACK).min(FULL_EDGE).max(self.usual);
        self.edges().as_flattened().iter().any(|&share| share > limit)
    }

    fn fills_opposite_edges(&self) -> bool {
        self.edges().iter().any(|[first, last]| first + last > 2 * FULL_EDGE)
    }
}
