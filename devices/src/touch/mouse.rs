//! Mice. They move one pointer, and the left button acts as a finger at that place.

use std::time::Duration;

use embedded_graphics::prelude::{Point, Size};

use super::TouchEvent;
use super::decode::InputEvent;
use super::gesture::Gestures;
use super::input::{self, EventQueue, query};
use crate::backend::abi::*;
use crate::backend::{Access, Backend, Fd, Node};

/// Every mouse is read, because the receiver of a wireless keyboard also claims to be one.
pub(crate) struct Mice {
    backend: Backend,
    mice: Vec<Mouse>,
    /// Has input when a device is plugged in. None on a kernel without inotify.
    arrivals: Option<Node>,
    screen: Size,
    at: Point,
    visible: bool,
    pub(super) gestures: Gestures,
}

struct Mouse {
    node: Node,
    queue: EventQueue,
    left_down: bool,
    right_clicked: bool,
}

impl Mouse {
    fn open(backend: &Backend, path: &str) -> Option<Self> {
        let node = Node::open(backend, path, Access::Read, "").ok()?;
        let axes = query::<8>(&node, evioc::BITS + EV_REL).ok()?;
        let keys = query::<96>(&node, evioc::BITS + EV_KEY).ok()?;
        if !(has_bit(&axes, REL_X) && has_bit(&axes, REL_Y) && has_bit(&keys, BTN_LEFT)) {
            return None;
        }
        log::info!("{path} is a mouse");
        node.watch();
        Some(Self { node, queue: EventQueue::default(), left_down: false, right_clicked: false })
    }
}

impl Mice {
    /// Opens the mice that are there. The pointer starts hidden, in the middle of the screen.
    pub fn open(backend: &Backend, screen: Size) -> Self {
        let mut mice = Self {
            backend: backend.clone(),
            mice: Vec::new(),
            arrivals: Node::changes_in(backend, input::DIRECTORY).inspect(Node::watch),
            screen,
            at: Point::zero() + screen / 2,
            visible: false,
            gestures: Gestures::of_mouse(screen),
        };
        mice.search();
        mice
    }

    /// The node of a mouse, if there is one.
    pub fn first_path(backend: &Backend) -> Option<String> {
        input::event_paths(backend).find(|path| Mouse::open(backend, path).is_some())
    }

    pub fn is_empty(&self) -> bool {
        self.mice.is_empty()
    }

    fn search(&mut self) {
        for path in input::event_paths(&self.backend) {
            if self.mice.iter().all(|mouse| mouse.node.path != path) {
                self.mice.extend(Mouse::open(&self.backend, &path));
            }
        }
    }

    /// Opens the mice that were plugged in, and tells whether any input device was.
    pub(super) fn take_new_devices(&mut self) -> bool {
        let Some(arrivals) = &self.arrivals else { return false };
        match arrivals.read_available(&mut [0; 512]) {
            Ok(0) => return false,
            Ok(_) => {}
            Err(_) => self.arrivals = None,
        }
        // A mouse that is gone may have had the new one's path.
        self.mice.retain(|mouse| query::<8>(&mouse.node, evioc::BITS).is_ok());
        self.search();
        true
    }

    pub(super) fn fds(&self) -> Vec<Fd> {
        self.mice.iter().map(|mouse| &mouse.node).chain(&self.arrivals).map(Node::fd).collect()
    }

    pub(super) fn pointer(&self) -> Option<Point> {
        self.visible.then_some(self.at)
    }

    /// Hides the pointer and ends its stroke, because a finger is on the panel.
    pub(super) fn give_way(&mut self, events: &mut Vec<TouchEvent>) {
        self.visible = false;
        self.gestures.cancel(events);
    }

    /// A press of a button ends the stroke of `finger`.
    pub(super) fn poll(&mut self, now: Duration, finger: &mut Gestures, events: &mut Vec<TouchEvent>) {
        let mut index = 0;
        while let Some(mouse) = self.mice.get_mut(index) {
            match mouse.queue.read(&mouse.node) {
                Ok(queue) => {
                    for event in queue {
                        self.feed(index, event, now, finger, events);
                    }
                    index += 1;
                }
                Err(_) => drop(self.mice.remove(index)),
            }
        }
        if !self.is_left_down() {
            // The mouse whose button was down has been unplugged, if there is a stroke at all.
            self.gestures.restart(None, events);
        }
        self.visible &= !self.is_empty();
        self.gestures.tick(now, events);
    }

    fn is_left_down(&self) -> bool {
        self.mice.iter().any(|mouse| mouse.left_down)
    }

    fn feed(
        &mut self,
        index: usize,
        event: InputEvent,
        now: Duration,
        finger: &mut Gestures,
        events: &mut Vec<TouchEvent>,
    ) {
        let mouse = &mut self.mice[index];
        let moved = |place: i32, length: u32| place.saturating_add(event.value).clamp(0, length as i32 - 1);
        match (event.kind, event.code) {
            (EV_REL, REL_X) => self.at.x = moved(self.at.x, self.screen.width),
            (EV_REL, REL_Y) => self.at.y = moved(self.at.y, self.screen.height),
            (EV_KEY, BTN_LEFT) => mouse.left_down = event.value != 0,
            (EV_KEY, BTN_RIGHT) => mouse.right_clicked |= event.value == 1,
            (EV_SYN, SYN_DROPPED) => {
                // The release may be among the lost events.
                mouse.left_down = false;
                self.gestures.restart(None, events);
            }
            (EV_SYN, SYN_REPORT) => {
                let right_clicked = std::mem::take(&mut mouse.right_clicked);
                let left_down = self.is_left_down();
                self.visible = true;
                if left_down || right_clicked {
                    finger.cancel(events);
                }
                if right_clicked {
                    self.gestures.cancel(events);
                    events.push(TouchEvent::RightClick(self.at));
                }
                self.gestures.feed(left_down.then_some(self.at), event.time, now, events);
            }
            _ => {}
        }
    }
}
