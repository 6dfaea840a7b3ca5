//! What scripts cannot reach: other screen sizes, and damaged saves.

use std::time::Duration;

use achro_devices::TouchEvent;
use achro_devices::draw::{Canvas, Point, Size};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Mines, Skin};
use crate::arcade::game::{Control, DisplayKind, Frame, Game, GameAction, Input, Repaint, RestoreError, Status};
use crate::random::Random;
use crate::ui::Layout;

fn game(display: DisplayKind, [columns, rows, mines]: [u32; 3]) -> Mines {
    let mut game = Mines::new(display, Skin::default());
    game.set("level", "custom");
    for (key, value) in [("columns", columns), ("rows", rows), ("mines", mines)] {
        game.set(key, &value.to_string());
    }
    game.start(1, false, Duration::ZERO);
    game
}

fn draw(game: &mut Mines, canvas: &mut Canvas, repaint: Repaint, now: Duration) {
    canvas.clipped_to(Layout::of(canvas.size()).stage, |canvas| game.draw(canvas, Frame::new(repaint, now)));
}

/// A key, a button or a whole stroke.
fn any_input(random: &mut Random, screen: Size) -> Vec<Input> {
    use {Control::*, GameAction::*};
    let mut point =
        || Point::new(random.below(screen.width as usize) as i32, random.below(screen.height as usize) as i32);
    let (start, at) = (point(), point());
    let stroke = |gesture| [TouchEvent::Down(start), gesture, TouchEvent::Up(at)].map(Input::Touch).to_vec();
    match random.below(7) {
        0 => vec![Input::Key([Up, Down, Left, Right, Select, Flag][random.below(6)])],
        1 => vec![Input::Action([Hint, Hint, Zoom, SwapTool][random.below(4)])],
        2 => stroke(TouchEvent::Move(at)),
        3 => stroke(TouchEvent::Hold(start)),
        4 => stroke(TouchEvent::Cancel),
        _ => stroke(TouchEvent::Tap(start)),
    }
}

#[test]
fn painting_changes_gives_the_same_picture_as_painting_all() {
    let cases =
        [(480, 272, [30, 16, 40]), (480, 272, [4, 4, 3]), (640, 480, [255, 255, 7000]), (1024, 600, [4, 99, 50])];
    for (width, height, field) in cases {
        let (mut game, mut random, mut now) = (game(DisplayKind::Screen, field), Random::new(7), Duration::ZERO);
        let mut canvas = Canvas::new(Size::new(width, height));
        draw(&mut game, &mut canvas, Repaint::All, now);
        for _ in 0..60 {
            for input in any_input(&mut random, canvas.size()) {
                game.input(input, now);
                draw(&mut game, &mut canvas, Repaint::Changes, now);
                now += Duration::from_millis(random.below(300) as u64);
                draw(&mut game, &mut canvas, Repaint::Changes, now);
                assert!(game.deadline(now).is_none_or(|deadline| deadline > now));
                let mut whole = Canvas::new(canvas.size());
                draw(&mut game, &mut whole, Repaint::All, now);
                assert!(canvas.to_picture() == whole.to_picture(), "{width}x{height}, {field:?}, after {input:?}");
            }
            if game.status().is_over() && random.below(3) == 0 {
                game.start(random.seed(), false, now);
            }
        }
    }
}

#[test]
fn cells_scale_with_the_screen() {
    let sizes = [(480, 272, 22), (800, 480, 40), (1024, 600, 50), (1920, 1080, 90)];
    for (width, height, cell) in sizes {
        for (field, can_zoom) in [([17, 11, 10], false), ([255, 255, 10], false), ([30, 16, 99], true)] {
            let mut game = game(DisplayKind::Screen, field);
            draw(&mut game, &mut Canvas::new(Size::new(width, height)), Repaint::All, Duration::ZERO);
            assert_eq!(game.buttons().iter().any(|button| button.action == GameAction::Zoom), can_zoom);
            game.input(Input::Action(GameAction::Zoom), Duration::ZERO);
            assert_eq!(game.state()["grid"]["cell"], cell, "{width}x{height}, {field:?}");
        }
    }
}

#[test]
fn nothing_is_due_on_the_screen_before_the_first_tap() {
    assert_eq!(game(DisplayKind::Screen, [17, 11, 10]).deadline(Duration::ZERO), None);
}

#[test]
fn wrong_settings_are_ignored_and_mines_are_kept_within_the_field() {
    let mut game = game(DisplayKind::Panel, [4, 4, 50]);
    for (key, value) in [("level", "layout"), ("level", "hard"), ("rows", "3"), ("columns", "256"), ("mines", "-1")] {
        game.set(key, value);
    }
    let values: Vec<_> = game.settings().into_iter().map(|setting| setting.value).collect();
    assert_eq!((values.join(" "), game.table()), ("custom off 4 4 7".to_owned(), "4x4/7".to_owned()));
}

/// Every later release must read this.
fn first_format() -> Value {
    json!({
        "field": { "origin": "random", "mines": 2, "lost": false, "rows": ["oooo", "oooo", "oooo", "F.*."] },
        "random": { "s": [1, 2, 3, 4] }, "cursor": [3, 1], "hinted": false, "millis": 61500,
    })
}

#[test]
fn the_first_format_of_a_save_is_read_and_written() {
    let (mut game, now) = (game(DisplayKind::Panel, [9, 9, 10]), Duration::from_secs(5));
    game.restore(first_format(), now).unwrap();
    assert_eq!((game.status(), game.snapshot(now)), (Status::Playing, first_format()));
    assert_eq!(game.panel(now).lcd.lines(), ["3,1         1:01", "121|F##|---     "]);
}

proptest! {
    #[test]
    fn a_damaged_save_is_refused_or_playable(at: prop::sample::Index, symbol in "[0-9oFf*.!e-]{0,12}") {
        let mut text = first_format().to_string();
        let at = at.index(text.len());
        text.replace_range(at..=at, &symbol);
        let (mut game, now) = (game(DisplayKind::Panel, [9, 9, 10]), Duration::ZERO);
        let before = game.snapshot(now);
        match game.restore(serde_json::from_str(&text).unwrap_or_default(), now) {
            Err(error) => prop_assert_eq!((error, game.snapshot(now)), (RestoreError::Damaged, before)),
            Ok(()) => {
                game.input(Input::Action(GameAction::Hint), now);
                game.input(Input::Press(Control::Select), now);
                prop_assert!(game.panel(now).fnd <= 2);
            }
        }
    }
}
