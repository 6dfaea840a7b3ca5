//! The little HTTP that the page needs, and the checks that keep other sites away from the kit.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use tungstenite::handshake::derive_accept_key;

pub const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

/// Room for the cookies that other servers on this machine may have set.
const LONGEST_HEAD: usize = 16 << 10;
const MOST_HEADERS: usize = 64;
const PATIENCE: Duration = Duration::from_secs(10);
const BODY_PATIENCE: Duration = Duration::from_secs(60);

const HEADERS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: no-referrer\r\n\
    Cache-Control: no-store\r\n\
    Connection: close\r\n";

#[derive(Debug, PartialEq, Eq)]
pub enum Route {
    /// One of the page's own files, by its name.
    File(String),
    Challenge,
    Screenshot,
    Script,
    /// With the key that accepts the handshake.
    Socket(String),
    Again,
    /// With the camera's name.
    Picture(String),
}

#[derive(Debug, PartialEq, Eq)]
pub struct HttpRequest {
    pub route: Route,
    query: String,
    /// Of the body. None if the request does not say.
    pub length: Option<usize>,
    /// The start of the body, which came with the head.
    body: Vec<u8>,
}

impl HttpRequest {
    /// Empty if the query has no such parameter. The page's values are all hex, so none is escaped.
    pub fn parameter(&self, name: &str) -> &str {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).unwrap_or_default()
    }

    /// Reads the rest of the body, which must arrive soon. Check its length first.
    pub fn read_body(&self, stream: &TcpStream) -> io::Result<Vec<u8>> {
        let (deadline, length) = (Instant::now() + BODY_PATIENCE, self.length.unwrap_or(0));
        let mut body = self.body.clone();
        let mut filled = body.len().min(length);
        body.resize(length, 0);
        while filled < length {
            filled += read_some(stream, &mut body[filled..], deadline)?;
        }
        Ok(body)
    }
}

/// A status, and the reason in words.
#[derive(Debug, PartialEq, Eq)]
pub struct Refusal(pub &'static str, pub &'static str);

/// Reads a request, which must arrive whole and soon.
pub fn read(stream: &TcpStream) -> io::Result<Result<HttpRequest, Refusal>> {
    let (deadline, mut head, mut length) = (Instant::now() + PATIENCE, vec![0; LONGEST_HEAD], 0);
    loop {
        length += read_some(stream, &mut head[length..], deadline)?;
        if let Some(request) = parse(&head[..length]) {
            return Ok(request);
        }
    }
}

fn read_some(mut stream: &TcpStream, bytes: &mut [u8], deadline: Instant) -> io::Result<usize> {
    // A timeout of zero is an error, which is just what is due then.
    stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
    match stream.read(bytes) {
        Ok(0) => Err(io::ErrorKind::UnexpectedEof.into()),
        Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(0),
        count => count,
    }
}

/// None while the request is incomplete.
fn parse(head: &[u8]) -> Option<Result<HttpRequest, Refusal>> {
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    Some(match request.parse(head) {
        Ok(httparse::Status::Complete(length)) => check(&request, &head[length..]),
        Ok(httparse::Status::Partial) if head.len() < LONGEST_HEAD => return None,
        Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => {
            Err(Refusal("431 Request Header Fields Too Large", "A request may have 64 headers and 16 KiB."))
        }
        Err(_) => Err(Refusal("400 Bad Request", "This is not HTTP. Open the address that achro printed.")),
    })
}

fn check(request: &httparse::Request, body: &[u8]) -> Result<HttpRequest, Refusal> {
    let values = |name: &'static str| {
        let named = request.headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| String::from_utf8_lossy(header.value))
    };
    // Repeated headers are joined, and then pass no check.
    let header = |name| values(name).collect::<Vec<_>>().join(",");
    let (host, origin) = (header("Host"), header("Origin"));
    let target = request.path.unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    if !is_loopback(&host) {
        return Err(Refusal("403 Forbidden", "The kit answers only at 127.0.0.1 or localhost."));
    }
    let is_command = request.method == Some("POST") && (path == "/again" || path.starts_with("/picture/"));
    if (path == "/socket" || is_command || !origin.is_empty())
        && !origin.eq_ignore_ascii_case(&format!("http://{host}"))
    {
        return Err(Refusal("403 Forbidden", "Only the kit's own page may use the kit."));
    }
    if !is_command && request.method != Some("GET") {
        return Err(Refusal("405 Method Not Allowed", "This address takes only GET."));
    }
    let route = match path {
        _ if is_command => path.strip_prefix("/picture/").map_or(Route::Again, |camera| Route::Picture(camera.into())),
        "/challenge" => Route::Challenge,
        "/screenshot.png" => Route::Screenshot,
        "/script.txt" => Route::Script,
        "/socket" => {
            let key = header("Sec-WebSocket-Key");
            let upgrades = header("Upgrade").eq_ignore_ascii_case("websocket");
            if !upgrades || header("Sec-WebSocket-Version") != "13" || key.is_empty() {
                return Err(Refusal("400 Bad Request", "This address takes a WebSocket of version 13."));
            }
            Route::Socket(derive_accept_key(key.as_bytes()))
        }
        "/" => Route::File("index.html".into()),
        _ => Route::File(path.strip_prefix('/').unwrap_or_default().into()),
    };
    Ok(HttpRequest { route, query: query.into(), length: header("Content-Length").parse().ok(), body: body.to_vec() })
}

/// Another name means that a site has pointed its own at this machine. Any port will do, for the sake of `ssh -L`.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub fn respond(mut stream: &TcpStream, status: &str, media_type: &str, body: &[u8]) -> io::Result<()> {
    let length = body.len();
    let head = format!("HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {length}\r\n{HEADERS}\r\n");
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.write_all(&[head.as_bytes(), body].concat())
}

pub fn refuse(stream: &TcpStream, Refusal(status, reason): Refusal) -> io::Result<()> {
    answer(stream, status, reason)
}

pub fn answer(stream: &TcpStream, status: &str, reason: &str) -> io::Result<()> {
    respond(stream, status, PLAIN_TEXT, format!("{reason}\n").as_bytes())
}

pub fn accept_socket(mut stream: &TcpStream, key: &str) -> io::Result<()> {
    let head = "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade";
    stream.write_all(format!("{head}\r\nSec-WebSocket-Accept: {key}\r\n\r\n").as_bytes())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const HANDSHAKE: &str = "GET /socket HTTP/1.1\r\nHost: localhost:1\r\nOrigin: http://localhost:1\r\n\
        Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: a2V5\r\n\r\n";

    proptest! {
        #[test]
        fn noise_is_refused(bytes: Vec<u8>) {
            prop_assert!(matches!(parse(&bytes), None | Some(Err(_))), "served");
        }

        #[test]
        fn a_damaged_handshake_passes_only_with_its_host_and_origin(at in 0..HANDSHAKE.len(), byte: u8) {
            let mut head = HANDSHAKE.as_bytes().to_vec();
            head[at] = byte;
            if let Some(Ok(HttpRequest { route: Route::Socket(_), .. })) = parse(&head) {
                let head = String::from_utf8_lossy(&head).to_lowercase();
                prop_assert!(head.contains("http://localhost:1") && head.matches("localhost:1").count() == 2);
            }
        }
    }
}
