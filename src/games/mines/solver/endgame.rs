//! Perfect play once few arrangements are left: the guess that wins the most of them, with perfect play after it.

use std::ops::Range;

use super::budget::{Budget, Stop};
use super::knowledge::{Knowledge, Mark};
use super::scaled_float::ScaledFloat;

const MOST_ARRANGEMENTS: f64 = 2000.0;
const STEPS: u32 = 4_000_000;
const MEMO_BITS: u32 = 14;

/// One bit for each unknown cell.
type Cells = u64;

/// `None` if the search is too large.
pub fn best(known: &mut Knowledge, total: ScaledFloat) -> Option<usize> {
    if known.unknown > Cells::BITS as usize || total.ratio_to(ScaledFloat::ONE) > MOST_ARRANGEMENTS {
        return None;
    }
    let clues = known.clues();
    // Cells beside numbers come first, so that listing the arrangements finds contradictions early.
    let mut spots = Vec::new();
    for spot in clues.iter().flat_map(|clue| clue.cells.each()).chain(known.marked(Mark::Unknown)) {
        if !spots.contains(&spot) {
            spots.push(spot);
        }
    }
    let around = |spot| {
        let around = known.around(spot);
        (0..spots.len()).filter(|&bit| around.contains(&spots[bit])).fold(0, |cells: Cells, bit| cells | 1 << bit)
    };
    let mut constraints: Vec<_> = clues.iter().map(|clue| (around(clue.spot), u32::from(clue.mines))).collect();
    let everywhere = Cells::MAX >> (Cells::BITS as usize - spots.len());
    constraints.push((everywhere, known.mines_left as u32));
    let mut search = Search {
        neighbours: spots.iter().map(|&spot| around(spot)).collect(),
        arrangements: Vec::new(),
        memo: vec![Memo::default(); 1 << MEMO_BITS],
        budget: Budget::new(STEPS),
    };
    search.list(&constraints, 0, 0).ok()?;
    let (_, cell) = search.guess(0..search.arrangements.len(), 0, !everywhere).ok()?;
    Some(spots[cell?])
}

#[derive(Clone, Copy, Default)]
struct Memo {
    key: u64,
    wins: u32,
    /// Otherwise `wins` is only an upper bound.
    is_exact: bool,
}

struct Search {
    neighbours: Vec<Cells>,
    /// A stack of sets of arrangements: each move pushes what is left of the set before it.
    arrangements: Vec<Cells>,
    memo: Vec<Memo>,
    budget: Budget,
}

/// The numbers of the bits that are set.
fn each(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros() as usize);
        cells &= cells.wrapping_sub(1);
        cell
    })
}

impl Search {
    /// Lists the arrangements that have `mines` among the first `decided` cells.
    fn list(&mut self, constraints: &[(Cells, u32)], decided: usize, mines: Cells) -> Result<(), Stop> {
        self.budget.spend(2 + 2 * constraints.len())?;
        let undecided = Cells::MAX.checked_shl(decided as u32).unwrap_or(0);
        let is_feasible = |&(cells, wanted): &(Cells, u32)| {
            (cells & mines).count_ones() <= wanted && (cells & (mines | undecided)).count_ones() >= wanted
        };
        if constraints.iter().all(is_feasible) {
            if decided == self.neighbours.len() {
                self.arrangements.push(mines);
            } else {
                self.list(constraints, decided + 1, mines)?;
                self.list(constraints, decided + 1, mines | 1 << decided)?;
            }
        }
        Ok(())
    }

    fn number(&self, cell: usize, arrangement: Cells) -> usize {
        (arrangement & self.neighbours[cell]).count_ones() as usize
    }

    /// Whether `cell` can show more than one number. One that cannot is never worth a risk.
    fn is_informative(&mut self, set: Range<usize>, cell: usize) -> Result<bool, Stop> {
        let mut numbers =
            self.arrangements[set.clone()].iter().filter(|&&at| at >> cell & 1 == 0).map(|&at| self.number(cell, at));
        let first = numbers.next();
        let differs = numbers.position(|number| Some(number) != first);
        self.budget.spend(2 + 2 * differs.unwrap_or(set.len()))?;
        Ok(differs.is_some())
    }

    /// How many arrangements of `set` perfect play wins. Here and below, an answer that is no more than `to_beat`
    /// is only an upper bound.
    fn wins(&mut self, set: Range<usize>, to_beat: usize, mut opened: Cells) -> Result<usize, Stop> {
        if set.len() <= to_beat.max(1) {
            return Ok(set.len());
        }
        self.budget.spend(10 + set.len())?;
        let (mut key, mut risky, mut certain) = (0_u64, 0, Cells::MAX);
        for &arrangement in &self.arrangements[set.clone()] {
            key = (key.rotate_left(29) ^ arrangement).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (risky, certain) = (risky | arrangement, certain & arrangement);
        }
        let slot = (key >> (64 - MEMO_BITS)) as usize;
        let memo = self.memo[slot];
        if memo.key == key && (memo.is_exact || memo.wins as usize <= to_beat) {
            return Ok(memo.wins as usize);
        }
        let mut free = None;
        for cell in each(!risky & !opened) {
            opened |= 1 << cell;
            if self.neighbours[cell] & risky & !certain != 0 && self.is_informative(set.clone(), cell)? {
                free = Some(cell);
                break;
            }
        }
        let wins = match free {
            Some(cell) => self.open(set, cell, to_beat, opened)?,
            None => self.guess(set, to_beat, opened)?.0,
        };
        self.memo[slot] = Memo { key, wins: wins as u32, is_exact: wins > to_beat };
        Ok(wins)
    }

    /// The wins of the best guess, and its cell. Guesses are tried safest first.
    fn guess(&mut self, set: Range<usize>, to_beat: usize, opened: Cells) -> Result<(usize, Option<usize>), Stop> {
        let certain = self.arrangements[set.clone()].iter().fold(Cells::MAX, |all, arrangement| all & arrangement);
        let (mut risks, mut untried) = ([0; Cells::BITS as usize], 0);
        for &arrangement in &self.arrangements[set.clone()] {
            each(arrangement & !certain).for_each(|cell| risks[cell] += 1);
            untried |= arrangement & !certain;
        }
        let mines = (self.arrangements[set.start] & !certain).count_ones() as usize;
        self.budget.spend(10 + set.len() * (1 + mines))?;
        // If no cell gives information, only one arrangement can be won.
        let mut best = (to_beat.max(1), None);
        while let Some(cell) = each(untried).min_by_key(|&cell| risks[cell]) {
            self.budget.spend(untried.count_ones() as usize)?;
            untried &= !(1 << cell);
            if set.len() - risks[cell] <= best.0 {
                break;
            }
            if self.is_informative(set.clone(), cell)? {
                let wins = self.open(set.clone(), cell, best.0, opened | 1 << cell)?;
                if wins > best.0 {
                    best = (wins, Some(cell));
                }
            }
        }
        Ok(best)
    }

    /// The wins after opening `cell`, over all the numbers that it can show.
    fn open(&mut self, set: Range<usize>, cell: usize, to_beat: usize, opened: Cells) -> Result<usize, Stop> {
        self.budget.spend(15 + 4 * set.len())?;
        let mut counts = [0; 9];
        for &arrangement in self.arrangements[set.clone()].iter().filter(|&&arrangement| arrangement >> cell & 1 == 0) {
            counts[self.number(cell, arrangement)] += 1;
        }
        let (base, mut ends) = (self.arrangements.len(), [0; 9]);
        let mut top = base;
        for (end, count) in ends.iter_mut().zip(counts) {
            (*end, top) = (top, top + count);
        }
        self.arrangements.resize(top, 0);
        for index in set {
            let arrangement = self.arrangements[index];
            if arrangement >> cell & 1 == 0 {
                let end = &mut ends[self.number(cell, arrangement)];
                self.arrangements[*end] = arrangement;
                *end += 1;
            }
        }
        // Starts from winning them all, and takes off the losses of each number in turn.
        let mut wins = top - base;
        for (end, count) in ends.into_iter().zip(counts) {
            if wins > to_beat && count > 1 {
                let others = wins - count;
                wins = others + self.wins(end - count..end, to_beat.saturating_sub(others), opened)?;
            }
        }
        self.arrangements.truncate(base);
        Ok(wins)
    }
}
