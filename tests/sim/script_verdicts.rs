//! Scripts for achro's own commands that must not pass by mistake.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::{Finished, achro, scripted};

#[test]
fn a_stopped_motor_is_not_a_running_one() {
    scripted("achro-em", &["snake"], "expect motor 1 0 0").fails(1, "expected motor 010000, but it is 000000");
}

#[test]
fn a_press_between_two_polls_gets_a_warning() {
    scripted("achro-em", &["snake"], "wait 5\npress 1 1\npress 1")
        .fails(0, "line 2: the program never read this press.\n");
}

#[test]
fn the_lines_after_a_print_into_a_closed_pipe_still_count() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.txt"), "print led\nexpect led ff").unwrap();
    let (_, closed_pipe) = std::io::pipe().unwrap();
    let mut command = achro(&["--mock", "achro-em", "--script", "s.txt"]);
    Finished::from(command.current_dir(&folder).stdout(closed_pipe).output().unwrap())
        .fails(1, "line 2: expected led ff");
}

/// The most memory in KiB that achro has used when it starts on a script that ends with this text.
fn peak_memory(end: &str) -> usize {
    let folder = tempfile::tempdir().unwrap();
    // More output than a pipe takes, so that achro is still there to be measured.
    fs::write(folder.path().join("s.txt"), "print state\n".repeat(2000) + end).unwrap();
    let mut command = achro(&["--mock", "gec6818", "--script", "s.txt"]);
    let mut run = command.current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(run.stdout.take().unwrap());
    output.read_line(&mut String::new()).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap();
    run.kill().unwrap();
    run.wait().unwrap();
    status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn a_long_script_takes_less_than_five_times_its_size() {
    const KIB: usize = 768;
    let growth = peak_memory(&"up\n".repeat(KIB * 1024 / 3)).saturating_sub(peak_memory(""));
    assert!(growth < 5 * KIB, "{growth} KiB");
}
