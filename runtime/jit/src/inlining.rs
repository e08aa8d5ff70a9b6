//! Decides which calls the JIT replaces by the callee's body.
//!
//! An inlined body keeps a frame of its own, and its checkpoints. If it stops, it hands that frame
//! over as a call would, and is resumed in the function's own code. So any function can be inlined.

use lslvm_compiler::ir::{BlockId, Exit, Function, FunctionId, Instr, SiteId};
use lslvm_vm::Program;
use rustc_hash::FxHashMap;

/// The largest body that is inlined, in instructions and blocks.
const MAX_BODY: usize = 90;
/// The most that one function takes in, which bounds the time to compile it.
const BUDGET: usize = 360;
const MAX_DEPTH: usize = 5;

/// What is inlined in one copy of a function's body.
pub struct Inlining {
    pub function: FunctionId,
    bodies: FxHashMap<SiteId, Inlining>,
    /// For each block: whether it is likely to run many times.
    hot: Vec<bool>,
    /// For each block: whether it makes a call that the optimiser has put behind a guard.
    fallbacks: Vec<bool>,
    /// Whether a call that may suspend is left, here or in a body, other than behind a guard.
    pub makes_calls: bool,
}

impl Inlining {
    /// `is_hot` says whether all of the function is likely to run many times, and not only its loops.
    pub fn of(program: &Program, root: FunctionId, is_hot: bool) -> Self {
        let mut budget = BUDGET.saturating_sub(size(&program.module()[root]) / 4);
        Self::within(program, &mut vec![root], is_hot, &mut budget)
    }

    pub fn body_at(&self, site: SiteId) -> Option<&Inlining> {
        self.bodies.get(&site)
    }

    pub fn is_hot(&self, block: BlockId) -> bool {
        self.hot[block.index()]
    }

    pub fn is_fallback(&self, block: BlockId) -> bool {
        self.fallbacks[block.index()]
    }

    /// Whether machine code calls out of this function at the instruction, and may be suspended.
    pub fn calls_out(&self, program: &Program, instr: &Instr) -> bool {
        let body = instr.site().and_then(|site| self.body_at(site));
        body.map_or(program.may_suspend(instr), |body| body.makes_calls)
    }

    /// Shows `visit` a block, and then each block that is inlined in it. Fallbacks are left out.
    pub fn walk(&self, program: &Program, block: BlockId, visit: &mut dyn FnMut(&Self, BlockId)) {
        if self.is_fallback(block) {
            return;
        }
        visit(self, block);
        let sites = program.module()[self.function][block].instrs.iter().filter_map(Instr::site);
        for body in sites.filter_map(|site| self.body_at(site)) {
            body.blocks().for_each(|block| body.walk(program, block, visit));
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + use<> {
        (0..self.hot.len() as u32).map(BlockId)
    }

    /// `chain` ends with the function, after those that it is inlined in.
    fn within(
        program: &Program,
        chain: &mut Vec<FunctionId>,
        is_hot: bool,
        budget: &mut usize,
    ) -> Self {
        let id = chain[chain.len() - 1];
        let (function, depths) = (&program.module()[id], program.module()[id].loop_depths());
        let mut inlining = Self {
            function: id,
            bodies: FxHashMap::default(),
            hot: depths.iter().map(|&depth| is_hot || depth > 0).collect(),
            fallbacks: fallbacks(function),
            makes_calls: false,
        };
        let mut usual = Vec::from_iter(inlining.blocks().filter(|&it| !inlining.is_fallback(it)));
        usual.sort_by_key(|block| std::cmp::Reverse(depths[block.index()]));
        for block in usual {
            for instr in &function[block].instrs {
                if let Instr::Call { function: callee, site, .. } = *instr
                    && inlining.is_hot(block)
                    && is_worth_inlining(program, chain, callee)
                    && let Some(left) = budget.checked_sub(size(&program.module()[callee]))
                {
                    *budget = left;
                    chain.push(callee);
                    inlining.bodies.insert(site, Self::within(program, chain, true, budget));
                    chain.pop();
                }
                inlining.makes_calls |= inlining.calls_out(program, instr);
            }
        }
        inlining
    }
}

fn is_worth_inlining(program: &Program, chain: &[FunctionId], callee: FunctionId) -> bool {
    let function = &program.module()[callee];
    let largest = match chain.iter().filter(|&&each| each == callee).count() {
        0 if !program.leads_to_recursion(callee) => MAX_BODY,
        // A recursion is unrolled once, and only if it is small.
        1 if chain.len() == 1 => MAX_BODY / 3,
        _ => 0,
    };
    // Beside a loop, the call that starts it costs little.
    let has_loop = || function.instrs().any(|instr| matches!(instr, Instr::Tick(_)));
    chain.len() <= MAX_DEPTH && size(function) <= largest && !has_loop()
}

fn fallbacks(function: &Function) -> Vec<bool> {
    let mut is_fallback = vec![false; function.blocks.len()];
    for block in &function.blocks {
        if let Exit::Guard { call, .. } = block.exit {
            is_fallback[call.index()] = true;
        }
    }
    is_fallback
}

fn size(function: &Function) -> usize {
    function.blocks.iter().map(|block| block.instrs.len() + 1).sum()
}
