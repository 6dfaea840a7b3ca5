//! The minesweeper solver against brute force and ms_toollib, and at its limits.

mod deal_and_solve;
mod oracles;

use std::collections::BTreeMap;

use achro::internals::Random;
use achro::internals::mines::deal;
use achro::internals::mines::grid::{Cell, Size};
use achro::internals::mines::layout::Layout;
use achro::internals::mines::level::{Level, Spec};
use achro::internals::mines::rules::{Minefield, Status};
use achro::internals::mines::solver::{self, Effort, Hint, Move, Position, Stop, Verdict};
use oracles::FIRST;
use proptest::collection::vec;
use proptest::prelude::*;

fn position(size: Size, mines: usize, numbers: &[Option<u8>]) -> Position {
    let line: String = numbers.iter().map(|number| number.map_or('#', |number| char::from(b'0' + number))).collect();
    Position::parse(&line, size, mines).unwrap()
}

/// A game in which the safe cells that `chosen` picks are open.
fn scattered(spec: Spec, mut chosen: impl FnMut(Cell) -> bool) -> (Minefield, Layout) {
    let layout = deal::any(spec, FIRST, &mut Random::new(1));
    let mut field = Minefield::with_layout(layout.clone());
    for cell in spec.size().cells().filter(|&cell| !layout.is_mine(cell) && chosen(cell)) {
        let _ = field.open(cell, &mut Random::new(0));
    }
    (field, layout)
}

/// How many of `placings` perfect play wins, if it starts by opening `cell`.
fn wins_from(size: Size, placings: &[u32], cell: usize, known: &mut BTreeMap<Vec<u32>, usize>) -> usize {
    let mut by_number = vec![Vec::new(); 9];
    for &placing in placings.iter().filter(|&&placing| placing >> cell & 1 == 0) {
        by_number[(placing & oracles::around(size, cell)).count_ones() as usize].push(placing);
    }
    // A cell that changes nothing is no move.
    by_number.retain(|rest| rest.len() < placings.len());
    by_number.into_iter().map(|rest| wins(size, rest, known)).sum()
}

fn wins(size: Size, placings: Vec<u32>, known: &mut BTreeMap<Vec<u32>, usize>) -> usize {
    if placings.len() <= 1 || known.contains_key(&placings) {
        return known.get(&placings).copied().unwrap_or(placings.len());
    }
    let best = (0..size.area()).map(|cell| wins_from(size, &placings, cell, known)).max().unwrap();
    known.insert(placings, best);
    best
}

proptest! {
    /// The numbers come from a real field and are then tampered with, so many positions are impossible.
    #[test]
    fn any_small_position_agrees_with_brute_force(
        (columns, rows) in (1..6_usize, 1..5_usize),
        cells in vec((prop::bool::weighted(0.25), prop::bool::weighted(0.55)), 20),
        tampering in prop::option::weighted(0.3, (0..20_usize, 0..9_u8)),
        miscount in prop_oneof![3 => Just(0), 1 => -3..4_isize],
    ) {
        let size = Size::new(columns, rows);
        let mut layout = Layout::empty(size);
        size.cells().zip(&cells).filter(|(_, (is_mine, _))| *is_mine).for_each(|(cell, _)| layout.lay(cell));
        let mut numbers: Vec<_> =
            size.cells().zip(&cells).map(|(cell, &(_, is_open))| layout.number(cell).filter(|_| is_open)).collect();
        if let Some((cell, number)) = tampering {
            numbers[cell % size.area()] = Some(number);
        }
        let mines = layout.mines().saturating_add_signed(miscount);
        let position = position(size, mines, &numbers);
        let (ours, verdict) = (solver::probabilities(&position, Effort::Game), solver::solve(&position, Effort::Game));
        let Some(risks) = oracles::brute_force(size, mines, &numbers) else {
            prop_assert_eq!((ours, verdict), (Err(Stop::Impossible), Verdict::Impossible));
            return Ok(());
        };
        prop_assert!(oracles::largest_difference(&ours.unwrap(), &risks) < 1e-12);
        let is_safe = |&cell: &Cell| numbers[size.index(cell)].is_none() && risks[size.index(cell)] == 0.0;
        let safe: Vec<_> = size.cells().filter(is_safe).collect();
        match verdict {
            Verdict::Safe { cells, exact } => prop_assert!(exact && cells == safe),
            Verdict::Guess { cell, risk } => {
                prop_assert!(safe.is_empty() && risk > Some(0.0) && risk < Some(1.0));
                prop_assert!((risk.unwrap() - risks[size.index(cell)]).abs() < 1e-12);
            }
            Verdict::Solved => prop_assert_eq!(numbers.iter().flatten().count() + mines, size.area()),
            Verdict::Impossible => prop_assert!(false, "a placing fits"),
        }
    }

    #[test]
    fn any_line_is_read_or_refused(line in prop_oneof![".{0,12}", "[0-8#.F]{5}[ ,９＃x\u{1b}]?[0-8#]"]) {
        match Position::parse(&line, Size::new(3, 2), 2) {
            Ok(position) => prop_assert_ne!(solver::probabilities(&position, Effort::Game), Err(Stop::TooHard)),
            Err(message) => prop_assert!(!message.contains(char::is_control)),
        }
    }
}

#[test]
fn expert_positions_agree_with_ms_toollib() {
    let positions = (0..3).flat_map(|seed| oracles::positions(Level::Expert.spec(), seed));
    let differences: Vec<_> = positions
        .filter_map(|field| Some(oracles::largest_difference(&oracles::ours(&field), &oracles::toollib(&field)?)))
        .collect();
    assert!(differences.len() > 50 && differences.iter().all(|&difference| difference < 1e-9), "{differences:?}");
}

#[test]
fn an_endgame_guess_wins_as_often_as_any() {
    let mut guesses = 0;
    for field in (0..400).flat_map(|seed| oracles::positions(oracles::small_spec(seed), seed)) {
        let Verdict::Guess { cell, .. } = solver::solve(&field.position(), Effort::Game) else { continue };
        let (size, known) = (field.size(), &mut BTreeMap::new());
        let placings = oracles::placings(size, field.mines(), &oracles::numbers(&field));
        if placings.len() <= 60 {
            let ours = wins_from(size, &placings, size.index(cell), known);
            assert_eq!(ours, wins(size, placings, known), "{cell} in {:?}", field.rows());
            guesses += 1;
        }
    }
    assert!(guesses > 100);
}

#[test]
fn a_hint_is_proved_by_its_numbers_alone_and_needs_them_all() {
    let mut proofs = 0;
    for field in (0..60).flat_map(|seed| oracles::positions(oracles::small_spec(seed), seed)) {
        let Some(Hint::Safe { cell, numbers: cited }) = field.hint() else { continue };
        let (size, numbers) = (field.size(), oracles::numbers(&field));
        let covered: u32 = (0..size.area()).filter(|&at| numbers[at].is_none()).map(|at| 1 << at).sum();
        let proves = |cited: &[Cell]| {
            let fits = |placing: u32| {
                let found = |at| (placing & oracles::around(size, at)).count_ones() as u8;
                cited.iter().map(|&cell| size.index(cell)).all(|at| numbers[at] == Some(found(at)))
            };
            let mut placings = std::iter::successors(Some(covered), |&rest| Some(rest.checked_sub(1)? & covered));
            !placings.any(|placing| placing >> size.index(cell) & 1 == 1 && fits(placing))
        };
        assert_eq!(oracles::ours(&field)[size.index(cell)], 0.0);
        assert_eq!(proves(&cited), !cited.is_empty(), "{cell} by {cited:?} in {:?}", field.rows());
        for left_out in 0..cited.len() {
            assert!(!proves(&[&cited[..left_out], &cited[left_out + 1..]].concat()));
        }
        proofs += 1;
    }
    assert!(proofs > 50);
}

#[test]
fn flags_mislead_neither_hints_nor_the_demo() {
    let mut field = Minefield::new(Level::Intermediate.spec(), true);
    assert_eq!(field.hint(), Some(Hint::Start { cell: FIRST }));
    let mut random = Random::new(1);
    field.open(FIRST, &mut random).unwrap();
    let hint = field.hint();
    for cell in field.size().cells().step_by(3) {
        let _ = field.flag(cell);
    }
    assert_eq!(field.hint(), hint);

    let mut last = FIRST;
    while let Some(next @ (Move::Open(cell) | Move::Flag(cell))) = field.next_move(last) {
        assert!(if next == Move::Open(cell) {
            field.open(cell, &mut random).is_ok()
        } else {
            field.flag(cell).is_ok()
        });
        last = cell;
    }
    assert_eq!((field.status(), field.hint()), (Status::Won, None));
}

#[test]
fn the_largest_field_has_exact_odds_that_sum_to_its_mines() {
    let spec = Spec::new(Size::new(255, 255), 20_000).unwrap();
    let (field, _) = scattered(spec, |cell| cell.row % 25 == 0 && cell.column % 25 == 0);
    assert!((oracles::ours(&field).iter().sum::<f64>() - 20_000.0).abs() < 1e-6);
}

#[test]
fn a_position_that_is_too_hard_says_so_and_still_tells_no_lie() {
    let spec = Spec::new(Size::new(80, 80), 2200).unwrap();
    let (field, layout) = scattered(spec, |cell| cell.row % 2 == 0 && cell.column % 2 == 0);
    assert_eq!(solver::probabilities(&field.position(), Effort::Game), Err(Stop::TooHard));
    let Verdict::Safe { cells, exact: false } = solver::solve(&field.position(), Effort::Game) else { panic!() };
    assert!(cells.iter().all(|&cell| !layout.is_mine(cell)));

    let lattice: Vec<_> = spec.size().cells().map(|cell| (cell.row % 2 + cell.column % 2 == 2).then_some(2)).collect();
    let verdict = solver::solve(&position(spec.size(), 2200, &lattice), Effort::Game);
    assert!(matches!(verdict, Verdict::Guess { risk: None, .. }), "{verdict:?}");
}

#[test]
fn large_and_dense_fields_are_dealt_without_a_guess_too() {
    for (size, mines) in [(Size::new(30, 16), 150), (Size::new(90, 90), 1600)] {
        let layout = deal::no_guess(Spec::new(size, mines).unwrap(), FIRST, &mut Random::new(1)).unwrap();
        assert_eq!(Layout::from_text(&layout.to_string()).as_ref(), Ok(&layout));
        assert_eq!((layout.mines(), layout.number(FIRST)), (mines, Some(0)));
        assert_eq!(oracles::play(Minefield::with_layout(layout), 0, |_| {}), (Status::Won, 0));
    }
}

#[test]
fn the_mines_of_a_dense_no_guess_field_do_not_gather_at_its_edges() {
    for (size, mines) in [(Size::new(9, 18), 72), (Size::new(9, 9), 40)] {
        let first = Cell::new(size.rows / 2, size.columns / 2);
        let layout = deal::no_guess(Spec::new(size, mines).unwrap(), first, &mut Random::new(1)).unwrap();
        let percent = |is_on_edge: &dyn Fn(&Cell) -> bool| {
            let edge: Vec<_> = size.cells().filter(is_on_edge).collect();
            100 * edge.iter().filter(|&&cell| layout.is_mine(cell)).count() / edge.len()
        };
        assert!(percent(&|cell| cell.row == 0 || cell.row == size.rows - 1) < 70, "{layout}");
        assert!(percent(&|cell| cell.column == 0 || cell.column == size.columns - 1) < 70, "{layout}");
        assert_eq!((layout.mines(), layout.number(first)), (mines, Some(0)));
        assert_eq!(solver::obstacles(&layout, first, &mut solver::Budget::new(u32::MAX)), Ok(Vec::new()));
    }
}

#[test]
fn a_game_goes_on_with_an_ordinary_field_if_no_other_can_be_dealt() {
    let mut field = Minefield::new(Spec::new(Size::new(100, 100), 6000).unwrap(), true);
    assert!(field.open(FIRST, &mut Random::new(1)).unwrap().no_guess_failed);
    assert!(field.status() == Status::Playing && !field.is_no_guess() && field.again().is_no_guess());
}
