//! Calls: of the script's own functions, of routines, and of the runtime's helpers.

use std::slice;

use cranelift::codegen::ir::FuncRef;
use cranelift::codegen::isa::CallConv;
use cranelift::module::Module;
use cranelift::prelude::*;
use lslvm_compiler::ir::{FunctionId, Instr, Operand, Place, Register, SiteId, Ty};
use lslvm_vm::backend::{self, Context};

use super::stops::cold_block;
use super::{Activation, Caller, Translator, Unit};
use crate::{abi, detour};

impl Translator<'_, '_> {
    pub(super) fn call(
        &mut self,
        callee: FunctionId,
        result: Option<Register>,
        operands: &[Operand],
        site: SiteId,
        outlives: bool,
    ) {
        let stack = self.stack_with(self.program.call_charge(site, callee));
        let mut arguments = vec![self.builder.use_var(self.fuel), stack];
        arguments.extend(operands.iter().map(|&operand| self.read(operand)));
        let function = self.reference_to(callee);
        let call = self.builder.ins().call(function, &arguments);
        let results = self.builder.inst_results(call).to_vec();
        self.builder.def_var(self.fuel, results[0]);
        let stopping = abi::is_suspended(self.builder, results[0]);
        self.stop_if(stopping, site);
        self.loaded.clear();
        self.refresh_mirrors();
        self.receive((callee, site), result, results.get(1).copied(), Vec::new(), outlives);
    }

    /// Writes the callee's body in the place of the call at `index` in the current block.
    pub(super) fn inline_call(&mut self, index: usize, outlives: bool) {
        let Instr::Call { function: id, result, ref operands, site } =
            self.function[self.current].instrs[index]
        else {
            unreachable!("only calls are inlined")
        };
        let inlining = self.inlining.body_at(site).expect("it is inlined");
        let arguments = Vec::from_iter(operands.iter().map(|&operand| self.read(operand)));
        if inlining.makes_calls {
            self.loaded.clear();
        }
        let (returned, stopped) = (self.builder.create_block(), cold_block(self.builder));
        let caller = Caller { returned, stopped, quiet: self.quiet_loop() };
        let ty = self.program.module()[id].result.map(abi::machine_type);
        let value = ty.map(|ty| self.builder.append_block_param(caller.returned, ty));
        let depth = self.depth + self.program.call_charge(site, id);
        let call = Activation { inlining, depth, arguments: &arguments, caller: Some(caller) };
        super::body(self.builder, self.unit, self.program, call);

        // Only a stop pays for putting the caller's values in its frame.
        let reads = self.liveness.reads_from(self.function, self.current, index + 1);
        let mut live = Vec::from_iter(reads.incoming.into_keys());
        live.retain(|&register| Some(register) != result && self.is_in_machine(register));
        live.sort_unstable();
        self.builder.switch_to_block(caller.stopped);
        live.iter().for_each(|&register| self.spill(register));
        self.stop(site);

        self.builder.switch_to_block(caller.returned);
        self.loaded.retain(|register| live.contains(register));
        self.receive((id, site), result, value, live, outlives);
    }

    /// A routine finds its operands in the frame, and leaves its result there.
    pub(super) fn run(&mut self, instr: &Instr, site: SiteId) {
        if self.program.record(site).is_none() {
            return;
        }
        self.call_routine(instr, site, false);
        if self.program.may_suspend(instr) {
            self.loaded.clear();
            self.resume_point(site, Vec::new());
        }
        instr.result().into_iter().for_each(|place| self.adopt(place));
    }

    pub(super) fn call_routine(&mut self, instr: &Instr, site: SiteId, is_detour: bool) {
        let record = self.program.record(site).expect("it has work to do");
        let (thunk, address) = (backend::thunk_of(record), record.as_ptr().expose_provenance());
        let end = self.call_runtime(thunk as *const (), address, slice::from_ref(instr), is_detour);
        let stopping = self.builder.ins().icmp_imm_u(IntCC::Equal, end, 0);
        self.stop_if(stopping, site);
        self.return_from_runtime();
    }

    pub(super) fn return_from_runtime(&mut self) {
        self.refresh(self.fuel, Context::FUEL);
        self.refresh_mirrors();
    }

    /// Calls `function(context, frame, argument)`, which does the work of `steps`.
    pub(super) fn call_runtime(
        &mut self,
        function: *const (),
        argument: usize,
        steps: &[Instr],
        is_detour: bool,
    ) -> Value {
        self.scalar_operands(steps).into_iter().for_each(|register| self.expose(register));
        self.publish_fuel();
        let stack = self.stack_with(0);
        self.store_field(stack, Context::STACK);
        let (frame, argument) = (self.slot_address(0), self.word(argument));
        let Some(detour) = detour::address().filter(|_| is_detour) else {
            return self.call_helper(function, &[frame, argument], true)[0];
        };
        let arguments = [self.word(function.expose_provenance()), frame, argument];
        self.call_address(detour::CONVENTION, detour, &arguments, false);
        self.load_field(Context::RESULT)
    }

    pub(super) fn scalar_operands(&self, steps: &[Instr]) -> Vec<Register> {
        let registers = steps.iter().flat_map(Instr::operands).filter_map(|it| it.register());
        let mut scalars = Vec::from_iter(registers.filter(|&it| !self.function[it].is_reference()));
        scalars.sort_unstable();
        scalars.dedup();
        scalars
    }

    /// Calls an `extern "C"` function that takes the context and then `arguments`.
    pub(super) fn call_helper(
        &mut self,
        helper: *const (),
        arguments: &[Value],
        returns: bool,
    ) -> &[Value] {
        let arguments = [&[self.context()], arguments].concat();
        self.call_function(helper, &arguments, returns)
    }

    /// Calls an `extern "C"` function whose arguments and result are all one word.
    pub(super) fn call_function(
        &mut self,
        function: *const (),
        arguments: &[Value],
        returns: bool,
    ) -> &[Value] {
        let convention = self.unit.module.target_config().default_call_conv;
        self.call_address(convention, function.expose_provenance(), arguments, returns)
    }

    fn call_address(
        &mut self,
        convention: CallConv,
        address: usize,
        arguments: &[Value],
        returns: bool,
    ) -> &[Value] {
        let shape = (convention, arguments.len(), usize::from(returns));
        let signature = *self.unit.signatures.entry(shape).or_insert_with(|| {
            self.builder.import_signature(abi::word_signature(convention, shape.1, shape.2))
        });
        let address = self.word(address);
        let call = self.builder.ins().call_indirect(signature, address, arguments);
        self.builder.inst_results(call)
    }

    /// Stores what a call has returned, and marks where a frame that stopped in it goes on. There
    /// `reloads` and the result are found in the frame.
    fn receive(
        &mut self,
        (callee, site): (FunctionId, SiteId),
        result: Option<Register>,
        value: Option<Value>,
        mut reloads: Vec<Register>,
        outlives: bool,
    ) {
        match (result, value) {
            (_, Some(hold))
                if self.program.module()[callee].result.is_some_and(Ty::is_reference) =>
            {
                self.assign(result.map(Place::Register), hold);
                self.resume_point(site, reloads);
            }
            (Some(register), Some(value)) => {
                self.builder.def_var(self.variables[register.index()], value);
                reloads.push(register);
                self.resume_point(site, reloads);
                let value = self.builder.use_var(self.variables[register.index()]);
                self.write(Place::Register(register), value, outlives);
            }
            _ => self.resume_point(site, reloads),
        }
    }

    fn reference_to(&mut self, callee: FunctionId) -> FuncRef {
        let Unit { root, module, ids, callees, .. } = self.unit;
        *callees.entry(callee).or_insert_with(|| {
            let id = ids[callee.index()].expect("callees are declared first");
            let reference = module.declare_func_in_func(id, self.builder.func);
            // Another function's pages may be out of a relative call's reach.
            self.builder.func.dfg.ext_funcs[reference].colocated = callee == *root;
            reference
        })
    }
}
