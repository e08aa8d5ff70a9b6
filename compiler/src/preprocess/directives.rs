//! Reads the files' tokens, and obeys the directives among them.

use std::rc::Rc;

use super::tokens::{HASH, Kind, Token};
use super::{Attempt, Run, error, pasted, require};
use crate::unit::Origin;
use crate::{Diagnostic, Lint};

pub(super) const DIRECTIVES: [&str; 13] = [
    "include", "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "error",
    "warning", "pragma", "line",
];

const MAX_INCLUDE_DEPTH: usize = 200;
/// The most different names that a script may include, since each has to be looked for.
const MAX_INCLUDES: usize = 10_000;

pub(super) struct OpenFile {
    number: u32,
    tokens: Rc<[Token]>,
    next: usize,
    /// The file's open conditionals, innermost last.
    conditionals: Vec<Conditional>,
}

struct Conditional {
    start: Origin,
    is_active: bool,
    /// Whether no further branch can be taken.
    is_settled: bool,
    has_else: bool,
}

impl OpenFile {
    fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|it| it.is_active)
    }
}

impl Run<'_, '_> {
    pub(super) fn open_script(&mut self) -> Attempt {
        self.numbers.insert(self.script.name().into(), 0);
        self.open_file(0, Origin::default())
    }

    /// How many files deep the present one is.
    pub(super) fn include_level(&self) -> usize {
        self.open.len().saturating_sub(1)
    }

    /// The next token that is in no directive, and that no conditional leaves out.
    pub(super) fn next_in_file(&mut self) -> Attempt<Option<Token>> {
        while let Some(file) = self.open.last_mut() {
            let (tokens, start) = (&file.tokens, file.next);
            let Some(&token) = tokens.get(start) else {
                file.conditionals
                    .last()
                    .map_or(Ok(()), |it| Err(error(it.start, "this has no `#endif`")))?;
                self.open.pop();
                continue;
            };
            let is_directive = |name: &Token| {
                !name.starts_line && DIRECTIVES.contains(&self.symbols.text(name.symbol))
            };
            if token.symbol == HASH
                && token.starts_line
                && tokens.get(start + 1).is_some_and(is_directive)
            {
                let tokens = tokens.clone();
                let end =
                    start + 2 + tokens[start + 2..].iter().take_while(|it| !it.starts_line).count();
                file.next = end;
                self.directive(tokens[start + 1], &tokens[start + 2..end])?;
                continue;
            }
            file.next += 1;
            if file.is_active() {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    fn directive(&mut self, name: Token, rest: &[Token]) -> Attempt {
        let (at, is_active) = (name.origin, self.top().is_active());
        let word = DIRECTIVES.into_iter().find(|&word| word == self.text(name)).unwrap_or_default();
        match word {
            "if" | "ifdef" | "ifndef" => {
                let holds = is_active
                    && match word {
                        "if" => self.condition(rest, at)?,
                        _ => {
                            self.macros.contains_key(&macro_name(rest, at)?.symbol)
                                == (word == "ifdef")
                        }
                    };
                let conditional = Conditional {
                    start: at,
                    is_active: holds,
                    is_settled: holds || !is_active,
                    has_else: false,
                };
                self.top().conditionals.push(conditional);
            }
            "elif" | "else" | "endif" => {
                let last = self
                    .top()
                    .conditionals
                    .pop()
                    .ok_or_else(|| error(at, format!("this `#{word}` has no `#if`")))?;
                if word != "endif" {
                    require(!last.has_else, at, || format!("this `#{word}` follows an `#else`"))?;
                    let holds = !last.is_settled && (word == "else" || self.condition(rest, at)?);
                    let next = Conditional {
                        is_active: holds,
                        is_settled: holds || last.is_settled,
                        has_else: word == "else",
                        ..last
                    };
                    self.top().conditionals.push(next);
                }
            }
            _ if !is_active => {}
            "include" => self.include(rest, at)?,
            "define" => self.define(rest, at)?,
            "undef" => _ = self.macros.remove(&macro_name(rest, at)?.symbol),
            "error" => return Err(error(at, format!("#error {}", self.as_written(rest)))),
            "warning" => {
                let message = format!("#warning {}", self.as_written(rest));
                self.diagnostics
                    .add(Diagnostic::warning(Lint::WarningDirective, at.span, message, "").at(at));
            }
            "pragma" if rest.first().is_some_and(|&it| self.text(it) == "once") => {
                _ = self.once.insert(at.file)
            }
            // Lines keep their real numbers.
            _ => {}
        }
        Ok(())
    }

    fn top(&mut self) -> &mut OpenFile {
        self.open.last_mut().expect("a directive is in a file")
    }

    /// The text of the file from the first of these to the last.
    fn as_written(&self, tokens: &[Token]) -> &str {
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return "" };
        &self.file(first.origin.file).text()[first.origin.span.to(last.origin.span).range()]
    }

    fn include(&mut self, rest: &[Token], at: Origin) -> Attempt {
        let written = match rest {
            [first, ..] if self.text(*first) == "<" => {
                self.as_written(rest)[1..].split_once('>').map(|(name, _)| name.to_owned())
            }
            _ => self
                .expand_alone(rest, at)?
                .first()
                .filter(|it| it.kind == Kind::String)
                .map(|&it| self.text(it).trim_start_matches('L').trim_matches('"').to_owned()),
        };
        let name = written
            .ok_or_else(|| error(at, "expected a file's name, as in `#include \"file.lsl\"`"))?;
        let at = Origin { span: at.span.to(rest[rest.len() - 1].origin.span), ..at };
        let number = self.resolve(name, at)?;
        if self.once.contains(&number) {
            return Ok(());
        }
        require(self.open.len() <= MAX_INCLUDE_DEPTH, at, || {
            let is_cycle = self.open.iter().any(|file| file.number == number);
            let cause = if is_cycle { ": this file comes to include itself" } else { "" };
            format!("includes nest more than {MAX_INCLUDE_DEPTH} deep{cause}")
        })?;
        self.open_file(number, at)
    }

    fn resolve(&mut self, name: String, at: Origin) -> Attempt<u32> {
        let key = (at.file, name);
        if let Some(&number) = self.resolved.get(&key) {
            return Ok(number);
        }
        require(self.resolved.len() < MAX_INCLUDES, at, || {
            format!("there are more than {MAX_INCLUDES} includes")
        })?;
        let from = self.file(at.file).name().to_owned();
        let found = self
            .resolver
            .as_mut()
            .map_or(Err("no files can be read here".into()), |resolver| resolver(&key.1, &from));
        let source =
            found.map_err(|cause| error(at, format!("cannot include `{}`: {cause}", key.1)))?;
        self.spend_bytes(source.text().len(), at)?;
        let number = *self.numbers.entry(source.name().into()).or_insert_with(|| {
            self.included.push(source);
            self.included.len() as u32
        });
        self.resolved.insert(key, number);
        Ok(number)
    }

    fn open_file(&mut self, number: u32, at: Origin) -> Attempt {
        if self.lexed.len() == number as usize {
            let text = self.script.or_included(self.included, number).text();
            pasted::warn(text, number, self.diagnostics);
            self.lexed.push(self.symbols.lex(text, number).into());
        }
        let tokens = self.lexed[number as usize].clone();
        self.spend(1 + tokens.len(), at)?;
        self.open.push(OpenFile { number, tokens, next: 0, conditionals: Vec::new() });
        Ok(())
    }
}

pub(super) fn macro_name(rest: &[Token], at: Origin) -> Attempt<Token> {
    let name = rest.first().copied().filter(|it| it.kind == Kind::Name);
    name.ok_or_else(|| error(rest.first().map_or(at, |it| it.origin), "expected a macro's name"))
}
