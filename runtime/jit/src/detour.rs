//! A way to call the runtime that leaves every register as it was.
//!
//! Inline code needs the runtime only in rare cases. An ordinary call there would still make the
//! register allocator keep values out of the registers that a call destroys.

use std::sync::{LazyLock, Mutex};

use cranelift::codegen::isa::CallConv;
use cranelift::module::{Module, default_libcall_names};
use cranelift::prelude::*;
use cranelift_jit::{JITBuilder, JITModule};
use lslvm_vm::backend::Context;

use crate::abi::{self, POINTER};
use crate::generator::{self, JitError};

/// One copy serves the whole process, and is never freed.
static CODE: LazyLock<Option<(usize, Mutex<JITModule>)>> = LazyLock::new(|| compile().ok());

pub const CONVENTION: CallConv = CallConv::PreserveAll;

/// Its arguments are an `extern "C"` function and two words. It calls the function with the context
/// and those words, and leaves what that returns at [`Context::RESULT`].
fn signature() -> Signature {
    abi::word_signature(CONVENTION, 3, 0)
}

/// `None` if the system will not give it memory to run in.
pub fn address() -> Option<usize> {
    CODE.as_ref().map(|&(address, _)| address)
}

fn compile() -> Result<(usize, Mutex<JITModule>), JitError> {
    let builder = JITBuilder::with_isa(generator::thorough_target()?, default_libcall_names());
    let mut module = JITModule::new(builder);
    let (mut code, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
    code.func.signature = signature();
    let mut builder = FunctionBuilder::new(&mut code.func, &mut scratch);
    let start = builder.create_block();
    builder.append_block_params_for_function_params(start);
    builder.switch_to_block(start);
    let &[function, first, second] = builder.block_params(start) else { unreachable!() };
    let (context, target) = (builder.ins().get_pinned_reg(POINTER), module.target_config());
    let callee = builder.import_signature(abi::word_signature(target.default_call_conv, 3, 1));
    let call = builder.ins().call_indirect(callee, function, &[context, first, second]);
    let result = builder.inst_results(call)[0];
    builder.ins().store(abi::flags(), result, context, Context::RESULT as i32);
    builder.ins().return_(&[]);
    builder.seal_all_blocks();
    builder.finalize(target);

    let id = module.declare_anonymous_function(&signature())?;
    module.define_function(id, &mut code)?;
    module.finalize_definitions()?;
    Ok((module.get_finalized_function(id).expose_provenance(), module.into()))
}
