//! The limits that `achro test` puts on a program, and a project's build.

use std::fs;

use crate::folder::{NATIVE, Project};

pub fn each_limit_ends_the_run(project: &Project, options: &[&str]) {
    for (what, seconds, reason) in [
        ("processes", "100", "it had over 64 processes at once"),
        ("zombies", "100", "it had over 64 processes at once"),
        ("threads", "100", "it had over 512 threads at once"),
        ("memory", "100", "it used over 512 MiB of memory"),
        ("file", "100", "it wrote over 256 MiB to files"),
        ("nameless", "100", "it wrote over 256 MiB to files"),
        ("output", "100", "it printed over 8 MiB"),
        ("time", "1", "it ran for over 1 s"),
    ] {
        let clock = if what == "time" { &["--real-time"][..] } else { &[] };
        let finished =
            project.run_script(&[options, clock, &["--timeout", seconds, "./greedy", what]].concat(), "wait 200000");
        assert_eq!((finished.status, finished.stderr), (1, format!("achro: the program was stopped: {reason}.\n")));
    }
}

#[test]
fn a_greedy_program_is_stopped() {
    each_limit_ends_the_run(Project::for_each_user().last().unwrap().compile(NATIVE, "greedy", &[]), &[]);
}

#[test]
fn processes_that_have_ended_do_not_count() {
    Project::new().run(&["--timeout", "100", "sh", "-c", "for i in $(seq 100); do (true); done"]).ok();
}

#[test]
fn the_build_is_printed_and_comes_first() {
    let project = Project::new();
    let finished = project.write("achro.toml", "build = 'printf making; echo made > out'").run(&[
        "--config",
        "achro.toml",
        "cat",
        "out",
    ]);
    assert_eq!(
        (&*finished.stdout, &*finished.stderr),
        ("made\n", "achro: build: printf making; echo made > out\nmaking\n")
    );

    fs::remove_file(project.path("out")).unwrap();
    let run = |build: &str| {
        project.write("achro.toml", &format!("build = '{build}'")).run(&[
            "--config",
            "achro.toml",
            "--timeout",
            "2",
            "touch",
            "out",
        ])
    };
    run("exit 3").fails(2, "the build failed with status 3");
    run("sleep 600").fails(2, "the build was stopped: it ran for over 2 s");
    assert!(!project.path("out").exists());
}
