//! A script that does not reach its end has not passed.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::common::Finished;
use crate::programs::Bench;

fn start(bench: &Bench, output: impl Into<Stdio>) -> std::process::Child {
    fs::write(bench.path("script"), "wait 600000\nexpect led ff").unwrap();
    let mut command = bench.command("achro-em", &["--script", "script", "sh", "-c", "echo up; exec sleep 600"]);
    command.stdout(output).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_signal_fails_the_script_at_its_next_line() {
    let bench = Bench::new(&[]);
    for signal in [Signal::SIGTERM, Signal::SIGHUP, Signal::SIGINT] {
        let mut run = start(&bench, Stdio::piped());
        let mut output = BufReader::new(run.stdout.take().unwrap());
        output.read_line(&mut String::new()).unwrap();
        kill(Pid::from_raw(run.id() as i32), signal).unwrap();
        Finished::from(run.wait_with_output().unwrap()).fails(1, ": the run was stopped before this line");
    }
}

#[test]
fn so_does_an_output_that_cannot_be_written() {
    let bench = Bench::new(&[]);
    let (_, closed_pipe) = std::io::pipe().unwrap();
    for output in [Stdio::from(File::create("/dev/full").unwrap()), closed_pipe.into()] {
        Finished::from(start(&bench, output).wait_with_output().unwrap()).fails(1, "script, line ");
    }
}

#[test]
fn input_that_the_program_never_reads_gets_a_warning_with_its_line() {
    for (kit, script, warning) in [
        ("achro-em", "wait 1\npress 3", "line 2: the program never read this press"),
        ("gec6818", "\n\ntap 1 2", "line 3: the program never read this touch"),
    ] {
        Bench::new(&[]).run(kit, &["sleep", "600"], script).fails(0, warning);
    }
}
