//! Serial ports, and the modules that can be attached to them.

mod line;
mod module;
mod port;
mod sensors;

use std::collections::BTreeMap;
use std::os::unix::fs::FileTypeExt;
use std::path::PathBuf;
use std::time::Duration;

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::Driver;
use achro_support::{printable, shown};
use module::Module;
use port::Port;
use sensors::Sensors;

use super::suggestion;

/// What is at the far end of a port.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Peer {
    Module(Module),
    /// A real serial port, or a terminal.
    Terminal(PathBuf),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attachment {
    /// Its name in `/dev`.
    pub port: String,
    pub peer: Peer,
}

impl Attachment {
    pub fn parse(port: &str, peer: &str) -> Result<Self, String> {
        let (port, peer) = (port.trim().trim_start_matches("/dev/"), peer.trim());
        let rest =
            port.split_at_checked(3).filter(|(start, _)| start.eq_ignore_ascii_case("tty")).map(|(_, rest)| rest);
        let port = match rest.filter(|rest| rest.len() < 16 && rest.chars().all(|c| c.is_ascii_alphanumeric())) {
            Some(rest) if rest.to_ascii_uppercase().starts_with("SAC") => format!("tty{}", rest.to_ascii_uppercase()),
            Some(rest) if rest.starts_with(char::is_alphabetic) && rest.ends_with(char::is_numeric) => {
                format!("tty{rest}")
            }
            _ => return Err(format!("\"{}\" is not a serial port's name, such as ttySAC1.", printable(port))),
        };
        let name = peer.to_lowercase().replace('-', "");
        let peer = match Module::ALL.into_iter().find(|module| module.name() == name) {
            Some(module) => Peer::Module(module),
            None if peer.contains('/') => Peer::Terminal(peer.into()),
            None => {
                let remedy = suggestion(peer, &Module::ALL.map(Module::name));
                return Err(format!("there is no module \"{}\". {remedy} A path names a real port.", printable(peer)));
            }
        };
        Ok(Self { port, peer })
    }
}

/// The kit with these ports, and with any others that have an attachment.
pub(super) fn add(mut kit: MockKit, ports: &[&str], attachments: &[Attachment]) -> Result<MockKit, String> {
    let mut peers: BTreeMap<_, _> = ports.iter().map(|&port| (port, None)).collect();
    peers.extend(attachments.iter().map(|attachment| (&*attachment.port, Some(&attachment.peer))));
    for (port, peer) in peers {
        match peer {
            Some(&Peer::Module(module)) => kit = kit.with_driver(Sensors::of(module)),
            Some(Peer::Terminal(path)) if !path.metadata().is_ok_and(|found| found.file_type().is_char_device()) => {
                return Err(format!(
                    "{} is not a serial port or a terminal. Check that it is plugged in.",
                    shown(path)
                ));
            }
            _ => {}
        }
        kit = kit.with_driver(Port::new(port, peer.cloned()));
    }
    Ok(kit)
}

/// The last 64 KiB that programs have written to a port, from a time on.
pub fn written(kit: &MockKit, port: &str, start: Duration) -> Vec<u8> {
    kit.inspect(port, |port: &Port| port.written_since(start)).unwrap_or_default()
}

/// The module that has a sensor.
pub fn module_with(sensor: &str) -> Option<&'static str> {
    let has_it = |&module: &Module| Sensors::of(module).readings().iter().any(|reading| reading.name == sensor);
    Module::ALL.into_iter().find(has_it).map(Module::name)
}

/// A line for each port that a program has used with nothing at its far end. Unless the program `has_failed`, only a
/// port that it has sent a module's request on gets one.
pub fn advice(kit: &MockKit, has_failed: bool) -> Vec<String> {
    let advise = |port: &Port| {
        let name = port.is_unanswered().then(|| port.name())?;
        let (seen, module) = match Module::asked_by(&port.written_since(Duration::ZERO)) {
            Some(module) => (format!("sent a request for the {} module to", module.name()), module.name()),
            None if has_failed => ("opened".into(), "MODULE"),
            None => return None,
        };
        let choices = if module == "MODULE" { " The modules are gy39, smoke, rfid and gps." } else { "" };
        Some(format!(
            "the program {seen} /dev/{name}, which has nothing attached. Add {name} = \"{module}\" under [attach] in \
             achro.toml, or --attach {name}={module}.{choices}"
        ))
    };
    kit.devices().iter().filter_map(|(name, _)| kit.inspect(name, advise)?).collect()
}
