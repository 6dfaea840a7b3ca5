//! What only a page with the secret may ask for.

use std::io;
use std::net::TcpStream;
use std::sync::PoisonError;

use achro_devices::mock::driver::{Form, Input};

use super::http::{self, Command, Refusal};
use super::stage::{Phase, Shared};
use super::{Site, secret};
use crate::action::Action;
use crate::live::Request;

const LARGEST_PICTURE: usize = 8 << 20;

/// The proof is checked before any of the body is read.
pub fn obey(command: Command, stream: &TcpStream, site: &Site, shared: &Shared) -> io::Result<()> {
    let secrets = site.secret.as_ref().zip(shared.challenge.as_ref());
    if !secrets.is_some_and(|(secret, challenge)| secret::is_proof(&command.proof, secret, challenge)) {
        let reason = "This needs the whole address that achro exec printed, with the part after #.";
        return http::refuse(stream, Refusal("403 Forbidden", reason));
    }
    if let Some(name) = command.path.strip_prefix("/picture/") {
        return take_picture(name.to_owned(), command, stream, shared);
    }
    if shared.stage().ask_for_another_run() {
        let _ = shared.requests.send(Request::Quit);
    }
    http::answer(stream, "200 OK", "The program runs again.")
}

fn take_picture(name: String, command: Command, stream: &TcpStream, shared: &Shared) -> io::Result<()> {
    if shared.kit.reading(&name).is_none_or(|reading| reading.form != Form::Picture) {
        return http::refuse(stream, Refusal("404 Not Found", "The kit has no such camera."));
    }
    if command.length.is_none_or(|length| length > LARGEST_PICTURE) {
        return http::refuse(stream, Refusal("413 Content Too Large", "A picture may have 8 MiB. Make it smaller."));
    }
    // Held from here on, so that only one picture is in memory.
    let mut pictures = shared.pictures.lock().unwrap_or_else(PoisonError::into_inner);
    let bytes = command.read_body(stream)?;
    if shared.stage().phase != Phase::Running {
        return http::refuse(stream, Refusal("409 Conflict", "The kit takes a picture only while the program runs."));
    }
    if let Err(reason) = shared.kit.check(&Input::Bytes(name.clone(), bytes.clone())) {
        return http::answer(stream, "422 Unprocessable Content", &format!("{reason}."));
    }
    match pictures.keep(&bytes) {
        Ok(path) => {
            let _ = shared.requests.send(Request::Act(Action::Set(name, path.to_string_lossy().into())));
            http::answer(stream, "200 OK", "The camera sees the picture.")
        }
        Err(error) => http::answer(stream, "500 Internal Server Error", &format!("Cannot store the picture: {error}.")),
    }
}
