//! Telling what a piece of JSON is, and splitting a container one level deep.

use std::borrow::Cow;

use super::marks::Marks;
use super::{
    JSON_ARRAY, JSON_FALSE, JSON_INVALID, JSON_NULL, JSON_NUMBER, JSON_OBJECT, JSON_STRING,
    JSON_TRUE, trim,
};
use crate::allowance::Allowance;
use crate::value::parse::{split_digits, trim_end, trim_start};
use crate::value::{Item, scan};

const STEPS_PER_BYTE: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Invalid,
    Object,
    Array,
    Number,
    String,
    Null,
    True,
    False,
}

impl Kind {
    pub fn constant(self) -> &'static str {
        match self {
            Kind::Invalid => JSON_INVALID,
            Kind::Object => JSON_OBJECT,
            Kind::Array => JSON_ARRAY,
            Kind::Number => JSON_NUMBER,
            Kind::String => JSON_STRING,
            Kind::Null => JSON_NULL,
            Kind::True => JSON_TRUE,
            Kind::False => JSON_FALSE,
        }
    }
}

/// The unchecked text of one value, without white space around it. The default is invalid.
#[derive(Clone, Copy, Default)]
pub struct Value<'a>(&'a str);

/// The value that `path` leads to. Of equal keys, the last counts.
pub fn find<'a>(allowance: &Allowance, json: &'a str, path: &[Item]) -> Option<Value<'a>> {
    allowance.spend(json.len());
    path.iter().try_fold(Value::new(json), |container, step| {
        let mut found = None;
        if container.kind() == Kind::Object {
            let wanted = step.text()?.as_str();
            container.members(allowance, |key, value| {
                if key == wanted {
                    found = Some(value);
                }
            })?;
        } else {
            let (wanted, mut index) = (array_index(allowance, step)?, 0);
            container.elements(allowance, |element| {
                if index == wanted {
                    found = Some(element);
                }
                index += 1;
            })?;
        }
        found
    })
}

/// When reading, a string that starts with digits serves as an index too.
fn array_index(allowance: &Allowance, step: &Item) -> Option<usize> {
    if let Item::Integer(index) = *step {
        return usize::try_from(index).ok();
    }
    let text = step.text()?;
    allowance.spend(text.len());
    let text = trim_start(text);
    split_digits(text.strip_prefix('+').unwrap_or(text), 10).0.parse().ok()
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub fn new(text: &'a str) -> Self {
        Self(trim(text))
    }

    pub fn text(self) -> &'a str {
        self.0
    }

    #[inline]
    pub fn kind(self) -> Kind {
        match self.0.as_bytes() {
            [b'{', .., b'}'] => Kind::Object,
            [b'[', .., b']'] => Kind::Array,
            [b'"', .., b'"'] => Kind::String,
            b"null" => Kind::Null,
            b"true" => Kind::True,
            b"false" => Kind::False,
            _ if is_number(self.0) => Kind::Number,
            _ => Kind::Invalid,
        }
    }

    /// The text that a string stands for. `\u` is no escape: it reads as `u`.
    #[inline(always)]
    pub fn unquoted(self) -> Cow<'a, str> {
        let inside = self.inside();
        let has_escape = scan::offsets(inside, |block| block.any_of(*b"\\")).next().is_some();
        if has_escape { self.unescaped().into() } else { inside.into() }
    }

    #[inline(never)]
    fn unescaped(self) -> String {
        let mut characters = self.inside().chars();
        let unescaped = std::iter::from_fn(|| match characters.next()? {
            '\\' => Some(match characters.next().unwrap_or('\\') {
                'b' => '\u{8}',
                'f' => '\u{C}',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            }),
            plain => Some(plain),
        });
        let mut text = String::with_capacity(self.0.len());
        text.extend(unescaped);
        text
    }

    /// Visits an array's elements. Gives `None`, perhaps after some visits, for anything else.
    pub fn elements(self, allowance: &Allowance, mut visit: impl FnMut(Self)) -> Option<()> {
        self.entries(allowance, Kind::Array, |entry| {
            entry.key.is_none().then(|| visit(entry.value))
        })
    }

    /// Visits an object's members. Gives `None`, perhaps after some visits, for anything else.
    pub fn members(
        self,
        allowance: &Allowance,
        mut visit: impl FnMut(Cow<'a, str>, Self),
    ) -> Option<()> {
        self.entries(allowance, Kind::Object, |Entry { key, value, is_last, is_plain }| {
            let key = match key {
                Some(key) if matches!(key.0.as_bytes(), [b'"', .., b'"']) => {
                    if is_plain {
                        key.inside().into()
                    } else {
                        key.unquoted()
                    }
                }
                // Only the last member may go without a key, as the one after a trailing comma does.
                None if is_last => Cow::default(),
                _ => return None,
            };
            visit(key, value);
            Some(())
        })
    }

    /// Visits what lies between the commas of a container of the given kind.
    #[inline(always)]
    fn entries(
        self,
        allowance: &Allowance,
        kind: Kind,
        mut visit: impl FnMut(Entry<'a>) -> Option<()>,
    ) -> Option<()> {
        allowance.spend(self.0.len() * STEPS_PER_BYTE);
        if self.kind() != kind {
            return None;
        }
        let text = trim(self.inside());
        if text.is_empty() {
            return Some(());
        }
        let bytes = text.as_bytes();
        let (mut marks, mut start, mut key) = (Marks::new(text), 0, None);
        loop {
            let (offset, mark) = marks.next().map_or((text.len(), b','), |at| (at, bytes[at]));
            // Second Life ends no string at a quote that follows a backslash, even an escaped one.
            if marks.may_have_passed_backslash() && trim_end(&text[start..offset]).ends_with("\\\"")
            {
                let Some(quote) = closing_quote(bytes, offset) else {
                    // The string then takes the container's closing bracket too.
                    let value = Self::new(&trim_start(&self.0[1..])[start..]);
                    return visit(Entry { key, value, is_last: true, is_plain: false });
                };
                marks.resume_at(quote + 1);
                continue;
            }
            match mark {
                // A string displaces whatever came before it: `["a" "b"]` holds only `b`.
                b'"' => start = offset,
                b'[' | b'{' => marks.skip_container(mark),
                b':' if key.is_some() => return None,
                b':' => {
                    key = Some(Self::new(&text[start..offset]));
                    start = offset + 1;
                }
                b',' => {
                    let (value, is_last) = (Self::new(&text[start..offset]), offset == text.len());
                    let is_plain = !marks.may_have_passed_backslash();
                    visit(Entry { key: key.take(), value, is_last, is_plain })?;
                    if is_last {
                        return Some(());
                    }
                    start = offset + 1;
                }
                _ => {}
            }
        }
    }

    /// What lies between the quotes or brackets of a string or container.
    #[inline(always)]
    fn inside(self) -> &'a str {
        &self.0[1..self.0.len() - 1]
    }
}

struct Entry<'a> {
    key: Option<Value<'a>>,
    value: Value<'a>,
    is_last: bool,
    /// It is known to hold no backslash.
    is_plain: bool,
}

/// The first quote from `offset` on that follows no backslash. `offset` is not zero.
#[cold]
fn closing_quote(bytes: &[u8], offset: usize) -> Option<usize> {
    (offset..bytes.len()).find(|&at| bytes[at] == b'"' && bytes[at - 1] != b'\\')
}

/// JSON's numbers with any part missing, such as `.5`, `1e` and `-`; an exponent needs a digit
/// before it.
fn is_number(text: &str) -> bool {
    let (whole, rest) = split_digits(text.strip_prefix('-').unwrap_or(text), 10);
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, 10));
    let rest = match rest.strip_prefix(['e', 'E']) {
        Some(exponent) if !whole.is_empty() || !fraction.is_empty() => {
            split_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent), 10).1
        }
        _ => rest,
    };
    let leading_zero = whole.len() > 1 && whole.starts_with('0');
    !text.is_empty() && rest.is_empty() && !leading_zero
}
