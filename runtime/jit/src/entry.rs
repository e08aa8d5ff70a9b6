//! The way from Rust into a compiled function.
#![allow(unsafe_code)]

use cranelift::codegen::isa::TargetFrontendConfig;
use cranelift::prelude::*;
use lslvm_compiler::ir::{Function, Register};
use lslvm_vm::backend::{Context, FrameLayout, Slot};

use crate::abi::{self, POINTER};
use crate::unwind::NATIVE_STACK_LIMIT;

/// How much of the thread's stack a script's calls may take. Deeper calls move the frames to the
/// instance and start afresh, so no memory limit can overflow the thread's stack.
const NATIVE_STACK_BYTES: i64 = 128 << 10;

type Trampoline = unsafe extern "C" fn(*mut Context, usize, *const Slot, u64) -> i64;

#[derive(Clone, Copy)]
pub struct Entry {
    trampoline: Trampoline,
    function: usize,
}

impl Entry {
    /// # Safety
    /// `trampoline` is code built by [`trampoline`] for the signature of `function`.
    pub unsafe fn new(trampoline: *const u8, function: *const u8) -> Self {
        // SAFETY: the code at that address takes and returns words in the platform's C convention,
        // as a `Trampoline` does.
        let trampoline = unsafe { std::mem::transmute::<*const u8, Trampoline>(trampoline) };
        Self { trampoline, function: function.expose_provenance() }
    }

    /// Starts the function on the arguments in `frame`, or resumes it; `false` if it stopped.
    ///
    /// # Safety
    /// The code is alive, and `frame` is the top frame of `context` and a frame of the function.
    pub unsafe fn call(self, context: *mut Context, frame: *const Slot, starting: bool) -> bool {
        // SAFETY: the code has not been freed, and the trampoline reads from `frame` only the
        // parameters of the function that it is a frame of.
        unsafe {
            (self.trampoline)(context, self.function, frame, starting.into()) != abi::SUSPENDED
        }
    }
}

/// Builds a [`Trampoline`] for every function that has the signature of `callee`.
pub fn trampoline(
    mut builder: FunctionBuilder,
    target: TargetFrontendConfig,
    callee: &Function,
    layout: &FrameLayout,
) {
    builder.func.signature = abi::word_signature(target.default_call_conv, 4, 1);
    let (start, returned, end) =
        (builder.create_block(), builder.create_block(), builder.create_block());
    builder.append_block_params_for_function_params(start);
    builder.switch_to_block(start);
    let &[context, function, frame, starting] = builder.block_params(start) else { unreachable!() };

    // Cranelift does not save the pinned register, though the caller expects that.
    let callers_pinned = builder.ins().get_pinned_reg(POINTER);
    builder.ins().set_pinned_reg(context);
    let stack_pointer = builder.ins().get_stack_pointer(POINTER);
    let limit = builder.ins().iadd_imm_s(stack_pointer, -NATIVE_STACK_BYTES);
    builder.ins().store(abi::flags(), limit, context, NATIVE_STACK_LIMIT as i32);

    let fuel = builder.ins().load(types::I64, abi::flags(), context, Context::FUEL as i32);
    let resuming = builder.ins().iconst(types::I64, abi::SUSPENDED);
    let mut arguments = vec![
        builder.ins().select(starting, fuel, resuming),
        builder.ins().load(types::I64, abi::flags(), context, Context::STACK as i32),
    ];
    for (register, &ty) in (0..).map(Register).zip(callee.parameter_types()) {
        arguments.push(abi::load_slot(
            &mut builder,
            ty,
            frame,
            abi::slot_offset(layout.slot(register)),
        ));
    }
    let signature = builder.import_signature(abi::signature_of(callee));
    let call = builder.ins().call_indirect(signature, function, &arguments);
    let results = builder.inst_results(call).to_vec();
    let stopped = abi::is_suspended(&mut builder, results[0]);
    builder.ins().brif(stopped, end, [], returned, []);

    builder.switch_to_block(returned);
    builder.ins().store(abi::flags(), results[0], context, Context::FUEL as i32);
    if let Some(ty) = callee.result {
        abi::store_slot(&mut builder, ty, results[1], context, Context::RESULT as i32);
    }
    builder.ins().jump(end, []);

    builder.switch_to_block(end);
    builder.ins().set_pinned_reg(callers_pinned);
    builder.ins().return_(&results[..1]);
    builder.seal_all_blocks();
    builder.finalize(target);
}
