//! No save is lost in silence, and an answer agrees with what happened.

use super::*;

#[test]
fn a_change_that_was_reported_as_failed_never_happens() {
    let dir = sample();
    let draft = dir.path().join("saves.tmp");
    fs::create_dir(&draft).unwrap();
    let mut store = open(&dir);
    assert!(!store.delete("sample", Named("점심/lunch")));
    assert!(!store.rename("sample", "점심/lunch", "dinner"));
    assert!(!store.keep("sample", "kept"));
    assert!(!store.save("sample", "new", &saved(json!(1))));
    assert_eq!(names(&mut store), ["점심/lunch"]);
    fs::remove_dir(&draft).unwrap();
    drop(store);
    assert_eq!(names(&mut open(&dir)), ["점심/lunch"]);
    assert_one_warning("saves.json");
}

#[test]
fn a_failure_after_a_success_is_warned_of_again() {
    let dir = sample();
    let (mut store, draft) = (open(&dir), dir.path().join("saves.tmp"));
    for name in ["a", "b"] {
        fs::create_dir(&draft).unwrap();
        assert!(!store.keep("sample", name));
        assert_one_warning("saves.json");
        fs::remove_dir(&draft).unwrap();
        assert!(store.keep("sample", name));
    }
}

#[test]
fn a_linked_file_stays_linked_even_if_it_is_damaged() {
    let (dir, stick) = (tempdir().unwrap(), sample());
    let link = dir.path().join("saves.json");
    std::os::unix::fs::symlink(stick.path().join("saves.json"), &link).unwrap();
    assert!(open(&dir).save("g", "first", &saved(json!(1))));
    assert_eq!(names(&mut open(&stick)), ["점심/lunch", "first"]);

    fs::write(&link, "{").unwrap();
    assert!(open(&dir).save("g", "second", &saved(json!(2))));
    assert_one_warning("set aside");
    assert!(link.is_symlink());
    assert_eq!(names(&mut open(&stick)), ["second"]);
}

#[test]
fn every_displaced_game_is_kept() {
    let mut store = Store::open(None);
    for game in 0..9 {
        store.save_unfinished("g", &saved(json!(game)), None);
        store.rename("g", "unfinished 1", "mine");
    }
    assert_eq!(names(&mut store)[1..], (1..=7).map(|number| format!("unfinished {number}")).collect::<Vec<_>>());
    let states = [Named("mine"), Named("unfinished 7"), Auto].map(|slot| state(&mut store, "g", slot).unwrap());
    assert_eq!(states, [0, 7, 8]);
}

#[test]
fn two_copies_that_resumed_one_game_do_not_overwrite_each_other() {
    let dir = tempdir().unwrap();
    open(&dir).save_unfinished("g", &saved(json!("start")), None);
    let id = open(&dir).load("g", Auto).unwrap().1.unwrap();
    open(&dir).save_unfinished("g", &saved(json!("first")), Some(id));
    assert!(names(&mut open(&dir)).is_empty());
    open(&dir).forget(id);
    open(&dir).save_unfinished("g", &saved(json!("second")), Some(id));
    let states = [Named("unfinished 1"), Auto].map(|slot| state(&mut open(&dir), "g", slot).unwrap());
    assert_eq!(states, ["first", "second"]);
}
