//! The framebuffer driver.

use std::io;
use std::time::Duration;

use crate::Device;
use crate::backend::abi::{self, fix, put_u32, var};
use crate::draw::Size;
use crate::mock::Severity;
use crate::mock::driver::{Argument, Context, Display, Driver, File, Mapping, Node, SharedMemory, errno};
use crate::screen::format::{Channel, PixelFormat};

const MAJOR: u32 = 29;
const FBIOPUT_VSCREENINFO: u32 = 0x4601;
const FB_VISUAL_TRUECOLOR: u32 = 2;
const GREY: u8 = 0x5A;
const FRAME: Duration = Duration::from_micros(15_400);
const MEMORY_PAGE: usize = 4096;

#[derive(Clone)]
pub struct Mode {
    pub id: &'static str,
    pub size: Size,
    /// For each pixel.
    pub bytes: usize,
    pub red_first: bool,
    pub pages: usize,
    /// Whether, at 32 bits a pixel, each page starts at a multiple of 4096 bytes.
    pub aligns_pages: bool,
    /// Unused bytes after each line.
    pub padding: usize,
    /// Whether `FBIOPUT_VSCREENINFO` can choose the bits for each pixel.
    pub can_change_depth: bool,
}

impl Mode {
    pub fn simple(size: Size) -> Self {
        let (red_first, aligns_pages, can_change_depth) = Default::default();
        Self { id: "simple", size, bytes: 4, red_first, pages: 1, aligns_pages, padding: 0, can_change_depth }
    }

    fn stride(&self) -> usize {
        self.size.width as usize * self.bytes + self.padding
    }

    fn page_length(&self) -> usize {
        self.stride() * self.size.height as usize
    }

    fn page_start(&self, page: usize) -> usize {
        let alignment = if self.aligns_pages && self.bytes == 4 { MEMORY_PAGE } else { 1 };
        page * self.page_length().next_multiple_of(alignment)
    }

    fn format(&self) -> PixelFormat {
        let channels = if self.bytes == 2 { [(11, 5), (5, 6), (0, 5)] } else { [(16, 8), (8, 8), (0, 8)] };
        let mut channels = channels.map(|(offset, length)| Channel { offset, length });
        if self.red_first {
            channels.reverse();
        }
        PixelFormat { bytes: self.bytes, channels }
    }
}

pub struct Framebuffer {
    mode: Mode,
    page: usize,
    memory: SharedMemory,
    /// The length that the driver reports. It leaves out the gaps between pages.
    length: usize,
}

impl Framebuffer {
    pub fn new(mode: Mode) -> Self {
        let memory = SharedMemory::new(mode.page_start(mode.pages), GREY);
        Self { page: 0, memory, length: mode.page_length() * mode.pages, mode }
    }

    pub fn simple(size: Size) -> Self {
        Self::new(Mode::simple(size))
    }

    /// Starts again, in another mode.
    pub fn rebuild(&mut self, change: impl FnOnce(&mut Mode)) {
        change(&mut self.mode);
        *self = Self::new(self.mode.clone());
    }

    pub fn top_line(&self) -> usize {
        self.page * self.mode.size.height as usize
    }

    pub fn visible(&self) -> Display {
        let (mode, memory) = (&self.mode, self.memory.clone());
        let start = mode.page_start(self.page);
        Display { memory, size: mode.size, start, stride: mode.stride(), format: mode.format() }
    }

    /// Rounds up to a whole page, as the GEC6818's driver does. Tells whether the page changed.
    pub fn pan(&mut self, line: usize) -> io::Result<bool> {
        let page = line.div_ceil(self.mode.size.height as usize);
        if page >= self.mode.pages {
            return Err(errno(libc::EINVAL));
        }
        Ok(std::mem::replace(&mut self.page, page) != page)
    }

    fn set_mode(&mut self, wanted: &[u8], context: &mut Context) -> io::Result<()> {
        if !self.mode.can_change_depth {
            let message = "FBIOPUT_VSCREENINFO on /dev/fb0: it can turn blending on, so leave the mode as it is";
            context.fault("mode", Severity::Harmless, message);
            return Ok(());
        }
        let bits = abi::u32_at(wanted, var::BITS_PER_PIXEL);
        let mode = Mode { bytes: bits as usize / 8, ..self.mode.clone() };
        if ![16, 24, 32].contains(&bits) || mode.page_length() * mode.pages > self.length {
            return Err(errno(libc::EINVAL));
        }
        self.mode = mode;
        context.log("ioctl", &[], format!("{bits} bits a pixel"));
        Ok(())
    }

    fn variable_info(&self) -> [u8; var::LENGTH] {
        let (Mode { size, pages, .. }, format) = (&self.mode, self.mode.format());
        let mut bytes = [0; var::LENGTH];
        let mut put = |offset, value| put_u32(&mut bytes, offset, value);
        put(var::WIDTH, size.width);
        put(var::HEIGHT, size.height);
        put(var::VIRTUAL_HEIGHT - 4, size.width);
        put(var::VIRTUAL_HEIGHT, size.height * *pages as u32);
        put(var::Y_OFFSET, self.top_line() as u32);
        put(var::BITS_PER_PIXEL, format.bytes as u32 * 8);
        let alpha = (format.bytes == 4).then_some(Channel { offset: 24, length: 8 });
        for (channel, offset) in format.channels.into_iter().chain(alpha).zip(var::CHANNELS) {
            put(offset, channel.offset);
            put(offset + 4, channel.length);
        }
        bytes
    }

    fn fixed_info(&self, word: usize) -> Vec<u8> {
        let mut bytes = vec![0; 56 + 3 * word];
        bytes[..self.mode.id.len()].copy_from_slice(self.mode.id.as_bytes());
        put_u32(&mut bytes, fix::memory_length(word), self.length as u32);
        put_u32(&mut bytes, fix::memory_length(word) + 12, FB_VISUAL_TRUECOLOR);
        bytes[fix::y_pan_step(word)] = (self.mode.pages > 1).into();
        put_u32(&mut bytes, fix::line_length(word), self.mode.stride() as u32);
        bytes
    }
}

impl Driver for Framebuffer {
    fn name(&self) -> &str {
        Device::Screen.name()
    }

    fn nodes(&self) -> Vec<Node> {
        // The kernel gives a device no length, so its end is its start.
        vec![Node { length: Some(0), ..Node::character(crate::screen::PATH, MAJOR, 0) }]
    }

    fn plain_memory(&self) -> Option<SharedMemory> {
        Some(self.memory.clone())
    }

    fn read(&mut self, file: &mut File, bytes: &mut [u8], _: &mut Context) -> io::Result<usize> {
        let range = file.advance(bytes.len(), self.length);
        self.memory.read(range.start, &mut bytes[..range.len()]);
        Ok(range.len())
    }

    fn write(&mut self, file: &mut File, bytes: &[u8], _: &mut Context) -> io::Result<usize> {
        let range = file.advance(bytes.len(), self.length);
        self.memory.write(range.start, &bytes[..range.len()]);
        if range.is_empty() && !bytes.is_empty() { Err(errno(libc::ENOSPC)) } else { Ok(range.len()) }
    }

    fn ioctl(
        &mut self,
        file: &mut File,
        request: u32,
        argument: &mut dyn Argument,
        context: &mut Context,
    ) -> io::Result<usize> {
        let mut wanted = [0; var::LENGTH];
        match request {
            abi::FBIOGET_VSCREENINFO => argument.write(&self.variable_info())?,
            abi::FBIOGET_FSCREENINFO => argument.write(&self.fixed_info(file.word_size))?,
            FBIOPUT_VSCREENINFO => {
                argument.read(&mut wanted)?;
                self.set_mode(&wanted, context)?;
                argument.write(&self.variable_info())?;
            }
            abi::FBIOPAN_DISPLAY => {
                argument.read(&mut wanted)?;
                if self.pan(abi::u32_at(&wanted, var::Y_OFFSET) as usize)? {
                    context.log("flip", &[], format!("page at line {}", self.top_line()));
                    let into_frame = context.now().as_nanos() % FRAME.as_nanos();
                    context.delay(FRAME - Duration::from_nanos(into_frame as u64));
                }
            }
            // The real driver reports success for anything, FBIO_WAITFORVSYNC included.
            _ => {}
        }
        Ok(0)
    }

    fn map(&mut self, _: &File, offset: u64, length: usize, _: &mut Context) -> io::Result<Mapping> {
        if offset.saturating_add(length as u64) > self.length.next_multiple_of(MEMORY_PAGE) as u64 {
            return Err(errno(libc::EINVAL));
        }
        Ok(Mapping { memory: self.memory.clone(), offset: offset as usize })
    }

    fn display(&self) -> Option<Display> {
        Some(self.visible())
    }
}
