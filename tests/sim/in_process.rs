//! A Rust program that shows its own mock kit, with a device of its own. It is this test binary, run again.

use std::io::{self, Read, Write};
use std::process::Command;

use achro_devices::mock::driver::{Context, Driver, File, Form, Node, Reading};
use achro_devices::mock::{MockKit, Module};
use achro_devices::{Board, Result, SmokeSensor};
use nix::sys::termios::{LocalFlags, tcgetattr};
use serde_json::json;

use crate::page_client::Server;

#[derive(Default)]
struct Relay(bool);

impl Driver for Relay {
    fn name(&self) -> &str {
        "relay"
    }

    fn nodes(&self) -> Vec<Node> {
        vec![Node::character("/dev/relay", 240, 0)]
    }

    fn write(&mut self, _: &mut File, bytes: &[u8], _: &mut Context) -> io::Result<usize> {
        self.0 = bytes == b"1";
        Ok(bytes.len())
    }

    fn readings(&self) -> Vec<Reading> {
        vec![Reading::new("relay", Form::Word, if self.0 { "closed" } else { "open" })]
    }
}

/// In the child, this runs the program and never returns.
fn program(test: &str) -> Command {
    if std::env::var_os("BE_THE_PROGRAM").is_some() {
        let kit = MockKit::achro_em().with_driver(Relay::default());
        let relay = kit.open("/dev/relay", libc::O_WRONLY).unwrap();
        let outcome = achro_sim::run(kit, |board: &mut Board| -> Result<()> {
            let (mut lcd, mut switches) = (board.text_lcd()?, board.push_switches()?);
            lcd.print("press one", "")?;
            lcd.print(&format!("you pressed {}", switches.wait_for_press()?), "")?;
            relay.write(b"1")?;
            switches.wait_for_press()?;
            std::process::exit(7)
        });
        panic!("{outcome:?}");
    }
    let mut command = Command::new("setsid");
    command.env("BE_THE_PROGRAM", "1").env("NO_COLOR", "1");
    if test.contains("terminal") {
        command.arg("--ctty");
    }
    command.arg(std::env::current_exe().unwrap()).args([test, "--nocapture", "--quiet"]);
    command
}

#[test]
fn it_shows_in_the_terminal_and_gives_that_back() {
    let mut command = program("it_shows_in_the_terminal");
    let pty = nix::pty::openpty(None, None).unwrap();
    let end = || pty.slave.try_clone().unwrap();
    let mut child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
    let (mut terminal, mut shown) = (std::fs::File::from(pty.master), Vec::new());
    for (text, keys) in [("relay open", "5"), ("you pressed 5", ""), ("relay closed", "1"), ("\x1b[?25h", "")] {
        while !String::from_utf8_lossy(&shown).contains(text) {
            let mut bytes = [0; 4096];
            let count = terminal.read(&mut bytes).unwrap();
            shown.extend(&bytes[..count]);
        }
        if keys == "5" {
            // The program may not have opened the switches yet, and a held one waits for it.
            terminal.write_all(b"+").unwrap();
        }
        terminal.write_all(keys.as_bytes()).unwrap();
    }
    assert_eq!(child.wait().unwrap().code(), Some(7));
    assert!(tcgetattr(&pty.slave).unwrap().local_flags.contains(LocalFlags::ICANON | LocalFlags::ECHO));
}

#[test]
fn with_its_output_in_a_pipe_it_shows_in_the_browser() {
    let server = Server::spawn(&mut program("with_its_output_in_a_pipe"));
    server.tab().until(|news| news["readings"]["relay"]["value"] == "open");
}

#[test]
fn a_slider_reaches_the_librarys_sensor() {
    if std::env::var_os("BE_THE_PROGRAM").is_some() {
        let outcome = achro_sim::run(MockKit::gec6818().attach("ttySAC2", Module::Smoke), |board| -> Result<()> {
            let mut sensor = SmokeSensor::new(board.serial_port("ttySAC2", 9600)?);
            while sensor.read()? != 120 {}
            board.leds()?.show(0x80)?;
            loop {
                sensor.read()?;
            }
        });
        panic!("{outcome:?}");
    }
    let server = Server::spawn(&mut program("a_slider_reaches"));
    let mut tab = server.tab();
    let hello = tab.next("hello");
    assert!(hello["readings"].as_array().unwrap().iter().any(|it| it["name"] == "smoke" && it["form"] == "number"));
    tab.until(|news| news["readings"]["smoke"]["value"] == "50");
    tab.send(json!({"set": ["smoke", "120"]})).until(|news| news["readings"]["led"]["value"] == "80");
}
