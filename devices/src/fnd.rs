use crate::forward::forward;
use crate::fpga::Output;
use crate::{Error, Result};

/// The Achro-EM's four-digit display. It has no blank digit, so numbers get leading zeros.
///
/// ```
/// # let kit = achro_devices::mock::MockKit::achro_em();
/// # let mut board = achro_devices::Board::detect(kit.backend())?;
/// board.fnd()?.show(42)?;
/// assert_eq!(kit.fnd(), "0042");
/// # Ok::<(), achro_devices::Error>(())
/// ```
pub trait Fnd: Send {
    /// Shows a number from 0 to 9999. A larger one is an error.
    fn show(&mut self, number: u32) -> Result<()>;
}

forward!(Fnd {
    fn show(self: &mut Self, number: u32) -> Result<()>;
});

pub(crate) struct FpgaFnd(pub Output);

impl Fnd for FpgaFnd {
    fn show(&mut self, number: u32) -> Result<()> {
        if number > 9999 {
            return Err(Error::invalid(format!("The FND cannot show {number}. Give a number from 0 to 9999.")));
        }
        self.0.write(&[1000, 100, 10, 1].map(|place| (number / place % 10) as u8))
    }
}
