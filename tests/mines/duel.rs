//! The duel, on both kits.

use serde_json::{Value, json};

use crate::common::{Finished, KITS, Run, achro, scripted};
use crate::player::{Folder, Player};

const FIVE_MINES: &str = "*.*.*\n.....\n.....\n.....\n*...*\n";

fn score(player: &mut Player) -> Value {
    let state = player.run.state();
    json!([state["turn"], state["points"], state["winner"], state["status"]])
}

/// Picks the first covered cell at each of the person's turns, to the end.
fn play_to_the_end(player: &mut Player) {
    while player.run.state()["winner"].is_null() {
        if player.run.state()["turn"] == 2 {
            player.run.send("wait 800");
            continue;
        }
        let rows = player.rows();
        let (place, width) = (rows.find('#').unwrap() as i64, rows.find(' ').unwrap() as i64 + 1);
        player.open(place / width, place % width);
    }
}

#[test]
fn two_people_take_turns_until_one_has_more_than_half() {
    for kit in KITS {
        let folder = Folder::new();
        let mut player = Player::on(kit, FIVE_MINES, &["--players", "2", "--data-dir", &folder.path("data")]);
        assert_eq!(score(&mut player), json!([1, [0, 0], null, "ready"]));
        assert_eq!(score(player.open(0, 0)), json!([1, [1, 0], null, "playing"]));
        assert_eq!(score(player.open(2, 2)), json!([2, [1, 0], null, "playing"]));
        assert_eq!(score(player.open(2, 2).open(0, 0)), json!([2, [1, 0], null, "playing"]));
        assert_eq!(player.rows(), "*#### 12121 00000 11011 #101#");
        assert_eq!(score(player.open(0, 2).open(4, 0).open(0, 1)), json!([1, [1, 2], null, "playing"]));
        assert_eq!(score(player.open(4, 4).open(0, 4)), json!([1, [3, 2], 1, "won"]));
        assert_eq!(player.run.state()["found"][1], json!([[0, 2], [4, 0]]));
        assert_eq!(score(player.again()), json!([1, [0, 0], null, "ready"]));
        assert_eq!((folder.list("scores"), folder.list("saves")), (json!([]), json!([])));
        player.run.finish().ok();
    }
}

#[test]
fn an_even_count_can_be_a_draw_and_giving_up_loses() {
    let mut player = Player::on("gec6818", "*...*\n", &["--players", "2"]);
    assert_eq!(score(player.open(0, 0).open(0, 2).open(0, 4))[2], 0);
    player.again().open(0, 0).command("Give up");
    assert_eq!(score(&mut player)[2], 2);
}

#[test]
fn each_player_s_mines_have_their_own_colour() {
    let mut player = Player::on("gec6818", FIVE_MINES, &["--players", "2"]);
    player.open(0, 0).open(0, 2).open(2, 2).open(4, 0).open(0, 1);
    let [first, also_first, second] = player.cells([(0, 0), (0, 2), (4, 0)]);
    assert!(first == also_first && first != second);
}

#[test]
fn the_panel_shows_the_points_the_turn_and_who_found_what() {
    let mut player = Player::on("achro-em", FIVE_MINES, &["--players", "2"]);
    assert_eq!(player.run.print("lcd"), "2,2       2:pick###|###|###  >P1");
    let run = player.open(0, 0).open(2, 2).open(0, 2).walk_to(1, 1);
    assert_eq!(
        [run.print("lcd"), run.print("fnd"), run.print("led")],
        ["1,1        1 : 1A#B|121|000  >P2", "0101", "c0"]
    );
    player.open(0, 4).open(4, 4).run.send("expect lcd \"P2 wins! 1:3\"").finish().ok();
}

#[test]
fn the_solver_takes_its_turns_and_a_pick_in_its_turn_is_ignored() {
    for kit in KITS {
        let mut player = Player::on(kit, FIVE_MINES, &["--versus", "solver"]);
        player.open(2, 2).run.send("key up\nkey up\nkey enter");
        assert_eq!(score(&mut player), json!([2, [0, 0], null, "playing"]));
        player.run.send("wait 5000");
        assert_eq!(score(&mut player), json!([2, [0, 3], 2, "lost"]));
    }
}

#[test]
fn the_menu_starts_a_duel_on_a_field_with_an_odd_count() {
    for (kit, shape) in [("achro-em", (7, 10, 15)), ("gec6818", (13, 9, 25))] {
        let mut player = Player::new(kit, &["--seed", "1"]);
        player.command("Duel").send("key right").choose("Start");
        assert_eq!(player.shape(), shape);
        play_to_the_end(&mut player);
        assert_ne!(player.run.state()["winner"], 0);
        assert!(player.command("Level").choose("Start").state()["turn"].is_null());
    }
}

#[test]
fn a_duel_is_paused_saved_and_resumed_even_on_the_other_kit() {
    let folder = Folder::new();
    let data = ["--data-dir", &folder.path("data")];
    let mut player = Player::on("gec6818", FIVE_MINES, &[&data[..], &["--versus", "solver"]].concat());
    player.open(0, 0).open(2, 2).command("Save").choose("Save").send("wait 9000");
    assert_eq!(score(&mut player), json!([2, [1, 0], null, "paused"]));
    player.run.finish().ok();
    assert_eq!(folder.list("saves")[0]["summary"], "duel layout solver, you 1, solver 0, goal 3");

    let prompt = |more: &[&str]| Finished::from(achro(&["mines", "--prompt"]).args(data).args(more).output().unwrap());
    prompt(&["--resume", "mines 1"]).fails(2, "is a duel");
    assert!(prompt(&[]).ok().contains("8x8"));
    for arguments in [&["--resume", "mines 1"][..], &[]] {
        let mut player = Player::new("achro-em", &[&data[..], arguments].concat());
        assert_eq!(score(&mut player), json!([2, [1, 0], null, "playing"]));
        assert_eq!(player.run.send("wait 5000").state()["winner"], 2);
    }
}

#[test]
fn the_same_option_goes_on_with_an_unfinished_duel() {
    let folder = Folder::new();
    let start = |more: &[&str]| Run::start("gec6818", &[&["mines", "--data-dir", &folder.path("data")], more].concat());
    start(&["--players", "2"]).send("key enter").finish().ok();
    assert_eq!(start(&["--players", "2"]).state()["status"], "playing");
    assert_eq!(start(&["--versus", "solver"]).state()["status"], "ready");
    assert!(start(&["--players", "1"]).state()["turn"].is_null());
}

#[test]
fn a_demo_plays_the_same_duel_on_both_kits() {
    let arguments = ["--players", "2", "--demo", "--size", "9x9", "--mines", "17", "--seed", "1"];
    let ends = KITS.map(|kit| Player::new(kit, &arguments).run.send("wait 90000").state());
    assert!(ends[0]["winner"].is_number() && ends[0]["found"] == ends[1]["found"]);
}

#[test]
fn wrong_calls_say_what_is_wrong() {
    let cases: [(&[&str], _); 5] = [
        (&["--players", "3"], "1 or 2 players"),
        (&["--versus", "me"], "solver"),
        (&["--players", "2", "--no-guess"], "Leave out --no-guess"),
        (&["--versus", "solver", "--prompt"], "Leave out --prompt"),
        (&["--players", "2", "--size", "5x5", "--mines", "0"], "at least one"),
    ];
    for (arguments, message) in cases {
        scripted("gec6818", &[&["mines"], arguments].concat(), "").fails(2, message);
    }
}
