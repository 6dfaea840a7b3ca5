//! `--rotate`. A script's taps are in the display's own coordinates, as a finger is.

use std::path::Path;

use crate::common::{Finished, Run, scripted};

fn with_data(directory: &Path, arguments: &[&str], script: &str) -> Finished {
    scripted("gec6818", &[arguments, &["--data-dir", directory.to_str().unwrap()]].concat(), script)
}

#[test]
fn a_rotation_is_remembered_until_another_is_given() {
    let data = tempfile::tempdir().unwrap();
    let tap = |options: &[&str]| with_data(data.path(), &[&["io", "watch"], options].concat(), "tap 779 10").ok();
    assert!(tap(&["--rotate", "90"]).contains("tap 10 20"));
    assert!(tap(&[]).contains("tap 10 20"));
    assert!(with_data(data.path(), &["detect"], "").ok().contains("turned by 90 degrees"));
    assert!(tap(&["--rotate", "0"]).contains("tap 779 10"));
    assert!(tap(&[]).contains("tap 779 10"));
}

#[test]
fn a_calibration_made_while_turned_serves_upright_too() {
    let data = tempfile::tempdir().unwrap();
    // The crosses of a turned screen, as a panel that is upside down reports them.
    let taps = "tap 81 432\ntap 81 48\ntap 721 48\ntap 721 432\ntap 401 240\n";
    let said = with_data(data.path(), &["calibrate", "--rotate", "90"], taps).ok();
    assert!(said.starts_with("Touch the cross at 719,48.") && said.contains("saved in"), "{said}");
    assert!(with_data(data.path(), &["io", "watch"], "tap 100 120").ok().contains("tap 360 99"));
    assert!(with_data(data.path(), &["io", "watch", "--rotate", "0"], "tap 100 120").ok().contains("tap 700 360"));
}

#[test]
fn the_buttons_in_the_state_are_places_to_tap_at_every_angle() {
    for degrees in ["90", "180", "270"] {
        let mut run = Run::start("gec6818", &["mines", "--seed", "1", "--rotate", degrees]);
        assert_eq!(run.send("tap 400 240").state()["status"], "playing", "{degrees}");
        assert_eq!(run.choose("Menu").state()["status"], "paused", "{degrees}");
    }
}

#[test]
fn a_wrong_angle_and_a_kit_without_a_screen_are_refused() {
    scripted("gec6818", &["--rotate", "45"], "").fails(2, "0, 90, 180 or 270");
    scripted("achro-em", &["--rotate", "90"], "").fails(2, "has no screen");
}

#[test]
fn a_rotation_that_cannot_be_saved_still_applies() {
    let run = with_data(Path::new("/proc/nowhere"), &["io", "watch", "--rotate", "180"], "tap 789 459");
    assert!(run.status == 0 && run.stdout.contains("tap 10 20") && run.stderr.contains("not remembered"), "{run:?}");
}
