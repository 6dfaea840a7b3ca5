//! A run sees nothing of another, and a test leaves the user's files as they were.

use std::fs;
use std::process::Command;

use crate::common::Finished;
use crate::folder::{NATIVE, Project};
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
