//! `--gdb`: a port on loopback, for this user only.
//!
//! For a native program, achro is gdb's stub. qemu has its own, but given a port it would listen on every address. So it
//! gets a Unix socket in a private folder, and achro relays that.

mod inferior;
mod registers;
mod stub;
mod target;

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use achro_support::failure::{Failure, Result};
use achro_support::{printable, shown};
use nix::unistd::Pid;
pub use stub::Stub;

use crate::files::mounts::Mounts;
use crate::files::program;
use crate::files::sandbox;
use crate::files::tree::Tree;
use crate::peer;
use crate::sync::lock;

/// The first to take a socket's path for `-g`.
const OLDEST_QEMU: [u32; 2] = [5, 1];

pub struct Debugger {
    /// Until the program has started.
    listener: Mutex<Option<TcpListener>>,
    /// As the user names it.
    program: String,
}

impl Debugger {
    /// `program` is the run's first, among the paths of `tree`.
    pub fn bind(port: u16, tree: &Tree, program: &Path) -> Result<Self> {
        let file = tree.mounts.pin(&tree.locate(program)).ok().filter(|file| program::is_elf(file));
        let refuse = |problem| Err(Failure::usage(format!("--gdb cannot debug {}: {problem}", shown(program))));
        match file.map(|file| program::emulator(&file)) {
            None => return refuse("it is a script. Name the compiled program itself."),
            Some(Ok(Some(emulator))) => check_qemu(emulator[0].as_ref())?,
            _ if cfg!(target_arch = "x86_64") => {}
            _ => {
                return refuse(
                    "on this processor, only 32-bit ARM programs can be. Build it with arm-linux-gnueabihf-gcc -g.",
                );
            }
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Failure::runtime(format!("Cannot listen on port {port} of 127.0.0.1: {error}. Give --gdb another port."))
        })?;
        Ok(Self { listener: Mutex::new(Some(listener)), program: shown(program).to_string() })
    }

    /// qemu's options. Only the run's first program waits for the debugger.
    pub fn options(&self, tree: &Tree, tell: impl Fn(String)) -> Vec<OsString> {
        let Some(listener) = self.invite("gdb-multiarch", tell) else { return Vec::new() };
        let folder = if tree.mounts.is_sandbox() { sandbox::COPIES.as_ref() } else { tree.scratch.path() };
        let (mounts, socket) = (tree.mounts.clone(), folder.join("gdb-stub"));
        let options = vec!["-g".into(), socket.clone().into()];
        std::thread::spawn(move || relay(&listener, &mounts, &socket));
        options
    }

    /// For the run's first process, once it is loaded. None if that is qemu.
    pub fn attach(&self, process: Pid, tell: impl Fn(String)) -> Option<Stub> {
        self.invite("gdb", tell).map(|listener| Stub::new(listener, process))
    }

    fn invite(&self, gdb: &str, tell: impl Fn(String)) -> Option<TcpListener> {
        let listener = lock(&self.listener).take()?;
        let (program, address) = (&self.program, listener.local_addr().ok()?);
        tell(format!("{program} waits for a debugger. Run: {gdb} {program} -ex 'target remote {address}'"));
        Some(listener)
    }
}

fn check_qemu(qemu: &Path) -> Result<()> {
    let output = Command::new(qemu).arg("--version").output().map(|output| output.stdout).unwrap_or_default();
    let text = String::from_utf8_lossy(&output);
    let version = text.split_whitespace().nth(2).unwrap_or_default();
    let numbers: Vec<u32> = version.split('.').map_while(|number| number.parse().ok()).collect();
    if numbers.len() < 2 || numbers[..] >= OLDEST_QEMU[..] {
        return Ok(());
    }
    let [major, minor] = OLDEST_QEMU;
    Err(Failure::usage(format!(
        "--gdb needs qemu-arm {major}.{minor} or newer, and this is {}. Install a newer one, or debug a native build.",
        printable(version)
    )))
}

fn relay(listener: &TcpListener, mounts: &Mounts, socket: &Path) -> io::Result<()> {
    let debugger = loop {
        let (connection, _) = listener.accept()?;
        if peer::is_own_user(&connection) {
            break connection;
        }
    };
    debugger.set_nodelay(true)?;
    let stub = loop {
        match mounts.pin(socket).and_then(|socket| UnixStream::connect(&*socket)) {
            Ok(stub) => break stub,
            // qemu is still starting.
            Err(_) if socket.parent().is_some_and(|folder| mounts.is_folder(folder)) => {
                std::thread::sleep(Duration::from_millis(20))
            }
            Err(error) => return Err(error),
        }
    };
    std::thread::scope(|threads| {
        threads.spawn(|| pass_on(&debugger, &stub, || stub.shutdown(Shutdown::Both)));
        pass_on(&stub, &debugger, || debugger.shutdown(Shutdown::Both))
    })
}

fn pass_on(mut from: impl Read, mut to: impl Write, close: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let _ = io::copy(&mut from, &mut to);
    close()
}
