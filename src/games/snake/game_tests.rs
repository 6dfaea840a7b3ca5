use achro_devices::draw::{self, Point};

use super::*;
use crate::arcade::game::Repaint;

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn started(display: DisplayKind, size: &str, demo: bool) -> SnakeGame {
    let mut game = SnakeGame::new(display, Size::STANDARD, Speed::NORMAL);
    game.set("size", size);
    game.start(1, demo, ms(0));
    game
}

fn saved(size: [u8; 2], body: &[[u8; 2]], food: [u8; 2]) -> Value {
    json!({"snake": {"size": size, "body": body, "food": food, "steps": 0}, "random": {"s": [1, 2, 3, 4]}, "step_ms": 400})
}

fn restored(display: DisplayKind, snapshot: Value) -> SnakeGame {
    let mut game = SnakeGame::new(display, Size::STANDARD, Speed::NORMAL);
    game.restore(snapshot, ms(0)).unwrap();
    game
}

fn dots(game: &SnakeGame, now: u64) -> [String; 10] {
    let dot = game.panel(ms(now)).dot;
    std::array::from_fn(|row| (0..7).map(|column| if dot.get(row, column) { '#' } else { '.' }).collect())
}

#[test]
fn late_wake_ups_do_not_delay_later_steps() {
    let mut game = started(DisplayKind::Screen, "7x10", false);
    assert_eq!(game.deadline(ms(0)), None);
    game.input(Input::Key(Control::Up), ms(1030));
    game.tick(ms(1499));
    assert_eq!((game.round.snake.steps(), game.deadline(ms(1499))), (2, Some(ms(1830))));
}

#[test]
fn a_restored_game_has_the_same_future() {
    let mut game = started(DisplayKind::Screen, "12x12", true);
    game.tick(ms(20_000));
    let copy = restored(DisplayKind::Panel, game.snapshot(ms(20_000)));
    assert_eq!((copy.state(), &copy.round.random, copy.table()), (game.state(), &game.round.random, game.table()));
}

#[test]
fn a_damaged_save_changes_nothing() {
    let mut game = started(DisplayKind::Panel, "7x10", false);
    let before = game.state();
    let body = [[1, 1], [2, 1], [3, 1]];
    let mut too_fast = saved([7, 10], &body, [0, 0]);
    too_fast["step_ms"] = json!(0);
    for snapshot in [Value::Null, too_fast, saved([0, 10], &body, [0, 0]), saved([7, 10], &body, [1, 1])] {
        assert_eq!(game.restore(snapshot, ms(0)), Err(RestoreError::Damaged));
        assert_eq!(game.state(), before);
    }
}

#[test]
fn a_small_field_shows_its_walls_on_the_matrix() {
    let game = restored(DisplayKind::Panel, saved([5, 5], &[[2, 2], [3, 2], [4, 2]], [0, 4]));
    let rows =
        [".......", "#######", "#....##", "#.....#", "#..#..#", "#..#..#", "#..#..#", "#######", ".......", "......."];
    assert_eq!(dots(&game, 0), rows);
}

#[test]
fn a_large_field_scrolls_and_far_food_blinks_at_the_edge() {
    let game = restored(DisplayKind::Panel, saved([40, 24], &[[1, 20], [2, 20], [3, 20]], [3, 39]));
    assert_eq!(dots(&game, 0)[..6], ["#######", ".......", "...#...", "...#...", "...#..#", "......."]);
    assert_eq!(dots(&game, 200)[4], "...#...");
}

#[test]
fn a_crashed_head_blinks_and_then_the_panel_rests() {
    let mut game = restored(DisplayKind::Panel, saved([7, 10], &[[0, 3], [1, 3], [2, 3]], [9, 0]));
    game.tick(ms(400));
    assert_eq!([400, 600, 3000].map(|now| dots(&game, now)[0].clone()), ["...#...", ".......", "...#..."]);
    assert_eq!(game.deadline(ms(3000)), None);
}

#[test]
fn repainting_only_changes_gives_the_same_picture_as_painting_all() {
    let screen = draw::Size::new(240, 136);
    let pixels = |canvas: &Canvas| -> Vec<_> {
        (0..136).flat_map(|y| (0..240).map(move |x| canvas.pixel(Point::new(x, y)))).collect()
    };
    for demo in [true, false] {
        let (mut game, mut canvas, mut now) = (started(DisplayKind::Screen, "5x6", demo), Canvas::new(screen), ms(0));
        game.draw(&mut canvas, Frame::new(Repaint::All, now));
        if !demo {
            game.input(Input::Key(Control::Left), now);
        }
        while let Some(deadline) = game.deadline(now) {
            now = deadline;
            game.tick(now);
            game.draw(&mut canvas, Frame::new(Repaint::Changes, now));
            if game.round.snake.steps() % 10 == 2 || game.status().is_over() {
                let mut whole = Canvas::new(screen);
                Screen::default().draw(&mut whole, Frame::new(Repaint::All, now), &game.round);
                assert!(pixels(&canvas) == pixels(&whole), "after {} steps", game.round.snake.steps());
            }
        }
        assert_eq!(game.status(), if demo { Status::Won } else { Status::Lost });
    }
}
