//! The LED and buzzer nodes that courses write for the GEC6818.

use std::io;

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::{Argument, Context, Driver, File, Node, errno};

use crate::board;

/// A node that takes a range of ioctl requests, and keeps each call's number and argument.
struct CourseNode {
    path: &'static str,
    requests: std::ops::Range<u32>,
    calls: Vec<(u8, usize)>,
}

impl Driver for CourseNode {
    fn name(&self) -> &str {
        "course"
    }

    fn nodes(&self) -> Vec<Node> {
        vec![Node::character(self.path, 10, 1)]
    }

    fn ioctl(&mut self, _: &mut File, request: u32, argument: &mut dyn Argument, _: &mut Context) -> io::Result<usize> {
        if !self.requests.contains(&request) {
            return Err(errno(libc::EINVAL));
        }
        self.calls.push((request as u8, argument.value()));
        Ok(0)
    }
}

fn kit_with(path: &'static str, first_request: u32, count: u32) -> MockKit {
    MockKit::gec6818().with_driver(CourseNode { path, requests: first_request..first_request + count, calls: vec![] })
}

fn take_calls(kit: &MockKit) -> Vec<(u8, usize)> {
    kit.driver(|node: &mut CourseNode| std::mem::take(&mut node.calls)).unwrap()
}

#[test]
fn a_courses_led_node_comes_before_the_stock_leds_and_0_is_on() {
    for (path, first_request) in [("/dev/Led", 0x7800), ("/dev/leds_misc", 0x6C00), ("/dev/leds_misc", 0x4004_6C00)] {
        let kit = kit_with(path, first_request, 4);
        assert_eq!(board(&kit).diagnose()[2].path, path);
        let mut leds = board(&kit).leds().unwrap();
        leds.show(0xD0).unwrap();
        leds.show(0x50).unwrap();
        assert_eq!((take_calls(&kit), kit.leds()), (vec![(0, 0), (1, 0), (2, 1), (3, 0), (0, 1)], 0));
    }
}

#[test]
fn buzz_misc_comes_before_the_stock_buzzer_and_stops_with_its_handle() {
    for kit in [kit_with("/dev/buzz_misc", 0x4004_6200, 2), kit_with("/dev/buzz_misc", 0x4008_6200, 2).with_64_bits()] {
        let mut buzzer = board(&kit).buzzer().unwrap();
        buzzer.set(true).unwrap();
        assert_eq!((take_calls(&kit), kit.buzzer()), (vec![(1, 0)], false));
        drop(buzzer);
        assert_eq!(take_calls(&kit), [(0, 0)]);
    }
}
