use std::path::Path;

use crate::common::{Finished, achro, scripted};

/// What a panel that is upside down makes of the five crosses.
const UPSIDE_DOWN: &str = "tap 720 432\ntap 80 432\ntap 80 48\ntap 720 48\ntap 400 240\n";

fn in_folder(folder: &Path, arguments: &[&str], script: &str) -> Finished {
    scripted("gec6818", &[arguments, &["--data-dir", folder.to_str().unwrap()]].concat(), script)
}

#[test]
fn a_calibration_corrects_other_commands_until_it_is_reset() {
    for panel in ["gslX680", "ft5x0x", "android"] {
        let folder = tempfile::tempdir().unwrap();
        let run = |arguments: &[&str], script| {
            in_folder(folder.path(), &[arguments, &["--touch", panel]].concat(), script).ok()
        };
        assert!(run(&["calibrate"], UPSIDE_DOWN).contains("saved in"));
        assert!(run(&["io", "watch"], "tap 100 120").contains("tap 700 360"), "{panel}");
        assert!(run(&["detect"], "").contains("calibrated by"));
        assert!(run(&["calibrate", "--reset"], "").starts_with("Removed"));
        assert!(run(&["io", "watch"], "tap 100 120").contains("tap 100 120"));
    }
}

#[test]
fn stray_touches_and_leaving_save_nothing() {
    let folder = tempfile::tempdir().unwrap();
    assert!(in_folder(folder.path(), &["calibrate"], "tap 80 48").ok().ends_with("Nothing was changed.\n"));
    in_folder(folder.path(), &["calibrate"], &"tap 9 9\n".repeat(15)).fails(1, "do not fit the targets");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let second_try = in_folder(folder.path(), &["calibrate"], &("tap 9 9\n".repeat(5) + UPSIDE_DOWN));
    assert!(second_try.status == 0 && second_try.stdout.contains("saved in"));
}

#[test]
fn a_damaged_file_gets_one_warning_and_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("touch-calibration");
    std::fs::write(&file, "rubbish").unwrap();
    let run = in_folder(folder.path(), &["io", "watch"], "fail touch\nmend touch\nwait 600\ntap 5 6");
    assert!(
        run.stdout.contains("tap 5 6") && run.stderr.lines().count() == 1 && run.stderr.contains("achro calibrate")
    );
    assert_eq!(std::fs::read_to_string(file).unwrap(), "rubbish");
}

#[test]
fn a_mock_neither_reads_nor_writes_the_users_own_file() {
    let home = tempfile::tempdir().unwrap();
    let (file, script) = (home.path().join("achro/touch-calibration"), home.path().join("script"));
    std::fs::create_dir(file.parent().unwrap()).unwrap();
    std::fs::write(&file, "the user's own").unwrap();
    std::fs::write(&script, UPSIDE_DOWN).unwrap();
    for command in [&["calibrate"][..], &["calibrate", "--reset"], &["io", "watch"]] {
        let mut run = achro(&["--mock", "gec6818", "--script", script.to_str().unwrap()]);
        assert!(run.args(command).env("XDG_DATA_HOME", home.path()).output().unwrap().status.success());
    }
    assert_eq!(std::fs::read_to_string(file).unwrap(), "the user's own");
}
