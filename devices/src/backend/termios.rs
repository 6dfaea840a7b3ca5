//! The kernel's own `struct termios`, which is the same on ARM and x86-64 and differs from the C library's.

use super::abi;

pub const TCGETS: u32 = 0x5401;
pub const TCSETS: u32 = 0x5402;
pub const TCFLSH: u32 = 0x540B;

const RATES: [(u32, u32); 14] = [
    (300, libc::B300),
    (600, libc::B600),
    (1200, libc::B1200),
    (1800, libc::B1800),
    (2400, libc::B2400),
    (4800, libc::B4800),
    (9600, libc::B9600),
    (19_200, libc::B19200),
    (38_400, libc::B38400),
    (57_600, libc::B57600),
    (115_200, libc::B115200),
    (230_400, libc::B230400),
    (460_800, libc::B460800),
    (921_600, libc::B921600),
];

/// The baud rates that a port takes, each with its bits in [`Termios::control`].
pub fn rates() -> impl Iterator<Item = (u32, u32)> {
    RATES.into_iter()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Termios {
    pub input: u32,
    pub output: u32,
    pub control: u32,
    pub local: u32,
    pub characters: [u8; 19],
}

impl Termios {
    pub const LENGTH: usize = 36;

    /// 8N1 at one of the [`rates`], with no byte changed, dropped or echoed.
    pub fn raw(rate_bits: u32) -> Self {
        // The usual ^C, ^\, DEL, ^U and ^D, a VTIME of 0 and a VMIN of 1, and then ^Q, ^S, ^Z and the rest.
        let characters = *b"\x03\x1c\x7f\x15\x04\0\x01\0\x11\x13\x1a\0\x12\x0f\x17\x16\0\0\0";
        Self { input: 0, output: 0, control: rate_bits | libc::CS8 | libc::CLOCAL | libc::CREAD, local: 0, characters }
    }

    #[cfg(feature = "mock")]
    pub fn from_bytes(bytes: &[u8; Self::LENGTH]) -> Self {
        let [input, output, control, local] = [0, 4, 8, 12].map(|offset| abi::u32_at(bytes, offset));
        Self { input, output, control, local, characters: std::array::from_fn(|index| bytes[17 + index]) }
    }

    pub fn to_bytes(self) -> [u8; Self::LENGTH] {
        let mut bytes = [0; Self::LENGTH];
        for (index, flags) in [self.input, self.output, self.control, self.local].into_iter().enumerate() {
            abi::put_u32(&mut bytes, 4 * index, flags);
        }
        bytes[17..].copy_from_slice(&self.characters);
        bytes
    }
}
