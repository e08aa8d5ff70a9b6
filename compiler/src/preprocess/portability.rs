//! Warns of what is taken here, and fails or changes its meaning in Firestorm.
//!
//! Firestorm preprocesses with Boost.Wave, which reads C++98 with C99's variadic macros.

use super::Run;
use super::condition::operator_named;
use super::macros::Macro;
use super::tokens::{CLOSE, COMMA, ELLIPSIS, Kind, PASTE, Token};
use crate::{Diagnostic, Lint};

const TRIGRAPHS: [(&str, &str); 9] = [
    ("??=", "#"),
    ("??(", "["),
    ("??)", "]"),
    ("??<", "{"),
    ("??>", "}"),
    ("??/", "\\"),
    ("??'", "^"),
    ("??!", "|"),
    ("??-", "~"),
];

/// The text as Firestorm reads it.
pub(super) fn without_trigraphs(text: &str) -> String {
    TRIGRAPHS.iter().fold(text.to_owned(), |text, (trigraph, sign)| text.replace(trigraph, sign))
}

impl Run<'_, '_> {
    /// `line` follows `#define`.
    pub(super) fn warn_of_definition(&mut self, line: &[Token], definition: &Macro) {
        let name = self.text(line[0]);
        if operator_named(name).is_some() || matches!(name, "and_eq" | "or_eq" | "xor_eq") {
            let message = format!("Firestorm refuses `{name}` as a macro's name");
            let help = "it is an operator in C++; write it in capitals";
            self.advise(Lint::OperatorMacro, line[0], message, help);
        }
        if !definition.is_variadic {
            return;
        }
        let is_named = |tokens: &&[Token]| {
            tokens[0].kind == Kind::Name
                && [tokens[1].symbol, tokens[2].symbol] == [ELLIPSIS, CLOSE]
        };
        if let Some(tokens) = line.windows(3).find(is_named) {
            let message = "Firestorm refuses a variadic parameter that has a name";
            let help = "write `...` alone, and `__VA_ARGS__` where it is used";
            self.advise(Lint::NamedVariadic, tokens[0], message, help);
        }
        if let Some(paste) = paste_after_comma(definition) {
            let message = "in Firestorm, `, ## __VA_ARGS__` does not drop the comma";
            let help = "let `...` take the argument before it too, so that it is never empty";
            self.advise(Lint::VariadicComma, paste, message, help);
        }
    }

    /// `name` starts a use of a variadic macro that has nothing for its `...`.
    pub(super) fn warn_of_omitted_arguments(&mut self, name: Token, definition: &Macro) {
        // Otherwise the definition has had the warning.
        if self.options.advises && paste_after_comma(definition).is_none() {
            let message =
                format!("Firestorm refuses `{}` with nothing for its `...`", self.text(name));
            self.advise(Lint::VariadicComma, name, message, "add a comma after the last argument");
        }
    }

    pub(super) fn warn_of_trigraphs(&mut self, tokens: &[Token]) {
        if !self.options.advises {
            return;
        }
        for &token in tokens.iter().filter(|token| token.kind == Kind::String) {
            let text = self.text(token);
            let found = TRIGRAPHS.iter().find(|(trigraph, _)| text.contains(trigraph));
            if let Some((trigraph, sign)) = found {
                let message = format!("Firestorm turns `{trigraph}` in this string into `{sign}`");
                self.advise(Lint::Trigraph, token, message, "write `?\\?` in place of `??`");
            }
        }
    }

    fn advise(&mut self, lint: Lint, token: Token, message: impl Into<String>, help: &str) {
        if self.options.advises {
            let at = token.origin;
            self.diagnostics.add(Diagnostic::warning(lint, at.span, message, help).at(at));
        }
    }
}

/// The `##` of `, ## __VA_ARGS__`, in a macro that is variadic.
fn paste_after_comma(definition: &Macro) -> Option<Token> {
    let variadic = definition.parameters?.checked_sub(1);
    definition.body.windows(3).find_map(|tokens| {
        let [(comma, _), (paste, _), (_, parameter)] = *tokens else { return None };
        (comma.symbol == COMMA && paste.symbol == PASTE && parameter == variadic).then_some(paste)
    })
}
