//! The mock kernel as a backend.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::MockKit;
use super::driver::{Direct, Mapping, errno};
use super::log::Severity;
use crate::backend::{Access, Argument, Entry, Fd, Memory, Os};
use crate::lock;

pub(super) struct MockOs(pub MockKit);

impl MockOs {
    /// Spends the time that a transfer takes on the FPGA bus.
    fn cross_bus(&self, fd: Fd) -> io::Result<()> {
        let mut kernel = self.0.kernel();
        let open = kernel.open_file(fd)?;
        let (slot, count) = (open.slot, open.node.register_count.unwrap_or(0));
        let time = kernel.bus.byte_time * count as u32;
        if time.is_zero() {
            return Ok(());
        }
        kernel.bus.transfers += 1;
        if kernel.bus.transfers > 1 {
            let message = "two transfers at once: the bus has no lock, and mixes their address and data lines";
            kernel.call(slot, |_, context| context.fault("collision", Severity::Harmful, message));
        }
        drop(kernel);
        self.sleep(time);
        self.0.kernel().bus.transfers -= 1;
        Ok(())
    }
}

impl Os for MockOs {
    fn open(&self, path: &str, access: Access) -> io::Result<Fd> {
        let mut kernel = self.0.kernel();
        let fd = kernel.open(path, access)?;
        kernel.open_file(fd)?.file.is_nonblocking = true;
        Ok(fd)
    }

    fn close(&self, fd: Fd) {
        self.0.kernel().close(fd);
    }

    fn read(&self, fd: Fd, bytes: &mut [u8]) -> io::Result<usize> {
        self.cross_bus(fd)?;
        self.0.kernel().read(fd, bytes)
    }

    fn write(&self, fd: Fd, bytes: &[u8]) -> io::Result<usize> {
        self.cross_bus(fd)?;
        self.0.change(|kernel| kernel.write(fd, bytes))
    }

    fn ioctl(&self, fd: Fd, request: u32, argument: Argument) -> io::Result<()> {
        let mut argument = match argument {
            Argument::Value(value) => Direct::Value(value),
            Argument::Buffer(bytes) => Direct::Buffer(bytes),
        };
        self.0.change(|kernel| kernel.ioctl(fd, request, &mut argument)).map(drop)
    }

    fn map(&self, fd: Fd, offset: u32, length: usize) -> io::Result<Box<dyn Memory>> {
        let mut kernel = self.0.kernel();
        let (slot, mapping) = (kernel.open_file(fd)?.slot, kernel.map(fd, offset.into(), length)?);
        Ok(Box::new(CountedMemory { kit: self.0.clone(), slot, mapping }))
    }

    fn try_lock(&self, fd: Fd) -> bool {
        self.0.kernel().try_lock(fd)
    }

    fn watch_directory(&self, _: &str) -> io::Result<Fd> {
        // The mock kernel has no inotify.
        Err(errno(libc::ENOSYS))
    }

    fn kernel_log(&self) -> io::Result<String> {
        Ok(self.0.kernel().kernel_log())
    }

    fn read_file(&self, path: &str) -> io::Result<String> {
        let mut kernel = self.0.kernel();
        kernel.module_file(path).or_else(|| kernel.proc_file(path)).ok_or(errno(libc::ENOENT))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let name_in_folder =
            |path: &str| Some(path.strip_prefix(folder)?.strip_prefix('/')?.split('/').next()?.to_owned());
        let kernel = self.0.kernel();
        let paths = kernel.nodes().map(|node| node.path).chain(kernel.modules.files.keys().cloned());
        let mut names: Vec<_> = paths.filter_map(|path| name_in_folder(&path)).collect();
        names.sort();
        names.dedup();
        names
    }

    fn entry(&self, path: &str) -> io::Result<Entry> {
        let (_, node) = self.0.kernel().find_node(path)?;
        Ok(node.numbers.map_or(Entry::Other, |(major, _)| Entry::Character { major }))
    }

    fn holder(&self, path: &str) -> Option<(u32, String)> {
        self.0.kernel().is_open(path).then(|| (std::process::id(), "mock".to_owned()))
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn word_size(&self) -> usize {
        self.0.kernel().word_size
    }

    fn settings_directories(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn load_module(&self, path: &str) -> io::Result<()> {
        self.0.kernel().load_module(path)
    }

    fn make_node(&self, path: &str, major: u32) -> io::Result<()> {
        self.0.kernel().make_node(path, major)
    }

    fn share(&self, path: &str) -> io::Result<bool> {
        self.0.kernel().share(path)
    }

    fn with_bus(&self, transfer: &mut dyn FnMut()) {
        let _bus = lock(&self.0.0.bus);
        transfer();
    }

    fn now(&self) -> Duration {
        self.0.now()
    }

    fn sleep(&self, duration: Duration) {
        let _ = self.0.block(Some(self.now().saturating_add(duration)), &[], false);
    }

    fn wait(&self, fds: &[Fd], deadline: Option<Duration>) -> io::Result<()> {
        self.0.block(deadline, fds, true)
    }

    fn wait_for_input(&self, fds: &[Fd], deadline: Option<Duration>) -> io::Result<()> {
        self.0.block(deadline, fds, false)
    }

    fn after(&self, delay: Duration, action: Box<dyn FnOnce() + Send>) -> io::Result<()> {
        run_when_bus_is_free(&self.0, delay, action);
        Ok(())
    }

    fn wake(&self) {
        self.0.change(|kernel| kernel.time.is_woken = true);
    }
}

/// Timers run inside the program's own waits, and one of those may be a transfer that holds the bus.
fn run_when_bus_is_free(kit: &MockKit, delay: Duration, action: Box<dyn FnOnce() + Send>) {
    kit.plan(delay, None, |kit| {
        let is_busy = kit.kernel().bus.transfers > 0;
        if is_busy { run_when_bus_is_free(kit, Duration::from_millis(1), action) } else { action() }
    });
}

/// Mapped memory, with its traffic counted.
struct CountedMemory {
    kit: MockKit,
    slot: usize,
    mapping: Mapping,
}

impl Memory for CountedMemory {
    fn read(&self, offset: usize, bytes: &mut [u8]) {
        self.mapping.memory.read(self.mapping.offset + offset, bytes);
        self.kit.kernel().slots[self.slot].traffic.read += bytes.len() as u64;
    }

    fn write(&self, offset: usize, bytes: &[u8]) {
        self.mapping.memory.write(self.mapping.offset + offset, bytes);
        self.kit.kernel().slots[self.slot].traffic.written += bytes.len() as u64;
    }
}
