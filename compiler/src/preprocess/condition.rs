//! The expressions of `#if` and `#elif`: C++'s, in 64 bits.

use super::tokens::{CLOSE, DEFINED, Kind, OPEN, Token};
use super::{Attempt, Run, error, require, stale};
use crate::descend;
use crate::unit::Origin;

const MAX_NESTING: usize = 1000;

/// The binary operators by precedence, loosest first.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Clone, Copy)]
struct Number {
    /// `None` after a division by zero, which matters only if it is not skipped.
    bits: Option<i64>,
    is_unsigned: bool,
}

impl Number {
    fn signed(bits: Option<i64>) -> Self {
        Self { bits, is_unsigned: false }
    }
}

/// The operator for which C++ has this word.
pub(super) fn operator_named(word: &str) -> Option<&'static str> {
    Some(match word {
        "and" => "&&",
        "or" => "||",
        "not" => "!",
        "not_eq" => "!=",
        "bitand" => "&",
        "bitor" => "|",
        "xor" => "^",
        "compl" => "~",
        _ => return None,
    })
}

struct Parser<'a> {
    /// The words that have yet to be read, last first.
    words: Vec<(&'a str, Origin)>,
    directive: Origin,
    depth: usize,
}

impl Run<'_, '_> {
    pub(super) fn condition(&mut self, line: &[Token], at: Origin) -> Attempt<bool> {
        let tokens = self.read_alone(line, at, |run| {
            std::iter::from_fn(|| run.next_operand().transpose()).collect::<Attempt<Vec<_>>>()
        })?;
        self.lacks_input = tokens.iter().any(|&token| stale::is_unknown(self.text(token)));
        require(!self.lacks_input, at, || "this condition's value is not known")?;
        let words = tokens.iter().rev().map(|&token| (self.text(token), token.origin)).collect();
        let mut parser = Parser { words, directive: at, depth: 0 };
        let value = parser.choice()?;
        parser.words.last().map_or(Ok(()), |_| Err(parser.expected("an operator")))?;
        Ok(value.bits.ok_or_else(|| error(at, "this condition divides by zero"))? != 0)
    }

    /// The next token, with a use of `defined` replaced by its value.
    fn next_operand(&mut self) -> Attempt<Option<Token>> {
        let token = self.next_expanded()?;
        let Some(Token { symbol: DEFINED, origin, .. }) = token else { return Ok(token) };
        let first = self.next_unexpanded()?;
        let is_bracketed = first.is_some_and(|it| it.symbol == OPEN);
        let name = if is_bracketed { self.next_unexpanded()? } else { first };
        let is_closed =
            !is_bracketed || self.next_unexpanded()?.is_some_and(|it| it.symbol == CLOSE);
        let name = name
            .filter(|it| it.kind == Kind::Name && is_closed)
            .ok_or_else(|| error(origin, "expected `defined NAME` or `defined(NAME)`"))?;
        let truth = if self.macros.contains_key(&name.symbol) { "1" } else { "0" };
        Ok(self.symbols.lex_at(truth, origin).pop())
    }
}

impl Parser<'_> {
    fn take(&mut self, word: &str) -> bool {
        self.words.pop_if(|next| next.0 == word).is_some()
    }

    fn require(&mut self, word: &str) -> Attempt {
        if self.take(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    fn expected(&self, what: &str) -> Box<crate::Diagnostic> {
        match self.words.last() {
            Some(&(word, at)) => {
                error(at, format!("expected {what} in this condition, found `{word:.40}`"))
            }
            None => error(self.directive, format!("this condition ends too soon: expected {what}")),
        }
    }

    fn nested(&mut self, read: fn(&mut Self) -> Attempt<Number>) -> Attempt<Number> {
        require(self.depth < MAX_NESTING, self.directive, || {
            format!("this condition nests more than {MAX_NESTING} deep")
        })?;
        self.depth += 1;
        let value = descend(|| read(self));
        self.depth -= 1;
        value
    }

    fn choice(&mut self) -> Attempt<Number> {
        let test = self.binary(0)?;
        if !self.take("?") {
            return Ok(test);
        }
        let then = self.nested(Self::choice)?;
        self.require(":")?;
        let otherwise = self.nested(Self::choice)?;
        let bits = test.bits.and_then(|test| if test != 0 { then.bits } else { otherwise.bits });
        Ok(Number { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned })
    }

    fn binary(&mut self, level: usize) -> Attempt<Number> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.take_operator(operators) {
            left = apply(operator, left, self.binary(level + 1)?);
        }
        Ok(left)
    }

    /// Takes the next word if it is one of these operators, or the word for one.
    fn take_operator(&mut self, operators: &[&'static str]) -> Option<&'static str> {
        let &(word, _) = self.words.last()?;
        let sign = operator_named(word).unwrap_or(word);
        let operator = operators.iter().find(|&&operator| operator == sign)?;
        self.words.pop();
        Some(operator)
    }

    fn operand(&mut self) -> Attempt<Number> {
        const SIGNS: [&str; 4] = ["!", "~", "-", "+"];
        // A `not` that has no operand is a name like any other.
        let is_name = match self.words[..] {
            [.., (after, _), ("not" | "compl", _)] => {
                after != "(" && !SIGNS.contains(&after) && number(after).is_none()
            }
            [("not" | "compl", _)] => true,
            _ => false,
        };
        if !is_name && let Some(sign) = self.take_operator(&SIGNS) {
            let value = self.nested(Self::operand)?;
            return Ok(match sign {
                "!" => Number::signed(value.bits.map(|bits| (bits == 0).into())),
                "~" => Number { bits: value.bits.map(|bits| !bits), ..value },
                "-" => Number { bits: value.bits.map(i64::wrapping_neg), ..value },
                _ => value,
            });
        }
        // The prefix of a wide character changes nothing.
        if matches!(self.words[..], [.., (after, _), ("L", _)] if after.starts_with('\'')) {
            self.words.pop();
        }
        if self.take("(") {
            return self.nested(Self::choice).and_then(|value| self.require(")").map(|()| value));
        }
        let value = self
            .words
            .last()
            .and_then(|&(word, _)| number(word))
            .ok_or_else(|| self.expected("an integer"))?;
        self.words.pop();
        Ok(value)
    }
}

/// A name that is no macro is 0. That holds of LSL's `TRUE` too, as in Firestorm.
fn number(word: &str) -> Option<Number> {
    if word.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_' || it == '$')
        && !word.contains('"')
    {
        return Some(Number::signed(Some((word == "true").into())));
    }
    if let Some(inside) = word.strip_prefix('\'') {
        return character(inside.strip_suffix('\'')?).map(|code| Number::signed(Some(code.into())));
    }
    let has_suffix = word.contains(['u', 'U']);
    let word = word.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match word.strip_prefix("0x").or(word.strip_prefix("0X")) {
        Some(digits) => (digits, 16),
        None => (word, if word.starts_with('0') { 8 } else { 10 }),
    };
    let bits = u64::from_str_radix(digits, radix).ok()? as i64;
    Some(Number { bits: Some(bits), is_unsigned: has_suffix || bits < 0 })
}

/// The code of what is between a character constant's quotes. As in Firestorm, it is never negative.
fn character(inside: &str) -> Option<u8> {
    Some(match inside.as_bytes() {
        &[plain] | &[b'\\', plain @ (b'\\' | b'\'' | b'"' | b'?')] => plain,
        br"\a" => 7,
        br"\b" => 8,
        br"\t" => 9,
        br"\n" => 10,
        br"\v" => 11,
        br"\f" => 12,
        br"\r" => 13,
        [b'\\', b'x', ..] => u8::from_str_radix(&inside[2..], 16).ok()?,
        [b'\\', b'0'..=b'7', ..] => u8::from_str_radix(&inside[1..], 8).ok()?,
        _ => return None,
    })
}

/// As in C, one unsigned operand makes the other so. A shift goes by its left operand alone.
fn apply(operator: &str, left: Number, right: Number) -> Number {
    let is_shift = matches!(operator, "<<" | ">>");
    let is_unsigned = left.is_unsigned || right.is_unsigned && !is_shift;
    let is_truth = matches!(operator, "||" | "&&" | "==" | "!=" | "<" | "<=" | ">" | ">=");
    let widen = |bits: i64| if is_unsigned { i128::from(bits as u64) } else { i128::from(bits) };
    let value = left.bits.and_then(|bits| compute(operator, widen(bits), right.bits.map(widen)));
    Number { bits: value.map(|value| value as i64), is_unsigned: is_unsigned && !is_truth }
}

/// 128 bits hold signed and unsigned operands alike. Only the result's low half counts.
fn compute(operator: &str, a: i128, b: Option<i128>) -> Option<i128> {
    Some(match operator {
        "||" => (a != 0 || b? != 0).into(),
        "&&" => (a != 0 && b? != 0).into(),
        "|" => a | b?,
        "^" => a ^ b?,
        "&" => a & b?,
        "==" => (a == b?).into(),
        "!=" => (a != b?).into(),
        "<" => (a < b?).into(),
        "<=" => (a <= b?).into(),
        ">" => (a > b?).into(),
        ">=" => (a >= b?).into(),
        "<<" => a << (b? & 63),
        ">>" => a >> (b? & 63),
        "+" => a + b?,
        "-" => a - b?,
        "*" => a.wrapping_mul(b?),
        "/" => a.checked_div(b?)?,
        _ => a.checked_rem(b?)?,
    })
}
