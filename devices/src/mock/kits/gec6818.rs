use super::Kit;
use crate::draw::Size;
use crate::mock::models::serial::Port;
use crate::mock::models::{Buttons, Framebuffer, GecBuzzer, GecLeds, Mode, Touch};
use crate::mock::{MockKit, TouchPanel};
use crate::{BoardKind, keys};

const SCREEN: Size = Size::new(800, 480);

impl MockKit {
    /// A GEC6818 with an 800x480 screen, a gslX680 touch panel, the stock LEDs and buzzer, keys, four serial ports,
    /// and with their features a sound card and a camera.
    pub fn gec6818() -> Self {
        let mode = Mode { id: "nxp-fb 0", pages: 3, aligns_pages: true, ..Mode::simple(SCREEN) };
        let kit = Self::new(Kit {
            kind: BoardKind::Gec6818,
            hardware: "s5p6818",
            release: "3.4.39",
            drivers: vec![
                Box::new(Framebuffer::new(mode)),
                Box::new(Touch::new(TouchPanel::GslX680, 0, SCREEN)),
                Box::new(GecLeds::default()),
                Box::new(GecBuzzer::default()),
                Box::new(Buttons::new("keys", &["k2", "k3", "k4", "k6"]).optional().read_at(keys::COURSE_NODE)),
            ],
        });
        #[cfg(feature = "sound")]
        let kit = kit.with_driver(crate::mock::models::sound::Sound::default());
        #[cfg(feature = "camera")]
        let kit = kit.with_camera();
        (1..=4).fold(kit, |kit, number| kit.with_driver(Port::new(&format!("ttySAC{number}"), None)))
    }
}
