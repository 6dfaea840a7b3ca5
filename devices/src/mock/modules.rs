//! Kernel modules, and the calls that only root may make.

use std::io;

use super::driver::{Node, errno};
use super::kernel::{Kernel, Modules};
use super::slot::Condition;

impl Kernel {
    pub fn module_file(&self, path: &str) -> Option<String> {
        self.modules.files.get(path).map(|release| format!("\x7FELF\0vermagic={release} SMP ARMv7\0"))
    }

    pub fn kernel_log(&self) -> String {
        let Modules { has_interface, lacks_pins, has_full_log, .. } = self.modules;
        let load = if has_interface { "<4>[    9.000000] init module: iom_fpga_itf_init\n" } else { "" };
        let failure =
            if has_interface && lacks_pins { "<3>[    9.000100] Unable to request address GPIOs: -517\n" } else { "" };
        if has_full_log {
            "<4>[  900.000000] FPGA READ: address = 0x50, data = 0x0 \n".into()
        } else {
            [load, failure].concat()
        }
    }

    fn require_root(&self) -> io::Result<()> {
        if self.modules.is_root { Ok(()) } else { Err(errno(libc::EPERM)) }
    }

    /// That of the device with such a node, whether or not the node exists.
    fn condition(&mut self, matches: impl Fn(&Node) -> bool) -> io::Result<&mut Condition> {
        let slot = self.slots.iter_mut().find(|slot| slot.nodes.iter().any(&matches));
        slot.map(|slot| &mut slot.condition).ok_or(errno(libc::ENOENT))
    }

    pub fn load_module(&mut self, path: &str) -> io::Result<()> {
        self.require_root()?;
        if self.modules.files.get(path).ok_or(errno(libc::ENOENT))? != self.release {
            return Err(errno(libc::ENOEXEC));
        }
        let has_interface = self.modules.has_interface;
        let is_its_node = |node: &Node| node.module.is_some_and(|name| path.ends_with(&format!("{name}_driver.ko")));
        let was_loaded = match self.condition(is_its_node) {
            // "Unknown symbol".
            Ok(_) if !has_interface => return Err(errno(libc::ENOENT)),
            Ok(condition) => !std::mem::take(&mut condition.is_unloaded),
            Err(_) => std::mem::replace(&mut self.modules.has_interface, true),
        };
        if was_loaded { Err(errno(libc::EEXIST)) } else { Ok(()) }
    }

    pub fn make_node(&mut self, path: &str, major: u32) -> io::Result<()> {
        self.require_root()?;
        let condition = self.condition(|node| node.path == path)?;
        *condition = Condition { lacks_node: false, major: Some(major), is_forbidden: true, ..*condition };
        Ok(())
    }

    pub fn share(&mut self, path: &str) -> io::Result<bool> {
        if self.condition(|node| node.path == path)?.is_forbidden {
            self.require_root()?;
        }
        Ok(std::mem::take(&mut self.condition(|node| node.path == path)?.is_forbidden))
    }
}
