use std::{fmt, io};

#[cfg(feature = "command")]
use achro_support::failure::Failure;

/// The result of a call to a device.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Its text names the device, the cause and the remedy.
///
/// An [`io::Error`] converts to it, so `?` works on files and on devices in one function.
pub struct Error {
    kind: ErrorKind,
    message: String,
    cause: Option<io::Error>,
}

/// The kinds of [`Error`], for programs that react to them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No kit was found.
    NoBoard,
    /// This kind of board has no such device.
    NotOnBoard,
    /// The device's kernel module is not loaded.
    DriverNotLoaded,
    /// The device's file is missing.
    NodeMissing,
    /// The device's file leads to another driver, or to none.
    WrongMajor,
    /// This user may not open the device.
    NoPermission,
    /// The device is already open.
    Busy,
    /// A value or a file given by the caller is wrong.
    InvalidInput,
    /// The driver works in a way that this library does not support.
    Unsupported,
    /// A module or a camera is silent, or sends nothing that can be used.
    NoAnswer,
    /// A call to the driver, or another system call, failed.
    Io,
}

impl Error {
    /// An error for a device of your own.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), cause: None }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    /// A call that failed on a device that had opened well.
    pub(crate) fn io(path: &str, cause: io::Error) -> Self {
        let message = format!("{path} does not answer: {cause}. Check the kit's power and cables; run `achro detect`.");
        Self::new(ErrorKind::Io, message).caused_by(cause)
    }

    pub(crate) fn caused_by(self, cause: io::Error) -> Self {
        Self { cause: Some(cause), ..self }
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// For a node that its driver makes by itself.
    pub(crate) fn missing_means_no_driver(self) -> Self {
        if self.kind == ErrorKind::NodeMissing { self.of_kind(ErrorKind::DriverNotLoaded) } else { self }
    }

    /// The same failed call, with its own problem and remedy.
    pub(crate) fn reworded(self, problem: &str, remedy: &str) -> Self {
        let cause = self.cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
        Self { message: format!("{problem}{cause}. {remedy}"), ..self }
    }

    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn errno(&self) -> Option<i32> {
        self.cause.as_ref()?.raw_os_error()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

// A `main` that returns an error prints this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::new(ErrorKind::Io, cause.to_string()).caused_by(cause)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.as_ref().map(|cause| cause as _)
    }
}

#[cfg(feature = "command")]
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        if error.kind() == ErrorKind::InvalidInput { Self::usage(error) } else { Self::runtime(error) }
    }
}

#[cfg(feature = "command")]
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::new(if failure.status == 2 { ErrorKind::InvalidInput } else { ErrorKind::Io }, failure.message)
    }
}
