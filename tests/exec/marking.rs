//! `achro test`. Programs are shell commands, except in the example.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::TempDir;

use crate::common::{Finished, achro};

const PROJECT: &str =
    "kit = \"achro-em\"\nbuild = \"sh ./build\"\ncommand = [\"sh\", \"./main\"]\ntests = \"checks\"\n";
const LIGHT: &str = r"printf '\1' > /dev/fpga_led";

/// An instructor's folder.
struct Course(TempDir);

impl Course {
    fn new(script: &str) -> Self {
        let course = Self(tempfile::tempdir().unwrap());
        course.write("achro.toml", PROJECT).write("checks/a.script", script);
        course
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    fn submit(&self, folder: &str, main: &str) -> &Self {
        self.write(&format!("{folder}/build"), "").write(&format!("{folder}/main"), main)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = achro(&["test", "--csv", "marks.csv"]);
        command.args(arguments).current_dir(&self.0);
        command
    }

    fn test(&self, arguments: &[&str]) -> Finished {
        self.command(arguments).output().unwrap().into()
    }

    /// The CSV's rows, without its heading.
    fn marks(&self) -> Vec<String> {
        self.read("marks.csv").lines().skip(1).map(String::from).collect()
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

fn mark_the_example(options: &[&str]) {
    let course = Course(tempfile::tempdir().unwrap());
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/assignment/.");
    assert!(Command::new("cp").arg("-r").arg(example).arg(course.0.path()).status().unwrap().success());
    let expected = course.read("expected.csv");
    let folders: Vec<_> = expected.lines().skip(1).map(|row| row.split(',').next().unwrap()).collect();
    let finished = course.test(&[options, &["--each"], &folders].concat());
    assert_eq!((finished.status, course.read("marks.csv")), (1, expected), "{finished:?}");
}

#[test]
fn each_wrong_solution_of_the_example_fails_the_check_meant_for_it() {
    mark_the_example(&["--no-sandbox"]);
}

#[test]
fn a_failure_skips_to_the_next_check_and_lets_go_of_the_switches() {
    let course = Course::new(
        "expect led 01 within 30000\ncheck one 0.5\ncheck two 2\nhold 3\nrepeat 9\nexpect led 02 within 0\nend\nrelease 3\n\
         dip 7\ncheck one\nexpect switches none within 0\nexpect dip ff within 0",
    );
    course.submit(".", &format!("{LIGHT}; exit 3")).write("checks/b.script", "expect exit 3 within 30000");
    let finished = course.test(&[]);
    assert_has(&finished.stdout, &["a.script, line 6: expected led 02", "Points: 2.5 of 4.5."]);
    assert_has(&course.read("marks.csv"), &["name,points,possible,one,two,one (2),b\r\n", ",2.5,4.5,0.5,0,1,1\r\n"]);
    assert_eq!((finished.status, course.test(&["checks/b.script"]).status), (1, 0));
}

#[test]
fn a_crash_or_a_corrupting_call_fails_a_check_whose_expectations_hold() {
    let course = Course::new("check a\nexpect output ready within 30000\ncheck b\nkey enter\nwait 1500\ncheck c");
    course.submit("crash", "echo ready; read go; kill -SEGV $$");
    course.submit("long-read", "echo ready; read go; dd if=/dev/fpga_push_switch bs=100 count=1; read go");
    let finished = course.test(&["--no-sandbox", "--each", "crash", "long-read"]);
    assert_eq!(course.marks(), ["crash,1,3,1,0,0", "long-read,2,3,1,0,1"]);
    assert_has(&finished.stdout, &["crash: the program was killed by SIGSEGV", "long-read: read of 100 bytes"]);

    course.write("named.script", "key enter\nexpect exit 139 within 30000");
    course.test(&["named.script", "--no-sandbox", "--each", "crash"]).ok();
    course.test(&["--lenient", "--no-sandbox", "--each", "long-read"]).ok();
}

#[test]
fn names_and_output_stay_text_in_every_report() {
    let course = Course::new("check \"<i>&\"\nexpect exit 0 within 30000\nexpect output no within 0");
    let names = ["=1+1", "김민준, \"王芳\""];
    for name in names {
        course.submit(name, r"printf '<script>]]>\033[2J\0\377'");
    }
    let reports = ["--junit", "r.xml", "--html", "r.html", "--no-sandbox", "--each"];
    let finished = course.test(&[&reports[..], &names].concat());
    let csv = "\u{FEFF}name,points,possible,<i>&\r\n'=1+1,0,1,0\r\n\"김민준, \"\"王芳\"\"\",0,1,0\r\n";
    assert_eq!(course.read("marks.csv"), csv);
    for report in [course.read("r.xml"), course.read("r.html")] {
        assert_has(&report, &["&lt;script&gt;]]&gt;\\u{1b}[2J\\u{0}\u{FFFD}", "&lt;i&gt;&amp;", "김민준, &quot;王芳"]);
        assert!(!report.contains("<script") && !report.contains(['\x1b', '\0']));
    }
    assert_has(&course.read("r.xml"), &["tests=\"2\" failures=\"2\""]);
    assert_has(&course.read("r.html"), &["src=\"data:image/png;base64,iVBOR"]);
    assert!(!finished.stdout.contains('\x1b'));
}

#[test]
fn files_are_relative_to_the_script_and_a_class_writes_none_beside_it() {
    let course = Course::new("expect exit 0 within 30000\nscreenshot lit.png");
    course.submit(".", LIGHT).submit("dark", "").submit("lit", LIGHT).test(&[]).ok();
    let script =
        "expect exit 0 within 30000\nscreenshot own.png\nexpect screen own.png\nexpect screen lit.png within 0";
    course.write("checks/a.script", script).test(&["--no-sandbox", "--html", "r.html", "--each", "dark", "lit"]);
    assert_eq!(course.marks(), ["dark,0,1,0", "lit,1,1,1"]);
    assert_has(&course.read("r.html"), &["class=\"difference\""]);
    assert_eq!(fs::read_dir(course.path("checks")).unwrap().count(), 2);
}

#[test]
fn a_submission_that_does_not_build_or_start_costs_only_itself() {
    let course = Course::new("expect led 01 within 30000");
    course.write("achro.toml", &PROJECT.replace("\"sh\", ", ""));
    course.write("broken/build", "echo 'main.c:1: no'; exit 1").write("empty/build", "");
    course.submit("good", &format!("#!/bin/sh\n{LIGHT}")).write("good/build", "chmod +x main");
    course.write("good/achro.toml", "not read");
    let finished = course.test(&["--no-sandbox", "--html", "r.html", "--each", "broken", "empty", "good"]);
    assert_eq!((finished.status, course.marks().join(" ")), (1, "broken,0,1,0 empty,0,1,0 good,1,1,1".into()));
    assert_has(&course.read("r.html"), &["main.c:1: no", "./main cannot be run"]);
}

#[test]
fn a_wrong_call_or_a_bad_script_gives_no_marks() {
    let course = Course::new("wait 1");
    course
        .submit(".", "")
        .write("bad.script", "wait 1\njump")
        .write("empty.script", "# soon")
        .write("lost.script", "expect screen lost.png");
    for (arguments, hint) in [
        (&["bad.script"][..], "bad.script, line 2"),
        (&["empty.script"], "every program would pass"),
        (&["lost.script"], "lost.png: cannot read it"),
        (&["."], "bad.script, line 2"),
        (&["--no-sandbox", "--each", "nobody"], "name folders that exist"),
        (&["--html", "checks/a.script"], "would overwrite a script"),
        (&["--junit", "no/r.xml"], "cannot write the report"),
        (&["--script", "bad.script"], "without --script"),
        (&["checks", "--config", "achro.toml", "--", "./missing"], "./missing cannot be run"),
    ] {
        course.test(arguments).fails(2, hint);
        assert!(!course.path("marks.csv").exists());
    }
}

#[test]
fn an_interrupt_keeps_the_results_so_far() {
    let course = Course::new("check a\nexpect led 01 within 30000\ncheck b\nkey enter\nwait 50000");
    course.submit("first", &format!("{LIGHT}; read go; touch reached; read go")).submit("second", LIGHT);
    let mut command = course.command(&["--no-sandbox", "--jobs", "1", "--each", "first", "second"]);
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let start = Instant::now();
    while !course.path("first/reached").exists() && start.elapsed() < Duration::from_secs(40) {
        std::thread::sleep(Duration::from_millis(20));
    }
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    Finished::from(child.wait_with_output().unwrap()).fails(1, "results so far");
    assert_eq!(course.marks(), ["first,,2,1,", "second,,2,,"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_example_gets_the_same_marks_in_the_sandbox() {
    mark_the_example(&[]);
}

/// Each of these programs also stops by itself, a little past the limit.
#[test]
#[ignore = "needs bubblewrap"]
fn a_submission_that_passes_a_limit_loses_only_its_own_later_points() {
    let course = Course::new("check a\nexpect led 01 within 30000\ncheck b\nkey enter\nexpect exit 0 within 100000");
    let submissions = [
        ("forks", "for _ in $(seq 100); do sleep 20 & done; wait", "processes"),
        ("memory", "head -c 700M /dev/zero | (dd bs=700M iflag=fullblock count=1 | sleep 20)", "memory"),
        ("disk", "head -c 400M /dev/zero > big; sleep 20", "MiB"),
        ("flood", "yes | head -c 20M; sleep 20", "printed"),
    ];
    for (name, main, _) in submissions {
        course.submit(name, &format!("{LIGHT}; read go; {main}; exit 1"));
    }
    course.submit("good", &format!("{LIGHT}; read go"));
    let names = submissions.map(|(name, ..)| name);
    let finished = course.test(&[&["--html", "r.html", "--each", "good"][..], &names].concat());
    assert_eq!(course.marks()[0], "good,2,2,1,1");
    for ((name, _, reason), row) in submissions.into_iter().zip(&course.marks()[1..]) {
        assert_eq!(*row, format!("{name},1,2,1,0"));
        let line = finished.stdout.lines().find(|line| line.starts_with(&format!("{name}: "))).unwrap();
        assert_has(&line[name.len()..], &["stopped", reason]);
    }
    assert!(course.read("r.html").len() < 1 << 20 && !course.path("disk/big").exists());

    course.submit("hangs", "sleep 20").submit("build-hangs", "").write("build-hangs/build", "sleep 20");
    let finished = course.test(&["--timeout", "2", "--each", "hangs", "build-hangs"]);
    assert_eq!(finished.stdout.matches("stopped").count(), 2, "{finished:?}");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_submission_sees_neither_the_scripts_nor_another_submission() {
    let course =
        Course::new("expect output own-text within 30000\nexpect exit 0 within 30000\nexpect never output marker");
    course.write("checks/b.script", "wait 1 # marker").submit("other", "echo own-text # marker");
    let (script, other) = (course.path("checks/b.script"), course.path("other/main"));
    let look = format!("cat note ../other/main ../checks/b.script {} {}; true", script.display(), other.display());
    course.submit("curious", &format!("{look}; cat seen")).write("curious/note", "own-text");
    course.write("curious/build", &format!("({look}) > seen"));
    course.test(&["--each", "curious", "other"]).ok();
    assert!(!course.path("curious/seen").exists());
}
