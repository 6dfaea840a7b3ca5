//! A kit as lines of text. Each reading is drawn by its form.

use achro_devices::DotFrame;
use achro_devices::mock::MockKit;
use achro_devices::mock::driver::{Form, Reading};
use achro_support::printable;

use super::keys::{self, Keys};
use crate::options::Options;

const DIM: &str = "2";
const RED: &str = "1;31";
const GREEN: &str = "1;32";
const LCD: &str = "30;102";
const HELD: &str = "7";

fn styled(style: &str, text: &str) -> String {
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) && style != HELD {
        return text.to_owned();
    }
    format!("\x1b[{style}m{text}\x1b[0m")
}

fn lamps(style: &str, states: impl IntoIterator<Item = bool>) -> String {
    let lamp = |is_lit| if is_lit { styled(style, "●") } else { styled(DIM, "·") };
    states.into_iter().map(lamp).collect::<Vec<_>>().join(" ")
}

fn text_box(reading: &Reading, columns: usize) -> Vec<String> {
    let chars: Vec<_> = printable(&reading.value).chars().collect();
    let line = |line: &[char]| format!("│{}│", styled(LCD, &line.iter().collect::<String>()));
    let edge = |left, right| [format!("{left}{}{right}", "─".repeat(columns))];
    edge('┌', '┐').into_iter().chain(chars.chunks(columns.max(1)).map(line)).chain(edge('└', '┘')).collect()
}

fn buttons(reading: &Reading, names: &[String], labels: &[String]) -> Vec<String> {
    let button = |(index, (name, is_held)): (usize, (&String, bool))| {
        let text = match name.parse::<usize>() {
            // Assignments count the switches from 1.
            Ok(number) => format!("[{name} {:6}]", labels.get(number).cloned().unwrap_or(format!("sw{}", number + 1))),
            Err(_) => format!("{name} '{}' ", keys::shortcut(name, index).unwrap_or(' ')),
        };
        if is_held { styled(HELD, &text) } else { text }
    };
    let all: Vec<_> = names.iter().zip(reading.states()).enumerate().map(button).collect();
    all.chunks(if all.len() > 4 { 3 } else { 4 }).map(|row| row.join(" ")).collect()
}

/// Everything but the dot matrix.
fn beside_matrix(readings: &[Reading], labels: &[String]) -> Vec<String> {
    let (mut top, mut short, mut pads, mut others) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for reading in readings {
        let (name, meaning) = (&reading.name, printable(&reading.meaning));
        let named = |text: String| format!("  {} {text}", name.to_uppercase());
        match &reading.form {
            Form::Dots => {}
            Form::Text(columns) => top.extend(text_box(reading, *columns)),
            Form::Digits => short.push(named(styled(RED, &meaning))),
            Form::Lamps(_) => short.push(named(lamps(RED, reading.states()))),
            Form::Levers => short.push(named(lamps(GREEN, reading.states()))),
            Form::Buttons(names) => pads.extend(buttons(reading, names, labels)),
            _ => others.push(format!("{name} {}", styled(if meaning == "off" { DIM } else { RED }, &meaning))),
        }
    }
    top.resize(top.len().max(short.len() + 1), String::new());
    for (line, text) in top[1..].iter_mut().zip(short) {
        *line += &text;
    }
    pads.resize(pads.len().max(4), String::new());
    [top, vec![String::new()], pads, others.chunks(2).map(|pair| pair.join("   ")).collect()].concat()
}

fn help(options: &Options, keys: &Keys, readings: &[Reading]) -> String {
    let levers = readings.iter().find(|reading| reading.form == Form::Levers);
    let levers = levers.map_or("lever".into(), |reading| reading.name.to_uppercase());
    match (keys.prefix, keys.choice()) {
        (Some(keys::LATCH), _) => " Now type a switch, to hold it down or to let it go".into(),
        (Some(_), _) => format!(" Now type 1-8, to flip that {levers} switch"),
        _ if options.is_game => " arrows or WASD, Enter select, F flag, P pause, R new, Q leave; 0-8 switches".into(),
        (_, None) => format!(" 0-8 press the switches, +N holds one, *N flips a {levers} switch, Ctrl-C ends"),
        (_, Some(false)) => format!(" 0-8 press, +N holds, *N flips a {levers} (Tab: type them instead), Ctrl-C ends"),
        (_, Some(true)) => " Digits are typed into the program (Tab: press switches), Ctrl-C ends".into(),
    }
}

pub fn lines(kit: &MockKit, options: &Options, keys: &Keys) -> Vec<String> {
    let readings = kit.readings();
    let dots = readings.iter().find(|reading| reading.form == Form::Dots);
    let frame = dots.and_then(|dots| DotFrame::from_hex(&dots.value).ok()).unwrap_or_default();
    let mut beside = beside_matrix(&readings, &options.switch_labels).into_iter();

    let mut lines = vec![format!(" ┌{:─<15}┐", format!("─ {} ", kit.kind()))];
    for row in 0..DotFrame::ROWS {
        let dots = lamps(RED, (0..DotFrame::COLUMNS).map(|column| frame.get(row, column)));
        lines.push(format!(" │ {dots} │  {}", beside.next().unwrap_or_default()));
    }
    lines.push(format!(" └───────────────┘  {}", beside.next().unwrap_or_default()));
    lines.extend(beside.map(|line| format!("{:20}{line}", "")));
    if kit.display().is_some() && !options.is_game {
        lines[0] += &styled(DIM, "  The screen shows only in a browser: add --web");
    }
    lines.push(styled(DIM, &help(options, keys, &readings)));
    lines
}
