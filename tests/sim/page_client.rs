//! Starts achro with its page, and talks to it as the page does.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::common::{Finished, achro};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use sha1::{Digest, Sha1};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub struct Server {
    pub child: Option<Child>,
    pub host: String,
    /// The part of its address after `#`.
    pub key: String,
}

impl Server {
    pub fn start(kit: &str, arguments: &[&str]) -> Self {
        Self::run(&[&["--mock", kit, "--web=0", "--seed", "1"], arguments].concat())
    }

    pub fn run(arguments: &[&str]) -> Self {
        Self::spawn(&mut achro(arguments))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let address = lines.find_map(|line| Some(line.split_once("http://")?.1.to_owned())).unwrap();
        let (host, key) = address.split_once("/#").unwrap();
        Self { child: Some(child), host: host.into(), key: key.into() }
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// The head of the answer.
    pub fn ask(&self, request: &str) -> String {
        let mut stream = self.connect();
        stream.write_all(request.as_bytes()).unwrap();
        let lines = BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join("\n")
    }

    pub fn get(&self, path: &str, host: &str, headers: &str) -> String {
        self.ask(&format!("GET {} HTTP/1.1\r\nHost: {host}\r\n{headers}\r\n", self.with_proof(path)))
    }

    pub fn body(&self, path: &str) -> String {
        let mut stream = self.connect();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        std::io::read_to_string(stream).unwrap().split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    pub fn post(&self, path: &str, body: &[u8]) {
        let headers = format!("Host: localhost\r\nOrigin: http://localhost\r\nContent-Length: {}", body.len());
        let mut stream = self.connect();
        stream.write_all(&[format!("POST {path} HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes(), body].concat()).unwrap();
        let answer = std::io::read_to_string(stream).unwrap();
        assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    }

    /// What a page with `key` in its address would send.
    pub fn proof(&self, key: &str) -> String {
        let answer = self.body("/challenge?nonce=00");
        let digest = Sha1::digest(format!("page {} {key}", answer.split(' ').next().unwrap()));
        digest[..16].iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    }

    pub fn with_proof(&self, path: &str) -> String {
        format!("{path}?proof={}", self.proof(&self.key))
    }

    pub fn try_tab(&self) -> Option<Tab> {
        let mut request = format!("ws://{}{}", self.host, self.with_proof("/socket")).into_client_request().unwrap();
        request.headers_mut().insert("Origin", format!("http://{}", self.host).parse().unwrap());
        tungstenite::client(request, self.connect()).ok().map(|(socket, _)| Tab(socket))
    }

    pub fn tab(&self) -> Tab {
        self.try_tab().unwrap()
    }

    pub fn interrupt(&mut self) -> Finished {
        let child = self.child.take().unwrap();
        kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

pub struct Tab(pub WebSocket<TcpStream>);

impl Tab {
    pub fn send(&mut self, input: Value) -> &mut Self {
        self.0.send(Message::text(input.to_string())).unwrap();
        self
    }

    /// The next message that is `wanted`. Screen regions come as their length.
    #[track_caller]
    pub fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            let news = match self.0.read().unwrap() {
                Message::Text(text) => serde_json::from_str(&text).unwrap(),
                Message::Binary(bytes) => json!({ "type": "regions", "length": bytes.len() }),
                _ => continue,
            };
            let _ = self.0.send(Message::text("\"seen\""));
            if wanted(&news) {
                return news;
            }
        }
        panic!("it never came");
    }

    #[track_caller]
    pub fn next(&mut self, kind: &str) -> Value {
        self.until(|news| news["type"] == kind)
    }

    #[track_caller]
    pub fn sees_switch(&mut self, switch: usize, down: bool) -> Value {
        self.until(|news| news["readings"]["switches"]["states"][switch] == down)
    }

    #[track_caller]
    pub fn sees_call(&mut self, call: &str) -> Value {
        let line = |news: &Value| news["lines"].as_array()?.iter().find(|line| line["call"] == call).cloned();
        line(&self.until(|news| line(news).is_some())).unwrap()
    }
}
