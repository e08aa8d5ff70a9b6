//! Macros' definitions, and those that are there from the start.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::directives::macro_name;
use super::tokens::{
    CLOSE, COMMA, DEFINED, ELLIPSIS, HASH, Kind, OPEN, PASTE, Symbol, Token, VA_ARGS,
};
use super::{Attempt, Preprocessor, Run, error, require};
use crate::unit::Origin;
use crate::{Diagnostic, Lint, Options, Source};

/// The predefined macros whose value depends on where they are used.
const VARYING: [(&str, Varying); 6] = [
    ("__LINE__", |run, at| run.presumed_line(at).to_string()),
    ("__FILE__", |run, at| {
        run.presumed_name(at).map_or_else(|| quoted(run.file(at.file).name()), str::to_owned)
    }),
    ("__SHORTFILE__", |run, at| {
        quoted(run.file(at.file).name().rsplit(['/', '\\']).next().unwrap_or_default())
    }),
    ("__BASE_FILE__", |run, _| quoted(run.script.name())),
    ("__INCLUDE_LEVEL__", |run, _| run.include_level().to_string()),
    ("__COUNTER__", |run, _| {
        run.counter += 1;
        (run.counter - 1).to_string()
    }),
];

/// A script must compile the same at any time, so the clock is that at which every world starts.
const FIXED: [(&str, &str); 9] = [
    ("__DATE__", "\"Jan  1 2025\""),
    ("__TIME__", "\"12:00:00\""),
    // Only Linden Lab's VS Code plug-in has this one, and writes it so.
    ("__TIMESTAMP__", "\"2025-01-01T12:00:00.000Z\""),
    ("__UNIXTIME__", "1735732800"),
    ("__AGENTNAME__", "\"owner Resident\""),
    ("__AGENTID__", "\"00000000-0000-0000-0000-000000000000\""),
    ("__AGENTKEY__", "__AGENTID__"),
    ("__AGENTIDRAW__", "00000000-0000-0000-0000-000000000000"),
    ("__ASSETID__", "\"00000000-0000-0000-0000-000000000000\""),
];

/// These names of types are macros too, so that `integer(x)` is a cast.
const CASTS: [&str; 8] =
    ["integer", "float", "string", "key", "vector", "rotation", "quaternion", "list"];

type Varying = fn(&mut Run<'_, '_>, Origin) -> String;

#[derive(Default)]
pub(super) struct Macro {
    /// How many it takes, the variadic one included. `None` if it takes no brackets.
    pub parameters: Option<usize>,
    pub is_variadic: bool,
    /// Each token, with its number if it is a parameter.
    pub body: Vec<(Token, Option<usize>)>,
    pub varying: Option<Varying>,
    /// Whether a script may replace it without a warning.
    is_given: bool,
}

/// The names of the predefined macros, but for the casts.
pub(super) fn predefined() -> impl Iterator<Item = &'static str> {
    VARYING.iter().map(|it| it.0).chain(FIXED.iter().map(|it| it.0))
}

pub(super) fn is_predefined(name: &str) -> bool {
    name.starts_with("__") && predefined().any(|known| known == name)
}

pub(super) fn name_of_define(define: &str) -> &str {
    define.split(['=', '(']).next().unwrap_or_default().trim()
}

/// Why this cannot be one of [`Preprocessor::defines`], if it cannot.
pub fn check_define(define: &str) -> Result<(), String> {
    let preprocessor =
        Preprocessor { resolver: None, defines: &[define.to_owned()], is_forced: true };
    let (_, compilation) = crate::preprocess(&Source::new(""), Options::default(), preprocessor);
    compilation.diagnostics.into_iter().next().map_or(Ok(()), |error| Err(error.message))
}

/// The text as an LSL string literal.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

impl Macro {
    fn is_like(&self, other: &Self) -> bool {
        let meaning = |&(token, parameter): &(Token, Option<usize>)| parameter.ok_or(token.symbol);
        (self.parameters, self.is_variadic) == (other.parameters, other.is_variadic)
            && self.body.iter().map(meaning).eq(other.body.iter().map(meaning))
    }
}

impl Run<'_, '_> {
    pub(super) fn predefine(&mut self, defines: &[String]) -> Attempt {
        for (name, varying) in VARYING {
            self.macros.insert(
                self.symbols.intern(name),
                Rc::new(Macro { varying: Some(varying), is_given: true, ..Macro::default() }),
            );
        }
        let fixed = FIXED.into_iter().map(|(name, text)| format!("{name}={text}"));
        let casts = CASTS.into_iter().map(|ty| format!("{ty}(...)=(({ty})(__VA_ARGS__))"));
        for (index, define) in fixed.chain(casts).chain(defines.iter().cloned()).enumerate() {
            let (head, body) = define.split_once('=').unwrap_or((&define, "1"));
            let head = self.symbols.lex_at(head, Origin::default());
            // The body is read as it would be in a directive, which may hold character constants.
            let mut body =
                self.symbols.lex_at(&format!("#define {body}"), Origin::default()).split_off(2);
            let is_name = head.len() == 1 || head.last().is_some_and(|last| last.symbol == CLOSE);
            require(is_name, Origin::default(), || {
                format!("`{define}` is neither NAME nor NAME=TEXT")
            })?;
            body.iter_mut().take(1).for_each(|first| first.follows_space = true);
            let (name, new) = self.read_macro(&[head, body].concat(), Origin::default())?;
            self.macros.insert(
                name.symbol,
                Rc::new(Macro { is_given: index < FIXED.len() + CASTS.len(), ..new }),
            );
        }
        Ok(())
    }

    /// `line` follows `#define`.
    pub(super) fn define(&mut self, line: &[Token], at: Origin) -> Attempt {
        let (name, new) = self.read_macro(line, at)?;
        self.warn_of_definition(line, &new);
        if self.macros.get(&name.symbol).is_some_and(|old| !old.is_given && !old.is_like(&new)) {
            let message = format!("the macro `{}` is defined again, differently", self.text(name));
            let help = "Firestorm refuses that; put `#undef` before it, or `#ifndef` around it";
            self.diagnostics.add(
                Diagnostic::warning(Lint::MacroRedefined, name.origin.span, message, help)
                    .at(name.origin),
            );
        }
        self.macros.insert(name.symbol, Rc::new(new));
        Ok(())
    }

    fn read_macro(&self, line: &[Token], at: Origin) -> Attempt<(Token, Macro)> {
        let (name, mut rest) = (macro_name(line, at)?, &line[1..]);
        require(name.symbol != DEFINED, name.origin, || "`defined` cannot be a macro")?;
        let (mut new, mut numbers) = (Macro::default(), FxHashMap::default());
        if let [open, after @ ..] = rest
            && open.symbol == OPEN
            && !open.follows_space
        {
            let close = after
                .iter()
                .position(|it| it.symbol == CLOSE)
                .ok_or_else(|| error(open.origin, "these parameters have no `)`"))?;
            for parameter in after[..close].split(|it| it.symbol == COMMA).filter(|_| close > 0) {
                let at = parameter.first().unwrap_or(open).origin;
                let (symbol, is_variadic) = read_parameter(parameter)
                    .filter(|_| !new.is_variadic)
                    .ok_or_else(|| error(at, "expected a parameter's name, or a last `...`"))?;
                require(
                    numbers.insert(symbol, numbers.len()).is_none(),
                    at,
                    || "two parameters have this name",
                )?;
                new.is_variadic = is_variadic;
            }
            (new.parameters, rest) = (Some(numbers.len()), &after[close + 1..]);
        }
        if let Some(end) = rest.first().into_iter().chain(rest.last()).find(|it| it.symbol == PASTE)
        {
            return Err(error(end.origin, "`##` needs something on each side"));
        }
        new.body = rest.iter().map(|&token| (token, numbers.get(&token.symbol).copied())).collect();
        // A `#` that has no parameter after it is a stray one.
        let quotes = |index: usize| new.body.get(index + 1).is_some_and(|next| next.1.is_some());
        let strays: Vec<_> = (0..new.body.len())
            .filter(|&index| new.body[index].0.symbol == HASH && !quotes(index))
            .collect();
        strays.into_iter().for_each(|index| new.body[index].0.kind = Kind::Stray);
        Ok((name, new))
    }
}

/// Reads a parameter's name, and whether it is variadic.
fn read_parameter(tokens: &[Token]) -> Option<(Symbol, bool)> {
    match *tokens {
        [dots] if dots.symbol == ELLIPSIS => Some((VA_ARGS, true)),
        [name] if name.kind == Kind::Name => Some((name.symbol, false)),
        [name, dots] if name.kind == Kind::Name && dots.symbol == ELLIPSIS => {
            Some((name.symbol, true))
        }
        _ => None,
    }
}
