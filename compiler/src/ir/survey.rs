//! Makes a module watch its own memory. Without this pass, attribution costs nothing.

use super::{Instr, Module, Operand, Routine};

impl Module {
    /// Puts a [`Routine::Survey`] after each instruction that can allocate or set a new peak.
    pub(super) fn add_surveys(&mut self) {
        let mut functions = std::mem::take(&mut self.functions);
        for function in &mut functions {
            for index in 0..function.blocks.len() {
                for instr in std::mem::take(&mut function.blocks[index].instrs) {
                    let is_watched = matches!(instr, Instr::Enter(_) | Instr::Run { .. });
                    let made =
                        instr.result().filter(|&it| self.place_type(function, it).is_reference());
                    let is_moved = matches!(&instr, Instr::Run { routine: Routine::Assign, operands, .. } if operands[0].constant().is_none());
                    let survey = instr.site().filter(|_| is_watched).map(|site| Instr::Run {
                        routine: Routine::Survey,
                        result: None,
                        operands: Vec::from_iter(made.filter(|_| !is_moved).map(Operand::Read)),
                        site: self.twin(site),
                    });
                    function.blocks[index].instrs.extend([instr].into_iter().chain(survey));
                }
            }
        }
        self.functions = functions;
    }
}
