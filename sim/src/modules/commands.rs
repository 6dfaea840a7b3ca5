//! `insmod`, `rmmod`, `lsmod` and `dmesg` for a program. Each is build/files/command.sh, which writes its words to a
//! file, and reads an exit status and the output back.

use std::fmt::Write;
use std::path::Path;

use achro_devices::mock::driver::Context;
use achro_support::printable;

use super::kernel::{Kernel, Order};

pub const NODE: &str = "/sys/kernel/achro";
const LONGEST_REQUEST: usize = 4096;

/// One use of that file.
pub enum Command {
    /// Words that each end with a NUL.
    Asking(Vec<u8>),
    /// With the order's ticket, and the start of its error message.
    Waiting(u64, String),
    Answered(Vec<u8>),
}

fn answered(outcome: Result<String, String>) -> Command {
    Command::Answered(
        outcome.map_or_else(|error| format!("1\n{}\n", printable(&error)), |text| format!("0\n{text}")).into(),
    )
}

impl Command {
    pub fn add(&mut self, bytes: &[u8]) {
        if let Self::Asking(request) = self {
            request.extend(bytes.iter().take(LONGEST_REQUEST - request.len()));
        }
    }

    /// None while a module is still loading or unloading.
    pub fn answer(&mut self, kernel: &mut Kernel, context: &mut Context) -> Option<&[u8]> {
        if let Self::Asking(request) = self {
            let request = String::from_utf8_lossy(request).into_owned();
            *self = start(&request.split_terminator('\0').collect::<Vec<_>>(), kernel, context);
        }
        if let Self::Waiting(ticket, refusal) = self {
            *self =
                answered(kernel.outcome(*ticket)?.map(|()| String::new()).map_err(|why| format!("{refusal}: {why}.")));
        }
        if let Self::Answered(bytes) = self { Some(bytes) } else { None }
    }
}

fn start(words: &[&str], kernel: &mut Kernel, context: &mut Context) -> Command {
    let (options, words): (Vec<&str>, Vec<&str>) = words.iter().partition(|word| word.starts_with('-'));
    let has_option = |option| options.contains(&option);
    let name =
        |path: &str| Path::new(path.trim_end_matches(".ko")).file_name().unwrap_or_default().to_string_lossy().into();
    let (order, path) = match words[..] {
        ["lsmod"] => return answered(Ok(list(kernel))),
        ["dmesg", ..] => {
            let text = if has_option("-C") { String::new() } else { kernel.log.dmesg() };
            if has_option("-c") || has_option("-C") {
                kernel.log.clear();
            }
            return answered(Ok(text));
        }
        ["rmmod", path] => (Order::Unload(name(path)), path),
        ["modprobe", path] if has_option("-r") => (Order::Unload(name(path)), path),
        ["insmod" | "modprobe", path, ref parameters @ ..] => {
            (Order::Load(name(path), parameters.iter().map(|&word| word.into()).collect()), path)
        }
        _ => return answered(Err("Use insmod NAME [PARAMETER=VALUE...], rmmod NAME, lsmod or dmesg [-c].".into())),
    };
    Command::Waiting(kernel.order(order, context), format!("{} {path}", words[0]))
}

fn list(kernel: &Kernel) -> String {
    let mut text = format!("{:<22}{:>6}  Used by\n", "Module", "Size");
    for (name, size, users) in kernel.loaded().into_iter().rev() {
        let _ = writeln!(text, "{}", format!("{name:<22}{size:>6}  {} {}", users.len(), users.join(",")).trim_end());
    }
    text
}
