//! Reports a wrong command line like every other error: the cause on one line, and how to get help on the next.

use clap::error::ContextKind;

use crate::failure::Failure;
use crate::text::printable;

pub fn explain(mut error: clap::Error, mut program: clap::Command) -> Failure {
    program.build();
    error.remove(ContextKind::Usage);
    let report = error.to_string();
    let report = report.strip_prefix("error: ").unwrap_or(&report);
    let end = report.rfind("\n\nFor more information").unwrap_or(report.len());
    // The report quotes what was typed.
    let words: Vec<_> = report[..end].split_whitespace().map(printable).collect();
    let cause = words.join(" ").replace(" tip: ", "; ");
    Failure::usage(format!("{}.\n`{} --help` shows what it takes.", cause.trim_end_matches('.'), called(&program)))
}

/// The command that was meant, such as `achro io dot`.
fn called(mut command: &clap::Command) -> String {
    let mut name = command.get_name().to_owned();
    for word in std::env::args_os().skip(1) {
        if let Some(inner) = command.find_subcommand(word) {
            command = inner;
            name.extend([" ", command.get_name()]);
        }
    }
    name
}
