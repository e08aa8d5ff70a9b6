//! The expressions of `#if` and `#elif`: C's, in 64 bits.

use super::tokens::{CLOSE, DEFINED, Kind, OPEN, Token};
use super::{Attempt, Run, error, require};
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

/// `None` after a division by zero, which matters only if it is not skipped.
type Number = Option<i64>;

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
        let words = tokens.iter().rev().map(|&token| (self.text(token), token.origin)).collect();
        let mut parser = Parser { words, directive: at, depth: 0 };
        let value = parser.choice()?;
        parser.words.last().map_or(Ok(()), |_| Err(parser.expected("an operator")))?;
        Ok(value.ok_or_else(|| error(at, "this condition divides by zero"))? != 0)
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
        Ok(test.and_then(|test| if test != 0 { then } else { otherwise }))
    }

    fn binary(&mut self, level: usize) -> Attempt<Number> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some((operator, _)) = self.words.pop_if(|next| operators.contains(&next.0)) {
            let right = self.binary(level + 1)?;
            left = left.and_then(|left| apply(operator, left, right));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Attempt<Number> {
        if let Some((sign, _)) = self.words.pop_if(|next| matches!(next.0, "!" | "~" | "-" | "+")) {
            let unary = |value: i64| match sign {
                "!" => (value == 0).into(),
                "~" => !value,
                "-" => value.wrapping_neg(),
                _ => value,
            };
            return Ok(self.nested(Self::operand)?.map(unary));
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
        Ok(Some(value))
    }
}

/// A name that is no macro is 0. That holds of LSL's `TRUE` too, as in Firestorm.
fn number(word: &str) -> Option<i64> {
    if word.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_' || it == '$')
        && !word.contains('"')
    {
        return Some((word == "true").into());
    }
    let word = word.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match word.strip_prefix("0x").or(word.strip_prefix("0X")) {
        Some(digits) => (digits, 16),
        None => (word, if word.starts_with('0') { 8 } else { 10 }),
    };
    u64::from_str_radix(digits, radix).ok().map(|value| value as i64)
}

fn apply(operator: &str, a: i64, b: Number) -> Number {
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
        "<<" => a.wrapping_shl(b? as u32),
        ">>" => a.wrapping_shr(b? as u32),
        "+" => a.wrapping_add(b?),
        "-" => a.wrapping_sub(b?),
        "*" => a.wrapping_mul(b?),
        "/" => a.wrapping_div(b.filter(|&b| b != 0)?),
        _ => a.wrapping_rem(b.filter(|&b| b != 0)?),
    })
}
