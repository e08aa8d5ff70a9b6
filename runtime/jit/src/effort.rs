//! Decides which functions of a batch are worth the time that fast code takes to compile.

use lslvm_compiler::ir::{FunctionId, Instr, call_graph};
use lslvm_vm::Program;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::inlining::Inlining;

/// What is known of how often the roots of a batch run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Roots {
    Unmeasured,
    Hot,
}

/// Plans each function of `batch`, which has all that its roots can reach and that lacks code.
pub fn plan(program: &Program, batch: &[FunctionId], roots: Roots) -> Vec<Inlining> {
    let finite = call_graph::callees_first(&program.module().functions);
    let ranks = FxHashMap::from_iter(finite.into_iter().rev().zip(0_usize..));
    let mut callers_first = batch.to_vec();
    callers_first.sort_by_key(|function| ranks.get(function));

    let (mut inlined, mut called) = (FxHashSet::default(), FxHashSet::default());
    let plan_one = |function: FunctionId| {
        // Where every hot call is inlined, the function's own code serves only after a stop.
        let is_hot = called.contains(&function)
            || (roots == Roots::Hot || program.is_repeated(function))
                && !inlined.contains(&function);
        let inlining = Inlining::of(program, function, is_hot);
        for block in inlining.blocks().filter(|&block| inlining.is_hot(block)) {
            inlining.walk(program, block, &mut |body, block| {
                for instr in &program.module()[body.function][block].instrs {
                    if let Instr::Call { function, site, .. } = *instr {
                        let is_inlined = body.body_at(site).is_some();
                        if is_inlined { &mut inlined } else { &mut called }.insert(function);
                    }
                }
            });
        }
        inlining
    };
    callers_first.into_iter().map(plan_one).collect()
}
