//! The library as another crate extends it: with devices of its own, generic code and its own errors.

use std::fmt::Debug;
use std::time::Duration;

use achro_devices::draw::{Canvas, Picture, Point, Size};
use achro_devices::mock::MockKit;
use achro_devices::*;

use crate::{board, ms, refusal};

/// Every device at once, with only the required methods. It records the calls that it gets.
struct Homemade {
    calls: Vec<String>,
    canvas: Canvas,
}

impl Homemade {
    fn new() -> Self {
        Self { calls: Vec::new(), canvas: Canvas::new(Size::new(4, 4)) }
    }

    fn record(&mut self, call: impl Debug) -> Result<()> {
        self.calls.push(format!("{call:?}"));
        Ok(())
    }
}

impl DotMatrix for Homemade {
    fn show(&mut self, frame: &DotFrame) -> Result<()> {
        self.record(*frame == DotFrame::new())
    }
}

impl TextLcd for Homemade {
    fn show(&mut self, text: &LcdText) -> Result<()> {
        self.record(text.lines()[0].trim())
    }
}

impl Fnd for Homemade {
    fn show(&mut self, number: u32) -> Result<()> {
        self.record(number)
    }
}

impl Leds for Homemade {
    fn count(&self) -> usize {
        2
    }

    fn show(&mut self, mask: u8) -> Result<()> {
        self.record(mask)
    }
}

impl Buzzer for Homemade {
    fn set(&mut self, on: bool) -> Result<()> {
        self.record(on)
    }

    fn beep(&mut self, duration: Duration) -> Result<()> {
        self.record(duration)
    }
}

impl StepMotor for Homemade {
    fn run(&mut self, rotation: Rotation, _: u8) -> Result<()> {
        self.record(rotation)
    }

    fn stop(&mut self) -> Result<()> {
        Err(Error::new(ErrorKind::Unsupported, "This motor has no brake."))
    }
}

impl DipSwitches for Homemade {
    fn read(&mut self) -> Result<u8> {
        Ok(0xFE)
    }
}

impl PushSwitches for Homemade {
    fn poll(&mut self) -> Result<Vec<SwitchEvent>> {
        Ok(vec![SwitchEvent::Released(1), SwitchEvent::Pressed(2)])
    }

    fn deadline(&self) -> Duration {
        Duration::ZERO
    }

    fn wait_for_press(&mut self) -> Result<usize> {
        Ok(2)
    }

    fn is_held(&self, switch: usize) -> bool {
        switch == 2
    }
}

impl Touch for Homemade {
    fn poll(&mut self) -> Result<Vec<TouchEvent>> {
        Ok(Vec::new())
    }

    fn deadline(&self) -> Option<Duration> {
        None
    }

    fn wait(&mut self) -> Result<TouchEvent> {
        Ok(TouchEvent::Tap(Point::new(1, 2)))
    }

    fn finger(&self) -> Option<Point> {
        None
    }

    fn discard(&mut self) {}
}

impl Screen for Homemade {
    fn size(&self) -> Size {
        self.canvas.size()
    }

    fn canvas(&mut self) -> &mut Canvas {
        &mut self.canvas
    }

    fn present(&mut self) -> Result<()> {
        self.record("present")
    }

    fn capture(&mut self) -> Result<Picture> {
        Ok(self.canvas.to_picture())
    }
}

/// Takes its device by value, as generic code does.
fn use_everything<T>(mut device: T) -> Result<()>
where
    T: DotMatrix + TextLcd + Fnd + Leds + Buzzer + StepMotor + DipSwitches + PushSwitches + Touch + Screen,
{
    DotMatrix::clear(&mut device)?;
    device.print("hi", "")?;
    Fnd::show(&mut device, 42)?;
    device.show_count(1)?;
    device.start_beep(ms(5))?;
    device.run(Rotation::Left, 0)?;
    device.claim()?;
    device.present()?;
    assert_eq!(device.switched_on()?, 1);
    assert_eq!((device.wait_for_press_timeout(ms(0))?, device.held()), (Some(2), vec![2]));
    assert_eq!((device.wait_for_tap()?, device.wait_for_tap_timeout(ms(0))?), (Point::new(1, 2), None));
    device.stop()
}

#[test]
fn a_device_of_ones_own_works_by_value_borrowed_and_boxed() {
    let (mut borrowed, mut boxed) = (Homemade::new(), Box::new(Homemade::new()));
    for result in [use_everything(Homemade::new()), use_everything(&mut borrowed), use_everything(&mut boxed)] {
        assert_eq!(refusal(result).to_string(), "This motor has no brake.");
    }
    assert_eq!(borrowed.calls, ["true", "\"hi\"", "42", "128", "5ms", "Left", "\"present\""]);
    assert_eq!(boxed.calls, borrowed.calls);
}

#[test]
fn generic_code_reaches_a_handles_own_methods_and_not_the_defaults() {
    fn wait_a_minute(mut switches: impl PushSwitches) -> Option<usize> {
        switches.wait_for_press_timeout(ms(60_000)).unwrap()
    }
    let kit = MockKit::achro_em();
    let mut switches = board(&kit).push_switches().unwrap();
    assert_eq!([wait_a_minute(&mut *switches), wait_a_minute(switches)], [None, None]);
    assert_eq!(kit.now(), ms(120_000));
}

#[test]
fn a_struct_of_handles_can_derive_debug() {
    let mut board = board(&MockKit::gec6818());
    let mut screen = board.screen().unwrap();
    assert!(format!("{:?}", screen.canvas()).starts_with("Canvas { size"));
    let handles = (board.leds().unwrap(), screen, board.stopper(), board.backend().waker());
    assert!(format!("{handles:?}").starts_with("(Leds { .. }, Screen { .. }, Stopper"));
    assert!(format!("{board:?}").contains("Gec6818"));
}

#[test]
fn the_question_mark_takes_an_io_error() {
    let read = || -> Result<String> { Ok(std::fs::read_to_string("/no/such/file")?) };
    let error = refusal(read());
    let cause = std::error::Error::source(&error).and_then(|cause| cause.downcast_ref::<std::io::Error>());
    assert_eq!((error.kind(), cause.unwrap().kind()), (ErrorKind::Io, std::io::ErrorKind::NotFound));
}

#[test]
fn an_error_that_main_returns_names_a_call() {
    let no_panel = refusal(Board::detect(MockKit::framebuffer().without(Device::Touch).backend()));
    let no_modules = refusal(Board::new(BoardKind::AchroEm, MockKit::achro_em().just_booted().backend()).set_up(None));
    let mut unwritable = board(&MockKit::gec6818()).with_data_dir("/proc/no-such-directory");
    let no_directory = refusal(unwritable.save_orientation(Orientation::Left));
    for (error, remedy) in [(no_panel, "Board::new"), (no_modules, "Board::set_up"), (no_directory, "data directory")] {
        let printed = format!("{error:?}");
        assert!(printed.contains(remedy), "{printed}");
    }
    assert!(unwritable.screen().is_ok());
}
