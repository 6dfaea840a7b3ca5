//! The duel on the dot matrix, the LCD, the FND and the LEDs.

use std::time::Duration;

use achro_devices::LcdText;

use super::play::{DuelPlay, Players};
use super::rules::{DuelTile, Outcome, Player};
use crate::arcade::game::Panel;
use crate::games::mines::panel::{self, Dot, Window};
use crate::games::mines::play::Beat;

const CONTROLS: [&str; 4] = ["2:pick", "1345:move", "7:menu", "6:leave"];

pub fn show(play: &DuelPlay, window: &Window, now: Duration) -> Panel {
    let (duel, [cursor_beat, slow_beat, lcd_beat]) = (&play.duel, beats(play));
    let dot = window.dots(duel.size(), play.cursor, [cursor_beat, slow_beat], now, &|cell| match duel.tile(cell) {
        DuelTile::Covered | DuelTile::MissedMine => Dot::Lit,
        DuelTile::Number(_) | DuelTile::MissedNumber(_) => Dot::Dark,
        DuelTile::Found(_) => Dot::Blinking,
    });
    let [first, second] = duel.points().map(|points| points.min(99) as u32);
    Panel { dot, lcd: lcd(play, lcd_beat.count(now)), fnd: 100 * first + second, leds: leds(play) }
}

/// One LED for the first player's turn, and two for the second's.
pub fn leds(play: &DuelPlay) -> usize {
    if play.duel.outcome().is_some() { 0 } else { play.duel.turn().number().into() }
}

pub fn deadline(play: &DuelPlay, now: Duration) -> Option<Duration> {
    beats(play).iter().map(|beat| beat.next(now)).min()
}

fn beats(play: &DuelPlay) -> [Beat; 3] {
    panel::beats(play.pointed_at, Duration::ZERO)
}

fn lcd(play: &DuelPlay, turn: usize) -> LcdText {
    let (duel, [first, second]) = (&play.duel, play.duel.points());
    let name = |player| match (play.players, player) {
        (Players::PersonAndSolver, Player::First) => "you",
        (Players::PersonAndSolver, Player::Second) => "cpu",
        (_, Player::First) => "P1",
        (_, Player::Second) => "P2",
    };
    let top = match duel.outcome() {
        Some(Outcome::Draw) => format!("a draw {first}:{second}"),
        Some(Outcome::Won(winner)) if name(winner) == "you" => format!("you win! {first}:{second}"),
        Some(Outcome::Won(winner)) => format!("{} wins! {first}:{second}", name(winner)),
        None if duel.has_begun() || play.is_solver_to_move() => {
            panel::top_line(play.cursor, &format!("{first} : {second}"))
        }
        None => panel::top_line(play.cursor, CONTROLS[turn % CONTROLS.len()]),
    };
    let around = panel::neighbourhood(play.cursor, duel.size(), &|cell| match duel.tile(cell) {
        DuelTile::Found(Player::First) => 'A',
        DuelTile::Found(Player::Second) => 'B',
        tile => tile.symbol(),
    });
    let to_move = if duel.outcome().is_none() { format!(">{}", name(duel.turn())) } else { String::new() };
    LcdText::new(&top, &format!("{around}{to_move:>5}"))
}
