//! `achro --help`, with the commands in groups. clap has one list only.

use clap::Command;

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
