//! Expectations of the whole screen, or a part of it.

use achro_devices::draw::{Picture, Rectangle};
use achro_support::shown;

use crate::picture::{self, Expected};
use crate::script::context::{Context, LineError, LineResult, Wake};
use crate::script::snapshot::Snapshot;
use crate::script::syntax::Likeness;

pub fn expect_like(context: &mut Context, likeness: &Likeness, within_ms: u64, for_ms: u64) -> LineResult {
    let path = context.files.for_reading(&likeness.path).map_err(LineError::Unmet)?;
    let expected = Expected::load(&path)?;
    // Pixels are compared again only when something has changed.
    let (mut compared, mut complaint) = (None, None);
    let outcome = context.until_and_for(within_ms, for_ms, Wake::ByPolling, |context| {
        let snapshot = Some(Snapshot::of(&context.harness.kit));
        if snapshot != compared {
            (compared, complaint) = (snapshot, compare(&expected, &picture::of(&context.harness.kit), likeness));
        }
        Ok(complaint.clone())
    });
    if matches!(outcome, Err(LineError::Unmet(_))) {
        let actual = picture::of(&context.harness.kit);
        context.difference = Some((expected.draw_difference(&actual, likeness.corner.unwrap_or_default()), path));
    }
    outcome
}

fn compare(expected: &Expected, actual: &Picture, likeness: &Likeness) -> Option<String> {
    let (name, size, wanted) = (shown(&likeness.path), actual.size(), expected.size);
    if likeness.corner.is_none() && size != wanted {
        let sizes = format!("{}x{} and the screen is {}x{}", wanted.width, wanted.height, size.width, size.height);
        return Some(format!("expected {name}, but it is {sizes}. To compare a part, add its X and Y."));
    }
    let mut differences = expected.differences(actual, likeness.corner.unwrap_or_default());
    let first = differences.next()?;
    let (count, all) = (1 + differences.count() as u64, u64::from(wanted.width * wanted.height));
    let share = (all - count) * Likeness::ALL / all;
    let equal = match likeness.share {
        Likeness::ALL => String::new(),
        _ => format!(" Only {}% are equal.", (share / 100) as f64 / 100.0),
    };
    let (x, y) = (first.x, first.y);
    (share < likeness.share)
        .then(|| format!("expected {name}, but {count} pixels differ, the first at {x} {y}.{equal}"))
}

pub fn expect_checksum(context: &mut Context, wanted: u32, within_ms: u64, for_ms: u64) -> LineResult {
    let (mut summed, mut actual) = (None, 0);
    context.until_and_for(within_ms, for_ms, Wake::ByPolling, |context| {
        let snapshot = Some(Snapshot::of(&context.harness.kit));
        if snapshot != summed {
            (summed, actual) = (snapshot, context.harness.kit.display().as_ref().map_or(0, picture::checksum));
        }
        Ok((actual != wanted).then(|| format!("expected screen checksum {wanted:08x}, but it is {actual:08x}.")))
    })
}

pub fn expect_new(context: &mut Context, area: Rectangle, within_ms: u64, for_ms: u64) -> LineResult {
    let since = context.since();
    context.until_and_for(within_ms, for_ms, Wake::ByPolling, |context| {
        let now = Snapshot::of(&context.harness.kit);
        let is_new = context.screen_before_input.as_ref().is_some_and(|before| before.differs_in(&now, area));
        Ok((!is_new).then(|| format!("expected the screen to have changed {since}, but it is the same.")))
    })
}
