//! `achro detect`: the board, each device's state, and how to fix what is missing.

use achro_devices::{BoardKind, Detail, Diagnosis, ErrorKind};
use serde_json::{Map, Value, json};

use super::optional_programs;
use crate::failure::{Result, say};
use crate::session::{self, Options, Purpose};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Args {
    /// Print one line of JSON, to attach to a bug report
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    session::run(options, Purpose::Inspection, |session| {
        let (board, kernel) = (session.board(), session.backend.kernel_release());
        let devices = board.as_ref().map(|board| board.diagnose()).unwrap_or_default();
        let is_kit = board.as_ref().is_ok_and(|board| board.kind() != BoardKind::Framebuffer);
        if args.json {
            say(json!({
                "version": env!("CARGO_PKG_VERSION"),
                "arch": std::env::consts::ARCH,
                "kernel": kernel,
                "mock": options.mock.is_some(),
                "board": board.as_ref().ok().map(|board| board.kind().name()),
                "problem": board.as_ref().err().map(|failure| failure.message.clone()),
                "devices": Value::Array(devices.iter().map(to_json).collect()),
                "missing_programs": if is_kit { None } else { optional_programs::missing_names() },
            }))?;
            return board.map(drop);
        }
        if !is_kit {
            optional_programs::report()?;
        }
        say(format!("{} on Linux {}", board?.kind(), printable(&kernel)))?;
        let width = devices.iter().map(|found| state(found).len()).max().unwrap_or(0);
        let mut last_problem = String::new();
        for found in &devices {
            let line = format!("  {:9} {:width$}  {}{}", found.device, state(found), found.path, summary(found));
            say(line.trim_end())?;
            // A dead bus gives every device the same problem.
            let problem = found.error.as_ref().map(ToString::to_string).unwrap_or_default();
            if problem != last_problem {
                problem.lines().try_for_each(|line| say(format!("{:12}{line}", "")))?;
            }
            last_problem = problem;
        }
        let Some(reason) = devices.iter().find_map(|found| found.detail("kernel_log")) else { return Ok(()) };
        say(match &*reason.to_string() {
            "unreadable" => {
                "Only the kernel's log shows a dead FPGA bus, and this user cannot read it. Run `sudo achro detect`."
            }
            _ => {
                "Only the kernel's log shows a dead FPGA bus, and later lines have pushed that part out.\nRun `achro io led 255` and look at the LEDs, or run `achro detect` again just after a reboot."
            }
        })
    })
}

fn state(found: &Diagnosis) -> &'static str {
    match found.error.as_ref().map(|error| error.kind()) {
        None if found.detail("kernel_log").is_some() => "unchecked",
        None => "ready",
        Some(ErrorKind::DriverNotLoaded) => "driver not loaded",
        Some(ErrorKind::NodeMissing) => "node missing",
        Some(ErrorKind::WrongMajor) => "wrong major",
        Some(ErrorKind::NoPermission) => "no permission",
        Some(ErrorKind::Busy) => "busy",
        Some(ErrorKind::Unsupported) => "unsupported",
        Some(_) => "failing",
    }
}

/// The facts that a person wants to see. The JSON has them all.
fn summary(found: &Diagnosis) -> String {
    const PHRASES: [(&str, &str, &str); 17] = [
        (": ", "width", "x"),
        ("", "height", ", "),
        ("", "bits", " bits, "),
        ("", "pages", " page(s), "),
        ("", "id", ""),
        (", turned by ", "rotation", " degrees"),
        (": ", "name", ", "),
        ("", "protocol", ", "),
        ("x ", "x_min", "-"),
        ("", "x_max", ", "),
        ("y ", "y_min", "-"),
        ("", "y_max", ""),
        (", calibrated by ", "calibration", ""),
        (", a mouse at ", "mouse", ""),
        (": ", "ports", ""),
        (": ", "model", ""),
        (": ", "interface", " interface"),
    ];
    let phrase = |(before, name, after): &(&str, &str, &str)| {
        found.detail(name).map(|detail| format!("{before}{}{after}", printable(&detail.to_string())))
    };
    PHRASES.iter().filter_map(phrase).collect()
}

fn to_json(found: &Diagnosis) -> Value {
    let mut details = Map::new();
    for (name, detail) in &found.details {
        let value = if let Detail::Number(number) = detail { json!(number) } else { json!(detail.to_string()) };
        details.insert((*name).to_owned(), value);
    }
    json!({
        "device": found.device.name(),
        "path": found.path,
        "state": state(found).replace(' ', "_"),
        "problem": found.error.as_ref().map(ToString::to_string),
        "details": Value::Object(details),
    })
}
