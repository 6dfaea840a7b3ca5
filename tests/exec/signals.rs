//! No stray signals. All that these tests signal, they have started themselves.

use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::folder::{ARM, NATIVE, Project};

fn only_the_runs_own_processes_are_reached(compiler: &str) {
    for project in Project::for_each_user() {
        let mut sleep = Command::new("sleep");
        if let Some(user) = project.user {
            sleep.uid(user);
        }
        let mut bystander = sleep.arg("600").process_group(0).spawn().unwrap();
        let id = bystander.id();
        let mut achro = project.compile(compiler, "signals", &[]).command("achro-em", &["./signals", &id.to_string()]);
        let finished = project.finish(achro.process_group(id as i32));
        let ending = bystander.try_wait().unwrap();
        bystander.kill().and_then(|()| bystander.wait()).unwrap();
        assert_eq!((finished.ok(), ending), (String::new(), None));
    }
}

#[test]
fn a_program_reaches_only_its_own_run() {
    only_the_runs_own_processes_are_reached(NATIVE);
}

#[test]
#[ignore = "needs qemu-arm"]
fn an_arm_program_reaches_only_its_own_run() {
    only_the_runs_own_processes_are_reached(ARM);
}

#[test]
#[ignore = "needs qemu-arm and killall"]
fn killall_finds_an_arm_program_by_its_own_name() {
    let (project, name) = (Project::new(), format!("t{}", std::process::id()));
    project.compile(ARM, "greedy", &["-o", &name]);
    let commands = format!("./{name} nothing & until killall -q -KILL {name}; do sleep 0.1; done; wait $!; echo $?");
    assert_eq!(project.run(&["--timeout", "60", "sh", "-c", &commands]).stdout, "137\n");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_signal_to_every_process_reaches_only_the_run() {
    // In a pid namespace, so that a broken guard could reach nothing but achro and the bystander.
    let around = "sleep 600 & \"$@\"; kill $! && echo alive";
    let namespace = ["bwrap", "--unshare-pid", "--dev-bind", "/", "/", "--proc", "/proc", "sh", "-c", around, "sh"];
    let project = Project::new();
    let mut command = project.command_under(&namespace, &["sh", "-c", "sleep 600 & kill -KILL -1; wait $!; echo $?"]);
    assert_eq!(project.finish(&mut command).stdout, "137\nalive\n");
}
