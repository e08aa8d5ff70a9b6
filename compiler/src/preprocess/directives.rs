//! Reads the files' tokens, and obeys the directives among them.

use std::ops::Range;
use std::rc::Rc;

use super::tokens::{HASH, Kind, Symbol, Token};
use super::{Attempt, Run, SavedScript, error, odd_quotes, pasted, require};
use crate::unit::Origin;
use crate::{Diagnostic, Lint, Span};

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
    /// What `#line` has added to the lines' numbers.
    line_shift: i64,
    /// The string that `#line` has given as the file's name.
    presumed_name: Option<Symbol>,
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

    /// The number of the line at `at`, as `#line` has left it.
    pub(super) fn presumed_line(&self, at: Origin) -> i64 {
        let shift = self.open_file_of(at).map_or(0, |file| file.line_shift);
        i64::from(self.file(at.file).position(at.span).line) + shift
    }

    /// The string literal that `#line` has given as the name of the file at `at`.
    pub(super) fn presumed_name(&self, at: Origin) -> Option<&str> {
        Some(self.symbols.text(self.open_file_of(at)?.presumed_name?))
    }

    fn open_file_of(&self, at: Origin) -> Option<&OpenFile> {
        self.open.iter().rfind(|file| file.number == at.file)
    }

    /// The end of the script's `#include`, if the run has ended for want of a file while it was
    /// reading the source of one that Firestorm has saved.
    pub(super) fn include_of_incomplete_source(&self) -> Option<Origin> {
        let is_in_source = self.open.iter().any(|file| self.decoded.contains(&file.number));
        let script = self.open.first().filter(|_| self.lacks_input && is_in_source)?;
        script.tokens[..script.next].last().map(|token| token.origin)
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
                let (name, rest) = (tokens[start + 1], &tokens[start + 2..end]);
                let is_prose = !file.is_active()
                    || matches!(self.symbols.text(name.symbol), "error" | "warning" | "pragma");
                if !(is_prose && self.cut_at_odd_quote(start + 2..end)?) {
                    self.top().next = end;
                    self.directive(name, rest)?;
                }
                continue;
            }
            if file.is_active() {
                file.next += 1;
                return Ok(Some(token));
            }
            if !self.cut_at_odd_quote(start..start + 1)? {
                self.top().next += 1;
            }
        }
        Ok(None)
    }

    /// Whether one of these tokens of the present file was an odd quote that had been taken for a
    /// string of several lines. If so, it is made to end with its line, and the rest is read again.
    fn cut_at_odd_quote(&mut self, among: Range<usize>) -> Attempt<bool> {
        let file = self.open.last().expect("a token is in a file");
        let text = self.script.or_included(&self.included, file.number).text();
        let found = among
            .into_iter()
            .find_map(|index| Some((index, odd_quotes::line_end(text, file.tokens[index])?)));
        let Some((index, line_end)) = found else { return Ok(false) };
        let quote = file.tokens[index];
        let origin =
            Origin { span: Span { end: line_end as u32, ..quote.origin.span }, ..quote.origin };
        let mut tokens = file.tokens[file.next..index].to_vec();
        tokens.push(Token { kind: Kind::Stray, origin, ..quote });
        tokens.extend(self.symbols.lex_from(text, line_end, file.number));
        self.spend_bytes(text.len() - line_end, origin)?;
        self.spend(tokens.len(), origin)?;
        let file = self.top();
        (file.tokens, file.next) = (tokens.into(), 0);
        Ok(true)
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
                let help = "Firestorm stops at a `#warning`, as at an `#error`";
                self.diagnostics.add(
                    Diagnostic::warning(Lint::WarningDirective, at.span, message, help).at(at),
                );
            }
            "pragma" if rest.first().is_some_and(|&it| self.text(it) == "once") => {
                _ = self.once.insert(at.file)
            }
            "line" => self.renumber(rest, at)?,
            _ => {}
        }
        Ok(())
    }

    /// Obeys `#line`. Without a number it is ignored, since Second Life's scripts may hold such prose.
    fn renumber(&mut self, rest: &[Token], at: Origin) -> Attempt {
        let operands = self.expand_alone(rest, at)?;
        let number = operands.first().and_then(|&first| self.text(first).parse::<u32>().ok());
        let (Some(number), Some(last)) = (number, rest.last()) else { return Ok(()) };
        let next_line = self.file(at.file).position(last.origin.span).line + 1;
        let name = operands.get(1).filter(|name| name.kind == Kind::String);
        let file = self.top();
        file.line_shift = i64::from(number) - i64::from(next_line);
        file.presumed_name = name.map(|name| name.symbol).or(file.presumed_name);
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
            _ => match self.expand_alone(rest, at)?[..] {
                [name, ..] if name.kind == Kind::String => {
                    Some(self.text(name).trim_start_matches('L').trim_matches('"').to_owned())
                }
                [open, ref name @ ..] if self.text(open) == "<" => {
                    self.spelling(name, at)?.split_once('>').map(|(name, _)| name.to_owned())
                }
                _ => None,
            },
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
        self.lacks_input = found.is_err();
        let source =
            found.map_err(|cause| error(at, format!("cannot include `{}`: {cause}", key.1)))?;
        self.spend_bytes(source.text().len(), at)?;
        let number = *self.numbers.entry(source.name().into()).or_insert_with(|| {
            let number = self.included.len() as u32 + 1;
            let saved = SavedScript::of(source.text()).filter(|_| self.decodes);
            let decoded = saved.map(|saved| saved.source_in_place(source.name()));
            self.decoded.extend(decoded.is_some().then_some(number));
            self.included.push(decoded.unwrap_or(source));
            number
        });
        self.resolved.insert(key, number);
        Ok(number)
    }

    fn open_file(&mut self, number: u32, at: Origin) -> Attempt {
        if self.lexed.len() == number as usize {
            let text = self.script.or_included(&self.included, number).text();
            pasted::warn(text, number, &mut self.diagnostics);
            self.lexed.push(self.symbols.lex(text, number).into());
        }
        let tokens = self.lexed[number as usize].clone();
        self.spend(1 + tokens.len(), at)?;
        self.once.extend(self.options.includes_once.then_some(number));
        self.open.push(OpenFile {
            number,
            tokens,
            next: 0,
            conditionals: Vec::new(),
            line_shift: 0,
            presumed_name: None,
        });
        Ok(())
    }
}

pub(super) fn macro_name(rest: &[Token], at: Origin) -> Attempt<Token> {
    let name = rest.first().copied().filter(|it| it.kind == Kind::Name);
    name.ok_or_else(|| error(rest.first().map_or(at, |it| it.origin), "expected a macro's name"))
}
