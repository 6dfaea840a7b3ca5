//! The files in `/proc` that tell one kit from another.

use std::fmt::Write as _;

use super::kernel::Kernel;

impl Kernel {
    pub fn proc_file(&self, path: &str) -> Option<String> {
        let loaded = self.slots.iter().filter(|slot| !slot.condition.is_unloaded);
        let modules = loaded.flat_map(|slot| &slot.nodes).filter_map(|node| Some((node.module?, node.numbers?.0)));
        let mut text = String::new();
        match path {
            "/proc/sys/kernel/osrelease" => text += self.release,
            "/proc/cpuinfo" => {
                text =
                    format!("processor\t: 0\nmodel name\t: ARMv7 Processor (v7l)\n\nHardware\t: {}\n", self.hardware);
            }
            "/proc/devices" => {
                text += "Character devices:\n  1 mem\n 10 misc\n 13 input\n 29 fb\n";
                for (name, major) in modules {
                    let _ = writeln!(text, "{major} {name}");
                }
                text += "\nBlock devices:\n179 mmc\n";
            }
            "/proc/modules" => {
                let has_modules = self.slots.iter().flat_map(|slot| &slot.nodes).any(|node| node.module.is_some());
                let interface = (has_modules && self.modules.has_interface).then_some("fpga_interface");
                for name in modules.map(|(name, _)| name).chain(interface) {
                    let _ = writeln!(text, "{name}_driver 16384 0 - Live 0x00000000");
                }
            }
            _ => return None,
        }
        Some(text)
    }
}
