//! `achro deal` and `achro solve`, driven as a script drives them.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::process::{Command, Stdio};

use achro::internals::Random;
use achro::internals::mines::grid::Cell;
use achro::internals::mines::layout::Layout;
use achro::internals::mines::level::Level;
use achro::internals::mines::rules::{Minefield, Status};

const ACHRO: &str = env!("CARGO_BIN_EXE_achro");

/// The exit status, standard output and standard error.
fn achro(arguments: &str, input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let file = tempfile::tempfile().unwrap();
    file.write_all_at(&input.into(), 0).unwrap();
    let output = Command::new(ACHRO).args(arguments.split(' ')).stdin(file).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn answer(arguments: &str, input: impl Into<Vec<u8>>) -> String {
    let (status, output, errors) = achro(arguments, input);
    assert_eq!((status, errors.as_str()), (0, ""));
    output
}

#[test]
fn a_seed_always_deals_the_same_field() {
    assert_eq!(answer("deal --size 5x4 --mines 4 --at 0,0 --seed 1", ""), "...........*.*.*...*\n");
    assert_eq!(
        answer("deal --size 6x5 --mines 12 --at 0,0 --seed 1 --no-guess", ""),
        "..***...*.*....***.....*..**.*\n"
    );
}

#[test]
fn a_game_with_the_same_seed_and_opening_has_the_dealt_field() {
    for (option, no_guess) in [("", false), (" --no-guess", true)] {
        let mut field = Minefield::new(Level::Expert.spec(), no_guess);
        field.open(Cell::new(15, 4), &mut Random::new(7)).unwrap();
        field.give_up();
        let expected = (field.rows().join("\n") + "\n").replace(char::is_numeric, ".");
        assert_eq!(answer(&format!("deal --level expert --at 15,4 --seed 7 --rows{option}"), ""), expected);
    }
}

#[test]
fn mines_fall_evenly_outside_the_first_opening() {
    let fields = answer("deal --size 5x5 --mines 4 --at 1,2 --seed 1 --count 4000", "");
    assert_eq!(fields.lines().filter(|field| field.matches('*').count() == 4).count(), 4000);
    for index in 0..25 {
        let mines = fields.lines().filter(|field| field.as_bytes()[index] == b'*').count();
        let expected = if Cell::new(index / 5, index % 5).distance(Cell::new(1, 2)) <= 1 { 0..1 } else { 900..1100 };
        assert!(expected.contains(&mines), "cell {index} had {mines} mines");
    }
}

#[test]
fn solve_finishes_no_guess_fields_in_a_dialogue() {
    let mut solve = Command::new(ACHRO);
    solve.args(["solve", "--level", "expert"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut solve = solve.spawn().unwrap();
    let mut answers = BufReader::new(solve.stdout.take().unwrap()).lines().map(Result::unwrap);
    let layouts = answer("deal --level expert --at 3,3 --no-guess --count 12 --rows --seed 1", "");
    assert_eq!(layouts.split("\n\n").count(), 12);
    for layout in layouts.split("\n\n") {
        let mut field = Minefield::with_layout(Layout::from_text(layout).unwrap());
        let mut answer = "safe 3,3".to_owned();
        while answer != "solved" {
            for cell in answer.strip_prefix("safe ").expect(&answer).split(' ') {
                let (row, column) = cell.split_once(',').unwrap();
                let _ = field.open(Cell::new(row.parse().unwrap(), column.parse().unwrap()), &mut Random::new(0));
            }
            writeln!(solve.stdin.as_ref().unwrap(), "{}", field.rows().concat().replace('*', "#")).unwrap();
            answer = answers.next().unwrap();
        }
        assert_eq!(field.status(), Status::Won);
    }
    assert!(solve.wait().unwrap().success());
}

#[test]
fn solve_gives_each_kind_of_answer() {
    let positions = "1###############\n1#001100000000F0\nF100110000000000\n.100110000000000\n4...............\n";
    let answers = answer("solve --size 4x4 --mines 1", positions);
    let safe = "safe 0,2 0,3 1,2 1,3 2,0 2,1 2,2 2,3 3,0 3,1 3,2 3,3";
    assert_eq!(answers.lines().collect::<Vec<_>>(), [safe, "impossible", "solved", "solved", "impossible"]);
    assert!(["guess 0,0\n", "guess 1,0\n"].contains(&answer("solve --size 3x2 --mines 1", "#10#10").as_str()));
    let odds = answer("solve --size 3x2 --mines 2 --odds", "1#####\n8#####\n1#1F2#");
    assert_eq!(odds, "0 0.333333333333 0.5 0.333333333333 0.333333333333 0.5\nimpossible\n0 0 0 1 0 1\n");
}

#[test]
fn solve_reads_positions_as_people_save_them() {
    assert_eq!(answer("solve --size 3x2 --mines 1", "1…\u{2060}.."), "safe 0,2 1,2\n");
    let utf16: Vec<u8> = "\u{FEFF}1#1F2#\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for form in ["\u{FEFF}1#1F2#  \r\n\r\n \r\n".into(), "\n \u{200E}1.1 f2.".into(), "１＃１，Ｆ２．\n".into(), utf16]
    {
        assert_eq!(answer("solve --size 3x2 --mines 2", form), "safe 0,1\n");
    }
}

#[test]
fn solve_reads_mine_files() {
    assert_eq!(answer("solve", "3x2x2\n1H1\nF2H\n"), "safe 0,1\n");
    assert_eq!(answer("solve --size 3x2 --mines 2", "\u{FEFF}3 X 2 X 2\r\n1h1\r\nM2m"), "safe 0,1\n");
    assert_eq!(answer("solve --odds", "3x2x2\n1H1\nF2H\nSaved today\n2x1x1\n1H\n"), "0 0 0 1 0 1\n0 1\n");
    assert_eq!(answer("solve", b"3x2x2\n\xA3\xB1H1\nF\xA1\xA12H\n"), "safe 0,1\n", "full-width cells in GBK");
}

#[test]
fn a_bad_mine_file_is_refused_with_its_cause() {
    let cases = [
        ("solve", "1H1F2H\n", "line 1: no field is chosen"),
        ("solve", "", "--level NAME"),
        ("solve", "2x3x2\n1H1\nF2H\n", "line 2: 3 cells, but a row of a 2x3 field has 2"),
        ("solve", "3x2x2\n1H1\n", "ends after 1 of its 2 rows"),
        ("solve", "3x1x2\n1H1\nF2H\n", "line 3: one row too many"),
        ("solve", "3x2x7\n", "at most 6"),
        ("solve", "0x2x0\n", "1x1 to 255x255"),
        ("solve --level expert", "3x2x2\n", "the options say 30x16 with 99"),
    ];
    for (arguments, input, cause) in cases {
        let (status, _, errors) = achro(arguments, input);
        assert!(status == 2 && errors.contains(cause), "{input}: {errors}");
    }
}

#[test]
fn a_bad_line_is_named_after_the_good_ones_are_answered() {
    let long = "#".repeat(600_000);
    for (line, cause) in [("1#1", "3 cells, but a 3x2 field has 6"), ("1#1F9#", "\"9\" is no cell"), (&long, "limit")] {
        let (status, output, errors) = achro("solve --size 3x2 --mines 2", format!("1#1F2#\n\n{line}\n"));
        assert_eq!((status, output.as_str()), (2, "safe 0,1\n"));
        assert!(errors.contains("line 3: ") && errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_wrong_call_names_the_remedy() {
    let cases = [
        ("deal --at 0,0", "--level NAME"),
        ("deal --level expert --at 16,0", "0,0 to 15,29"),
        ("deal --level expert --at 3", "ROW,COL"),
        ("deal --size 3x9 --mines 1 --at 0,0", "4x4 to 255x255"),
        ("deal --size 4x4 --mines 8 --at 0,0", "at most 7"),
        ("deal --size 9x9 --at 0,0", "--mines"),
        ("solve --size 256x4 --mines 1", "255x255"),
        ("solve --size 4x4 --mines 17", "at most 16"),
    ];
    for (arguments, remedy) in cases {
        let (status, _, errors) = achro(arguments, "");
        assert!(status == 2 && errors.contains(remedy), "{arguments}: {errors}");
    }
}

#[test]
fn a_field_too_dense_for_logic_is_refused() {
    let (status, output, errors) = achro("deal --size 100x100 --mines 5000 --at 9,9 --no-guess --seed 1", "");
    assert_eq!((status, output.as_str()), (1, ""));
    assert!(errors.contains("Cannot deal") && errors.contains("fewer mines"), "{errors}");
}
