use crate::common::{Finished, scripted};

fn table(run: &Finished) -> Vec<String> {
    let rows = run.stdout.split("device    result\n").nth(1).unwrap_or_else(|| panic!("no table: {run:?}"));
    rows.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_sound_achro_shows_what_is_promised_and_passes() {
    let presses: String = (0..9).map(|switch| format!("press {switch}\n")).collect();
    let script = format!(
        "expect dot 7f7f7f7f7f7f7f7f7f7f\nkey y\nexpect dot 00000000000000000000\n\
         expect lcd \"ABCDEFGHIJKLMNOP0123456789abcdef\"\nkey y\n\
         expect fnd 1234\nexpect fnd 8888 within 1100\nkey y\n\
         expect led 80\nexpect led 01 within 2000\nkey y\n\
         expect buzzer 01\nkey y\nexpect buzzer 00\n\
         {presses}dip 0\nwait 5000\nexpect motor 000000\nkey y\n\
         expect motor 010014\nexpect motor 010114 within 1100\nexpect motor 000000 within 1100\nkey y\n"
    );
    let run = scripted("achro-em", &["selftest"], &script);
    assert_eq!(
        table(&run),
        ["dot", "lcd", "fnd", "led", "buzzer", "switches", "dip", "motor"].map(|name| format!("{name} ok"))
    );
    run.ok();
}

#[test]
fn the_motor_turns_only_for_a_yes_to_its_own_question() {
    for answer in ["key enter", "key n", "key s", "key q"] {
        let script = format!("type \"yyyyyyyyy\"\nwait 100000\n{answer}\nwait 100\nprint traffic");
        let said = scripted("achro-em", &["selftest"], &script).ok();
        assert!(said.contains("Turn it now?") && said.contains(r#""motor":{"read":0,"written":0}"#), "{said}");
    }
}

#[test]
fn faults_are_listed_and_the_test_goes_on() {
    let run = scripted("achro-em", &["selftest"], "fail lcd\ntype \"nsss\"\npress 0\nhold 4\nwait 31000\nkey q");
    let table = table(&run);
    assert!(table[0].starts_with("dot FAILED") && table[0].contains("SW7"), "{table:?}");
    assert!(table[1].starts_with("lcd FAILED /dev/fpga_text_lcd does not answer"), "{table:?}");
    assert!(table[5].starts_with("switches FAILED Not seen: 1 2 3 4 5 6 7 8."), "{table:?}");
    assert_eq!((run.status, &*table[7]), (1, "motor skipped stopped early"));
}

#[test]
fn a_gec6818_passes_unless_its_touch_is_off() {
    let taps = "type \"yyy\"\ntap 80 48\ntap 720 48\ntap 720 432\ntap 80 432\ntap 400 240\npress k2+k3+k4+k6";
    assert_eq!(
        table(&scripted("gec6818", &["selftest"], taps)),
        ["fb0 ok", "led ok", "buzzer ok", "touch ok", "keys ok"]
    );

    let run = scripted("gec6818", &["selftest"], &taps.replace("720 48", "562 38"));
    assert_eq!((run.status, &*table(&run)[3]), (1, "touch FAILED 720,48 read as 562,38. Run `achro calibrate`."));
}

#[test]
fn a_key_of_the_imx6q_that_never_comes_up_fails_the_test() {
    let script = "type \"sssssssss\"\npress back\npress home\npress vol+\nhold vol-\nwait 31000\nkey n";
    let run = scripted("achro-imx6q", &["selftest"], script);
    assert_eq!((run.status, &*table(&run)[9]), (1, "keys FAILED Not seen: VOL-."));
}
