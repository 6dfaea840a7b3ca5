//! The pictures of a `--theme` folder.

use std::path::Path;

use achro_devices::draw::{Picture, Size};

use crate::failure::Result;
use crate::games::mines::play::Ending;
use crate::text::shown;
use crate::ui::PictureSet;

/// Larger pictures are shrunk as they are read, to save memory.
const LARGEST_CELL: Size = Size::new(180, 180);
const LARGEST_BANNER: Size = Size::new(400, 240);

/// Each file's name without its extension. A number's picture is at its own index.
const NAMES: [&str; 16] =
    ["0", "1", "2", "3", "4", "5", "6", "7", "8", "initial", "mines", "flag", "start", "VICTORY", "FAIL", "gameover"];

/// A place in [`NAMES`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Part(usize);

impl Part {
    pub const COVERED: Self = Self(9);
    pub const MINE: Self = Self(10);
    /// This and those after it are optional.
    pub const FLAG: Self = Self(11);
    /// This and those after it are banners.
    const START: Self = Self(12);
    const VICTORY: Self = Self(13);
    const FAIL: Self = Self(14);
    const GAME_OVER: Self = Self(15);

    pub fn number(number: u8) -> Self {
        Self(number.into())
    }
}

/// The default one has no pictures, and gives the built-in look.
#[derive(Clone, Default)]
pub struct Skin(Vec<Option<Picture>>);

impl Skin {
    pub fn load(folder: &Path) -> Result<Self> {
        let set = PictureSet::open(folder, &NAMES)?;
        let (mut pictures, mut missing) = (Vec::new(), Vec::new());
        for (index, name) in NAMES.iter().enumerate() {
            let picture = set.load(index, if index < Part::START.0 { LARGEST_CELL } else { LARGEST_BANNER })?;
            if picture.is_none() && index < Part::FLAG.0 {
                missing.push(format!("{name}.bmp"));
            }
            pictures.push(picture);
        }
        if !missing.is_empty() {
            log::warn!(
                "{}: this theme has no {}. Built-in pictures are used instead.",
                shown(folder),
                missing.join(", ")
            );
        }
        Ok(Self(pictures))
    }

    pub fn get(&self, part: Part) -> Option<&Picture> {
        self.0.get(part.0)?.as_ref()
    }

    /// The banner for an ending, or with none, for the start.
    pub fn banner(&self, ending: Option<Ending>) -> Option<Part> {
        let wanted: &[Part] = match ending {
            None => &[Part::START],
            Some(Ending::Won) => &[Part::VICTORY],
            Some(Ending::Mine) => &[Part::FAIL, Part::GAME_OVER],
            Some(Ending::GaveUp) => &[Part::GAME_OVER, Part::FAIL],
        };
        wanted.iter().copied().find(|&part| self.get(part).is_some())
    }

    /// Shrinks the banners for a small screen.
    pub fn fit_banners(&mut self, space: Size) {
        for banner in self.0.iter_mut().skip(Part::START.0) {
            *banner = banner.take().map(|picture| picture.shrunk_to_fit(space));
        }
    }
}
