//! The instructions that take the simplest [shortcuts](crate::shortcut) themselves.
//!
//! Each has three fields and a word that names a text or a list. The records of its steps follow
//! it: it goes past them if it succeeds, and otherwise on to them.

use lslvm_compiler::ir::Place;

use super::machine::{Flow, Machine};
use super::opcode::{Opcode, QUICK_WORDS};
use crate::library::span;
use crate::memory::Held;
use crate::routine::record::HEADER_WORDS;
use crate::shortcut::{Variable, quick};
use crate::slot::{Scalar, Slot};
use crate::{Item, Str};

/// The slot's number, above a bit that is set for a global.
pub(super) fn variable_word(variable: Variable) -> u32 {
    variable.slot << 1 | u32::from(matches!(variable.place, Place::Global(_)))
}

/// The length of the records that follow the instruction.
const fn step_words(opcode: Opcode) -> usize {
    match opcode {
        Opcode::Share | Opcode::ListLength | Opcode::TextLength => HEADER_WORDS + 1,
        Opcode::PushInteger | Opcode::PushFloat => HEADER_WORDS + 3,
        Opcode::SetInteger | Opcode::SetFloat => HEADER_WORDS + 2 + HEADER_WORDS + 4,
        _ => HEADER_WORDS + 2,
    }
}

impl Machine {
    /// # Safety
    /// `ip` is at an instruction with this opcode, which is one of this file's.
    #[inline(always)]
    pub(super) unsafe fn quick(&mut self, opcode: Opcode) -> Flow {
        // SAFETY: the encoder has put the steps after the instruction, and something after them.
        unsafe {
            if self.attempt(opcode).is_some() {
                self.ip = self.ip.add(QUICK_WORDS + step_words(opcode));
                Flow::Next
            } else {
                std::hint::cold_path();
                self.ip = self.ip.add(QUICK_WORDS);
                Flow::Run
            }
        }
    }

    /// # Safety
    /// As for [`Machine::quick`].
    #[inline(always)]
    unsafe fn attempt(&mut self, opcode: Opcode) -> Option<()> {
        // SAFETY: the encoder has made each field that is used name a slot of the right type, and
        // the second word a valid reference slot. No routine is running that could borrow them.
        unsafe {
            let (context, word) = (&mut *self.context, *self.ip.add(1) as usize);
            let base = std::hint::select_unpredictable(word & 1 == 0, self.fp, context.globals());
            let reference: *mut Slot = base.add(word >> 1);
            let (a, b) = (self.fp.add(self.field(1)), self.fp.add(self.field(2)));
            let stack = self.stack + self.field(3) as u64;
            let text = || (*reference.cast::<Option<Str>>()).as_ref();
            let item = || {
                let (items, index) = (Held::items_in(reference), i32::read(b));
                items.get(index.cast_unsigned() as usize).or_else(|| {
                    std::hint::cold_path();
                    items.get(span::position(index, items.len())?)
                })
            };
            let meter = &mut context.heap.meter;
            match opcode {
                Opcode::Share => quick::share(reference, a)?,
                Opcode::ListLength => (Held::items_in(reference).len() as i32).write(a),
                Opcode::TextLength => (text()?.char_count() as i32).write(a),
                Opcode::ListInteger => {
                    let &Item::Integer(number) = item()? else { return None };
                    number.write(a);
                }
                Opcode::ListFloat => {
                    let &Item::Float(number) = item()? else { return None };
                    number.write(a);
                }
                Opcode::Ord => {
                    let bytes = text().filter(|text| text.is_ascii())?.as_bytes();
                    i32::from(*bytes.get(i32::read(b).cast_unsigned() as usize)?).write(a);
                }
                Opcode::IsLiteral => {
                    let literal = context.literals.get_unchecked(self.field(2)).as_ref()?;
                    quick::is_literal(meter, stack, text()?, literal)?.write(a);
                }
                Opcode::SetInteger | Opcode::SetFloat | Opcode::PushInteger | Opcode::PushFloat => {
                    let item = match opcode {
                        Opcode::SetInteger | Opcode::PushInteger => Item::Integer(i32::read(a)),
                        _ => Item::Float(f32::read(a)),
                    };
                    if matches!(opcode, Opcode::PushInteger | Opcode::PushFloat) {
                        return quick::push_item(meter, stack, reference, item);
                    }
                    self.fuel -=
                        quick::overwrite_item(meter, stack, reference, i32::read(b), item)? as i64;
                }
                _ => return None,
            }
        }
        Some(())
    }
}
