//! Random rules, and random calls on every node of every kit. `PROPTEST_CASES=100000` makes a long run.

use std::io;
use std::time::Duration;

use achro_devices::mock::driver::{Direct, Input, RawFile};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;

const KITS: [fn() -> MockKit; 3] = [MockKit::gec6818, MockKit::achro_em, MockKit::achro_imx6q];
/// Requests of the screen, evdev, the console, OSS, V4L2 and the course nodes, so that random bytes reach their handlers.
const REQUESTS: [u32; 20] = [
    0x4600,
    0x4601,
    0x4602,
    0x4606,
    0x4611,
    0x4B3A,
    0x7800,
    0x4004_4590,
    0x4004_4620,
    0x4004_6201,
    0x4004_6C00,
    0x8004_4500,
    0x8018_4540,
    0x8100_4506,
    0xBFFF_4520,
    0xC004_4D00,
    0xC004_5002,
    0xC014_5608,
    0xC044_5609,
    0xC0CC_5605,
];

#[derive(Debug, Clone)]
enum Call {
    Read(usize),
    Write(Vec<u8>),
    Ioctl(u32, usize),
    IoctlWith(u32, Vec<u32>),
    /// Reads a structure with one request, changes a word of it, and gives it to the next, as programs do.
    Change(u32, u32, Index, u32),
    Seek(usize),
    Map(usize, usize),
    Pass(u64),
}

fn word() -> impl Strategy<Value = u32> {
    prop_oneof![4 => 0..3_u32, 2 => 0..2000_u32, 1 => select(&[u32::MAX, 1 << 31, (1 << 31) - 1, 1 << 16]), 1 => any::<u32>()]
}

fn call() -> impl Strategy<Value = Call> {
    let request = || prop_oneof![3 => select(&REQUESTS), 1 => (select(&REQUESTS), 0..64_u32).prop_map(|(a, b)| a ^ b)];
    let size = || prop_oneof![4 => word().prop_map(|word| word as usize), 1 => Just(usize::MAX)];
    prop_oneof![
        (0..70_usize).prop_map(Call::Read),
        vec(prop_oneof![0..12_u8, any::<u8>()], 0..4).prop_map(Call::Write),
        vec(any::<u8>(), 0..70).prop_map(Call::Write),
        (request(), size()).prop_map(|(request, value)| Call::Ioctl(request, value)),
        (request(), vec(word(), 0..64)).prop_map(|(request, words)| Call::IoctlWith(request, words)),
        (select(&[0x4601, 0x4606]), any::<Index>(), word())
            .prop_map(|(set, at, word)| Call::Change(0x4600, set, at, word)),
        size().prop_map(Call::Seek),
        (size(), size()).prop_map(|(offset, length)| Call::Map(offset, length)),
        (0..500_u64).prop_map(Call::Pass),
    ]
}

fn make(call: &Call, kit: &MockKit, file: &RawFile) -> io::Result<()> {
    match *call {
        Call::Read(length) => _ = file.read(&mut vec![0; length])?,
        Call::Write(ref bytes) => _ = file.write(bytes)?,
        Call::Ioctl(request, value) => _ = file.ioctl(request, &mut Direct::Value(value))?,
        Call::IoctlWith(request, ref words) => {
            let mut bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            file.ioctl(request, &mut Direct::Buffer(&mut bytes))?;
        }
        Call::Change(get, set, at, word) => {
            let mut words = [[0; 4]; 40];
            file.ioctl(get, &mut Direct::Buffer(words.as_flattened_mut()))?;
            *at.get_mut(&mut words[..8]) = word.to_le_bytes();
            file.ioctl(set, &mut Direct::Buffer(words.as_flattened_mut()))?;
        }
        Call::Seek(position) => file.set_position(position),
        Call::Map(offset, length) => _ = file.map(offset as u64, length)?,
        Call::Pass(ms) => kit.clock().step(Duration::from_millis(ms)),
    }
    Ok(())
}

/// Every failure must be one that the kernel could give, and the kit must still show itself afterwards.
fn survives(kit: &MockKit, path: &str, word_size: usize, calls: &[Call]) {
    kit.clock().hold();
    kit.clock().finish();
    let Ok(file) = kit.open(path, libc::O_RDWR).or_else(|_| kit.open(path, libc::O_RDONLY)) else { return };
    file.set_word_size(word_size);
    _ = kit.input(&Input::Touch(achro_devices::draw::Point::new(5, 5)));
    for call in calls {
        let error = make(call, kit, &file).err();
        assert!(error.as_ref().is_none_or(|error| error.raw_os_error().is_some()), "{path}: {call:?}: {error:?}");
    }
    assert!(!kit.readings().is_empty());
    if let Some(display) = kit.display() {
        display.scan(&mut |_, line| assert!(!line.is_empty()));
    }
}

const VALUE: &str = r"(on|off|(not )?\$([0-3]|arg|9{1,21})|[0-9a-f]{1,2}|[0-9]|9{20}|한)";
const READING: &str = "(led|buzzer|fnd|dot|lcd|motor|dip|keys|k2|switches|sound|camera|ff)";

fn rule() -> impl Strategy<Value = String> {
    let number = "([0-4]|0x7800|-1|4096|0xffffffff|9223372036854775807)";
    let set = format!("set = '{READING}( ?{VALUE}){{1,3}}'");
    let reply = format!(r"reply = \[('(not )?{READING}( {number})?', ){{0,3}}\]");
    let write = format!(r"write = '((\?\?|0[0-2]) ?){{0,3}}', {set}");
    let ioctl = format!(r"ioctl = ({number}|'any')(, arg = {number})?(, {set})?(, {reply})?");
    proptest::string::string_regex(&format!("({write}|read = {number}, {reply}|{ioctl})")).unwrap()
}

proptest! {
    #[test]
    fn any_calls_on_any_node_give_an_answer_or_an_errno(
        kit in select(&KITS), node: Index, word_size in select(&[4, 8]), calls in vec(call(), 0..30),
    ) {
        let kit = Project::default().equip(kit(), &Equipment::default()).unwrap();
        survives(&kit, &node.get(&kit.nodes()).path, word_size, &calls);
    }

    #[test]
    fn any_rule_is_refused_with_its_line_or_takes_any_calls(
        kit in select(&KITS), path in "/(dev|sys/class)/mine", rule in rule(), calls in vec(call(), 0..30),
    ) {
        let project = file::parse(&format!("[[device]]\npath = '{path}'\nrules = [{{ {rule} }}]"));
        let project = project.map_err(|problem| Project::default().failure(problem.line, &problem.message));
        match project.and_then(|project| project.equip(kit(), &Equipment::default())) {
            Ok(kit) => survives(&kit, &path, 4, &calls),
            Err(failure) => prop_assert!(failure.message.contains("line 3: "), "{}", failure.message),
        }
    }
}
