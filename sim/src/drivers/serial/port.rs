//! A serial port, and whatever is at its far end.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use achro_devices::mock::driver::{Context, Control, Driver, File, Form, Input, Node, Reading, next_period};

use super::Peer;
use super::line::{self, Line};
use super::module::Conversation;

const MAJOR: u32 = 204;
const PERIOD: Duration = Duration::from_millis(4);
/// What is sent by hand waits this long after the first `open`, because setting a port up empties it.
const SET_UP: Duration = Duration::from_millis(200);
/// The most that waits for the program, and that is kept of what it has written.
const MOST_BYTES: usize = 64 * 1024;

pub struct Port {
    name: String,
    peer: Option<Peer>,
    conversation: Option<Conversation>,
    /// With the time of the first `open`.
    line: Option<(Line, Duration)>,
    real_port: Option<Arc<std::fs::File>>,
    was_open: bool,
    was_sent_to: bool,
    waiting: Vec<u8>,
    /// In pieces, each with the time when it came.
    written: VecDeque<(Duration, Vec<u8>)>,
    written_length: usize,
}

impl Port {
    pub fn new(name: &str, peer: Option<Peer>) -> Self {
        let conversation = if let Some(Peer::Module(module)) = peer { Some(Conversation::new(module)) } else { None };
        let (line, real_port, was_open, was_sent_to, waiting, written, written_length) = Default::default();
        Self {
            name: name.into(),
            peer,
            conversation,
            line,
            real_port,
            was_open,
            was_sent_to,
            waiting,
            written,
            written_length,
        }
    }

    /// Whether a program has opened it, and nothing has been at its far end.
    pub fn is_unanswered(&self) -> bool {
        self.line.is_some() && self.peer.is_none() && !self.was_sent_to
    }

    pub fn written_since(&self, start: Duration) -> Vec<u8> {
        self.written.iter().filter(|(time, _)| *time >= start).map(|(_, bytes)| &bytes[..]).collect::<Vec<_>>().concat()
    }
}

fn log(context: &mut Context, call: &'static str, bytes: &[u8]) {
    if !bytes.is_empty() {
        let is_text = bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
        let text = format!("\"{}\"", bytes[..bytes.len().min(160)].escape_ascii());
        context.log(call, bytes, if is_text { text } else { format!("{} bytes", bytes.len()) });
    }
}

impl Driver for Port {
    fn name(&self) -> &str {
        &self.name
    }

    fn nodes(&self) -> Vec<Node> {
        let number: u8 = self.name.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
        vec![Node::character(format!("/dev/{}", self.name), MAJOR, 64 + u32::from(number))]
    }

    fn open(&mut self, _: &mut File, context: &mut Context) -> io::Result<()> {
        match (&self.peer, &self.line) {
            (Some(Peer::Terminal(path)), _) => self.real_port = Some(line::handle(path)?),
            (_, None) => self.line = Some((Line::new()?, context.now())),
            // A port that is closed keeps nothing. What was sent by hand is still wanted.
            (Some(Peer::Module(_)), Some((line, _))) if !line.is_open() => line.drop_unread(),
            _ => {}
        }
        Ok(())
    }

    fn host_file(&self) -> Option<Arc<std::fs::File>> {
        self.line.as_ref().map(|(line, _)| &line.handle).or(self.real_port.as_ref()).cloned()
    }

    fn controls(&self) -> Vec<Control> {
        vec![Control::Bytes(self.name.clone())]
    }

    fn check(&self, input: &Input) -> Result<(), String> {
        match (input, &self.peer) {
            (_, Some(Peer::Terminal(_))) => {
                Err(format!("{} is joined to a real port, which is its far end", self.name))
            }
            (Input::Bytes(_, bytes), _) if bytes.len() > MOST_BYTES => {
                Err(format!("a port takes at most {MOST_BYTES} bytes at a time"))
            }
            _ => Ok(()),
        }
    }

    fn input(&mut self, input: &Input, context: &mut Context) {
        if let Input::Bytes(_, bytes) = input {
            self.was_sent_to = true;
            self.waiting.extend(bytes);
            self.waiting.truncate(MOST_BYTES);
            self.tick(context);
        }
    }

    fn readings(&self) -> Vec<Reading> {
        let peer = match &self.peer {
            Some(Peer::Module(module)) => module.name().into(),
            Some(Peer::Terminal(path)) => path.to_string_lossy(),
            None => "nothing".into(),
        };
        vec![Reading::new(&self.name, Form::Port, peer)]
    }

    fn is_optional(&self) -> bool {
        self.peer.is_none()
    }

    fn next_change(&self, now: Duration) -> Option<Duration> {
        self.line.as_ref().map(|_| next_period(now, PERIOD))
    }

    fn tick(&mut self, context: &mut Context) {
        let Some((line, first_open)) = &mut self.line else { return };
        let (now, heard, is_open) = (context.now(), line.receive(), line.is_open());
        log(context, "write", &heard);
        if std::mem::replace(&mut self.was_open, is_open) && !is_open {
            context.log("close", &[], "");
        }
        if let Some(conversation) = &mut self.conversation {
            let mut values = |name: &str| context.reading(name).map(|reading| reading.value);
            let mut replies = conversation.hear(&heard, now, &mut values);
            if is_open && replies.is_empty() {
                // A slow reader gets new values, and not a growing queue of old ones.
                replies = conversation.report(now, &mut values);
                if !replies.is_empty() && line.has_unread() {
                    replies.clear();
                }
            }
            if is_open && !replies.is_empty() {
                log(context, "read", &replies[..line.send(&replies)]);
            }
        }
        if is_open && !self.waiting.is_empty() && now >= *first_open + SET_UP {
            let count = line.send(&self.waiting);
            log(context, "read", self.waiting.drain(..count).as_slice());
        }
        if !heard.is_empty() {
            self.written_length += heard.len();
            self.written.push_back((now, heard));
        }
        while self.written_length > MOST_BYTES {
            self.written_length -= self.written.pop_front().map_or(0, |(_, bytes)| bytes.len());
        }
    }
}
