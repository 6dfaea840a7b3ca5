//! The reports, and the other files that achro writes.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{Course, LIGHT, assert_has};
use crate::common::{Finished, achro};

#[test]
fn names_and_output_stay_text_in_every_report() {
    let course = Course::new("check \"<i>&\"\nexpect exit 0\nexpect output no within 0");
    let names = ["=1+1", "김민준, \"王芳\""];
    for name in names {
        course.submit(name, r"printf '<script>]]>\033[32m\0\301\330\272\361'");
    }
    let reports = ["--junit", "r.xml", "--html", "r.html", "--no-sandbox", "--each"];
    let finished = course.test(&[&reports[..], &names].concat());
    let csv = "\u{FEFF}name,points,possible,<i>&\r\n'=1+1,0,1,0\r\n\"김민준, \"\"王芳\"\"\",0,1,0\r\n";
    assert_eq!(course.read("marks.csv"), csv);
    for report in [course.read("r.xml"), course.read("r.html")] {
        assert_has(&report, &["&lt;script&gt;]]&gt;준비", "&lt;i&gt;&amp;", "김민준, &quot;王芳"]);
        assert!(!report.contains("<script") && !report.contains(['\x1b', '\0']));
    }
    assert_has(&course.read("r.xml"), &["tests=\"2\" failures=\"2\""]);
    assert_has(&course.read("r.html"), &["src=\"data:image/png;base64,iVBOR"]);
    assert!(!finished.stdout.contains('\x1b'));
}

#[test]
fn feedback_is_for_one_student_in_their_language_and_words() {
    let course = Course::new("check 불\nexpect led 1 on\ncheck 소리\npress 0\nexpect buzzer 01 within 0");
    course.submit("class/kim", &format!("{LIGHT}; read go")).submit("class/lee", "echo lee-was-here; read go");
    course.test(&["--lang", "ko", "--feedback", "pages", "--no-sandbox", "--each", "class/kim", "class/lee"]);
    let page = course.read("pages/kim.html");
    assert_has(&page, &["lang=\"ko\"", "<td>1번 켜짐<", "<td>8번만 켜짐<", "<td>버저</td><td>꺼짐<", "SW1 누름"]);
    assert!(!page.contains("lee-was") && !page.contains("class/lee"));
    assert_has(&course.read("pages/lee.html"), &["lee-was-here"]);
}

#[test]
fn an_output_replaces_its_own_kind_and_nothing_else() {
    let course = Course::new("expect exit 0");
    course.submit(".", "# precious").write("shot.script", "screenshot main").write("empty", "");
    let run = |line: &str| {
        Finished::from(achro(&line.split(' ').collect::<Vec<_>>()).current_dir(&course.0).output().unwrap())
    };
    course.write("achro.toml", "kit = 'achro-em'\ncommand = ['true']\ntests = 'checks'");
    let exec = "exec --script checks/a.script";
    let commands =
        [("test", "--html"), ("test", "--csv"), ("test", "--junit"), ("test", "--trace"), (exec, "--record")];
    course.write("checks/a.script", "dip 1\nexpect exit 0");
    for (command, option) in commands {
        run(&format!("{command} {option} main")).fails(2, "main is not an earlier");
        for name in [&option[2..], &option[2..], "/dev/null"] {
            run(&format!("{command} {option} {name}")).ok();
        }
    }
    run("test --html csv").fails(2, "csv is not an earlier HTML report");
    run("exec --script shot.script").fails(2, "main is not an earlier screenshot");
    course.write("shot.script", "screenshot empty\nscreenshot empty");
    run("exec --script shot.script").ok();
    assert_eq!(course.read("main"), "# precious");
    assert_has(&run("test --csv /dev/stdout").ok(), &["name,points,possible,a"]);
}

#[test]
fn results_that_are_cut_short_go_beside_complete_ones_and_others_can_read_nothing() {
    let course = Course::new("expect led 01");
    let arguments = ["--no-sandbox", "--jobs", "1", "--feedback", "pages", "--each", "first", "second"];
    course.submit("first", LIGHT).submit("second", LIGHT).shell("mkdir tmp").test(&arguments).ok();
    let complete = ["marks.csv", "pages/second.html"].map(|name| course.read(name));

    course.write("second/build", &format!("touch {}; sleep 600", course.path("reached").display()));
    let mut command = course.command(&arguments);
    let mut child =
        command.env("TMPDIR", course.path("tmp")).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !course.path("reached").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    let mode = |entry: fs::DirEntry| entry.metadata().unwrap().permissions().mode() & 0o777;
    let modes: Vec<_> = fs::read_dir(course.path("tmp")).unwrap().flatten().map(mode).collect();
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    Finished::from(child.wait_with_output().unwrap()).fails(1, "marks.partial.csv");

    assert_eq!(modes, [0o700, 0o700]);
    assert_eq!(["marks.csv", "pages/second.html"].map(|name| course.read(name)), complete);
    assert_has(&course.read("marks.partial.csv"), &["first,1,1,1,\r\nsecond,,1,,achro test was interrupted."]);
    assert_eq!(fs::read_dir(course.path("tmp")).unwrap().count(), 0);
}
