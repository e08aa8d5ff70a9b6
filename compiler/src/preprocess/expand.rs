//! Replaces macros, by C's rules.

use std::vec;

use super::macros::{Macro, quoted};
use super::tokens::{CLOSE, COMMA, HASH, Kind, OPEN, PASTE, Symbol, Token};
use super::{Attempt, Run, error, require};
use crate::descend;
use crate::unit::Origin;

/// How deep macros may be used in each other's arguments.
const MAX_DEPTH: usize = 1000;

/// Tokens to read before going on with the file.
pub(super) struct Context {
    tokens: vec::IntoIter<Token>,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Macro(Symbol),
    /// Something that is expanded alone. Nothing is read past its end.
    Alone,
    /// What was looked at, and put back.
    Peeked,
}

impl Run<'_, '_> {
    pub(super) fn next_expanded(&mut self) -> Attempt<Option<Token>> {
        while let Some(name) = self.next_unexpanded()? {
            let known = self.macros.get(&name.symbol).filter(|_| !name.is_inert);
            let Some(definition) = known.cloned() else { return Ok(Some(name)) };
            let arguments = match definition.parameters {
                None => Vec::new(),
                Some(_) if self.take_open_bracket()? => self.arguments(name, &definition)?,
                Some(_) => return Ok(Some(name)),
            };
            let mut tokens = match definition.varying {
                Some(value) => {
                    let text = value(self, name.origin);
                    self.symbols.lex_at(&text, name.origin)
                }
                None => self.substitute(&definition, &arguments, name.origin)?,
            };
            if let Some(first) = tokens.first_mut() {
                (first.follows_space, first.starts_line) = (name.follows_space, name.starts_line);
            }
            self.active.insert(name.symbol);
            self.contexts
                .push(Context { tokens: tokens.into_iter(), source: Source::Macro(name.symbol) });
        }
        Ok(None)
    }

    pub(super) fn expand_alone(&mut self, tokens: &[Token], at: Origin) -> Attempt<Vec<Token>> {
        self.read_alone(tokens, at, |run| {
            std::iter::from_fn(|| run.next_expanded().transpose()).collect()
        })
    }

    /// Lets `read` take tokens from these alone. It must take them all.
    pub(super) fn read_alone<T>(
        &mut self,
        tokens: &[Token],
        at: Origin,
        read: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Attempt<T> {
        require(self.depth < MAX_DEPTH, at, || {
            format!("macros nest in each other's arguments more than {MAX_DEPTH} deep")
        })?;
        self.spend(1 + tokens.len(), at)?;
        self.contexts
            .push(Context { tokens: Vec::from(tokens).into_iter(), source: Source::Alone });
        self.depth += 1;
        let result = descend(|| read(self))?;
        self.depth -= 1;
        self.contexts.pop();
        Ok(result)
    }

    pub(super) fn next_unexpanded(&mut self) -> Attempt<Option<Token>> {
        while let Some(Context { tokens, source }) = self.contexts.last_mut() {
            match (tokens.next(), *source) {
                (Some(token), _) => {
                    let is_inert = token.is_inert
                        || token.kind == Kind::Name && self.active.contains(&token.symbol);
                    return Ok(Some(Token { is_inert, ..token }));
                }
                (None, Source::Alone) => return Ok(None),
                (None, Source::Macro(name)) => _ = self.active.remove(&name),
                (None, Source::Peeked) => {}
            }
            self.contexts.pop();
        }
        self.next_in_file()
    }

    fn take_open_bracket(&mut self) -> Attempt<bool> {
        let Some(next) = self.next_unexpanded()? else { return Ok(false) };
        if next.symbol != OPEN {
            self.contexts.push(Context { tokens: vec![next].into_iter(), source: Source::Peeked });
        }
        Ok(next.symbol == OPEN)
    }

    /// Only round brackets keep a comma inside an argument.
    fn arguments(&mut self, name: Token, definition: &Macro) -> Attempt<Vec<Vec<Token>>> {
        let (wanted, mut depth) = (definition.parameters.unwrap_or_default(), 0_usize);
        let (mut arguments, mut last) = (Vec::new(), Vec::new());
        loop {
            let token = self.next_unexpanded()?;
            let token = token.ok_or_else(|| {
                error(
                    name.origin,
                    format!("this use of the macro `{}` has no `)`", self.text(name)),
                )
            })?;
            self.spend(1, name.origin)?;
            match token.symbol {
                CLOSE if depth == 0 => break,
                COMMA
                    if depth == 0 && !(definition.is_variadic && arguments.len() + 1 == wanted) =>
                {
                    arguments.push(std::mem::take(&mut last));
                    continue;
                }
                OPEN => depth += 1,
                CLOSE => depth -= 1,
                _ => {}
            }
            last.push(token);
        }
        let has_last = wanted > 0 || !arguments.is_empty() || !last.is_empty();
        arguments.extend(has_last.then_some(last));
        if definition.is_variadic && arguments.len() + 1 == wanted {
            self.warn_of_omitted_arguments(name, definition);
            arguments.push(Vec::new());
        }
        if arguments.len() == wanted {
            return Ok(arguments);
        }
        let (least, more) =
            if definition.is_variadic { (wanted - 1, " or more") } else { (wanted, "") };
        let mut mistake = error(
            name.origin,
            format!(
                "the macro `{}` takes {least}{more} arguments, and is given {}",
                self.text(name),
                arguments.len()
            ),
        );
        mistake.help = (arguments.len() > wanted).then(|| {
            "a list or a vector needs round brackets around it, to keep its commas".into()
        });
        Err(mistake)
    }

    /// The body's own tokens stand for `at`, and the arguments' for themselves.
    fn substitute(
        &mut self,
        definition: &Macro,
        arguments: &[Vec<Token>],
        at: Origin,
    ) -> Attempt<Vec<Token>> {
        self.spend(1 + definition.body.len(), at)?;
        let (mut all, mut expanded) =
            (Vec::<Token>::new(), vec![None::<Vec<Token>>; arguments.len()]);
        let (mut body, mut pastes, mut left_is_empty) =
            (definition.body.iter().peekable(), false, false);
        while let Some(&(token, parameter)) = body.next() {
            if token.symbol == PASTE {
                pastes = true;
                continue;
            }
            let quoted = body.next_if(|next| {
                (token.symbol, token.kind) == (HASH, Kind::Own) && next.1.is_some()
            });
            let own;
            let piece: &[Token] = match (quoted.and_then(|it| it.1), parameter) {
                (Some(number), _) => {
                    own = self.stringified(&arguments[number], at)?;
                    &own
                }
                (_, Some(number))
                    if pastes || body.peek().is_some_and(|next| next.0.symbol == PASTE) =>
                {
                    &arguments[number]
                }
                (_, Some(number)) => match &mut expanded[number] {
                    Some(known) => known,
                    unknown => unknown.insert(self.expand_alone(&arguments[number], at)?),
                },
                (None, None) => &[Token { origin: at, starts_line: false, ..token }],
            };
            self.spend(piece.len(), at)?;

            let is_variadic =
                definition.is_variadic && parameter.is_some_and(|it| it + 1 == arguments.len());
            let joins = std::mem::take(&mut pastes) && !left_is_empty;
            let (left, start) = (all.last().copied().filter(|_| joins), all.len());
            match (left, piece) {
                // `, ## __VA_ARGS__` drops the comma if nothing follows it.
                (Some(Token { symbol: COMMA, .. }), []) if is_variadic => _ = all.pop(),
                (Some(left), [right, rest @ ..]) if left.symbol != COMMA => {
                    all.splice(start - 1.., self.pasted(left, *right, at)?);
                    all.extend(rest);
                }
                _ => {
                    all.extend(piece);
                    if let Some(first) = all.get_mut(start) {
                        first.follows_space = token.follows_space;
                        first.starts_line = false;
                    }
                }
            }
            left_is_empty = piece.is_empty() && !joins;
        }
        Ok(all)
    }

    fn stringified(&mut self, tokens: &[Token], at: Origin) -> Attempt<Vec<Token>> {
        let text = self.spelling(tokens, at)?;
        Ok(self.symbols.lex_at(&quoted(&text), at))
    }

    /// The tokens' text, with one space wherever they were apart.
    pub(super) fn spelling(&mut self, tokens: &[Token], at: Origin) -> Attempt<String> {
        let mut text = String::new();
        for (index, &token) in tokens.iter().enumerate() {
            self.spend_bytes(1 + self.text(token).len(), at)?;
            text += if index > 0 && (token.follows_space || token.starts_line) { " " } else { "" };
            text += self.text(token);
        }
        Ok(text)
    }

    /// Joins two tokens as `##` does. If together they are not one token, they stay two.
    fn pasted(&mut self, left: Token, right: Token, at: Origin) -> Attempt<Vec<Token>> {
        let text = [self.text(left), self.text(right)].concat();
        self.spend_bytes(text.len(), at)?;
        Ok(match self.symbols.lex_at(&text, at)[..] {
            [one] if self.text(one) == text => {
                vec![Token { follows_space: left.follows_space, ..one }]
            }
            _ => vec![left, right],
        })
    }
}
