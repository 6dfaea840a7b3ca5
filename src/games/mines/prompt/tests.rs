use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::games::mines::layout::Layout;
use crate::games::mines::level::Level;

fn small() -> Minefield {
    Minefield::with_layout(Layout::from_text("*...\n....\n....\n.*.*").unwrap())
}

fn session(mut field: Minefield, mut input: &[u8]) -> (Minefield, String, Vec<Event>) {
    let (mut output, mut events) = (Vec::new(), Vec::new());
    play(&mut field, &mut Random::new(1), &mut input, &mut output, &mut |event, _| events.push(event)).unwrap();
    (field, String::from_utf8(output).unwrap(), events)
}

#[test]
fn every_way_to_type_a_move_is_the_same_move() {
    let forms = [
        "r 0 3\nf 3 1\n",
        "\u{FEFF}R 0,3  \r\n\r\nF,3, 1\r\n\r\n",
        "a 0 3\nb3 1",
        "0 3\nb\n\n3\n1\n",
        "A\n0\n3\nf\n3 1\nquit\nr 0 0\n",
        "ｒ\u{3000}０，３\nｆ ３、１\n",
    ];
    for form in forms {
        let (field, output, events) = session(small(), form.as_bytes());
        assert_eq!(field.rows(), ["#100", "#100", "#121", "#F##"], "{form}");
        assert!(!output.contains("invalid"), "{output}");
        assert_eq!(events, [Event::Moved; 2]);
    }
}

#[test]
fn a_wrong_line_gets_its_reason_and_costs_nothing() {
    let long = " ".repeat(LINE_LIMIT + 1) + "r 0 0";
    let cases = [
        ("dig\x1b[2J", "\"dig\\u{1b}[2J\" is no command"),
        ("r 1", "one row and one column"),
        ("1 2 3", "one row and one column"),
        ("3", "a row and a column"),
        ("r 1 x", "\"x\" is not a row or column number"),
        ("r\n1\n1.5", "\"1.5\" is not a row or column number"),
        ("r 4 0", "rows 0 to 3 and columns 0 to 3"),
        ("f -1 99999999999999999999999", "outside"),
        ("r 0 0", "0,0 is flagged"),
        ("f 0 3", "0,3 is already open"),
        ("r 2 2", "the flags around this 2 come to 0"),
        (&long, "over the limit"),
    ];
    let before = session(small(), b"r 0 3\nf 0 0\n").0;
    for (line, reason) in cases {
        let (field, output, _) = session(before.clone(), line.as_bytes());
        assert!(output.matches("invalid").count() == 1 && output.contains(reason), "{output}");
        assert_eq!(field, before);
    }
}

#[test]
fn the_end_shows_the_whole_field() {
    let (_, lost, _) = session(small(), b"f 0 0\nf 3 0\nr 3 1\nhelp\n");
    let field = "   0 1 2 3\n0  F 1 0 0\n1  1 1 0 0\n2  1 1 2 1\n3  X * 2 *\n";
    assert!(lost.ends_with(&format!("3,1 is a mine: you lose.\n{field}")), "{lost}");
    assert!(session(small(), b"0 3\n1 0\n2 0\n3 0\n3 2\n").1.contains("you win"));
    assert!(session(small(), b"0 3\nGive up\n").1.contains("you lose"));
}

#[test]
fn a_hint_names_its_numbers() {
    let (_, output, events) = session(small(), b"0 3\nhint\n");
    assert!(output.contains("1,0 is safe, by the 1 at 2,1 and the 2 at 2,2."), "{output}");
    assert_eq!(events, [Event::Moved, Event::Hinted]);
}

#[test]
fn expert_fits_a_serial_console() {
    let (_, output, _) = session(Minefield::new(Level::Expert.spec(), false), b"help\n3 3\n");
    assert!(output.lines().all(|line| line.len() <= 80), "{output}");
}

#[test]
fn a_zero_byte_at_the_start_is_only_an_invalid_line() {
    let (field, output, _) = session(small(), b"\0\nr 1 2\n");
    assert!(output.contains("invalid") && field.status() == Status::Playing, "{output}");
}

#[test]
fn an_endless_line_is_refused() {
    let mut input = io::BufReader::new(io::repeat(b'r'));
    let result = play(&mut small(), &mut Random::new(1), &mut input, &mut io::sink(), &mut |_, _| {});
    assert_eq!(result.unwrap_err().status, 2);
}

proptest! {
    #[test]
    fn any_input_gives_plain_text(
        noise in vec(any::<u8>(), 0..60),
        lines in vec("(r|F|hint|give up|.)?[ ,]?(-?[0-4])?[ ,]?([0-4]|.)?", 0..20),
    ) {
        for input in [noise, lines.join("\n").into()] {
            let (_, output, _) = session(small(), &input);
            prop_assert!(output.chars().all(|c| c == '\n' || !c.is_control()));
        }
    }
}
