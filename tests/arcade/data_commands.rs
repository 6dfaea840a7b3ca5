//! `achro scores` and `achro saves`, on a copy of the version 1 sample.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

const ACHRO: &str = env!("CARGO_BIN_EXE_achro");

fn sample() -> TempDir {
    let dir = tempdir().unwrap();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/store-v1")).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), dir.path().join(file.file_name())).unwrap();
    }
    dir
}

/// The exit status, standard output and standard error.
fn outcome(command: &mut Command) -> (i32, String, String) {
    let output = command.env_remove("RUST_LOG").output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn achro(dir: &TempDir, args: &[&str]) -> (i32, String, String) {
    outcome(Command::new(ACHRO).arg("--data-dir").arg(dir.path()).args(args))
}

#[track_caller]
fn succeeds(dir: &TempDir, args: &[&str]) -> String {
    let (status, out, err) = achro(dir, args);
    assert_eq!((status, err.as_str()), (0, ""));
    out
}

#[track_caller]
fn assert_fails((status, out, err): (i32, String, String), wanted: i32, cause: &str) {
    assert_eq!((status, out.as_str(), err.lines().count()), (wanted, "", 1), "{err}");
    assert!(err.contains(cause), "{err}");
}

fn names(dir: &TempDir) -> Value {
    let saves: Vec<Value> = serde_json::from_str(&succeeds(dir, &["saves", "--json", "--game", "sample"])).unwrap();
    saves.iter().map(|save| save["name"].clone()).collect()
}

#[test]
fn scores_are_shown_as_text_and_as_json() {
    let dir = sample();
    assert!(succeeds(&dir, &["scores"]).starts_with("mines, expert\n   1.   98.3 s\n   2.  120.0 s\n\nsnake, 7x10\n"));
    let tables: Value = serde_json::from_str(&succeeds(&dir, &["scores", "--json"])).unwrap();
    assert_eq!(tables[0]["best"][0], json!({"millis": 98_350}));
    assert_eq!(tables[3], json!({"game": "breakout", "table": "normal", "best": [{"score": 1200}]}));
}

#[test]
fn an_empty_folder_stays_empty() {
    let dir = tempdir().unwrap();
    assert_eq!(succeeds(&dir, &["scores"]), "No scores yet.\n");
    assert_eq!(succeeds(&dir, &["scores", "--json"]), "[]\n");
    assert_eq!(succeeds(&dir, &["saves"]), "No saved games.\n");
    assert_fails(achro(&dir, &["saves", "keep", "a"]), 2, "no unfinished game");
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 0);
}

#[test]
fn a_save_is_kept_renamed_and_deleted() {
    let dir = sample();
    succeeds(&dir, &["saves", "keep", "../\x1b[2J", "--game", "sample"]);
    assert!(succeeds(&dir, &["saves"]).contains(r#""../\u{1b}[2J""#));
    succeeds(&dir, &["saves", "rename", "../\x1b[2J", "later"]);
    assert_eq!(names(&dir), json!(["점심/lunch", null, "later"]));
    succeeds(&dir, &["saves", "delete", "점심/lunch"]);
    assert_eq!(names(&dir), json!([null, "later"]));
}

#[test]
fn wrong_names_change_nothing() {
    let dir = sample();
    succeeds(&dir, &["saves", "keep", "a", "--game", "sample"]);
    assert_fails(achro(&dir, &["saves", "keep", "a", "--game", "sample"]), 2, "already");
    assert_fails(achro(&dir, &["saves", "rename", "a", "점심/lunch"]), 2, "already");
    assert_fails(achro(&dir, &["saves", "rename", "a", " "]), 2, "1 to 100");
    assert_fails(achro(&dir, &["saves", "delete", "A"]), 2, "no save named \"A\"");
    assert_eq!(names(&dir), json!(["점심/lunch", null, "a"]));
}

#[test]
fn a_name_that_two_games_share_needs_the_game() {
    let dir = tempdir().unwrap();
    let entries = ["other", "sample"].map(|game| json!({"game": game, "name": "a", "summary": "", "state": 0}));
    fs::write(dir.path().join("saves.json"), json!({"version": 1, "entries": entries}).to_string()).unwrap();
    assert_fails(achro(&dir, &["saves", "delete", "a"]), 2, "--game other or --game sample");
    succeeds(&dir, &["saves", "delete", "a", "--game", "other"]);
    assert_eq!(names(&dir), json!(["a"]));
}

#[test]
fn a_newer_file_is_not_shown_as_empty() {
    let dir = tempdir().unwrap();
    fs::write(dir.path().join("scores.json"), r#"{"version": 2}"#).unwrap();
    assert_fails(achro(&dir, &["scores"]), 1, "scores.json: written by a newer achro");
}

#[test]
fn a_disk_that_takes_no_more_keeps_the_old_file() {
    let dir = sample();
    let full_disk = r#"trap '' XFSZ; ulimit -f 0; exec "$0" --data-dir "$1" saves delete 점심/lunch"#;
    assert_fails(outcome(Command::new("sh").args(["-c", full_disk, ACHRO]).arg(dir.path())), 1, "saves.json");
    assert_eq!(names(&dir), json!(["점심/lunch", null]));
    assert!(!dir.path().join("saves.tmp").exists());
}

#[test]
fn the_folder_comes_from_the_environment() {
    let home = tempdir().unwrap();
    fs::rename(sample().keep(), home.path().join("achro")).unwrap();
    let scores = || {
        let mut command = Command::new(ACHRO);
        command.arg("scores").env_remove("HOME").env_remove("XDG_DATA_HOME");
        command
    };
    assert!(outcome(scores().env("XDG_DATA_HOME", home.path())).1.contains("98.3 s"));
    assert_fails(outcome(&mut scores()), 2, "--data-dir");
}

#[test]
fn a_delete_that_fails_on_a_held_lock_does_not_happen_later() {
    let dir = sample();
    let lock = fs::File::open(&dir).unwrap();
    lock.lock().unwrap();
    let mut command = Command::new(ACHRO);
    command.arg("--data-dir").arg(dir.path()).args(["saves", "delete", "점심/lunch"]).env_remove("RUST_LOG");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    // The lock is free again from the warning on, while the program is still leaving.
    let mut warning = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut warning).unwrap();
    lock.unlock().unwrap();
    assert!(warning.contains("locked") && child.wait().unwrap().code() == Some(1), "{warning}");
    assert_eq!(names(&dir), json!(["점심/lunch", null]));
}
