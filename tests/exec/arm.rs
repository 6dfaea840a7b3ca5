//! Programs built for the kits. They need qemu-arm and a cross compiler: `cargo test --test exec -- --ignored`.

use crate::programs::Bench;

const STATIC: &[&str] = &["arm-linux-gnueabihf-gcc", "-static"];
const DYNAMIC: &[&str] = &["arm-linux-gnueabihf-gcc"];

#[test]
#[ignore = "needs qemu-arm"]
fn static_and_dynamic_programs_run_as_on_the_kits() {
    for bench in [STATIC, DYNAMIC].map(Bench::new) {
        bench.threads_see_every_press();
        bench.descriptors_behave();
        bench.the_screen_behaves();
        bench.a_write_for_each_pixel_draws_and_is_counted(&[]);
        bench.touch_behaves(16);
        bench.the_examples_pass_their_scripts();
    }
}

#[test]
#[ignore = "needs qemu-arm"]
fn every_ioctl_works_and_the_program_s_file_is_not_changed() {
    for compiler in [STATIC, DYNAMIC, &["arm-linux-gnueabi-gcc"], &["arm-linux-gnueabi-gcc", "-static", "-s"]] {
        let bench = Bench::new(compiler);
        let before = std::fs::read(bench.compile("tests/programs/ioctls.c").path("ioctls")).unwrap();
        bench.run("gec6818", &["./ioctls"], "expect exit 0").ok();
        assert!(std::fs::read(bench.path("ioctls")).unwrap() == before);
    }
}

#[test]
#[ignore = "needs qemu-arm"]
fn directories_are_listed_without_large_file_support() {
    for compiler in [STATIC, &["arm-linux-gnueabi-gcc"]] {
        let bench = Bench::new(compiler);
        bench.compile("tests/programs/listing.c").unscripted("gec6818", &["./listing"]).ok();
    }
}

#[test]
#[ignore = "needs qemu-arm"]
fn a_shell_starts_one_from_a_board_folder() {
    let bench = Bench::new(DYNAMIC);
    let arguments = ["--path", "/mnt/udisk=.", "sh", "-c", "echo 4 5 | /mnt/udisk/adder"];
    assert!(bench.compile("tests/programs/adder.c").unscripted("achro-em", &arguments).ok().contains("sum 9"));
}

#[test]
#[ignore = "needs qemu-arm"]
fn what_is_missing_is_named_by_its_package() {
    let bench = Bench::new(&["arm-linux-gnueabihf-gcc", "-Wl,--dynamic-linker=/lib/ld-other.so.1"]);
    bench.compile("tests/programs/adder.c").unscripted("achro-em", &["./adder"]).fails(2, "QEMU_LD_PREFIX");
    let without_qemu = bench.command("achro-em", &["./adder"]).env("PATH", "/nowhere").output().unwrap();
    crate::common::Finished::from(without_qemu).fails(2, "qemu-user");
}
