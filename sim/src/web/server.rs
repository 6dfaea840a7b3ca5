//! The listening socket, and a thread for each of a bounded number of connections.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Weak};
use std::time::Duration;

use super::http::{self, Refusal, Route};
use super::{Site, commands, tab};
use crate::picture;
use achro_support::failure::{Failure, Result, tell};

const USUAL_PORT: u16 = 6818;
/// Connections that are not tabs. One more closes the oldest, so idle ones cannot lock anybody out.
const MOST_CALLERS: usize = 32;

pub fn bind(port: Option<u16>) -> Result<(TcpListener, SocketAddr)> {
    let listen = |port| {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.local_addr().map(|address| (listener, address))
    };
    let wanted = port.unwrap_or(USUAL_PORT);
    let bound = match listen(wanted) {
        Err(error) if error.kind() == ErrorKind::AddrInUse && port.is_none() => {
            tell(format_args!("Port {USUAL_PORT} is in use, so the kit takes another."));
            listen(0)
        }
        bound => bound,
    };
    bound.map_err(|error| {
        Failure::runtime(format!(
            "Cannot listen on port {wanted} of 127.0.0.1: {error}. Name another port, or let --web=0 pick a free one."
        ))
    })
}

/// Serves until the process ends.
pub fn start(listener: TcpListener, site: Arc<Site>) {
    std::thread::spawn(move || {
        let mut callers = VecDeque::<Weak<TcpStream>>::new();
        for stream in listener.incoming() {
            let Ok(stream) = stream.map(Arc::new) else {
                // Out of file descriptors, most likely.
                std::thread::sleep(Duration::from_millis(100));
                continue;
            };
            callers.retain(|caller| caller.strong_count() > 0);
            if callers.len() == MOST_CALLERS
                && let Some(oldest) = callers.pop_front().and_then(|oldest| oldest.upgrade())
            {
                let _ = oldest.shutdown(Shutdown::Both);
            }
            callers.push_back(Arc::downgrade(&stream));
            let site = site.clone();
            let _ = std::thread::Builder::new().spawn(move || {
                if let Err(error) = serve(stream, &site) {
                    ::log::debug!("a browser's connection ended: {error}");
                }
            });
        }
    });
}

fn serve(stream: Arc<TcpStream>, site: &Site) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let route = http::read(&stream)?;
    let shared = &*site.run().ok_or(ErrorKind::NotConnected)?;
    match route {
        Route::Script => http::respond(&stream, "200 OK", "text/plain; charset=utf-8", shared.script().as_bytes()),
        Route::Command(command) => commands::obey(command, &stream, site, shared),
        Route::Refused(refusal) => http::refuse(&stream, refusal),
        Route::File { media_type, text } => http::respond(&stream, "200 OK", media_type, text.as_bytes()),
        Route::Screenshot => {
            http::respond(&stream, "200 OK", "image/png", &picture::to_png(&picture::of(&shared.kit))?)
        }
        Route::Socket(key) => {
            let (wake_tx, wake_rx) = UnixStream::pair()?;
            wake_tx.set_nonblocking(true)?;
            let wake_tx = Arc::new(wake_tx);
            if !shared.stage().admit(&wake_tx) {
                return http::refuse(&stream, Refusal("503 Service Unavailable", "Too many tabs show the kit."));
            }
            http::accept_socket(&stream, &key)?;
            let socket = stream.try_clone()?;
            // From here on it counts as a tab.
            drop(stream);
            tab::serve(socket, &wake_rx, shared).map_err(io::Error::other)
        }
    }
}
