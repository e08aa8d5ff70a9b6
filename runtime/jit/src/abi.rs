//! How IR values look to machine code: in registers, in slots and in calls.

use cranelift::codegen::isa::CallConv;
use cranelift::prelude::*;
use lslvm_compiler::ir::{Function, Ty};
use lslvm_vm::backend::Slot;

/// Cranelift generates code for 64-bit processors only.
pub const POINTER: Type = types::I64;

/// Takes the place of fuel, to say that a function has stopped or is to be resumed. No script can
/// owe so much.
pub const SUSPENDED: i64 = i64::MIN;

/// Slots are aligned to 8 bytes only, which is not enough for a vector.
pub fn flags() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}

pub fn machine_type(ty: Ty) -> Type {
    match ty {
        Ty::Int => types::I32,
        Ty::Float => types::F32,
        Ty::Double => types::F64,
        // Nothing reads a vector's fourth lane.
        Ty::Vector | Ty::Rotation => types::F32X4,
        Ty::Text | Ty::List => POINTER,
    }
}

/// `(fuel, stack, arguments..) -> (fuel, value)`. The tail convention returns both in registers
/// on every platform.
pub fn signature_of(function: &Function) -> Signature {
    let mut signature = Signature::new(CallConv::Tail);
    let parameters = function.parameter_types().iter().copied().map(machine_type);
    signature.params.extend([types::I64; 2].into_iter().chain(parameters).map(AbiParam::new));
    let results = [types::I64].into_iter().chain(function.result.map(machine_type));
    signature.returns.extend(results.map(AbiParam::new));
    signature
}

/// The signature of an `extern "C"` function whose arguments and result are all one word.
pub fn word_signature(convention: CallConv, parameters: usize, results: usize) -> Signature {
    let mut signature = Signature::new(convention);
    signature.params.resize(parameters, AbiParam::new(POINTER));
    signature.returns.resize(results, AbiParam::new(POINTER));
    signature
}

pub fn is_suspended(builder: &mut FunctionBuilder, fuel: Value) -> Value {
    builder.ins().icmp_imm_s(IntCC::Equal, fuel, SUSPENDED)
}

pub fn slot_offset(slot: usize) -> i32 {
    (slot * size_of::<Slot>()) as i32
}

pub fn load_slot(builder: &mut FunctionBuilder, ty: Ty, base: Value, offset: i32) -> Value {
    if ty == Ty::Float {
        let double = builder.ins().load(types::F64, flags(), base, offset);
        return builder.ins().fdemote(types::F32, double);
    }
    builder.ins().load(machine_type(ty), flags(), base, offset)
}

pub fn store_slot(builder: &mut FunctionBuilder, ty: Ty, value: Value, base: Value, offset: i32) {
    let stored = if ty == Ty::Float { builder.ins().fpromote(types::F64, value) } else { value };
    builder.ins().store(flags(), stored, base, offset);
}
