use crate::mock::MockKit;
use crate::mock::driver::{Direct, RawFile};
use proptest::prelude::*;

use super::*;

fn kit() -> MockKit {
    let kit = MockKit::gec6818();
    kit.clock().hold();
    kit.clock().finish();
    kit
}

fn wait(kit: &MockKit, ms: u64) -> String {
    kit.clock().step(Duration::from_millis(ms));
    kit.reading("sound").unwrap().value
}

fn set(file: &RawFile, request: u32, value: i32) -> i32 {
    let mut bytes = value.to_le_bytes();
    file.ioctl(request, &mut Direct::Buffer(&mut bytes)).unwrap();
    i32::from_le_bytes(bytes)
}

#[test]
fn a_write_waits_for_room_and_is_played_at_its_rate() {
    let kit = kit();
    let dsp = kit.open(OSS_NODE, libc::O_WRONLY).unwrap();
    assert_eq!(
        [set(&dsp, oss::SETFMT, 0x20), set(&dsp, oss::CHANNELS, 6), set(&dsp, oss::SPEED, 8192)],
        [0x10, 2, 8192]
    );
    let second = [1000_i16.to_le_bytes(), (-2000_i16).to_le_bytes()].concat().repeat(8192);
    assert_eq!((dsp.write(&second).unwrap(), dsp.delay()), (32768, Duration::from_micros(812_500)));
    assert_eq!(dsp.write(&second).unwrap_err().kind(), io::ErrorKind::WouldBlock);
    assert_eq!([wait(&kit, 500), wait(&kit, 490)], ["on", "on"]);
    let samples = kit.samples(22_050).unwrap();
    assert_eq!((samples.end, samples.frames), (43_659, vec![[1000, -2000]; 21_609]));
    assert_eq!([wait(&kit, 20), wait(&kit, 101)], ["on", "off"]);
}

#[test]
fn silence_is_off_and_streams_are_mixed() {
    let kit = kit();
    let [dsp, alsa] = [OSS_NODE, ALSA_NODE].map(|path| kit.open(path, libc::O_WRONLY).unwrap());
    dsp.write(&[128; 800]).unwrap();
    assert_eq!(wait(&kit, 200), "off");
    dsp.write(&[129; 800]).unwrap();
    alsa.write(&[44, 0].repeat(8820)).unwrap();
    drop((dsp, alsa));
    assert_eq!(set(&kit.open("/dev/mixer", libc::O_RDWR).unwrap(), 0xC004_4D00, 50 << 8 | 200), 50 << 8 | 100);
    assert_eq!((&*wait(&kit, 50), kit.samples(0).unwrap().frames.last()), ("on", Some(&[300, 150])));
    assert_eq!([wait(&kit, 60), wait(&kit, 200)], ["on", "off"]);
    assert_eq!(kit.tick(), None);
}

#[test]
fn long_play_keeps_only_a_second() {
    let kit = kit();
    let dsp = kit.open(OSS_NODE, libc::O_WRONLY).unwrap();
    for _ in 0..20 {
        while dsp.write(&[200; 4000]).is_ok() {}
        wait(&kit, 250);
    }
    let held = kit.inspect("sound", |sound: &Sound| {
        (sound.recent.len(), sound.players.values().next().unwrap().stream.queue.len())
    });
    assert!(held.is_some_and(|(recent, queued)| recent == RATE as usize && queued < 6000), "{held:?}");
}

#[test]
fn the_dsp_node_has_a_mixer_a_trigger_and_writes_that_do_not_wait() {
    let kit = kit();
    let dsp = kit.open(OSS_NODE, libc::O_WRONLY).unwrap();
    assert_eq!([set(&dsp, 0xC004_4D04, 0x3232), set(&dsp, oss::SUBDIVIDE, 4)], [0x3232, 4]);
    set(&dsp, oss::NONBLOCK, 0);
    set(&dsp, oss::SETTRIGGER, 0);
    assert_eq!((dsp.write(&[130; 8000]).unwrap(), dsp.delay()), (1536, Duration::ZERO));
    assert!(dsp.write(&[130]).is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock) && dsp.is_nonblocking());
    assert_eq!((&*wait(&kit, 500), set(&dsp, oss::GETTRIGGER, 9), kit.tick()), ("off", 0, None));
    set(&dsp, oss::SETTRIGGER, 2);
    assert_eq!((&*wait(&kit, 50), kit.samples(0).unwrap().frames.last()), ("on", Some(&[256, 256])));
}

proptest! {
    #[test]
    fn any_calls_leave_a_working_device(calls in prop::collection::vec((0..24_u32, 0..4_usize, any::<[u8; 16]>(), 0..=16_usize), 0..20)) {
        let kit = kit();
        let dsp = kit.open(OSS_NODE, libc::O_WRONLY).unwrap();
        for (number, kind, mut bytes, length) in calls {
            let request = [0x5000, 0xC004_5000, 0x8004_5000, 0x8010_5000][kind] | number;
            let error = dsp.ioctl(request, &mut Direct::Buffer(&mut bytes[..length])).err();
            prop_assert!(error.is_none_or(|error| matches!(error.raw_os_error(), Some(libc::EINVAL | libc::EFAULT))));
            prop_assert_eq!(dsp.write(&bytes[..length]).unwrap(), length);
            wait(&kit, 1);
        }
        dsp.ioctl(oss::RESET, &mut Direct::Value(0)).unwrap();
        set(&dsp, oss::SETTRIGGER, 2);
        dsp.write(&[0x40; 4000]).unwrap();
        prop_assert_eq!(wait(&kit, 5), "on");
    }
}
