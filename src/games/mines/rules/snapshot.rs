//! A game as it is stored. Saves that exist must keep loading, so add to this form and never change it.

use serde::{Deserialize, Serialize};

use super::{Cover, Layout, Minefield, Origin, Size, Spec};

/// Each cell's symbol, its cover, and whether it is a mine.
const SYMBOLS: [(u8, Cover, bool); 6] = [
    (b'.', Cover::Covered, false),
    (b'*', Cover::Covered, true),
    (b'f', Cover::Flagged, false),
    (b'F', Cover::Flagged, true),
    (b'o', Cover::Open, false),
    (b'!', Cover::Open, true),
];

#[derive(Serialize, Deserialize)]
pub(super) struct Snapshot {
    origin: Origin,
    /// The cells hold none before a random field's first opening.
    mines: u32,
    lost: bool,
    rows: Vec<String>,
}

impl From<Minefield> for Snapshot {
    fn from(field: Minefield) -> Self {
        let rows = field.size().spell(&|cell| {
            let state = (field.cover(cell), field.layout.is_mine(cell));
            SYMBOLS.iter().find(|&&(_, cover, mine)| (cover, mine) == state).map_or('.', |entry| entry.0.into())
        });
        Self { origin: field.origin, mines: field.mines as u32, lost: field.lost, rows }
    }
}

impl TryFrom<Snapshot> for Minefield {
    type Error = &'static str;

    fn try_from(Snapshot { origin, mines, lost, rows }: Snapshot) -> Result<Self, Self::Error> {
        let size = Size::of_rows(&rows).ok_or("the minefield's rows are uneven or outside the size limits")?;
        let mut field = Self { lost, ..Self::covered(origin, Layout::empty(size), mines as usize) };
        for cell in size.cells() {
            let symbol = rows[cell.row].as_bytes()[cell.column];
            let &(_, cover, mine) =
                SYMBOLS.iter().find(|entry| entry.0 == symbol).ok_or("the minefield has an unknown cell")?;
            if mine {
                field.layout.lay(cell);
            }
            field.covers[size.index(cell)] = cover;
            field.flags += usize::from(cover == Cover::Flagged);
            field.opened += usize::from(cover == Cover::Open && !mine);
            field.lost |= cover == Cover::Open && mine;
        }
        let (fits, is_laid) = match origin {
            Origin::Layout => (field.mines < size.area(), true),
            _ => (Spec::new(size, field.mines).is_ok(), field.lost || field.opened > 0),
        };
        if !fits || field.layout.mines() != if is_laid { field.mines } else { 0 } {
            return Err("the minefield's mine count does not match its cells");
        }
        Ok(field)
    }
}
