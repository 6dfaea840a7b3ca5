//! What differs from one mock kit to another.

use crate::common::scripted;

#[test]
fn the_games_play_on_the_imx6q_as_on_the_achro_em() {
    let script =
        "press 2\npress 1\nwait 700\npress 5\nwait 300\nprint state\nprint dot\nprint lcd\nprint fnd\nprint led";
    for game in ["snake", "mines", "breakout"] {
        let play = |kit| scripted(kit, &[game, "--seed", "1"], script).ok();
        assert_eq!(play("achro-imx6q"), play("achro-em"));
    }
}

#[test]
fn a_pixel_can_be_printed_and_expected() {
    let grey = |script| scripted("achro-imx6q", &["io", "led", "1"], script);
    assert_eq!(grey("expect pixel 1023 599 5A5A5A\nprint pixel 0 0").ok(), "5a5a5a\n");
    grey("expect pixel 1 2 000000").fails(1, "expected pixel 1 2 000000, but it is 5a5a5a");
    grey("print pixel 1024 0").fails(2, "1024x600");
    scripted("achro-em", &["snake"], "print pixel 0 0").fails(2, "has no screen");
}
