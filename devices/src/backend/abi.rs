//! Numbers and layouts from the kernel's headers, shared by the adapters and the driver models.

pub const FBIOGET_VSCREENINFO: u32 = 0x4600;
pub const FBIOGET_FSCREENINFO: u32 = 0x4602;
pub const FBIOPAN_DISPLAY: u32 = 0x4606;

/// Byte offsets in `fb_var_screeninfo`, which is all 32-bit fields.
pub mod var {
    pub const LENGTH: usize = 160;
    pub const WIDTH: usize = 0;
    pub const HEIGHT: usize = 4;
    pub const VIRTUAL_HEIGHT: usize = 12;
    pub const X_OFFSET: usize = 16;
    pub const Y_OFFSET: usize = 20;
    pub const BITS_PER_PIXEL: usize = 24;
    /// Red, green, blue and alpha; each is a bit offset, then a length.
    pub const CHANNELS: [usize; 4] = [32, 44, 56, 68];
}

/// Byte offsets in `fb_fix_screeninfo`, after its 16-byte id and an address of one word.
pub mod fix {
    pub const LONGEST: usize = 80;

    pub const fn memory_length(word: usize) -> usize {
        16 + word
    }
    pub const fn y_pan_step(word: usize) -> usize {
        34 + word
    }
    pub const fn line_length(word: usize) -> usize {
        40 + word
    }
}

pub const KDSETMODE: u32 = 0x4B3A;
pub const KD_TEXT: usize = 0;
pub const KD_GRAPHICS: usize = 1;

pub const BEEP_ON: u32 = 0;
pub const BEEP_OFF: u32 = 1;

/// `_IO(letter, number)`.
pub const fn io(letter: u8, number: u8) -> u32 {
    (letter as u32) << 8 | number as u32
}

/// `_IOW(letter, number, TYPE)`, for a type of `length` bytes.
pub const fn iow(letter: u8, number: u8, length: usize) -> u32 {
    1 << 30 | (length as u32) << 16 | io(letter, number)
}

/// The requests of the Open Sound System that the speaker makes.
#[cfg(feature = "sound")]
pub mod oss {
    pub const RESET: u32 = 0x5000;
    pub const SPEED: u32 = 0xC004_5002;
    pub const SETFMT: u32 = 0xC004_5005;
    pub const CHANNELS: u32 = 0xC004_5006;
    pub const SETFRAGMENT: u32 = 0xC004_500A;
    pub const GETOSPACE: u32 = 0x8010_500C;
    pub const GETODELAY: u32 = 0x8004_5017;
}

pub const EV_SYN: u16 = 0;
pub const EV_KEY: u16 = 1;
pub const EV_REL: u16 = 2;
pub const EV_ABS: u16 = 3;
pub const SYN_REPORT: u16 = 0;
pub const SYN_MT_REPORT: u16 = 2;
pub const SYN_DROPPED: u16 = 3;
pub const BTN_LEFT: u16 = 0x110;
pub const BTN_RIGHT: u16 = 0x111;
pub const BTN_TOUCH: u16 = 0x14A;
pub const BTN_TOOL_FINGER: u16 = 0x145;
pub const REL_X: u16 = 0;
pub const REL_Y: u16 = 1;
pub const ABS_X: u16 = 0;
pub const ABS_Y: u16 = 1;
pub const ABS_MT_SLOT: u16 = 0x2F;
pub const ABS_MT_TOUCH_MAJOR: u16 = 0x30;
pub const ABS_MT_POSITION_X: u16 = 0x35;
pub const ABS_MT_POSITION_Y: u16 = 0x36;
pub const ABS_MT_TRACKING_ID: u16 = 0x39;
pub const INPUT_PROP_DIRECT: u16 = 1;

/// The numbers of evdev's read requests; `BITS` takes an event type added to it, and `ABS` an axis.
pub mod evioc {
    pub const NAME: u16 = 0x06;
    pub const PROPERTIES: u16 = 0x09;
    pub const MT_SLOTS: u16 = 0x0A;
    pub const KEYS: u16 = 0x18;
    pub const BITS: u16 = 0x20;
    pub const ABS: u16 = 0x40;

    /// `_IOR('E', number, length)`.
    pub const fn read(number: u16, length: usize) -> u32 {
        2 << 30 | (length as u32) << 16 | (b'E' as u32) << 8 | number as u32
    }
}

/// `struct input_event` is two words of time and eight bytes, whatever the C library's `time_t`.
pub const fn event_length(word: usize) -> usize {
    2 * word + 8
}

pub fn u32_at(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|i| bytes[offset + i]))
}

pub fn u16_at(bytes: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([bytes[offset], bytes[offset + 1]])
}

pub fn put_u32(bytes: &mut [u8], offset: usize, value: u32) {
    bytes[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
}

pub fn has_bit(bits: &[u8], number: u16) -> bool {
    bits.get(usize::from(number / 8)).is_some_and(|byte| byte >> (number % 8) & 1 == 1)
}
