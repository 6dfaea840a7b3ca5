use super::Kit;
use crate::BoardKind;
use crate::draw::Size;
use crate::mock::models::{Buttons, Framebuffer, GecBuzzer, GecLeds, Mode, Touch};
use crate::mock::{MockKit, TouchPanel};

const SCREEN: Size = Size::new(800, 480);

impl MockKit {
    /// A GEC6818 with an 800x480 screen, a gslX680 touch panel and the stock LEDs and buzzer.
    pub fn gec6818() -> Self {
        let mode = Mode { id: "nxp-fb 0", pages: 3, aligns_pages: true, ..Mode::simple(SCREEN) };
        Self::new(Kit {
            kind: BoardKind::Gec6818,
            hardware: "s5p6818",
            release: "3.4.39",
            drivers: vec![
                Box::new(Framebuffer::new(mode)),
                Box::new(Touch::new(TouchPanel::GslX680, 0, SCREEN)),
                Box::new(GecLeds::default()),
                Box::new(GecBuzzer::default()),
                Box::new(Buttons::new("keys", &["k2", "k3", "k4", "k6"]).optional()),
            ],
        })
    }
}
