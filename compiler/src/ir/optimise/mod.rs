//! Makes verified IR faster, for both back ends, without a script being able to tell.
//!
//! Every pass keeps one more rule: where a script can be suspended, the optimised code needs no
//! register that the original does not. So a stopped script can be described in terms of the
//! original module alone, and goes on under any other optimiser.

mod gather;
mod inline;
mod repeats;
mod simplify;

use super::{Constant, Function, GlobalId, Instr, Module, Operand, Place, StackPrices, Verified};
use crate::Value;

impl Verified {
    pub fn optimised(&self, prices: StackPrices) -> Verified {
        let mut module = self.priced_by(prices);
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
        for index in inline::small_functions(&module, &mut functions, prices.frame_overhead) {
            simplify::function(&module, &mut functions[index]);
        }
        for function in &mut functions {
            if repeats::reuse(function) {
                simplify::function(&module, function);
            }
            if gather::temporaries(function) {
                simplify::function(&module, function);
            }
        }
        module.functions = functions;
        self.replaced_by(module, prices)
    }

    /// Whether the optimiser puts the global's initial value in the place of each read.
    pub fn folds(&self, global: GlobalId) -> bool {
        constant_globals(self)[global.index()].is_some()
    }

    /// The back ends trust their input, and a file can hold code unlike any that LSL is lowered
    /// to. So what the optimiser makes of a file is verified in every build. If that fails, the
    /// original runs, which means the same.
    fn replaced_by(&self, optimised: Module, prices: StackPrices) -> Verified {
        if self.is_from_text {
            Verified::checked(optimised).unwrap_or_else(|_| self.priced(prices))
        } else {
            Verified::trusted(optimised)
        }
    }
}

/// The value of each scalar global that nothing assigns.
fn constant_globals(module: &Module) -> Vec<Option<Constant>> {
    let constant = |global: &super::Global| match global.initial {
        _ if module.has_open_globals => None,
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Register, parse};
    use crate::{Source, compile};

    /// A module that has been through its text, and that the optimiser changes.
    fn read_back() -> Verified {
        let script = "integer g; default { touch(integer n) { g = (2 + 3) / n; g = g % 7; } }";
        let module = compile(&Source::new(script)).module.unwrap();
        parse(&Source::new(module.to_string())).unwrap()
    }

    /// What is run in place of a module read from text, if the optimiser makes this `mistake`.
    fn run_after(mistake: impl Fn(&mut Instr)) -> String {
        let original = read_back();
        let mut optimised = Module::clone(&original.optimised(StackPrices::default()));
        optimised.functions[0].blocks[0].instrs.iter_mut().for_each(mistake);
        original.replaced_by(optimised, StackPrices::default()).to_string()
    }

    #[test]
    fn code_from_a_file_is_optimised() {
        assert_ne!(run_after(|_| {}), read_back().to_string());
    }

    #[test]
    fn code_from_a_file_runs_unoptimised_if_the_optimiser_breaks_it() {
        let read_outside_the_frame = |instr: &mut Instr| {
            instr.operands_mut().fill(Operand::Read(Place::Register(Register(999))));
        };
        let divide_unchecked = |instr: &mut Instr| {
            if let Instr::Compute { site, .. } = instr {
                *site = None;
            }
        };
        assert_eq!(run_after(read_outside_the_frame), read_back().to_string());
        assert_eq!(run_after(divide_unchecked), read_back().to_string());
    }

    #[test]
    fn stripping_and_surveying_remember_that_code_is_from_a_file() {
        assert!(read_back().stripped().surveyed().unwrap().is_from_text);
    }
}
