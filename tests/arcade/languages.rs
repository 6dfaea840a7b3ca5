//! How the language is chosen, and what stays English.

use tempfile::TempDir;

use crate::common::{Finished, Run, achro};

/// The launcher's picture, with Korean as the locale.
fn launcher(arguments: &[&str]) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("script"), "screenshot shot.png\n").unwrap();
    let mut command = achro(&["--mock", "gec6818", "--script", "script"]);
    command.args(arguments).current_dir(&folder).env("LC_ALL", "ko_KR.UTF-8");
    Finished::from(command.output().unwrap()).ok();
    std::fs::read(folder.path().join("shot.png")).unwrap()
}

#[test]
fn the_option_wins_over_the_setting_and_a_script_ignores_the_locale() {
    let [english, korean, chinese] = ["en", "ko", "zh"].map(|code| launcher(&["--lang", code]));
    assert!(english != korean && korean != chinese && chinese != english);
    assert!(launcher(&[]) == english && launcher(&["--lang", "zh-CN"]) == chinese);

    let folder = TempDir::new().unwrap();
    let data = ["--data-dir", folder.path().to_str().unwrap()];
    let mut run = Run::start("gec6818", &data);
    run.choose("Settings").choose("Language").choose("Chinese").choose("Back").choose("Back");
    assert!(run.screenshot(&folder.path().join("shot.png")) == chinese);
    run.finish().ok();
    assert!(launcher(&data) == chinese && launcher(&[&data[..], &["--lang", "ko"]].concat()) == korean);
}

#[test]
fn the_state_and_the_lcd_stay_english() {
    let script = "key enter\nprint state\nkey p\nprint state\nkey down\nkey down\nkey down\nkey enter\nprint state\n";
    for (kit, more) in [("gec6818", ""), ("achro-em", "print lcd")] {
        let printed = ["en", "ko", "zh"].map(|code| {
            crate::common::scripted(kit, &["mines", "--seed", "1", "--lang", code], &(script.to_owned() + more)).ok()
        });
        assert!(printed[0].is_ascii() && printed[0] == printed[1] && printed[0] == printed[2]);
    }
}

#[test]
fn an_unknown_language_is_refused() {
    crate::common::scripted("gec6818", &["--lang", "fr"], "").fails(2, "en, ko or zh");
}

#[test]
fn the_screen_suggests_a_name_in_its_language() {
    let mut run = Run::start("gec6818", &["mines", "--seed", "1", "--lang", "zh"]);
    assert_eq!(run.send("key enter").choose("Menu").choose("Save").state()["menu"]["text"], "扫雷 1");
}
