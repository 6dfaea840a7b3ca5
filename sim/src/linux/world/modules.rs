//! The run's way to the project's kernel modules.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::{Context, RawFile};
use nix::unistd::Pid;

use crate::modules::{Kernel, Modules};
use crate::output::{Stream, tell};
use crate::sync::lock;

/// A module can print at each tick of a long run.
const MOST_PRINTED: usize = 256 << 10;

pub struct ModuleLink {
    kit: MockKit,
    /// The files whose `open` sleeps in a module, by the thread that waits for each.
    pub openings: Mutex<BTreeMap<Pid, RawFile>>,
    /// qemu's threads whose `ioctl` a signal has broken.
    pub broken_ioctls: Mutex<BTreeSet<Pid>>,
    /// How much of the kernel's log has been shown.
    printed: Mutex<usize>,
}

impl ModuleLink {
    pub fn new(kit: &MockKit, modules: Modules) -> Self {
        let (openings, broken_ioctls, printed) = Default::default();
        Self { kit: kit.clone().with_driver(modules), openings, broken_ioctls, printed }
    }

    /// `call` must not use the kit.
    pub fn modules<T: Default>(&self, call: impl FnOnce(&mut Modules, &mut Context) -> T) -> T {
        self.kit.call_driver(call).unwrap_or_default()
    }

    pub fn kernel<T: Default>(&self, call: impl FnOnce(&mut Kernel, &mut Context) -> T) -> T {
        self.modules(|modules, context| call(&mut modules.kernel, context))
    }

    /// Shows what the modules have printed since the last time.
    pub fn show_log(&self) {
        let mut printed = lock(&self.printed);
        if *printed > MOST_PRINTED {
            return;
        }
        let (text, length) = self.kernel(|kernel, _| (kernel.log.since(*printed).to_vec(), kernel.log.length()));
        if !text.is_empty() {
            Stream::Errors.end_line();
            let _ = Stream::Errors.write(&text);
        }
        *printed = length;
        if length > MOST_PRINTED {
            tell("the modules have printed much. From here on, only dmesg has their lines.");
        }
    }

    /// A signal has come for a thread that sleeps in a module.
    pub fn interrupt(&self, thread: Pid) {
        self.kernel(|kernel, context| {
            kernel.interrupt(thread);
            kernel.run(context);
        });
    }

    /// A thread is gone.
    pub fn forget(&self, thread: Pid) {
        self.kernel(|kernel, context| {
            kernel.abandon(thread);
            kernel.run(context);
        });
        lock(&self.openings).remove(&thread);
        lock(&self.broken_ioctls).remove(&thread);
    }
}

impl Drop for ModuleLink {
    fn drop(&mut self) {
        self.kernel(|kernel, _| kernel.end());
    }
}
