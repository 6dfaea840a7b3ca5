//! From a panel's raw positions to screen pixels.

use embedded_graphics::prelude::{Point, Size};

use crate::{Error, Result};

/// Far beyond any panel's range, and small enough that no sum of products overflows.
pub(super) const RAW_LIMIT: i32 = 1 << 20;
/// A touch may miss its target by this share of the screen's side.
const TOLERANCE: u32 = 16;
const HEADING: &str = "achro touch calibration";
const VERSION: u32 = 1;

/// A touch panel's offset, scale, swap and inversion. `achro calibrate` saves one, and
/// [`Board::touch`](crate::Board::touch) then applies it by itself.
///
/// ```
/// use achro_devices::Calibration;
/// use achro_devices::draw::{Point, Size};
///
/// // Targets on the screen, and what a panel that is upside down said of them.
/// let touches = [((0, 0), (1000, 600)), ((400, 0), (500, 600)), ((0, 240), (1000, 300))];
/// let screen = Size::new(800, 480);
/// let calibration = Calibration::fit(&touches.map(|(target, raw)| (target.into(), raw.into())), screen)?;
/// assert_eq!(calibration.apply(Point::new(250, 150), screen), Point::new(600, 360));
/// # Ok::<(), achro_devices::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Calibration {
    /// Whether the panel's y runs across the screen.
    swap: bool,
    /// The raw values at the left and the right edge, and at the top and the bottom.
    edges: [(i32, i32); 2],
}

impl Calibration {
    /// What the driver's own ranges say.
    pub(crate) fn of_ranges(edges: [(i32, i32); 2]) -> Self {
        Self { swap: false, edges }
    }

    /// The best fit to three or more touches, each a target on the screen and the point that
    /// [`Board::raw_touch`](crate::Board::raw_touch) gave for it. Touches that do not agree are an error.
    pub fn fit(touches: &[(Point, Point)], screen: Size) -> Result<Self> {
        let is_near = |calibration: &Self| {
            touches.iter().all(|&(target, raw)| {
                let at = calibration.apply(raw, screen);
                at.x.abs_diff(target.x) <= screen.width / TOLERANCE
                    && at.y.abs_diff(target.y) <= screen.height / TOLERANCE
            })
        };
        let fitted = |swap| {
            let across = line(&mut touches.iter().map(|&(to, raw)| (to.x, turned(raw, swap).x)), screen.width)?;
            let down = line(&mut touches.iter().map(|&(to, raw)| (to.y, turned(raw, swap).y)), screen.height)?;
            Some(Self { swap, edges: [across, down] }).filter(is_near)
        };
        // Touches along one line fit both ways round.
        match [false, true].map(fitted) {
            [Some(calibration), None] | [None, Some(calibration)] => Ok(calibration),
            _ => Err(Error::invalid("The touches do not fit the targets. Touch the middle of each one.")),
        }
    }

    /// The pixel for a raw position. One beyond the screen is at its edge.
    pub fn apply(&self, raw: Point, screen: Size) -> Point {
        let raw = turned(raw, self.swap);
        Point::new(scale(raw.x, self.edges[0], screen.width), scale(raw.y, self.edges[1], screen.height))
    }

    pub(crate) fn to_text(self, panel: &str) -> String {
        let ([(left, right), (top, bottom)], swap) = (self.edges, if self.swap { "yes" } else { "no" });
        format!("{HEADING} {VERSION}\npanel {panel}\nswap {swap}\nx {left} {right}\ny {top} {bottom}\n")
    }

    /// The calibration and its panel's name, or what is wrong with the text. Unknown lines are for later releases.
    pub(crate) fn from_text(text: &str) -> Result<(Self, &str), &'static str> {
        let value = |key: &str| {
            let mut rests = text.lines().filter_map(|line| line.trim().strip_prefix(key));
            rests.find(|rest| rest.chars().next().is_none_or(char::is_whitespace)).map(str::trim)
        };
        let edges = |key| {
            let (start, end) = value(key)?.split_once(char::is_whitespace)?;
            Some((start.parse().ok()?, end.trim().parse().ok()?)).filter(|(start, end)| start != end)
        };
        match value(HEADING).and_then(|version| version.parse::<u32>().ok()) {
            Some(VERSION) => {}
            Some(2..) => return Err("it is from a newer release"),
            _ => return Err("its first line is damaged"),
        }
        let swap = match value("swap") {
            Some("yes") => true,
            Some("no") => false,
            _ => return Err("its swap line is damaged"),
        };
        let edges = [edges("x").ok_or("its x line is damaged")?, edges("y").ok_or("its y line is damaged")?];
        Ok((Self { swap, edges }, value("panel").ok_or("its panel line is damaged")?))
    }
}

fn turned(raw: Point, swap: bool) -> Point {
    if swap { Point::new(raw.y, raw.x) } else { raw }
}

/// The least-squares line through pairs of a pixel and a raw value, as its raw values at 0 and at `pixels`.
fn line(pairs: &mut dyn Iterator<Item = (i32, i32)>, pixels: u32) -> Option<(i32, i32)> {
    let (mut count, mut places, mut raws, mut squares, mut products) = (0.0, 0.0, 0.0, 0.0, 0.0);
    for (place, raw) in pairs.map(|(place, raw)| (f64::from(place), f64::from(raw))) {
        count += 1.0;
        places += place;
        raws += raw;
        squares += place * place;
        products += place * raw;
    }
    let spread = count * squares - places * places;
    let slope = (count * products - places * raws) / spread;
    let rounded = |value: f64| (value + if value < 0.0 { -0.5 } else { 0.5 }) as i32;
    let [start, end] = [0.0, f64::from(pixels)].map(|place| rounded((raws + slope * (place * count - places)) / count));
    (spread > 0.0 && start != end).then_some((start, end))
}

fn scale(raw: i32, (start, end): (i32, i32), pixels: u32) -> i32 {
    let (offset, span) = (i64::from(raw) - i64::from(start), i64::from(end) - i64::from(start));
    let pixels = i64::from(pixels.clamp(1, RAW_LIMIT as u32));
    // Rounding up undoes the driver's rounding down. A driver that gives no range gives pixels.
    let scaled = if span == 0 { offset } else { (offset * span.signum() * pixels + span.abs() - 1) / span.abs() };
    scaled.clamp(0, pixels - 1) as i32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_mutated_file_is_refused_or_keeps_touches_on_the_screen(
            (swap, edges, raw) in any::<(bool, [(i32, i32); 2], (i32, i32))>(),
            (place, cut, junk) in (0..90_usize, 0..4_usize, "[ \n0-9-]{0,3}|\\PC{0,40}"),
        ) {
            let calibration = Calibration { swap, edges };
            let mut text = calibration.to_text("a panel");
            prop_assert_eq!(Calibration::from_text(&text), Ok((calibration, "a panel")));
            text.replace_range(place.min(text.len())..(place + cut).min(text.len()), &junk);
            if let Ok((calibration, _)) = Calibration::from_text(&text) {
                let at = calibration.apply(raw.into(), Size::new(800, 480));
                prop_assert!((0..800).contains(&at.x) && (0..480).contains(&at.y));
            }
        }
    }
}
