//! Breakout, played through the binary on both mock kits.

use std::path::Path;

use crate::common::{KITS, Run, scripted};
use serde_json::{Value, json};

const PANEL: &str = "achro-em";
const SCREEN: &str = "gec6818";
/// At 800x480, the bar is at the middle of the field under a finger at this x.
const MIDDLE: i32 = 398;

fn start(kit: &str, arguments: &[&str]) -> Run {
    Run::start(kit, &[&["breakout", "--seed", "1"], arguments].concat())
}

fn serve(kit: &str) -> String {
    if kit == PANEL { "press 2".into() } else { format!("tap {MIDDLE} 300") }
}

fn x(state: &Value, body: &str) -> f64 {
    state[body][0].as_f64().unwrap()
}

fn physics(state: &Value) -> [&Value; 5] {
    ["score", "bricks", "ball", "bar", "gravity"].map(|key| &state[key])
}

fn file(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> String {
    std::fs::write(folder.join(name), bytes).unwrap();
    folder.join(name).to_str().unwrap().to_owned()
}

/// A 24-bit BMP of 4 by 4 pixels in one colour.
fn bmp([red, green, blue]: [u8; 3]) -> Vec<u8> {
    let header = [102, 0, 54, 40, 4, 4, 24 << 16 | 1, 0, 48, 0, 0, 0, 0].map(u32::to_le_bytes);
    [b"BM", header.as_flattened(), &[blue, green, red].repeat(16)].concat()
}

fn pixel(png: &[u8], x: usize, y: usize) -> [u8; 3] {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    bytes[y * frame.line_size + x * frame.color_type.samples()..][..3].try_into().unwrap()
}

/// Keeps the bar under the ball, as a person would, until the game is over.
fn follow_the_ball(run: &mut Run, kit: &str) -> Value {
    for _ in 0..5000 {
        let state = run.state();
        if state["status"] != "playing" {
            return state;
        }
        let offset = x(&state, "ball") - x(&state, "bar");
        match kit {
            SCREEN => run.send(&format!("move {} 300\nwait 40", (340.0 + (x(&state, "ball") - 250.0) * 1.064) as i32)),
            _ if offset.abs() < 45.0 => run.send("wait 40"),
            _ => run.send(if offset < 0.0 { "press 3 40" } else { "press 5 40" }),
        };
    }
    panic!("the game does not end");
}

#[test]
fn the_panel_shows_the_map_and_the_controls_until_the_serve() {
    let mut run = start(PANEL, &[]);
    assert_eq!(run.send("wait 5000").print("dot"), "007f7f0000000000080c");
    assert_eq!(run.print("lcd"), "breakout 1/5    3,5:move 2:serve");
    let state = run.state();
    assert_eq!(
        (&state["status"], &state["bricks"], &state["bar"]),
        (&json!("ready"), &json!(14), &json!([250.0, 426.5]))
    );
    run.send("press 2\nexpect lcd \"score : 0\"\nexpect fnd 0001 within 2000\nexpect lcd \"score : 1\"");
    run.finish().ok();
}

#[test]
fn a_short_press_moves_the_bar_one_dot_and_a_long_one_to_the_wall() {
    let mut run = start(PANEL, &[]);
    for (press, bar) in [("3 30", "18"), ("3 120", "30"), ("5", "18"), ("5 2000", "03"), ("5", "03"), ("3 250", "0c")] {
        assert_eq!(&run.send(&format!("press {press}\nwait 200")).print("dot")[18..], bar, "press {press}");
    }
    // Letting go of the second switch hands the bar back to the first.
    run.send("hold 3\nwait 40\nhold 5\nwait 40\nrelease 5\nwait 1000");
    assert_eq!(&run.print("dot")[18..], "60");
}

#[test]
fn keys_push_the_bar_and_serve() {
    for kit in KITS {
        let mut run = start(kit, &[]);
        for (key, bar) in [("left", 200.0), ("j", 150.0), ("l", 200.0), ("d", 250.0)] {
            assert_eq!(x(&run.send(&format!("key {key}\nwait 1000")).state(), "bar").round(), bar, "{kit} {key}");
        }
        assert_eq!(run.send("key space\nwait 20").state()["status"], "playing");
    }
}

#[test]
fn a_touch_serves_and_the_bar_follows_the_finger_anywhere_on_the_stage() {
    let mut run = start(SCREEN, &[]);
    let state = run.send(&format!("down {MIDDLE} 100\nwait 100")).state();
    assert_eq!(state["status"], "playing");
    assert!((x(&state, "bar") - 250.0).abs() < 2.0 && state["ball"][1].as_f64() < Some(390.0), "{state}");
    assert_eq!(x(&run.send("move 20 400\nwait 250").state(), "bar"), 30.0);
    assert_eq!(x(&run.send("move 790 20\nwait 450").state(), "bar"), 470.0);
}

#[test]
fn a_map_is_won_by_hand_and_sets_a_record_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let (map, data) = (file(folder.path(), "map.txt", "###"), folder.path().to_str().unwrap());
    for kit in KITS {
        let mut run = start(kit, &["--map", &map, "--gravity", "easy", "--data-dir", data]);
        run.send(if kit == PANEL { "press 2" } else { "down 340 300\nwait 20" });
        let state = follow_the_ball(&mut run, kit);
        assert_eq!((&state["status"], &state["bricks"]), (&json!("won"), &json!(0)), "{kit}");
        run.finish().ok();
    }
    let scores =
        crate::common::Finished::from(crate::common::achro(&["scores", "--data-dir", data]).output().unwrap()).ok();
    assert!(scores.contains("easy map ") && scores.contains("easy panel map "), "{scores}");
}

#[test]
fn a_missed_ball_loses_and_the_game_can_be_played_again() {
    for kit in KITS {
        let mut run = start(kit, &[]);
        let lost = run.send(&serve(kit)).send("wait 60000").state();
        assert!(lost["status"] == "lost" && lost["ball"][1].as_f64() > Some(440.0), "{lost}");
        let again = run.send("key enter\nwait 20").state();
        assert_eq!((&again["status"], &again["score"]), (&json!("ready"), &json!(0)));
    }
}

#[test]
fn a_demo_wins_all_five_maps_stays_on_its_result_and_sets_no_record() {
    let folder = tempfile::tempdir().unwrap();
    let mut run = start(PANEL, &["--demo", "--data-dir", folder.path().to_str().unwrap()]);
    let state = run.send("wait 900000").state();
    assert_eq!((&state["status"], &state["map"]), (&json!("won"), &json!(5)));
    run.finish().ok();
    assert!(!folder.path().join("scores.json").exists());
}

#[test]
fn gravity_sets_the_pace() {
    let heights = ["easy", "normal", "hard"].map(|gravity| {
        start(PANEL, &["--gravity", gravity]).send("key space\nwait 500").state()["ball"][1].as_f64().unwrap().round()
    });
    assert_eq!(heights, [306.0, 269.0, 220.0]);
}

#[test]
fn a_pause_stops_the_ball_and_the_screen_comes_back_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let shot = folder.path().join("shot.png");
    for size in ["480x272", "800x480", "1920x1080"] {
        let mut run = start(SCREEN, &["--screen", size]);
        let before = run.send("key space\nwait 700\nkey left\nwait 700").state();
        let drawn_bit_by_bit = run.screenshot(&shot);
        assert_eq!(run.send("key p\nwait 5000").state()["status"], "paused");
        assert_eq!(physics(&run.send("key p").state()), physics(&before));
        // Any key ends the countdown.
        assert!(run.send("key f").screenshot(&shot) == drawn_bit_by_bit, "{size}");
    }
}

#[test]
fn the_screen_copies_only_what_moves() {
    let mut run = start(SCREEN, &[]);
    let at_start = run.send("wait 100").written("fb0");
    assert_eq!(run.send("wait 5000").written("fb0"), at_start);
    let before = run.send(&serve(SCREEN)).written("fb0");
    let a_second = run.send("wait 1000").written("fb0") - before;
    assert!(a_second < 800 * 480 * 4, "{a_second}");
}

#[test]
fn an_unfinished_game_goes_on_where_it_was_left() {
    for kit in KITS {
        let folder = tempfile::tempdir().unwrap();
        let data = ["--data-dir", folder.path().to_str().unwrap()];
        let map = file(folder.path(), "map.txt", "#####\n#####\n.....");
        let mut run = start(kit, &[&data[..], &["--gravity", "hard", "--map", &map]].concat());
        let left = run.send("key space\nwait 1000\nkey p").state();
        assert!(left["score"].as_u64() > Some(0));
        run.finish().ok();
        std::fs::remove_file(map).unwrap();

        let resumed = Run::start(kit, &[&["breakout"], &data[..]].concat()).send("wait 3000").state();
        assert_eq!((&resumed["status"], physics(&resumed)), (&json!("paused"), physics(&left)));
        let fresh = Run::start(kit, &[&["breakout", "--gravity", "easy"], &data[..]].concat()).state();
        assert_eq!((&fresh["status"], &fresh["gravity"]), (&json!("ready"), &json!("easy")));
    }
}

#[test]
fn a_map_plays_alike_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let utf16: Vec<u8> =
        "\u{FEFF}■ ■■■ ■\r\n\t雷\r\n.\r\n.\r\n...■\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let untidy = "\u{FEFF}# ### #  \r\n\t@\r\n\r\n\r\n   #\r\n\r\n \r\n".into();
    for bytes in ["#.###.#\n.@.....\n.......\n.......\n...#...".into(), untidy, utf16] {
        let mut run = start(PANEL, &["--map", &file(folder.path(), "map.txt", bytes)]);
        assert_eq!(run.print("dot"), "5d20000008000000080c");
    }
}

#[test]
fn a_bad_map_is_refused_with_its_name_and_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    for (bytes, message) in [
        (b"\r\n. .\r\n".to_vec(), "map.txt: the map is empty"),
        (vec![b'#'; 49], "map.txt: line 1 has 49 columns. A map has at most 48 columns by 24 rows."),
        (b"#\n".repeat(25), "map.txt: the map has 25 rows"),
        (vec![b'\n'; 70_000], "The limit is 64 KiB"),
        (bmp([0xFF; 3]), "not UTF-8 text"),
    ] {
        scripted(PANEL, &["breakout", "--map", &file(folder.path(), "map.txt", bytes)], "").fails(2, message);
    }
    scripted(PANEL, &["breakout", "--map", "missing.txt"], "").fails(2, "missing.txt: cannot read it");
}

#[test]
fn a_theme_gives_the_ball_and_the_bar_their_pictures() {
    let folder = tempfile::tempdir().unwrap();
    let theme = ["breakout", "--theme", folder.path().to_str().unwrap()];
    file(folder.path(), "Ball.BMP", bmp([255, 0, 255]));
    scripted(SCREEN, &theme, "").fails(0, "there is no bar.bmp");
    file(folder.path(), "bar.bmp", "not a picture");
    scripted(SCREEN, &theme, "").fails(2, "bar.bmp");
    file(folder.path(), "bar.bmp", bmp([0, 255, 0]));
    let shot = Run::start(SCREEN, &theme).screenshot(&folder.path().join("shot.png"));
    assert_eq!([442, 465].map(|y| pixel(&shot, MIDDLE as usize, y)), [[255, 0, 255], [0, 255, 0]]);
}

#[test]
fn the_gravity_chosen_in_the_menu_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["breakout", "--data-dir", folder.path().to_str().unwrap()];
    let mut run = Run::start(PANEL, &arguments);
    run.send("key p").choose("Level").go_to("Gravity").send("key right").choose("Start");
    assert_eq!(run.state()["gravity"], "hard");
    run.finish().ok();
    assert_eq!(Run::start(SCREEN, &arguments).state()["gravity"], "hard");
}

#[test]
fn a_named_save_resumes_only_on_its_own_look() {
    let folder = tempfile::tempdir().unwrap();
    let data = ["--data-dir", folder.path().to_str().unwrap()];
    let mut run = start(PANEL, &data);
    let saved = run.send("key space\nwait 1500\nkey p").state();
    run.choose("Save").choose("Save").finish().ok();
    let resume = [&["breakout", "--resume", "breakout 1"], &data[..]].concat();
    scripted(SCREEN, &resume, "").fails(2, "does not suit this kit");
    assert_eq!(physics(&Run::start(PANEL, &resume).state()), physics(&saved));
}

#[test]
fn giving_up_takes_the_menu_so_that_a_stray_tap_cannot() {
    let mut run = start(SCREEN, &[]);
    assert!(!run.send(&serve(SCREEN)).state()["buttons"].to_string().contains("Give up"));
    assert_eq!(run.choose("Menu").choose("Give up").choose("Give up").state()["status"], "lost");
}
