//! `--gdb`: qemu's debugging stub, on loopback only, and for this user only.
//!
//! Given a port, qemu would listen on every address. So it gets a Unix socket in a private folder, and achro relays that.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use achro_support::failure::{Failure, Result};
use achro_support::shown;

use crate::files::mounts::Mounts;
use crate::files::program;
use crate::files::sandbox;
use crate::files::tree::Tree;
use crate::peer;
use crate::sync::lock;

pub struct Debugger {
    /// Until the program has started.
    listener: Mutex<Option<TcpListener>>,
}

impl Debugger {
    /// `program` is the run's first, among the paths of `tree`.
    pub fn bind(port: u16, tree: &Tree, program: &Path) -> Result<Self> {
        let file = tree.mounts.pin(&tree.locate(program));
        if !file.is_ok_and(|file| matches!(program::emulator(&file), Ok(Some(_)))) {
            let remedy = "Build it with arm-linux-gnueabihf-gcc -g.";
            return Err(Failure::usage(format!(
                "--gdb is for an ARM program, and {} is not one. {remedy}",
                shown(program)
            )));
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Failure::runtime(format!("Cannot listen on port {port} of 127.0.0.1: {error}. Give --gdb another port."))
        })?;
        Ok(Self { listener: Mutex::new(Some(listener)) })
    }

    /// qemu's options. Only the run's first program waits for the debugger.
    pub fn options(&self, tree: &Tree, program: &Path, tell: impl Fn(String)) -> Vec<OsString> {
        let Some(listener) = lock(&self.listener).take() else { return Vec::new() };
        let folder = if tree.mounts.is_sandbox() { sandbox::COPIES.as_ref() } else { tree.scratch.path() };
        let (socket, port) = (folder.join("gdb-stub"), listener.local_addr().map_or(0, |address| address.port()));
        let (mounts, program) = (tree.mounts.clone(), shown(program));
        tell(format!(
            "{program} waits for a debugger. Run: gdb-multiarch {program} -ex 'target remote 127.0.0.1:{port}'"
        ));
        let options = vec!["-g".into(), socket.clone().into()];
        std::thread::spawn(move || relay(&listener, &mounts, &socket));
        options
    }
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
