//! Writes the instruction that tries a shortcut. The steps' records follow it, for when it declines.

use lslvm_compiler::Type;
use lslvm_compiler::ir::{Instr, Operand, Place};

use super::{Encoder, Opcode, SCRATCH};
use crate::interpreter::quick::variable_word;
use crate::shortcut::{Action, Index, Patch, Replacement, Shortcut, Source, Stored, Variable};

impl Encoder<'_> {
    pub(super) fn shortcut(&mut self, shortcut: &Shortcut) {
        if self.quick_form(shortcut).is_none() && !shortcut.is_trivial() {
            let steps = &self.function[shortcut.block].instrs[shortcut.steps.clone()];
            let records =
                steps.iter().filter_map(Instr::site).filter_map(|it| self.program.record(it));
            let words = records.map(<[u32]>::len).sum();
            // The program keeps the shortcut where it is for as long as this code lives.
            let address = std::ptr::from_ref(shortcut).expose_provenance() as u64;
            self.far_pair(Opcode::Shortcut, words, address as u32);
            self.code.words.push((address >> 32) as u32);
        }
    }

    /// `None` if no instruction of its own can do the shortcut.
    fn quick_form(&mut self, shortcut: &Shortcut) -> Option<()> {
        let near = |variable: &Variable| match variable.place {
            Place::Register(_) => u8::try_from(variable.slot).ok(),
            Place::Global(_) => None,
        };
        let pending = || u8::try_from(shortcut.pending_bytes.unwrap_or(0)).ok();
        let (opcode, fields, reference) = match &shortcut.action {
            Action::Share(value, result) => (Opcode::Share, [near(result)?, 0, 0], value),
            Action::ListLength(list, result) => (Opcode::ListLength, [near(result)?, 0, 0], list),
            Action::TextLength(text, result) => (Opcode::TextLength, [near(result)?, 0, 0], text),
            Action::Item(ty, list, index, result) => {
                let opcode = match ty {
                    Type::Integer => Opcode::ListInteger,
                    Type::Float => Opcode::ListFloat,
                    _ => return None,
                };
                (opcode, [near(result)?, self.near_index(*index), 0], list)
            }
            Action::Ord(text, index, result) => {
                (Opcode::Ord, [near(result)?, self.near_index(*index), 0], text)
            }
            Action::Replace(replacement, list) => {
                let Replacement { twin: None, patches } = &**replacement else { return None };
                let [Patch { items, start, end }] = &patches[..] else { return None };
                let (opcode, value) = match items[..] {
                    _ if start != end => return None,
                    [item] if item.ty() == Type::Integer => (Opcode::SetInteger, item.scalar()?),
                    [item] if item.ty() == Type::Float => (Opcode::SetFloat, item.scalar()?),
                    _ => return None,
                };
                let pending = pending()?;
                (opcode, [self.near(value, SCRATCH + 1), self.near_index(*start), pending], list)
            }
            Action::Append(items, list) => {
                let (opcode, value) = match items[..] {
                    [item] if item.ty() == Type::Integer => (Opcode::PushInteger, item.scalar()?),
                    [item] if item.ty() == Type::Float => (Opcode::PushFloat, item.scalar()?),
                    _ => return None,
                };
                let pending = pending()?;
                (opcode, [self.near(value, SCRATCH + 1), 0, pending], list)
            }
            Action::Equal(texts, result) => {
                let [
                    Source::Stored(Stored::Variable(text)),
                    Source::Stored(Stored::Literal(literal)),
                ] = &**texts
                else {
                    return None;
                };
                let number = u8::try_from(literal.0).ok()?;
                (Opcode::IsLiteral, [near(result)?, number, pending()?], text)
            }
            _ => return None,
        };
        self.emit(opcode, fields);
        self.code.words.push(variable_word(*reference));
        Some(())
    }

    fn near_index(&mut self, index: Index) -> u8 {
        self.near(Operand::from(index), SCRATCH)
    }
}
