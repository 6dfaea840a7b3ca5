//! `--help`: the commands in groups, and for each command only the options that it uses.

use clap::{Arg, Command};

const PLAY: [&str; 7] = ["snake", "mines", "breakout", "scores", "saves", "deal", "solve"];
const KIT: [&str; 5] = ["detect", "setup", "selftest", "calibrate", "io"];
const HEADINGS: [&str; 3] = ["Play (with no command, achro opens the launcher)", "Your own programs", "The kit"];

fn group_of(command: &Command) -> usize {
    match command.get_name() {
        name if PLAY.contains(&name) => 0,
        name if KIT.contains(&name) => 2,
        _ => 1,
    }
}

/// clap has one list only.
pub fn grouped(program: Command) -> Command {
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (group, heading) in HEADINGS.into_iter().enumerate() {
        let members = program.get_subcommands().filter(|command| group_of(command) == group && !command.is_hide_set());
        let line = |it: &Command| format!("  {:10} {}\n", it.get_name(), it.get_about().unwrap_or_default());
        let lines: String = members.map(line).collect();
        // The build for the kits runs no programs.
        if !lines.is_empty() {
            template += &format!("\n{heading}:\n{lines}");
        }
    }
    program.help_template(template + "\nOptions:\n{options}\n\n`achro COMMAND --help` describes a command.")
}

/// The options that go before or after any command, and that do nothing for this one.
fn unused_by(command: &str) -> &'static str {
    match command {
        "scores" | "saves" => "board rotate mock touch screen web script record trace seed lang verbose",
        "deal" => "board rotate mock touch screen web script record trace data-dir lang verbose",
        "solve" | "init" | "pack" => {
            "board rotate mock touch screen web script record trace seed data-dir lang verbose"
        }
        "setup" => "rotate touch screen seed data-dir",
        "detect" | "selftest" | "calibrate" | "io" => "seed",
        "exec" => "board rotate seed data-dir",
        "test" => "board rotate web script record seed data-dir verbose",
        _ => "",
    }
}

/// Each command gets a hidden copy of such an option, which takes the place of the shared one. It is still accepted.
pub fn without_unused_options(program: Command) -> Command {
    let shared: Vec<Arg> = program.get_arguments().filter(|option| option.is_global_set()).cloned().collect();
    program.mut_subcommands(|command| {
        let unused = unused_by(command.get_name());
        let is_unused = |option: &&Arg| unused.split(' ').any(|name| option.get_long() == Some(name));
        command.args(shared.iter().filter(is_unused).map(|option| option.clone().hide(true)))
    })
}
