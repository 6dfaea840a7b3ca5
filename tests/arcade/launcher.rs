//! The launcher, the menus, saves, and devices that fail during play.

use crate::common::{KITS, Run, scripted};
use serde_json::{Value, json};

const GAMES: [(&str, &str); 3] = [("snake", "Snake"), ("mines", "Minesweeper"), ("breakout", "Breakout")];

fn game_and_status(run: &mut Run) -> Value {
    let state = run.state();
    json!([state["game"], state["status"]])
}

fn pause<'a>(run: &'a mut Run, kit: &str) -> &'a mut Run {
    if kit == "gec6818" { run.choose("Menu") } else { run.send("press 7") }
}

#[test]
fn every_game_is_started_played_and_left_by_switches() {
    let mut run = Run::start("achro-em", &["--seed", "1"]);
    for (name, title) in GAMES {
        run.send(&format!("expect lcd {}", title.to_lowercase()));
        assert_eq!(game_and_status(run.send("press 2")), json!([name, "ready"]));
        assert_eq!(game_and_status(run.send("press 1\npress 2")), json!([name, "playing"]));
        assert_eq!(run.send("press 6").state()["selected"], name);
        run.send("press 5");
    }
    assert_eq!(run.send("press 6").state()["left"], true);
    run.send("expect dot 00000000000000000000\nexpect fnd 0\nexpect led 0\nexpect buzzer 0");
    assert_eq!(run.print("lcd").trim(), "");
    run.finish().ok();
}

#[test]
fn every_game_is_started_played_and_left_by_a_finger() {
    let mut run = Run::start("gec6818", &["--seed", "1"]);
    for (name, title) in GAMES {
        assert_eq!(game_and_status(run.choose(title)), json!([name, "ready"]));
        run.send(if name == "snake" { "down 340 300\nmove 340 150\nup" } else { "tap 340 300" });
        assert_eq!(game_and_status(&mut run), json!([name, "playing"]));
        assert_eq!(game_and_status(run.choose("Menu")), json!([name, "paused"]));
        assert_eq!(run.choose("Leave").state()["game"], "launcher");
    }
    assert_eq!(run.choose("Exit").state()["left"], true);
    run.finish().ok();
}

#[test]
fn demos_take_turns_in_silence_and_the_input_that_ends_them_does_nothing_else() {
    let data = tempfile::tempdir().unwrap();
    let mut run = Run::start("achro-em", &["--seed", "1", "--data-dir", data.path().to_str().unwrap()]);
    assert_eq!(run.send("wait 59900").state()["game"], "launcher");
    let mut shown: Vec<_> = (0..140).map(|_| run.send("wait 1000").state()["game"].clone()).collect();
    shown.dedup();
    assert_eq!(shown[..3], GAMES.map(|(name, _)| name));
    assert!(run.written("buzzer") <= 1);
    assert_eq!(run.send("press 2").state(), json!({ "game": "launcher", "selected": "snake" }));
    run.finish().ok();
    assert_eq!(std::fs::read_dir(&data).unwrap().count(), 0);

    let mut run = Run::start("gec6818", &[]);
    assert_eq!(run.send("wait 60000").state()["demo"], true);
    assert_eq!(run.send("tap 400 300").state()["game"], "launcher");
}

#[test]
fn demos_can_be_turned_off() {
    let mut run = Run::start("gec6818", &[]);
    assert_eq!(
        run.choose("Settings").choose("Demos: on").choose("Back").send("wait 70000").state()["game"],
        "launcher"
    );
}

#[test]
fn a_pause_stops_the_game() {
    for kit in KITS {
        let mut run = Run::start(kit, &["snake", "--seed", "1"]);
        let paused = pause(run.send("key up"), kit).send("wait 30000").state();
        assert_eq!((&paused["status"], &paused["steps"]), (&json!("paused"), &json!(1)));
        assert_eq!(run.choose("Resume").send("wait 1400").state()["steps"], 1, "a moment to get ready");
        assert_eq!(run.send("wait 400").state()["steps"], 2);
    }
}

#[test]
fn every_game_can_be_given_up_from_the_menu() {
    for kit in KITS {
        for (name, _) in GAMES {
            let mut run = Run::start(kit, &[name, "--seed", "1"]);
            pause(run.send("key up\nkey enter"), kit).choose("Give up").choose("Give up");
            assert_eq!(game_and_status(&mut run), json!([name, "lost"]));
            assert_eq!(run.send("wait 1000\nkey enter").state()["status"], "ready");
            run.finish().ok();
        }
    }
}

#[test]
fn a_new_game_needs_a_long_press_or_a_yes_while_one_is_under_way() {
    let mut run = Run::start("achro-em", &["mines", "--seed", "1"]);
    assert_eq!(run.send("press 2\npress 8 560").state()["status"], "playing");
    assert!(run.send("wait 1200").print("lcd").starts_with("hold: new game"));
    assert!(!run.send("wait 400").print("lcd").contains("hold"));
    assert_eq!(run.send("press 8 600").state()["status"], "ready");
    assert_eq!(run.send("press 2\nkey r").state()["menu"]["title"], "End this game?");
    assert_eq!(run.send("key n").state()["status"], "playing");
    assert_eq!(run.send("key r\nkey y").state()["status"], "ready");
}

#[test]
fn sound_can_be_turned_off_for_good() {
    let data = tempfile::tempdir().unwrap();
    let arguments = ["snake", "--data-dir", data.path().to_str().unwrap()];
    let mut run = Run::start("achro-em", &arguments);
    run.send("press 3\nexpect buzzer 1 within 3000\nexpect buzzer 0 within 300\npress 7").choose("Sound").finish().ok();
    let mut run = Run::start("achro-em", &arguments);
    assert_eq!(run.send("press 3\nwait 3000").state()["status"], "lost");
    assert!(run.written("buzzer") <= 1);
}

#[test]
fn a_level_chosen_in_the_menu_is_kept_but_a_seed_ignores_it() {
    let data = tempfile::tempdir().unwrap();
    let start = |extra: &[&str]| {
        Run::start("gec6818", &[&["mines", "--data-dir", data.path().to_str().unwrap()], extra].concat())
    };
    let usual = start(&[]).state()["rows"].clone();
    let mut run = start(&[]);
    let chosen = run.choose("Menu").choose("Level").choose("Level -").choose("Start").state()["rows"].clone();
    run.finish().ok();
    assert_ne!(chosen, usual);
    assert_eq!(start(&[]).state()["rows"], chosen);
    assert_eq!(start(&["--seed", "1"]).state()["rows"], usual);
}

#[test]
fn a_restored_game_waits_for_the_player_and_a_finished_one_is_forgotten() {
    let data = tempfile::tempdir().unwrap();
    let arguments = ["snake", "--data-dir", data.path().to_str().unwrap()];
    scripted("achro-em", &arguments, "press 1\nwait 400").ok();
    let mut run = Run::start("achro-em", &arguments);
    let restored = run.send("wait 10000").state();
    assert_eq!((&restored["status"], &restored["steps"]), (&json!("paused"), &json!(2)));
    assert_eq!(run.send("press 1\nwait 10000").state()["status"], "lost");
    run.finish().ok();
    assert_eq!(Run::start("achro-em", &arguments).state()["status"], "ready");
}

#[test]
fn playing_again_after_a_resumed_game_keeps_its_level() {
    for (game, option, level) in
        [("snake", "--size", "12x12"), ("mines", "--level", "expert"), ("breakout", "--gravity", "hard")]
    {
        let data = tempfile::tempdir().unwrap();
        let arguments = [game, "--data-dir", data.path().to_str().unwrap(), option, level];
        scripted("gec6818", &arguments, "key up\nkey enter").ok();
        let mut run = Run::start("gec6818", &arguments[..3]);
        let menu = run
            .choose("Menu")
            .choose("Give up")
            .choose("Give up")
            .choose("Again")
            .choose("Menu")
            .choose("Level")
            .state();
        assert!(menu["menu"]["items"].as_array().unwrap().iter().any(|item| item["value"] == level), "{menu}");
    }
}

#[test]
fn an_option_that_is_no_level_resumes_a_game_that_was_played_with_it() {
    let data = tempfile::tempdir().unwrap();
    let start = |line: &str| {
        let words: Vec<_> = line.split(' ').chain(["--data-dir", data.path().to_str().unwrap()]).collect();
        Run::start("gec6818", &words)
    };
    start("snake --step-ms 900").send("key up").finish().ok();
    assert_eq!(start("snake --step-ms 900").state()["steps"], 1);
    assert_eq!(start("snake --step-ms 800").state()["status"], "ready");

    start("mines --no-guess --seed 1").send("key enter").finish().ok();
    assert_eq!(start("mines --no-guess").state()["status"], "playing");
    assert_eq!(start("mines --no-guess --level wide").state()["status"], "ready");
    start("mines --seed 1").send("key enter").finish().ok();
    assert_eq!(start("mines --no-guess").state()["status"], "ready");
}

#[test]
fn a_result_on_the_panel_shows_the_record() {
    let mut run = Run::start("achro-em", &["mines", "--size", "4x4", "--mines", "0"]);
    run.send("press 2\nexpect lcd \"you win!\"\nexpect lcd \"new record!\" within 5000\npress 2");
    run.send("press 2\nexpect lcd \"best 0.0 s\" within 5000\nexpect lcd \"2:again\" within 3000").finish().ok();
}

#[test]
fn named_saves_are_made_listed_resumed_and_deleted() {
    for kit in KITS {
        let data = tempfile::tempdir().unwrap();
        let arguments = ["mines", "--data-dir", data.path().to_str().unwrap()];
        let mut run = Run::start(kit, &[&arguments[..], &["--seed", "1"]].concat());
        let rows = run.send("key enter").state()["rows"].clone();
        pause(&mut run, kit).choose("Save").choose("Save");
        run.choose("Save").send("type \"../雷 q\"\nkey enter").choose("New game").choose("New game");
        assert_eq!(run.state()["status"], "ready");

        let listed = pause(&mut run, kit).choose("Saved games").state()["menu"]["items"].clone();
        assert_eq!([&listed[0]["label"], &listed[1]["label"]], ["mines 1", "../雷 q"]);
        run.choose("mines 1").choose("Delete").choose("Delete");
        assert_eq!(run.choose("../雷 q").choose("Resume").state()["rows"], rows);
        run.finish().ok();

        let resume = |name| [&arguments[..], &["--resume", name]].concat();
        assert_eq!(Run::start(kit, &resume("../雷 q")).state()["rows"], rows);
        scripted(kit, &resume("mines 1"), "").fails(2, "does not exist");
    }
}

#[test]
fn a_name_can_be_written_by_touch_or_by_switches() {
    let mut run = Run::start("gec6818", &["mines", "--seed", "1"]);
    run.send("tap 300 200")
        .choose("Menu")
        .choose("Save")
        .choose("h")
        .choose("o")
        .choose("Erase")
        .choose("i")
        .choose("Save");
    assert_eq!(run.send("wait 2000").choose("Saved games").state()["menu"]["items"][0]["label"], "hi");

    let mut run = Run::start("achro-em", &["mines", "--seed", "1"]);
    run.send("press 2\npress 7").choose("Save").send("press 3\npress 5\npress 1\nexpect lcd \"mines b<\"\npress 2");
    assert_eq!(run.choose("Saved games").state()["menu"]["items"][0]["label"], "mines b");
}

#[test]
fn a_touch_that_began_in_one_view_does_not_act_in_the_next() {
    let mut run = Run::start("gec6818", &["mines", "--seed", "1"]);
    assert_eq!(run.send("key p\ndown 300 200\nkey p\nwait 100\nup\nwait 100").state()["status"], "ready");
}

#[test]
fn an_unplugged_panel_pauses_the_game_until_it_is_back() {
    let mut run = Run::start("gec6818", &["snake", "--seed", "1"]);
    let paused = run.send("key up\nfail touch\nwait 20000").state();
    assert_eq!((&paused["status"], &paused["steps"]), (&json!("paused"), &json!(1)));
    assert_eq!(run.send("mend touch\nwait 5000").state()["steps"], 1);
    assert_eq!(run.send("down 340 300\nmove 200 300\nup\nwait 400").state()["body"][0], json!([3, 2]));
    assert_eq!(run.finish().stderr.lines().count(), 1);
}

#[test]
fn the_unplugged_notice_also_goes_from_under_another_menu() {
    let mut run = Run::start("gec6818", &["mines", "--seed", "1"]);
    let asked = run.send("key enter\nfail touch\nwait 100\nkey r\nmend touch\nwait 5000").state();
    assert_eq!(asked["menu"]["title"], "End this game?");
    assert_eq!(run.choose("Keep playing").state()["status"], "playing");
}

#[test]
fn a_failing_optional_device_is_dropped_with_one_warning() {
    let finished =
        scripted("achro-em", &["snake"], "fail buzzer\npress 3\nwait 3000\npress 2\npress 3\nwait 3000\nprint state");
    assert_eq!((finished.status, finished.stderr.lines().count()), (0, 1));
    assert!(finished.stderr.contains("/dev/fpga_buzzer") && finished.stdout.contains("\"lost\""));
}

#[test]
fn a_failing_essential_device_ends_the_program_and_keeps_the_game() {
    for (kit, device, path) in
        [("achro-em", "dot", "/dev/fpga_dot"), ("achro-em", "switches", "push_switch"), ("gec6818", "fb0", "/dev/fb0")]
    {
        let data = tempfile::tempdir().unwrap();
        let arguments = ["snake", "--data-dir", data.path().to_str().unwrap()];
        scripted(kit, &arguments, &format!("key up\nfail {device}\nwait 1000")).fails(1, path);
        assert_eq!(Run::start(kit, &arguments).state()["status"], "paused");
    }
}

#[test]
fn the_pause_switch_opens_the_menu_of_a_game_that_waits() {
    let data = tempfile::tempdir().unwrap();
    let arguments = ["snake", "--data-dir", data.path().to_str().unwrap()];
    scripted("achro-em", &arguments, "press 1").ok();
    assert_eq!(Run::start("achro-em", &arguments).send("press 7\nwait 9000").state()["menu"]["title"], "Paused");
}

#[test]
fn a_double_press_leaves_only_the_game() {
    let mut run = Run::start("achro-em", &[]);
    let launcher = run.state();
    assert_eq!(run.send("press 2\npress 6\npress 6\nwait 500").state(), launcher);
    assert_eq!(run.send("press 2\npress 7\npress 1\npress 2\npress 2\nwait 500").state(), launcher);
    assert_eq!(run.send("press 2\npress 6\nwait 500\npress 6").state()["left"], true);
}

#[test]
fn left_goes_through_the_whole_launcher() {
    let mut run = Run::start("achro-em", &[]);
    let seen = [(); 7].map(|()| run.send("press 3").state()["selected"].clone());
    assert_eq!(seen, ["exit", "records", "saves", "settings", "breakout", "mines", "snake"]);
}

#[test]
fn giving_up_a_duel_says_who_loses_and_leaves_nothing_to_resume() {
    let mut run = Run::start("achro-em", &["mines", "--players", "2", "--seed", "1"]);
    let asked = run.send("press 2\npress 7").choose("Give up").state();
    assert_eq!(asked["menu"]["title"], format!("P{} gives up?", asked["turn"]));
    let ended = run.choose("Give up").send("press 7").state();
    assert_ne!(ended["winner"], asked["turn"]);
    assert_eq!(ended["menu"]["items"][0]["label"], "Back");
}

#[test]
fn a_touch_moves_the_arcade_to_the_screen_of_an_imx6q() {
    let mut run = Run::start("achro-imx6q", &[]);
    assert_ne!(run.print("pixel 0 0"), "5a5a5a");
    assert!(run.state()["buttons"].is_null());
    assert_eq!(run.send("tap 200 300\ntap 200 300\nexpect lcd \"large screen\"").state()["game"], "launcher");
    assert_eq!(run.send("wait 400").choose("Minesweeper").send("press 2").state()["status"], "playing");
    run.finish().ok();

    let mut run = Run::start("achro-imx6q", &["mines", "--level", "beginner", "--seed", "1"]);
    let rows = run.send("press 2").state()["rows"].clone();
    let moved = run.send("tap 100 100").state();
    assert!(moved["rows"] == rows && moved["grid"].is_object(), "{moved}");

    // Its panel game cannot be shown there, and is kept.
    let mut run = Run::start("achro-imx6q", &["breakout"]);
    assert_eq!(run.send("press 2\ntap 100 100").state()["status"], "ready");
    assert_eq!(run.choose("Menu").choose("Saved games").state()["menu"]["items"][0]["label"], "unfinished");
}
