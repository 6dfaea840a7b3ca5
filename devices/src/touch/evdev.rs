//! The adapter behind [`Touch`]: it reads the panel, and any mice, and finds them again after they were unplugged.

use std::collections::VecDeque;
use std::time::Duration;

use embedded_graphics::prelude::{Point, Size};

use super::decode::{Decoded, Decoder, Protocol};
use super::gesture::Gestures;
use super::input::EventQueue;
use super::mouse::Mice;
use super::panel::Panel;
use super::{Calibration, Touch, TouchEvent};
use crate::backend::Backend;
use crate::{Orientation, Result};

const SEARCH_PERIOD: Duration = Duration::from_millis(500);

/// How the panel's numbers become points.
#[derive(Clone, Copy)]
pub(crate) enum Mapping {
    /// `display` and the calibration are those of the display as it is built, so they hold in every orientation.
    Screen {
        display: Size,
        orientation: Orientation,
        saved: Option<Calibration>,
    },
    Raw,
}

impl Mapping {
    fn point(self, panel: &Panel, raw: [i32; 2]) -> Point {
        let raw = panel.point(raw);
        let Self::Screen { display, orientation, saved } = self else { return raw };
        orientation.to_canvas(saved.unwrap_or(Calibration::of_ranges(panel.ranges)).apply(raw, display), display)
    }
}

pub(crate) struct Evdev {
    backend: Backend,
    mapping: Mapping,
    link: Option<Link>,
    /// When to look for a panel that was unplugged.
    next_search: Option<Duration>,
    gestures: Gestures,
    mice: Option<Mice>,
    waiting: VecDeque<TouchEvent>,
}

/// A panel that is plugged in.
struct Link {
    panel: Panel,
    decoder: Decoder,
    queue: EventQueue,
}

impl Link {
    fn open(panel: Panel) -> Result<Self> {
        panel.node.watch();
        Ok(Self { decoder: panel.decoder()?, panel, queue: EventQueue::default() })
    }
}

impl Evdev {
    /// There must be a panel or mice, or both.
    pub fn open(backend: &Backend, panel: Option<Panel>, mice: Option<Mice>, mapping: Mapping) -> Result<Self> {
        let extent = match mapping {
            Mapping::Screen { display, orientation, .. } => orientation.turn(display),
            Mapping::Raw => panel.as_ref().map_or(Size::zero(), Panel::extent),
        };
        Ok(Self {
            backend: backend.clone(),
            mapping,
            link: panel.map(Link::open).transpose()?,
            next_search: None,
            gestures: Gestures::of_finger(extent),
            mice,
            waiting: VecDeque::new(),
        })
    }

    fn read_panel(&mut self, now: Duration, events: &mut Vec<TouchEvent>) -> Result<()> {
        let Some(link) = &mut self.link else { return Ok(()) };
        let mut queue = link.queue.read(&link.panel.node)?.into_iter();
        while let Some(event) = queue.next() {
            let on_screen = |raw| self.mapping.point(&link.panel, raw);
            match link.decoder.feed(event) {
                Some(Decoded::Report(finger)) => {
                    // There is one stroke at a time, and the newer one wins.
                    if let Some(mice) = &mut self.mice
                        && finger.is_some()
                    {
                        mice.give_way(events);
                    }
                    self.gestures.feed(finger.map(on_screen), event.time, now, events);
                }
                Some(Decoded::Dropped) => {
                    let finger = if link.panel.protocol == Protocol::MultitouchA {
                        // The kernel keeps no state for this protocol, but each report is complete.
                        match queue.filter_map(|event| link.decoder.feed(event)).last() {
                            Some(Decoded::Report(finger)) => finger,
                            _ => None,
                        }
                    } else {
                        // The device's state is newer than the rest of the queue.
                        link.decoder = link.panel.decoder()?;
                        link.decoder.finger()
                    };
                    self.gestures.restart(finger.map(on_screen), events);
                    break;
                }
                None => {}
            }
        }
        self.gestures.tick(now, events);
        Ok(())
    }

    fn search(&mut self, now: Duration, events: &mut Vec<TouchEvent>) {
        self.link = Panel::find(&self.backend).and_then(Link::open).ok();
        if self.link.is_some() {
            self.next_search = None;
            events.push(TouchEvent::Plugged);
        } else if self.next_search.is_some() {
            self.next_search = Some(now + SEARCH_PERIOD);
        }
    }

    /// The next event, or none once the clock has reached `end`.
    fn next_event(&mut self, end: Option<Duration>) -> Result<Option<TouchEvent>> {
        loop {
            self.waiting = self.poll()?.into();
            let event = self.waiting.pop_front();
            if event.is_some() || end.is_some_and(|end| self.backend.os().now() >= end) {
                return Ok(event);
            }
            let mut fds = self.mice.as_ref().map_or(Vec::new(), Mice::fds);
            fds.extend(self.link.as_ref().map(|link| link.panel.node.fd()));
            self.backend.wait_for_input(&fds, earliest(self.deadline(), end))?;
        }
    }
}

fn earliest(one: Option<Duration>, other: Option<Duration>) -> Option<Duration> {
    one.into_iter().chain(other).min()
}

impl Touch for Evdev {
    fn poll(&mut self) -> Result<Vec<TouchEvent>> {
        let now = self.backend.os().now();
        let mut events: Vec<_> = self.waiting.drain(..).collect();
        let devices_changed = self.mice.as_mut().is_some_and(Mice::take_new_devices);
        if let Err(error) = self.read_panel(now, &mut events) {
            log::info!("{error}");
            self.gestures.restart(None, &mut events);
            events.push(TouchEvent::Unplugged);
            (self.link, self.next_search) = (None, Some(now + SEARCH_PERIOD));
        } else if self.link.is_none() && (devices_changed || self.next_search.is_some_and(|time| now >= time)) {
            self.search(now, &mut events);
        }
        if let Some(mice) = &mut self.mice {
            mice.poll(now, &mut self.gestures, &mut events);
        }
        Ok(events)
    }

    fn deadline(&self) -> Option<Duration> {
        if !self.waiting.is_empty() {
            return Some(Duration::ZERO);
        }
        let mouse_hold = self.mice.as_ref().and_then(|mice| mice.gestures.deadline());
        earliest(self.next_search, self.gestures.deadline().or(mouse_hold))
    }

    fn wait(&mut self) -> Result<TouchEvent> {
        loop {
            if let Some(event) = self.next_event(None)? {
                return Ok(event);
            }
        }
    }

    fn finger(&self) -> Option<Point> {
        self.gestures.finger().or_else(|| self.mice.as_ref()?.gestures.finger())
    }

    fn discard(&mut self) {
        let mut events = self.poll().unwrap_or_default();
        self.gestures.cancel(&mut events);
        if let Some(mice) = &mut self.mice {
            mice.gestures.cancel(&mut events);
        }
        events.retain(|event| matches!(event, TouchEvent::Unplugged | TouchEvent::Plugged));
        self.waiting = events.into();
    }

    fn wait_for_tap_timeout(&mut self, limit: Duration) -> Result<Option<Point>> {
        let end = self.backend.os().now().saturating_add(limit);
        while let Some(event) = self.next_event(Some(end))? {
            if let TouchEvent::Tap(at) = event {
                return Ok(Some(at));
            }
            // A finger that keeps moving must not prolong the wait.
            if self.waiting.is_empty() && self.backend.os().now() >= end {
                break;
            }
        }
        Ok(None)
    }

    fn set_hold_time(&mut self, time: Duration) {
        self.gestures.hold_time = time;
        if let Some(mice) = &mut self.mice {
            mice.gestures.hold_time = time;
        }
    }

    fn pointer(&self) -> Option<Point> {
        self.mice.as_ref()?.pointer()
    }
}
