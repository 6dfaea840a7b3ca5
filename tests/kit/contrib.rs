//! The files in contrib/, as far as they can be checked without systemd.

use std::fs;
use std::process::Command;

const ARCADE: &str = include_str!("../../contrib/achro-arcade.service");
const SETUP: &str = include_str!("../../contrib/achro-setup.service");
const JOURNALD: &str = include_str!("../../contrib/achro-journald.conf");

fn settings(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('='))
}

#[test]
fn every_setting_is_known_to_systemd_232() {
    let known = "Description After RequiresMountsFor WantedBy Type RemainAfterExit ExecStartPre ExecStart User \
                 SupplementaryGroups AmbientCapabilities ProtectSystem ProtectHome PrivateTmp Restart RestartSec \
                 Storage RuntimeMaxUse";
    for (key, _) in [ARCADE, SETUP, JOURNALD].into_iter().flat_map(settings) {
        assert!(known.split(' ').any(|name| name == key), "check that systemd 232 has {key}, and list it here");
    }
}

#[test]
fn the_arcade_gets_its_data_directory_and_keeps_a_dynamic_users_scores() {
    for had_dynamic_user in [false, true] {
        let var_lib = tempfile::tempdir().unwrap();
        let (data, private) = (var_lib.path().join("achro"), var_lib.path().join("private/achro"));
        if had_dynamic_user {
            fs::create_dir_all(&private).unwrap();
            fs::write(private.join("scores.json"), "{}").unwrap();
            std::os::unix::fs::symlink("private/achro", &data).unwrap();
        }
        let steps = settings(ARCADE).filter(|&(key, _)| key == "ExecStartPre").map(|(_, step)| &step[1..]);
        let steps = steps.collect::<Vec<_>>().join("\n").replace("games", "$(id -u)");
        let steps = steps.replace("/var/lib", var_lib.path().to_str().unwrap());
        for _boot in 0..2 {
            assert!(Command::new("sh").args(["-ec", &steps]).status().unwrap().success());
            assert!(data.is_dir() && !data.is_symlink());
            assert_eq!(data.join("scores.json").exists(), had_dynamic_user);
        }
    }
}
