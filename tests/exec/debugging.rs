//! `--clock`, `--gdb`, and the place of a crash.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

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
fn gdb_is_refused_for_a_native_program() {
    Bench::new(&[]).unscripted("achro-em", &["--gdb", "0", "true"]).fails(2, "ARM program");
}

#[test]
#[ignore = "needs qemu-arm and gdb-multiarch"]
fn gdb_stops_an_arm_program_at_a_breakpoint_through_loopback() {
    let bench = Bench::new(&["arm-linux-gnueabihf-gcc", "-g", "-static"]);
    bench.compile("tests/programs/crash.c");
    debug(&bench, &["--gdb", "0", "./crash"]);
    debug(&bench, &["--sandbox", "--gdb", "0", "./crash"]);
}

fn debug(bench: &Bench, arguments: &[&str]) {
    let mut run = bench.command("achro-em", arguments).stderr(Stdio::piped()).spawn().unwrap();
    let mut errors = BufReader::new(run.stderr.take().unwrap()).lines();
    let invitation = errors.next().unwrap().unwrap();
    let connect = invitation.split('\'').nth(1).unwrap();
    assert!(connect.starts_with("target remote 127.0.0.1:"), "{invitation}");

    let mut gdb = Command::new("gdb-multiarch");
    gdb.args(["-batch", "-nx"]).arg(bench.path("crash"));
    gdb.args([connect, "break paint", "continue", "backtrace", "kill"].iter().flat_map(|line| ["-ex", line]));
    let session = String::from_utf8(gdb.output().unwrap().stdout).unwrap();
    run.wait().unwrap();
    assert!(session.contains("Breakpoint 1, paint ()") && session.contains("in main ("), "{session}");
}
