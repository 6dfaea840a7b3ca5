//! Expectations over history, `repeat`, `swipe`, `signal`, `check`, the explanation of a failure, and `--trace`.

use std::fs;

use serde_json::Value;

use crate::common::{Finished, Run, achro, scripted};

/// The snake runs into the wall and beeps.
fn crash(script: &str) -> Finished {
    scripted("achro-em", &["snake", "--seed", "1"], &format!("press 3\n{script}"))
}

fn shell(commands: &str, script: &str) -> Finished {
    scripted("achro-em", &["exec", "--", "sh", "-c", commands], script)
}

fn trace_of(kit: &str, game: &str, script: &str) -> Vec<(u64, String, String)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trace");
    scripted(kit, &[game, "--seed", "1", "--trace", path.to_str().unwrap()], script).ok();
    let event = |line: &str| {
        let event: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| event[key].as_str().unwrap().to_owned();
        (event["ms"].as_u64().unwrap(), text("device"), text("value"))
    };
    fs::read_to_string(path).unwrap().lines().map(event).collect()
}

fn inputs(kit: &str, game: &str, script: &str) -> Vec<(u64, String)> {
    let events = trace_of(kit, game, script).into_iter();
    events.filter(|event| event.1 == "input").map(|(ms, _, value)| (ms, value)).collect()
}

#[test]
fn saw_and_never_look_back_as_far_as_the_last_input() {
    crash("wait 9000\nprint led\ncheck \"no input\"\nexpect saw buzzer 01").ok();
    crash("wait 9000\nexpect buzzer 01").fails(1, "so `expect saw buzzer 01` would hold");
    crash("wait 9000\nexpect never buzzer 01").fails(1, "since the input at 0 ms, but it had that value for");
    crash("wait 9000\ndip 1\nexpect never buzzer 01 for 100\nexpect saw buzzer 01").fails(1, "line 5: expected to see");
    crash("expect never buzzer 01\nexpect never buzzer 01 for 9000").fails(1, "line 3");
}

#[test]
fn times_and_lengths_agree_with_the_trace() {
    let trace = trace_of("achro-em", "snake", "press 3\nwait 9000");
    let edges: Vec<_> = trace.iter().filter(|event| event.1 == "buzzer").map(|event| event.0).skip(1).collect();
    let (count, length) = (edges.len() / 2, edges[1] - edges[0]);
    crash(&format!("expect saw buzzer 01 times {count} lasting {length} within 9000")).ok();
    crash(&format!("expect saw buzzer 01 times {} within 9000", count + 1)).fails(1, "but it took that value");
    crash(&format!("expect saw buzzer 01 lasting {}.. within 9000", length + 1))
        .fails(1, &format!("for {length} ms from {} ms on.", edges[0]));
    crash(&format!("expect buzzer 01 for {length} within 9000")).ok();
    crash(&format!("expect buzzer 01 for {} within 9000", length + 1)).fails(1, "kept that only");
}

#[test]
fn no_change_is_missed_among_more_than_the_kit_remembers() {
    let commands = r"read go; exec 5> /dev/fpga_led; printf '\7' >&5
                     for _ in $(seq 1500); do printf '\1' >&5; printf '\2' >&5; done";
    let script = "key enter\nexpect exit 0\nexpect saw led 07\nexpect saw led 01 times 1500";
    shell(commands, &format!("{script}\nexpect never led 03\nexpect saw led matches \"0[12]\" times 0"))
        .fails(1, "line 6: expected led matches \"0[12]\" 0 times");
}

#[test]
fn lines_and_patterns_are_exact() {
    let lcd = |line: &str| {
        shell("printf '%-16s%-16s' 'Count: 10' done > /dev/fpga_text_lcd", &format!("expect exit 0\n{line}"))
    };
    lcd("expect lcd \"Count: 1\"").fails(1, "A part of a longer number does not count");
    lcd("expect lcd \"Count: 10\"\nexpect lcd line 2 is done\nexpect lcd line 1 matches \"^Count: \\d+$\"").ok();
    lcd("expect lcd line 1 is \"Count: 1\" within 0").fails(1, "line 1 to be \"Count: 1\", but it shows \"Count: 10 ");
}

#[test]
fn new_output_is_what_came_since_the_input() {
    let talk = |script: &str| {
        let start = "expect output old\ntype \"7\\n\"\nexpect new output matches \"^got \\d$\"";
        shell("echo old; read a; echo got $a; read a", &format!("{start}\n{script}"))
    };
    talk("expect output old\nexpect never output old for 20").ok();
    talk("expect new output old within 20").fails(1, "but it ends with \"got 7\\n\"");
    talk("expect never output got").fails(1, "but it came");
}

#[test]
fn a_signal_reaches_a_program_and_ends_a_game() {
    let commands = "trap 'exit 0' USR1; echo ready; while :; do read a; done";
    shell(commands, "expect output ready\nsignal usr1\nexpect exit 0").ok();
    scripted("achro-em", &["mines"], "expect fnd 0010\nsignal INT\npress 1").fails(0, "the program had ended");
    scripted("achro-em", &["mines"], "signal USR1").fails(2, "INT, TERM and HUP");
}

#[test]
fn repeats_nest_and_must_be_closed() {
    let script = "repeat 2\nprint led\nrepeat 3\nprint fnd\nend\nend\nprint buzzer";
    let printed = "00\n0010\n0010\n0010\n".repeat(2) + "00\n";
    assert_eq!(scripted("achro-em", &["mines"], script).ok(), printed);
    let folder = tempfile::tempdir().unwrap();
    let from_file = |script: &str| -> Finished {
        fs::write(folder.path().join("s"), script).unwrap();
        achro(&["mines", "--mock", "achro-em", "--script", "s"]).current_dir(&folder).output().unwrap().into()
    };
    assert_eq!(from_file(script).ok(), printed);
    for (script, hint) in [
        ("wait 1\nrepeat 2\nwait 1", "line 2: this `repeat` has no `end`"),
        ("end", "line 1: this `end` has no `repeat`"),
        ("repeat 2\ncheck a\nend", "line 2: a `check` cannot"),
    ] {
        from_file(script).fails(2, hint);
        scripted("achro-em", &["mines"], script).fails(2, hint);
    }
    // A line from a pipe is answered before the `end` has come.
    assert_eq!(Run::start("achro-em", &["mines"]).send("repeat 2").print("fnd"), "0010");
}

#[test]
fn a_swipe_moves_on_the_way_and_takes_its_time() {
    let stroke = inputs("gec6818", "mines", "swipe 100 100 300 200");
    assert_eq!(stroke[0], (0, "down 100 100".into()));
    assert!(stroke.contains(&(150, "move 200 150".into())));
    assert_eq!(stroke[stroke.len() - 2..], [(300, "move 300 200".into()), (300, "up".into())]);
}

#[test]
fn a_failure_shows_the_line_both_frames_and_what_led_to_it() {
    let told = crash("expect dot 7f000000000000000000  # a bar").stderr;
    for part in ["2 | expect dot 7f000000000000000000  # a bar", "# # # # # # #    . ", "80 ms  input    release 3"] {
        assert!(told.contains(part), "{told}");
    }
}

#[test]
fn a_screen_that_differs_leaves_a_picture_of_the_difference() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s"), "screenshot a.png\nexpect screen a.png for 20\nkey enter\nexpect screen a.png")
        .unwrap();
    let mut command = achro(&["mines", "--mock", "achro-em", "--script", "s"]);
    let told = Finished::from(command.current_dir(&folder).output().unwrap()).stderr;
    let file = std::io::Cursor::new(fs::read(folder.path().join("a.diff.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    let marked = bytes.chunks(3).filter(|pixel| *pixel == [255, 0, 255]).count();
    assert!(told.contains(&format!("but {marked} pixels differ")) && told.contains("a.diff.png shows"), "{told}");
}

#[test]
fn a_trace_never_overwrites_its_script() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s"), "wait 1").unwrap();
    let mut command = achro(&["--mock", "achro-em", "--script", "s", "--trace", "./s"]);
    Finished::from(command.current_dir(&folder).output().unwrap()).fails(2, "would overwrite the script");
}
