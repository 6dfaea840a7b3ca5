//! What a duel is played on.

use crate::arcade::game::DisplayKind;
use crate::games::mines::grid::Size;
use crate::games::mines::layout::Layout;
use crate::games::mines::level::Spec;
use crate::random::Random;

pub const NAMES: [&str; 4] = ["small", "medium", "large", "classic"];
/// Columns, rows and mines. An odd count leaves no draw. At about a fifth of the cells, few picks open a large area,
/// which would hand many mines to the other player.
const SHAPES: [[usize; 3]; 4] = [[7, 10, 15], [13, 9, 25], [17, 11, 39], [16, 16, 51]];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DuelField {
    Random { size: Size, mines: usize },
    Given(Layout),
}

impl DuelField {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().position(|known| *known == name).map(Self::numbered)
    }

    /// The first fills the dot matrix, and the second a screen.
    pub fn usual(display: DisplayKind) -> Self {
        Self::numbered(if display == DisplayKind::Panel { 0 } else { 1 })
    }

    fn numbered(index: usize) -> Self {
        let [columns, rows, mines] = SHAPES[index];
        Self::Random { size: Size::new(columns, rows), mines }
    }

    pub fn of_spec(spec: Spec) -> Self {
        Self::Random { size: spec.size(), mines: spec.mines() }
    }

    pub fn mines(&self) -> usize {
        match self {
            Self::Random { mines, .. } => *mines,
            Self::Given(layout) => layout.mines(),
        }
    }

    /// A key, or the size and the mines.
    pub fn name(&self) -> String {
        let Self::Random { size, mines } = self else { return "layout".to_owned() };
        let known = SHAPES.iter().position(|shape| *shape == [size.columns, size.rows, *mines]);
        known.map_or_else(|| format!("{size}/{mines}"), |index| NAMES[index].to_owned())
    }

    /// Any cell may hold a mine, even the first one picked.
    pub fn deal(&self, random: &mut Random) -> Layout {
        match *self {
            Self::Given(ref layout) => layout.clone(),
            Self::Random { size, mines } => {
                let (mut layout, mut free) = (Layout::empty(size), Vec::from_iter(0..size.area()));
                for _ in 0..mines {
                    layout.lay(size.cell(free.swap_remove(random.below(free.len()))));
                }
                layout
            }
        }
    }
}
