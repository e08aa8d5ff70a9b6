//! Calls: of the script's own functions, of routines, and of the runtime's helpers.

use cranelift::codegen::ir::FuncRef;
use cranelift::module::Module;
use cranelift::prelude::*;
use lslvm_compiler::ir::{FunctionId, Instr, Operand, Place, Register, SiteId, Ty};
use lslvm_vm::backend::{self, Context};

use super::Translator;
use crate::abi;

impl Translator<'_, '_> {
    pub(super) fn call(
        &mut self,
        callee: FunctionId,
        result: Option<Register>,
        operands: &[Operand],
        site: SiteId,
        outlives: bool,
    ) {
        let stack = self.builder.use_var(self.stack);
        let deeper =
            self.builder.ins().iadd_imm_u(stack, self.program.call_charge(site, callee) as i64);
        let mut arguments = vec![self.builder.use_var(self.fuel), deeper];
        arguments.extend(operands.iter().map(|&operand| self.read(operand)));
        let function = self.reference_to(callee);
        let call = self.builder.ins().call(function, &arguments);
        let results = self.builder.inst_results(call).to_vec();
        self.builder.def_var(self.fuel, results[0]);
        let stopping = abi::is_suspended(&mut self.builder, results[0]);
        self.stop_if(stopping, site);

        if self.program.module()[callee].result.is_some_and(Ty::is_reference) {
            let slot = match result {
                Some(register) => self.slot_address(self.layout.slot(register)),
                None => self.word(0),
            };
            self.call_helper(backend::receive as *const (), &[slot, results[1]], false);
            self.resume_point(site, None);
        } else if let Some(register) = result {
            self.builder.def_var(self.variables[register.index()], results[1]);
            self.resume_point(site, Some(register));
            let value = self.builder.use_var(self.variables[register.index()]);
            self.write(Place::Register(register), value, outlives);
        } else {
            self.resume_point(site, None);
        }
    }

    /// A routine finds its operands in the frame, and leaves its result there.
    pub(super) fn run(&mut self, instr: &Instr, site: SiteId) {
        let Some(record) = self.program.record(site) else { return };
        let function = self.function;
        let is_scalar = |&register: &Register| !function[register].is_reference();
        let registers = instr.operands().iter().copied().filter_map(Operand::register);
        registers.filter(is_scalar).for_each(|register| self.expose(register));
        self.publish(self.fuel, Context::FUEL);
        self.publish(self.stack, Context::STACK);
        let arguments = [self.slot_address(0), self.word(record.as_ptr().expose_provenance())];
        let end = self.call_helper(backend::thunk_of(record) as *const (), &arguments, true)[0];
        let stopping = self.builder.ins().icmp_imm_u(IntCC::Equal, end, 0);
        self.stop_if(stopping, site);
        self.refresh(self.fuel, Context::FUEL);
        if self.program.may_suspend(instr) {
            self.resume_point(site, None);
        }
        if let Some(register) = instr.result().and_then(Place::register).filter(is_scalar) {
            self.adopt(register);
        }
    }

    pub(super) fn release_references(&mut self) {
        let references = &self.layout.references;
        if !references.is_empty() {
            let arguments = [self.slot_address(references.start), self.word(references.len())];
            self.call_helper(backend::release_slots as *const (), &arguments, false);
        }
    }

    /// Calls an `extern "C"` function that takes the context and then `arguments`.
    pub(super) fn call_helper(
        &mut self,
        helper: *const (),
        arguments: &[Value],
        returns: bool,
    ) -> &[Value] {
        let arguments = [&[self.context()], arguments].concat();
        let shape = (arguments.len(), usize::from(returns));
        let convention = self.module.target_config().default_call_conv;
        let signature = *self.helper_signatures.entry(shape).or_insert_with(|| {
            self.builder.import_signature(abi::word_signature(convention, shape.0, shape.1))
        });
        let address = self.word(helper.expose_provenance());
        let call = self.builder.ins().call_indirect(signature, address, &arguments);
        self.builder.inst_results(call)
    }

    fn reference_to(&mut self, callee: FunctionId) -> FuncRef {
        *self.callees.entry(callee).or_insert_with(|| {
            let id = self.ids[callee.index()].expect("callees are declared first");
            let reference = self.module.declare_func_in_func(id, self.builder.func);
            // Another function's pages may be out of a relative call's reach.
            self.builder.func.dfg.ext_funcs[reference].colocated = callee == self.id;
            reference
        })
    }
}
