use serde_json::{Value, json};

use crate::common::{Finished, achro, scripted};

#[test]
fn detect_needs_no_script_and_lists_every_device() {
    let listing = Finished::from(achro(&["detect", "--mock", "achro-em"]).output().unwrap()).ok();
    assert!(listing.starts_with("Achro-EM on Linux "), "{listing}");
    assert_eq!(listing.matches(" ready  /dev/fpga_").count(), 8, "{listing}");

    let listing = scripted("gec6818", &["detect", "--touch", "ft5x0x"], "").ok();
    assert!(
        listing.contains("/dev/fb0: 800x480, 32 bits") && listing.contains("ft5x0x, single touch, x 0-800, y 0-480")
    );
}

#[test]
fn the_json_has_what_a_bug_report_needs() {
    let report: Value = serde_json::from_str(&scripted("gec6818", &["detect", "--json"], "").ok()).unwrap();
    assert_eq!(
        [&report["board"], &report["kernel"], &report["version"]],
        ["gec6818", "3.4.39", env!("CARGO_PKG_VERSION")]
    );
    let details =
        json!({ "name": "gslX680", "protocol": "single touch", "x_min": 0, "x_max": 1024, "y_min": 0, "y_max": 600 });
    let touch = json!({ "device": "touch", "path": "/dev/input/event0", "state": "ready", "problem": null, "details": details });
    assert_eq!(report["devices"][1], touch);
}

#[test]
fn setup_leaves_a_working_kit_alone() {
    assert_eq!(scripted("achro-em", &["setup"], "").ok(), "8 of 8 devices are ready. Nothing was changed.\n");
    assert!(scripted("gec6818", &["setup"], "").ok().contains("needs no set-up"));
    scripted("achro-em", &["setup", "--modules", "Cargo.toml"], "").fails(2, "Cargo.toml is not a folder");
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn on_a_desktop_it_names_the_missing_programs_and_one_command_for_them() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let install = |names: &str| names.split(' ').for_each(|name| symlink("/bin/sh", folder.path().join(name)).unwrap());
    let detect = |options: &[&str]| {
        Finished::from(achro(&["detect"]).args(options).env("PATH", folder.path()).output().unwrap()).stdout
    };
    install(
        "gcc make qemu-arm-static arm-linux-gnueabi-gcc arm-linux-gnueabihf-gcc gdb-multiarch madplay mplayer killall",
    );
    let listing = detect(&[]);
    assert!(
        listing.contains("\n  bwrap  --sandbox") && listing.contains(" apt install bubblewrap alsa-utils\n"),
        "{listing}"
    );
    let report: Value = serde_json::from_str(&detect(&["--json"])).unwrap();
    assert_eq!(report["missing_programs"], json!(["bwrap", "aplay"]));
    assert!(!detect(&["--mock", "gec6818"]).contains("optional"));

    install("bwrap aplay");
    assert!(detect(&[]).starts_with("Every optional program"));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_desktop_is_told_of_the_mocks_and_not_to_set_up_a_kit() {
    let said = Finished::from(achro(&["detect"]).output().unwrap()).stderr;
    assert!(!said.contains("achro setup") && said.contains("No kit found") == said.contains("--mock"), "{said}");
}
