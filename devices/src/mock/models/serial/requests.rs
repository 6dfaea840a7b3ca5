//! The ioctls of a serial port. Their layout is the same for 32 and 64 bits.

use std::io;

use super::discipline::Discipline;
use super::wire::Wire;
use crate::backend::abi::u32_at;
use crate::backend::termios::{TCFLSH, TCGETS, TCSETS, Termios};
use crate::mock::driver::{Argument, Context, File, errno};

/// `TCSETSW`, which only waits for the wire, lies between this and `TCSETS`.
const TCSETSF: u32 = 0x5404;
/// `tcdrain` and `tcsendbreak`.
const TCSBRK: u32 = 0x5409;
const TIOCOUTQ: u32 = 0x5411;
const TIOCGWINSZ: u32 = 0x5413;
const TIOCMGET: u32 = 0x5415;
const FIONREAD: u32 = 0x541B;
/// These have the two baud rates as numbers after the `termios`.
const TCGETS2: u32 = 0x802C_542A;
const TCSETS2: u32 = 0x402C_542B;
const TCSETSW2: u32 = 0x402C_542C;
const TCSETSF2: u32 = 0x402C_542D;
/// `tcflow`, exclusive use, the window's size, the modem's lines and breaks. The wires of a module have none of them.
const WITHOUT_EFFECT: [u32; 10] = [0x540A, 0x540C, 0x540D, 0x5414, 0x5416, 0x5417, 0x5418, 0x5425, 0x5427, 0x5428];

/// The bytes that the UART itself holds. A flush does not reach them.
const FIFO: u32 = 64;

pub fn answer(
    discipline: &mut Discipline,
    outgoing: &mut Wire,
    file: &mut File,
    request: u32,
    argument: &mut dyn Argument,
    context: &mut Context,
) -> io::Result<()> {
    let (settings, byte_time) = (discipline.settings().to_bytes(), discipline.byte_time());
    let mut number = |number: usize| argument.write(&(number as u32).to_le_bytes());
    match request {
        FIONREAD => number(discipline.available())?,
        TIOCOUTQ => number(outgoing.length(context.now(), byte_time))?,
        TIOCMGET => number((libc::TIOCM_DTR | libc::TIOCM_RTS | libc::TIOCM_CTS) as usize)?,
        TCGETS => argument.write(&settings)?,
        TCGETS2 => argument.write(&[&settings[..], &discipline.baud().to_le_bytes().repeat(2)].concat())?,
        TIOCGWINSZ => argument.write(&[0; 8])?,
        TCSETS..=TCSETSF | TCSETS2 | TCSETSW2 | TCSETSF2 | TCSBRK => {
            file.must_wait = true;
            if request == TCSBRK {
                drain(outgoing, context)?
            } else {
                configure(discipline, outgoing, request, argument, context)?
            }
        }
        TCFLSH => {
            let queue = argument.value() as i32;
            if ![libc::TCIFLUSH, libc::TCOFLUSH, libc::TCIOFLUSH].contains(&queue) {
                return Err(errno(libc::EINVAL));
            }
            if queue != libc::TCOFLUSH {
                discipline.clear();
            }
            if queue != libc::TCIFLUSH {
                outgoing.cut(context.now() + byte_time * FIFO);
            }
        }
        _ if WITHOUT_EFFECT.contains(&request) => {}
        _ => return Err(errno(libc::ENOTTY)),
    }
    Ok(())
}

/// Fails with EAGAIN until all that was written has left.
fn drain(outgoing: &Wire, context: &mut Context) -> io::Result<()> {
    let left = outgoing.time_left(context.now());
    context.delay(left);
    if left.is_zero() { Ok(()) } else { Err(errno(libc::EAGAIN)) }
}

fn configure(
    discipline: &mut Discipline,
    outgoing: &Wire,
    request: u32,
    argument: &mut dyn Argument,
    context: &mut Context,
) -> io::Result<()> {
    let mut bytes = [0; Termios::LENGTH + 8];
    argument.read(&mut bytes[..Termios::LENGTH + if request >= TCSETS2 { 8 } else { 0 }])?;
    if ![TCSETS, TCSETS2].contains(&request) {
        drain(outgoing, context)?;
    }
    if [TCSETSF, TCSETSF2].contains(&request) {
        discipline.clear();
    }
    if request >= TCSETS2 {
        discipline.other_baud = u32_at(&bytes, Termios::LENGTH + 4);
    }
    discipline.set(Termios::from_bytes(&std::array::from_fn(|index| bytes[index])));
    Ok(())
}
