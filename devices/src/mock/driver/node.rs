//! A device's files.

/// A file in `/dev` or `/sys`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// Its full path.
    pub path: String,
    /// The major and minor number of a character device. A file in `/sys` has none.
    pub numbers: Option<(u32, u32)>,
    /// Where `lseek` finds the end. A file without a length cannot seek.
    pub length: Option<usize>,
    /// How many bytes each call moves over the FPGA bus, whatever length the program gives.
    pub register_count: Option<usize>,
    /// Its driver's name in `/proc/devices`, if that is a module that must be loaded.
    pub module: Option<&'static str>,
    /// Whether a second `open` gives EBUSY.
    pub is_exclusive: bool,
    /// Whether a failure unplugs the device: the node goes, and open files give ENODEV.
    pub is_removable: bool,
    /// Whether each open file has its own queue of events, so that input is lost while none is open.
    pub has_queue: bool,
}

impl Node {
    /// A character device, such as `/dev/beep`.
    pub fn character(path: impl Into<String>, major: u32, minor: u32) -> Self {
        Self { numbers: Some((major, minor)), length: None, ..Self::attribute(path) }
    }

    /// The node of a serial port such as `ttySAC1`.
    pub fn serial_port(name: &str) -> Self {
        let number: u8 = name.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
        Self::character(format!("/dev/{name}"), 204, 64 + u32::from(number))
    }

    /// A file in `/sys`. Like the kernel's, it claims the length of a page.
    pub fn attribute(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            numbers: None,
            length: Some(4096),
            register_count: None,
            module: None,
            is_exclusive: false,
            is_removable: false,
            has_queue: false,
        }
    }
}

/// One `open` of a node.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct File {
    /// No other file on the kit has it.
    pub id: i32,
    /// The node's place in [`Driver::nodes`](super::Driver::nodes).
    pub node: usize,
    /// The offset that `lseek` sets.
    pub position: usize,
    /// The size of the caller's `long`, on which the layout of some structures depends.
    pub word_size: usize,
    /// Under `exec`, the id of the thread that last wrote to it.
    pub writer: Option<u32>,
    /// Under `exec`, what follows the buffer of a write that is shorter than the node's registers.
    pub(in crate::mock) beyond: Vec<u8>,
    /// Whether a call that cannot go on fails with EAGAIN.
    pub is_nonblocking: bool,
    /// A driver sets this if the present call waits even then.
    pub must_wait: bool,
    /// Whether its input events bear the kit's time, and not the date.
    pub(in crate::mock) has_monotonic_times: bool,
}

impl File {
    pub(in crate::mock) fn new(id: i32, node: usize, word_size: usize) -> Self {
        Self {
            id,
            node,
            position: 0,
            word_size,
            writer: None,
            beyond: Vec::new(),
            is_nonblocking: false,
            must_wait: false,
            has_monotonic_times: false,
        }
    }

    /// Moves the position over up to `wanted` bytes of a file of `length` bytes, and gives their range.
    pub fn advance(&mut self, wanted: usize, length: usize) -> std::ops::Range<usize> {
        let start = self.position.min(length);
        let count = wanted.min(length - start);
        self.position += count;
        start..start + count
    }
}
