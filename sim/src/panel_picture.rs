//! A drawing of a kit's panel. Users compare it with their own saved pictures, so its pixels must not change.

use achro_devices::DotFrame;
use achro_devices::draw::{Canvas, Color, Picture, Point, Size};
use achro_devices::mock::driver::{Form, Reading};
use achro_devices::shapes::{disc, rect, rounded};

const BOARD: Color = Color::new(0x12, 0x40, 0x2F);
const DARK: Color = Color::new(0x14, 0x10, 0x0F);
const LIT: Color = Color::new(0xFF, 0x4A, 0x3D);
const UNLIT: Color = Color::new(0x3A, 0x24, 0x22);
const LABEL: Color = Color::new(0x93, 0xA3, 0xC4);

/// Each form has one place, and those without a place are left out.
pub fn draw(readings: &[Reading]) -> Picture {
    let mut canvas = Canvas::new(Size::new(640, 384));
    canvas.fill_all(BOARD);
    for reading in readings.iter().rev() {
        match reading.form {
            Form::Dots => dots(&mut canvas, &DotFrame::from_hex(&reading.value).unwrap_or_default()),
            Form::Text(columns) => text(&mut canvas, &reading.value, columns.max(1) as i32),
            Form::Digits => digits(&mut canvas, &reading.value),
            Form::Lamps(_) => lamps(&mut canvas, &reading.states()),
            _ => {}
        }
    }
    canvas.to_picture()
}

fn dots(canvas: &mut Canvas, frame: &DotFrame) {
    rounded(canvas, rect(24, 24, 240, 336), 10, DARK);
    for row in 0..DotFrame::ROWS {
        for column in 0..DotFrame::COLUMNS {
            let center = [48.0 + 32.0 * column as f32, 48.0 + 32.0 * row as f32];
            disc(canvas, center, 12.0, if frame.get(row, column) { LIT } else { UNLIT });
        }
    }
}

fn text(canvas: &mut Canvas, text: &str, columns: i32) {
    rounded(canvas, rect(288, 24, 328, 104), 10, DARK);
    rounded(canvas, rect(296, 32, 312, 88), 4, Color::new(0x9C, 0xC4, 0x3B));
    for (c, index) in text.chars().zip(0..) {
        let (x, y) = (300 + 19 * (index % columns), 40 + 38 * (index / columns));
        canvas.fill(rect(x, y, 18, 34), Color::new(0x92, 0xB9, 0x36));
        canvas.text_centered(&c.to_string(), Point::new(x + 9, y + 15), 15, Color::new(0x1B, 0x2A, 0x0C));
    }
}

fn digits(canvas: &mut Canvas, digits: &str) {
    rounded(canvas, rect(288, 152, 328, 112), 10, DARK);
    for (digit, place) in digits.chars().zip(0..) {
        canvas.text_centered(&digit.to_string(), Point::new(347 + 70 * place, 208), 60, LIT);
    }
}

fn lamps(canvas: &mut Canvas, states: &[bool]) {
    rounded(canvas, rect(288, 288, 328, 72), 10, DARK);
    for (&is_lit, index) in states.iter().zip(0..) {
        let x = 319 + 38 * index;
        disc(canvas, [x as f32, 314.0], 10.0, if is_lit { LIT } else { UNLIT });
        canvas.text_centered(&(index + 1).to_string(), Point::new(x, 342), 11, LABEL);
    }
}
