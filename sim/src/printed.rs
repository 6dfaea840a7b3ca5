//! What a program prints, as a person sees it.

use achro_devices::BoardKind;
use achro_devices::mock::MockKit;
use achro_support::{Region, decode_output};
use vte::{Params, Parser, Perform};

const WIDEST_GAP: usize = 80;

/// Whose encoding output that is not UTF-8 may have: by the language's code, or else by where the kit is used.
pub fn region_of(language: &str, kit: &MockKit) -> Region {
    Region::of_language(language).unwrap_or(if kit.kind() == BoardKind::Gec6818 {
        Region::China
    } else {
        Region::Korea
    })
}

/// Decoded, and without what a terminal obeys.
pub fn as_seen(bytes: &[u8], region: Region) -> String {
    without_codes(&decode_output(bytes, region))
}

/// Colours go. What is printed after the screen is cleared, or the cursor leaves its row or goes back to the row's
/// start, is a new line, so that nothing which was shown is lost.
pub fn without_codes(text: &str) -> String {
    let mut screen = Screen::default();
    Parser::new().advance(&mut screen, text.as_bytes());
    screen.text
}

#[derive(Default)]
struct Screen {
    text: String,
    /// Whether the next character starts a line.
    has_left_line: bool,
    /// The row that the cursor was last put in, while it is still there.
    row: Option<u16>,
}

impl Screen {
    fn is_mid_line(&self) -> bool {
        !self.text.is_empty() && !self.text.ends_with('\n')
    }

    fn leave_line(&mut self) {
        (self.has_left_line, self.row) = (true, None);
    }

    fn go_to_column(&mut self, column: u16) {
        if column <= 1 {
            self.has_left_line = true;
        } else if self.is_mid_line() && !self.has_left_line && !self.text.ends_with(' ') {
            self.text.push(' ');
        }
    }
}

impl Perform for Screen {
    fn print(&mut self, c: char) {
        if std::mem::take(&mut self.has_left_line) && self.is_mid_line() {
            self.text.push('\n');
        }
        self.text.push(c);
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' => {
                self.text.push('\n');
                self.row = None;
            }
            b'\t' => self.print('\t'),
            b'\r' => self.has_left_line = true,
            b'\x08' if self.is_mid_line() => _ = self.text.pop(),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, parameters: &Params, _: &[u8], _: bool, command: char) {
        let number = |index| parameters.iter().nth(index).and_then(<[u16]>::first).map_or(1, |&number| number.max(1));
        match command {
            'H' | 'f' if self.row == Some(number(0)) => self.go_to_column(number(1)),
            'H' | 'f' => (self.has_left_line, self.row) = (true, Some(number(0))),
            'G' => self.go_to_column(number(0)),
            'C' => (0..usize::from(number(0)).min(WIDEST_GAP)).for_each(|_| self.print(' ')),
            'J' if number(0) >= 2 => self.leave_line(),
            'A' | 'B' | 'E' | 'F' | 'd' | 'u' => self.leave_line(),
            'D' => self.has_left_line = true,
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, command: u8) {
        // A reset, and going back to a saved place.
        if intermediates.is_empty() && matches!(command, b'c' | b'8') {
            self.leave_line();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_go_and_what_was_shown_stays() {
        for (printed, seen) in [
            ("Score: \x1b[1;32m5\x1b(B\x1b[m\r\n", "Score: 5\n"),
            ("choice? \x1b[H\x1b[2J\x1b[3JMenu\n\x1bcagain", "choice? \nMenu\nagain"),
            ("\r10%\r20%\x1b[K", "10%\n20%"),
            ("\x1b[2;1Ha\x1b[2;9H1\x1b[3;1H2\x1b[2Cb", "a 1\n2  b"),
            ("\x1b]0;title\x07a\tbx\x08 \x08c", "a\tbc"),
        ] {
            assert_eq!(without_codes(printed), seen);
        }
    }
}
