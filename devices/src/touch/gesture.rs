//! From where the finger is to what it does. Pure: times and points come in as arguments.

use std::time::Duration;

use embedded_graphics::prelude::{Point, Size};

use super::{Direction, TouchEvent};

const HOLD: Duration = Duration::from_millis(300);
/// Fingers drift 20 to 70 pixels during a tap on an 800x480 screen.
const DRIFT: u32 = 80;
/// A finger that was last seen this close to the edge, and this long ago, may have left without a release.
const EDGE: i32 = 12;
const SILENCE: Duration = Duration::from_millis(100);
/// A panel reports a moving finger at least this often.
const REPORT_PERIOD: Duration = Duration::from_millis(40);

pub(crate) struct Gestures {
    screen: Size,
    drift: u32,
    pub hold_time: Duration,
    may_lose_release: bool,
    stroke: Option<Stroke>,
}

struct Stroke {
    start: Point,
    /// By the events' clock.
    started: Duration,
    /// By the backend's clock, since a still finger sends nothing. None once it is too late for a tap or a hold.
    hold_at: Option<Duration>,
    at: Point,
    last_report: Duration,
    /// The last move, if it took one report. The next one would be about as long.
    step: Point,
    swipe_from: Point,
    dragging: bool,
    ignored: bool,
}

impl Gestures {
    pub fn of_finger(screen: Size) -> Self {
        // A finger drifts as far on a screen that stands on its side.
        let (long, short) = (screen.width.max(screen.height), screen.width.min(screen.height));
        let drift = (DRIFT * long / 800).min(DRIFT * short / 480).max(1);
        Self { screen, drift, hold_time: HOLD, may_lose_release: true, stroke: None }
    }

    pub fn of_mouse(screen: Size) -> Self {
        Self { may_lose_release: false, ..Self::of_finger(screen) }
    }

    pub fn finger(&self) -> Option<Point> {
        self.stroke.as_ref().filter(|stroke| !stroke.ignored).map(|stroke| stroke.at)
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.stroke.as_ref()?.hold_at
    }

    /// Takes one report. `time` is the event's own, and `now` the backend's.
    pub fn feed(&mut self, finger: Option<Point>, time: Duration, now: Duration, events: &mut Vec<TouchEvent>) {
        if finger.is_some_and(|at| self.release_was_lost(at, time)) {
            self.cancel(events);
            self.stroke = None;
        }
        let Some(stroke) = &mut self.stroke else {
            if let Some(at) = finger {
                self.stroke = Some(Stroke::new(at, time, Some(now.saturating_add(self.hold_time))));
                events.push(TouchEvent::Down(at));
            }
            return;
        };
        if time.saturating_sub(stroke.started) >= self.hold_time {
            stroke.hold(events);
        }
        match finger {
            Some(at) => stroke.follow(at, time, self.drift, events),
            None => {
                if stroke.hold_at.is_some() {
                    events.push(TouchEvent::Tap(stroke.start));
                }
                if !stroke.ignored {
                    events.push(TouchEvent::Up(stroke.at));
                }
                self.stroke = None;
            }
        }
    }

    /// Call this only after feeding every queued report, or a late poll would turn a tap into a hold.
    pub fn tick(&mut self, now: Duration, events: &mut Vec<TouchEvent>) {
        if let Some(stroke) = self.stroke.as_mut().filter(|stroke| stroke.hold_at.is_some_and(|at| now >= at)) {
            stroke.hold(events);
        }
    }

    /// Ends the present stroke without a result, and ignores its finger until it lifts.
    pub fn cancel(&mut self, events: &mut Vec<TouchEvent>) {
        if let Some(stroke) = self.stroke.as_mut().filter(|stroke| !stroke.ignored) {
            (stroke.ignored, stroke.hold_at) = (true, None);
            events.push(TouchEvent::Cancel);
        }
    }

    /// Starts afresh after reports were lost. A finger that is down now began at a place that nobody knows.
    pub fn restart(&mut self, finger: Option<Point>, events: &mut Vec<TouchEvent>) {
        self.cancel(events);
        let unknown = |at| Stroke { ignored: true, ..Stroke::new(at, Duration::ZERO, None) };
        self.stroke = finger.map(unknown);
    }

    /// Whether a report at `at` is from a new touch: the finger was leaving the panel, fell silent, and has jumped.
    fn release_was_lost(&self, at: Point, time: Duration) -> bool {
        let Some(stroke) = self.stroke.as_ref().filter(|_| self.may_lose_release) else { return false };
        // A moving finger is last seen some way before the edge. The limits keep a script's long jumps in one stroke.
        let (slow, fast) = (EDGE / 2, self.drift as i32 / 2);
        let was_leaving = |place: i32, travel: i32, step: i32, length: u32| {
            let ahead = [place, place + travel.clamp(-slow, slow), place + step.clamp(-fast, fast)];
            ahead.iter().any(|&place| place < EDGE || place >= length as i32 - EDGE)
        };
        let travel = stroke.at - stroke.start;
        (was_leaving(stroke.at.x, travel.x, stroke.step.x, self.screen.width)
            || was_leaving(stroke.at.y, travel.y, stroke.step.y, self.screen.height))
            && time.saturating_sub(stroke.last_report) >= SILENCE
            && is_far(at - stroke.at, self.drift)
    }
}

impl Stroke {
    fn new(at: Point, time: Duration, hold_at: Option<Duration>) -> Self {
        Self {
            start: at,
            started: time,
            hold_at,
            at,
            last_report: time,
            step: Point::zero(),
            swipe_from: at,
            dragging: false,
            ignored: false,
        }
    }

    fn hold(&mut self, events: &mut Vec<TouchEvent>) {
        if self.hold_at.take().is_some() {
            events.push(TouchEvent::Hold(self.start));
        }
    }

    fn follow(&mut self, at: Point, time: Duration, drift: u32, events: &mut Vec<TouchEvent>) {
        let took = time.saturating_sub(std::mem::replace(&mut self.last_report, time));
        self.step = if !took.is_zero() && took <= REPORT_PERIOD { at - self.at } else { Point::zero() };
        if std::mem::replace(&mut self.at, at) == at || self.ignored {
            return;
        }
        events.push(TouchEvent::Move(at));
        self.dragging |= is_far(at - self.start, drift);
        if self.dragging {
            self.hold_at = None;
            events.push(TouchEvent::Drag { start: self.start, at });
        }
        let way = at - self.swipe_from;
        if is_far(way, drift) {
            self.swipe_from = at;
            events.push(TouchEvent::Swipe(match (way.x.abs() > way.y.abs(), way.x > 0, way.y > 0) {
                (true, true, _) => Direction::Right,
                (true, false, _) => Direction::Left,
                (false, _, true) => Direction::Down,
                (false, _, false) => Direction::Up,
            }));
        }
    }
}

fn is_far(way: Point, drift: u32) -> bool {
    i64::from(way.x).pow(2) + i64::from(way.y).pow(2) >= i64::from(drift).pow(2)
}
