//! `items[i] = value` and `(integer)items[i]`, as calls.

use super::tokens::{
    ASSIGN, CLOSE, CLOSE_BLOCK, CLOSE_LIST, OPEN, OPEN_LIST, SEMICOLON, Token, partners,
};
use super::{Attempt, Run};

/// The function that assigns an item, padding a short list with zeros. A script can define its own.
const SETTER: &str = "
list lazy_list_set(list items, integer index, list value) {
while (llGetListLength(items) < index) items += 0;
return llListReplaceList(items, value, index, index);
}";

/// Whether a `[` after this word is an index, and starts no list.
pub(super) fn can_be_indexed(word: &str) -> bool {
    word.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && !word.ends_with('"')
        && !matches!(word, "return" | "else" | "do" | "case")
}

pub(super) fn reader_of(ty: &str) -> Option<&'static str> {
    Some(match ty {
        "integer" => "llList2Integer",
        "float" => "llList2Float",
        "string" => "llList2String",
        "key" => "llList2Key",
        "vector" => "llList2Vector",
        "rotation" | "quaternion" => "llList2Rot",
        "list" => "llList2List",
        _ => return None,
    })
}

impl Run<'_, '_> {
    pub(super) fn rewrite_lazy_lists(&mut self, tokens: Vec<Token>) -> Attempt<Vec<Token>> {
        let is_indexed = |run: &Self, index: usize| {
            tokens.get(index + 1).is_some_and(|next| next.symbol == OPEN_LIST)
                && can_be_indexed(run.text(tokens[index]))
        };
        if !(0..tokens.len()).any(|index| is_indexed(self, index)) {
            return Ok(tokens);
        }
        let partners = partners(&tokens);
        let partner = |index: usize| partners.get(index).copied().flatten().map(|it| it as usize);
        let is = |index: usize, symbol| tokens.get(index).is_some_and(|it| it.symbol == symbol);
        // For each token: what replaces it, and how many assignments end before it.
        let (mut replacements, mut endings) =
            (vec![None; tokens.len()], vec![0_usize; tokens.len() + 1]);
        let (ends, mut first_setter) = (value_ends(&tokens, &partners), None);
        for index in (0..tokens.len()).filter(|&index| is_indexed(self, index)) {
            let (name, Some(close)) = (self.text(tokens[index]), partner(index + 1)) else {
                continue;
            };
            let is_bracketed = index > 0 && is(index - 1, OPEN) && is(close + 1, CLOSE);
            let cast = index
                .checked_sub(3 + usize::from(is_bracketed))
                .filter(|&cast| is(cast, OPEN) && is(cast + 2, CLOSE));
            if is(close + 1, ASSIGN) {
                replacements[index + 1] = Some(format!(" = lazy_list_set({name},"));
                (replacements[close], replacements[close + 1]) =
                    (Some(",".into()), Some(" [".into()));
                endings[ends[close + 1]] += 1;
                first_setter.get_or_insert(tokens[index].origin);
            } else if let Some((cast, reader)) =
                cast.and_then(|cast| Some((cast, reader_of(self.text(tokens[cast + 1]))?)))
            {
                (cast..cast + 3).for_each(|part| replacements[part] = Some(String::new()));
                replacements[index] = Some(format!("{reader}({name}"));
                (replacements[index + 1], replacements[close]) =
                    (Some(",".into()), Some(")".into()));
            }
        }
        let mut all = first_setter.map_or(Vec::new(), |at| self.symbols.lex_at(SETTER, at));
        for ((token, replacement), ending) in tokens.iter().zip(replacements).zip(endings) {
            (0..ending).for_each(|_| all.extend(self.symbols.lex_at("])", token.origin)));
            match replacement {
                None => all.push(*token),
                Some(text) => all.extend(self.symbols.lex_at(&text, token.origin)),
            }
        }
        self.spend(all.len(), tokens[0].origin).map(|()| all)
    }
}

/// For each token, where a value that starts there ends: at a `;`, or a bracket that it did not open.
fn value_ends(tokens: &[Token], partners: &[Option<u32>]) -> Vec<usize> {
    let mut ends = vec![tokens.len(); tokens.len() + 1];
    for (index, token) in tokens.iter().enumerate().rev() {
        ends[index] = match token.symbol {
            SEMICOLON | CLOSE | CLOSE_LIST | CLOSE_BLOCK => index,
            _ => ends[partners[index].map_or(index, |close| close as usize) + 1],
        };
    }
    ends
}
