//! Which board this is.

use super::{BoardKind, bus};
use crate::backend::Backend;
use crate::fpga::DRIVERS;
use crate::screen::geometry::Geometry;
use crate::touch::Mice;
use crate::touch::panel::Panel;
use crate::{Error, ErrorKind, Result, screen};

const SET_UP: &str = "On an Achro-EM, run `sudo achro setup`.";
const USE_A_MOCK: &str = "With no kit, use a mock one: `achro --mock achro-em`, or `MockKit` in a program.";

pub fn detect(backend: &Backend) -> Result<BoardKind> {
    let os = backend.os();
    let cpu_info = os.read_file("/proc/cpuinfo").unwrap_or_default().to_ascii_lowercase().replace(' ', "");
    let has_cpu = |name| cpu_info.lines().any(|line| line.starts_with("hardware") && line.contains(name));
    // Nothing else names the kit. Nodes without drivers count too, so that the remedy is about the right board.
    if DRIVERS.iter().any(|driver| os.entry(&driver.path()).is_ok() || driver.loaded_major(backend).is_some()) {
        return Ok(if has_cpu("i.mx6") { BoardKind::AchroImx6q } else { BoardKind::AchroEm });
    }
    // On a dead bus, set-up stops after the interface module.
    if matches!(bus::state(backend), bus::Bus::Dead(_)) {
        return Ok(BoardKind::AchroEm);
    }
    if has_cpu("s5p6818") {
        return Ok(BoardKind::Gec6818);
    }
    // Before its set-up, an Achro kit is just a Raspberry Pi or another 32-bit ARM computer.
    let advice = if cpu_info.contains("raspberrypi") || cpu_info.contains("armv7") { SET_UP } else { USE_A_MOCK };
    // Whoever names another framebuffer has asked for it, whatever the first one shows.
    let is_named = screen::path(backend) != screen::PATH;
    if !is_named && os.entry(screen::PATH).is_err() {
        return Err(not_found("no /dev/fb0", advice));
    }
    if !is_named && has_desktop(backend) {
        return Err(unasked_screen("a desktop on /dev/fb0", advice, "To draw over the desktop"));
    }
    if Geometry::ask(&screen::open_node(backend)?)?.id.starts_with(screen::GEC6818_ID) {
        return Ok(BoardKind::Gec6818);
    }
    match Panel::find(backend) {
        _ if is_named => Ok(BoardKind::Framebuffer),
        // Every virtual machine has a screen and a mouse or tablet, also one that is used only over ssh.
        found if cpu_info.contains("hypervisor") && !found.as_ref().is_ok_and(Panel::reports_touch) => {
            Err(unasked_screen("only a virtual machine's /dev/fb0", advice, "To use that screen"))
        }
        Ok(_) => Ok(BoardKind::Framebuffer),
        Err(_) if Mice::first_path(backend).is_some() => Ok(BoardKind::Framebuffer),
        Err(error) if error.kind() == ErrorKind::DriverNotLoaded => {
            Err(unasked_screen("no touch panel or mouse for /dev/fb0", advice, "To use that screen with a keyboard"))
        }
        Err(error) => Err(error),
    }
}

fn not_found(about_the_screen: &str, advice: &str) -> Error {
    let found = format!("no fpga_* driver in /proc/devices, no s5p6818 in /proc/cpuinfo, and {about_the_screen}");
    Error::new(ErrorKind::NoBoard, format!("No kit found: {found}.\n{advice}"))
}

/// There is a framebuffer, but it is used only on request.
fn unasked_screen(about_the_screen: &str, advice: &str, purpose: &str) -> Error {
    not_found(
        about_the_screen,
        &format!("{advice} {purpose}, use `--board framebuffer`, or `Board::new` in a program."),
    )
}

/// Looks beyond the environment, which `sudo` and `ssh` do not pass on.
fn has_desktop(backend: &Backend) -> bool {
    let os = backend.os();
    let has_wayland =
        |user: &String| os.list(&format!("/run/user/{user}")).iter().any(|name| name.starts_with("wayland-"));
    ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| os.variable(name).is_some())
        || !os.list("/tmp/.X11-unix").is_empty()
        || os.list("/run/user").iter().any(has_wayland)
}
