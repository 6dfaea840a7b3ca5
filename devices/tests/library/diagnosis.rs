use achro_devices::mock::{MockKit, TouchPanel, Traffic};
use achro_devices::{Device, Diagnosis, ErrorKind};

use crate::adapters::writes;
use crate::board;

fn facts(found: &Diagnosis) -> String {
    found.details.iter().fold(found.path.clone(), |line, (name, detail)| format!("{line} {name}={detail}"))
}

#[test]
fn each_state_is_told_apart() {
    let kit = MockKit::achro_em().without(Device::Lcd).without_node(Device::Switches);
    let kit = kit.with_major(Device::Fnd, 99).forbidding(Device::Leds);
    let _held = board(&kit).buzzer().unwrap();
    let found = board(&kit).diagnose();
    let kinds: Vec<_> = found.iter().map(|found| found.error.as_ref().map(|error| error.kind())).collect();
    use ErrorKind::*;
    let wrong = [DriverNotLoaded, NodeMissing, WrongMajor, NoPermission, Busy].map(Some);
    assert_eq!(kinds, [&[None][..], &wrong, &[None, None]].concat());
    assert_eq!(facts(&found[5]), format!("/dev/fpga_buzzer major=264 pid={} process=mock", std::process::id()));
}

#[test]
fn the_screen_and_the_panel_are_described() {
    let kit = MockKit::gec6818().with_touch(TouchPanel::Android).with_keyboard().with_course_module();
    let kit = kit.with_pixel_format(16, true).with_line_padding(64).with_pan_offset(960);
    let expected = [
        "/dev/fb0 id=nxp-fb 0 width=800 height=480 bits=16 stride=1664 pages=3 pan=960 red_bit=0 green_bit=5 blue_bit=11",
        "/dev/input/event1 name=gslX680 protocol=multitouch A x_min=0 x_max=1024 y_min=0 y_max=600",
        "/sys/kernel/gec_ctrl/led_d7 interface=gec_ctrl",
        "/sys/kernel/gec_ctrl/beep interface=gec_ctrl",
        "/dev/button_drv",
        "/dev ports=ttySAC1, ttySAC2, ttySAC3, ttySAC4",
    ];
    assert_eq!(board(&kit).diagnose().iter().take(6).map(facts).collect::<Vec<_>>(), expected);
    assert_eq!(kit.pan_offset(), 960);

    let found = board(&MockKit::gec6818().with_major(Device::Screen, 30)).diagnose();
    assert_eq!(found[0].error.as_ref().unwrap().kind(), ErrorKind::WrongMajor);
}

#[test]
fn diagnosis_disturbs_nothing() {
    for kit in [MockKit::achro_em(), MockKit::gec6818(), MockKit::framebuffer()] {
        let is_modelled = |found: &Diagnosis| kit.node(&found.path).is_some();
        assert!(board(&kit).diagnose().into_iter().filter(is_modelled).all(|found| found.error.is_none()));
        assert!(kit.unanswered_ports().is_empty());
        assert!(writes(&kit).is_empty());
        assert!(kit.kind().devices().iter().all(|&device| kit.traffic(device) == Traffic::default()));
    }
}
