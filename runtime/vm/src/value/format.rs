//! Values as text: the `(string)` casts, and the variants that the list functions use.

use lslvm_compiler::{Rotation, Value, Vector};

use super::{Item, Str, StrBuilder};
use crate::allowance::{Allowance, TooLarge};

/// Decimals of a float, and of a vector's or rotation's components inside a list.
const DECIMALS: usize = 6;
/// Decimals of a vector's or rotation's components in a cast.
const COMPONENT_DECIMALS: usize = 5;
/// Room for most floats, with a separator.
const FLOAT_BYTES: usize = 12;
/// Text that joins more than this grows as it is written, since it may be refused half-way.
const MOST_RESERVED_BYTES: usize = 4096;

pub(super) const POWERS_OF_TEN: [u64; 14] = {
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
    let mut text = StrBuilder::with_capacity(0);
    for (index, item) in Item::all(values).iter().enumerate() {
        text.push(if index > 0 { ", " } else { "" });
        push_item(&mut text, item, Style::Dump);
    }
    text.as_str().into()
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
    written(FLOAT_BYTES, |text| push_float::<DECIMALS>(text, value, Style::Cast))
}

/// `(string)` of a vector.
pub fn vector(value: Vector) -> Str {
    cast_components(&value.0)
}

/// `(string)` of a rotation.
pub fn rotation(value: Rotation) -> Str {
    cast_components(&value.0)
}

/// `(string)` of a list: its items with nothing between them.
pub fn list(allowance: &Allowance, items: &[Item]) -> Result<Str, TooLarge> {
    join(allowance, items, "", Style::Cast)
}

/// One item as `(string)` of its list shows it. Text is shared, not copied.
#[inline]
pub fn item(item: &Item) -> Str {
    match item {
        Item::String(text) | Item::Key(text) => text.clone(),
        Item::Integer(value) => integer(*value),
        _ => written(likely_length(item), |text| push_item(text, item, Style::Cast)),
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
    let mut joined = builder_for(items, separator.len());
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            joined.push(separator);
        }
        push_item(&mut joined, item, style);
        allowance.allow_text(joined.len())?;
    }
    Ok(joined.finish())
}

/// A builder that is likely to have room for `items`, each with `extra` bytes beside it.
#[inline]
pub fn builder_for(items: &[Item], extra: usize) -> StrBuilder {
    let bytes: u64 = items.iter().map(|item| (likely_length(item) + extra) as u64).sum();
    StrBuilder::with_capacity(bytes.min(MOST_RESERVED_BYTES as u64) as usize)
}

#[inline]
fn likely_length(item: &Item) -> usize {
    match item {
        Item::String(text) | Item::Key(text) => text.len(),
        Item::Integer(_) => FLOAT_BYTES / 2,
        Item::Float(_) => FLOAT_BYTES,
        Item::Vector(_) | Item::Rotation(_) => 4 * FLOAT_BYTES,
    }
}

#[inline(always)]
fn written(capacity: usize, write: impl FnOnce(&mut StrBuilder)) -> Str {
    let mut text = StrBuilder::with_capacity(capacity);
    write(&mut text);
    text.finish()
}

fn cast_components(components: &[f32]) -> Str {
    written(components.len() * FLOAT_BYTES, |text| {
        push_components::<COMPONENT_DECIMALS>(text, components, Style::Cast)
    })
}

/// Appends the text of one item.
#[inline(always)]
pub fn push_item(text: &mut StrBuilder, item: &Item, style: Style) {
    match item {
        Item::String(own) | Item::Key(own) => text.push(own),
        Item::Integer(value) => push_integer(text, *value),
        Item::Float(value) => push_float::<DECIMALS>(text, *value, style),
        Item::Vector(value) => push_components::<DECIMALS>(text, &value.0, style),
        Item::Rotation(value) => push_components::<DECIMALS>(text, &value.0, style),
    }
}

fn push_integer(text: &mut StrBuilder, value: i32) {
    match value {
        0..10 => text.push_ascii([b'0' + value as u8]),
        _ => text.push(itoa::Buffer::new().format(value)),
    }
}

fn push_components<const PLACES: usize>(text: &mut StrBuilder, components: &[f32], style: Style) {
    text.push_ascii(*b"<");
    for (index, &component) in components.iter().enumerate() {
        if index > 0 {
            text.push_ascii(*b", ");
        }
        push_float::<PLACES>(text, component, style);
    }
    text.push_ascii(*b">");
}

fn push_float<const PLACES: usize>(text: &mut StrBuilder, value: f32, style: Style) {
    let exact = style == Style::Exact;
    let size = f64::from(value.abs());
    if size >= 1e7 || value.is_nan() {
        return push_unusual_float::<PLACES>(text, value, exact);
    }
    let one = POWERS_OF_TEN[PLACES];
    let units = if exact {
        (size * one as f64).round_ties_even() as u64
    } else {
        round_twice(size, PLACES)
    };
    let signed = match style {
        // A negative number that rounds to zero loses its sign, yet -0.0 keeps it.
        Style::Cast => units != 0 || size == 0.0,
        Style::Dump => units != 0,
        Style::Exact => true,
    };
    if signed && value.is_sign_negative() {
        text.push_ascii(*b"-");
    }
    push_integer(text, (units / one) as i32);
    push_fraction::<PLACES>(text, (units % one) as u32);
}

/// Writes a NaN, or a size of eight digits or more, which as an `f32` is whole or infinite.
#[cold]
fn push_unusual_float<const PLACES: usize>(text: &mut StrBuilder, value: f32, exact: bool) {
    if value.is_nan() {
        return text.push(if exact { "nan" } else { "NaN" });
    }
    text.push(if value < 0.0 { "-" } else { "" });
    if value.is_infinite() {
        return text.push(if exact { "inf" } else { "Infinity" });
    }
    let mut whole = value.abs() as u128;
    if !exact {
        let step = 10_u128.pow(whole.ilog10() - 6);
        whole = (whole / step + u128::from(whole % step >= step / 2)) * step;
    }
    text.push(itoa::Buffer::new().format(whole));
    push_fraction::<PLACES>(text, 0);
}

#[inline(always)]
fn push_fraction<const PLACES: usize>(text: &mut StrBuilder, mut units: u32) {
    let mut digits = [0; PLACES];
    for digit in digits.iter_mut().rev() {
        *digit = b'0' + (units % 10) as u8;
        units /= 10;
    }
    text.push_ascii(*b".");
    text.push_ascii(digits);
}

/// Rounds a size below 1e7 to seven significant digits and then to `decimals`, halves going up
/// both times. The result counts units of the last decimal.
#[inline(always)]
fn round_twice(size: f64, decimals: usize) -> u64 {
    if size == 0.0 {
        return 0;
    }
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
