use std::time::Duration;

use achro_devices::draw::{Color, RgbColor};

use super::super::Breakout;
use super::super::map::Map;
use super::*;
use crate::arcade::game::{DisplayKind, Frame, Game, Repaint};

/// Plays a demo in uneven frames, and now and then compares the picture with one that is painted afresh.
fn changes_add_up_to_a_full_repaint(size: Size, map: Option<Map>, theme: fn() -> Theme, frames: u64) -> Breakout {
    let [mut game, mut fresh] = [(); 2].map(|()| Breakout::new(DisplayKind::Screen, map.clone(), theme()));
    let (mut canvas, mut repainted) = (Canvas::new(size), Canvas::new(size));
    game.start(3, true, Duration::ZERO);
    fresh.start(3, true, Duration::ZERO);
    for frame in 0..frames {
        let now = Duration::from_millis(frame * 47);
        game.tick(now);
        game.draw(&mut canvas, Frame::new(Repaint::Changes, now));
        if frame % 41 == 0 || frame == frames - 1 {
            fresh.tick(now);
            fresh.draw(&mut repainted, Frame::new(Repaint::All, now));
            assert!(canvas.to_picture() == repainted.to_picture(), "{size:?} at {now:?}");
        }
    }
    game
}

#[test]
fn changes_add_up_from_one_map_to_the_next() {
    let game = changes_add_up_to_a_full_repaint(Size::new(480, 272), None, Theme::default, 3000);
    assert!(game.state()["map"].as_u64() > Some(1));
}

#[test]
fn changes_add_up_with_hundreds_of_small_bricks() {
    let map = Map::parse(&format!("{}\n", "abc".repeat(16)).repeat(24)).ok();
    let game = changes_add_up_to_a_full_repaint(Size::new(1024, 600), map, Theme::default, 400);
    assert!(game.state()["score"].as_u64() > Some(10));
}

#[test]
fn changes_add_up_with_a_theme_to_the_end_of_the_game() {
    let theme = || {
        let picture = sprites::prerender(Size::new(9, 7), &|canvas, area| canvas.fill(area, Color::MAGENTA));
        Theme { ball: Some(picture.clone()), bar: Some(picture) }
    };
    let game = changes_add_up_to_a_full_repaint(Size::new(800, 480), Map::parse("###").ok(), theme, 500);
    assert!(game.status().is_over());
}

#[test]
fn shards_stay_within_the_area_that_is_repainted() {
    for half in [3 * PX, 24 * PX, 200 * PX] {
        let brick = Brick { body: Body::at_rest([0, 0], [half; 2]), state: BrickState::Gone, colour: 0 };
        for burst in (0..BURST_TICKS).map(|age| Burst { brick, age }) {
            for (shard, axis) in SHARDS.into_iter().flat_map(|speed| [X, Y].map(|axis| (shard(&burst, speed), axis))) {
                // With room for rounding on the smallest screen.
                assert!(shard.centre[axis].abs() + shard.half[axis] + 2 * PX <= burst_reach(&burst).half[axis]);
            }
        }
    }
}
