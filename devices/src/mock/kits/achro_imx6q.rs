use super::Kit;
use crate::BoardKind;
use crate::draw::Size;
use crate::mock::models::{Buttons, Framebuffer, Keys, Mode, RESET, Touch, io_board};
use crate::mock::{MockKit, TouchPanel};

const SCREEN: Size = Size::new(1024, 600);
/// HOME is what courses on kernel modules call PROG.
const KEYS: [(&str, u16); 5] = [("back", 158), ("prog", 116), ("vol+", 115), ("vol-", 114), ("home", 116)];

impl MockKit {
    /// An Achro-i.MX6Q: the Achro-EM's I/O board, keys, RESET, and a 1024x600 screen
    /// with touch.
    pub fn achro_imx6q() -> Self {
        let kit = Kit {
            kind: BoardKind::AchroImx6q,
            hardware: "Freescale i.MX 6Quad",
            release: "3.0.35",
            drivers: io_board(true),
        };
        Self::new(kit)
            .with_driver(Keys::new("keys", "gpio-keys", 0, &KEYS))
            .with_driver(Buttons::new(RESET, &[RESET]))
            .with_driver(Framebuffer::new(Mode { can_change_depth: true, ..Mode::simple(SCREEN) }))
            .with_driver(Touch::new(TouchPanel::AchroImx6q, 1, SCREEN))
    }
}
