//! What each address gives or does.

use std::io;
use std::net::TcpStream;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use achro_devices::mock::driver::{Form, Input};
use data_encoding::HEXLOWER;

use super::access::Access;
use super::http::{self, HttpRequest, Refusal, Route};
use super::{files, tab};
use crate::action::Action;
use crate::live::UserRequest;
use crate::sync::lock;
use crate::web::stage::{Phase, ShownRun};
use crate::{peer, picture};

const LARGEST_PICTURE: usize = 8 << 20;

pub fn serve(stream: Arc<TcpStream>, request: HttpRequest, access: &Access, run: &ShownRun) -> io::Result<()> {
    match &request.route {
        Route::File(name) => match files::find(name) {
            Some((media_type, bytes)) => http::respond(&stream, "200 OK", media_type, bytes),
            None => http::refuse(&stream, Refusal("404 Not Found", "There is no such page. The kit is at /.")),
        },
        // The key alone is not enough: `ps` shows it while a browser is started with the address.
        _ if peer::is_stranger(&stream) => {
            http::refuse(&stream, Refusal("403 Forbidden", "Only the user who started achro may use this page."))
        }
        Route::Challenge => http::answer(&stream, "200 OK", &access.introduce(request.parameter("nonce"))),
        // All that follows is about the run.
        _ if !access.is_proof(request.parameter("proof")) => {
            let reason = "This needs the whole address that achro printed, with the part after #.";
            http::refuse(&stream, Refusal("403 Forbidden", reason))
        }
        Route::Script => http::respond(&stream, "200 OK", http::PLAIN_TEXT, run.script().as_bytes()),
        Route::Screenshot => http::respond(&stream, "200 OK", "image/png", &picture::to_png(&picture::of(&run.kit))?),
        Route::Socket(key) => open_tab(stream, key, run),
        Route::Again => run_again(&stream, run),
        Route::Picture(camera) => take_picture(&stream, camera, &request, run),
    }
}

fn open_tab(stream: Arc<TcpStream>, key: &str, run: &ShownRun) -> io::Result<()> {
    let (wake_tx, wake_rx) = UnixStream::pair()?;
    wake_tx.set_nonblocking(true)?;
    let wake_tx = Arc::new(wake_tx);
    if !run.stage().admit(&wake_tx) {
        return http::refuse(&stream, Refusal("503 Service Unavailable", "Too many tabs show the kit."));
    }
    http::accept_socket(&stream, key)?;
    let socket = stream.try_clone()?;
    // From here on it counts as a tab.
    drop(stream);
    tab::serve(socket, &wake_rx, run).map_err(io::Error::other)
}

fn run_again(stream: &TcpStream, run: &ShownRun) -> io::Result<()> {
    if !run.is_process {
        return http::refuse(stream, Refusal("404 Not Found", "Only a program under achro exec can run again."));
    }
    if run.stage().ask_for_another_run() {
        let _ = run.requests.send(UserRequest::Quit);
    }
    http::answer(stream, "200 OK", "The program runs again.")
}

fn take_picture(stream: &TcpStream, camera: &str, request: &HttpRequest, run: &ShownRun) -> io::Result<()> {
    if run.kit.reading(camera).is_none_or(|reading| reading.form != Form::Picture) {
        return http::refuse(stream, Refusal("404 Not Found", "The kit has no such camera."));
    }
    if request.length.is_none_or(|length| length > LARGEST_PICTURE) {
        return http::refuse(stream, Refusal("413 Content Too Large", "A picture may have 8 MiB. Make it smaller."));
    }
    // Held from here on, so that only one picture is in memory.
    let mut pictures = lock(&run.pictures);
    let bytes = request.read_body(stream)?;
    if run.stage().phase != Phase::Running {
        return http::refuse(stream, Refusal("409 Conflict", "The kit takes a picture only while the program runs."));
    }
    if let Err(reason) = run.kit.check(&Input::Bytes(camera.into(), bytes.clone())) {
        return http::answer(stream, "422 Unprocessable Content", &format!("{reason}."));
    }
    let name = HEXLOWER.decode(request.parameter("name").as_bytes()).unwrap_or_default();
    match pictures.keep(&String::from_utf8_lossy(&name), &bytes) {
        Ok(path) => {
            let _ = run.requests.send(UserRequest::Act(Action::Set(camera.into(), path.to_string_lossy().into())));
            http::answer(stream, "200 OK", "The camera sees the picture.")
        }
        Err(error) => http::answer(stream, "500 Internal Server Error", &format!("Cannot store the picture: {error}.")),
    }
}
