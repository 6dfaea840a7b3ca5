//! The screen.

pub(crate) mod format;
mod framebuffer;
pub(crate) mod geometry;
mod orientation;
mod pointer;

pub(crate) use framebuffer::Framebuffer;
pub use orientation::Orientation;

use crate::backend::{Access, Backend, Entry, Node};
use crate::draw::{Canvas, Picture, Point, Size};
use crate::forward::forward;
use crate::{Error, ErrorKind, Result};

pub(crate) const PATH: &str = "/dev/fb0";
const MAJOR: u32 = 29;
pub(crate) const GEC6818_ID: &str = "nxp-fb";
pub(crate) const CONSOLE: &str = "/dev/tty0";
const REMEDY: &str = "Check that the display is connected and that the kernel has a framebuffer driver for it.";

/// A framebuffer. Draw on its [`Canvas`], then present it.
///
/// ```
/// use achro_devices::draw::{Color, Point, RgbColor};
/// # let kit = achro_devices::mock::MockKit::gec6818();
/// # let mut board = achro_devices::Board::detect(kit.backend())?;
///
/// let mut screen = board.screen()?;
/// screen.canvas().fill_all(Color::BLUE);
/// screen.canvas().text("Hello", Point::new(40, 40), 32, Color::WHITE);
/// screen.present()?;
/// assert_eq!(kit.screen().pixel(Point::new(0, 0)), Some(Color::BLUE));
/// # Ok::<(), achro_devices::Error>(())
/// ```
///
/// It is `/dev/fb0`, or the node that the variable `FRAMEBUFFER` names. The last picture stays
/// when the handle is dropped, with the pan offset at 0.
pub trait Screen: Send {
    /// Width and height in pixels.
    fn size(&self) -> Size;

    /// The picture to be presented. It starts black.
    fn canvas(&mut self) -> &mut Canvas;

    /// Shows the canvas, copying only what has changed. Where the driver has pages, this waits for the display.
    fn present(&mut self) -> Result<()>;

    /// Reads what the display shows, whichever program drew it.
    fn capture(&mut self) -> Result<Picture>;

    /// Keeps a text console, if the board has one, from drawing until this handle is dropped. Use
    /// [`Board::stop_on_exit`](crate::Board::stop_on_exit) with it, so that Ctrl-C brings the console back too.
    fn hide_console(&mut self) {}

    /// Reserves the screen until this handle is dropped. If another handle has claimed it, in any program, this fails
    /// with [`ErrorKind::Busy`]. It does not stop a program that draws without claiming.
    fn claim(&mut self) -> Result<()> {
        Ok(())
    }

    /// Shows a mouse pointer with its tip at that point, or none, from the next [`present`](Self::present) on. The
    /// canvas stays as it is.
    fn set_pointer(&mut self, _tip: Option<Point>) {}
}

forward!(Screen {
    fn size(self: &Self) -> Size;
    fn canvas(self: &mut Self) -> &mut Canvas;
    fn present(self: &mut Self) -> Result<()>;
    fn capture(self: &mut Self) -> Result<Picture>;
    fn hide_console(self: &mut Self);
    fn claim(self: &mut Self) -> Result<()>;
    fn set_pointer(self: &mut Self, tip: Option<Point>);
});

/// The framebuffer's node: the one in the variable `FRAMEBUFFER`, as for other framebuffer programs, or the first.
pub(crate) fn path(backend: &Backend) -> String {
    backend.os().variable("FRAMEBUFFER").unwrap_or_else(|| PATH.into())
}

pub(crate) fn open_node(backend: &Backend) -> Result<Node> {
    let path = path(backend);
    let remedy = if path == PATH { REMEDY } else { "Set FRAMEBUFFER to a node that `ls /dev/fb*` lists, or unset it." };
    if backend.os().entry(&path).is_ok_and(|entry| entry != Entry::Character { major: MAJOR }) {
        let remake = format!("Make it again: `rm {PATH}; mknod {PATH} c {MAJOR} 0`.");
        let remedy = if path == PATH { &remake } else { remedy };
        let message = format!("{} is not a framebuffer's node. {remedy}", path.escape_debug());
        return Err(Error::new(ErrorKind::WrongMajor, message));
    }
    Node::open(backend, &path, Access::ReadWrite, remedy)
}
