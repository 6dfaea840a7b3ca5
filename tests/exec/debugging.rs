//! `--clock`, `--gdb`, and the place of a crash.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::common::Finished;
use crate::programs::Bench;

fn the_clock_starts_at_its_first_read(compiler: &'static [&'static str]) {
    let bench = Bench::new(compiler);
    bench.compile("tests/programs/clock.c");
    // One time in the past and one in the future, so that a deadline that was not moved would be too soon or too late.
    for (time, printed) in [
        ("2006-03-02 09:59:58", "1141293598 Thu Mar  2 09:59:58 2006"),
        ("2037-12-31 23:59:59", "2145916799 Thu Dec 31 23:59:59 2037"),
    ] {
        let output = bench.run("achro-em", &["--clock", time, "./clock"], "expect exit 0 within 5000").ok();
        assert_eq!(output, format!("{printed}\nit runs\n"));
    }
}

fn a_crash_is_located(compiler: &'static [&'static str]) {
    let bench = Bench::new(compiler);
    bench.compile("tests/programs/crash.c").unscripted("achro-em", &["./crash"]).fails(139, "in paint at crash.c:9");
    bench.unscripted("achro-em", &["./crash", "library"]).fails(139, "called from measure at crash.c:13");
    let caught = bench.unscripted("achro-em", &["./crash", "library", "caught"]);
    assert!(caught.status == 11 && !caught.stderr.contains("crash"), "{caught:?}");
}

#[test]
fn a_program_gets_its_own_clock() {
    the_clock_starts_at_its_first_read(&["cc"]);
    Bench::new(&[]).unscripted("achro-em", &["--clock", "noon", "true"]).fails(2, "2026-03-02 09:59:58");
}

#[test]
#[ignore = "needs qemu-arm"]
fn an_arm_program_gets_its_own_clock() {
    the_clock_starts_at_its_first_read(&["arm-linux-gnueabi-gcc"]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_crash_gives_its_function_and_line() {
    a_crash_is_located(&["cc", "-g"]);
    Bench::new(&["cc"]).compile("tests/programs/crash.c").unscripted("achro-em", &["./crash"]).fails(139, "in paint.");
}

#[test]
#[ignore = "needs qemu-arm"]
fn an_arm_crash_gives_its_function_and_line() {
    a_crash_is_located(&["arm-linux-gnueabi-gcc", "-g"]);
    a_crash_is_located(&["arm-linux-gnueabihf-gcc", "-g", "-static"]);
}

#[test]
#[ignore = "needs a cross compiler"]
fn gdb_is_refused_with_an_old_qemu() {
    let bench = Bench::new(&["arm-linux-gnueabihf-gcc", "-static"]);
    std::fs::write(bench.path("source"), "#!/bin/sh\necho 'qemu-arm version 4.2.1 (Debian)'").unwrap();
    assert!(
        Command::new("install").args(["source", "qemu-arm"].map(|name| bench.path(name))).status().unwrap().success()
    );
    let mut command = bench.compile("tests/programs/crash.c").command("achro-em", &["--gdb", "0", "./crash"]);
    Finished::from(command.env("PATH", bench.path("")).output().unwrap()).fails(2, "5.1 or newer, and this is 4.2.1");
}

fn aborts_and_overruns_are_explained(compiler: &'static [&'static str]) {
    let bench = Bench::new(compiler);
    bench.compile("tests/programs/faults.c");
    for function in ["give_up", "insist", "release"] {
        bench.unscripted("achro-em", &["./faults", function]).fails(134, &format!("called from {function}."));
    }
    bench.run("gec6818", &["./faults", "paint"], "expect exit 139").fails(139, "8 bytes past the end of the screen's");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn an_abort_names_the_programs_function_and_an_overrun_the_screen() {
    aborts_and_overruns_are_explained(&["cc"]);
    aborts_and_overruns_are_explained(&["cc", "-static"]);
}

#[test]
#[ignore = "needs qemu-arm"]
fn an_arm_abort_names_the_programs_function_and_an_overrun_the_screen() {
    aborts_and_overruns_are_explained(&["arm-linux-gnueabi-gcc"]);
    aborts_and_overruns_are_explained(&["arm-linux-gnueabihf-gcc"]);
    aborts_and_overruns_are_explained(&["arm-linux-gnueabihf-gcc", "-static"]);
}

#[test]
#[ignore = "needs qemu-arm, bubblewrap and gdb-multiarch"]
fn gdb_stops_a_program_at_a_breakpoint_and_at_a_crash() {
    let compilers: [&[&str]; 2] = [&["arm-linux-gnueabihf-gcc", "-g", "-static"], &["cc", "-g"]];
    for compiler in &compilers[..if cfg!(target_arch = "x86_64") { 2 } else { 1 }] {
        let bench = Bench::new(compiler);
        bench.compile("tests/programs/crash.c");
        for options in [&[][..], &["--sandbox"]] {
            let commands = ["break paint", "continue", "backtrace", "continue", "continue"];
            let (session, status) = debug(&bench, options, "crash", &commands);
            for part in ["Breakpoint 1, paint ()", "in main (", "received signal SIGSEGV"] {
                assert!(session.contains(part) && status == 139, "{status}: {session}");
            }
        }
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
#[ignore = "needs gdb-multiarch"]
fn gdb_follows_the_threads_of_a_native_program_and_leaves_its_children_alone() {
    let bench = Bench::new(&["cc", "-g"]);
    bench.compile("tests/programs/workers.c");
    let commands =
        ["break half", "continue", "ignore 1 4", "continue", "delete", "finish", "next", "print half(5)", "continue"];
    let (session, status) = debug(&bench, &[], "workers", &commands);
    for part in ["half (number=1)", "Value returned is $1 = 0.5", "$2 = 2.5", "exited with code 06"] {
        assert!(session.contains(part) && status == 6, "{status}: {session}");
    }
    assert_eq!(debug(&bench, &[], "workers", &["break half", "continue", "detach"]).1, 6);
    assert_eq!(debug(&bench, &[], "workers", &["kill"]).1, 137);
}

/// Gives what gdb has printed, and achro's status. If it can, another user tries the port first.
fn debug(bench: &Bench, options: &[&str], program: &str, commands: &[&str]) -> (String, i32) {
    let mut achro = bench.command("achro-em", options);
    let mut run = achro.args(["--gdb", "0", &format!("./{program}")]).stderr(Stdio::piped()).spawn().unwrap();
    let mut errors = BufReader::new(run.stderr.take().unwrap()).lines();
    let invitation = errors.next().unwrap().unwrap();
    let connect = invitation.split('\'').nth(1).unwrap();
    let port = connect.strip_prefix("target remote 127.0.0.1:").unwrap();
    if std::fs::metadata("/proc/self").unwrap().uid() == 0 {
        let request = format!("exec 3<> /dev/tcp/127.0.0.1/{port}; echo '$?#3f' >&3; head -c 1 <&3");
        assert_eq!(Command::new("bash").args(["-c", &request]).uid(65534).output().unwrap().stdout, b"");
    }

    let mut gdb = Command::new("gdb-multiarch");
    gdb.args(["-batch", "-nx", "-ex", "set debuginfod enabled off"]).arg(bench.path(program));
    gdb.args([connect].iter().chain(commands).flat_map(|line| ["-ex", line]));
    let output = gdb.output().unwrap();
    (String::from_utf8([output.stdout, output.stderr].concat()).unwrap(), run.wait().unwrap().code().unwrap())
}
