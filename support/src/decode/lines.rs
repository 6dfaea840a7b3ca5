//! Lines from a pipe or a terminal, each handed over as soon as it is complete.

use std::io::{self, BufRead};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::NOT_TEXT;
use super::legacy::drawn_text;

#[derive(Debug)]
pub struct Lines<R> {
    reader: R,
    limit: usize,
    /// None if each line's is guessed.
    encoding: Option<&'static Encoding>,
    is_first: bool,
    after_return: bool,
}

impl<R: BufRead> Lines<R> {
    /// Decodes as [`decode_drawing`](super::decode_drawing) does. A line over `limit` is an error of kind
    /// `InvalidData`; the next read goes on after the limit.
    pub fn new(reader: R, limit: usize) -> Self {
        Self { reader, limit, encoding: None, is_first: true, after_return: false }
    }

    /// Decodes as [`decode_lossy`](super::decode_lossy) does.
    pub fn unicode(reader: R, limit: usize) -> Self {
        Self { encoding: Some(UTF_8), ..Self::new(reader, limit) }
    }

    fn read_line(&mut self) -> io::Result<Option<String>> {
        let is_first = std::mem::take(&mut self.is_first);
        if is_first && let Some((marked, _)) = Encoding::for_bom(self.reader.fill_buf()?) {
            self.encoding = Some(marked);
        }
        let Some(bytes) = self.read_bytes()? else { return Ok(None) };
        let line = self.encoding.map_or_else(|| drawn_text(&bytes), |encoding| encoding.decode(&bytes).0);
        if is_first && line.contains('\0') {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, NOT_TEXT));
        }
        Ok(Some(line.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}').to_owned()))
    }

    /// Up to the next line end of any kind.
    fn read_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        let width = if [Some(UTF_16LE), Some(UTF_16BE)].contains(&self.encoding) { 2 } else { 1 };
        let mut line = Vec::new();
        loop {
            let mut pair = [0; 2];
            match self.reader.read_exact(&mut pair[..width]) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    return Ok((!line.is_empty()).then_some(line));
                }
                result => result?,
            }
            let unit =
                if self.encoding == Some(UTF_16BE) { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
            match (unit, std::mem::replace(&mut self.after_return, unit == 0x0D)) {
                (0x0A, true) => {}
                (0x0A | 0x0D, _) => return Ok(Some(line)),
                _ if line.len() == self.limit * width => {
                    let message = format!("a line is over the limit of {} characters", self.limit);
                    return Err(io::Error::new(io::ErrorKind::InvalidData, message));
                }
                _ => line.extend(&pair[..width]),
            }
        }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_line().transpose()
    }
}
