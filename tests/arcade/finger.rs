//! A finger does only what was meant.

use serde_json::Value;

use crate::common::{KITS, Run};

fn mines(arguments: &[&str]) -> Run {
    Run::start("gec6818", &[&["mines", "--seed", "1"], arguments].concat())
}

fn middle_of(run: &mut Run, label: &str) -> (i64, i64) {
    let state = run.state();
    let button = state["buttons"].as_array().unwrap().iter().find(|button| button["label"] == label).unwrap();
    (button["x"].as_i64().unwrap(), button["y"].as_i64().unwrap())
}

/// Taps a button and taps again beside that place. Gives the state after each tap.
fn double_tap(run: &mut Run, label: &str) -> [Value; 2] {
    let (x, y) = middle_of(run, label);
    [
        run.send(&format!("wait 400\ntap {x} {y}")).state(),
        run.send(&format!("wait 150\ntap {} {}", x + 12, y - 9)).state(),
    ]
}

#[test]
fn the_second_half_of_a_double_tap_does_nothing_in_the_new_view() {
    let mut run = mines(&["--size", "17x11", "--mines", "60"]);
    run.send("tap 620 380");
    let [resumed, after] = double_tap(run.choose("Menu"), "Resume");
    assert_eq!((&resumed["status"], &resumed), (&"playing".into(), &after));

    run.choose("Menu").choose("Save").choose("Save").choose("Save").send("type b\nkey enter").choose("Saved games");
    let [opened, after] = double_tap(&mut run, "b");
    assert_eq!((&opened["menu"]["title"], &opened), (&"b".into(), &after));

    run.send("key p\nkey p\nkey p").choose("Give up").choose("Give up");
    let [fresh, after] = double_tap(&mut run, "Again");
    assert_eq!((&fresh["hinted"], &fresh), (&false.into(), &after));

    let [level, after] = double_tap(Run::start("gec6818", &["snake"]).send("key up\nkey p"), "Level");
    assert_eq!((&level["menu"]["title"], &level), (&"Level".into(), &after));
}

#[test]
fn a_double_tap_on_a_demo_only_ends_it() {
    let mut run = Run::start("gec6818", &[]);
    assert_eq!(run.send("wait 61000\ntap 400 300\ntap 400 300").state()["game"], "launcher");
}

#[test]
fn a_later_tap_a_tap_elsewhere_and_a_repeat_in_the_same_view_all_act() {
    for (wait, lower) in [(0, 60), (320, 0)] {
        let mut run = mines(&[]);
        let (x, y) = middle_of(run.choose("Menu"), "Resume");
        let second = format!("wait {wait}\ntap {x} {}", y + lower);
        assert_eq!(run.choose("Resume").send(&second).state()["status"], "playing", "{second}");
    }
    let mut run = mines(&[]);
    let (x, y) = middle_of(run.choose("Menu").choose("Level"), "Level -");
    let stepped = run.send(&format!("tap {x} {y}\ntap {x} {y}")).state();
    assert_eq!(stepped["menu"]["items"][0]["value"], "expert");
}

#[test]
fn half_a_cell_of_movement_pans_with_either_tool_at_any_pace() {
    let strokes = [
        "down 300 200\nwait 20\nmove 230 200\nwait 20\nup",
        "down 300 200\nwait 20\nmove 280 200\nwait 20\nup",
        "down 300 200\nwait 900\nmove 230 200\nwait 20\nup",
        "down 300 200\nwait 200\nmove 292 200\nwait 200\nmove 285 200\nwait 200\nmove 270 200\nwait 20\nup",
    ];
    for tool in ["", "Dig"] {
        let mut run = mines(&["--level", "expert"]);
        run.choose("Zoom");
        if !tool.is_empty() {
            run.choose(tool);
        }
        for stroke in strokes {
            let before = run.state();
            let after = run.send(stroke).send("wait 50").state();
            assert_eq!(after["rows"], before["rows"], "{stroke}");
            assert!(after["grid"]["x"].as_i64() < before["grid"]["x"].as_i64(), "{stroke}");
        }
    }
}

#[test]
fn where_the_field_pans_a_hold_digs_only_when_the_finger_lifts() {
    let mut run = mines(&["--level", "expert"]);
    assert_eq!(
        run.choose("Zoom").choose("Dig").send("down 300 200\nwait 900\nmove 310 205\nwait 20").state()["status"],
        "ready"
    );
    assert_eq!(run.send("up\nwait 20").state()["status"], "playing");
}

#[test]
fn a_finger_that_slides_off_a_button_does_nothing_unless_it_comes_back() {
    let mut run = Run::start("gec6818", &[]);
    assert!(run.send("down 700 56\nwait 30\nmove 700 100\nwait 30\nup\nwait 40").state()["left"].is_null());
    let state = run.send("down 700 56\nwait 30\nmove 700 100\nwait 30\nmove 740 70\nwait 30\nup\nwait 40").state();
    assert_eq!(state["left"], true);
}

#[test]
fn giving_up_starting_a_level_and_deleting_are_asked_about_first() {
    for kit in KITS {
        let mut run = Run::start(kit, &["mines", "--seed", "1"]);
        let rows = run.send("key enter\nkey p").state()["rows"].clone();
        assert_eq!(run.choose("Give up").state()["menu"]["title"], "Give up?");
        assert_eq!(
            run.choose("Keep playing").choose("Level").choose("Start").state()["menu"]["title"],
            "End this game?"
        );
        run.send("key n\nkey p").choose("Save").choose("Save").choose("Saved games").choose("mines 1");
        assert_eq!(run.choose("Delete").state()["menu"]["title"], "Delete it?");
        assert_eq!(run.choose("Keep it").state()["rows"], rows);
        assert_eq!(run.choose("Delete").send("key y").state()["menu"]["title"], "No saves yet");
        assert_eq!(run.send("key p").choose("Level").choose("Start").choose("New game").state()["status"], "ready");
    }
}

#[test]
fn a_finger_that_has_gone_two_cells_digs_nothing() {
    let mut run = mines(&["--level", "expert"]);
    assert_eq!(run.send("down 300 200\nwait 20\nmove 358 200\nwait 20\nup\nwait 20").state()["status"], "ready");
    run.choose("Dig").send("down 300 200\nwait 400\nmove 340 200\nwait 400\nmove 420 200\nwait 20\nup\nwait 20");
    assert_eq!(run.state()["status"], "ready");
    assert_eq!(run.send("down 300 200\nwait 400\nmove 330 200\nwait 20\nup\nwait 20").state()["status"], "playing");
}
