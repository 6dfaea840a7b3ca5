//! A run sees nothing of another, and a test leaves the user's files as they were.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::Finished;
use crate::folder::{ARM, NATIVE, Project};
use crate::programs::ACHRO;

/// `achro test` with no sandbox, and two scripts that both expect the output `done`.
fn test_twice(project: &Project, options: &[&str], commands: &str) -> Finished {
    for name in ["a", "b"] {
        project.write(&format!("checks/{name}.script"), "expect output \"done\"\nexpect exit 0");
    }
    let mut command = Command::new(ACHRO);
    command.args(["test", "--mock", "achro-em", "checks"]).args(options).args(["--", "sh", "-ec", commands]);
    command.current_dir(project.path("")).env("HOME", project.beside("home")).env("TMPDIR", project.beside("tmp"));
    project.finish(&mut command)
}

#[test]
fn each_script_starts_with_the_same_files_and_leaves_none() {
    let project = Project::new();
    project.write("data/deep/count", "1\n").write("../stick/count", "1\n").write("../home/count", "1\n");
    project.write(".achro/root/achro-kept", "");
    let name = format!("achro-test-file-{}", std::process::id());
    let commands = format!(
        "for file in data/deep/count /mnt/udisk/count ../home/count; do
             echo 2 >> $file; test \"$(cat $file | tr -d '\\n')\" = 12
         done
         for folder in . /tmp /var/tmp /dev/shm / ~ /mnt/udisk; do mkdir $folder/{name}; done
         test ! -e /achro-kept; test $(pwd -P) = {}; echo done",
        project.beside("project").display()
    );
    let finished = test_twice(&project, &["--path", "/mnt/udisk=../stick"], &commands);
    assert_eq!(finished.status, 0, "{finished:?}");
    for file in ["data/deep/count", "../stick/count", "../home/count"] {
        assert_eq!(fs::read(project.path(file)).unwrap(), b"1\n");
    }
    for folder in ["", "/tmp", "/var/tmp", "/dev/shm", "/", "../home", "../stick"] {
        assert!(!project.path(folder).join(&name).exists(), "{folder}");
    }
}

#[test]
fn a_test_never_consumes_a_file_of_the_users() {
    let project = Project::new();
    project.compile(NATIVE, "mover", &[]).write("scores", "7").write("a/b/c", "8").write("../home/notes", "9");
    let commands = "./mover scores /scores.bak; ./mover a z; test $(cat /scores.bak z/b/c) = 78
                    ./mover ../home/notes /notes || rm ../home/notes || echo done";
    let finished = test_twice(&project, &[], commands);
    assert_eq!(finished.status, 0, "{finished:?}");
    assert!(["scores", "a/b/c", "../home/notes"].iter().all(|file| project.path(file).exists()));
}

fn shared_objects_are_the_runs_own(compiler: &str) {
    let (project, key) = (Project::new(), std::process::id().to_string());
    project.compile(compiler, "counts", &["-lrt"]);
    let start = || {
        let mut command = project.command("achro-em", &["./counts", &key]);
        let mut run = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines: Vec<_> = BufReader::new(run.stdout.as_mut().unwrap()).lines().take(5).map(Result::unwrap).collect();
        (run, lines)
    };
    let exists = |line: &String| {
        let (kind, id) = line.split_once(' ').unwrap();
        let table = fs::read_to_string(format!("/proc/sysvipc/{kind}")).unwrap();
        table.lines().any(|row| row.split_whitespace().nth(1) == Some(id))
    };
    for (mut run, lines) in [start(), start()] {
        assert!(lines[0] == "1 1 1 1 1 1" && lines[1..].iter().all(exists), "{lines:?}");
        assert!(run.wait().unwrap().success());
        assert!(!lines[1..].iter().any(exists), "{lines:?}");
    }
    assert!(!fs::exists(format!("/dev/shm/counts{key}")).unwrap());
}

#[test]
fn each_run_has_its_own_shared_objects_and_leaves_none() {
    shared_objects_are_the_runs_own(NATIVE);
}

#[test]
#[ignore = "needs qemu-arm"]
fn each_arm_run_has_its_own_shared_objects_and_leaves_none() {
    shared_objects_are_the_runs_own(ARM);
}

#[test]
#[ignore = "needs user namespaces and qemu-arm"]
fn what_root_does_on_a_kit_does_not_reach_the_computer() {
    let stand_ins = "echo achro-namespace > /proc/sys/kernel/hostname
                     mount -t tmpfs none /run; mkdir /run/dbus; mkfifo /run/initctl
                     mount -t tmpfs none /usr/sbin; cp /bin/true /usr/sbin/poweroff; \"$@\"";
    let namespaces = ["unshare", "-r", "--mount", "--net", "--uts", "--ipc", "--pid", "--fork", "--mount-proc"];
    for compiler in [NATIVE, ARM] {
        let project = Project::new();
        let starter = [&namespaces[..], &["sh", "-ec", stand_ins, "sh"]].concat();
        let finished = project
            .finish(&mut project.compile(compiler, "root_calls", &[]).command_under(&starter, &["./root_calls"]));
        for hint in ["--path /mnt/udisk", "[hosts]", "[[device]]", "poweroff was refused", "switch off"] {
            assert!(finished.status == 0 && finished.stderr.contains(hint), "{hint}: {finished:?}");
        }
    }
}
