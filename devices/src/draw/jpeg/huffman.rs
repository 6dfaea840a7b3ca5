//! Huffman tables.

use super::input::Input;

pub struct Huffman {
    /// For each value of the next 8 bits, the length of the code and its symbol. A longer code has length 0.
    short_codes: [(u8, u8); 256],
    /// How many codes there are of each length, from 1 to 16.
    counts: [u8; 16],
    symbols: Vec<u8>,
}

impl Huffman {
    /// `None` if there are more codes of some length than can exist.
    pub fn new(counts: [u8; 16], symbols: Vec<u8>) -> Option<Self> {
        let mut short_codes = [(0, 0); 256];
        let (mut next, mut unused) = (0, symbols.iter());
        for (length, &count) in (1..=8).zip(&counts) {
            for &symbol in unused.by_ref().take(count.into()) {
                let end = next + (256 >> length);
                short_codes.get_mut(next..end)?.fill((length, symbol));
                next = end;
            }
        }
        Some(Self { short_codes, counts, symbols })
    }

    /// One of the standard's example tables. Webcams use them, and leave them out of their files.
    pub fn standard(is_ac: bool, is_chroma: bool) -> Option<Self> {
        let (counts, first): (_, &[u8]) = match (is_ac, is_chroma) {
            (false, false) => ([0, 1, 5, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0], &[]),
            (false, true) => ([0, 3, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0], &[]),
            (true, false) => (
                [0, 2, 1, 3, 3, 2, 4, 3, 5, 5, 4, 4, 0, 0, 1, 125],
                b"\x01\x02\x03\x00\x04\x11\x05\x12\x21\x31\x41\x06\x13\x51\x61\x07\x22\x71\x14\x32\x81\x91\xA1\x08\
                  \x23\x42\xB1\xC1\x15\x52\xD1\xF0\x24\x33\x62\x72\x82",
            ),
            (true, true) => (
                [0, 2, 1, 2, 4, 4, 3, 4, 7, 5, 4, 4, 0, 1, 2, 119],
                b"\x00\x01\x02\x03\x11\x04\x05\x21\x31\x06\x12\x41\x51\x07\x61\x71\x13\x22\x32\x81\x08\x14\x42\x91\
                  \xA1\xB1\xC1\x09\x23\x33\x52\xF0\x15\x62\x72\xD1\x0A\x16\x24\x34\xE1\x25\xF1",
            ),
        };
        // The other symbols follow in order.
        let is_valid = |symbol: u8| if is_ac { matches!(symbol & 15, 1..=10) } else { symbol <= 11 };
        let mut symbols = first.to_vec();
        symbols.extend((0..=255).filter(|&symbol| is_valid(symbol) && !first.contains(&symbol)));
        Self::new(counts, symbols)
    }

    pub fn read(&self, input: &mut Input) -> u32 {
        let bits = input.peek() as usize;
        let (length, symbol) = self.short_codes[bits >> 8];
        if length > 0 {
            input.skip(length.into());
            return symbol.into();
        }
        // The codes of one length are consecutive numbers.
        let (mut first_code, mut first_symbol) = (0, 0);
        for (length, &count) in (1..).zip(&self.counts) {
            let (place, count) = ((bits >> (16 - length)) - first_code, usize::from(count));
            if place < count {
                input.skip(length);
                return self.symbols[first_symbol + place].into();
            }
            (first_code, first_symbol) = ((first_code + count) << 1, first_symbol + count);
        }
        input.is_invalid = true;
        0
    }
}
