//! What every command shares: wrong calls, help and logging.

use crate::common::{Finished, achro};

fn run(line: &str) -> Finished {
    achro(&line.split(' ').collect::<Vec<_>>()).output().unwrap().into()
}

#[test]
fn a_wrong_call_gets_its_cause_and_the_way_to_help_in_two_lines() {
    for (line, cause, command) in [
        ("tetris", "'tetris'", "achro"),
        ("--seed -1", "from 0 to 18446744073709551615", "achro"),
        ("--seed 1 snake --step-ms -1", "from 1 to 60000", "achro snake"),
        ("snake --sise 9x9", "'--sise'", "achro snake"),
        ("mines --level huge", "beginner, intermediate", "achro mines"),
        ("mines --level \x1b[2J\x07\n\nUsage:", "beginner, intermediate", "achro mines"),
        ("mines --size 9x9", "not provided: --mines <N>", "achro mines"),
        ("mines --level wide --size 9x9 --mines 9", "cannot be used with", "achro mines"),
        ("deal --level wide --at -1,0", "ROW,COL, such as", "achro deal"),
        ("saves rename old", "<NEW>", "achro saves rename"),
        ("io", "dot, lcd", "achro io"),
    ] {
        let Finished { status, stdout, stderr } = run(line);
        let lines: Vec<_> = stderr.lines().collect();
        assert_eq!((status, &*stdout, lines.len()), (2, "", 2), "{stderr}");
        assert!(lines[0].contains(cause) && !lines[0].contains(char::is_control), "{stderr}");
        assert!(lines[1].contains(&format!("`{command} --help`")), "{stderr}");
    }
}

#[test]
fn help_and_the_version_are_no_errors() {
    let help = run("--help").ok();
    let places = ["Play (", "Play snake", "The kit:", "\n  detect ", "--seed"].map(|text| help.find(text).expect(text));
    assert!(places.is_sorted(), "{help}");
    assert!(run("help mines").ok().contains("--no-guess"));
    assert!(run("--version").ok().contains(env!("CARGO_PKG_VERSION")));
}

#[test]
#[cfg(feature = "sim")]
fn the_log_tells_what_a_bug_report_needs() {
    let logged = crate::common::scripted("achro-em", &["mines", "-v", "--seed", "7"], "");
    assert_eq!(logged.stderr, "achro: seed 7; data is kept in memory only\nachro: playing mines, matrix\n");
}

#[test]
fn a_mistyped_game_is_not_taken_for_one_without_saves() {
    run("saves --data-dir missing --game minesweeper").fails(2, "one of: snake, mines, breakout");
    assert_eq!(run("saves --data-dir missing --game mines").ok(), "No saved games.\n");
}

#[test]
fn a_commands_help_has_only_the_options_that_it_uses() {
    for (command, used, unused) in
        [("deal", "--seed", "--rotate"), ("saves rename", "--data-dir", "--seed"), ("io led", "--board", "--seed")]
    {
        let help = run(&format!("{command} --help")).ok();
        assert!(help.contains(used) && !help.contains(unused), "{help}");
    }
    assert_eq!(
        run("--lang ko --seed 1 deal --level wide --at 0,0").ok(),
        run("deal --level wide --at 0,0 --seed 1 --rotate 90").ok()
    );
}
