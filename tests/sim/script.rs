//! `--script` and `--record`.

use std::fs;

use crate::common::{Finished, KITS, Run, achro, scripted};

fn from_file(kit: &str, arguments: &[&str], script: &[u8]) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.txt"), script).unwrap();
    achro(&["--mock", kit, "--script", "s.txt"]).args(arguments).current_dir(&folder).output().unwrap().into()
}

#[test]
fn each_device_prints_in_its_format() {
    let printed =
        scripted("achro-em", &["mines"], "print fnd\nprint led\nprint buzzer\nprint motor\nprint lcd\nprint dot").ok();
    let lines: Vec<_> = printed.lines().collect();
    assert_eq!(lines[..4], ["0010", "00", "00", "000000"]);
    assert_eq!((lines[4].len(), lines[5].len()), (32, 20));
}

#[test]
fn a_script_as_people_save_it_reads_like_a_clean_one() {
    let clean = "press 1\nwait 400\nprint state\n";
    let messy = "\u{FEFF}# steer\r\n\r\n  PRESS\t1  \r\nwait ４００ # full width\r\nprint state\r\n\r\n";
    let utf16: Vec<_> = messy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let run = |script: &[u8]| from_file("achro-em", &["snake", "--seed", "1"], script).ok();
    assert!(run(clean.as_bytes()).contains("\"steps\":2"));
    assert_eq!(run(messy.as_bytes()), run(clean.as_bytes()));
    assert_eq!(run(&utf16), run(clean.as_bytes()));
    assert_eq!(scripted("achro-em", &["snake", "--seed", "1"], messy).ok(), run(clean.as_bytes()));
}

#[test]
fn a_comment_may_be_in_any_encoding_but_a_command_may_not() {
    let run = |script: &[u8]| from_file("achro-em", &["mines"], script);
    // Latin-1, then CP949.
    assert_eq!(run(b"# caf\xE9\r\nprint fnd # \xC1\xF6\xB7\xDA\r\nprint led").ok(), "0010\n00\n");
    run(b"wait 1\ntype \"caf\xE9\"").fails(2, "line 2: \"caf\u{FFFD}\" is not UTF-8");
    run(b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR").fails(2, "s.txt: not UTF-8");
}

#[test]
fn a_bad_file_is_refused_before_anything_runs() {
    let refused = from_file("achro-em", &["snake"], b"print dot\n\npress 12\n");
    assert_eq!(refused.stdout, "");
    refused.fails(2, "s.txt, line 3: \"12\" is not a switch from 0 to 8");
    from_file("achro-em", &["snake"], b"tap 1 2").fails(2, "line 1: the Achro-EM has no touch");
    from_file("gec6818", &["snake"], b"print dot").fails(2, "line 1: the GEC6818 has no dot");
    Finished::from(achro(&["--mock", "gec6818", "--script", "/dev/zero"]).output().unwrap()).fails(2, "The limit is");
}

#[test]
fn expect_fails_with_what_it_found_and_can_wait() {
    let snake = |script| scripted("achro-em", &["snake", "--seed", "1"], script);
    snake("expect fnd 0100").fails(1, "line 1: expected fnd 0100, but it is 0000");
    snake("press 3\nexpect lcd \"score : 0\"\nexpect buzzer 1 within 500").fails(1, "line 3");
    snake("press 3\nexpect buzzer 1 within 2000").ok();
    snake("expect exit 0").fails(2, "achro exec");
}

#[test]
fn pictures_are_compared_whole_or_in_part() {
    for kit in KITS {
        let script = b"screenshot a.png\nexpect screen a.png\nexpect screen a.png 0 0\nkey enter\nexpect screen a.png";
        from_file(kit, &["mines", "--seed", "1"], script).fails(1, "line 5: expected a.png, but");
    }
    from_file("gec6818", &["mines"], b"expect screen s.txt").fails(2, "not a usable PNG");
}

#[test]
fn options_that_do_not_go_together_say_so() {
    for (arguments, hint) in [
        (&["--script", "-"][..], "Add --mock"),
        (&["--mock", "achro-em", "--board", "gec6818"], "Drop one"),
        (&["--mock", "achro-em", "--touch", "android"], "--mock gec6818"),
        (&["--mock", "gec6818", "--screen", "10x10"], "480x272"),
        (&["--mock", "achro-em"], "needs a terminal"),
    ] {
        Finished::from(achro(arguments).output().unwrap()).fails(2, hint);
    }
}

#[test]
fn a_recording_replays_by_its_own_first_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.txt");
    let mut run = Run::start("gec6818", &["mines", "--record", path.to_str().unwrap()]);
    let state = run.send("tap 300 200\nwait 1234\ndown 20 20\nmove 25 25\nwait 400\nup\nkey f\ntype \"#\\\"\"").state();
    run.finish().ok();

    let recording = fs::read_to_string(&path).unwrap();
    fs::write(&path, format!("{recording}print state\n")).unwrap();
    let command: Vec<_> = recording.lines().next().unwrap().strip_prefix("# achro ").unwrap().split(' ').collect();
    assert_eq!(Finished::from(achro(&command).output().unwrap()).ok(), format!("{state}\n"));
}

#[test]
fn a_recording_never_overwrites_its_script() {
    from_file("achro-em", &["--record", "./s.txt"], b"wait 1").fails(2, "would overwrite the script");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.txt"), "print state\n".repeat(10)).unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = achro(&["--mock", "achro-em", "--script", "s.txt"]);
    Finished::from(command.current_dir(&folder).stdout(writer).output().unwrap()).ok();
}

#[test]
fn a_script_run_stores_nothing_unless_asked() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.txt"), "press 1").unwrap();
    let mut command = achro(&["snake", "--mock", "achro-em", "--script", "s.txt"]);
    Finished::from(command.current_dir(&folder).env("XDG_DATA_HOME", folder.path()).output().unwrap()).ok();
    assert!(!folder.path().join("achro").exists());
}

#[test]
fn a_run_that_cannot_be_shown_leaves_an_old_recording_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.txt"), "wait 1").unwrap();
    let mut command = achro(&["--mock", "achro-em", "--record", "old.txt"]);
    Finished::from(command.current_dir(&folder).output().unwrap()).fails(2, "needs a terminal");
    assert_eq!(fs::read_to_string(folder.path().join("old.txt")).unwrap(), "wait 1");
}
