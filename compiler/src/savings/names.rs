//! Proposes shorter names. Those of globals, functions and parameters are kept in the assembly.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Proposal, Subject, listed};

const LONGEST_SHORT_NAME: usize = 8;

pub(super) fn long_names(subject: &Subject<'_>) -> Vec<Proposal> {
    let script = subject.script;
    let parameters = script.procedures().flat_map(|procedure| &procedure.parameters);
    let variables = script.globals.iter().chain(parameters).map(|variable| variable.name.text);
    let all = variables.chain(script.functions.iter().map(|function| function.name.text));
    let mut long = Vec::from_iter(all.filter(|name| name.len() > LONGEST_SHORT_NAME));
    long.sort_by_key(|&name| (Reverse(name.len()), name));
    long.dedup();
    let new_names = FxHashMap::from_iter(long.iter().copied().zip(subject.new_names()));
    long.truncate(new_names.len());
    let rename = |span| Some((span, new_names.get(subject.text_of(span))?.clone()));
    let change = format!(
        "cut to 3 letters each name of a global, function or parameter that has over {LONGEST_SHORT_NAME}: {}",
        listed(&long)
    );
    vec![Proposal {
        kind: "long-names",
        change,
        edits: subject.name_spans().filter_map(rename).collect(),
    }]
}
