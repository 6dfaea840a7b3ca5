//! Records and saves can be found, and habits are remembered.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{KITS, Run};

/// A data folder with one file.
fn data(file: &str, entries: Value) -> TempDir {
    let data = TempDir::new().unwrap();
    std::fs::write(data.path().join(file), json!({ "version": 1, "entries": entries }).to_string()).unwrap();
    data
}

fn start(kit: &str, arguments: &[&str], data: &TempDir) -> Run {
    Run::start(kit, &[arguments, &["--data-dir", data.path().to_str().unwrap()]].concat())
}

/// Opens an entry of the launcher in one step.
fn open<'a>(run: &'a mut Run, label: &str, key: &str) -> &'a mut Run {
    if run.state()["buttons"].is_array() {
        return run.choose(label);
    }
    while run.state()["selected"] != key {
        run.send("press 5");
    }
    run.send("press 2")
}

fn column(run: &mut Run, key: &str) -> Value {
    run.state()["menu"]["items"].as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn the_best_ten_of_each_level_are_shown_on_both_displays() {
    let scores: Vec<_> = (1..=10).rev().map(|place| place * 100).collect();
    let data = data(
        "scores.json",
        json!([
            { "game": "snake", "table": "7x10 normal", "unit": "score", "best": scores },
            { "game": "mines", "table": "expert", "unit": "millis", "best": [98_350] },
        ]),
    );
    for kit in KITS {
        let mut run = start(kit, &[], &data);
        assert_eq!(column(open(&mut run, "Records", "records"), "game"), json!(["snake", "mines", null]));
        let shown = column(run.choose("7x10 normal"), "value");
        assert!(
            scores
                .iter()
                .zip(shown.as_array().unwrap())
                .all(|(score, value)| value.as_str() == Some(&score.to_string()))
        );
        if kit == "achro-em" {
            assert_eq!(run.go_to("#10").print("lcd"), "7x10 normal     > #10: 100      ");
        }
        assert_eq!(column(run.choose("Back").choose("expert"), "value")[0], "98.3 s");
    }
    let mut run = start("achro-em", &[], &data);
    run.send("expect fnd 1000\nexpect lcd \"7x10 normal\" within 2100\nexpect lcd \"best 1000\" within 2100")
        .finish()
        .ok();
}

#[test]
fn a_result_says_which_place_it_took() {
    let data =
        data("scores.json", json!([{ "game": "mines", "table": "4x4/0", "unit": "millis", "best": [0, 0, 900] }]));
    let mut run = start("achro-em", &["mines", "--size", "4x4", "--mines", "0"], &data);
    assert_eq!(run.send("press 2\nexpect lcd \"#3, best 0.0 s\" within 5000").state()["place"], 3);
    assert_eq!(run.send("press 7").choose("Records").choose("4x4/0").state()["menu"]["cursor"], 2);
}

#[test]
fn each_save_names_its_game_and_names_in_any_script_differ_on_the_lcd() {
    let names = ["before the long lunch 1", "before the long lunch 2", "점심", "저녁", "午饭", "晚饭"];
    let save = |(index, name): (usize, &&str)| json!({ "game": (["snake", "mines"][index % 2]), "name": name, "summary": "", "state": index });
    let data = data("saves.json", names.iter().enumerate().map(save).collect());
    let mut run = start("achro-em", &[], &data);
    open(&mut run, "Saved games", "saves");
    let shown = names.map(|name| run.go_to(name).print("lcd"));
    assert_eq!(
        shown[..3],
        ["snake        1/7> befo.. lunch 1", "minesweeper  2/7> befo.. lunch 2", "snake        3/7> JeomSim       "]
    );
    assert!((0..6).all(|one| (0..one).all(|other| shown[one][16..] != shown[other][16..])));
    run.go_to(names[0])
        .send("expect lcd \"before the lon\" within 2100\nexpect lcd \"g lunch 1\" within 2100")
        .finish()
        .ok();
}

#[test]
fn a_countdown_follows_a_pause_and_a_move_ends_it() {
    for game in ["snake", "breakout"] {
        let mut run = Run::start("achro-em", &[game, "--seed", "1"]);
        let resumed = run.send("key up\nkey enter\nkey p\nkey p\nexpect lcd \"get ready: 3\"").state();
        let later = run.send("wait 1400").state();
        assert_eq!(
            [&later["countdown"], &later["steps"], &later["ball"]],
            [&json!(1), &resumed["steps"], &resumed["ball"]]
        );
        assert!(run.send("key left").state()["countdown"].is_null());
    }
}

#[test]
fn the_hold_time_and_the_tool_are_remembered() {
    let data = TempDir::new().unwrap();
    start("gec6818", &[], &data)
        .choose("Settings")
        .choose("Flag hold: 300 ms")
        .choose("Flag hold: 450 ms")
        .finish()
        .ok();
    let mut run = start("gec6818", &["mines"], &data);
    assert_eq!(run.send("tap 20 20 650").state()["mines_left"], 9);
    assert_ne!(run.send("tap 340 220 550").state()["status"], "ready");
    run.send("key r\nkey y").choose("Dig").finish().ok();
    assert_eq!(start("gec6818", &["mines", "--level", "beginner"], &data).send("tap 340 220").state()["mines_left"], 9);
}

#[test]
fn the_zoom_is_remembered() {
    let data = TempDir::new().unwrap();
    start("gec6818", &["mines", "--level", "expert"], &data).choose("Zoom").send("key enter").finish().ok();
    assert_eq!(start("gec6818", &["mines"], &data).state()["grid"]["cell"], 40);
}
