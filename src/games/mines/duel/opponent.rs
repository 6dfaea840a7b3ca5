//! The solver as a player of the duel.

use super::rules::{Duel, DuelTile};
use crate::games::mines::grid::{Cell, Size};
use crate::games::mines::solver::{self, Effort, Position};
use crate::random::Random;

/// A blank cell opens an area, whose numbers give about this many mines away.
const COST_OF_A_BLANK: f64 = 2.0;

/// What a player sees of a duel under way, which is all that the solver is given.
pub struct View {
    size: Size,
    mines: usize,
    tiles: Vec<DuelTile>,
}

impl View {
    pub fn of(duel: &Duel) -> Self {
        Self {
            size: duel.size(),
            mines: duel.mines(),
            tiles: duel.size().cells().map(|cell| duel.tile(cell)).collect(),
        }
    }

    /// The covered cell that is most likely a mine and least likely a blank. Chance decides between equals.
    pub fn best_pick(&self, random: &mut Random) -> Option<Cell> {
        let (size, chances) = (self.size, self.chances());
        let (mut best, mut best_value) = (Vec::new(), f64::MIN);
        for cell in size.cells().filter(|&cell| self.tiles[size.index(cell)] == DuelTile::Covered) {
            let mine = chances[size.index(cell)];
            let blank = size.around(cell).fold(1.0 - mine, |blank, other| blank * (1.0 - chances[size.index(other)]));
            let value = mine - COST_OF_A_BLANK * blank;
            if value > best_value + 1e-9 {
                (best, best_value) = (Vec::new(), value);
            }
            if value > best_value - 1e-9 {
                best.push(cell);
            }
        }
        best.get(random.below(best.len())).copied()
    }

    /// Each cell's chance of being a mine.
    fn chances(&self) -> Vec<f64> {
        let (mut numbers, mut found) = (Vec::new(), Vec::new());
        for (cell, tile) in self.size.cells().zip(&self.tiles) {
            numbers.push(if let DuelTile::Number(number) = *tile { Some(number) } else { None });
            if let DuelTile::Found(_) = tile {
                found.push(cell);
            }
        }
        let position = Position::new(self.size, self.mines, numbers);
        solver::probabilities_given(&position, &found, Effort::Game).unwrap_or_else(|_| self.rough_chances(found.len()))
    }

    /// For a position that is too hard: a cell is judged by the numbers beside it, one at a time.
    fn rough_chances(&self, found: usize) -> Vec<f64> {
        let size = self.size;
        let count_around = |cell, wanted: fn(DuelTile) -> bool| {
            size.around(cell).filter(|&other| wanted(self.tiles[size.index(other)])).count() as f64
        };
        let covered = self.tiles.iter().filter(|&&tile| tile == DuelTile::Covered).count();
        let chance = |cell: Cell| {
            let mut chance = (self.mines - found) as f64 / covered as f64;
            for clue in size.around(cell) {
                if let DuelTile::Number(number) = self.tiles[size.index(clue)] {
                    let missing = f64::from(number) - count_around(clue, |tile| matches!(tile, DuelTile::Found(_)));
                    if missing == 0.0 {
                        return 0.0;
                    }
                    chance = chance.max(missing / count_around(clue, |tile| tile == DuelTile::Covered));
                }
            }
            chance
        };
        let of_tile = |(cell, tile): (Cell, &DuelTile)| match tile {
            DuelTile::Covered => chance(cell),
            DuelTile::Found(_) => 1.0,
            _ => 0.0,
        };
        size.cells().zip(&self.tiles).map(of_tile).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::DuelField;
    use super::super::rules::{Outcome, Player};
    use super::*;

    fn view(rows: &[&str]) -> View {
        View::of(&serde_json::from_value(json!({ "rows": rows, "turn": 2 })).unwrap())
    }

    #[test]
    fn it_takes_a_certain_mine_and_counts_those_that_are_found() {
        // Without the found mine, the 1 would point at 0,2 as well.
        let view = view(&["1o.o*..**"]);
        assert_eq!(view.best_pick(&mut Random::new(1)), Some(Cell::new(0, 4)));
        assert_eq!(view.rough_chances(1)[..3], [1.0, 0.0, 0.0]);
    }

    #[test]
    fn hidden_mines_do_not_change_its_pick() {
        let picks = [["o*..*", "....*"], ["o..*.", "*.*.."]].map(|rows| view(&rows).best_pick(&mut Random::new(3)));
        assert_eq!(picks[0], picks[1]);
    }

    #[test]
    fn it_beats_a_player_who_picks_at_random() {
        let mut wins = 0;
        for seed in 0..20 {
            let mut random = Random::new(seed);
            let mut duel = Duel::new(DuelField::named("small").unwrap().deal(&mut random));
            while duel.outcome().is_none() {
                let cell = match duel.turn() {
                    Player::First => duel.size().cell(random.below(duel.size().area())),
                    Player::Second => View::of(&duel).best_pick(&mut random).unwrap(),
                };
                duel.pick(cell);
            }
            wins += usize::from(duel.outcome() == Some(Outcome::Won(Player::Second)));
        }
        assert!(wins >= 19, "{wins}");
    }
}
