//! gdb's connection to a native program. gdb cannot trace one that achro traces, so achro answers for it.
//!
//! It never waits for the person, so the kit's view stays alive while the program is stopped.

use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use gdbstub::common::Signal;
use gdbstub::stub::state_machine::GdbStubStateMachine;
use gdbstub::stub::{DisconnectReason, GdbStub};
use nix::sys::signal::{self, kill};
use nix::unistd::Pid;

use super::inferior::{Inferior, Stop, tid};
use crate::peer;
use crate::trace::ptrace::Event;

/// gdb sends its requests in bursts, each after the last answer.
const PATIENCE: Duration = Duration::from_millis(2);
const LONGEST_TURN: Duration = Duration::from_millis(30);

type Session = GdbStubStateMachine<'static, Inferior, TcpStream>;

pub struct Stub {
    /// Until gdb has connected.
    listener: Option<TcpListener>,
    session: Option<(Session, TcpStream)>,
    inferior: Inferior,
    /// Whether it has reached its first stop.
    has_started: bool,
}

impl Stub {
    /// For a process that has just been loaded.
    pub fn new(listener: TcpListener, process: Pid) -> Self {
        let _ = listener.set_nonblocking(true);
        Self { listener: Some(listener), session: None, inferior: Inferior::new(process), has_started: false }
    }

    /// What the tracer is to handle now in place of an event, if anything.
    pub fn intercept(&mut self, id: Pid, event: Event) -> Option<Event> {
        self.inferior.intercept(id, event)
    }

    /// Answers gdb, and gives the events of the threads that it has let go on.
    pub fn serve(&mut self) -> Vec<(Pid, Event)> {
        self.has_started = self.has_started || self.inferior.take_stop().is_some();
        if let Some(listener) = self.listener.as_ref().filter(|_| self.has_started)
            && let Some((connection, _)) = listener.accept().ok().filter(|(it, _)| peer::is_own_user(it))
        {
            (self.listener, self.session) = (None, self.begin(connection));
        }
        if let Some((session, connection)) = self.session.take() {
            self.session = self.converse(session, &connection).map(|session| (session, connection));
            if self.session.is_none() {
                self.inferior.detach();
            }
        }
        std::mem::take(&mut self.inferior.released)
    }

    fn begin(&mut self, connection: TcpStream) -> Option<(Session, TcpStream)> {
        connection.set_read_timeout(Some(PATIENCE)).ok()?;
        Some((GdbStub::new(connection.try_clone().ok()?).run_state_machine(&mut self.inferior).ok()?, connection))
    }

    /// None once gdb has gone.
    fn converse(&mut self, mut session: Session, connection: &TcpStream) -> Option<Session> {
        let (inferior, start) = (&mut self.inferior, Instant::now());
        let read = |waits: bool| {
            let mut byte = [0];
            connection.set_nonblocking(!waits).ok()?;
            let count = Read::read(&mut &*connection, &mut byte);
            connection.set_nonblocking(false).ok()?;
            match count {
                Ok(1) => Some(Some(byte[0])),
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Some(None),
                _ => None,
            }
        };
        while start.elapsed() < LONGEST_TURN {
            session = match session {
                Session::Idle(idle) => match read(true)? {
                    Some(byte) => idle.incoming_data(inferior, byte).ok()?,
                    None => return Some(idle.into()),
                },
                Session::Running(running) => match inferior.take_stop() {
                    Some(stop) => running.report_stop(inferior, stop).ok()?,
                    None => match read(false)? {
                        Some(byte) => running.incoming_data(inferior, byte).ok()?,
                        None => return Some(running.into()),
                    },
                },
                Session::CtrlCInterrupt(interrupted) => {
                    let tid = tid(inferior.threads().first().copied()?);
                    inferior.halt(Stop::SignalWithThread { tid, signal: Signal::SIGINT }, None);
                    interrupted.interrupt_handled(inferior, None::<Stop>).ok()?
                }
                Session::Disconnected(ended) => {
                    if matches!(ended.get_reason(), DisconnectReason::Kill) {
                        let _ = kill(inferior.process, signal::SIGKILL);
                        // gdb waits for this, and gdbstub does not send it.
                        let _ = Write::write_all(&mut &*connection, b"$OK#9a");
                    }
                    return None;
                }
            };
        }
        Some(session)
    }
}

/// gdb hears how the program has ended, even if the run ends with it.
impl Drop for Stub {
    fn drop(&mut self) {
        if let Some((Session::Running(running), _)) = self.session.take()
            && let Some(stop) = self.inferior.take_stop()
        {
            let _ = running.report_stop(&mut self.inferior, stop);
        }
    }
}
