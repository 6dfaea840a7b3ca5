//! The mock's verdicts on calls that no adapter makes.

use achro_devices::mock::driver::{Direct, RawFile};
use achro_devices::mock::{MockKit, Severity};

fn open(kit: &MockKit, path: &str) -> RawFile {
    kit.open(path, libc::O_RDWR).unwrap()
}

fn verdicts(kit: &MockKit) -> Vec<(Severity, u64)> {
    kit.faults().iter().map(|fault| (fault.severity, fault.count)).collect()
}

#[test]
fn a_transfer_of_the_wrong_length_is_judged_by_its_effect() {
    let reads = [
        ("push_switch", 10, Severity::CorruptsKernel),
        ("push_switch", 3, Severity::Harmless),
        ("fnd", 2, Severity::Harmful),
    ];
    for (name, length, severity) in reads {
        let kit = MockKit::achro_em();
        open(&kit, &format!("/dev/fpga_{name}")).read(&mut vec![0; length]).unwrap();
        assert_eq!(verdicts(&kit), [(severity, 1)], "{name}");
    }
    let writes = [
        ("text_lcd", b'a', 33, Severity::CorruptsKernel),
        ("dot", 1, 9, Severity::Harmless),
        ("led", 1, 4, Severity::Harmless),
    ];
    for (name, byte, length, severity) in writes {
        let kit = MockKit::achro_em();
        open(&kit, &format!("/dev/fpga_{name}")).write(&vec![byte; length]).unwrap();
        assert_eq!(verdicts(&kit), [(severity, 1)], "{name}");
    }
}

#[test]
fn sloppy_values_behave_as_on_the_kit_and_are_counted_by_kind() {
    let kit = MockKit::achro_em();
    let fnd = open(&kit, "/dev/fpga_fnd");
    [b"1234", b"5678"].iter().for_each(|digits| assert_eq!(fnd.write(*digits).unwrap(), 4));
    assert_eq!((kit.fnd().as_str(), verdicts(&kit)), ("5678", vec![(Severity::Harmless, 2)]));

    let lcd = open(&kit, "/dev/fpga_text_lcd");
    lcd.write(&[b'x'; 32]).unwrap();
    lcd.write(b"hi\0").unwrap();
    assert_eq!(kit.lcd_lines()[0], "hi▒xxxxxxxxxxxxx");
}

#[test]
fn closing_resets_nothing() {
    let kit = MockKit::achro_em();
    open(&kit, "/dev/fpga_buzzer").write(&[1]).unwrap();
    open(&kit, "/dev/fpga_step_motor").write(&[1, 0, 200]).unwrap();
    assert_eq!((kit.buzzer(), kit.motor()), (true, [1, 0, 200]));
}

#[test]
fn the_gec6818_has_its_traps() {
    let course = MockKit::gec6818().with_course_module();
    open(&course, "/sys/kernel/gec_ctrl/beep").write(b"0").unwrap();
    assert!(course.buzzer() && course.faults()[0].message.contains("the character 0 counts as on"));

    let stock = MockKit::gec6818();
    assert!(open(&stock, "/dev/beep").ioctl(0, &mut Direct::Value(0)).is_err() && !stock.buzzer());
    let wait_for_vsync = 0x4004_4620;
    open(&stock, "/dev/fb0").ioctl(wait_for_vsync, &mut Direct::Value(0)).unwrap();
    assert_eq!((stock.now().as_millis(), verdicts(&stock)), (0, vec![(Severity::Harmless, 1)]));
}
