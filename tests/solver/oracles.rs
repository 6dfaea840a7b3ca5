//! Positions to ask about, and two independent sources of the right answers. The benchmark shares them.

use achro::internals::Random;
use achro::internals::mines::grid::{Cell, Size};
use achro::internals::mines::level::Spec;
use achro::internals::mines::rules::{Minefield, Status, Tile};
use achro::internals::mines::solver::{self, Effort, Verdict};

pub const FIRST: Cell = Cell::new(3, 3);

/// Plays as a script does with `achro solve`, showing `watch` each position. Gives the number of guesses too.
pub fn play(mut field: Minefield, seed: u64, mut watch: impl FnMut(&Minefield)) -> (Status, usize) {
    let (mut random, mut guesses) = (Random::new(seed), 0);
    field.open(FIRST, &mut random).unwrap();
    while !field.is_over() {
        watch(&field);
        let cells = match solver::solve(&field.position(), Effort::Batch) {
            Verdict::Safe { cells, .. } => cells,
            Verdict::Guess { cell, .. } => {
                guesses += 1;
                vec![cell]
            }
            verdict => panic!("{verdict:?} in a game under way: {:?}", field.rows()),
        };
        for cell in cells {
            let _ = field.open(cell, &mut random);
        }
    }
    (field.status(), guesses)
}

/// The positions that turn up in the game of `seed`.
pub fn positions(spec: Spec, seed: u64) -> Vec<Minefield> {
    let mut positions = Vec::new();
    play(Minefield::new(spec, false), seed, |field| positions.push(field.clone()));
    positions
}

pub fn small_spec(seed: u64) -> Spec {
    Spec::new(Size::new(5 + seed as usize % 2, 4), 3 + seed as usize % 5).unwrap()
}

pub fn ours(field: &Minefield) -> Vec<f64> {
    solver::probabilities(&field.position(), Effort::Batch).unwrap()
}

pub fn largest_difference(ours: &[f64], theirs: &[f64]) -> f64 {
    assert!(ours.len() == theirs.len() && ours.iter().chain(theirs).all(|risk| risk.is_finite()));
    ours.iter().zip(theirs).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

pub fn numbers(field: &Minefield) -> Vec<Option<u8>> {
    field.size().cells().map(|cell| if let Tile::Number(n) = field.tile(cell) { Some(n) } else { None }).collect()
}

/// Every placing of `mines` that fits the numbers, as one bit a cell, by trying them all. For up to 32 cells.
pub fn placings(size: Size, mines: usize, numbers: &[Option<u8>]) -> Vec<u32> {
    fn choose(covered: &[usize], mines: usize, placing: u32, visit: &mut dyn FnMut(u32)) {
        if mines == 0 {
            return visit(placing);
        }
        for (at, cell) in covered.iter().enumerate() {
            choose(&covered[at + 1..], mines - 1, placing | 1 << cell, visit);
        }
    }
    let covered: Vec<_> = (0..size.area()).filter(|&cell| numbers[cell].is_none()).collect();
    let shown: Vec<_> = (0..size.area()).filter_map(|cell| Some((around(size, cell), numbers[cell]?))).collect();
    let mut placings = Vec::new();
    choose(&covered, mines, 0, &mut |placing| {
        if shown.iter().all(|&(around, number)| (placing & around).count_ones() == u32::from(number)) {
            placings.push(placing);
        }
    });
    placings
}

pub fn around(size: Size, cell: usize) -> u32 {
    size.around(size.cell(cell)).map(|other| 1 << size.index(other)).sum()
}

/// `None` if no placing fits.
pub fn brute_force(size: Size, mines: usize, numbers: &[Option<u8>]) -> Option<Vec<f64>> {
    let placings = placings(size, mines, numbers);
    let risk =
        |cell| placings.iter().filter(|&&placing| placing >> cell & 1 == 1).count() as f64 / placings.len() as f64;
    (!placings.is_empty()).then(|| (0..size.area()).map(risk).collect())
}

const COVERED: i32 = 10;
const MARKED_MINE: i32 = 11;

/// The position as ms_toollib takes it.
pub fn toollib_board(field: &Minefield) -> Vec<Vec<i32>> {
    let row = |row: &[Option<u8>]| row.iter().map(|number| number.map_or(COVERED, i32::from)).collect();
    numbers(field).chunks(field.size().columns).map(row).collect()
}

/// `None` where ms_toollib says that it only estimates.
pub fn toollib(field: &Minefield) -> Option<Vec<f64>> {
    let mut board = toollib_board(field);
    ms_toollib::mark_board(&mut board, false).unwrap();
    let (shore, inland, _, too_long) = ms_toollib::cal_probability_enum(&board, field.mines() as f64).unwrap();
    let by_mark = |&mark: &i32| if mark == COVERED { inland } else { f64::from(mark == MARKED_MINE) };
    let mut risks: Vec<f64> = board.iter().flatten().map(by_mark).collect();
    for ((row, column), risk) in shore {
        risks[field.size().index(Cell::new(row, column))] = risk;
    }
    (too_long <= 55).then_some(risks)
}
