//! A C program on the mock Achro-i.MX6Q.

use crate::programs::Bench;

fn every_device_works(compiler: &'static [&'static str]) {
    let script = "expect led 80\npress vol+\nexpect led 40\npress vol-\npress prog\npress back\nexpect led 08\n\
                  tap 1000 590\nexpect pixel 1000 590 ff0000\nexpect exit 0";
    let output = Bench::new(compiler).compile("tests/programs/imx6q.c").run("achro-imx6q", &["./imx6q"], script).ok();
    assert_eq!(output, "key 115\nkey 114\nkey 116\nkey 158\n");
}

#[test]
fn a_native_program_uses_every_device() {
    every_device_works(&["cc"]);
}

#[test]
#[ignore = "needs qemu-arm"]
fn an_arm_program_uses_every_device() {
    every_device_works(&["arm-linux-gnueabihf-gcc", "-static"]);
}

/// These are what the vendors' drivers give when they are loaded as modules.
#[test]
fn the_drivers_take_odd_writes_as_the_vendors_do() {
    let commands = r"printf 5678 > /dev/fpga_fnd; printf 0 > /dev/fpga_buzzer; printf 123 > /dev/fpga_text_lcd";
    for (kit, readings) in [("achro-imx6q", "7778\n00\n123▒ "), ("achro-em", "5678\n01\n123  ")] {
        let script = "expect exit 0\nprint fnd\nprint buzzer\nprint lcd";
        let finished = Bench::new(&["cc"]).run(kit, &["sh", "-c", commands], script);
        assert!(finished.stdout.starts_with(readings), "{finished:?}");
    }
}
