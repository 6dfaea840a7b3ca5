use achro_devices::mock::driver::{Direct, Input};
use proptest::prelude::*;

use super::*;

fn kit(base: MockKit, project: &str) -> MockKit {
    file::parse(project).unwrap().equip(base, &Equipment::default()).unwrap()
}

fn read<const LENGTH: usize>(kit: &MockKit, path: &str) -> [u8; LENGTH] {
    let mut bytes = [9; LENGTH];
    assert_eq!(kit.open(path, libc::O_RDONLY).unwrap().read(&mut bytes).unwrap(), LENGTH);
    bytes
}

#[test]
fn the_course_nodes_share_the_kits_leds_buzzer_and_keys() {
    let kit = kit(MockKit::gec6818(), "");
    let open = |path| kit.open(path, libc::O_RDWR).unwrap();
    open("/dev/led_dev").write(&[1, 8]).unwrap();
    open("/dev/Led").ioctl(0x7803, &mut Direct::Value(0)).unwrap();
    open("/dev/beep_drv").write(&[1, 0]).unwrap();
    assert_eq!((kit.leds(), kit.buzzer(), read(&kit, "/dev/led_drv")), (0x50, true, [1, 0, 1, 0]));
    open("/dev/leds_misc").ioctl(0x4004_6c01, &mut Direct::Value(1)).unwrap();
    open("/dev/buzz_misc").ioctl(0x4008_6200, &mut Direct::Value(7)).unwrap();
    kit.input(&Input::Hold("k4".into())).unwrap();
    assert_eq!((kit.leds(), kit.buzzer(), read(&kit, "/dev/button_drv")), (0x10, false, [1, 1, 0, 1]));
    assert_eq!(kit.history("buzzer").len(), 3);
}

#[test]
fn a_project_replaces_a_node_and_the_first_rule_wins() {
    let rules = "[{ write = '00 07', set = 'led 1 on' }, { write = '????', set = 'led $1 $0' }]";
    let kit = kit(MockKit::gec6818(), &format!("[[device]]\npath = '/dev/led_dev'\nrules = {rules}"));
    let file = kit.open("/dev/led_dev", libc::O_WRONLY).unwrap();
    let results =
        [&[0, 7][..], &[1, 3], &[1, 5], &[1]].map(|bytes| file.write(bytes).map_err(|error| error.raw_os_error()));
    assert_eq!((results, kit.leds()), ([Ok(2), Ok(2), Err(Some(libc::EINVAL)), Err(Some(libc::EINVAL))], 0xA0));
    assert!(matches!(&kit.faults()[..], [fault] if fault.count == 2 && fault.message.contains("\"01 05\"")));
}

#[test]
fn a_name_for_another_node_hides_the_course_node_there() {
    let project = "[[device]]\npath = '/dev/led_drv'\nlike = 'led_drv_low'\n[[device]]\npath = '/dev/dog'\nrules = [{ ioctl = 'any' }]";
    let kit = kit(MockKit::gec6818(), project);
    kit.open("/dev/led_drv", libc::O_WRONLY).unwrap().write(&[0, 10]).unwrap();
    kit.open("/dev/dog", libc::O_WRONLY).unwrap().ioctl(0x5720, &mut Direct::Value(5)).unwrap();
    assert_eq!((kit.leds(), kit.faults()), (0x10, Vec::new()));
}

#[test]
fn an_achro_kit_takes_other_names_and_rules() {
    let project = "[[device]]\npath = '/dev/csemad_led'\nlike = 'led'\n[[device]]\npath = '/dev/led'\nrules = [
        { write = '?? ??', set = ['fnd $1$0', 'led $1'] }, { read = 3, reply = ['dip', 'switches 2', 'not dip 1'] }]";
    let kit = kit(MockKit::achro_imx6q(), project);
    let alias = kit.open("/dev/csemad_led", libc::O_WRONLY).unwrap();
    alias.write(&[0x81]).unwrap();
    assert_eq!(kit.open("/dev/fpga_led", libc::O_WRONLY).unwrap_err().raw_os_error(), Some(libc::EBUSY));
    assert_eq!(kit.leds(), 0x81);
    kit.open("/dev/led", libc::O_WRONLY).unwrap().write(&[0x34, 0x12]).unwrap();
    kit.hold(2);
    assert_eq!((&*kit.fnd(), kit.leds(), read(&kit, "/dev/led")), ("1234", 0x12, [0xFF, 1, 1]));
}

proptest! {
    #[test]
    fn led_drv_takes_just_its_own_writes(writes in prop::collection::vec(prop::collection::vec(0..12_u8, 0..4), 0..40)) {
        let kit = kit(MockKit::gec6818(), "");
        let (file, mut lit) = (kit.open("/dev/led_drv", libc::O_WRONLY).unwrap(), [false; 4]);
        for bytes in writes {
            prop_assert_eq!(file.write(&bytes).is_ok(), matches!(bytes[..], [_, 7..=10]));
            if let [state, led @ 7..=10] = bytes[..] {
                lit[usize::from(led) - 7] = state != 0;
            }
        }
        prop_assert_eq!(kit.reading("led").unwrap().states(), lit);
    }
}
