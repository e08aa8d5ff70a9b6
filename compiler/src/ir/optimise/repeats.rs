//! Reuses an integer that a block has already worked out, as in `llGetSubString(s, i + 1, i + 1)`.
//! That saves the work, and shows a back end that both indices are the same.

use crate::ir::{Constant, Function, Instr, IntOp, Op, Operand, Place};

/// The most that is remembered, which keeps searching it quick.
const MAX_KNOWN: usize = 32;

/// Stands for an integer. Two that are equal stand for the same.
#[derive(Clone, Copy, PartialEq)]
enum Number {
    Constant(i32),
    Unknown(u32),
}

#[derive(Default)]
struct Numbering {
    held: Vec<(Place, Number)>,
    computed: Vec<((IntOp, [Number; 2]), Number)>,
    unknowns: u32,
}

/// Turns each repeated operation into a copy, and returns whether there was one.
pub(super) fn reuse(function: &mut Function) -> bool {
    let (mut numbering, mut changed) = (Numbering::default(), false);
    for block in &mut function.blocks {
        numbering.forget();
        block.instrs.iter_mut().for_each(|instr| changed |= numbering.visit(instr));
    }
    changed
}

impl Numbering {
    fn visit(&mut self, instr: &mut Instr) -> bool {
        let may_suspend = !matches!(instr, Instr::Compute { .. }) && instr.primitive().is_none();
        if may_suspend || self.held.len().max(self.computed.len()) > MAX_KNOWN {
            self.forget();
        }
        let Instr::Compute { op: Op::Int(op), result, ref operands, .. } = *instr else {
            self.held.retain(|&(place, _)| Some(place) != instr.result());
            return false;
        };
        let operation = (op, [self.number_of(operands[0]), self.number_of(operands[1])]);
        let number = find(&self.computed, operation).unwrap_or_else(|| {
            let number = self.unknown();
            self.computed.push((operation, number));
            number
        });
        let is_source =
            |&&(place, held): &&(Place, _)| held == number && place.register().is_some();
        let source = self.held.iter().find(is_source).map(|&(place, _)| Operand::Read(place));
        self.held.retain(|&(place, _)| place != result);
        self.held.push((result, number));
        if let Some(source) = source {
            *instr = Instr::Compute { op: Op::Copy, result, operands: vec![source], site: None };
        }
        source.is_some()
    }

    fn number_of(&mut self, operand: Operand) -> Number {
        match operand {
            Operand::Constant(Constant::Int(number)) => Number::Constant(number),
            Operand::Read(place) => find(&self.held, place).unwrap_or_else(|| {
                let number = self.unknown();
                self.held.push((place, number));
                number
            }),
            _ => self.unknown(),
        }
    }

    fn unknown(&mut self) -> Number {
        self.unknowns += 1;
        Number::Unknown(self.unknowns)
    }

    fn forget(&mut self) {
        self.held.clear();
        self.computed.clear();
    }
}

fn find<Key: PartialEq>(table: &[(Key, Number)], wanted: Key) -> Option<Number> {
    table.iter().find(|(key, _)| *key == wanted).map(|&(_, number)| number)
}
