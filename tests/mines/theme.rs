//! `--theme`. Each picture is one colour, so that a screenshot tells which is shown.

use crate::common::scripted;
use crate::player::{Folder, OPENED, Player};

const CELLS: [&str; 11] =
    ["0.bmp", "1.BMP", "2.bmp", "3.bmp", "4.bmp", "5.bmp", "6.bmp", "7.bmp", "8.bmp", "Initial.bmp", "MINES.bmp"];
const EXTRAS: [&str; 5] = ["flag.bmp", "start.bmp", "victory.bmp", "FAIL.bmp", "gameover.bmp"];

fn color(name: &str) -> [u8; 3] {
    [200, 15 * CELLS.iter().chain(&EXTRAS).position(|known| *known == name).unwrap() as u8, 7]
}

/// A 24-bit BMP with the OS/2 header. `side` is a multiple of 4, so rows need no padding.
fn bmp(side: u16, [red, green, blue]: [u8; 3]) -> Vec<u8> {
    let pixels = [blue, green, red].repeat(usize::from(side).pow(2));
    let lengths = [26 + pixels.len() as u32, 0, 26, 12].map(u32::to_le_bytes).concat();
    [&b"BM"[..], &lengths, &[side, side, 1, 24].map(u16::to_le_bytes).concat(), &pixels].concat()
}

fn theme(names: &[&str]) -> Folder {
    let folder = Folder::new();
    for name in names {
        folder.write(name, bmp(if EXTRAS[1..].contains(name) { 400 } else { 28 }, color(name)));
    }
    folder
}

fn shows(player: &mut Player, name: &str) -> bool {
    player.shot().part(330, 210, 20, 20).is_all(color(name))
}

#[test]
fn pictures_are_found_in_any_case_and_fill_their_cells() {
    let folder = theme(&[&CELLS[..], &EXTRAS[..1]].concat());
    let mut player = Player::on_layout("gec6818", &["--theme", &folder.path("")]);
    let cells = player.open(2, 2).flag(0, 0).cells([(2, 2), (1, 0), (1, 1), (0, 1), (0, 0)]);
    for (cell, name) in cells.iter().zip(["0.bmp", "1.BMP", "2.bmp", "Initial.bmp", "flag.bmp"]) {
        assert!(cell.is_all(color(name)), "{name}");
    }
    let [exploded, mine] = player.open(4, 2).cells([(4, 2), (4, 4)]);
    assert!(mine.is_all(color("MINES.bmp")) && exploded != mine);
    player.run.finish().ok();
}

#[test]
fn a_missing_cell_picture_is_warned_of_and_built_in() {
    let folder = theme(&CELLS[2..]);
    let mut player = Player::on_layout("gec6818", &["--theme", &folder.path("")]);
    let [one, two] = player.open(2, 2).cells([(1, 0), (1, 1)]);
    assert!(two.is_all(color("2.bmp")) && [one] == Player::on_layout("gec6818", &[]).open(2, 2).cells([(1, 0)]));
    let finished = player.run.finish();
    assert_eq!(finished.stderr.lines().count(), 1);
    finished.fails(0, "has no 0.bmp, 1.bmp.");
}

#[test]
fn a_picture_may_be_a_png_or_a_jpeg() {
    let folder = theme(&CELLS[2..]);
    let (mut png, mut jpeg) = (Vec::new(), Vec::new());
    png::Encoder::new(&mut png, 1, 1).write_header().unwrap().write_image_data(&[60]).unwrap();
    jpeg_encoder::Encoder::new(&mut jpeg, 100).encode(&[90], 1, 1, jpeg_encoder::ColorType::Luma).unwrap();
    folder.write("0.png", png);
    folder.write("1.JPG", jpeg);
    let mut player = Player::on_layout("gec6818", &["--theme", &folder.path("")]);
    let [zero, one] = player.open(2, 2).cells([(2, 2), (1, 0)]);
    assert!(zero.is_all([60; 3]) && one.is_all([90; 3]));
    player.run.finish().ok();
}

#[test]
fn each_picture_that_is_not_used_is_mentioned() {
    let folder = theme(&CELLS);
    for name in ["FAIL..bmp", "start", "1.png", "holiday.bmp", "._0.bmp"] {
        folder.write(name, bmp(4, [0; 3]));
    }
    folder.write("notes.txt", "no picture");
    let warnings = scripted("gec6818", &["mines", "--theme", &folder.path("")], "").stderr;
    let expected = [
        "1.png is not used. 1.BMP is used for 1.",
        "FAIL..bmp is not used. Did you mean FAIL.bmp?",
        "holiday.bmp is not used. This game's pictures are called 0, 1, 2,",
        "start is not used. Did you mean start.bmp?",
    ];
    assert_eq!(warnings.lines().count(), expected.len(), "{warnings}");
    assert!(warnings.lines().zip(expected).all(|(line, part)| line.contains(part)), "{warnings}");
}

#[test]
fn a_broken_picture_is_named() {
    let folder = theme(&CELLS);
    folder.write("3.bmp", "not a picture");
    scripted("gec6818", &["mines", "--theme", &folder.path("")], "").fails(2, "3.bmp");
}

#[test]
fn banners_cost_no_tap_and_go_by_themselves() {
    let folder = theme(&[&CELLS[..], &EXTRAS].concat());
    let mut player = Player::on_layout("gec6818", &["--theme", &folder.path("")]);
    assert!(shows(&mut player, "start.bmp"));
    assert_eq!(player.open(2, 2).rows(), OPENED);
    assert!(shows(&mut player, "0.bmp"));
    assert!(shows(player.open(0, 1).open(4, 3), "victory.bmp"));
    player.run.send("wait 2000");
    assert!(shows(&mut player, "0.bmp"));

    player.run.choose("Again");
    assert!(shows(&mut player, "Initial.bmp") && shows(player.open(0, 0), "FAIL.bmp"));
    assert!(shows(player.open(2, 2), "0.bmp"), "a touch takes it away");
    player.run.choose("Again");
    player.open(2, 2).command("Give up");
    assert!(shows(&mut player, "gameover.bmp"));
}
