//! The kits: each is a list of devices.

mod achro_em;
mod achro_imx6q;
mod framebuffer;
mod gec6818;

use super::driver::Driver;
use crate::BoardKind;

pub(super) struct Kit {
    pub kind: BoardKind,
    /// As `/proc/cpuinfo` names it.
    pub hardware: &'static str,
    /// The kernel's release.
    pub release: &'static str,
    pub drivers: Vec<Box<dyn Driver>>,
}
