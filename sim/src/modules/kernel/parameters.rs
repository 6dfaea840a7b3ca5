//! The `NAME=VALUE` words of `insmod`.

use achro_support::printable;

use crate::modules::image::Image;
use crate::modules::memory::{Memory, Usage};

const SYMBOL: &str = "achro_parameter_";

/// Sets a parameter of the module at `base`. The error says what is wrong.
pub fn set(word: &str, image: &Image, base: u64, memory: &mut Memory) -> Result<(), String> {
    let (name, text) = word.split_once('=').unwrap_or((word, "1"));
    let Some(offset) = image.symbols.get(&format!("{SYMBOL}{}", name.replace('-', "_"))) else {
        let known: Vec<_> = image.symbols.keys().filter_map(|symbol| symbol.strip_prefix(SYMBOL)).collect();
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        return Err(printable(&format!("it has no parameter \"{name}\". It has {known}")));
    };
    let [kind, address, size, most, count] =
        [0, 1, 2, 3, 4].map(|member| memory.member(base.wrapping_add(*offset), member));
    let kind = memory.text(kind);
    let wrong = || printable(&format!("\"{text}\" does not fit the parameter {name}, whose type is {kind}"));
    let values: Vec<_> = if most > 1 { text.split(',').collect() } else { vec![text] };
    if values.len() as u64 > most {
        return Err(wrong());
    }
    memory.set_number(count, 4, values.len() as u64);
    for (index, value) in (0..).zip(values) {
        let (address, with_nul) = (address.wrapping_add(size.wrapping_mul(index)), [value.as_bytes(), &[0]].concat());
        match kind.as_str() {
            "string" if with_nul.len() as u64 > size => return Err(wrong()),
            "string" => memory.write(address, &with_nul),
            "charp" => {
                let copy = memory.allocate(with_nul.len() as u64, Usage::Object, 0).ok_or_else(wrong)?;
                memory.write(copy, &with_nul);
                memory.set_member(address, 0, copy);
            }
            _ => memory.set_number(address, size, number(&kind, value).ok_or_else(wrong)? as u64),
        }
    }
    Ok(())
}

fn number(kind: &str, text: &str) -> Option<i64> {
    let range = match kind {
        "bool" | "invbool" => {
            let index = "0nN1yY".find(text.chars().next()?)?;
            return Some(((index >= 3) == (kind == "bool")).into());
        }
        "byte" => 0..=0xFF,
        "short" => i16::MIN.into()..=i16::MAX.into(),
        "ushort" => 0..=0xFFFF,
        "int" | "long" => i32::MIN.into()..=i32::MAX.into(),
        _ => 0..=i64::from(u32::MAX),
    };
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', _, ..] => (8, digits),
        _ => (10, digits),
    };
    Some(sign * i64::from(u32::from_str_radix(digits, radix).ok()?)).filter(|number| range.contains(number))
}
