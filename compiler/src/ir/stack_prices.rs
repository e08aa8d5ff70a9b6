//! What a memory profile adds to LSO's charges for the stack.
//!
//! Mono may suspend a script at any library call, and then keeps a copy of each frame. Which calls
//! are made from such a frame is worked out here, once, so that no back end need keep track of it.

use super::verify::MAX_STACK_BYTES;
use super::{BlockId, Function, Instr, Module, Routine, SiteId};

/// A frame's copy costs this, and half of LSO's frame. It is fitted.
const SAVED_FRAME: u32 = 25;

#[derive(Clone, Copy, Default)]
pub struct StackPrices {
    /// What is added to each frame.
    pub frame_overhead: u64,
    /// Whether a function that has surely called the library is charged a copy of its frame, while
    /// it calls another.
    pub charges_copies: bool,
}

impl Module {
    /// A clone in which the price of those copies is among the operands that wait at each call.
    pub(super) fn priced_by(&self, prices: StackPrices) -> Module {
        let mut module = self.clone();
        for function in self.functions.iter().filter(|_| prices.charges_copies) {
            for site in calls_after_library(function) {
                let pending = &mut module.sites[site.index()].pending_bytes;
                *pending = MAX_STACK_BYTES.min(*pending + SAVED_FRAME + function.frame_bytes / 2);
            }
        }
        module
    }
}

/// The calls that no path reaches without a call of the library.
fn calls_after_library(function: &Function) -> impl Iterator<Item = SiteId> {
    let is_library = |instr: &Instr| {
        matches!(instr, Instr::Run { routine: Routine::Library(_) | Routine::Import(_), .. })
    };
    // For each block that such a path reaches: how many of its instructions the path goes through.
    let (mut reach, mut pending) = (vec![None; function.blocks.len()], vec![BlockId(0)]);
    while let Some(id) = pending.pop() {
        if reach[id.index()].is_none() {
            let (block, first) = (&function[id], function[id].instrs.iter().position(is_library));
            reach[id.index()] = first.or(Some(block.instrs.len()));
            pending.extend(block.exit.successors().filter(|_| first.is_none()));
        }
    }
    let blocks = function.blocks.iter().zip(reach);
    let after = blocks.flat_map(|(block, reach)| &block.instrs[reach.unwrap_or(0)..]);
    after.filter(|instr| instr.callee().is_some()).filter_map(Instr::site)
}
