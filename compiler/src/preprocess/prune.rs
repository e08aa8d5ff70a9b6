//! Drops the functions and globals that nothing uses, as Firestorm's optimiser does.
//!
//! Like it, this goes by names alone and comes before any checking. So a library may mention what a
//! script never defines, and a local keeps a global of its name.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tokens::{
    ASSIGN, DEFAULT, DOT, Kind, OPEN, OPEN_BLOCK, SEMICOLON, Symbols, Token, partners,
};

/// The tokens without the unused declarations. All that follows the last declaration is kept.
pub(super) fn unused(tokens: &[Token], symbols: &Symbols) -> Vec<Token> {
    let (partners, mut start) = (partners(tokens), 0);
    let (mut declarations, mut by_name) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
    while let Some((name, is_function, end)) = declaration_at(tokens, &partners, start, symbols) {
        let alike = by_name.entry((tokens[name].symbol, is_function)).or_default();
        // Of two functions of one name, the later counts.
        alike.truncate(if is_function { 0 } else { usize::MAX });
        alike.push(declarations.len());
        declarations.push((start..end, name + 1..end));
        start = end;
    }

    let (mut is_kept, mut unread): (_, Vec<Range<usize>>) =
        (vec![false; declarations.len()], Vec::new());
    unread.push(start..tokens.len());
    while let Some(range) = unread.pop() {
        for index in range.filter(|&index| {
            tokens[index].kind == Kind::Name && (index == 0 || tokens[index - 1].symbol != DOT)
        }) {
            let is_call = tokens.get(index + 1).is_some_and(|next| next.symbol == OPEN);
            for used in by_name.remove(&(tokens[index].symbol, is_call)).unwrap_or_default() {
                is_kept[used] = true;
                unread.push(declarations[used].1.clone());
            }
        }
    }
    let kept = declarations
        .into_iter()
        .zip(is_kept)
        .filter(|(_, is_kept)| *is_kept)
        .map(|((whole, _), _)| whole);
    kept.flat_map(|range| &tokens[range]).chain(&tokens[start..]).copied().collect()
}

/// The place of its name, whether it is a function, and its end.
pub(super) fn declaration_at(
    tokens: &[Token],
    partners: &[Option<u32>],
    start: usize,
    symbols: &Symbols,
) -> Option<(usize, bool, usize)> {
    let is_name = |index: usize| {
        tokens.get(index).is_some_and(|it| it.kind == Kind::Name && it.symbol != DEFAULT)
    };
    let has_type = is_name(start)
        && super::lazy_lists::reader_of(symbols.text(tokens[start].symbol)).is_some();
    let name = Some(start + usize::from(has_type)).filter(|&name| is_name(name))?;
    match tokens.get(name + 1)?.symbol {
        OPEN => {
            let body = partners[name + 1]? as usize + 1;
            (tokens.get(body)?.symbol == OPEN_BLOCK).then_some((
                name,
                true,
                partners[body]? as usize + 1,
            ))
        }
        ASSIGN | SEMICOLON if has_type => {
            // A missing `;` must not take the next function with it.
            let end = name
                + tokens[name..]
                    .iter()
                    .position(|it| matches!(it.symbol, SEMICOLON | OPEN_BLOCK))?;
            (tokens[end].symbol == SEMICOLON).then_some((name, false, end + 1))
        }
        _ => None,
    }
}
