//! embedded-hal's digital pins. `scripts/check-library` runs these.

use achro_devices::Device;
use achro_devices::mock::MockKit;
use achro_devices::pins::embedded_hal::digital::{InputPin, OutputPin, StatefulOutputPin};
use achro_devices::pins::{LedPin, SwitchPin};

use crate::{board, ms};

#[test]
fn each_led_is_a_pin_that_leaves_the_others_alone() {
    for (kit, count) in [(MockKit::achro_em(), 8), (MockKit::gec6818(), 4)] {
        let mut pins = LedPin::split(board(&kit).leds().unwrap());
        assert_eq!(pins.len(), count);
        pins[0].set_high().unwrap();
        pins[3].toggle().unwrap();
        assert_eq!(kit.leds(), 0b1001_0000);
        pins[0].set_low().unwrap();
        assert_eq!(kit.leds(), 0b0001_0000);

        kit.fail(Device::Leds);
        assert!(pins[1].set_high().is_err() && pins[1].is_set_low().unwrap());
    }
}

#[test]
fn a_held_switch_is_high_and_a_dip_switch_that_is_on_is_low() {
    let kit = MockKit::achro_em();
    let mut board = board(&kit);
    let mut push = SwitchPin::split(board.push_switches().unwrap());
    let mut dip = SwitchPin::split_dip(board.dip_switches().unwrap());
    let high = |pins: &mut [SwitchPin]| (0..pins.len()).filter(|&n| pins[n].is_high().unwrap()).collect::<Vec<_>>();
    kit.hold(8);
    kit.set_dip(0b1111_1010);
    assert_eq!((high(&mut push), high(&mut dip)), (vec![8], vec![1, 3, 4, 5, 6, 7]));
    kit.release(8);
    board.sleep(ms(20));
    assert!(push[8].is_low().unwrap());
}
