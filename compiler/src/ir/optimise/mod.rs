//! Makes verified IR faster, for both back ends, without a script being able to tell.
//!
//! Every pass keeps one more rule: where a script can be suspended, the optimised code needs no
//! register that the original does not. So a stopped script can be described in terms of the
//! original module alone, and goes on under any other optimiser.

mod inline;
mod simplify;

use super::{Constant, Function, GlobalId, Instr, Module, Operand, Place, Verified};
use crate::Value;

impl Verified {
    /// `frame_overhead` is what the memory profile adds to each frame's charge.
    pub fn optimised(&self, frame_overhead: u64) -> Verified {
        let mut module = Module::clone(self);
        let constants = constant_globals(&module);
        let mut functions = std::mem::take(&mut module.functions);
        for function in &mut functions {
            for operand in function.operands_mut() {
                if let Operand::Read(Place::Global(GlobalId(index))) = *operand {
                    *operand = constants[index as usize].map_or(*operand, Operand::Constant);
                }
            }
            simplify::function(&module, function);
        }
        for index in inline::small_functions(&module, &mut functions, frame_overhead) {
            simplify::function(&module, &mut functions[index]);
        }
        module.functions = functions;
        Verified::trusted(module)
    }
}

/// The value of each scalar global that nothing assigns.
fn constant_globals(module: &Module) -> Vec<Option<Constant>> {
    let constant = |global: &super::Global| match global.initial {
        Value::Integer(number) => Some(Constant::Int(number)),
        Value::Float(number) if !number.is_nan() => Some(Constant::Float(number.into())),
        Value::Vector(vector) => Some(Constant::Vector(vector)),
        Value::Rotation(rotation) => Some(Constant::Rotation(rotation)),
        _ => None,
    };
    let mut constants: Vec<_> = module.globals.iter().map(constant).collect();
    for result in module.functions.iter().flat_map(Function::instrs).filter_map(Instr::result) {
        if let Place::Global(global) = result {
            constants[global.index()] = None;
        }
    }
    constants
}
