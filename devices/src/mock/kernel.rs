//! The mock kernel: it keeps the open files, and hands each call to a driver. It knows no device by name.

use std::any::Any;
use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, SystemTime};

use super::driver::{Argument, Context, Control, Driver, File, Input, Mapping, Node, errno};
use super::kits::Kit;
use super::log::Log;
use super::slot::{self, Now, Slot};
use super::time::{self, Time};
use crate::BoardKind;
use crate::backend::{Access, Fd};

/// A program that still polls this long after the last planned input is waiting for one that never comes.
const LONGEST_POLLING: Duration = Duration::from_secs(2 * 3600);

pub(super) struct OpenFile {
    pub slot: usize,
    pub file: File,
    pub node: Node,
    /// That of the last call.
    pub delay: Duration,
    access: Access,
    is_unplugged: bool,
    has_lock: bool,
}

/// The bus that all nodes with a register count share.
#[derive(Default)]
pub(super) struct Bus {
    pub byte_time: Duration,
    /// What every transfer returns, in place of its length.
    pub fixed_count: Option<usize>,
    pub transfers: usize,
}

pub(super) struct Kernel {
    pub kind: BoardKind,
    pub hardware: &'static str,
    pub release: &'static str,
    pub word_size: usize,
    pub time: Time,
    /// When the wall clock was set, and to what.
    pub clock_setting: Now,
    pub log: Log,
    pub bus: Bus,
    pub modules: Modules,
    pub slots: Vec<Slot>,
    pub files: BTreeMap<Fd, OpenFile>,
    last_fd: Fd,
    last_input: Duration,
}

pub(super) struct Modules {
    /// Each module file's path, and the kernel release that it was built for.
    pub files: BTreeMap<String, String>,
    /// Whether the module that the others depend on is loaded.
    pub has_interface: bool,
    /// Whether that module fails to get its GPIO pins.
    pub lacks_pins: bool,
    /// Whether the bus's traffic has pushed the loading of that module out of the kernel's log.
    pub has_full_log: bool,
    pub is_root: bool,
}

impl Default for Modules {
    fn default() -> Self {
        Self { files: BTreeMap::new(), has_interface: true, lacks_pins: false, has_full_log: false, is_root: true }
    }
}

impl Kernel {
    pub fn new(Kit { kind, hardware, release, drivers }: Kit) -> Self {
        Self {
            kind,
            hardware,
            release,
            word_size: 4,
            time: Time::default(),
            clock_setting: Now { time: Duration::ZERO, date: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() },
            log: Log::default(),
            bus: Bus::default(),
            modules: Modules::default(),
            slots: drivers.into_iter().map(|driver| Slot::new(driver, Duration::ZERO)).collect(),
            files: BTreeMap::new(),
            last_fd: 0,
            last_input: Duration::ZERO,
        }
    }

    fn now(&self) -> Now {
        let time = self.time.now();
        Now { time, date: self.clock_setting.date + time.saturating_sub(self.clock_setting.time) }
    }

    pub fn slot(&mut self, name: &str) -> Option<&mut Slot> {
        self.slots.iter_mut().find(|slot| &*slot.name == name)
    }

    /// Adds a driver, or puts it in the place of the one with the same name.
    pub fn add(&mut self, driver: Box<dyn Driver>) {
        let new = Slot::new(driver, self.time.now());
        new.nodes.iter().for_each(|node| self.remove_alias(&node.path));
        match self.slot(&new.name) {
            Some(old) => *old = Slot { condition: old.condition, ..new },
            None => self.slots.push(new),
        }
    }

    pub fn remove_alias(&mut self, path: &str) {
        for slot in &mut self.slots {
            slot.aliases.retain(|(alias, _)| alias != path);
        }
    }

    /// Reaches the first driver of this type, if the kit has one.
    pub fn with_driver<D: Driver, T>(&mut self, change: impl FnOnce(&mut D) -> T) -> Option<T> {
        let slot = self.slots.iter_mut().find(|slot| (&*slot.driver as &dyn Any).is::<D>())?;
        let result = change((&mut *slot.driver as &mut dyn Any).downcast_mut()?);
        (slot.nodes, slot.controls) = (slot.driver.nodes(), slot.driver.controls());
        slot.record(self.time.now());
        Some(result)
    }

    /// The slot and the node at a path. A later driver hides an earlier one's node.
    pub fn find_node(&self, path: &str) -> io::Result<(usize, Node)> {
        self.locate(path).map(|(slot, _, node)| (slot, node))
    }

    pub fn locate(&self, path: &str) -> io::Result<(usize, usize, Node)> {
        let in_slot = |(number, slot): (usize, &Slot)| {
            slot.present_nodes().find(|(_, node)| node.path == path).map(|(index, node)| (number, index, node))
        };
        let slots = self.slots.iter().enumerate().rev();
        let with_alias = slots.clone().filter(|(_, slot)| slot.aliases.iter().any(|(alias, _)| alias == path));
        with_alias.chain(slots).find_map(in_slot).ok_or(errno(libc::ENOENT))
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.slots.iter().flat_map(Slot::present_nodes).map(|(_, node)| node)
    }

    pub fn is_open(&self, path: &str) -> bool {
        self.files.values().any(|open| open.node.path == path)
    }

    pub fn open(&mut self, path: &str, access: Access) -> io::Result<Fd> {
        let (number, index, node) = self.locate(path)?;
        let slot = &self.slots[number];
        if slot.condition.is_forbidden {
            return Err(errno(libc::EACCES));
        } else if slot.condition.is_unloaded || node.numbers != slot.nodes[index].numbers {
            return Err(errno(libc::ENXIO));
        } else if node.is_exclusive && self.files.values().any(|open| open.slot == number && open.node.is_exclusive) {
            return Err(errno(libc::EBUSY));
        }
        self.last_fd += 1;
        let mut file = File::new(self.last_fd, index, self.word_size);
        self.slots[number].is_used = true;
        self.call(number, |driver, context| driver.open(&mut file, context).map(|()| context.log("open", &[], "")))?;
        let open =
            OpenFile { slot: number, file, node, delay: Duration::ZERO, access, is_unplugged: false, has_lock: false };
        self.files.insert(self.last_fd, open);
        Ok(self.last_fd)
    }

    pub fn close(&mut self, fd: Fd) {
        if let Some(open) = self.files.remove(&fd) {
            self.call(open.slot, |driver, context| {
                driver.close(&open.file, context);
                // The program still has the file that stands for the node.
                if driver.host_file().is_none() {
                    context.log("close", &[], "");
                }
            });
        }
    }

    pub fn open_file(&mut self, fd: Fd) -> io::Result<&mut OpenFile> {
        self.files.get_mut(&fd).ok_or(errno(libc::EBADF))
    }

    /// `flock`, exclusive and without waiting.
    pub fn try_lock(&mut self, fd: Fd) -> bool {
        let Some(path) = self.files.get(&fd).map(|open| &open.node.path) else { return false };
        let is_free = self.files.iter().all(|(&other, open)| other == fd || !open.has_lock || open.node.path != *path);
        if let Some(open) = self.files.get_mut(&fd) {
            open.has_lock = is_free;
        }
        is_free
    }

    /// Runs a call on a driver, and records what it changes.
    pub fn call<T>(&mut self, slot: usize, call: impl FnOnce(&mut dyn Driver, &mut Context) -> T) -> T {
        let now = self.now();
        let (result, _) = slot::call(&mut self.slots, slot, now, &mut self.log, call);
        self.slots[slot].record(now.time);
        result
    }

    /// The same for a call on an open file. `refused` is the way of opening that does not allow this call.
    fn call_on<T>(
        &mut self,
        fd: Fd,
        refused: Option<Access>,
        call: impl FnOnce(&mut dyn Driver, &mut File, &mut Context) -> io::Result<T>,
    ) -> io::Result<T> {
        // A program can reach the same registers through mapped memory.
        let has_registers = self.open_file(fd)?.node.register_count.is_some();
        if has_registers {
            self.tick();
        }
        let now = self.now();
        let open = self.files.get_mut(&fd).ok_or(errno(libc::EBADF))?;
        let number = open.slot;
        if Some(open.access) == refused {
            return Err(errno(libc::EBADF));
        } else if open.is_unplugged {
            return Err(errno(libc::ENODEV));
        } else if self.slots[number].condition.is_failing {
            return Err(errno(libc::EIO));
        }
        open.file.must_wait = false;
        let result;
        (result, open.delay) = slot::call(&mut self.slots, number, now, &mut self.log, |driver, context| {
            call(driver, &mut open.file, context)
        });
        // Reads come by the thousand, and change no reading.
        if refused != Some(Access::Write) {
            self.slots[number].record(now.time);
            if has_registers {
                self.tick();
            }
        }
        result
    }

    pub fn has_waited_in_vain(&self) -> bool {
        self.time.has_nothing_planned() && self.time.now() > self.last_input + LONGEST_POLLING
    }

    pub fn read(&mut self, fd: Fd, bytes: &mut [u8]) -> io::Result<usize> {
        let open = self.open_file(fd)?;
        let (slot, registers, now) = (open.slot, open.node.register_count, self.time.now());
        if self.has_waited_in_vain() && (registers.is_some() || self.slots[slot].driver.is_polled_for_a_person()) {
            return Err(time::nothing_planned());
        }
        let result = self.call_on(fd, Some(Access::Write), |driver, file, context| driver.read(file, bytes, context));
        let slot = &mut self.slots[slot];
        let count = result.inspect_err(|error| {
            slot.activity.empty_reads += u64::from(error.kind() == io::ErrorKind::WouldBlock);
        })?;
        (slot.activity.reads, slot.activity.last_read) = (slot.activity.reads + 1, now);
        slot.traffic.read += registers.unwrap_or(count) as u64;
        Ok(registers.and(self.bus.fixed_count).unwrap_or(count))
    }

    pub fn write(&mut self, fd: Fd, bytes: &[u8]) -> io::Result<usize> {
        let count = self.call_on(fd, Some(Access::Read), |driver, file, context| driver.write(file, bytes, context))?;
        let open = &self.files[&fd];
        self.slots[open.slot].traffic.written += count.min(open.node.register_count.unwrap_or(count)) as u64;
        Ok(open.node.register_count.and(self.bus.fixed_count).unwrap_or(count))
    }

    pub fn ioctl(&mut self, fd: Fd, request: u32, argument: &mut dyn Argument) -> io::Result<usize> {
        self.call_on(fd, None, |driver, file, context| driver.ioctl(file, request, argument, context))
    }

    pub fn map(&mut self, fd: Fd, offset: u64, length: usize) -> io::Result<Mapping> {
        self.call_on(fd, None, |driver, file, context| driver.map(file, offset, length, context))
    }

    /// What `poll` says. A file that would give an error counts as ready.
    pub fn is_ready(&self, fd: Fd) -> bool {
        self.files.get(&fd).is_none_or(|open| open.is_unplugged || self.slots[open.slot].driver.is_ready(&open.file))
    }

    /// The slot of the driver that has a control.
    pub fn owner(&self, control: &Control) -> Option<usize> {
        self.slots.iter().position(|slot| slot.controls.contains(control))
    }

    pub fn check(&self, input: &Input) -> Result<usize, String> {
        let control = input.control();
        let slot = self.owner(&control).ok_or_else(|| match control {
            Control::Button(name) => format!("the {} has no switch or key {name}", self.kind),
            Control::Pointer => format!("the {} has no touch", self.kind),
            Control::Setting(name) | Control::Bytes(name) => format!("the {} has no {name}", self.kind),
        })?;
        self.slots[slot].driver.check(input).map(|()| slot)
    }

    pub fn input(&mut self, input: &Input) -> Result<(), String> {
        let slot = self.check(input)?;
        // What a module has sent until now has the old values.
        self.tick();
        self.last_input = self.time.now();
        self.call(slot, |driver, context| driver.input(input, context));
        (0..self.slots.len()).for_each(|slot| self.call(slot, |driver, context| driver.notice_input(context)));
        Ok(())
    }

    /// Lets every driver catch up, and gives the time of the next change.
    pub fn tick(&mut self) -> Option<Duration> {
        let now = self.now();
        for number in 0..self.slots.len() {
            slot::tick(&mut self.slots, number, now, &mut self.log);
        }
        self.slots.iter().filter_map(Slot::next_change).min()
    }

    pub fn set_failing(&mut self, name: &str, is_failing: bool) {
        self.tick();
        if let Some(slot) = self.slot(name) {
            slot.condition.is_failing = is_failing;
        }
        for open in self.files.values_mut().filter(|open| &*self.slots[open.slot].name == name) {
            open.is_unplugged |= is_failing && open.node.is_removable;
        }
    }
}
