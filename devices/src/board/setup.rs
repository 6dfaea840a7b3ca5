//! Loading the Achro-EM's modules, and making its nodes.

use std::io;

use super::Board;
use super::bus::{self, INTERFACE};
use crate::backend::{Backend, Entry};
use crate::fpga::{DRIVERS, Driver, loaded_drivers};
use crate::{Device, Error, ErrorKind, Result};

/// The vendor gives each module a folder of its own, and people put those in another.
const DEPTH: usize = 2;

/// What [`Board::set_up`] did for one device.
#[derive(Debug)]
#[non_exhaustive]
pub struct SetupOutcome {
    /// Which device this is about.
    pub device: Device,
    /// The changes in words, such as "made /dev/fpga_dot". None if all was in order.
    pub changes: Vec<String>,
    /// Why the device is not ready. [`ErrorKind::DriverNotLoaded`] means only that its module was not found.
    pub error: Option<Error>,
}

impl Board {
    /// Loads the Achro-EM's modules in order, makes or repairs its nodes, and opens them to every user. It changes
    /// only what is wrong, for which it needs root. Other boards have nothing to set up. If the kernel's log shows that
    /// the interface module did not get its GPIO pins, that is an error, and nothing more is loaded.
    ///
    /// Modules are looked for in `modules` and two levels of folders below it. With `None`, they are looked for in
    /// the current folder, `/usr/local/lib/achro` and `/lib/modules/RELEASE/extra`.
    ///
    /// ```
    /// use achro_devices::{Board, BoardKind, mock::MockKit};
    ///
    /// let kit = MockKit::achro_em().just_booted();
    /// let kit = kit.with_module_file("/modules/fpga_interface_driver.ko", None);
    /// let kit = kit.with_module_file("/modules/fpga_dot_driver.ko", None);
    /// Board::new(BoardKind::AchroEm, kit.backend()).set_up(Some("/modules"))?;
    /// assert!(Board::detect(kit.backend())?.dot_matrix().is_ok());
    /// # Ok::<(), achro_devices::Error>(())
    /// ```
    pub fn set_up(&self, modules: Option<&str>) -> Result<Vec<SetupOutcome>> {
        if !self.kind.has_fpga() {
            return Ok(Vec::new());
        }
        let setup = Setup::new(&self.backend, modules);
        setup.check_bus()?;
        let mut outcomes = Vec::new();
        for driver in &DRIVERS {
            let mut changes = Vec::new();
            let loaded = driver.loaded_major(&self.backend);
            // Without the interface, each device would only repeat its error.
            if loaded.is_none() && setup.find(driver.name).is_some() {
                setup.load_interface(&mut changes)?;
            }
            let major = loaded.map_or_else(|| setup.load_driver(driver, &mut changes), Ok);
            match major.and_then(|major| setup.repair_node(driver, major, &mut changes)) {
                Err(error) if error.kind() == ErrorKind::NoPermission => return Err(error),
                result => outcomes.push(SetupOutcome { device: driver.device, changes, error: result.err() }),
            }
        }
        if outcomes.iter().all(|outcome| outcome.error.as_ref().is_some_and(is_not_found)) {
            return Err(setup.not_found("fpga_*"));
        }
        Ok(outcomes)
    }
}

fn is_not_found(error: &Error) -> bool {
    error.kind() == ErrorKind::DriverNotLoaded
}

struct Setup<'a> {
    backend: &'a Backend,
    release: String,
    folders: Vec<String>,
    files: Vec<String>,
}

impl<'a> Setup<'a> {
    fn new(backend: &'a Backend, modules: Option<&str>) -> Self {
        let release = backend.kernel_release();
        // By default root does not search below the current directory, which may be /tmp or /home.
        let (folders, depth) = match modules {
            Some(folder) => (vec![folder.to_owned()], DEPTH),
            None => (vec![".".into(), "/usr/local/lib/achro".into(), format!("/lib/modules/{release}/extra")], 0),
        };
        let mut files = Vec::new();
        for folder in &folders {
            find_modules(backend, folder.trim_end_matches('/'), depth, &mut files);
        }
        Self { backend, release, folders, files }
    }

    /// Of several builds of a module, the one for this kernel.
    fn find(&self, name: &str) -> Option<&String> {
        let file_name = format!("/{name}_driver.ko");
        let mut builds = self.files.iter().filter(|path| path.to_ascii_lowercase().ends_with(&file_name));
        builds.clone().find(|path| self.built_for(path).as_ref() == Some(&self.release)).or_else(|| builds.next())
    }

    fn built_for(&self, path: &str) -> Option<String> {
        let contents = self.backend.os().read_file(path).ok()?;
        Some(contents.split_once("vermagic=")?.1.chars().take_while(char::is_ascii_graphic).take(64).collect())
    }

    fn not_found(&self, name: &str) -> Error {
        let folders = self.folders.join(", ");
        let remedy = "Name its folder with --modules DIR, or in `Board::set_up`.";
        Error::new(
            ErrorKind::DriverNotLoaded,
            format!("No {name}_driver.ko is in {}. {remedy}", folders.escape_debug()),
        )
    }

    /// The Achro-i.MX6Q has no such module, so its absence counts only when another module misses it.
    fn load_interface(&self, changes: &mut Vec<String>) -> Result<()> {
        match self.find(INTERFACE) {
            Some(path) if !bus::has_interface(self.backend) => {
                self.load(path, None, changes).and_then(|()| self.check_bus())
            }
            _ => Ok(()),
        }
    }

    /// The device modules stay unloaded on a dead bus: their traffic would soon push the evidence out of the log.
    fn check_bus(&self) -> Result<()> {
        match bus::state(self.backend) {
            bus::Bus::Dead(message) => Err(bus::dead_bus(&message)),
            _ => Ok(()),
        }
    }

    fn load_driver(&self, driver: &Driver, changes: &mut Vec<String>) -> Result<u32> {
        let path = self.find(driver.name).ok_or_else(|| self.not_found(driver.name))?;
        self.load(path, Some(driver.major), changes)?;
        driver.loaded_major(self.backend).ok_or_else(|| {
            let (path, name) = (path.escape_debug(), driver.name);
            let message = format!("{path} is loaded, but /proc/devices lacks {name}. Use the kit's own module.");
            Error::new(ErrorKind::Unsupported, message)
        })
    }

    fn load(&self, path: &str, major: Option<u32>, changes: &mut Vec<String>) -> Result<()> {
        match self.backend.os().load_module(path) {
            Ok(()) => changes.push(format!("loaded {}", path.escape_debug())),
            Err(cause) if cause.raw_os_error() == Some(libc::EEXIST) => {}
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => return Err(needs_root(path, cause)),
            Err(cause) => {
                let message = format!("{} {}", path.escape_debug(), self.refusal(path, major, &cause));
                return Err(Error::new(ErrorKind::Unsupported, message).caused_by(cause));
            }
        }
        Ok(())
    }

    /// Why the kernel would not take a module, and what to do.
    fn refusal(&self, path: &str, major: Option<u32>, cause: &io::Error) -> String {
        let release = &self.release;
        let rebuild = "Build the modules against this kernel's headers, or start the kernel that they were built for.";
        let major_owner = loaded_drivers(self.backend).into_iter().find(|&(other, _)| Some(other) == major);
        match (cause.raw_os_error(), self.built_for(path), major_owner) {
            (Some(libc::ENOEXEC | libc::EINVAL), Some(other), _) if other != *release => {
                format!("was built for Linux {other}, but this kernel is {release}.\n{rebuild}")
            }
            (Some(libc::ENOEXEC | libc::EINVAL), ..) => {
                format!("is damaged, or is for another build of Linux {release}; `dmesg` says which.\n{rebuild}")
            }
            (Some(libc::ENOENT), Some(_), _) if !bus::has_interface(self.backend) => {
                format!("needs {INTERFACE}_driver.ko, which was not found. Put the two in one folder.")
            }
            (Some(libc::ENOENT), Some(_), _) => {
                format!(
                    "needs a symbol that this kernel lacks; `dmesg` names it. Use the {INTERFACE}_driver.ko that came with it."
                )
            }
            (Some(libc::EBUSY), _, Some((major, name))) => {
                format!("needs major {major}, which {} has. Remove that driver with rmmod.", name.escape_debug())
            }
            _ => format!("cannot be loaded: {cause}. `dmesg` may say more."),
        }
    }

    fn repair_node(&self, driver: &Driver, major: u32, changes: &mut Vec<String>) -> Result<()> {
        let (os, path) = (self.backend.os(), driver.path());
        let explain = |cause: io::Error| match cause.kind() {
            io::ErrorKind::PermissionDenied => needs_root(&path, cause),
            _ => {
                let message = format!("Cannot make {path}: {cause}. Clear that path, and check that /dev is writable.");
                Error::new(ErrorKind::Io, message).caused_by(cause)
            }
        };
        let found = os.entry(&path).ok();
        let is_correct = found == Some(Entry::Character { major });
        if !is_correct {
            os.make_node(&path, major).map_err(explain)?;
            changes.push(format!("{} {path} with major {major}", if found.is_some() { "remade" } else { "made" }));
        }
        if os.share(&path).map_err(explain)? && is_correct {
            changes.push(format!("opened {path} to all users"));
        }
        Ok(())
    }
}

fn find_modules(backend: &Backend, folder: &str, depth: usize, files: &mut Vec<String>) {
    let mut names = backend.os().list(if folder.is_empty() { "/" } else { folder });
    names.sort_unstable();
    for name in names.iter().filter(|name| !name.starts_with('.')) {
        let path = format!("{folder}/{name}");
        if name.to_ascii_lowercase().ends_with("_driver.ko") {
            files.push(path);
        } else if depth > 0 {
            find_modules(backend, &path, depth - 1, files);
        }
    }
}

fn needs_root(path: &str, cause: io::Error) -> Error {
    let message = format!("Setting up {} needs root. Run it again with sudo: `sudo achro setup`.", path.escape_debug());
    Error::new(ErrorKind::NoPermission, message).caused_by(cause)
}
