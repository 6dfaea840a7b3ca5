use proptest::prelude::*;

use super::*;

const WHOLE: &str = r#"kit = "gec6818"
touch = "ft5x0x"
build = "make"
command = ["./main", "--fast"]
root = "board"
[paths]
"/project" = "."
[attach]
ttySAC1 = "gy39"
[[device]]
path = "/dev/other_beep"
like = "buzzer"
[[device]]
path = "/dev/my_lamp"
rules = [
  { write = "01 ??", set = ["led 1 on", "buzzer $1"] },
  { ioctl = 0x7800, arg = 1, set = "led 1 off" },
  { read = 2, reply = ["not k2", "ff"] },
]
"#;

fn equipped(text: &str) -> Result<MockKit> {
    let project = file::parse(text).map_err(|problem| Project::default().failure(problem.line, &problem.message))?;
    project.equip(MockKit::gec6818(), &Equipment::default())
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let load = |bytes: &[u8]| {
        std::fs::write(folder.path().join(FILE_NAME), bytes).unwrap();
        Project::load(&folder.path().join(FILE_NAME)).unwrap()
    };
    let clean = load(WHOLE.as_bytes());
    assert_eq!((clean.kit, clean.command.len(), clean.devices.len()), (Some("gec6818"), 2, 2));
    let utf16: Vec<_> = format!("\u{FEFF}{WHOLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let typed = WHOLE.replace("kit = \"gec6818\"", "kit\u{3000}＝ “GEC6818”");
    let gbk_comment = [WHOLE.as_bytes(), b"# \xb5\xc6"].concat();
    for bytes in [format!("\u{FEFF}{WHOLE}").replace('\n', " \r\n").into(), utf16, typed.into(), gbk_comment] {
        assert_eq!(load(&bytes), clean);
    }
}

#[test]
fn a_mistake_gets_its_line_and_the_remedy() {
    for (right, wrong, line, remedy) in [
        ("command", "comand", 4, "Did you mean \"command\"?"),
        ("\"gec6818\"", "\"gec6188\"", 1, "Did you mean \"gec6818\"?"),
        ("\"make\"", "make", 3, "not TOML"),
        ("\"board\"", "7", 5, "in quotes"),
        ("\"/project\"", "project", 7, "a full path"),
        ("\"/project\"", "camera", 7, "Move it above"),
        ("gy39", "gy93", 9, "Did you mean \"gy39\"?"),
        ("/dev/other_beep", "/dev/input", 11, "a folder"),
        ("/dev/other_beep", "/dev/../etc", 11, "a file in /dev"),
        ("like = \"buzzer\"", "like = \"buzer\"", 12, "Did you mean \"buzzer\"?"),
        ("01 ??", "01 ?", 16, "hex bytes"),
        ("$1", "$2", 16, "2 bytes"),
        ("led 1 on", "led 5 on", 16, "1 to 4"),
        ("arg", "args", 17, "Did you mean \"arg\"?"),
        ("led 1 off", "lde 1 off", 17, "Did you mean \"led\"?"),
        ("k2", "k5", 18, "Did you mean"),
    ] {
        let message = equipped(&WHOLE.replace(right, wrong)).unwrap_err().message;
        assert!(message.contains(&format!("line {line}: ")) && message.contains(remedy), "{wrong}: {message}");
    }
}

#[test]
fn time_hosts_and_modules_are_read() {
    let text = "real_time = true\nclock = '1970-01-02 00:00:01'\ncamera_format = 'JPEG'\nmodules = ['a', 'b.c']
        [hosts]\n'192.168.1.5' = 'localhost'\n[[device]]\npath = '/dev/stopwatch'\nmajor = 242";
    let project = file::parse(text).unwrap();
    assert_eq!((project.real_time, project.clock, project.camera_format), (true, Some(86401), Some("jpeg")));
    assert_eq!(project.modules[1], Written { path: "b.c".into(), line: 4 });
    assert_eq!(project.hosts, [(Ipv4Addr::new(192, 168, 1, 5), Ipv4Addr::LOCALHOST)]);
    assert_eq!(project.numbered_nodes, [NumberedNode { line: 8, path: "/dev/stopwatch".into(), major: 242, minor: 0 }]);
}

#[test]
fn a_value_of_the_wrong_kind_is_explained_in_plain_words() {
    for (text, message) in [
        ("lenient = 'yes'", "\"lenient\" takes true or false"),
        ("clock = 2026-03-02 09:59:58", "\"clock\" takes a text in quotes."),
        ("command = ['./a', 5]", "\"command\" takes a text in quotes."),
        ("paths = '.'", "\"paths\" takes a table"),
        ("[env]\nLEVEL = 5", "\"LEVEL\" takes a text in quotes."),
        ("[env]\ncommand = ['./a']", "Move it above"),
        ("[hosts]\n192.168.1.5 = '127.0.0.1'", "needs quotes"),
        ("[hosts]\n'192.168.1.5:80' = '127.0.0.1'", "no port"),
        ("[device]", "[[device]]"),
        ("[[device]]\nmodules = ['a']", "Move it above"),
        ("[[device]]\npath = '/dev/a'\nmajor = -1", "\"major\" takes a whole number"),
        ("[[device]]\npath = '/dev/a'\nminor = 1", "needs a \"major\""),
        ("[[device]]\npath = '/dev/a'\nrules = [\n{ ioctl = '0x10' }]", "\"ioctl\" takes \"any\""),
        ("[[device]]\npath = '/dev/a'\nrules = [\n'01']", "\"rules\" takes rules in braces"),
    ] {
        let problem = file::parse(text).unwrap_err();
        assert!(problem.message.contains(message) && problem.line == text.lines().count(), "{text}: {problem:?}");
    }
}

#[test]
fn a_confined_path_cannot_leave_the_folder() {
    let outer = tempfile::tempdir().unwrap();
    let folder = outer.path().canonicalize().unwrap().join("project");
    std::fs::create_dir(&folder).unwrap();
    std::os::unix::fs::symlink("..", folder.join("up")).unwrap();
    let project = Project { build: Some("make".into()), ..Project::default() };
    let resolve = |path: &str| project.resolve(&Written { path: path.into(), line: 1 }, &folder, true).ok();
    assert_eq!([resolve("."), resolve("made/later")], [Some(folder.clone()), Some(folder.join("made/later"))]);
    for path in ["..", "/", "up", "up/later", "later/../.."] {
        assert_eq!(resolve(path), None, "{path}");
    }
}

proptest! {
    #[test]
    fn a_damaged_file_gives_a_kit_or_a_clean_message(at in 0..WHOLE.len(), cut in 0..6_usize, noise in "(?s:.){0,3}") {
        let text = format!("{}{noise}{}", &WHOLE[..at], &WHOLE[(at + cut).min(WHOLE.len())..]);
        if let Err(failure) = equipped(&text) {
            prop_assert!(failure.message.contains("line ") && !failure.message.contains(char::is_control));
        }
    }
}
