//! What each device is made to do, and what the user should see.

use std::time::Duration;

use achro_devices::draw::{Color, Point, Rectangle, RgbColor, Size};
use achro_devices::{Board, Device, DotFrame, Key, KeyEvent, Rotation, SwitchEvent, TouchEvent};

use super::Verdict;
use super::dialog::{Answer, Dialog};
use crate::cli::calibrate::{clear, show_target, targets};
use crate::cli::card::Phrase;
use crate::failure::{Result, say};

const MOTOR_SPEED: u8 = 20;
/// A tap may miss its cross by this share of the screen's side.
const TOUCH_TOLERANCE: u32 = 16;

pub fn check(device: Device, board: &mut Board, dialog: &mut Dialog) -> Result<Verdict> {
    match device {
        Device::Dot => dot(board, dialog),
        Device::Lcd => lcd(board, dialog),
        Device::Fnd => fnd(board, dialog),
        Device::Leds => leds(board, dialog),
        Device::Buzzer => buzzer(board, dialog),
        Device::Switches => switches(board, dialog),
        Device::Keys => keys(board, dialog),
        Device::Dip => dip(board, dialog),
        Device::Motor => motor(board, dialog),
        Device::Screen => screen(board, dialog),
        Device::Touch => touch(board, dialog),
        _ => Ok(Verdict::Skipped(Phrase::new("", "it has no test"))),
    }
}

fn fpga_advice() -> Phrase {
    Phrase::new("note.fpga", "Check the I/O board's power and cable, and that switch 1 of SW7 is on.")
}

fn cable_advice() -> Phrase {
    Phrase::new("note.cable", "Check its cable; `achro detect` shows its driver.")
}

/// Each number after a space.
fn listed(numbers: impl Iterator<Item = usize>) -> String {
    numbers.map(|number| format!(" {number}")).collect()
}

fn verdict(answer: Answer, advice: Phrase) -> Verdict {
    match answer {
        Answer::Yes => Verdict::Passed,
        Answer::No => Verdict::Failed(advice),
        Answer::Skip => Verdict::Skipped(Phrase::default()),
        Answer::Nothing => Verdict::Skipped(Phrase::new("note.silent", "no answer")),
    }
}

fn dot(board: &mut Board, dialog: &mut Dialog) -> Result<Verdict> {
    let mut matrix = board.dot_matrix()?;
    let frames = [DotFrame::from_bytes([0x7F; 10]), DotFrame::from_char('F')];
    let question = Phrase::new("test.dot", "dot: Does the matrix show all 70 dots, and then an upright F, in turn?");
    let answer = dialog.ask(board, &question, &mut |ms| Ok(matrix.show(&frames[ms as usize / 1000 % 2])?))?;
    matrix.clear()?;
    Ok(verdict(answer, fpga_advice()))
}

fn lcd(board: &mut Board, dialog: &mut Dialog) -> Result<Verdict> {
    let mut lcd = board.text_lcd()?;
    let [top, bottom] = ["ABCDEFGHIJKLMNOP", "0123456789abcdef"];
    let question = Phrase::new("test.lcd", format!("lcd: Does it show {top} over {bottom}?"));
    let answer = dialog.ask(board, &question, &mut |_| Ok(lcd.print(top, bottom)?))?;
    lcd.clear()?;
    Ok(verdict(answer, fpga_advice()))
}

fn fnd(board: &mut Board, dialog: &mut Dialog) -> Result<Verdict> {
    let mut fnd = board.fnd()?;
    let question = Phrase::new("test.fnd", "fnd: Do the digits show 1234 and 8888 in turn?");
    let answer = dialog.ask(board, &question, &mut |ms| Ok(fnd.show([1234, 8888][ms as usize / 1000 % 2])?))?;
    fnd.show(0)?;
    Ok(verdict(answer, fpga_advice()))
}

fn leds(board: &mut Board, dialog: &mut Dialog) -> Result<Verdict> {
    let mut leds = board.leds()?;
    let count = leds.count() as u32;
    let question = format!("led: Do the {count} LEDs light one at a time, from the first to the last?");
    let question = Phrase::new("test.led", question).with(count);
    let answer = dialog.ask(board, &question, &mut |ms| Ok(leds.show(0x80 >> (ms / 250 % count))?))?;
    leds.show(0)?;
    Ok(verdict(answer, if count == 8 { fpga_advice() } else { cable_advice() }))
}

fn buzzer(board: &mut Board, dialog: &mut Dialog) -> Result<Verdict> {
    let mut buzzer = board.buzzer()?;
    let question = Phrase::new("test.buzzer", "buzzer: Does it beep twice, again and again?");
    let answer = dialog.ask(board, &question, &mut |ms| Ok(buzzer.set(matches!(ms % 2000 / 200, 0 | 2))?))?;
    buzzer.set(false)?;
    Ok(verdict(answer, Phrase::new("note.jumper", "An Achro-EM's buzzer never stops while jumper JP1 is fitted.")))
}

fn switches(board: &mut Board, dialog: &mut Dialog) -> Result<Verdict> {
    let mut switches = board.push_switches()?;
    let mut unseen: Vec<usize> = (0..9).collect();
    let action = Phrase::new("test.switches", "switches: Press and release each of the nine.");
    let answer = dialog.request(board, &action, &mut || {
        for event in switches.poll()? {
            // A switch that is stuck is pressed, but never released.
            if let SwitchEvent::Released(switch) = event {
                unseen.retain(|&other| other != switch);
                say(format!("  switch {switch} works"))?;
            }
        }
        Ok((!unseen.is_empty()).then(|| listed(unseen.iter().copied())))
    })?;
    let answer = if answer == Answer::Nothing && unseen.len() < 9 { Answer::No } else { answer };
    let numbers = listed(unseen.into_iter());
    let advice = format!("Not seen:{numbers}. They count from 0 at the top left.");
    Ok(verdict(answer, Phrase::new("note.unseen", advice).with(numbers.trim())))
}

fn keys(board: &mut Board, dialog: &mut Dialog) -> Result<Verdict> {
    let mut keys = board.keys()?;
    let mut unseen = keys.all().to_vec();
    let names = |keys: &[Key]| keys.iter().map(|key| key.name().to_uppercase()).collect::<Vec<_>>().join(" ");
    let action = Phrase::new("test.keys", format!("keys: Press and release each of {}.", names(&unseen)));
    let answer = dialog.request(board, &action, &mut || {
        for event in keys.poll()? {
            if let KeyEvent::Released(key) = event {
                unseen.retain(|&other| other != key);
                say(format!("  key {key} works"))?;
            }
        }
        Ok((!unseen.is_empty()).then(|| names(&unseen)))
    })?;
    let answer = if answer == Answer::Nothing && unseen.len() < keys.all().len() { Answer::No } else { answer };
    Ok(verdict(answer, Phrase::new("note.unseen", format!("Not seen: {}.", names(&unseen))).with(names(&unseen))))
}

fn dip(board: &mut Board, dialog: &mut Dialog) -> Result<Verdict> {
    let mut dip = board.dip_switches()?;
    let first = dip.switched_on()?;
    let mut flipped = 0;
    let unseen = |flipped: u8| listed((1..=8).filter(|number| flipped >> (number - 1) & 1 == 0));
    let action = Phrase::new("test.dip", "dip: Flip each of the eight DIP switches.");
    let answer = dialog.request(board, &action, &mut || {
        let on = dip.switched_on()?;
        let new = (on ^ first) & !flipped;
        flipped |= new;
        for bit in (0..8).filter(|bit| new >> bit & 1 == 1) {
            say(format!(
                "  DIP switch {} works: it is {} now",
                bit + 1,
                if on >> bit & 1 == 1 { "on" } else { "off" }
            ))?;
        }
        Ok((flipped != 0xFF).then(|| unseen(flipped)))
    })?;
    let answer = if answer == Answer::Nothing && flipped != 0 { Answer::No } else { answer };
    let numbers = unseen(flipped);
    Ok(verdict(answer, Phrase::new("note.unseen", format!("Not seen:{numbers}.")).with(numbers.trim())))
}

fn motor(board: &mut Board, dialog: &mut Dialog) -> Result<Verdict> {
    let consent = "motor: It will turn for two seconds, so keep fingers and cables clear. Turn it now?";
    if dialog.ask(board, &Phrase::new("test.consent", consent), &mut |_| Ok(()))? != Answer::Yes {
        return Ok(Verdict::Skipped(Phrase::new("note.still", "not turned")));
    }
    Phrase::new("test.turning", "").show();
    let mut motor = board.step_motor()?;
    for rotation in [Rotation::Left, Rotation::Right] {
        motor.run(rotation, MOTOR_SPEED)?;
        if !dialog.pause(board, Duration::from_secs(1))? {
            return Ok(Verdict::stopped());
        }
    }
    motor.stop()?;
    let question = Phrase::new("test.motor", "motor: Did it turn one way, then the other, and stop?");
    Ok(verdict(dialog.ask(board, &question, &mut |_| Ok(()))?, fpga_advice()))
}

fn screen(board: &mut Board, dialog: &mut Dialog) -> Result<Verdict> {
    let mut screen = board.screen()?;
    screen.claim()?;
    screen.hide_console();
    let canvas = screen.canvas();
    let inside = canvas.bounds().offset(-4);
    canvas.fill_all(Color::WHITE);
    for (index, (name, color)) in (0..).zip([("red", Color::RED), ("green", Color::GREEN), ("blue", Color::BLUE)]) {
        let [left, right] = [index, index + 1].map(|edge| inside.size.width * edge / 3);
        let corner = inside.top_left + Point::new(left as i32, 0);
        let bar = Rectangle::new(corner, Size::new(right - left, inside.size.height));
        canvas.fill(bar, color);
        let ink = if color == Color::GREEN { Color::BLACK } else { Color::WHITE };
        canvas.text_centered(name, bar.center(), inside.size.width / 24, ink);
    }
    screen.present()?;
    let question =
        Phrase::new("test.fb0", "fb0: Are there a red, a green and a blue bar, each with its name, in a white frame?");
    let answer = dialog.ask(board, &question, &mut |_| Ok(()))?;
    clear(&mut *screen)?;
    Ok(verdict(answer, Phrase::new("note.demo", "Stop any other program that draws, such as the kit's demo.")))
}

fn touch(board: &mut Board, dialog: &mut Dialog) -> Result<Verdict> {
    let (mut touch, mut screen) = (board.touch()?, board.screen()?);
    screen.claim()?;
    screen.hide_console();
    let (size, mut result) = (screen.size(), Verdict::Passed);
    for (index, target) in targets(size).into_iter().enumerate() {
        show_target(&mut *screen, index, "")?;
        touch.discard();
        let mut touched = None;
        let orientation = board.orientation();
        let target = orientation.to_display(target, size);
        let action = Phrase::new("test.touch", format!("touch: Touch the cross at {},{}.", target.x, target.y));
        let answer = dialog.request(board, &action.with(index + 1), &mut || {
            let place = |event| if let TouchEvent::Down(at) = event { Some(at) } else { None };
            touched = touch.poll()?.into_iter().find_map(place).map(|at| orientation.to_display(at, size));
            Ok(touched.is_none().then(String::new))
        })?;
        let tolerance = orientation.turn(size) / TOUCH_TOLERANCE;
        let is_off =
            |at: Point| at.x.abs_diff(target.x) > tolerance.width || at.y.abs_diff(target.y) > tolerance.height;
        result = match touched.filter(|&at| is_off(at)) {
            Some(at) => {
                let [target, at] = [target, at].map(|point| format!("{},{}", point.x, point.y));
                let advice = Phrase::new("note.calibrate", format!("{target} read as {at}. Run `achro calibrate`."));
                Verdict::Failed(advice.with(format!("{target} → {at}")))
            }
            None => verdict(answer, cable_advice()),
        };
        if !matches!(result, Verdict::Passed) {
            break;
        }
    }
    clear(&mut *screen)?;
    Ok(result)
}
