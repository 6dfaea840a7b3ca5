//! The kit's own files: `--root`, bundled libraries and fonts.

use std::fs;
use std::os::unix::fs::symlink;

use crate::folder::{ARM, NATIVE, Project};

/// `options` choose the sandbox, or nothing.
pub fn what_is_made_under_the_top_is_temporary(compiler: &str, options: &[&str]) {
    for project in Project::for_each_user() {
        let top = format!("/achro-test-{}", std::process::id());
        project.compile(compiler, "kit_files", &[]).write("stick/a", "");
        project
            .run_script(
                &[options, &["--path", "/mnt/udisk=stick", "./kit_files", &top]].concat(),
                "expect exit 0 within 60000",
            )
            .ok();
        assert!(!fs::exists(top).unwrap());
    }
}

pub fn bundled_libraries_are_found(compiler: &str, options: &[&str]) {
    let project = Project::new();
    project.write("lib/libanswer.so.1", "libanswer.so.1.2").write("bin/notes", "").write("elsewhere/notes", "");
    project.compile(
        compiler,
        "answer",
        &["-shared", "-fPIC", "-Wl,-soname,libanswer.so.1", "-o", "lib/libanswer.so.1.2"],
    );
    project.compile(compiler, "question", &["lib/libanswer.so.1.2", "-o", "bin/question"]);
    let run = |more: &[&str]| project.run(&[options, more, &["bin/question"]].concat());
    assert_eq!(run(&[]).ok(), "42\n");
    fs::rename(project.path("lib/libanswer.so.1.2"), project.path("bin/libanswer.so.1")).unwrap();
    assert_eq!(run(&[]).ok(), "42\n");

    fs::remove_dir_all(project.path("lib")).unwrap();
    fs::rename(project.path("bin/libanswer.so.1"), project.path("elsewhere/libanswer.so.1")).unwrap();
    let remedy = "/usr/lib/libanswer.so.1=elsewhere/libanswer.so.1";
    run(&[]).fails(127, &format!("--path {remedy}"));
    assert_eq!(run(&["--path", remedy]).ok(), "42\n");
    fs::remove_dir_all(project.path("elsewhere")).unwrap();
    run(&[]).fails(127, "needs the library libanswer.so.1. Put one");
}

#[test]
fn a_program_has_the_kits_files() {
    what_is_made_under_the_top_is_temporary(NATIVE, &[]);
    bundled_libraries_are_found(NATIVE, &[]);
}

#[test]
#[ignore = "needs qemu-arm"]
fn an_arm_program_has_the_kits_files() {
    what_is_made_under_the_top_is_temporary(ARM, &[]);
    bundled_libraries_are_found(ARM, &[]);
}

#[test]
fn the_root_lies_between_the_paths_and_the_machine() {
    let project = Project::new();
    project.write("board/course/a", "root ").write("board/course/pic/b", "covered ").write("pic/b", "path ");
    project.write("board/etc/passwd", "kit ").write("board/proc/version", "never ").write("board/dev/null", "never ");
    symlink("/course/a", project.path("board/etc/link")).unwrap();
    let commands = "cat /course/a /course/pic/b /etc/passwd /etc/link /dev/null; head -c 5 /proc/version
                    echo kept > /course/new; cd /etc && cat passwd && test -s group && cd /course && pwd -P";
    let output = project.run(&["--root", "board", "--path", "/course/pic=pic", "sh", "-c", commands]).ok();
    assert_eq!(output, "root path kit root Linuxkit /course\n");
    assert_eq!(fs::read(project.path("board/course/new")).unwrap(), b"kept\n");
}

#[test]
fn a_missing_font_is_the_projects_or_an_installed_one() {
    let project = Project::new();
    let missing = project.run(&["head", "-c", "4", "/usr/share/fonts/course.ttf"]);
    if missing.status == 0 {
        assert!(["\0\x01\0\0", "OTTO"].contains(&&*missing.stdout), "{missing:?}");
        missing.fails(0, "note: this machine has no /usr/share/fonts/course.ttf, so the program gets /usr/");
    } else {
        missing.fails(1, "fonts-wqy-microhei");
    }
    assert_eq!(project.write("fonts/course.ttf", "own").run(&["cat", "/usr/share/fonts/course.ttf"]).ok(), "own");
}

#[test]
fn the_folders_above_a_path_are_there_too() {
    let project = Project::new();
    let commands = "cd /course && ls && cat pic/a && echo && pwd -P";
    let finished = project.write("pictures/a", "a").run(&["--path", "/course/pic=pictures", "sh", "-c", commands]);
    assert_eq!(finished.ok(), "pic\na\n/course\n");
}
