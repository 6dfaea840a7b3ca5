//! achro.toml.

use std::fs;
use std::process::Stdio;

use crate::common::{Finished, achro};
use crate::programs::Bench;

fn project(text: &str) -> Bench {
    let bench = Bench::new(&["cc"]);
    fs::create_dir_all(bench.path("work/stick")).unwrap();
    fs::write(bench.path("work/achro.toml"), text).unwrap();
    fs::write(bench.path("work/stick/note"), "from the stick\n").unwrap();
    bench
}

fn exec(bench: &Bench, folder: &str, arguments: &[&str]) -> Finished {
    achro(&["exec"]).args(arguments).current_dir(bench.path(folder)).stdin(Stdio::null()).output().unwrap().into()
}

#[test]
fn a_bare_exec_runs_the_project_and_options_override_it() {
    let bench = project(
        r#"kit = "achro-em"
        command = ["sh", "-c", 'cat /mnt/udisk/note; printf $LEDS > /dev/my_led; head -c 1 /dev/fpga_led']
        paths = { "/mnt/udisk" = "stick" }
        env = { LEDS = "Z" }
        device = [{ path = "/dev/my_led", like = "led" }]"#,
    );
    assert_eq!(exec(&bench, "work", &[]).ok(), "from the stick\nZ");
    fs::write(bench.path("note"), "from the option\n").unwrap();
    let arguments = ["--config", "work/achro.toml", "--path", "/mnt/udisk=."];
    assert_eq!(exec(&bench, "", &arguments).ok(), "from the option\nZ");
    exec(&bench, "work", &["--mock", "gec6818"]).fails(2, "achro.toml, line 5: the GEC6818's led has several");
    exec(&bench, "work", &["true"]).fails(2, "needs a mock kit");
    exec(&bench, "", &[]).fails(2, "needs a program, or an achro.toml");
}

#[test]
fn switch_bytes_gives_the_rebuilt_driver() {
    let bench = project("kit = 'achro-em'\nswitch_bytes = 13\ncommand = 'head -c 13 /dev/fpga_push_switch'");
    assert_eq!(exec(&bench, "work", &[]).ok(), "\0".repeat(13));
    fs::write(bench.path("work/script"), "hold 8+10\nexpect exit 0").unwrap();
    assert_eq!(exec(&bench, "work", &["--script", "script"]).ok(), "\0".repeat(8) + "\x01\0\x01\0\0");
}

#[test]
fn in_the_sandbox_a_project_can_name_nothing_outside() {
    for line in ["camera = '..'", "root = '/'", "paths = { '/a' = '~' }", "attach = { ttySAC1 = '/dev/null' }"] {
        let bench = project(&format!("kit = 'gec6818'\ncommand = 'true'\n{line}"));
        exec(&bench, "work", &["--sandbox"]).fails(2, "is outside the project's folder");
    }
    let bench = project("kit = 'gec6818'\ncommand = 'true'\ncamera = 'stick'");
    fs::write(bench.path("private.bmp"), "").unwrap();
    std::os::unix::fs::symlink("../../private.bmp", bench.path("work/stick/a.bmp")).unwrap();
    exec(&bench, "work", &["--sandbox"]).fails(2, "leads out of");
}
