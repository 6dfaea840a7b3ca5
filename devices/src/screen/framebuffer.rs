//! The adapter behind [`Screen`]: it copies what changed into video memory, and flips the pages.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::geometry::Geometry;
use super::{CONSOLE, Orientation, Screen, open_node, pointer};
use crate::backend::abi::{self, var};
use crate::backend::{Access, Argument, Backend, Memory, Node, Stop};
use crate::draw::{Canvas, Picture, Point, Rectangle, Size, to_pixel};
use crate::{Error, Result};

pub(crate) struct Framebuffer {
    display: Arc<Display>,
    orientation: Orientation,
    canvas: Canvas,
    /// The version of the canvas that the display shows. None before the first present, and after one that failed.
    shown_version: Option<usize>,
    pointer: Option<Point>,
    shown_pointer: Option<Point>,
    /// The page to draw on next; none where there is only one.
    hidden_page: Option<usize>,
    turned_row: Vec<u32>,
    packed_row: Vec<u8>,
}

struct Display {
    node: Node,
    geometry: Geometry,
    memory: Box<dyn Memory>,
    mapped_pages: usize,
    /// Until the first present, the display is another program's and is left alone.
    taken: AtomicBool,
    console: OnceLock<Node>,
}

impl Framebuffer {
    pub fn open(backend: &Backend, orientation: Orientation) -> Result<Self> {
        let node = open_node(backend)?;
        let geometry = Geometry::ask(&node)?;
        let mapped_pages = geometry.pages.min(2);
        let memory = node.map(0, geometry.page_start(mapped_pages - 1) + geometry.page_length())?;
        Ok(Self {
            orientation,
            canvas: Canvas::new(orientation.turn(geometry.size)),
            shown_version: None,
            pointer: None,
            shown_pointer: None,
            hidden_page: (mapped_pages == 2).then_some(usize::from(geometry.top_line == 0)),
            turned_row: Vec::new(),
            packed_row: Vec::new(),
            display: backend.register(Display {
                node,
                geometry,
                memory,
                mapped_pages,
                taken: false.into(),
                console: OnceLock::new(),
            }),
        })
    }

    /// The areas of the canvas in which the display differs from it.
    fn take_changes(&mut self) -> Vec<Rectangle> {
        // A program may have put another canvas in the place of ours.
        if self.canvas.size() != self.size() {
            let mut fitted = Canvas::new(self.size());
            fitted.picture(&self.canvas.to_picture(), Point::zero());
            self.canvas = fitted;
        }
        let mut changes = self.canvas.take_changes(&mut self.shown_version);
        let before = std::mem::replace(&mut self.shown_pointer, self.pointer);
        if before != self.pointer {
            changes.extend([before, self.pointer].into_iter().flatten().map(|tip| pointer::area(&self.canvas, tip)));
        }
        changes
    }

    fn copy(&mut self, areas: &[Rectangle], page: usize) {
        let Display { geometry, memory, .. } = &*self.display;
        let (orientation, size, page_start) = (self.orientation, self.canvas.size(), geometry.page_start(page));
        for area in areas {
            let Some(far_corner) = area.bottom_right() else { continue };
            let [one, other] = [area.top_left, far_corner].map(|corner| orientation.to_display(corner, size));
            let (first, last) = (one.component_min(other), one.component_max(other));
            let (left, width) = (first.x as usize, (last.x - first.x) as usize + 1);
            for y in first.y..=last.y {
                let pixels = if orientation == Orientation::Upright {
                    &self.canvas.row(y as usize)[left..][..width]
                } else {
                    let start = Point::new(first.x, y);
                    read_turned(self.canvas.pixels_mut(), size, orientation, start, width, &mut self.turned_row);
                    &self.turned_row
                };
                let offset = page_start + y as usize * geometry.stride + left * geometry.format.bytes;
                memory.write(offset, geometry.format.pack(pixels, &mut self.packed_row));
            }
        }
    }

    fn show(&mut self, changes: &[Rectangle]) -> Result<()> {
        let first = !self.display.taken.swap(true, Ordering::Relaxed);
        let Some(page) = self.hidden_page else {
            self.copy(changes, 0);
            // A console that scrolls by panning leaves an offset even where there is no second page.
            if first && self.display.geometry.top_line != 0 {
                self.display.pan(0)?;
            }
            return Ok(());
        };
        self.copy(changes, page);
        self.hidden_page = match self.display.pan(page) {
            Ok(()) => Some(1 - page),
            // Some drivers list pages that they will not pan to.
            Err(error) if error.errno() == Some(libc::EINVAL) => None,
            Err(error) => return Err(error),
        };
        // With both pages alike, the next frame needs only its own changes, and leaving needs only a pan.
        self.copy(changes, 1 - page);
        Ok(())
    }
}

/// Fills `row` with the pixels of a canvas that the display shows from `start` to the right.
fn read_turned(
    pixels: &[u32],
    canvas: Size,
    orientation: Orientation,
    start: Point,
    length: usize,
    row: &mut Vec<u32>,
) {
    let index = |on_display| {
        let at = orientation.to_canvas(on_display, orientation.turn(canvas));
        at.y as isize * canvas.width as isize + at.x as isize
    };
    let (first, step) = (index(start), index(start + Point::new(1, 0)) - index(start));
    row.clear();
    row.extend((0..length as isize).map(|count| pixels[(first + count * step) as usize]));
}

impl Screen for Framebuffer {
    fn size(&self) -> Size {
        self.orientation.turn(self.display.geometry.size)
    }

    fn canvas(&mut self) -> &mut Canvas {
        &mut self.canvas
    }

    fn present(&mut self) -> Result<()> {
        let changes = self.take_changes();
        if changes.is_empty() {
            return Ok(());
        }
        let backend = self.display.node.backend.clone();
        let covered = pointer::paint(&mut self.canvas, self.pointer);
        let shown = backend.unless_stopped(|| self.show(&changes));
        covered.restore(&mut self.canvas);
        shown.inspect_err(|_| self.shown_version = None)
    }

    fn capture(&mut self) -> Result<Picture> {
        let geometry = Geometry::ask(&self.display.node)?;
        let [whole, most] = geometry.lengths_for_visible();
        let memory = self.display.node.map(0, whole).or_else(|_| self.display.node.map(0, most))?;
        let on_display = geometry.visible(&*memory);
        if self.orientation == Orientation::Upright {
            return Ok(on_display);
        }
        let size = self.orientation.turn(geometry.size);
        let mut pixels = Vec::with_capacity((size.width * size.height) as usize);
        for y in 0..size.height as i32 {
            for x in 0..size.width as i32 {
                let at = self.orientation.to_display(Point::new(x, y), size);
                pixels.push(on_display.pixel(at).map_or(0, to_pixel));
            }
        }
        Ok(Picture::from_argb(size, pixels))
    }

    fn hide_console(&mut self) {
        if self.display.node.backend.os().entry(CONSOLE).is_err() {
            return;
        }
        let hide = |console: Node| console.ioctl(abi::KDSETMODE, Argument::Value(abi::KD_GRAPHICS)).map(|()| console);
        // A user who may not open the current console may still own the one they logged in on.
        let open = |path| Node::open(&self.display.node.backend, path, Access::Write, "").and_then(hide);
        match open(CONSOLE).or_else(|_| open("/dev/tty")) {
            Ok(console) => drop(self.display.console.set(console)),
            Err(error) => log::debug!("no text console to hide: {error}"),
        }
    }

    fn claim(&mut self) -> Result<()> {
        self.display.node.lock().map_err(|error| Error::new(error.kind(), format!("The screen {error}")))
    }

    fn set_pointer(&mut self, tip: Option<Point>) {
        self.pointer = tip.filter(|&tip| Rectangle::new(Point::zero(), self.size()).contains(tip));
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        self.display.stop(false);
    }
}

impl Display {
    fn pan(&self, page: usize) -> Result<()> {
        let mut info = self.node.query::<{ var::LENGTH }>(abi::FBIOGET_VSCREENINFO)?;
        abi::put_u32(&mut info, var::X_OFFSET, 0);
        abi::put_u32(&mut info, var::Y_OFFSET, page as u32 * self.geometry.size.height);
        self.node.ioctl(abi::FBIOPAN_DISPLAY, Argument::Buffer(&mut info))
    }

    fn blank(&self) {
        let (black, mut packed) = (vec![0xFF00_0000; self.geometry.size.width as usize], Vec::new());
        let row = self.geometry.format.pack(&black, &mut packed);
        for page in 0..self.mapped_pages {
            let start = self.geometry.page_start(page);
            for line in 0..self.geometry.size.height as usize {
                self.memory.write(start + line * self.geometry.stride, row);
            }
        }
    }
}

impl Stop for Display {
    fn stop(&self, blank: bool) {
        if blank {
            self.blank();
        }
        if (self.taken.swap(false, Ordering::Relaxed) || blank) && self.mapped_pages > 1 {
            let _ = self.pan(0);
        }
        if let Some(console) = self.console.get() {
            let _ = console.ioctl(abi::KDSETMODE, Argument::Value(abi::KD_TEXT));
        }
    }
}
