//! Source text, and places in it.

use std::fmt;
use std::ops::Range;

/// A range of bytes in a script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Span) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// 0 for the script's own, and then those that it includes.
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

impl Position {
    pub const UNKNOWN: Self = Self { file: 0, line: 0, column: 0 };

    pub fn known_line(self) -> Option<u32> {
        Some(self.line).filter(|&line| line > 0)
    }

    pub fn whole_line(self) -> Line {
        Line { file: self.file, number: self.line }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Line {
    pub file: u32,
    pub number: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.line, self.column)
    }
}

/// A script's text, indexed for finding positions.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    line_starts: Vec<u32>,
    /// Offsets of the bytes that do not start a character, so that a column needs no scan.
    continuations: Vec<u32>,
}

impl Source {
    pub fn new(text: impl Into<String>) -> Self {
        Self::named("", text)
    }

    pub fn named(name: &str, text: impl Into<String>) -> Self {
        let text = lslvm_text::normalise(text.into().into()).into_owned();
        let mut line_starts = vec![0];
        let mut continuations = Vec::new();
        for (offset, byte) in text.bytes().enumerate() {
            match byte {
                b'\n' => line_starts.push(offset as u32 + 1),
                0x80..0xC0 => continuations.push(offset as u32),
                _ => {}
            }
        }
        Self { name: name.into(), text, line_starts, continuations }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file of that number, for a script that has included these.
    pub fn or_included<'a>(&'a self, included: &'a [Source], file: u32) -> &'a Source {
        file.checked_sub(1).map_or(self, |index| &included[index as usize])
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where `span` starts.
    pub fn position(&self, span: Span) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= span.start);
        let characters_before =
            |offset: u32| offset - self.continuations.partition_point(|&at| at < offset) as u32;
        let column = characters_before(span.start) - characters_before(self.line_starts[line - 1]);
        Position { file: 0, line: line as u32, column: column + 1 }
    }

    /// The text of a line, counted from 1, without its line break.
    pub fn line(&self, number: u32) -> Option<&str> {
        let start = *self.line_starts.get((number as usize).checked_sub(1)?)? as usize;
        self.text[start..].lines().next()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        let source = Source::new("é\nañ€ x\n");
        let x = source.text().find('x').unwrap();
        assert_eq!(source.position(Span::new(x, x + 1)), Position { file: 0, line: 2, column: 5 });
        assert_eq!(source.line(2), Some("añ€ x"));
    }
}
