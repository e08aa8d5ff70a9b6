//! `switch`, as a test and a `jump` for each case.

use std::collections::BTreeMap;
use std::ops::Range;

use super::tokens::{
    BREAK, CASE, CLOSE_BLOCK, COLON, DEFAULT, Kind, OPEN, OPEN_BLOCK, SEMICOLON, SWITCH, Token,
    partners,
};
use super::{Attempt, Run, error, require};

/// A `switch` whose body is being read.
struct Switch {
    number: usize,
    keyword: Token,
    /// The tokens of the value that is tested, with its brackets.
    subject: Range<usize>,
    /// The place of its closing brace.
    end: usize,
    /// How many blocks deep its cases are.
    depth: usize,
    /// The piece that is left for its tests.
    tests: usize,
    /// Each case's value and label, by its text. Firestorm tests them in that order.
    cases: BTreeMap<String, (Range<usize>, String)>,
    cases_read: usize,
    has_default: bool,
    has_break: bool,
}

impl Switch {
    fn label(&self, what: impl std::fmt::Display) -> String {
        format!("switch{}_{what}", self.number)
    }
}

impl Run<'_, '_> {
    pub(super) fn rewrite_switches(&mut self, tokens: Vec<Token>) -> Attempt<Vec<Token>> {
        if tokens.iter().all(|token| token.symbol != SWITCH) {
            return Ok(tokens);
        }
        let partners = partners(&tokens);
        let closer = |index: usize, symbol| {
            Some(partners[index].filter(|_| tokens[index].symbol == symbol)? as usize)
        };
        let closer =
            |index: usize, symbol| (index < tokens.len()).then(|| closer(index, symbol))?;
        let (mut pieces, mut open, mut depth, mut index) =
            (vec![Vec::new()], Vec::<Switch>::new(), 0_usize, 0);
        while let Some(&token) = tokens.get(index) {
            let next = tokens.get(index + 1).copied();
            let head = closer(index + 1, OPEN).filter(|_| token.symbol == SWITCH && depth > 0);
            let mut written = None;
            match (token.symbol, open.last_mut()) {
                (SWITCH, _)
                    if let Some((close, end)) =
                        head.and_then(|close| Some((close, closer(close + 1, OPEN_BLOCK)?))) =>
                {
                    let (number, tests, cases) =
                        (pieces.len() / 2 + 1, pieces.len(), BTreeMap::new());
                    pieces.extend([Vec::new(), Vec::new()]);
                    depth += 1;
                    open.push(Switch {
                        number,
                        keyword: token,
                        subject: index + 1..close + 1,
                        end,
                        depth,
                        tests,
                        cases,
                        cases_read: 0,
                        has_default: false,
                        has_break: false,
                    });
                    (index, written) = (close + 1, Some(String::new()));
                }
                (CASE, Some(switch))
                    if next.is_some_and(|next| {
                        next.kind != Kind::Sign
                            || next.follows_space && !matches!(self.text(next), "=" | ";" | ")")
                    }) =>
                {
                    let length = tokens[index..switch.end]
                        .iter()
                        .position(|it| matches!(it.symbol, COLON | OPEN_BLOCK | SEMICOLON));
                    let end = length
                        .map(|length| index + length)
                        .filter(|&end| tokens[end].symbol != SEMICOLON);
                    let end =
                        end.ok_or_else(|| error(token.origin, "this `case` has no `:` or `{`"))?;
                    require(
                        depth == switch.depth,
                        token.origin,
                        || "a `case` cannot be in a block inside its `switch`",
                    )?;
                    switch.cases_read += 1;
                    let label = switch.label(format_args!("case{}", switch.cases_read));
                    let text: String =
                        tokens[index + 1..end].iter().map(|&it| self.text(it)).collect();
                    written = Some(format!("\n@{label};"));
                    switch.cases.insert(text, (index + 1..end, label));
                    index = if tokens[end].symbol == COLON { end } else { end - 1 };
                }
                (DEFAULT, Some(switch))
                    if let Some(Token { symbol: after @ (COLON | OPEN_BLOCK), .. }) = next =>
                {
                    require(
                        !std::mem::replace(&mut switch.has_default, true),
                        token.origin,
                        || "this `switch` has a `default` already",
                    )?;
                    (index, written) = (
                        index + usize::from(after == COLON),
                        Some(format!("\n@{};", switch.label("default"))),
                    );
                }
                // As in Firestorm, it leaves the `switch` even from a loop inside it.
                (BREAK, Some(switch)) if next.is_some_and(|it| it.symbol == SEMICOLON) => {
                    switch.has_break = true;
                    written = Some(format!("\njump {}", switch.label("end")));
                }
                (OPEN_BLOCK, _) => depth += 1,
                (CLOSE_BLOCK, _) => {
                    depth = depth.saturating_sub(1);
                    if let Some(switch) = open.pop_if(|switch| switch.end == index) {
                        pieces[switch.tests] = self.tests_of(&switch, &tokens)?;
                        written = (switch.has_break || !switch.has_default)
                            .then(|| format!("\n@{};\n}}", switch.label("end")));
                    }
                }
                _ => {}
            }
            let last = pieces.len() - 1;
            pieces[last].extend(
                written.map_or(vec![token], |text| self.symbols.lex_at(&text, token.origin)),
            );
            index += 1;
        }
        Ok(pieces.concat())
    }

    /// The subject is evaluated for each case, as in Firestorm.
    fn tests_of(&mut self, switch: &Switch, tokens: &[Token]) -> Attempt<Vec<Token>> {
        let (at, subject) = (switch.keyword.origin, &tokens[switch.subject.clone()]);
        let mut tests = self.symbols.lex_at("\n{", at);
        for (value, label) in switch.cases.values() {
            let value = &tokens[value.clone()];
            self.spend(subject.len() + value.len() + 9, at)?;
            let [start, middle, end] = ["\nif (", " == (", &format!(")) jump {label};")]
                .map(|text| self.symbols.lex_at(text, at));
            tests.extend([&start, subject, &middle, value, &end].concat());
        }
        let otherwise = switch.label(if switch.has_default { "default" } else { "end" });
        tests.extend(self.symbols.lex_at(&format!("\njump {otherwise};"), at));
        Ok(tests)
    }
}
