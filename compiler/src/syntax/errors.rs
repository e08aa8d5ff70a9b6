//! Words the parser's errors for a scripter.

use lalrpop_util::ParseError;

use super::lexer::{MAX_NESTING, Token, TooDeep};
use crate::Span;
use crate::diagnostic::Diagnostics;

pub fn report(
    error: ParseError<usize, Token<'_>, TooDeep>,
    text: &str,
    diagnostics: &mut Diagnostics,
) {
    match error {
        ParseError::UnrecognizedToken { token: (start, token, end), expected } => {
            let expected = Expected(&expected);
            let found = match token {
                Token::String(_) => "a string".to_owned(),
                _ => format!("`{}`", &text[start..end]),
            };
            let help = help(token, &expected, &text[..start]);
            let message = format!("expected {}, found {found}", expected.describe());
            diagnostics.error_with_help(Span::new(start, end), message, help.map(str::to_owned));
        }
        ParseError::UnrecognizedEof { location, expected } => {
            let expected = Expected(&expected);
            let message = if expected.has("default") && expected.has("type") {
                "the script ends without a `default` state".to_owned()
            } else {
                format!("expected {}, found the end of the script", expected.describe())
            };
            diagnostics.error(Span::new(location, location), message);
        }
        ParseError::User { error: TooDeep(at) } => diagnostics
            .error(Span::new(at, at + 1), format!("brackets nest more than {MAX_NESTING} deep")),
        ParseError::InvalidToken { location: at } | ParseError::ExtraToken { token: (at, ..) } => {
            diagnostics.error(Span::new(at, at), "syntax error");
        }
    }
}

/// The ways out of the mistakes that people bring from other languages.
fn help(found: Token<'_>, expected: &Expected<'_>, before: &str) -> Option<&'static str> {
    let code_before = before.trim_end();
    let starts_line = before[code_before.len()..].contains('\n');
    Some(match found {
        _ if starts_line && expected.has(";") && !expected.has("name") => {
            "is a `;` missing from the line before?"
        }
        Token::Type(_) if expected.has("state") && !expected.has("name") => {
            "globals and functions come before the `default` state"
        }
        Token::Assign if code_before.ends_with(['&', '|', '^', '<', '>']) => {
            "LSL has no such assignment; write it out, as in `a = a | b`"
        }
        Token::Reserved => "LSL reserves `event` and `:`, and has no `?:` operator",
        _ => return None,
    })
}

/// The grammar's names, in quotes, of the tokens that could have come next.
struct Expected<'a>(&'a [String]);

impl Expected<'_> {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|name| name.trim_matches('"'))
    }

    fn has(&self, name: &str) -> bool {
        self.names().any(|expected| expected == name)
    }

    fn describe(&self) -> String {
        if self.has("while") && self.has("if") {
            return if self.has("}") { "a statement or `}`" } else { "a statement" }.to_owned();
        }
        if self.has("print") {
            return "an expression".to_owned();
        }
        let operator = self.has("*");
        let mut choices: Vec<_> = self
            .names()
            .filter(|name| !operator || matches!(*name, ";" | "," | ")" | "]"))
            .map(|name| match name {
                "name" | "type" | "float" => format!("a {name}"),
                "integer" => "an integer".to_owned(),
                _ => format!("`{name}`"),
            })
            .collect();
        choices.extend(operator.then(|| "an operator".to_owned()));
        match choices.split_last() {
            Some((last, [])) => last.clone(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
            None => "nothing more".to_owned(),
        }
    }
}
