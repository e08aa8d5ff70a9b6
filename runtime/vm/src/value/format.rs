//! Values as text: the `(string)` casts, and the variants that the list functions use.

use lslvm_compiler::{Rotation, Value, Vector};

use super::{Item, Str};
use crate::allowance::{Allowance, TooLarge};

/// Decimals of a float, and of a vector's or rotation's components inside a list.
const DECIMALS: usize = 6;
/// Decimals of a vector's or rotation's components in a cast.
const COMPONENT_DECIMALS: usize = 5;
/// Room for a rotation of four negative floats with 39 digits before the point.
const LONGEST_NUMERAL: usize = 200;

const POWERS_OF_TEN: [u64; 14] = {
    let mut powers = [1; 14];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// How floats are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Seven significant digits, `Infinity` and `NaN`.
    Cast,
    /// As a cast, but -0.0 loses its sign: `llDumpList2String`.
    Dump,
    /// C's `%f`, with every digit, `inf` and `nan`: `llList2CSV` and `llList2Json`.
    Exact,
}

/// Values as `llDumpList2String` joins them with a comma and a space.
pub fn csv(values: &[Value]) -> String {
    let mut text = String::new();
    for (index, item) in Item::all(values).iter().enumerate() {
        text += if index > 0 { ", " } else { "" };
        push_item(&mut text, item, Style::Dump);
    }
    text
}

/// `(string)` of any value.
pub fn cast_to_string(value: &Value) -> String {
    match *value {
        Value::Vector(components) => vector(components).to_string(),
        Value::Rotation(components) => rotation(components).to_string(),
        Value::List(ref values) => {
            Item::all(values).iter().map(|each| item(each).to_string()).collect()
        }
        _ => Item::all(std::slice::from_ref(value))
            .iter()
            .map(|each| item(each).to_string())
            .collect(),
    }
}

/// `(string)` of an integer.
#[inline]
pub fn integer(value: i32) -> Str {
    Str::from_ascii(itoa::Buffer::new().format(value))
}

/// `(string)` of a float.
pub fn float(value: f32) -> Str {
    Numeral::new().float(value, DECIMALS, Style::Cast).as_str().into()
}

/// `(string)` of a vector.
pub fn vector(value: Vector) -> Str {
    Numeral::new().components(&value.0, COMPONENT_DECIMALS, Style::Cast).as_str().into()
}

/// `(string)` of a rotation.
pub fn rotation(value: Rotation) -> Str {
    Numeral::new().components(&value.0, COMPONENT_DECIMALS, Style::Cast).as_str().into()
}

/// `(string)` of a list: its items with nothing between them.
pub fn list(allowance: &Allowance, items: &[Item]) -> Result<Str, TooLarge> {
    join(allowance, items, "", Style::Cast)
}

/// One item as `(string)` of its list shows it. Text is shared, not copied.
#[inline]
pub fn item(item: &Item) -> Str {
    match item.text() {
        Some(text) => text.clone(),
        None => Numeral::new().item(item, Style::Cast).into(),
    }
}

/// The items with `separator` between them.
pub fn join(
    allowance: &Allowance,
    items: &[Item],
    separator: &str,
    style: Style,
) -> Result<Str, TooLarge> {
    if let [Item::String(text) | Item::Key(text)] = items {
        return Ok(text.clone());
    }
    allowance.spend(items.len());
    let mut joined = String::with_capacity(items.len() * 8);
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            joined.push_str(separator);
        }
        push_item(&mut joined, item, style);
        allowance.allow_text(joined.len())?;
    }
    Ok(joined.into())
}

/// Appends the text of one item.
pub fn push_item(text: &mut String, item: &Item, style: Style) {
    match item {
        Item::String(own) | Item::Key(own) => text.push_str(own),
        Item::Integer(value) => text.push_str(itoa::Buffer::new().format(*value)),
        _ => text.push_str(Numeral::new().item(item, style)),
    }
}

/// The text of one number, vector or rotation, built on the stack.
struct Numeral {
    bytes: [u8; LONGEST_NUMERAL],
    length: usize,
}

impl Numeral {
    fn new() -> Self {
        Self { bytes: [0; LONGEST_NUMERAL], length: 0 }
    }

    fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length]).expect("numerals are ASCII")
    }

    #[inline]
    fn push(&mut self, text: &str) -> &mut Self {
        self.bytes[self.length..][..text.len()].copy_from_slice(text.as_bytes());
        self.length += text.len();
        self
    }

    fn item<'a>(&'a mut self, item: &'a Item, style: Style) -> &'a str {
        match item {
            Item::String(text) | Item::Key(text) => text,
            Item::Integer(value) => self.push(itoa::Buffer::new().format(*value)).as_str(),
            Item::Float(value) => self.float(*value, DECIMALS, style).as_str(),
            Item::Vector(value) => self.components(&value.0, DECIMALS, style).as_str(),
            Item::Rotation(value) => self.components(&value.0, DECIMALS, style).as_str(),
        }
    }

    fn components(&mut self, components: &[f32], decimals: usize, style: Style) -> &mut Self {
        let mut before = "<";
        for &component in components {
            self.push(before).float(component, decimals, style);
            before = ", ";
        }
        self.push(">")
    }

    fn float(&mut self, value: f32, decimals: usize, style: Style) -> &mut Self {
        let exact = style == Style::Exact;
        if value.is_nan() {
            return self.push(if exact { "nan" } else { "NaN" });
        }
        let size = f64::from(value.abs());
        if size >= 1e7 {
            return self.push(if value < 0.0 { "-" } else { "" }).large(size, decimals, exact);
        }
        let one = POWERS_OF_TEN[decimals];
        let units = if exact {
            (size * one as f64).round_ties_even() as u64
        } else {
            round_twice(size, decimals)
        };
        let signed = match style {
            // A negative number that rounds to zero loses its sign, yet -0.0 keeps it.
            Style::Cast => units != 0 || size == 0.0,
            Style::Dump => units != 0,
            Style::Exact => true,
        };
        if signed && value.is_sign_negative() {
            self.push("-");
        }
        self.push(itoa::Buffer::new().format(units / one)).fraction(units % one, decimals)
    }

    /// Writes a size of eight digits or more, which as an `f32` is whole or infinite.
    #[cold]
    fn large(&mut self, size: f64, decimals: usize, exact: bool) -> &mut Self {
        if size.is_infinite() {
            return self.push(if exact { "inf" } else { "Infinity" });
        }
        let mut whole = size as u128;
        if !exact {
            let step = 10_u128.pow(whole.ilog10() - 6);
            whole = (whole / step + u128::from(whole % step >= step / 2)) * step;
        }
        self.push(itoa::Buffer::new().format(whole)).fraction(0, decimals)
    }

    fn fraction(&mut self, mut digits: u64, decimals: usize) -> &mut Self {
        self.push(".");
        for byte in self.bytes[self.length..][..decimals].iter_mut().rev() {
            *byte = b'0' + (digits % 10) as u8;
            digits /= 10;
        }
        self.length += decimals;
        self
    }
}

/// Rounds a size below 1e7 to seven significant digits and then to `decimals`, halves going up
/// both times. The result counts units of the last decimal.
fn round_twice(size: f64, decimals: usize) -> u64 {
    // An `f32` times a power of ten up to 1e12 is exact in `f64`, so ties are seen as ties.
    let scaled = |shift: usize| size * POWERS_OF_TEN[shift] as f64;
    let Some(shift) = (0..POWERS_OF_TEN.len()).find(|&shift| scaled(shift) >= 1e6) else {
        return 0;
    };
    let digits = (scaled(shift) + 0.5) as u64;
    if shift <= decimals {
        return digits * POWERS_OF_TEN[decimals - shift];
    }
    let step = POWERS_OF_TEN[shift - decimals];
    (digits + step / 2) / step
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_read_as_on_the_grid() {
        let allowance = Allowance::new(1000);
        for (value, cast, dump, exact) in [
            (5e-7, "0.000001", "0.000001", "0.000000"),
            (-0.0, "-0.000000", "0.000000", "-0.000000"),
            (99999.99, "99999.990000", "99999.990000", "99999.992188"),
            (123456789.0, "123456800.000000", "123456800.000000", "123456792.000000"),
            (f32::INFINITY, "Infinity", "Infinity", "inf"),
            (-f32::NAN, "NaN", "NaN", "nan"),
        ] {
            let written = |style| join(&allowance, &[Item::Float(value)], "", style).unwrap();
            assert_eq!(float(value).as_str(), cast);
            assert_eq!(written(Style::Dump).as_str(), dump);
            assert_eq!(written(Style::Exact).as_str(), exact);
        }
        let small = Vector([1.0, -0.0000015, 123456.7]);
        assert_eq!(vector(small).as_str(), "<1.00000, 0.00000, 123456.70000>");
    }

    #[test]
    fn the_longest_rotation_fits() {
        let component = "-340282300000000000000000000000000000000.000000";
        let longest = item(&Item::Rotation(Rotation([f32::MIN; 4])));
        assert_eq!(longest.as_str(), format!("<{}>", [component; 4].join(", ")));
    }

    #[test]
    fn many_references_to_one_string_are_refused_early() {
        let items = vec![Item::String("x".repeat(600).into()); 10_000];
        assert_eq!(list(&Allowance::new(1000), &items), Err(TooLarge(1200)));
    }
}
