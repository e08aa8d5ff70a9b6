//! The parts that a script's memory is broken into.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use lslvm_compiler::ir::{FunctionId, Module};
use lslvm_compiler::{Footprint, MonoBasis};
use lslvm_vm::Profile;
use serde::Serialize;

#[derive(Serialize)]
pub struct Share {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The file that the line is in, if that is not the script's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub bytes: u64,
}

/// Largest first, and then what is no function's.
pub fn code_shares(module: &Module, profile: Profile, total: u64) -> Vec<Share> {
    let handlers = module
        .states
        .iter()
        .flat_map(|state| state.handlers.iter().map(move |it| (it.1, &state.name)));
    let states: BTreeMap<_, _> = handlers.collect();
    let shares = (0..).map(FunctionId).zip(&module.functions).map(|(id, function)| {
        let start =
            function.instrs().find_map(|instr| instr.site()).map(|site| module[site].position);
        Share {
            name: states.get(&id).map_or(format!("{}()", function.name), |state| {
                format!("{state}.{}", function.name)
            }),
            line: start.and_then(|start| start.known_line()),
            file: start
                .filter(|start| start.file > 0)
                .map(|start| module.file_name(start.file).into()),
            bytes: profile.code_of(function),
        }
    });
    let mut shares: Vec<_> = shares.collect();
    shares.sort_by_key(|share| Reverse(share.bytes));
    let rest = total.saturating_sub(shares.iter().map(|share| share.bytes).sum());
    shares.push(Share {
        name: "header, states and globals".into(),
        line: None,
        file: None,
        bytes: rest,
    });
    shares
}

/// How much Mono's code can grow before it is charged another step, if the model has priced it.
pub fn before_next_step(footprint: Footprint) -> Option<u64> {
    let MonoBasis::Modelled { before_next_step } = footprint.mono_basis else { return None };
    Some(before_next_step)
}
