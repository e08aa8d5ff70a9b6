//! One IR function to one Cranelift function: its skeleton and its control flow.

mod arithmetic;
mod calls;
mod intrinsics;
mod products;
mod registers;
mod stops;

use cranelift::codegen::ir::{FuncRef, SigRef, StackSlot};
use cranelift::module::{FuncId, Module};
use cranelift::prelude::*;
use cranelift_jit::JITModule;
use lslvm_compiler::ir::{self, BlockId, Exit, FunctionId, Instr, Liveness, Register, SiteId};
use lslvm_vm::Program;
use lslvm_vm::backend::{Context, FrameLayout};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::abi::{self, POINTER};
use crate::residency::Residency;

/// `ids` has the module's name for every function that this one calls.
pub fn function(
    mut builder: FunctionBuilder,
    program: &Program,
    id: FunctionId,
    module: &mut JITModule,
    ids: &[Option<FuncId>],
) {
    let (function, layout) = (&program.module()[id], program.layout(id));
    let liveness = Liveness::of(function);
    let residency = Residency::of(program, function, &liveness);
    builder.func.signature = abi::signature_of(function);
    let blocks: Vec<_> = function.blocks.iter().map(|_| builder.create_block()).collect();
    builder.append_block_params_for_function_params(blocks[0]);
    builder.switch_to_block(blocks[0]);
    let context = builder.ins().get_pinned_reg(POINTER);
    let unchanging = abi::flags().with_readonly().with_can_move();
    let frame_bytes = abi::slot_offset(layout.slots) as u32;
    let mut translator = Translator {
        globals: builder.ins().load(POINTER, unchanging, context, Context::GLOBALS as i32),
        frame: builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            frame_bytes,
            3,
        )),
        fuel: builder.declare_var(types::I64),
        stack: builder.declare_var(types::I64),
        variables: function
            .registers
            .iter()
            .map(|&ty| builder.declare_var(abi::machine_type(ty)))
            .collect(),
        stops: stops::Stops::new(&mut builder),
        builder,
        program,
        id,
        function,
        layout,
        liveness: &liveness,
        residency: &residency,
        module,
        ids,
        blocks,
        current: BlockId(0),
        loaded: FxHashSet::default(),
        callees: FxHashMap::default(),
        helper_signatures: FxHashMap::default(),
    };
    translator.body();
    translator.stop_and_resume_blocks();
    translator.builder.seal_all_blocks();
    translator.builder.finalize(translator.module.target_config());
}

struct Translator<'a, 'f> {
    builder: FunctionBuilder<'f>,
    program: &'a Program,
    id: FunctionId,
    function: &'a ir::Function,
    layout: &'a FrameLayout,
    liveness: &'a Liveness,
    residency: &'a Residency,
    module: &'a mut JITModule,
    ids: &'a [Option<FuncId>],

    frame: StackSlot,
    globals: Value,
    fuel: Variable,
    /// The stack's charge, up to and including this frame.
    stack: Variable,
    /// One for each register; those of text and lists are not used.
    variables: Vec<Variable>,
    blocks: Vec<Block>,
    stops: stops::Stops,

    current: BlockId,
    /// Outside a tight loop: the resident registers whose variables are up to date.
    loaded: FxHashSet<Register>,
    callees: FxHashMap<FunctionId, FuncRef>,
    /// By the numbers of parameters and of results.
    helper_signatures: FxHashMap<(usize, usize), SigRef>,
}

impl Translator<'_, '_> {
    fn body(&mut self) {
        for (id, block) in self.function.numbered_blocks() {
            if id != self.current {
                self.builder.switch_to_block(self.blocks[id.index()]);
                self.current = id;
                self.loaded.clear();
            }
            for (index, instr) in block.instrs.iter().enumerate() {
                self.instr(instr, self.residency.result_outlives(id, index));
            }
            self.exit(&block.exit);
        }
    }

    fn instr(&mut self, instr: &Instr, outlives: bool) {
        match *instr {
            Instr::Enter(site) => self.enter(site),
            Instr::Tick(site) => self.tick(site),
            Instr::Compute { op, result, ref operands, site } => {
                let value = self.compute(op, operands, self.place_type(result), site);
                self.write(result, value, outlives);
            }
            Instr::Call { function, result, ref operands, site } => {
                match self.function[self.current].exit {
                    Exit::Jump(rest) if self.residency.is_fallback(self.current) => {
                        self.fall_back(rest, result, |this| {
                            this.call(function, result, operands, site, outlives)
                        });
                    }
                    _ => self.call(function, result, operands, site, outlives),
                }
            }
            Instr::Run { site, .. } => self.run(instr, site),
        }
    }

    fn exit(&mut self, exit: &Exit) {
        match *exit {
            Exit::Jump(target) => {
                self.move_residents(target);
                self.builder.ins().jump(self.blocks[target.index()], []);
            }
            Exit::Branch { test, operands, then, otherwise } => {
                let holds = self.compare(test, &operands);
                self.branch(holds, then, otherwise);
            }
            Exit::Guard { fuel, stack, inlined, call } => self.guard(fuel, stack, inlined, call),
            Exit::Return(value) => {
                let value = value.map(|value| self.read(value));
                self.release_references();
                let results: Vec<_> =
                    [self.builder.use_var(self.fuel)].into_iter().chain(value).collect();
                self.builder.ins().return_(&results);
            }
        }
    }

    fn branch(&mut self, condition: Value, then: BlockId, otherwise: BlockId) {
        let edges = [then, otherwise].map(|target| {
            match self.residency.same_tight_loop(self.current, target) {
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

    fn context(&mut self) -> Value {
        self.builder.ins().get_pinned_reg(POINTER)
    }

    fn load_field(&mut self, offset: usize) -> Value {
        let context = self.context();
        self.builder.ins().load(types::I64, abi::flags(), context, offset as i32)
    }

    /// Copies the fuel or the stack's charge to its field of the context.
    fn publish(&mut self, variable: Variable, offset: usize) {
        let (context, value) = (self.context(), self.builder.use_var(variable));
        self.builder.ins().store(abi::flags(), value, context, offset as i32);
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
