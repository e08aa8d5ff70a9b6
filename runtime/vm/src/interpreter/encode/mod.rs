//! IR to bytecode: functions, blocks, jumps and calls.

mod compute;
mod fuse;
mod operands;
mod probes;
mod shortcuts;

use lslvm_compiler::ir::{
    BlockId, Comparison, Constant, Exit, Function, FunctionId, Instr, Liveness, Operand, Place,
    Reads, Register, Routine, SiteId, Ty,
};
use rustc_hash::FxHashMap;

use super::opcode::Opcode;
use super::{Bytecode, SCRATCH};
use crate::Program;
use crate::layout::FrameLayout;
use crate::shortcut::{Occupancy, Occupied};
use crate::slot::Slot;
use probes::Probes;

pub(super) fn encode(program: &Program) -> Bytecode {
    let module = program.module();
    let mut code = Bytecode { resume_points: vec![0; module.sites.len()], ..Bytecode::default() };
    let mut calls = Vec::new();
    for (id, function) in (0..).map(FunctionId).zip(&module.functions) {
        let layout = program.layout(id);
        code.entries.push(code.words.len() as u32);
        code.largest_frame = code.largest_frame.max(layout.slots);
        let (jumps, outgoing) = (Vec::new(), FxHashMap::default());
        let (probes, occupancy) = (Probes::new(function.blocks.len()), Occupancy::of(function));
        Encoder {
            program,
            id,
            function,
            layout,
            code: &mut code,
            calls: &mut calls,
            jumps,
            outgoing,
            probes,
            occupied: occupancy.at_start(BlockId(0)),
        }
        .function(&occupancy);
    }
    for (at, callee) in calls {
        patch(&mut code.words, at, code.entries[callee.index()] as usize);
    }
    code
}

/// Aims the jump or call that starts at `at`.
fn patch(words: &mut [u32], at: usize, target: usize) {
    words[at + 1] = target.wrapping_sub(at) as u32;
}

struct Encoder<'a> {
    program: &'a Program,
    id: FunctionId,
    function: &'a Function,
    layout: &'a FrameLayout,
    code: &'a mut Bytecode,
    calls: &'a mut Vec<(usize, FunctionId)>,
    jumps: Vec<(usize, BlockId)>,
    /// Registers whose present value is an argument, and was computed in the callee's frame.
    outgoing: FxHashMap<Register, usize>,
    probes: Probes,
    /// The references that may be full before the current instruction.
    occupied: Occupied<'a>,
}

impl<'a> Encoder<'a> {
    fn function(mut self, occupancy: &'a Occupancy) {
        let (function, liveness) = (self.function, Liveness::of(self.function));
        let mut starts = Vec::with_capacity(function.blocks.len());
        for id in (0..function.blocks.len() as u32).map(BlockId) {
            starts.push(self.code.words.len());
            self.probes.begin_block(id, self.code.words.len());
            self.occupied = occupancy.at_start(id);
            self.block(id, &liveness.reads_in(function, id).results);
            self.probes.end_block(function[id].exit.successors(), self.code.words.len());
        }
        for (at, target) in self.jumps {
            patch(&mut self.code.words, at, starts[target.index()]);
        }
    }

    fn block(&mut self, id: BlockId, reads: &[Option<Reads>]) {
        let (block, next) = (&self.function[id], BlockId(id.0 + 1));
        // The instructions that may overwrite the frame after this one, or abandon it.
        let barriers: Vec<_> = (0..block.instrs.len())
            .filter(|&at| self.program.may_suspend(&block.instrs[at]))
            .collect();
        let only_reader =
            |index: usize| reads[index].filter(|read| read.count == 1).map(|read| read.last);
        let argument = |this: &Self, index: usize| {
            let barrier = *barriers.get(barriers.partition_point(|&at| at <= index))?;
            let register = block.instrs[index]
                .result()?
                .register()
                .filter(|_| only_reader(index) == Some(barrier))?;
            this.argument_slot(register, &block.instrs[barrier])
        };
        let (mut index, mut steps_end) = (0, 0);
        let mut shortcuts = self.program.shortcuts(self.id, id).iter().peekable();
        while let Some(instr) = block.instrs.get(index) {
            // A shortcut goes past its steps by their length, so nothing may come between them.
            if index >= steps_end {
                self.probe_before(instr);
            }
            if let Some(shortcut) = shortcuts.next_if(|shortcut| shortcut.steps.start == index) {
                self.shortcut(shortcut);
                steps_end = shortcut.steps.end;
            }
            let is_for_next = only_reader(index) == Some(index + 1);
            match block.instrs.get(index + 1) {
                None if self.fuse_branch(instr, &block.exit, next, is_for_next).is_some() => return,
                Some(second)
                    if is_for_next
                        && self.fuse(instr, second, argument(self, index + 1)).is_some() =>
                {
                    index += 1
                }
                _ if self.add_to_global(instr).is_some() => {}
                _ => self.instr(instr, argument(self, index)),
            }
            if let Instr::Compute { result: Place::Register(register), .. } = block.instrs[index] {
                self.outgoing.extend(argument(self, index).map(|slot| (register, slot)));
            }
            self.occupied = self.occupied.after(instr);
            index += 1;
        }
        self.probe_if_due();
        self.exit(&block.exit, next);
    }

    /// `argument` is where the next call wants a computed result, if only that call reads it.
    fn instr(&mut self, instr: &Instr, argument: Option<usize>) {
        match *instr {
            Instr::Enter(site) => {
                self.checkpoint(Opcode::Enter, site);
                self.references(Opcode::Clear, self.layout.local_references());
            }
            Instr::Tick(site) => self.checkpoint(Opcode::Tick, site),
            Instr::Compute { op, result, ref operands, site } => {
                self.compute(op, result, argument, operands, site);
            }
            Instr::Call { function, result, ref operands, site } => {
                self.call(function, result, operands, site);
            }
            Instr::Run { ref routine, site, .. } => {
                let opcode =
                    if *routine == Routine::CheckMemory { Opcode::Check } else { Opcode::Run };
                if let Some(record) = self.program.record(site) {
                    self.mark(Some(site));
                    self.code.words.push(record[0] | opcode as u32);
                    self.code.words.extend(&record[1..]);
                    self.resumes_here(site);
                }
            }
        }
    }

    /// Where in the callee's frame `call` wants the value of `register`.
    fn argument_slot(&self, register: Register, call: &Instr) -> Option<usize> {
        let Instr::Call { function, operands, .. } = call else { return None };
        let position = operands.iter().position(|operand| operand.register() == Some(register))?;
        Some(self.parameter_slot(*function, position))
    }

    fn parameter_slot(&self, callee: FunctionId, position: usize) -> usize {
        self.layout.slots + self.program.layout(callee).slot(Register(position as u32))
    }

    fn call(
        &mut self,
        callee: FunctionId,
        result: Option<Register>,
        operands: &[Operand],
        site: SiteId,
    ) {
        for (position, &operand) in operands.iter().enumerate() {
            if operand.register().is_none_or(|register| self.outgoing.remove(&register).is_none()) {
                self.load(self.parameter_slot(callee, position), operand);
                self.probe_if_due();
            }
        }
        let returns_reference = self.program.module()[callee].result.is_some_and(Ty::is_reference);
        // An empty slot can take a reference as it would a number.
        let occupied = self.occupied.once_taken(operands);
        let must_release =
            returns_reference && !result.is_some_and(|it| occupied.is_empty(Place::Register(it)));
        let result = result.map(|register| self.layout.slot(register));
        self.mark(Some(site));
        self.calls.push((self.code.words.len(), callee));
        self.far(Opcode::Call, result.filter(|_| !must_release).unwrap_or(SCRATCH));
        let charge = self.program.call_charge(site, callee) as u32;
        self.code.words.extend([0, charge, self.layout.slots as u32]);
        if must_release {
            self.far(Opcode::Receive, result.unwrap_or(0));
        }
        self.resumes_here(site);
    }

    fn exit(&mut self, exit: &Exit, next: BlockId) {
        match *exit {
            Exit::Jump(target) => self.jump_unless_next(target, next),
            Exit::Branch { test, operands, then, otherwise } if then == next => {
                self.branch(test.negated(), operands, otherwise);
            }
            Exit::Branch { test, operands, then, otherwise } => {
                self.branch(test, operands, then);
                self.jump_unless_next(otherwise, next);
            }
            Exit::Guard { fuel, stack, inlined, call } => {
                self.jumps.push((self.code.words.len(), inlined));
                self.far(Opcode::Guard, fuel as usize);
                self.code.words.extend([0, u32::try_from(stack).unwrap_or(u32::MAX)]);
                self.jump_unless_next(call, next);
            }
            Exit::Return(value) => {
                let full =
                    self.occupied.once_taken(value.as_slice()).full_references(self.function);
                let slots = Vec::from_iter(full.map(|register| self.layout.slot(register)));
                let (opcode, slot) = match value {
                    None => (Opcode::Return, 0),
                    Some(value) if Slot::width(self.type_of(value)) == 2 => {
                        (Opcode::ReturnWide, self.near(value, SCRATCH))
                    }
                    Some(value) => (Opcode::ReturnOne, self.near(value, SCRATCH)),
                };
                if let Some((&first, &last)) = slots.iter().min().zip(slots.iter().max()) {
                    self.references(Opcode::Release, first..last + 1);
                }
                self.emit(opcode, [slot, 0, 0]);
            }
        }
    }

    fn branch(&mut self, test: Comparison, [a, b]: [Operand; 2], target: BlockId) {
        use Opcode::*;
        let pick = |[equal, not_equal, less, not_less]: [Opcode; 4]| match test {
            Comparison::Equal => equal,
            Comparison::NotEqual => not_equal,
            Comparison::Less => less,
            Comparison::NotLess => not_less,
        };
        let ordered = matches!(test, Comparison::Less | Comparison::NotLess);
        let small = |operand: Operand, offset: bool| match operand.constant()? {
            Constant::Int(k) => i16::try_from(k).ok()?.checked_add(offset.into()),
            _ => None,
        };
        let float = |operand| operands::float_bits(operand).filter(|_| ordered);
        if let Some(k) = small(b, false) {
            self.branch_small(pick([IfEqK, IfNeK, IfLtK, IfGeK]), a, k, target);
        } else if let Some(k) = small(a, ordered) {
            // `k < b` is `b >= k + 1`.
            self.branch_small(pick([IfEqK, IfNeK, IfGeK, IfLtK]), b, k, target);
        } else if let Some(k) = float(b) {
            self.branch_float(if test == Comparison::Less { IfFLtK } else { IfFGeK }, a, k, target);
        } else if let Some(k) = float(a) {
            self.branch_float(if test == Comparison::Less { IfFKLt } else { IfFKGe }, b, k, target);
        } else {
            let floats = self.type_of(a).is_float();
            let opcode =
                pick(if floats { [IfFEq, IfFNe, IfFLt, IfFGe] } else { [IfEq, IfNe, IfLt, IfGe] });
            let [a, b] = self.near_pair(a, b);
            self.jump(opcode, [a, b, 0], target);
        }
    }

    fn branch_small(&mut self, opcode: Opcode, value: Operand, k: i16, target: BlockId) {
        let (slot, [low, high]) = (self.near(value, SCRATCH), k.to_le_bytes());
        self.jump(opcode, [slot, low, high], target);
    }

    fn branch_float(&mut self, opcode: Opcode, value: Operand, k: u32, target: BlockId) {
        let slot = self.near(value, SCRATCH);
        self.jump(opcode, [slot, 0, 0], target);
        self.code.words.push(k);
    }

    fn jump_unless_next(&mut self, target: BlockId, next: BlockId) {
        if target != next {
            self.jump(Opcode::Jump, [0; 3], target);
        }
    }

    fn jump(&mut self, opcode: Opcode, fields: [u8; 3], target: BlockId) {
        self.jumps.push((self.code.words.len(), target));
        self.emit(opcode, fields);
        self.code.words.push(0);
    }

    fn checkpoint(&mut self, opcode: Opcode, site: SiteId) {
        self.resumes_here(site);
        self.mark(Some(site));
        self.emit(opcode, [0; 3]);
    }

    fn references(&mut self, opcode: Opcode, slots: std::ops::Range<usize>) {
        if !slots.is_empty() {
            self.far(opcode, slots.start);
            self.code.words.push(slots.len() as u32);
        }
    }

    /// Gives the next instruction its site.
    fn mark(&mut self, site: Option<SiteId>) {
        self.code.sites.extend(site.map(|site| (self.code.words.len() as u32, site)));
    }

    fn resumes_here(&mut self, site: SiteId) {
        self.code.resume_points[site.index()] = self.code.words.len() as u32;
    }

    fn emit(&mut self, opcode: Opcode, [a, b, c]: [u8; 3]) {
        self.code.words.push(u32::from_le_bytes([opcode as u8, a, b, c]));
    }

    fn far(&mut self, opcode: Opcode, x: usize) {
        self.code.words.push((x as u32) << 8 | opcode as u32);
    }
}
