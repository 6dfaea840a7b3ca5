//! Save as script: the script passes for the same program in another folder, and fails for one that differs.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::TempDir;

use crate::common::{Finished, achro};
use crate::page_client::{Server, Tab};

/// A folder with `main`, which is this C program with `N` defined.
fn project(body: &str, n: u8) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let headers = ["fcntl", "stdio", "stdlib", "time", "unistd"].map(|name| format!("#include <{name}.h>\n")).concat();
    fs::write(folder.path().join("main.c"), format!("{headers}int main(void) {{ {body} }}")).unwrap();
    let arguments = ["-w", &format!("-DN={n}"), "main.c", "-o", "main"];
    assert!(Command::new("cc").args(arguments).current_dir(&folder).status().unwrap().success());
    fs::write(folder.path().join("song.raw"), [0x20, 0xE0].repeat(2000)).unwrap();
    folder
}

/// Saves a run with `N` as 1. Checks that the script passes with that, and fails with each of `wrong`.
fn saved(kit: &str, body: &str, wrong: &[u8], play: impl FnOnce(&Server, &mut Tab)) -> String {
    let first = project(body, 1);
    let mut server = Server::spawn(achro(&["exec", "--mock", kit, "--web=0", "--", "./main"]).current_dir(&first));
    let mut tab = server.tab();
    play(&server, &mut tab);
    let script = server.body(&server.with_proof("/script.txt"));
    server.interrupt();
    first.close().unwrap();
    for &n in [1].iter().chain(wrong) {
        let folder = project(body, n);
        fs::write(folder.path().join("run.script"), &script).unwrap();
        let mut command = achro(&["test", "--mock", kit, "run.script", "--", "./main"]);
        let finished = Finished::from(command.current_dir(&folder).stdin(Stdio::null()).output().unwrap());
        assert_eq!(finished.status, i32::from(n != 1), "N={n}: {finished:?}\n{script}");
    }
    script
}

fn await_text(tab: &mut Tab, text: &str) {
    tab.until(|news| news["type"] == "console" && news["pieces"].to_string().contains(text));
}

fn await_end(tab: &mut Tab) {
    tab.until(|news| news["phase"] == "finished");
}

#[test]
fn what_is_printed_is_checked_and_what_is_typed_is_not() {
    let body = r#"int a, b; srand(time(0)); printf("lot %d\n", rand()); printf("two numbers? "); scanf("%d %d", &a, &b);
        printf("total: %d\n", N == 2 ? 10 * (a + b) : a + b); fprintf(stderr, "%scorrect\n", N == 3 ? "in" : "");"#;
    saved("achro-em", body, &[2, 3], |_, tab| {
        await_text(tab, "two numbers?");
        tab.send(json!({"text": "12 39"})).send(json!({"key": "backspace"})).send(json!({"text": "0"}));
        await_end(tab.send(json!({"key": "enter"})));
    });
}

#[test]
fn an_input_comes_at_the_same_count_of_a_display_that_runs() {
    // The sum of its sleeps falls behind real time, so a replay of the waits alone would count further.
    let body = r#"int fnd = open("/dev/fpga_fnd", O_WRONLY), switches = open("/dev/fpga_push_switch", O_RDONLY);
        char held[9] = {0}, count;
        for (count = 1; count <= 8; count++) {
            for (int i = 0; i < 400; i++) usleep(100);
            write(fnd, (char[]){0, 0, 0, count}, 4);
        }
        for (int i = 0; !held[0]; i++) { usleep(10000); read(switches, held, 9); }
        write(fnd, (char[]){N, 0, 0, count}, 4); pause();"#;
    let script = saved("achro-em", body, &[2], |_, tab| {
        tab.until(|news| news["readings"]["fnd"]["value"] == "0008");
        tab.send(json!({"hold": "0"})).until(|news| news["readings"]["fnd"]["value"] == "1009");
    });
    assert!(script.contains("\nexpect never exit"), "{script}");
}

#[test]
fn the_screen_the_music_and_the_cameras_picture_go_to_another_folder() {
    let body = r#"char sound[4000]; int camera = open("/dev/video7", O_RDWR); puts("ready"); getchar();
        int song = open("song.raw", O_RDONLY), dsp = open("/dev/dsp", O_WRONLY);
        write(dsp, sound, read(song, sound, sizeof sound)); close(dsp); close(song);
        int screen = open("/dev/fb0", O_WRONLY); lseek(screen, 400000, SEEK_SET); write(screen, &(int){N}, 4);"#;
    let script = saved("gec6818", body, &[2], |server, tab| {
        await_text(tab, "ready");
        let picture = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/c/stamp.png")).unwrap();
        // The name is "a.png", in hex.
        server.post(&format!("{}&name=612e706e67", server.with_proof("/picture/camera")), &picture);
        tab.until(|news| news["readings"]["camera"]["meaning"] == "a.png");
        await_end(tab.send(json!({"key": "enter"})));
    });
    assert!(script.contains("\nset camera a.png\n") && script.contains("playing \"song.raw\""), "{script}");
}

#[test]
fn a_game_replays_with_its_expectations() {
    let server = Server::start("achro-em", &["snake", "--step-ms", "50"]);
    let mut tab = server.tab();
    tab.send(json!({"hold": "1"})).send(json!({"release": "1"}));
    tab.until(|news| news["readings"]["buzzer"]["value"] == "01");
    let script = server.body(&server.with_proof("/script.txt"));
    assert!(script.contains("hold 1\n") && script.contains("expect dot ") && script.contains("buzzer 01"), "{script}");
    crate::common::scripted("achro-em", &["snake", "--step-ms", "50", "--seed", "1"], &script).ok();
}
