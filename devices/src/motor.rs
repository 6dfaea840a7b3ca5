use crate::Result;
use crate::forward::forward;
use crate::fpga::Output;

/// Which way the motor turns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rotation {
    /// The driver's direction 0.
    Left,
    /// The driver's direction 1.
    Right,
}

/// The Achro-EM's step motor. It stops when this handle is dropped; see also
/// [`Board::stop_on_exit`](crate::Board::stop_on_exit).
///
/// ```
/// # let kit = achro_devices::mock::MockKit::achro_em();
/// # let mut board = achro_devices::Board::detect(kit.backend())?;
/// let mut motor = board.step_motor()?;
/// motor.run(achro_devices::Rotation::Right, 10)?;
/// assert_eq!(kit.motor(), [1, 1, 10]);
/// drop(motor);
/// assert_eq!(kit.motor(), [0, 0, 0]);
/// # Ok::<(), achro_devices::Error>(())
/// ```
pub trait StepMotor: Send {
    /// Starts turning. `speed` is the driver's: 0 is the fastest, and 255 the slowest.
    fn run(&mut self, rotation: Rotation, speed: u8) -> Result<()>;

    /// Stops turning.
    fn stop(&mut self) -> Result<()>;
}

forward!(StepMotor {
    fn run(self: &mut Self, rotation: Rotation, speed: u8) -> Result<()>;
    fn stop(self: &mut Self) -> Result<()>;
});

pub(crate) struct FpgaMotor(pub Output);

impl StepMotor for FpgaMotor {
    fn run(&mut self, rotation: Rotation, speed: u8) -> Result<()> {
        self.0.write(&[1, u8::from(rotation == Rotation::Right), speed])
    }

    fn stop(&mut self) -> Result<()> {
        self.0.write(&[0; 3])
    }
}
