use crate::Result;
use crate::forward::forward;
use crate::fpga::Input;

/// The Achro-EM's eight DIP switches. They are pulled up: a switch that is on reads as 0, and a kit at rest as 0xFF.
///
/// ```
/// # let kit = achro_devices::mock::MockKit::achro_em();
/// # let mut board = achro_devices::Board::detect(kit.backend())?;
/// let mut dip = board.dip_switches()?;
/// kit.set_dip(0b1111_1010);
/// assert_eq!((dip.read()?, dip.switched_on()?), (0b1111_1010, 0b0000_0101));
/// # Ok::<(), achro_devices::Error>(())
/// ```
pub trait DipSwitches: Send {
    /// The driver's byte. Switch 1 is bit 0, and a bit is 0 where its switch is on.
    fn read(&mut self) -> Result<u8>;

    /// A mask with a 1 for each switch that is on. Switch 1 is bit 0.
    fn switched_on(&mut self) -> Result<u8> {
        Ok(!self.read()?)
    }
}

forward!(DipSwitches {
    fn read(self: &mut Self) -> Result<u8>;
    fn switched_on(self: &mut Self) -> Result<u8>;
});

pub(crate) struct FpgaDip(pub Input<1>);

impl DipSwitches for FpgaDip {
    fn read(&mut self) -> Result<u8> {
        Ok(self.0.read()?[0])
    }
}

#[cfg(feature = "embedded-hal")]
impl crate::pins::SwitchPin {
    /// A pin for each of the eight DIP switches, from switch 1 on. They are pulled up, so low is on.
    pub fn split_dip(mut dip: impl DipSwitches + 'static) -> Vec<Self> {
        Self::row(8, move |index| Ok(dip.read()? >> index & 1 == 1))
    }
}
