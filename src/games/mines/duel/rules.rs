//! The duel's rules. A mine scores a point and keeps the turn; a safe cell opens and passes it.

use serde::{Deserialize, Serialize};

use crate::games::mines::grid::{Cell, Size};
use crate::games::mines::layout::Layout;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Player {
    First,
    Second,
}

impl Player {
    pub fn other(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }

    /// 1 or 2.
    pub fn number(self) -> u8 {
        self as u8 + 1
    }
}

/// What both players see in a cell. At the end nothing is covered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DuelTile {
    Covered,
    Number(u8),
    Found(Player),
    /// A safe cell that only the end shows.
    MissedNumber(u8),
    MissedMine,
}

impl DuelTile {
    /// The cell as a script's `print state` gives it.
    pub fn symbol(self) -> char {
        match self {
            Self::Covered => '#',
            Self::Number(number) | Self::MissedNumber(number) => char::from(b'0' + number),
            Self::Found(_) | Self::MissedMine => '*',
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Won(Player),
    Draw,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Mine,
    Safe,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Cover {
    Covered,
    Open,
    Found(Player),
}

/// Its serde form is a stored format, and is checked when it is loaded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Snapshot", into = "Snapshot")]
pub struct Duel {
    layout: Layout,
    covers: Vec<Cover>,
    points: [usize; 2],
    turn: Player,
    has_begun: bool,
    gave_up: Option<Player>,
}

impl Duel {
    pub fn new(layout: Layout) -> Self {
        let covers = vec![Cover::Covered; layout.size().area()];
        Self { layout, covers, points: [0; 2], turn: Player::First, has_begun: false, gave_up: None }
    }

    /// Where the mines are. No player may look.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn size(&self) -> Size {
        self.layout.size()
    }

    pub fn mines(&self) -> usize {
        self.layout.mines()
    }

    pub fn points(&self) -> [usize; 2] {
        self.points
    }

    /// More than half of the mines.
    pub fn points_to_win(&self) -> usize {
        self.mines() / 2 + 1
    }

    pub fn mines_left(&self) -> usize {
        self.mines() - self.points[0] - self.points[1]
    }

    pub fn turn(&self) -> Player {
        self.turn
    }

    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    pub fn gave_up(&self) -> Option<Player> {
        self.gave_up
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match (self.gave_up, self.points.map(|points| points >= self.points_to_win())) {
            (Some(loser), _) => Some(Outcome::Won(loser.other())),
            (_, [true, _]) => Some(Outcome::Won(Player::First)),
            (_, [_, true]) => Some(Outcome::Won(Player::Second)),
            _ => (self.mines_left() == 0).then_some(Outcome::Draw),
        }
    }

    pub fn tile(&self, cell: Cell) -> DuelTile {
        match (self.covers[self.size().index(cell)], self.layout.number(cell)) {
            (Cover::Found(player), _) => DuelTile::Found(player),
            (Cover::Open, Some(number)) => DuelTile::Number(number),
            _ if self.outcome().is_none() => DuelTile::Covered,
            (_, Some(number)) => DuelTile::MissedNumber(number),
            (_, None) => DuelTile::MissedMine,
        }
    }

    /// Picks a cell for the player whose turn it is. Any cell but a covered one changes nothing.
    pub fn pick(&mut self, cell: Cell) -> Option<Pick> {
        if !self.size().contains(cell) || self.tile(cell) != DuelTile::Covered {
            return None;
        }
        self.has_begun = true;
        if self.layout.is_mine(cell) {
            self.covers[self.layout.size().index(cell)] = Cover::Found(self.turn);
            self.points[self.turn as usize] += 1;
            return Some(Pick::Mine);
        }
        let (size, mut pending) = (self.size(), vec![cell]);
        while let Some(cell) = pending.pop() {
            let was_covered = std::mem::replace(&mut self.covers[size.index(cell)], Cover::Open) == Cover::Covered;
            if was_covered && self.layout.number(cell) == Some(0) {
                pending.extend(size.around(cell).filter(|&other| self.covers[size.index(other)] == Cover::Covered));
            }
        }
        self.turn = self.turn.other();
        Some(Pick::Safe)
    }

    pub fn give_up(&mut self, player: Player) {
        if self.has_begun && self.outcome().is_none() {
            self.gave_up = Some(player);
        }
    }
}

/// Saves that exist must keep loading, so add to this form and never change it.
#[derive(Serialize, Deserialize)]
struct Snapshot {
    /// A safe cell is `.` covered or `o` open. A mine is `*` covered, or the number of the player who found it.
    rows: Vec<String>,
    turn: u8,
}

impl From<Duel> for Snapshot {
    fn from(duel: Duel) -> Self {
        let rows = duel.size().spell(&|cell| match duel.covers[duel.size().index(cell)] {
            Cover::Found(player) => char::from(b'0' + player.number()),
            Cover::Open => 'o',
            Cover::Covered if duel.layout.is_mine(cell) => '*',
            Cover::Covered => '.',
        });
        Self { rows, turn: duel.turn.number() }
    }
}

impl TryFrom<Snapshot> for Duel {
    type Error = &'static str;

    fn try_from(Snapshot { rows, turn }: Snapshot) -> Result<Self, Self::Error> {
        const DAMAGED: &str = "not a duel under way";
        let player = |number| [Player::First, Player::Second].into_iter().find(|player| player.number() == number);
        let size = Size::of_rows(&rows).ok_or(DAMAGED)?;
        let mut duel = Self { turn: player(turn).ok_or(DAMAGED)?, ..Self::new(Layout::empty(size)) };
        for cell in size.cells() {
            let symbol = rows[cell.row].as_bytes()[cell.column];
            let cover = match symbol {
                b'.' | b'*' => Cover::Covered,
                b'o' => Cover::Open,
                _ => Cover::Found(player(symbol.wrapping_sub(b'0')).ok_or(DAMAGED)?),
            };
            if !matches!(symbol, b'.' | b'o') {
                duel.layout.lay(cell);
            }
            if let Cover::Found(player) = cover {
                duel.points[player as usize] += 1;
            }
            duel.covers[size.index(cell)] = cover;
            duel.has_begun |= cover != Cover::Covered;
        }
        if duel.outcome().is_some() { Err(DAMAGED) } else { Ok(duel) }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Player::{First, Second};
    use super::*;

    fn duel(rows: &str) -> Duel {
        Duel::new(Layout::from_text(rows).unwrap())
    }

    #[test]
    fn a_mine_keeps_the_turn_and_a_safe_cell_passes_it() {
        let mut duel = duel("*.*.*\n.....\n.....");
        assert_eq!((duel.pick(Cell::new(0, 0)), duel.turn()), (Some(Pick::Mine), First));
        assert_eq!((duel.pick(Cell::new(2, 2)), duel.turn()), (Some(Pick::Safe), Second));
        for taken in [Cell::new(0, 0), Cell::new(1, 1), Cell::new(9, 9)] {
            assert_eq!((duel.pick(taken), duel.turn()), (None, Second));
        }
        duel.pick(Cell::new(0, 2));
        assert_eq!((duel.points(), duel.outcome()), ([1, 1], None));
        duel.pick(Cell::new(0, 4));
        assert_eq!((duel.outcome(), duel.pick(Cell::new(0, 1))), (Some(Outcome::Won(Second)), None));
    }

    #[test]
    fn the_duel_goes_on_when_only_mines_are_left_and_can_be_a_draw() {
        let mut duel = duel("*...*");
        duel.pick(Cell::new(0, 0));
        duel.pick(Cell::new(0, 2));
        assert_eq!((duel.outcome(), duel.tile(Cell::new(0, 4))), (None, DuelTile::Covered));
        duel.pick(Cell::new(0, 4));
        assert_eq!(duel.outcome(), Some(Outcome::Draw));
    }

    #[test]
    fn the_first_format_of_a_save_is_read_and_written_and_a_damaged_one_refused() {
        let saved = json!({ "rows": ["1o2.*", "ooo.."], "turn": 2 });
        let duel: Duel = serde_json::from_value(saved.clone()).unwrap();
        assert_eq!((duel.points(), duel.turn(), json!(duel)), ([1, 1], Second, saved));
        for (rows, turn) in
            [(json!(["1*", "."]), 1), (json!(["11*"]), 1), (json!(["3**"]), 1), (json!(["*"]), 0), (json!([]), 1)]
        {
            assert!(serde_json::from_value::<Duel>(json!({ "rows": rows, "turn": turn })).is_err(), "{rows}");
        }
    }
}
