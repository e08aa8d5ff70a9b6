//! What follows from which function calls which.

use super::{Function, FunctionId, Instr};

impl Function {
    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        self.instrs().filter_map(Instr::callee)
    }
}

/// The functions that lead to no recursion, each after those that it calls.
pub fn callees_first(functions: &[Function]) -> Vec<FunctionId> {
    let mut waiting: Vec<_> = functions.iter().map(|function| function.callees().count()).collect();
    let mut callers = vec![Vec::new(); functions.len()];
    for (id, function) in (0..).map(FunctionId).zip(functions) {
        function.callees().for_each(|callee| callers[callee.index()].push(id));
    }
    let mut order: Vec<_> =
        (0..functions.len() as u32).map(FunctionId).filter(|id| waiting[id.index()] == 0).collect();
    let mut done = 0;
    while let Some(&callee) = order.get(done) {
        for &caller in &callers[callee.index()] {
            waiting[caller.index()] -= 1;
            order.extend((waiting[caller.index()] == 0).then_some(caller));
        }
        done += 1;
    }
    order
}

/// For each function: whether it calls itself or one that does, directly or not.
pub fn leading_to_recursion(functions: &[Function]) -> Vec<bool> {
    let mut leads = vec![true; functions.len()];
    callees_first(functions).into_iter().for_each(|id| leads[id.index()] = false);
    leads
}

/// For each function: whether a loop or a recursion calls it, directly or not.
pub fn repeated(functions: &[Function]) -> Vec<bool> {
    let (mut pending, leads) = (Vec::new(), leading_to_recursion(functions));
    for function in functions {
        let blocks = function.blocks.iter().zip(function.loop_depths());
        let looping = blocks.filter(|&(_, depth)| depth > 0).flat_map(|(block, _)| &block.instrs);
        pending.extend(looping.filter_map(Instr::callee));
        pending.extend(function.callees().filter(|callee| leads[callee.index()]));
    }
    let mut repeated = vec![false; functions.len()];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut repeated[id.index()], true) {
            pending.extend(functions[id.index()].callees());
        }
    }
    repeated
}
