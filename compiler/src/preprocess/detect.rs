//! Decides whether a script is preprocessed. One that is not keeps its unused code, as it would in
//! Second Life's own viewer.

use super::directives::DIRECTIVES;
use super::macros::{is_predefined, name_of_define};
use super::tokens::{Kind, Lexeme, lexemes};
use super::{Preprocessor, lazy_lists};
use crate::diagnostic::Diagnostics;
use crate::{Lint, Span};

const OFF: &str = "//fspreprocessor off";

pub(super) enum Need {
    None,
    /// It has these signs of the preprocessor's syntax, which a mistake could also explain.
    Possible(Vec<Sign>),
    Certain,
}

/// A use of syntax that only the preprocessor has.
#[derive(Clone, Copy)]
pub(super) struct Sign {
    syntax: &'static str,
    pub span: Span,
}

impl Sign {
    pub fn warn(self, diagnostics: &mut Diagnostics) {
        let message = format!("only Firestorm's preprocessor has {}", self.syntax);
        let help = "Second Life itself refuses this; `lslvm dump source` prints what it would take";
        diagnostics.warning(Lint::NeedsPreprocessor, self.span, message, help);
    }
}

pub(super) fn need(
    text: &str,
    preprocessor: &Preprocessor<'_>,
    diagnostics: &mut Diagnostics,
) -> Need {
    if text.contains(OFF) {
        return Need::None;
    }
    let is_macro = |name: &str| {
        is_predefined(name) || preprocessor.defines.iter().any(|it| name_of_define(it) == name)
    };
    // The three tokens before, latest first.
    let (mut before, mut own_syntax) = ([""; 3], None);
    let mut possible_signs = Vec::new();
    // Whether the line has had nothing but pasted spaces.
    let mut is_indent = false;
    let (mut after_hash, mut open_lists, mut has_switch, mut closes_index) =
        (false, Vec::new(), false, false);
    for Lexeme { kind, range, starts_line, .. } in lexemes(text) {
        let word = &text[range.clone()];
        if kind == Kind::Name
            && (after_hash && !starts_line && DIRECTIVES.contains(&word) || is_macro(word))
        {
            return Need::Certain;
        }
        // None of these can be in plain LSL.
        let is_index = word == "[" && lazy_lists::can_be_indexed(before[0]);
        let syntax = match word {
            "=" if closes_index => Some("lazy lists"),
            "[" if is_index && before[1] == ")" && lazy_lists::reader_of(before[2]).is_some() => {
                Some("lazy lists")
            }
            _ if has_switch
                && before == ["case", "{", ")"]
                && (kind != Kind::Sign || word == "-") =>
            {
                Some("`switch`")
            }
            _ => None,
        };
        let sign = |syntax| Sign { syntax, span: Span::new(range.start, range.end) };
        own_syntax = own_syntax.or(syntax.map(sign));
        possible_signs.extend(match word {
            "(" if before[0] == "switch" => Some(sign("`switch`")),
            "(" if lazy_lists::reader_of(before[0]).is_some() => {
                Some(sign("casts that are written as calls"))
            }
            _ => is_index.then(|| sign("lazy lists")),
        });
        open_lists.extend((word == "[").then_some(is_index));
        closes_index = word == "]" && open_lists.pop() == Some(true);
        has_switch |= word == "switch";
        if kind != Kind::Stray || word.is_ascii() {
            after_hash = word == "#" && (starts_line || is_indent);
        }
        is_indent = kind == Kind::Stray && !word.is_ascii() && (starts_line || is_indent);
        before = [word, before[0], before[1]];
    }
    match own_syntax {
        _ if preprocessor.is_forced => Need::Certain,
        Some(sign) => {
            sign.warn(diagnostics);
            Need::Certain
        }
        None if possible_signs.is_empty() => Need::None,
        None => Need::Possible(possible_signs),
    }
}
