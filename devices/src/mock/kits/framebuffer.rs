use super::Kit;
use crate::BoardKind;
use crate::draw::Size;
use crate::mock::models::{Console, Framebuffer, Touch};
use crate::mock::{MockKit, TouchPanel};

const SCREEN: Size = Size::new(800, 480);

impl MockKit {
    /// Another Linux board: an 800x480 screen of one page, a multitouch panel and a text console.
    pub fn framebuffer() -> Self {
        Self::new(Kit {
            kind: BoardKind::Framebuffer,
            hardware: "Generic DT based system",
            release: "4.19.97-v7+",
            drivers: vec![
                Box::new(Framebuffer::simple(SCREEN)),
                Box::new(Touch::new(TouchPanel::Multitouch, 0, SCREEN)),
                Box::new(Console::default()),
            ],
        })
    }
}
