//! One IR function to one Cranelift function: its skeleton and its control flow.

mod arithmetic;
mod calls;
mod intrinsics;
mod mirrors;
mod products;
mod registers;
mod stops;
mod values;

use cranelift::codegen::ir::{FuncRef, SigRef, StackSlot};
use cranelift::codegen::isa::CallConv;
use cranelift::module::{FuncId, Module};
use cranelift::prelude::*;
use cranelift_jit::JITModule;
use lslvm_compiler::ir::{
    self, BlockId, Exit, FunctionId, Instr, Liveness, Register, Routine, SiteId,
};
use lslvm_vm::Program;
use lslvm_vm::backend::{Context, FrameLayout};
use lslvm_vm::shortcut::{Occupancy, Occupied};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::abi::{self, POINTER};
use crate::detour;
use crate::inlining::Inlining;
use crate::quiet::{QuietLoop, QuietLoops};
use crate::residency::Residency;
use mirrors::Mirrors;
pub use values::has_inline_form;

/// The most shortcuts that one function has inline. Each takes long to compile.
const MAX_INLINE_SHORTCUTS: usize = 160;

/// `ids` has the module's name for every function that this one calls.
pub fn function<'f>(
    mut builder: FunctionBuilder<'f>,
    program: &Program,
    inlining: &Inlining,
    module: &'f mut JITModule,
    ids: &'f [Option<FuncId>],
) {
    let id = inlining.function;
    builder.func.signature = abi::signature_of(&program.module()[id]);
    let start = builder.create_block();
    builder.append_block_params_for_function_params(start);
    builder.seal_block(start);
    builder.switch_to_block(start);
    let context = builder.ins().get_pinned_reg(POINTER);
    let unchanging = abi::flags().with_readonly().with_can_move();
    let mut unit = Unit {
        root: id,
        module,
        ids,
        globals: builder.ins().load(POINTER, unchanging, context, Context::GLOBALS as i32),
        fuel: builder.declare_var(types::I64),
        stack: builder.declare_var(types::I64),
        mirrors: Mirrors::new(&mut builder),
        inline_shortcuts: 0,
        callees: FxHashMap::default(),
        signatures: FxHashMap::default(),
    };
    let arguments = builder.block_params(start).to_vec();
    builder.def_var(unit.fuel, arguments[0]);
    builder.def_var(unit.stack, arguments[1]);
    let call = Activation { inlining, depth: 0, arguments: &arguments[2..], caller: None };
    body(&mut builder, &mut unit, program, call);
    builder.seal_all_blocks();
    builder.finalize(unit.module.target_config());
}

/// What the bodies in one Cranelift function share.
struct Unit<'m> {
    root: FunctionId,
    module: &'m mut JITModule,
    ids: &'m [Option<FuncId>],
    globals: Value,
    fuel: Variable,
    /// The stack's charge, up to and including the root's frame.
    stack: Variable,
    mirrors: Mirrors,
    inline_shortcuts: usize,
    callees: FxHashMap<FunctionId, FuncRef>,
    /// By the convention, and the numbers of parameters and of results.
    signatures: FxHashMap<(CallConv, usize, usize), SigRef>,
}

/// One copy of a function's body: its own, or one that is inlined.
struct Activation<'a> {
    inlining: &'a Inlining,
    /// What its frame and those between add to the root's stack charge.
    depth: u64,
    arguments: &'a [Value],
    caller: Option<Caller<'a>>,
}

/// Where an inlined body goes in place of returning.
#[derive(Clone, Copy)]
struct Caller<'a> {
    /// Takes the result, if there is one.
    returned: Block,
    /// The body has stopped, and has handed its frame over.
    stopped: Block,
    /// The quiet loop that the call is in.
    quiet: Option<&'a QuietLoop>,
}

/// Writes a body, from the current block on.
fn body<'f>(
    builder: &mut FunctionBuilder<'f>,
    unit: &mut Unit<'f>,
    program: &Program,
    call: Activation<'_>,
) {
    let Activation { inlining, depth, arguments, caller } = call;
    let (id, quiet_loops) = (inlining.function, QuietLoops::of(program, inlining));
    let (function, layout) = (&program.module()[id], program.layout(id));
    let (liveness, occupancy) = (Liveness::of(function), Occupancy::of(function));
    let residency = Residency::of(program, function, &liveness, inlining);
    let frame =
        StackSlotData::new(StackSlotKind::ExplicitSlot, abi::slot_offset(layout.slots) as u32, 3);
    let types = function.registers.iter().map(|&ty| abi::machine_type(ty));
    let mut translator = Translator {
        frame: builder.create_sized_stack_slot(frame),
        fuel: unit.fuel,
        depth,
        variables: types.map(|ty| builder.declare_var(ty)).collect(),
        blocks: function.blocks.iter().map(|_| builder.create_block()).collect(),
        stops: stops::Stops::new(builder),
        builder,
        unit,
        program,
        id,
        function,
        layout,
        liveness: &liveness,
        residency: &residency,
        quiet_loops: &quiet_loops,
        inlining,
        arguments,
        caller,
        current: BlockId(0),
        occupied: occupancy.at_start(BlockId(0)),
        loaded: FxHashSet::default(),
        is_cold: false,
    };
    translator.builder.ins().jump(translator.blocks[0], []);
    for (id, _) in function.numbered_blocks() {
        translator.block(id, occupancy.at_start(id));
    }
    translator.stop_and_resume_blocks();
}

struct Translator<'a, 'f> {
    builder: &'a mut FunctionBuilder<'f>,
    unit: &'a mut Unit<'f>,
    program: &'a Program,
    id: FunctionId,
    function: &'a ir::Function,
    layout: &'a FrameLayout,
    liveness: &'a Liveness,
    residency: &'a Residency,
    quiet_loops: &'a QuietLoops,
    inlining: &'a Inlining,
    arguments: &'a [Value],
    caller: Option<Caller<'a>>,

    frame: StackSlot,
    fuel: Variable,
    /// As in [`Activation`].
    depth: u64,
    /// One for each register; those of text and lists are not used.
    variables: Vec<Variable>,
    blocks: Vec<Block>,
    stops: stops::Stops,

    current: BlockId,
    /// The references that may be full when the current instruction stores its result.
    occupied: Occupied<'a>,
    /// Outside a tight loop: the resident registers whose variables are up to date.
    loaded: FxHashSet<Register>,
    /// Whether the code that is being written is seldom run.
    is_cold: bool,
}

impl<'a> Translator<'a, '_> {
    fn block(&mut self, id: BlockId, mut occupied: Occupied<'a>) {
        self.builder.switch_to_block(self.blocks[id.index()]);
        (self.current, self.is_cold) = (id, self.inlining.is_fallback(id));
        self.loaded.clear();
        let block = &self.function[id];
        let mut shortcuts = self.program.shortcuts(self.id, id).iter().peekable();
        for (index, instr) in block.instrs.iter().enumerate() {
            self.occupied = occupied.once_taken(instr.operands());
            let outlives = self.residency.result_outlives(id, index);
            // A shortcut is written in the place of its last step.
            if let Some(shortcut) = shortcuts.next_if(|it| it.steps.end == index + 1) {
                self.shortcut(shortcut, outlives);
            } else if shortcuts.peek().is_none_or(|it| index < it.steps.start) {
                self.instr(index, outlives);
            }
            occupied = occupied.after(instr);
        }
        self.occupied = occupied;
        self.exit(&block.exit);
    }

    fn instr(&mut self, index: usize, outlives: bool) {
        let instr = &self.function[self.current].instrs[index];
        match *instr {
            Instr::Enter(site) => self.enter(site),
            Instr::Tick(site) => self.tick(site),
            Instr::Compute { op, result, ref operands, site } => {
                let value = self.compute(op, operands, self.place_type(result), site);
                self.write(result, value, outlives);
            }
            Instr::Call { function, result, ref operands, site } => {
                match self.function[self.current].exit {
                    Exit::Jump(rest) if self.inlining.is_fallback(self.current) => {
                        self.fall_back(rest, result, |this| {
                            this.call(function, result, operands, site, outlives)
                        });
                    }
                    _ if self.inlining.body_at(site).is_some() => self.inline_call(index, outlives),
                    _ => self.call(function, result, operands, site, outlives),
                }
            }
            Instr::Run { routine: Routine::CheckMemory, site, .. } => {
                self.check_memory(instr, site)
            }
            Instr::Run { site, .. } => self.run(instr, site),
        }
    }

    fn exit(&mut self, exit: &Exit) {
        match *exit {
            Exit::Jump(target) => {
                self.move_residents(target);
                self.load_mirrors(self.quiet_loops.entered(self.current, target));
                self.builder.ins().jump(self.blocks[target.index()], []);
            }
            Exit::Branch { test, operands, then, otherwise } => {
                let holds = self.compare(test, &operands);
                self.branch(holds, then, otherwise);
            }
            Exit::Guard { fuel, stack, inlined, call } => self.guard(fuel, stack, inlined, call),
            Exit::Return(operand) => {
                let value = operand.map(|value| self.read(value));
                self.release_references(operand);
                if let Some(Caller { returned, .. }) = self.caller {
                    self.builder.ins().jump(returned, &Vec::from_iter(value.map(Into::into)));
                    return;
                }
                let results: Vec<_> =
                    [self.builder.use_var(self.fuel)].into_iter().chain(value).collect();
                self.builder.ins().return_(&results);
            }
        }
    }

    fn branch(&mut self, condition: Value, then: BlockId, otherwise: BlockId) {
        let edges = [then, otherwise].map(|target| {
            let is_plain = self.residency.same_tight_loop(self.current, target)
                && self.quiet_loops.entered(self.current, target).is_none();
            match is_plain {
                true => (target, self.blocks[target.index()]),
                false => (target, self.builder.create_block()),
            }
        });
        self.builder.ins().brif(condition, edges[0].1, [], edges[1].1, []);
        for (target, edge) in edges {
            if edge != self.blocks[target.index()] {
                self.builder.switch_to_block(edge);
                self.exit(&Exit::Jump(target));
            }
        }
    }

    fn is_hot(&self) -> bool {
        self.inlining.is_hot(self.current) && !self.is_cold
    }

    /// Whether work on text or lists is worth writing inline here. It counts the piece if so.
    fn may_write_inline(&mut self) -> bool {
        let may = self.is_hot()
            && self.unit.inline_shortcuts < MAX_INLINE_SHORTCUTS
            && detour::address().is_some();
        self.unit.inline_shortcuts += usize::from(may);
        may
    }

    fn while_cold(&mut self, write: impl FnOnce(&mut Self)) {
        let was_cold = std::mem::replace(&mut self.is_cold, true);
        write(self);
        self.is_cold = was_cold;
    }

    /// Goes on in a block that nothing further jumps to.
    fn enter_block(&mut self, block: Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
    }

    fn context(&mut self) -> Value {
        self.builder.ins().get_pinned_reg(POINTER)
    }

    fn load_field(&mut self, offset: usize) -> Value {
        let context = self.context();
        self.builder.ins().load(types::I64, abi::flags(), context, offset as i32)
    }

    fn store_field(&mut self, value: Value, offset: usize) {
        let context = self.context();
        self.builder.ins().store(abi::flags(), value, context, offset as i32);
    }

    /// The stack's charge, up to and including this frame and `more` bytes.
    fn stack_with(&mut self, more: u64) -> Value {
        let stack = self.builder.use_var(self.unit.stack);
        self.builder.ins().iadd_imm_u(stack, (self.depth + more) as i64)
    }

    fn publish_fuel(&mut self) {
        let fuel = self.builder.use_var(self.fuel);
        self.store_field(fuel, Context::FUEL);
    }

    fn refresh(&mut self, variable: Variable, offset: usize) {
        let value = self.load_field(offset);
        self.builder.def_var(variable, value);
    }

    fn word(&mut self, number: usize) -> Value {
        self.builder.ins().iconst(POINTER, number as i64)
    }

    fn site_number(&mut self, site: SiteId) -> Value {
        self.word(site.index())
    }
}
