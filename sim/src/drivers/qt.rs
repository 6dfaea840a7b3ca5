//! What Qt needs in order to draw on the kit's screen and take its taps.

use std::path::Path;

use achro_devices::Device;
use achro_devices::mock::driver::Description;
use achro_devices::mock::{MockKit, TouchPanel};

fn touch(kit: &MockKit) -> Option<Description> {
    kit.descriptions().into_iter().find(|device| device.name == Device::Touch.name())
}

pub fn environment(kit: &MockKit) -> Vec<(&'static str, String)> {
    let Some(node) = touch(kit).and_then(|mut touch| touch.nodes.pop()) else { return Vec::new() };
    vec![
        ("QT_QPA_PLATFORM", "linuxfb".into()),
        // libinput asks udev for its devices, and udev knows only this machine's.
        ("QT_QPA_FB_NO_LIBINPUT", "1".into()),
        ("QT_QPA_EVDEV_TOUCHSCREEN_PARAMETERS", node.path),
        // Otherwise Qt takes the user's terminal for the kit's console, and hides its cursor.
        ("QT_QPA_PRESERVE_CONSOLE_STATE", "1".into()),
    ]
}

/// Whether a file is Qt's plugin for a framebuffer.
pub fn is_plugin(path: &Path) -> bool {
    path.ends_with("libqlinuxfb.so")
}

/// A distribution's Qt sees no press from a panel without multitouch, so it gets one with it.
pub fn choose_panel(kit: &MockKit) {
    if touch(kit).is_some_and(|touch| !touch.was_used) {
        drop(kit.clone().with_touch(TouchPanel::Android));
    }
}
