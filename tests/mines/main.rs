//! `achro mines`, played through scripts. This file has what holds on both kits.
#![cfg(feature = "sim")]

#[path = "../common/mod.rs"]
mod common;
mod duel;
mod panel;
mod player;
mod prompt;
mod screen;
mod theme;

use common::{Finished, KITS, achro, scripted};
use player::{Folder, OPENED, Player};
use serde_json::{Value, json};

/// The field that `achro deal` gives, as rows.
fn dealt(arguments: &[&str]) -> Vec<String> {
    let printed = Finished::from(achro(&["deal", "--rows"]).args(arguments).output().unwrap()).ok();
    printed.lines().map(str::to_owned).collect()
}

#[test]
fn a_game_is_won_and_played_again() {
    for kit in KITS {
        let mut player = Player::on_layout(kit, &[]);
        assert_eq!((player.status(), player.rows()), ("ready".into(), ["#####"; 5].join(" ")));
        assert_eq!((player.open(2, 2).status(), player.rows()), ("playing".into(), OPENED.into()));
        player.flag(0, 0).open(0, 1).open(4, 3);
        assert_eq!((player.status(), player.rows()), ("won".into(), "F2*10 12110 00000 01121 01*2*".into()));
        player.again();
        assert_eq!((player.status(), player.open(2, 2).rows()), ("ready".into(), OPENED.into()));
        player.run.finish().ok();
    }
}

#[test]
fn a_mine_loses_and_shows_the_whole_field() {
    for kit in KITS {
        let mut player = Player::on_layout(kit, &[]);
        player.open(2, 2).flag(0, 0).flag(0, 1).open(4, 2);
        assert_eq!((player.status(), player.rows()), ("lost".into(), "FF*10 12110 00000 01121 01*2*".into()));
        assert!(player.flag(4, 4).rows().ends_with("*2*"));
    }
}

#[test]
fn flags_toggle_protect_their_cell_and_stop_an_opening() {
    for kit in KITS {
        let mut player = Player::on_layout(kit, &[]);
        assert_eq!(player.flag(2, 0).open(2, 0).status(), "ready");
        assert_eq!(player.open(2, 2).rows(), "###10 12110 F0000 01121 01###");
        assert_eq!(player.run.state()["mines_left"], 3);
        assert_eq!(player.flag(2, 0).open(2, 0).rows(), OPENED);
    }
}

#[test]
fn a_chord_needs_its_flags_and_trusts_them() {
    for kit in KITS {
        let mut player = Player::on_layout(kit, &[]);
        assert_eq!(player.open(2, 2).open(1, 0).rows(), OPENED);
        assert!(player.flag(0, 0).open(1, 0).rows().starts_with("F2#10"));
        assert_eq!(player.flag(4, 3).open(3, 4).status(), "lost");
    }
}

#[test]
fn giving_up_loses_once_the_game_has_begun() {
    for kit in KITS {
        let mut player = Player::on_layout(kit, &[]);
        assert!(!player.run.send("key p").print("state").contains("Give up"));
        player.run.send("key p");
        player.open(2, 2).command("Give up");
        assert_eq!((player.status(), player.rows()), ("lost".into(), "*2*10 12110 00000 01121 01*2*".into()));
    }
}

#[test]
fn each_level_has_its_size_and_each_kit_its_default() {
    let cases: [(&str, &[&str], _); 7] = [
        ("achro-em", &[], (7, 10, 10)),
        ("gec6818", &[], (17, 11, 10)),
        ("gec6818", &["--level", "beginner"], (9, 9, 10)),
        ("gec6818", &["--level", "intermediate"], (16, 16, 40)),
        ("achro-em", &["--level", "expert"], (30, 16, 99)),
        ("achro-em", &["--level", "classroom"], (8, 8, 10)),
        ("gec6818", &["--size", "4x5", "--mines", "11"], (4, 5, 11)),
    ];
    for (kit, arguments, wanted) in cases {
        assert_eq!(Player::new(kit, arguments).shape(), wanted);
    }
}

#[test]
fn a_seed_lays_the_field_that_deal_prints() {
    for (kit, no_guess) in [("achro-em", &[][..]), ("gec6818", &["--no-guess"])] {
        let arguments = [&["--level", "beginner", "--seed", "5"], no_guess].concat();
        let mut player = Player::new(kit, &arguments);
        player.open(3, 4).command("Give up");
        let mines = player.rows().replace(|symbol: char| symbol.is_ascii_digit(), ".");
        assert_eq!(mines, dealt(&[&arguments[..], &["--at", "3,4"]].concat()).join(" "));
    }
}

#[test]
fn a_custom_field_is_chosen_in_the_menu_and_remembered() {
    for kit in KITS {
        let folder = Folder::new();
        let mut player = Player::new(kit, &["--data-dir", &folder.path("data")]);
        let on_screen = player.on_screen();
        let run = player.command("Level");
        let level = if on_screen { "Level +" } else { "Level" };
        while run.state()["menu"]["items"][0]["value"] != "custom" {
            run.choose(level);
        }
        for setting in ["Columns", "Mines", "Mines", "No-guess"] {
            run.choose(&if on_screen { format!("{setting} +") } else { setting.to_owned() });
        }
        run.choose("Start");
        assert_eq!(player.shape(), (13, 10, 20));
        player.run.finish().ok();
        let mut player = Player::new(kit, &["--data-dir", &folder.path("data")]);
        assert_eq!(player.shape(), (13, 10, 20));
        assert_eq!(player.command("Level").state()["menu"]["items"][1]["value"], "on");
    }
}

#[test]
fn hints_finish_a_no_guess_field_and_set_no_record() {
    for kit in KITS {
        let folder = Folder::new();
        let arguments = ["--level", "beginner", "--no-guess", "--seed", "2", "--data-dir", &folder.path("data")];
        let mut player = Player::new(kit, &arguments);
        while matches!(&*player.status(), "ready" | "playing") {
            let hint = player.command("Hint").state()["hint"].clone();
            player.open(hint[0].as_i64().unwrap(), hint[1].as_i64().unwrap());
        }
        assert_eq!(player.status(), "won");
        player.run.finish().ok();
        assert_eq!(folder.list("scores"), json!([]));
    }
}

#[test]
fn a_win_sets_a_record_timed_from_the_first_opening_without_pauses() {
    for (no_guess, table) in [(&[][..], "beginner"), (&["--no-guess"], "beginner no-guess")] {
        let folder = Folder::new();
        let field = [&["--level", "beginner", "--seed", "5"], no_guess].concat();
        let mut player = Player::new("gec6818", &[&field[..], &["--data-dir", &folder.path("data")]].concat());
        player.run.send("wait 9000");
        player.open(4, 4).run.send("wait 3000\nkey p\nwait 60000\nkey p");
        let mut taps = 0;
        for (row, line) in (0..).zip(dealt(&[&field[..], &["--at", "4,4"]].concat())) {
            for (column, _) in (0..).zip(line.chars()).filter(|&(_, symbol)| symbol == '.') {
                if player.rows().as_bytes()[(row * 10 + column) as usize] == b'#' {
                    player.open(row, column);
                    taps += 1;
                }
            }
        }
        player.run.send("wait 5000").finish().ok();
        let best = json!([{ "millis": 3000 + 120 * taps }]);
        assert_eq!(folder.list("scores"), json!([{ "game": "mines", "table": table, "best": best }]));
    }
}

#[test]
fn layouts_and_demos_set_no_record() {
    let folder = Folder::new();
    let data = ["--data-dir", &folder.path("data")];
    let mut player = Player::on_layout("gec6818", &data);
    assert_eq!(player.open(2, 2).open(0, 1).open(4, 3).status(), "won");
    player.run.finish().ok();
    for kit in KITS {
        let mut player =
            Player::new(kit, &[&data[..], &["--demo", "--no-guess", "--level", "beginner", "--seed", "1"]].concat());
        assert_eq!(player.run.send("wait 2000").state()["status"], "playing");
        assert_eq!(player.run.send("wait 60000").state()["status"], "won");
        player.run.finish().ok();
    }
    assert_eq!((folder.list("scores"), folder.list("saves")), (json!([]), json!([])));
}

#[test]
fn an_unfinished_game_goes_on_even_on_the_other_kit() {
    let folder = Folder::new();
    let data = ["--data-dir", &folder.path("data")];
    let mut player = Player::on_layout("gec6818", &data);
    player.open(2, 2).flag(0, 0).run.send("wait 61000").finish().ok();
    assert_eq!(folder.list("saves")[0]["summary"], "layout, mines 3, time 1:01");

    assert_eq!(Player::new("gec6818", &[&data[..], &["--seed", "1"]].concat()).status(), "ready");
    assert_eq!(Player::new("gec6818", &[&data[..], &["--level", "wide"]].concat()).status(), "ready");
    let mut player = Player::new("achro-em", &data);
    assert_eq!(player.rows(), OPENED.replacen('#', "F", 1));
    assert!(player.run.print("lcd").contains("1:01"));
    assert_eq!(player.open(0, 1).open(4, 3).status(), "won");
    player.run.finish().ok();
    assert_eq!(folder.list("saves"), json!([]));
}

#[test]
fn a_named_save_keeps_that_it_was_hinted() {
    let folder = Folder::new();
    let data = ["--data-dir", &folder.path("data")];
    let mut player = Player::new("gec6818", &[&data[..], &["--level", "expert", "--seed", "1"]].concat());
    player.open(3, 3).command("Hint");
    let rows = player.rows();
    player.run.finish().ok();
    Finished::from(achro(&["saves", "keep", "lunch"]).args(data).output().unwrap()).ok();

    let mut player = Player::new("gec6818", &[&data[..], &["--resume", "lunch"]].concat());
    assert_eq!((player.rows(), &player.run.state()["hinted"]), (rows, &Value::Bool(true)));
    player.command("Give up").choose("Again");
    assert_eq!((player.shape(), &player.run.state()["hinted"]), ((17, 11, 10), &Value::Bool(false)));
}

#[test]
fn wrong_calls_say_what_is_wrong() {
    let folder = Folder::new();
    let ragged = folder.write("ragged.txt", "..*\n..\n");
    let cases: [(&[&str], _); 7] = [
        (&["--size", "4x4", "--mines", "8"], "at most 7"),
        (&["--size", "256x4", "--mines", "8"], "4x4 to 255x255"),
        (&["--layout", &ragged], "ragged.txt: line 2"),
        (&["--layout", &ragged, "--level", "wide"], "cannot be used with"),
        (&["--resume", "lunch"], "\"lunch\" does not exist"),
        (&["--theme", &folder.path("none")], "Give a folder of pictures"),
        (&["--prompt"], "Leave out --script"),
    ];
    for (arguments, message) in cases {
        scripted("gec6818", &[&["mines"], arguments].concat(), "").fails(2, message);
    }
}
