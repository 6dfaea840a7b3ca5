//! A project's own kernel modules. These need `gcc` and `make`.

mod boards;
mod bugs;
mod building;
mod interface;

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::{Finished, achro};
use crate::programs::Bench;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A module with the node `/dev/own`, whose `write` calls `act` with the first byte. `code` may define START and END.
fn source(code: &str) -> String {
    format!(
        "#include <linux/module.h>\n#include <linux/pwm.h>\n#define ACT static void act(int byte, const char *user, size_t length)\n\
         #line 1\n{code}\n#ifndef START\n#define START\n#endif\n#ifndef END\n#define END\n#endif\n\
         static ssize_t on_write(struct file *file, const char *user, size_t length, loff_t *at)\n\
         {{ char byte; get_user(byte, user); act(byte, user, length); return length; }}\n\
         static struct file_operations operations = {{ .write = on_write }};\n\
         static struct miscdevice node = {{ MISC_DYNAMIC_MINOR, \"own\", &operations }};\n\
         int init_module(void) {{ START; return misc_register(&node); }}\n\
         void cleanup_module(void) {{ END; misc_deregister(&node); }}\nMODULE_LICENSE(\"GPL\");\n"
    )
}

fn write(bench: &Bench, name: &str, text: &str) {
    fs::create_dir_all(bench.path(name).parent().unwrap()).unwrap();
    fs::write(bench.path(name), text).unwrap();
}

/// Runs shell commands with that module.
fn run(kit: &str, code: &str, commands: &str, script: &str) -> Finished {
    let bench = Bench::new(&["cc"]);
    write(&bench, "own.c", &source(code));
    bench.run(kit, &["--module", "own.c", "--", "sh", "-c", commands], script)
}

fn in_folder(bench: &Bench, arguments: &[&str]) -> Finished {
    achro(arguments).current_dir(bench.path("")).output().unwrap().into()
}

#[track_caller]
fn passes(finished: Finished) -> Finished {
    assert!(finished.status == 0 && !finished.stderr.contains("achro: warning"), "{finished:?}");
    finished
}

/// The lab's case `own-module` holds a real kernel to the same file.
fn behaves_as_on_a_real_kernel(compiler: &'static [&'static str], options: &[&str]) {
    let bench = Bench::new(compiler);
    fs::copy(Path::new(ROOT).join("tests/lab/modules/ticker.c"), bench.path("ticker.c")).unwrap();
    bench.compile("tests/lab/guest/use-ticker.c");
    let command = ["--module", "ticker.c", "--", "sh", "-c", "insmod ticker.ko step=2 && ./use-ticker && rmmod ticker"];
    let output = bench.run("achro-em", &[options, &command].concat(), "expect exit 0 within 60000").ok();
    assert_eq!(output, fs::read_to_string(Path::new(ROOT).join("tests/lab/cases/own-module/expected.txt")).unwrap());
}

#[test]
fn timers_waits_signals_and_user_memory_behave_as_on_a_real_kernel() {
    behaves_as_on_a_real_kernel(&["cc"], &[]);
}

#[test]
#[ignore = "needs qemu-arm and bubblewrap"]
fn they_do_so_for_an_arm_program_and_in_the_sandbox() {
    behaves_as_on_a_real_kernel(&["arm-linux-gnueabi-gcc", "-static"], &[]);
    behaves_as_on_a_real_kernel(&["arm-linux-gnueabihf-gcc"], &["--sandbox"]);
    behaves_as_on_a_real_kernel(&["cc"], &["--sandbox"]);
}

fn mark_the_stopwatches(options: &[&str]) {
    let (bench, example) = (Bench::new(&["cc"]), Path::new(ROOT).join("examples/stopwatch/."));
    assert!(Command::new("cp").arg("-r").arg(example).arg(bench.path("")).status().unwrap().success());
    let expected = fs::read_to_string(bench.path("expected.csv")).unwrap();
    let folders: Vec<_> = expected.lines().skip(1).map(|row| row.split(',').next().unwrap()).collect();
    let finished = in_folder(&bench, &[&["test", "--csv", "marks.csv"], options, &["--each"], &folders].concat());
    assert_eq!((finished.status, fs::read_to_string(bench.path("marks.csv")).unwrap()), (1, expected), "{finished:?}");
}

#[test]
fn each_wrong_stopwatch_fails_the_check_meant_for_it() {
    mark_the_stopwatches(&["--no-sandbox"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn stopwatches_are_marked_in_the_sandbox() {
    mark_the_stopwatches(&[]);
}

#[test]
fn each_kits_template_passes_its_check() {
    for kit in ["achro-em", "achro-imx6q", "gec6818"] {
        let bench = Bench::new(&["cc"]);
        passes(in_folder(&bench, &["init", kit, "--template", "module"]));
        passes(in_folder(&bench, &["test"]));
    }
}
