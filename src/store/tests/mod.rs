use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use super::Record::{Millis, Score};
use super::Slot::{Auto, Named};
use super::*;

thread_local! {
    pub static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

mod saves;

const FILES: [&str; 3] = ["saves.json", "scores.json", "settings.json"];

fn open(dir: impl AsRef<Path>) -> Store {
    Store::open(Some(dir.as_ref().to_owned()))
}

fn sample_file(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/store-v1").join(name)).unwrap()
}

fn folder_of(contents: impl Fn(&str) -> Vec<u8>) -> TempDir {
    let dir = tempdir().unwrap();
    for name in FILES {
        fs::write(dir.path().join(name), contents(name)).unwrap();
    }
    dir
}

fn sample() -> TempDir {
    folder_of(|name| sample_file(name).into())
}

fn listing(dir: impl AsRef<Path>) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(dir).unwrap().map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn saved(state: Value) -> SavedGame {
    SavedGame { summary: String::new(), state, seen: false, unplayed: false }
}

fn state(store: &mut Store, game: &str, slot: Slot) -> Option<Value> {
    store.load(game, slot).map(|(saved, _)| saved.state)
}

fn names(store: &mut Store) -> Vec<String> {
    store.saves().into_iter().filter_map(|save| save.name).collect()
}

/// Writes to each file, and returns whether all was stored.
fn play(store: &mut Store) -> bool {
    store.set_setting("colour", "green");
    store.submit("new", "easy", Score(7));
    store.save_unfinished("new", &saved(json!([7, 0.1])), None);
    !store.has_failed()
}

fn assert_played(store: &mut Store) {
    assert_eq!(store.setting("colour").as_deref(), Some("green"));
    assert_eq!(store.best("new", "easy"), Some(Score(7)));
    assert_eq!(state(store, "new", Auto), Some(json!([7, 0.1])));
}

fn assert_sample(store: &mut Store) {
    assert_eq!(store.setting("sound").as_deref(), Some("off"));
    assert_eq!(store.best("mines", "expert"), Some(Millis(98_350)));
    assert_eq!(store.best("snake", "7x10"), Some(Score(41)));
    assert_eq!(state(store, "sample", Named("점심/lunch")), Some(json!({"moves": [4, 1, 7]})));
    assert_eq!(state(store, "sample", Auto), Some(json!({"moves": [2]})));
}

#[track_caller]
fn assert_one_warning(part: &str) {
    let warnings = WARNINGS.take();
    assert!(matches!(&warnings[..], [only] if only.contains(part)), "{warnings:?}");
}

#[track_caller]
fn assert_a_warning_for_each_file(part: &str) {
    let warnings = WARNINGS.take();
    let counts = FILES.map(|name| warnings.iter().filter(|line| line.contains(name) && line.contains(part)).count());
    assert_eq!((counts, warnings.len()), ([1; 3], 3), "{warnings:?}");
}

#[test]
fn the_version_1_sample_opens_however_an_editor_saved_it() {
    let forms: [fn(String) -> Vec<u8>; 3] = [
        String::into_bytes,
        |text| format!("\u{FEFF}{}\r\n", text.replace('\n', " \r\n")).into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for form in forms {
        let dir = folder_of(|name| form(sample_file(name)));
        assert_sample(&mut open(&dir));
        assert!(play(&mut open(&dir)));
        assert_sample(&mut open(&dir));
        assert_played(&mut open(&dir));
        assert_eq!(listing(&dir), FILES);
    }
}

#[test]
fn the_default_folder_follows_xdg() {
    let dir = |data: &str, home: &str| dir_from(Some(data.into()), Some(home.into()));
    assert_eq!(dir("/data", "/home/a"), Some("/data/achro".into()));
    assert_eq!(dir("", "/home/a"), Some("/home/a/.local/share/achro".into()));
    assert_eq!(dir("relative", ""), None);
}

#[test]
fn a_store_without_a_folder_remembers() {
    let mut store = Store::open(None);
    assert!(play(&mut store));
    assert_played(&mut store);
}

#[test]
fn nothing_is_made_before_the_first_write() {
    let dir = tempdir().unwrap();
    let mut store = open(dir.path().join("a/b"));
    assert_eq!((store.setting("a"), store.best("a", "b"), state(&mut store, "a", Auto)), (None, None, None));
    assert!(!store.delete("a", Auto));
    store.reject("a", Auto);
    assert!(listing(&dir).is_empty());
    assert!(play(&mut store));
    assert_eq!(listing(dir.path().join("a/b")), FILES);
}

#[test]
fn a_table_keeps_its_ten_best() {
    let mut store = Store::open(None);
    assert_eq!([5, 9, 9, 2].map(|n| store.submit("a", "score", Score(n))), [1, 1, 2, 4].map(Some));
    assert_eq!([5, 9, 2, 2].map(|n| store.submit("a", "time", Millis(n))), [1, 2, 1, 2].map(Some));
    assert!((10..30).all(|n| store.submit("a", "score", Score(n)) == Some(1)));
    assert_eq!(store.submit("a", "score", Score(20)), None);
    assert!(store.tables()[0].records().eq((20..30).rev().map(Score)));
    assert_eq!(format!("{} {}", Score(1200), Millis(12_399)), "1200 12.3 s");
}

#[test]
fn records_out_of_order_are_ranked() {
    let dir = folder_of(|name| sample_file(name).replace("[41,12,3]", "[3,41,12]").into());
    assert_eq!(open(&dir).best("snake", "7x10"), Some(Score(41)));
    assert_eq!(open(&dir).submit("snake", "7x10", Score(40)), Some(2));
}

#[test]
fn a_name_is_only_text() {
    let dir = tempdir().unwrap();
    let long = "雷".repeat(300);
    let odd = ["../x", "/etc/x", "CON", "a", "A", "a.", "", "null", "\0\n\"\\", "💣", &long];
    let mut store = open(dir.path().join("data"));
    for name in odd {
        assert!(store.save("g", name, &saved(json!(name))));
    }
    let mut store = open(dir.path().join("data"));
    assert_eq!(names(&mut store), odd);
    assert!(odd.iter().all(|&name| state(&mut store, "g", Named(name)) == Some(json!(name))));
    assert_eq!((state(&mut store, "g", Auto), state(&mut store, "other", Named("a"))), (None, None));
    assert_eq!(listing(&dir), ["data"]);
    assert_eq!(listing(dir.path().join("data")), ["saves.json"]);
}

#[test]
fn saves_keep_their_order_whatever_the_clock_says() {
    let dir = tempdir().unwrap();
    for (name, year) in [("b", 90), ("c", 0), ("a", 40), ("b", 1)] {
        open(&dir).save("g", name, &saved(json!(year)));
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(year * 365 * 86_400);
        File::open(dir.path().join("saves.json")).unwrap().set_modified(time).unwrap();
    }
    assert_eq!(names(&mut open(&dir)), ["c", "a", "b"]);
}

#[test]
fn running_copies_lose_no_record() {
    let dir = tempdir().unwrap();
    let mut copies = [open(&dir), open(&dir), open(&dir)];
    assert!(copies.iter_mut().all(|store| store.best("g", "shared").is_none()));
    std::thread::scope(|scope| {
        for (copy, store) in (0..).zip(&mut copies) {
            scope.spawn(move || {
                for n in (0..4).map(|round| round * 3 + copy) {
                    store.submit("g", "shared", Score(n));
                    store.save("g", &n.to_string(), &saved(json!(n)));
                }
            });
        }
    });
    drop(copies);
    assert!(open(&dir).tables()[0].records().eq((2..12).rev().map(Score)));
    assert_eq!(open(&dir).saves().len(), 12);
}

#[test]
fn a_stuck_copy_delays_records_but_loses_none() {
    let dir = sample();
    let stuck = File::open(&dir).unwrap();
    stuck.lock().unwrap();
    let mut store = open(&dir);
    assert!(!play(&mut store));
    assert_played(&mut store);
    stuck.unlock().unwrap();
    drop(store);
    assert_played(&mut open(&dir));
    assert_sample(&mut open(&dir));
    assert_a_warning_for_each_file("locked");
}

#[test]
fn kill_9_leaves_a_whole_save() {
    const CHILD_DIR: &str = "ACHRO_TEST_SAVE_FOR_EVER";
    let state_in = |round: u64| json!([round, round.to_string().repeat(20_000)]);
    if let Some(dir) = std::env::var_os(CHILD_DIR) {
        for round in 0..10_000 {
            let mut store = open(&dir);
            let continues = store.load("g", Auto).and_then(|(_, id)| id);
            store.save_unfinished("g", &saved(state_in(round)), continues);
            crate::failure::say("saved").unwrap();
        }
        return;
    }
    let dir = sample();
    for delay in 0..12 {
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "store::tests::kill_9_leaves_a_whole_save"])
            .env(CHILD_DIR, dir.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with("saved")));
        std::thread::sleep(Duration::from_micros(delay * 700));
        child.kill().unwrap();
        child.wait().unwrap();
        let loaded = state(&mut open(&dir), "g", Auto).unwrap();
        assert_eq!(loaded, state_in(loaded[0].as_u64().unwrap()));
        assert_sample(&mut open(&dir));
    }
}

#[test]
fn a_draft_left_by_a_power_cut_is_harmless() {
    let dir = sample();
    fs::write(dir.path().join("saves.tmp"), "{\"version\": 1, \"entr").unwrap();
    assert!(play(&mut open(&dir)));
    assert_sample(&mut open(&dir));
    assert_eq!(listing(&dir), FILES);
}

#[test]
fn each_damaged_file_is_set_aside_under_a_name_of_its_own() {
    let dir = tempdir().unwrap();
    let damaged: [&[u8]; 5] =
        [b"", &[0; 512], b"\xFF\x80", b"{\"version\": 1, \"ent", b"{\"version\":1,\"entries\":[4]}"];
    for bytes in damaged {
        fs::write(dir.path().join("scores.json"), bytes).unwrap();
        assert_eq!(open(&dir).submit("g", "t", Score(1)), Some(1));
        assert_eq!(open(&dir).best("g", "t"), Some(Score(1)));
        assert_one_warning("set aside");
    }
    for (number, bytes) in (1..).zip(damaged) {
        assert_eq!(fs::read(dir.path().join(format!("scores.json.damaged-{number}"))).unwrap(), bytes);
    }
}

#[test]
fn a_rejected_save_is_set_aside_and_the_others_stay() {
    let dir = sample();
    open(&dir).reject("sample", Auto);
    assert_one_warning("saves.json.damaged-1");
    assert_eq!(state(&mut open(&dir), "sample", Auto), None);
    assert!(state(&mut open(&dir), "sample", Named("점심/lunch")).is_some());
    assert_eq!(fs::read_to_string(dir.path().join("saves.json.damaged-1")).unwrap(), sample_file("saves.json"));
}

#[test]
fn newer_and_oversized_files_are_left_untouched() {
    let newer = br#"{"entries": {"shape": "new"}, "version": 2}"#.to_vec();
    for (bytes, cause) in [(newer, "newer achro"), (vec![b' '; directory::LIMIT + 1], "4 MiB")] {
        let dir = folder_of(|_| bytes.clone());
        let mut store = open(&dir);
        assert!(!play(&mut store));
        assert_played(&mut store);
        drop(store);
        assert_a_warning_for_each_file(cause);
        assert_eq!(listing(&dir), FILES);
        assert!(FILES.iter().all(|name| fs::read(dir.path().join(name)).unwrap() == bytes));
    }
}

#[test]
fn an_oversized_save_is_refused_and_blocks_nothing() {
    let dir = sample();
    let mut store = open(&dir);
    assert!(!store.save("sample", "big", &saved(json!("x".repeat(directory::LIMIT)))));
    assert_one_warning("4 MiB");
    assert!(play(&mut store));
    assert_sample(&mut open(&dir));
}

#[test]
fn a_folder_that_cannot_be_made_is_warned_of() {
    let mut store = open("/dev/null/achro");
    assert!(!play(&mut store));
    assert_played(&mut store);
    drop(store);
    assert_a_warning_for_each_file("/dev/null/achro");
}

#[test]
fn refused_writes_are_warned_of_and_tried_again() {
    let dir = sample();
    // Unlike permission bits, a folder in the draft's place stops root too.
    let drafts = FILES.map(|name| dir.path().join(name).with_extension("tmp"));
    drafts.iter().for_each(|draft| fs::create_dir(draft).unwrap());
    let mut store = open(&dir);
    assert!(!play(&mut store));
    assert_played(&mut store);
    assert_sample(&mut store);
    assert_eq!(open(&dir).best("new", "easy"), None);

    drafts.iter().for_each(|draft| fs::remove_dir(draft).unwrap());
    assert_eq!(store.submit("new", "hard", Score(1)), Some(1));
    assert_eq!(open(&dir).best("new", "easy"), Some(Score(7)));
    assert_a_warning_for_each_file("--data-dir");
}

/// Reads `bytes` as each of the files: either they are accepted, or they are still there, unchanged.
fn assert_never_destroyed(bytes: &[u8]) {
    let dir = folder_of(|_| bytes.to_vec());
    let mut store = open(&dir);
    store.setting("sound");
    store.tables();
    state(&mut store, "sample", Auto);
    for name in FILES {
        let kept = [name.to_owned(), format!("{name}.damaged-1")].map(|name| fs::read(dir.path().join(name)).ok());
        assert!(kept.contains(&Some(bytes.to_vec())));
    }
}

proptest! {
    #[test]
    fn arbitrary_bytes_are_never_destroyed(bytes: Vec<u8>) {
        assert_never_destroyed(&bytes);
    }

    #[test]
    fn mutated_files_are_never_destroyed(file in 0..FILES.len(), edits in prop::collection::vec(any::<(usize, u8)>(), 1..3)) {
        let mut bytes = sample_file(FILES[file]).into_bytes();
        for (at, byte) in edits {
            let at = at % bytes.len();
            bytes[at] = byte % 128;
        }
        assert_never_destroyed(&bytes);
    }
}
