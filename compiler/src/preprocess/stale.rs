//! Warns if the source in a [`SavedScript`] does not give the generated half, which is what runs.
//!
//! Both halves are brought to one form, free of all that Firestorm may choose: layout, comments,
//! whether unused code is kept, the order of functions, and the labels of a `switch`.

use rustc_hash::FxHashMap;

use super::macros::predefined;
use super::portability::without_trigraphs;
use super::tokens::{AT, JUMP, Kind, Symbols, Token, partners};
use super::{Resolver, Run, SavedScript, prune};
use crate::diagnostic::Diagnostics;
use crate::unit::Origin;
use crate::{Lint, Options, Source, Span};

/// What each predefined macro stands for here, since it depends on who saved the script, and when.
const UNKNOWN: &str = "$known_to_firestorm$";

/// Whether a token was made from a predefined macro, by itself or with `#` or `##`.
pub(super) fn is_unknown(text: &str) -> bool {
    text.contains(UNKNOWN)
}

pub(super) fn warn(
    script: &Source,
    resolver: &mut Option<Resolver<'_>>,
    diagnostics: &mut Diagnostics,
) {
    let Some(saved) = SavedScript::of(script.text()).filter(|it| !it.is_optimised()) else {
        return;
    };
    let source = saved.source_in_place(script.name());
    // Firestorm had none of the user's options or macros.
    let mut run = Run::new(&source, resolver, Options::default());
    let defines: Vec<_> = predefined().map(|name| format!("{name}={UNKNOWN}")).collect();
    let at = match run.plain_tokens(&defines) {
        Err(_) if run.lacks_input => return,
        Err(error) => Origin { file: error.file, span: error.span },
        Ok(tokens) => {
            let mut generated = run.symbols.lex(saved.generated(), 0);
            generated.retain(|token| !token.is_stray());
            let Some(at) = first_difference(&tokens, &generated, &mut run.symbols) else { return };
            at
        }
    };
    let file = run.file(at.file);
    let line = file.position(at.span).line;
    let mut message =
        "the source that Firestorm saved here does not give the code below it".to_owned();
    let span = if at.file == 0 {
        span_of_line(script, line)
    } else {
        message += &format!(": they differ at {}:{line}", file.name());
        span_of_line(script, 1)
    };
    let help = "the code below is what runs; `lslvm dump source --original` prints the source";
    diagnostics.warning(Lint::StaleSource, span, message, help);
}

/// Where the source first departs from the generated half.
fn first_difference(
    source: &[Token],
    generated: &[Token],
    symbols: &mut Symbols,
) -> Option<Origin> {
    let [source, generated] = [source, generated].map(|tokens| normal_form(tokens, symbols));
    let is_alike = |(ours, theirs): &(&Token, &Token)| {
        let text = symbols.text(ours.symbol);
        ours.symbol == theirs.symbol
            || is_unknown(text)
            || ours.kind == Kind::String && without_trigraphs(text) == symbols.text(theirs.symbol)
    };
    let alike = source.iter().zip(&generated).take_while(is_alike).count();
    (alike < source.len().max(generated.len()))
        .then(|| source.get(alike).or(source.last()).map_or(Origin::default(), |it| it.origin))
}

/// The states first, since an edit there can change which declarations are used. Then the globals in
/// their order, and the functions by name.
fn normal_form(tokens: &[Token], symbols: &mut Symbols) -> Vec<Token> {
    // Each preprocessor has its own text for this function, whose names would keep different globals.
    let parts = parts_of(tokens, symbols).into_iter();
    let parts = parts.filter(|&(function, _)| function != Some("lazy_list_set"));
    let tokens: Vec<_> = parts.flat_map(|(_, part)| part).copied().collect();

    let tokens = prune::unused(&tokens, symbols);
    let mut parts = parts_of(&tokens, symbols);
    parts.rotate_right(1);
    parts.sort_by_key(|&(function, _)| function);
    let parts: Vec<_> = parts.into_iter().map(|(_, part)| part.to_vec()).collect();
    parts.into_iter().flat_map(|part| with_numbered_labels(part, symbols)).collect()
}

/// Each declaration, after its name if it is a function. The last part holds all the states.
fn parts_of<'a>(tokens: &'a [Token], symbols: &'a Symbols) -> Vec<(Option<&'a str>, &'a [Token])> {
    let (partners, mut parts, mut start) = (partners(tokens), Vec::new(), 0);
    while let Some((name, is_function, end)) =
        prune::declaration_at(tokens, &partners, start, symbols)
    {
        parts.push((is_function.then(|| symbols.text(tokens[name].symbol)), &tokens[start..end]));
        start = end;
    }
    parts.push((None, &tokens[start..]));
    parts
}

/// Firestorm names the labels of a `switch` at random.
fn with_numbered_labels(mut tokens: Vec<Token>, symbols: &mut Symbols) -> Vec<Token> {
    let mut numbers = FxHashMap::default();
    for index in 1..tokens.len() {
        if matches!(tokens[index - 1].symbol, JUMP | AT) {
            let next = numbers.len();
            let number = *numbers.entry(tokens[index].symbol).or_insert(next);
            tokens[index].symbol = symbols.intern(&number.to_string());
        }
    }
    tokens
}

fn span_of_line(file: &Source, number: u32) -> Span {
    let before = file.text().split_inclusive('\n').take(number as usize - 1);
    let (start, line) =
        (before.map(str::len).sum::<usize>(), file.line(number).unwrap_or_default());
    Span::new(start + line.len() - line.trim_start().len(), start + line.len())
}
