use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::games::mines::level::Level;

const STORED: &str = r#"{"origin":"layout","mines":2,"lost":false,"rows":["F.ooo","f.ooo","..*.."]}"#;

fn game(layout: &str) -> Minefield {
    Minefield::with_layout(Layout::from_text(layout).unwrap())
}

fn open(field: &mut Minefield, row: usize, column: usize) -> Result<usize, Refusal> {
    field.open(Cell::new(row, column), &mut Random::new(1)).map(|opened| opened.cells)
}

#[test]
fn an_opening_stops_at_flags() {
    let mut field = game("......*");
    assert_eq!(field.flag(Cell::new(0, 2)), Ok(true));
    assert_eq!(open(&mut field, 0, 2), Err(Refusal::Flagged));
    assert_eq!(open(&mut field, 0, 0), Ok(2));
    assert_eq!(field.rows(), ["00F####"]);
    assert_eq!(field.flag(Cell::new(0, 2)), Ok(false));
    assert_eq!(open(&mut field, 0, 1), Ok(4));
    assert_eq!((field.status(), field.mines_left(), field.rows()), (Status::Won, 0, vec!["000001*".into()]));
    assert_eq!(open(&mut field, 0, 6), Err(Refusal::GameOver));
}

#[test]
fn a_chord_needs_its_flags_and_believes_them() {
    let mut field = game("*..\n...\n..*\n*..");
    open(&mut field, 0, 1).unwrap();
    assert_eq!(open(&mut field, 0, 1), Err(Refusal::FlagsDiffer));
    let mut careless = field.clone();

    field.flag(Cell::new(0, 0)).unwrap();
    assert_eq!(open(&mut field, 0, 1), Ok(4));
    assert_eq!(field.rows(), ["F10", "121", "###", "###"]);
    assert_eq!(open(&mut field, 0, 1), Err(Refusal::AlreadyOpen));

    careless.flag(Cell::new(1, 0)).unwrap();
    careless.flag(Cell::new(2, 2)).unwrap();
    open(&mut careless, 0, 1).unwrap();
    let tiles = [(0, 0), (1, 0), (2, 2), (3, 0), (3, 1)].map(|(row, column)| careless.tile(Cell::new(row, column)));
    assert_eq!(tiles, [Tile::Exploded, Tile::WrongFlag, Tile::Flag, Tile::Mine, Tile::Number(2)]);
    assert_eq!(careless.status(), Status::Lost);
}

#[test]
fn only_a_game_under_way_can_be_given_up() {
    let mut field = game(".*.");
    field.give_up();
    assert_eq!(field.status(), Status::Ready);
    open(&mut field, 0, 0).unwrap();
    field.give_up();
    assert_eq!((field.status(), field.rows(), field.three_bv()), (Status::Lost, vec!["1*1".into()], Some(2)));
    assert_eq!(field.again(), game(".*."));
}

#[test]
fn the_largest_field_opens_at_once() {
    let mut field = Minefield::new(Spec::new(Size::new(255, 255), 0).unwrap(), false);
    assert_eq!(open(&mut field, 254, 0), Ok(255 * 255));
}

#[test]
fn a_no_guess_game_has_the_field_that_is_dealt_for_its_seed() {
    let mut field = Minefield::new(Level::Expert.spec(), true);
    open(&mut field, 3, 3).unwrap();
    assert!(field.is_no_guess());
    assert_eq!(Some(field.layout), deal::no_guess(Level::Expert.spec(), Cell::new(3, 3), &mut Random::new(1)));
}

#[test]
fn the_stored_form_stays() {
    let field: Minefield = serde_json::from_str(STORED).unwrap();
    assert_eq!(field.rows(), ["F#000", "F#110", "#####"]);
    assert_eq!(serde_json::to_string(&field).unwrap(), STORED);
    assert!(serde_json::from_str::<Minefield>(&STORED.replace(":2", ":4294967295")).is_err());
}

proptest! {
    #[test]
    fn any_game_keeps_the_rules(
        (columns, rows, density, seed) in (4..10_usize, 4..10_usize, 0..=100_usize, any::<u64>()),
        moves in vec((any::<bool>(), 0..10_usize, 0..10_usize), 0..40),
    ) {
        let size = Size::new(columns, rows);
        let spec = Spec::new(size, Spec::most_mines(size) * density * density / 10_000).unwrap();
        let (mut field, mut random) = (Minefield::new(spec, false), Random::new(seed));
        for (flag, row, column) in moves {
            let (cell, before) = (Cell::new(row, column), field.clone());
            let accepted = if flag { field.flag(cell).is_ok() } else { field.open(cell, &mut random).is_ok() };
            prop_assert_eq!(accepted, field != before);
            if before.status() == Status::Ready && field.status() != Status::Ready {
                prop_assert_eq!(field.tile(cell), Tile::Number(0));
                prop_assert_eq!(&field.layout, &deal::any(spec, cell, &mut Random::new(seed)));
                prop_assert_eq!(size.cells().filter(|&cell| field.layout.is_mine(cell)).count(), spec.mines());
            }
            for cell in size.cells() {
                if let Tile::Number(number) = field.tile(cell) {
                    prop_assert_eq!(size.around(cell).filter(|&at| field.layout.is_mine(at)).count(), usize::from(number));
                }
                prop_assert!(!field.is_over() || field.tile(cell) != Tile::Covered);
            }
            let cleared = size.cells().all(|cell| field.was_opened(cell) != field.layout.is_mine(cell));
            prop_assert_eq!(field.status() == Status::Won, cleared);
            let stored = serde_json::to_string(&field).unwrap();
            prop_assert_eq!(&serde_json::from_str::<Minefield>(&stored).unwrap(), &field);
        }
    }

    #[test]
    fn a_damaged_save_is_refused_or_plays(
        origin in prop_oneof![Just("layout"), Just("random"), Just("no-guess")],
        mines in 0..4_u32,
        lost: bool,
        rows in prop_oneof![vec("[.o]{3}[.*fFo!]", 0..6), vec(".{0,4}", 0..3)],
    ) {
        let stored = serde_json::json!({"origin": origin, "mines": mines, "lost": lost, "rows": rows});
        if let Ok(mut field) = serde_json::from_value::<Minefield>(stored) {
            for cell in field.size().cells() {
                field.hint();
                if field.tile(cell) == Tile::Flag {
                    let _ = field.flag(cell);
                }
                let _ = field.open(cell, &mut Random::new(1));
            }
            prop_assert!(field.is_over());
            prop_assert_eq!(field.again().status(), Status::Ready);
        }
    }
}
