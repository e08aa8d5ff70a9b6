//! Warns of what a web page or a word processor has put in a script, and Second Life skips silently.

use super::tokens::{Kind, lexemes};
use crate::diagnostic::Diagnostics;
use crate::unit::Origin;
use crate::{Diagnostic, Lint, Span};

fn name_and_help(letter: char) -> Option<(&'static str, &'static str)> {
    Some(match letter {
        '“' | '”' | '„' | '‟' | '″' => ("a curly quote", "write it as `\"`"),
        '‘' | '’' | '‚' => ("a curly quote", "LSL's strings are between `\"` and `\"`"),
        '\u{A0}' | '\u{2007}' | '\u{202F}' => ("a non-breaking space", "write it as a plain space"),
        '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' | '\u{AD}' => {
            ("an invisible character", "delete it")
        }
        '–' | '—' | '−' => ("a long dash", "write it as `-`"),
        _ => return None,
    })
}

/// Each kind is reported once on a line, and spaces once in a file: a page has them on every line.
pub(super) fn warn(text: &str, file: u32, diagnostics: &mut Diagnostics) {
    if text.is_ascii() {
        return;
    }
    let (mut on_line, mut spaces) = (Vec::new(), Vec::new());
    let mut report = |range: std::ops::Range<usize>, message: String, help| {
        let span = Span::new(range.start, range.end);
        diagnostics.add(
            Diagnostic::warning(Lint::PastedCharacter, span, message, help)
                .at(Origin { file, span }),
        );
    };
    let describe =
        |letter: char, name| format!("Second Life skips {name} (U+{:04X}) silently", letter as u32);
    for lexeme in lexemes(text) {
        on_line.truncate(if lexeme.starts_line { 0 } else { usize::MAX });
        let letter =
            text[lexeme.range.clone()].chars().next().filter(|_| lexeme.kind == Kind::Stray);
        let Some((letter, (name, help))) = letter.and_then(|it| Some((it, name_and_help(it)?)))
        else {
            continue;
        };
        if letter.is_whitespace() {
            spaces.push((lexeme.range, letter, name, help));
        } else if !on_line.contains(&name) {
            on_line.push(name);
            report(lexeme.range, describe(letter, name), help);
        }
    }
    if let Some((range, letter, name, help)) = spaces.first().cloned() {
        let others = if spaces.len() > 1 {
            format!(", and {} more like it", spaces.len() - 1)
        } else {
            String::new()
        };
        report(range, describe(letter, name) + &others, help);
    }
}
