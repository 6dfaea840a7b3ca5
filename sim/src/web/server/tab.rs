//! One tab's WebSocket.

use std::io::{self, ErrorKind, Read};
use std::net::TcpStream;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use nix::poll::{PollFd, PollFlags, poll};
use serde_json::{Value, json};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message, Result, WebSocket};

use super::input::{PageMessage, TabInput};
use super::sound::Listener;
use crate::web::stage::{self, Panel, ShownRun};
use crate::web::transcript;

const LONGEST_MESSAGE: usize = 1024;
/// Nothing new is sent while the page has this many messages still to deal with, so a slow one skips frames.
const MOST_UNSEEN: usize = 6;
/// Nothing is read while this many requests wait for the kit, so a flood stays in the sender's own buffer.
const MOST_REQUESTS: usize = 64;
/// Nobody reads a log at 60 Hz.
const LOG_PERIOD: Duration = Duration::from_millis(100);
const PING_PERIOD: Duration = Duration::from_secs(2);
/// A tab that leaves this many pings in a row unanswered has gone without closing.
const MOST_PINGS: u32 = 5;
/// Nothing wakes a tab for what a build prints.
const LONGEST_POLL_MS: u16 = 100;

struct Tab<'a> {
    socket: WebSocket<TcpStream>,
    run: &'a ShownRun,
    input: TabInput<'a>,
    unseen: usize,
    pings: u32,
    next_ping: Instant,
    next_log: Instant,
    panel: Option<Panel>,
    totals: Value,
    listener: Option<Listener>,
    frame: u64,
    log_edition: u64,
    transcript_length: usize,
}

/// Returns when the tab has gone. Each byte on `wake_rx` says that the stage is fresh.
pub fn serve(stream: TcpStream, mut wake_rx: &UnixStream, run: &ShownRun) -> Result<()> {
    stream.set_nonblocking(true)?;
    wake_rx.set_nonblocking(true)?;
    let limit = Some(LONGEST_MESSAGE);
    let config = WebSocketConfig::default().read_buffer_size(4096).max_message_size(limit).max_frame_size(limit);
    let mut tab = Tab {
        socket: WebSocket::from_raw_socket(stream, Role::Server, Some(config)),
        run,
        input: TabInput::new(run),
        unseen: 0,
        pings: 0,
        next_ping: Instant::now() + PING_PERIOD,
        next_log: Instant::now(),
        panel: None,
        totals: Value::Null,
        listener: None,
        frame: 0,
        log_edition: 0,
        transcript_length: 0,
    };
    tab.send(Message::text(run.hello.to_string()))?;
    // A stage that had no tabs is out of date.
    run.stage().refresh(&run.kit);
    loop {
        let _ = wake_rx.read(&mut [0; 1024]);
        // While the last messages are stuck, nothing is added to them, not even the answer to a ping.
        let is_clear = unless_blocked(tab.socket.flush())?.is_some();
        let listens = is_clear && tab.receive()?;
        if is_clear {
            tab.send_changes()?;
        }
        tab.send_ping(is_clear)?;
        let mut events = if listens { PollFlags::POLLIN } else { PollFlags::empty() };
        events.set(PollFlags::POLLOUT, unless_blocked(tab.socket.flush())?.is_none());
        let mut files =
            [PollFd::new(tab.socket.get_ref().as_fd(), events), PollFd::new(wake_rx.as_fd(), PollFlags::POLLIN)];
        let _ = poll(&mut files, LONGEST_POLL_MS);
    }
}

impl Tab<'_> {
    /// Takes the messages that have come, up to a number. False if the kit has no room for more just now.
    fn receive(&mut self) -> Result<bool> {
        for _ in 0..MOST_REQUESTS {
            if self.run.requests.len() >= MOST_REQUESTS {
                // It is the kit that is slow, and not the tab.
                self.pings = 0;
                return Ok(false);
            }
            let Some(message) = unless_blocked(self.socket.read())? else { break };
            self.pings = 0;
            let Message::Text(text) = message else { continue };
            match serde_json::from_str(&text) {
                Ok(PageMessage::Seen) => self.unseen = self.unseen.saturating_sub(1),
                Ok(PageMessage::Listen(listens)) => self.listener = listens.then(|| Listener::new(&self.run.kit)),
                Ok(message) => self.input.apply(message),
                Err(_) => log::debug!("a tab sent a message that means nothing"),
            }
        }
        Ok(true)
    }

    fn send_changes(&mut self) -> Result<()> {
        let stage = self.run.stage();
        let is_last = stage.phase.is_last();
        if !self.socket.can_write() || (self.unseen >= MOST_UNSEEN && !is_last) {
            return Ok(());
        }
        let is_log_due = is_last || Instant::now() >= self.next_log;
        let panel = stage.panel();
        let regions = stage.screen.as_ref().and_then(|screen| screen.changes(&mut self.frame));
        let lines = is_log_due.then(|| stage.log_changes(&mut self.log_edition)).flatten();
        drop(stage);

        let (mut texts, mut sound) = (Vec::from_iter(lines), None);
        if is_log_due {
            sound = self.listener.as_mut().and_then(|listener| listener.changes(&self.run.kit));
            self.next_log = Instant::now() + LOG_PERIOD;
            texts.extend(transcript::changes(&mut self.transcript_length));
            let totals = stage::totals(&self.run.kit);
            texts.extend((totals != self.totals).then(|| totals.clone()));
            self.totals = totals;
        }
        texts.extend((self.panel.as_ref() != Some(&panel)).then(|| json!(panel)));
        self.panel = Some(panel);
        let texts = texts.iter().map(|text| Message::text(text.to_string()));
        sound
            .into_iter()
            .chain(regions)
            .map(Message::binary)
            .chain(texts)
            .try_for_each(|message| self.send(message))?;
        if is_last {
            unless_blocked(self.socket.close(None))?;
        }
        Ok(())
    }

    fn send(&mut self, message: Message) -> Result<()> {
        self.unseen += 1;
        unless_blocked(self.socket.write(message)).map(drop)
    }

    fn send_ping(&mut self, is_clear: bool) -> Result<()> {
        if Instant::now() < self.next_ping {
            return Ok(());
        }
        if self.pings == MOST_PINGS {
            return Err(io::Error::from(ErrorKind::TimedOut).into());
        }
        (self.next_ping, self.pings) = (Instant::now() + PING_PERIOD, self.pings + 1);
        if is_clear && self.socket.can_write() {
            unless_blocked(self.socket.write(Message::Ping(Vec::new().into())))?;
        }
        Ok(())
    }
}

/// None if the socket would block. What was being written then waits in the WebSocket's buffer.
fn unless_blocked<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        result => result.map(Some),
    }
}
