//! A file's text, with the protocol's positions, which count lines and UTF-16 units from 0.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lslvm_compiler::outline::{Outline, Symbol};
use lslvm_compiler::{Source, Span};
use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub struct Text {
    pub source: Arc<Source>,
    pub uri: Uri,
    line_starts: Vec<u32>,
    /// The end of each character that is not ASCII, and how many more bytes than units there are up to it.
    surpluses: Vec<(u32, u32)>,
    outline: OnceCell<Outline>,
}

impl Text {
    pub fn new(source: Arc<Source>, uri: Uri) -> Self {
        let (mut line_starts, mut surpluses, mut surplus) = (vec![0], Vec::new(), 0);
        for (offset, letter) in source.text().char_indices() {
            if letter == '\n' {
                line_starts.push(offset as u32 + 1);
            } else if !letter.is_ascii() {
                surplus += (letter.len_utf8() - letter.len_utf16()) as u32;
                surpluses.push(((offset + letter.len_utf8()) as u32, surplus));
            }
        }
        Self { source, uri, line_starts, surpluses, outline: OnceCell::new() }
    }

    pub fn as_str(&self) -> &str {
        self.source.text()
    }

    pub fn path(&self) -> &Path {
        self.source.name().as_ref()
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(self.as_str()))
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.as_str()[span.range()]
    }

    /// The global, function, state or macro of this name, with its index.
    pub fn top_level(&self, name: &str) -> Option<(usize, &Symbol)> {
        let mut symbols = self.outline().symbols.iter().enumerate();
        symbols.find(|(_, symbol)| symbol.kind.is_top_level() && self.slice(symbol.name) == name)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = offset.min(self.as_str().len() as u32);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        Position::new(
            line as u32,
            self.units_before(offset) - self.units_before(self.line_starts[line]),
        )
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, Position { line, character }: Position) -> u32 {
        let Some(&start) = self.line_starts.get(line as usize) else {
            return self.as_str().len() as u32;
        };
        let (mut offset, mut units) = (start, 0);
        for letter in self.as_str()[start as usize..].chars().take_while(|&letter| letter != '\n') {
            units += letter.len_utf16() as u32;
            if units > character {
                break;
            }
            offset += letter.len_utf8() as u32;
        }
        offset
    }

    fn units_before(&self, offset: u32) -> u32 {
        let count = self.surpluses.partition_point(|&(end, _)| end <= offset);
        offset - count.checked_sub(1).map_or(0, |last| self.surpluses[last].1)
    }
}

/// What is no file, such as a buffer that was never saved, is given a path where there is none.
pub fn path_of(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.as_str().strip_prefix("file://") else {
        return Path::new("/(unsaved)")
            .join(utf8_percent_encode(uri.as_str(), NON_ALPHANUMERIC).to_string());
    };
    let path = percent_decode_str(rest.trim_start_matches("localhost")).decode_utf8_lossy();
    match path.strip_prefix('/') {
        Some(from_drive) if cfg!(windows) => from_drive.into(),
        Some(_) => (*path).into(),
        None => format!("//{path}").into(),
    }
}

pub fn uri_of(path: &Path) -> Uri {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let prefix = match path.starts_with("//") {
        true => "file:",
        false if path.starts_with('/') => "file://",
        false => "file:///",
    };
    format!("{prefix}{}", utf8_percent_encode(&path, ESCAPED))
        .parse()
        .expect("all that could offend is escaped")
}
