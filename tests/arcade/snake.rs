//! Snake, played through the binary on both mock kits.

use crate::common::{KITS, Run, achro, scripted};
use serde_json::{Value, json};

const PANEL: &str = "achro-em";
const SCREEN: &str = "gec6818";
/// With this seed the first food is at row 4, column 6.
const SEEDED: [&str; 3] = ["snake", "--seed", "1"];

#[derive(Clone, Copy)]
enum Way {
    Up,
    Left,
    Down,
    Right,
}
use Way::{Down, Left, Right, Up};

/// Asks for a turn by a switch or by an arrow on the screen. It takes 120 ms.
fn turn(kit: &str, way: Way) -> &'static str {
    let (switches, arrows) =
        (["press 1", "press 3", "press 4", "press 5"], ["tap 167 214", "tap 71 310", "tap 167 406", "tap 263 310"]);
    if kit == PANEL { switches[way as usize] } else { arrows[way as usize] }
}

fn head(state: &Value) -> [u64; 2] {
    [0, 1].map(|axis| state["body"][0][axis].as_u64().unwrap())
}

/// The standard field at 800x480, by the colour near each cell's middle: green is `o`, red `@` and yellow `Y`.
fn field_on_screen(run: &mut Run) -> [String; 10] {
    let folder = tempfile::tempdir().unwrap();
    let file = run.screenshot(&folder.path().join("field.png"));
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let channels = reader.next_frame(&mut pixels).unwrap().color_type.samples();
    std::array::from_fn(|row| {
        let symbol = |column: usize| {
            let at = ((10 + 46 * row + 23) * 800 + 342 + 46 * column + 23) * channels;
            match (pixels[at] > 180, pixels[at + 1] > 150) {
                (false, false) => '.',
                (false, true) => 'o',
                (true, false) => '@',
                (true, true) => 'Y',
            }
        };
        (0..7).map(symbol).collect()
    })
}

#[test]
fn the_panel_shows_the_exact_bytes() {
    let script = r#"
        expect dot 00000000090808000000
        expect lcd "snake game!     move 1^ 3< 4v 5>"
        wait 250
        expect dot 00000000080808000000    # the food blinks
        wait 200
        expect dot 00000000090808000000
        press 5
        expect dot 000000000d0800000000
        expect lcd "snake game!     score : 0       "
        wait 200
        expect dot 000000000c0800000000
        wait 200
        expect dot 000000000f0000000000
        wait 400
        expect lcd "snake game!     score : 100     "
        expect fnd 0100
        wait 400
        expect lcd "game over: wall score : 100     "
    "#;
    scripted(PANEL, &SEEDED, script).ok();
}

#[test]
fn it_waits_for_a_direction_other_than_down_and_then_steps_at_once() {
    for kit in KITS {
        let mut run = Run::start(kit, &SEEDED);
        let state = run.send(turn(kit, Down)).send("wait 5000").state();
        assert_eq!((&state["status"], &state["body"]), (&json!("ready"), &json!([[4, 3], [5, 3], [6, 3]])));
        let state = run.send(turn(kit, Up)).state();
        assert_eq!((&state["status"], &state["steps"], head(&state)), (&json!("playing"), &json!(1), [3, 3]));
    }
}

#[test]
fn steps_come_every_400_ms_without_drift() {
    for kit in KITS {
        let mut run = Run::start(kit, &SEEDED);
        run.send("wait 7");
        for (step, key) in (1..=200).zip(["left", "down", "right", "up"].iter().cycle()) {
            if step == 1 {
                run.send("key left");
            } else {
                assert_eq!(run.send(&format!("key {key}\nwait 399")).state()["steps"], step - 1);
                run.send("wait 1");
            }
            assert_eq!(run.state()["steps"], step);
        }
    }
}

#[test]
fn two_quick_turns_make_a_u_turn() {
    for kit in KITS {
        let mut run = Run::start(kit, &SEEDED);
        run.send(turn(kit, Up)).send(turn(kit, Left)).send(turn(kit, Down));
        assert_eq!(run.send("wait 500").state()["body"], json!([[4, 2], [3, 2], [3, 3]]));
    }
}

#[test]
fn one_stroke_can_swipe_twice() {
    let mut run = Run::start(SCREEN, &SEEDED);
    run.send("down 600 100\nwait 30\nmove 500 100\nwait 30\nmove 500 200\nwait 30\nup\nwait 400");
    assert_eq!(run.state()["body"], json!([[5, 2], [4, 2], [4, 3]]));
}

#[test]
fn a_finger_that_slips_off_an_arrow_does_not_swipe() {
    let mut run = Run::start(SCREEN, &SEEDED);
    assert_eq!(head(&run.send("down 71 310\nwait 30\nmove 71 410\nwait 30\nup\nwait 400").state()), [4, 1]);
}

#[test]
fn a_scripted_snake_fills_all_70_cells_and_wins() {
    for kit in KITS {
        let mut run = Run::start(kit, &SEEDED);
        let mut state = run.state();
        while state["status"] == "ready" || state["status"] == "playing" {
            // To and fro down the rows, and back up the first column.
            let way = match head(&state) {
                [0, 0] => Right,
                [_, 0] => Up,
                [9, _] => Left,
                [row, column] if row % 2 == 0 => [Right, Down][usize::from(column == 6)],
                [_, column] => [Left, Down][usize::from(column == 1)],
            };
            let rest = if state["status"] == "ready" { "wait 0" } else { "wait 280" };
            state = run.send(turn(kit, way)).send(rest).state();
        }
        assert_eq!((&state["status"], &state["score"]), (&json!("won"), &json!(6700)));
        assert_eq!(state["body"].as_array().unwrap().len(), 70);
        if kit == PANEL {
            run.send("expect dot 7f7f7f7f7f7f7f7f7f7f\nexpect fnd 6700\nexpect led ff\nexpect lcd \"you win!\"");
        } else {
            assert_eq!(field_on_screen(&mut run), ["YYYYYYY"; 10]);
        }
        run.finish().ok();
    }
}

#[test]
fn biting_the_tail_is_told_from_hitting_a_wall() {
    for kit in KITS {
        let mut run = Run::start(kit, &SEEDED);
        // It eats at the right wall, and then turns in a square of four.
        run.send("key right\nwait 900\nkey up\nkey left\nwait 800\nkey down\nwait 400");
        assert_eq!(run.state()["status"], "lost");
        if kit == PANEL {
            assert_eq!(run.print("lcd"), "game over: body score : 100     ");
        } else {
            assert_eq!(field_on_screen(&mut run)[3..5], [".....oo", ".....@o"]);
        }
    }
}

#[test]
fn the_screen_follows_the_game_and_writes_only_the_changed_cells() {
    let mut run = Run::start(SCREEN, &SEEDED);
    assert_eq!(field_on_screen(&mut run)[2..8], [".......", ".......", "...o..@", "...o...", "...o...", "......."]);
    let before = run.send("key left\nkey down\nwait 900").written("fb0");
    run.send("wait 400");
    assert_eq!(field_on_screen(&mut run)[3..9], [".......", "......@", "..o....", "..o....", "..o....", "......."]);
    // Four cells change in a step, and the hidden page lacks those of the step before.
    assert!(run.written("fb0") - before <= 8 * 46 * 46 * 4);
}

#[test]
fn the_panel_keeps_to_550_bus_bytes_a_second() {
    let mut run = Run::start(PANEL, &["snake", "--seed", "1", "--demo"]);
    let traffic: Value = serde_json::from_str(&run.send("wait 50000").print("traffic")).unwrap();
    let bytes = |device: &Value| device["read"].as_u64().unwrap() + device["written"].as_u64().unwrap();
    assert!((450..=550).contains(&(traffic.as_object().unwrap().values().map(bytes).sum::<u64>() / 50)));
}

#[test]
fn the_demo_wins_the_same_game_on_both_kits_and_stays_on_its_result() {
    let [panel, screen] = KITS.map(|kit| {
        let mut run = Run::start(kit, &["snake", "--demo", "--seed", "3", "--size", "6x5", "--step-ms", "20"]);
        run.send("wait 100000").state()
    });
    assert_eq!((&panel["status"], &panel["score"]), (&json!("won"), &json!(2700)));
    assert_eq!((&panel["body"], &panel["steps"]), (&screen["body"], &screen["steps"]));
}

#[test]
fn an_unfinished_game_resumes_on_either_kit_and_waits_for_the_player() {
    let folder = tempfile::tempdir().unwrap();
    let data = ["snake", "--data-dir", folder.path().to_str().unwrap()];
    let mut run = Run::start(PANEL, &[&data[..], &["--seed", "1", "--step-ms", "1000"]].concat());
    let left = run.send("key right\nwait 2100").state();
    run.finish().ok();

    let mut run = Run::start(SCREEN, &data);
    let resumed = run.send("wait 5000").state();
    for field in ["score", "steps", "body", "food"] {
        assert_eq!(resumed[field], left[field]);
    }
    assert_eq!(head(&run.send(turn(SCREEN, Up)).send("wait 1400").state()), [3, 6]);
}

#[test]
fn a_named_save_comes_back_with_the_same_picture() {
    let folder = tempfile::tempdir().unwrap();
    let data = ["--data-dir", folder.path().to_str().unwrap()];
    let mut run = Run::start(SCREEN, &[&SEEDED[..], &data].concat());
    let left = field_on_screen(run.send("key right\nwait 900"));
    run.finish().ok();
    assert!(achro(&["saves", "keep", "one apple"]).args(data).output().unwrap().status.success());

    let mut run = Run::start(SCREEN, &[&["snake", "--resume", "one apple"][..], &data].concat());
    assert_eq!((field_on_screen(&mut run), &run.state()["score"]), (left, &json!(100)));
}

#[test]
fn records_keep_sizes_and_speeds_apart() {
    let folder = tempfile::tempdir().unwrap();
    let data = ["--data-dir", folder.path().to_str().unwrap()];
    for options in [&[][..], &["--step-ms", "250"], &["--step-ms", "90"]] {
        scripted(PANEL, &[&SEEDED[..], &data, options].concat(), "key right\nwait 5000").ok();
    }
    let tables: Value =
        serde_json::from_slice(&achro(&["scores", "--json"]).args(data).output().unwrap().stdout).unwrap();
    let mut names: Vec<_> = tables.as_array().unwrap().iter().map(|table| table["table"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!(names, ["7x10 90 ms", "7x10 fast", "7x10 normal"]);
}

#[test]
fn wrong_options_name_their_limits() {
    for size in ["4x9", "41x24", "7", "1000x1000"] {
        scripted(PANEL, &["snake", "--size", size], "").fails(2, "5x5 to 40x24");
    }
    for millis in ["0", "60001", "1.5"] {
        scripted(PANEL, &["snake", "--step-ms", millis], "").fails(2, "1 to 60000");
    }
    scripted(PANEL, &["snake", "--resume", "nothing"], "").fails(2, "nothing");
}
