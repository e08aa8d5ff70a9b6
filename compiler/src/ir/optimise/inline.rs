//! Puts small functions into the loops that call them.
//!
//! The call stays, behind an [`Exit::Guard`]. Whenever it would run out of fuel or set a new peak
//! of memory it is really made, so a script never stops inside an inlined body.

use rustc_hash::FxHashMap;

use crate::ir::{
    Block, BlockId, Exit, Function, FunctionId, Instr, Module, Op, Operand, Place, Register,
    call_graph,
};

/// The largest body that is inlined, counting its blocks' exits and all that is inlined in it.
const MAX_BODY_INSTRS: usize = 48;
/// The most registers that a caller may have after inlining. More would be out of reach of the
/// interpreter's short operands.
const MAX_REGISTERS: usize = 120;
const MAX_CALLER_BLOCKS: usize = 2000;

/// A function that only computes, with its own calls inlined.
struct Body {
    function: Function,
    /// What calling it costs: the same on every path.
    fuel: u32,
    /// The most that its frame, and those of its calls, are charged.
    stack: u64,
}

struct Inliner<'a> {
    module: &'a Module,
    frame_overhead: u64,
    bodies: FxHashMap<FunctionId, Body>,
}

/// Gives the functions that have changed.
pub(super) fn small_functions(
    module: &Module,
    functions: &mut [Function],
    frame_overhead: u64,
) -> Vec<usize> {
    let mut inliner = Inliner { module, frame_overhead, bodies: FxHashMap::default() };
    let finite = call_graph::callees_first(functions);
    for &id in &finite {
        if let Some(body) = inliner.body_of(&functions[id.index()]) {
            inliner.bodies.insert(id, body);
        }
    }
    if inliner.bodies.is_empty() {
        return Vec::new();
    }
    // A larger frame would take real memory at every level of a recursion.
    let mut may_grow = vec![true; functions.len()];
    functions
        .iter()
        .flat_map(Function::callees)
        .for_each(|callee| may_grow[callee.index()] = false);
    finite.iter().for_each(|id| may_grow[id.index()] = true);
    let (repeated, mut changed) = (call_graph::repeated(functions), Vec::new());
    for (index, function) in functions.iter_mut().enumerate().filter(|&(index, _)| may_grow[index])
    {
        let (depths, blocks) = (function.loop_depths(), function.blocks.len());
        inliner.expand(function, true, |block| repeated[index] || depths[block] > 0);
        changed.extend((function.blocks.len() > blocks).then_some(index));
    }
    changed
}

impl Inliner<'_> {
    fn body_of(&self, function: &Function) -> Option<Body> {
        let size = |it: &Function| it.instrs().count() + it.blocks.len();
        if size(function) > MAX_BODY_INSTRS || function.registers.iter().any(|ty| ty.is_reference())
        {
            return None;
        }
        let (mut fuel, mut deepest) = (1, 0);
        for (id, block) in function.numbered_blocks() {
            for instr in &block.instrs {
                match *instr {
                    Instr::Enter(_) | Instr::Compute { site: None, .. } => {}
                    Instr::Call { function, site, .. } if id == BlockId(0) => {
                        let callee = self.bodies.get(&function)?;
                        fuel += callee.fuel;
                        deepest =
                            deepest.max(u64::from(self.module[site].pending_bytes) + callee.stack);
                    }
                    _ => return None,
                }
            }
        }
        let mut function = function.clone();
        function.blocks[0].instrs.remove(0);
        self.expand(&mut function, false, |_| true);
        let stack = u64::from(function.frame_bytes) + self.frame_overhead + deepest;
        (size(&function) <= MAX_BODY_INSTRS && function.callees().next().is_none())
            .then_some(Body { function, fuel, stack })
    }

    /// Inlines the calls in the blocks that are `wanted`, which is asked by their old numbers.
    fn expand(&self, caller: &mut Function, guards: bool, wanted: impl Fn(usize) -> bool) {
        let (old, mut first_registers) = (std::mem::take(&mut caller.blocks), FxHashMap::default());
        let (mut starts, mut ends) = (Vec::new(), Vec::new());
        for (index, Block { instrs, exit }) in old.into_iter().enumerate() {
            starts.push(BlockId(caller.blocks.len() as u32));
            let mut open = Vec::new();
            for instr in instrs {
                let Instr::Call { function: callee, site, .. } = instr else {
                    open.push(instr);
                    continue;
                };
                let has_room = |body: &&Body| {
                    let more = if first_registers.contains_key(&callee) {
                        0
                    } else {
                        body.function.registers.len()
                    };
                    caller.registers.len() + more <= MAX_REGISTERS
                        && caller.blocks.len() < MAX_CALLER_BLOCKS
                };
                let Some(body) =
                    self.bodies.get(&callee).filter(|_| wanted(index)).filter(has_room)
                else {
                    open.push(instr);
                    continue;
                };
                // No two inlined calls overlap, so those of one function share their registers.
                let first = *first_registers.entry(callee).or_insert_with(|| {
                    caller.registers.extend(&body.function.registers);
                    (caller.registers.len() - body.function.registers.len()) as u32
                });
                let here = caller.blocks.len() as u32;
                let start = BlockId(if guards { here + 2 } else { here });
                let mut copy = body.copy_for(&instr, first, start);
                if guards {
                    let (fuel, stack) =
                        (body.fuel, u64::from(self.module[site].pending_bytes) + body.stack);
                    let exit = Exit::Guard { fuel, stack, inlined: start, call: BlockId(here + 1) };
                    caller.blocks.push(Block { instrs: std::mem::take(&mut open), exit });
                    caller.blocks.push(Block {
                        instrs: vec![instr],
                        exit: Exit::Jump(BlockId(start.0 + copy.len() as u32)),
                    });
                }
                copy[0].instrs.splice(..0, open.drain(..));
                caller.blocks.extend(copy);
            }
            ends.push(caller.blocks.len());
            caller.blocks.push(Block { instrs: open, exit });
        }
        for end in ends {
            caller.blocks[end]
                .exit
                .successors_mut()
                .for_each(|target| *target = starts[target.index()]);
        }
    }
}

impl Body {
    /// A copy of the body's blocks, to be numbered from `start` and followed by the rest of the caller.
    fn copy_for(&self, call: &Instr, first_register: u32, start: BlockId) -> Vec<Block> {
        let own = |register: Register| Place::Register(Register(first_register + register.0));
        let copy = |result, value| Instr::Compute {
            op: Op::Copy,
            result,
            operands: vec![value],
            site: None,
        };
        let (mut prologue, mut arguments) = (Vec::new(), Vec::new());
        for (parameter, &argument) in (0..).map(Register).zip(call.operands()) {
            let is_assigned =
                self.function.instrs().any(|it| it.result() == Some(Place::Register(parameter)));
            if is_assigned || matches!(argument, Operand::Read(Place::Global(_))) {
                prologue.push(copy(own(parameter), argument));
                arguments.push(Operand::Read(own(parameter)));
            } else {
                arguments.push(argument);
            }
        }
        let mut function = self.function.clone();
        for operand in function.operands_mut() {
            if let Some(register) = operand.register() {
                *operand = arguments
                    .get(register.index())
                    .copied()
                    .unwrap_or(Operand::Read(own(register)));
            }
        }
        let after = BlockId(start.0 + function.blocks.len() as u32);
        for Block { instrs, exit } in &mut function.blocks {
            for instr in instrs.iter_mut() {
                if let Instr::Compute { result, .. } = instr {
                    *result = result.register().map_or(*result, own);
                }
            }
            exit.successors_mut().for_each(|target| target.0 += start.0);
            if let Exit::Return(value) = *exit {
                instrs.extend(call.result().zip(value).map(|(result, value)| copy(result, value)));
                *exit = Exit::Jump(after);
            }
        }
        function.blocks[0].instrs.splice(..0, prologue);
        function.blocks
    }
}
