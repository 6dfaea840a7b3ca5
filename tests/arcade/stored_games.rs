//! Games saved in format version 1 open in every later release. Never change the sample; add another beside it.

use crate::common::{KITS, Run};
use serde_json::{Value, json};

/// The state on resuming the sample's save for this game and kit, and after playing on.
fn resumed(game: &str, kit: &str) -> Value {
    let data = tempfile::tempdir().unwrap();
    std::fs::write(data.path().join("saves.json"), include_str!("../data/games-v1/saves.json")).unwrap();
    let mut run = Run::start(kit, &[game, "--resume", kit, "--data-dir", data.path().to_str().unwrap()]);
    let state = run.state();
    assert_eq!(run.send("key down\nwait 100").state()["status"], "playing");
    run.finish().ok();
    state
}

#[test]
fn snake_resumes() {
    for kit in KITS {
        let state = resumed("snake", kit);
        assert_eq!(json!([state["body"], state["food"], state["steps"]]), json!([[[3, 0], [3, 1], [3, 2]], [7, 1], 4]));
    }
}

#[test]
fn minesweeper_resumes() {
    let panel = resumed("mines", "achro-em");
    assert_eq!(json!([panel["rows"][2], panel["rows"][7], panel["cursor"]]), json!(["##11121", "12#####", [4, 2]]));
    assert_eq!(resumed("mines", "gec6818")["rows"][1], "11111100111011100");
}

#[test]
fn breakout_resumes() {
    for (kit, bricks, ball) in [("achro-em", 14, [103.70884, 155.993311]), ("gec6818", 40, [104.927933, 239.58752])] {
        let state = resumed("breakout", kit);
        assert_eq!(json!([state["score"], state["bricks"], state["ball"]]), json!([1, bricks, ball]));
    }
}

#[test]
fn a_duel_and_a_displaced_game_resume() {
    let data = tempfile::tempdir().unwrap();
    std::fs::write(data.path().join("saves.json"), include_str!("../data/duel-v1/saves.json")).unwrap();
    let start = |more: &[&str]| {
        Run::start("achro-em", &[&["mines", "--data-dir", data.path().to_str().unwrap()], more].concat())
    };
    let duel = start(&[]).state();
    assert_eq!(json!([duel["turn"], duel["points"], duel["rows"][0]]), json!([2, [1, 1], "*2*##"]));
    start(&["--resume", "unfinished 1"]).send("press 2\nexpect lcd \"seen: no record\" within 5000").finish().ok();
}
