//! Submissions as they arrive, and what is and is not their fault.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use super::{Course, LIGHT, PROJECT, assert_has};
use crate::common::Finished;
use crate::programs::ACHRO;

const RIGHT: &str = "int main(void) { return 7; }";

fn course_in_c(build: &str, program: &str) -> Course {
    let course = Course::new("expect exit 7");
    course.write(
        "achro.toml",
        &PROJECT.replace("sh ./build", build).replace("\"sh\", \"./main\"", &format!("\"{program}\"")),
    );
    course
}

#[test]
fn a_submission_that_does_not_build_or_start_costs_only_itself() {
    let course = Course::new("expect led 01");
    course.write("achro.toml", &PROJECT.replace("\"sh\", ", ""));
    course.write("broken/build", "echo 'main.c:1: no'; exit 1").write("empty/build", "");
    course.submit("good", &format!("#!/bin/sh\n{LIGHT}")).write("good/build", "chmod +x main");
    course.write("good/achro.toml", "not read");
    let finished = course.test(&["--no-sandbox", "--html", "r.html", "--each", "broken", "empty", "good"]);
    assert_eq!((finished.status, course.marks().join(" ")), (1, "broken,0,1,0 empty,0,1,0 good,1,1,1".into()));
    assert_has(&course.read("r.html"), &["main.c:1: no", "./main cannot be run"]);
}

#[test]
fn archives_are_marked_and_one_that_is_unclear_gets_no_mark() {
    let course = Course::new("expect led 01");
    course.submit("files/hw", LIGHT).submit("two/a", LIGHT).submit("two/b", LIGHT).write("lms/report.pdf", "");
    course.shell("tar -C files -czf '[HW1]7.tar.gz' hw; cp ./*.gz lms/a.tgz; head -c 99 lms/a.tgz > cut.tgz");
    let reports = ["--html", "r.html", "--junit", "r.xml", "--no-sandbox", "--each"];
    let finished = course.test(&[&reports[..], &["[HW1]7.tar.gz", "lms", "cut.tgz", "two"]].concat());
    let marks = course.marks();
    assert_eq!((finished.status, &marks[..2]), (1, &["[HW1]7.tar.gz,1,1,1,".to_owned(), "lms,1,1,1,".to_owned()][..]));
    assert!(marks[2].starts_with("cut.tgz,,1,,") && marks[3].starts_with("two,,1,,"), "{marks:?}");
    for report in [&finished.stdout, &course.read("r.html"), &course.read("r.xml")] {
        assert_has(report, &["a.tgz/hw", "it is damaged", "could be a or b"]);
    }
    assert_has(&finished.stdout, &["?/1  ?  two: "]);
    assert_has(&course.read("r.xml"), &["failures=\"0\" errors=\"2\""]);
}

#[test]
fn paths_are_bytes_and_a_name_in_cp949_is_shown_rightly() {
    let course = Course::new("expect output both");
    course.submit("plain", "cat /a /mnt/udisk/b").write("root/a", "bo").write("disk/b", "th");
    let top = course.0.path().join(OsStr::from_bytes(b"\xB0\xFA\xC1\xA6"));
    fs::create_dir(&top).unwrap();
    for name in ["achro.toml", "checks", "root", "disk"] {
        fs::rename(course.path(name), top.join(name)).unwrap();
    }
    let student = OsStr::from_bytes(b"\xB1\xE8\xB9\xCE\xC1\xD8");
    fs::rename(course.path("plain"), top.join(student)).unwrap();
    let mut command = course.command(&["--no-sandbox", "--root"]);
    command
        .arg(top.join("root"))
        .arg("--path")
        .arg(["/mnt/udisk".as_ref(), top.join("disk").as_os_str()].join("=".as_ref()));
    Finished::from(command.arg("--each").arg(student).current_dir(&top).output().unwrap()).ok();
    assert_has(&fs::read_to_string(top.join("marks.csv")).unwrap(), &["김민준,1,1,1"]);
}

#[test]
fn programs_and_object_files_are_made_by_this_build_and_libraries_stay() {
    let course = course_in_c("sh ./build", "./main");
    course.write("stale/main.c", RIGHT).write("stale/build", "test -e main || test -e main.o || cc -o main main.c");
    course.write("bundled/main.c", "int seven(void); int main(void) { return seven(); }");
    course
        .write("bundled/build", "cc -o main main.c libseven.so.1 -Wl,-rpath,.")
        .write("seven.c", "int seven(void) { return 7; }");
    course.shell("cc -shared -fPIC seven.c -o bundled/libseven.so.1; cd stale; cc -c main.c; cc -o main main.o; echo 'not C' > main.c");
    let finished = course.test(&["--no-sandbox", "--each", "stale", "bundled"]);
    assert_eq!(course.marks(), ["stale,0,1,0", "bundled,1,1,1"]);
    assert_has(&finished.stdout, &["stale: the build failed with status 1: main.c:1:1: error:"]);
    assert!(course.path("stale/main").exists() && !course.path("bundled/main").exists());
}

#[test]
fn a_zero_says_which_name_is_wrong() {
    let course = course_in_c("sh ./build", "./main");
    course.write("named/main.c", RIGHT).write("named/build", "cc -o hw1_2016 main.c");
    course.write("case/Main.c", RIGHT).write("case/build", "cc -o main main.c");
    let finished = course.test(&["--no-sandbox", "--each", "named", "case"]);
    assert_eq!(course.marks(), ["named,0,1,0", "case,0,1,0"]);
    assert_has(
        &finished.stdout,
        &["named: the build produced hw1_2016, and the command is ./main.", "has Main.c, and main.c is"],
    );
}

#[test]
fn a_pattern_must_match_exactly_one_program() {
    let course = course_in_c("sh ./build", "./hw1_*");
    for (name, build) in
        [("one", "cc -c hw1_a.c; cc -o hw1_a hw1_a.o"), ("two", "cc -o hw1_a hw1_a.c; cp hw1_a hw1_b"), ("none", "")]
    {
        course.write(&format!("{name}/hw1_a.c"), RIGHT).write(&format!("{name}/build"), build);
    }
    let finished = course.test(&["--no-sandbox", "--each", "one", "two", "none"]);
    let two = "two,,1,,\"./hw1_* must match one program, and matches hw1_a and hw1_b.\"";
    assert_eq!(course.marks(), ["one,1,1,1,", two, "none,0,1,0,"]);
    assert_has(&finished.stdout, &["produced no program"]);
}

#[test]
fn a_tool_that_the_computer_lacks_costs_no_points() {
    let course = course_in_c("no-such-compiler main.c", "./main");
    let finished = course.write("kim/main.c", RIGHT).test(&["--no-sandbox", "--each", "kim"]);
    assert!(course.marks()[0].starts_with("kim,,1,,"));
    assert_has(&finished.stdout, &["needs no-such-compiler, which this computer lacks", "Points: ? of 1."]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_full_disk_costs_no_points() {
    let course = Course::new("expect led 01");
    course.submit("small", LIGHT).submit("writes", &format!("head -c 20M /dev/zero > file && {LIGHT}"));
    course
        .submit("large", LIGHT)
        .submit("built", LIGHT)
        .write("built/build", "head -c 20M /dev/zero > a || { rm a; exit 1; }");
    course.shell("mkdir tmp; head -c 1M /dev/zero > small/a.bmp; head -c 20M /dev/zero > large/a.bmp");
    let mut command = Command::new("bwrap");
    command.args(["--dev-bind", "/", "/", "--size", "12000000", "--tmpfs"]).arg(course.path("tmp")).arg(ACHRO);
    command.args("test --csv marks.csv --no-sandbox --jobs 1 --each small large built writes".split(' '));
    let finished = Finished::from(command.current_dir(&course.0).env("TMPDIR", course.path("tmp")).output().unwrap());
    let marks = course.marks();
    assert_eq!(marks[0], "small,1,1,1,");
    assert!(marks[1..].iter().all(|row| row.contains(",,1,,") && row.contains("TMPDIR")), "{marks:?} {finished:?}");
}

#[test]
fn a_used_up_quota_costs_no_points() {
    let course = Course::new("expect led 01");
    course.submit("right", LIGHT).submit("failed", "read go");
    // A real quota needs root and a file system of its own.
    course.write("quota.c", "#include <errno.h>\nint fallocate(void) { errno = EDQUOT; return -1; }\n");
    course.shell("cc -w -shared -fPIC quota.c -o quota.so");
    let mut command = course.command(&["--no-sandbox", "--each", "right", "failed"]);
    command.env("LD_PRELOAD", course.path("quota.so")).output().unwrap();
    let marks = course.marks();
    assert_eq!(marks[0], "right,1,1,1,");
    assert_has(&marks[1], &["failed,,1,,", "disk quota", "TMPDIR"]);
}

#[test]
fn a_script_that_virtual_time_cannot_finish_in_time_costs_no_points() {
    let course = Course::new("expect never exit for 86400000");
    course.write("achro.toml", "kit = 'achro-em'\ncommand = ['sh', '-c', 'while :; do :; done']\ntests = 'checks'");
    assert_has(&course.test(&["--timeout", "1"]).stdout, &["longer --timeout", "Points: ? of 1."]);
}

#[test]
fn a_zero_names_the_device_path_that_the_program_got_wrong() {
    let course = Course::new("expect led 01");
    course.submit("right", LIGHT).submit("wrong", "cat /dev/fpga_leds; read go");
    let finished = course.test(&["--no-sandbox", "--each", "right", "wrong"]);
    assert_has(finished.stdout.lines().last().unwrap(), &["0/1  F  wrong: ", "Hint: ", "/dev/fpga_leds"]);
}

#[test]
fn a_player_that_the_computer_lacks_costs_no_points() {
    let course = Course::new("expect output played");
    course.write(
        "achro.toml",
        "kit = 'gec6818'\ncommand = ['/bin/sh', '-c', 'madplay a.mp3 && echo played']\ntests = 'checks'",
    );
    let finished = Finished::from(course.command(&[]).env("PATH", course.path("checks")).output().unwrap());
    assert_has(&finished.stdout, &["Install the package madplay", "Points: ? of 1."]);
}
