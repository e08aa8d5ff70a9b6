//! Text and lists in machine code: the commonest cases of the [shortcuts](lslvm_vm::shortcut).
//!
//! Each first makes its tests, any of which may leave by the *detour*, where the runtime does the
//! whole shortcut. Only after the last of them does it change anything.

mod holds;
mod lists;
mod meter;
mod text;

use cranelift::codegen::ir::condcodes::CondCode;
use cranelift::prelude::*;
use lslvm_compiler::ir::{Instr, Operand, Place, SiteId};
use lslvm_vm::shortcut::{self, Action, Index, Shortcut};
use lslvm_vm::{Profile, Program, offsets};

use super::Translator;
use super::stops::cold_block;
use crate::abi::{self, POINTER};

/// One shortcut that is being written inline.
struct Attempt<'s> {
    shortcut: &'s Shortcut,
    detour: Block,
    /// What it costs, in parts, if it gets to the end.
    fuel: Vec<Value>,
}

pub fn has_inline_form(program: &Program, shortcut: &Shortcut) -> bool {
    // Inline code knows only Mono's way of metering.
    let is_metered =
        shortcut.pending_bytes.is_some() && !matches!(shortcut.action, Action::Share(..));
    if is_metered && program.profile() != Profile::Mono {
        return false;
    }
    match &shortcut.action {
        Action::Replace(replacement, _) => {
            lists::is_all_scalars(replacement) || lists::only_text(replacement).is_some()
        }
        Action::Equal(texts, _) | Action::IndexOf(texts, _) => texts.iter().all(text::has_view),
        Action::FirstCode(source, _) => text::is_character(source),
        Action::Store(source, _) => text::can_store(source),
        Action::Join(chain, result) => text::is_short_append(chain, *result, program),
        Action::Find(..) | Action::ParseInteger(..) | Action::Remove(..) | Action::Keep(..) => {
            false
        }
        _ => true,
    }
}

impl Translator<'_, '_> {
    pub(super) fn shortcut(&mut self, shortcut: &Shortcut, outlives: bool) {
        let steps = &self.function[shortcut.block].instrs[shortcut.steps.clone()];
        let last = &steps[steps.len() - 1];
        let result = last.result().filter(|&place| !self.place_type(place).is_reference());
        if !(has_inline_form(self.program, shortcut) && self.may_write_inline()) {
            return match last.site().filter(|_| shortcut.is_trivial()) {
                Some(site) => self.run(last, site),
                None => {
                    self.take_shortcut(shortcut, false);
                    result.into_iter().for_each(|place| self.adopt(place));
                }
            };
        }
        // Reading may load a register, which must not happen on one path alone.
        self.scalar_operands(steps).into_iter().for_each(|register| {
            self.read(Operand::Read(Place::Register(register)));
        });
        let (detour, done) = (cold_block(self.builder), self.builder.create_block());
        let mut attempt = Attempt { shortcut, detour, fuel: Vec::new() };
        let value = self.inline_form(&mut attempt);
        attempt.fuel.into_iter().for_each(|fuel| self.pay(fuel));
        self.builder.ins().jump(done, &Vec::from_iter(value.map(Into::into)));

        self.enter_block(detour);
        self.while_cold(|this| match last.site().filter(|_| shortcut.is_trivial()) {
            Some(site) => this.call_routine(last, site, true),
            None => this.take_shortcut(shortcut, true),
        });
        let value = result.map(|place| self.fetch(place));
        self.builder.ins().jump(done, &Vec::from_iter(value.map(Into::into)));

        self.enter_block(done);
        if let Some(place) = result {
            let ty = abi::machine_type(self.place_type(place));
            let value = self.builder.append_block_param(done, ty);
            self.write(place, value, outlives);
        }
    }

    /// Mono's test of its limit, which seldom has anything to record.
    pub(super) fn check_memory(&mut self, instr: &Instr, site: SiteId) {
        if self.program.record(site).is_none() || !self.may_write_inline() {
            return self.run(instr, site);
        }
        let (detour, done) = (cold_block(self.builder), self.builder.create_block());
        self.require_settled(detour);
        self.builder.ins().jump(done, []);
        self.enter_block(detour);
        self.while_cold(|this| this.call_routine(instr, site, true));
        self.builder.ins().jump(done, []);
        self.enter_block(done);
    }

    /// Gives the result if it is a scalar.
    fn inline_form(&mut self, attempt: &mut Attempt<'_>) -> Option<Value> {
        match &attempt.shortcut.action {
            &Action::ListLength(list, _) => return Some(self.list_length(attempt, list)),
            Action::EmptyLength(_) => {
                let nothing = self.word(0);
                self.require_room(attempt, nothing);
                return Some(self.builder.ins().iconst(types::I32, 0));
            }
            &Action::Item(ty, list, index, _) => return Some(self.item(attempt, ty, list, index)),
            &Action::TextLength(text, _) => return Some(self.text_length(attempt, text)),
            &Action::Ord(text, index, _) => return Some(self.ord(attempt, text, index)),
            Action::FirstCode(source, _) => return Some(self.first_code(attempt, source)),
            Action::Equal(texts, _) => return Some(self.equal(attempt, texts)),
            Action::IndexOf(texts, _) => return Some(self.index_of(attempt, texts)),
            Action::Replace(replacement, list) => self.replace(attempt, replacement, *list),
            Action::Append(items, list) => self.append_items(attempt, items, *list),
            Action::Store(source, result) => self.store_text(attempt, source, *result),
            Action::Join(chain, result) => self.append_text(attempt, &chain.parts[1], *result),
            &Action::Share(value, result) => self.share(attempt, value, result),
            Action::Find(..) | Action::ParseInteger(..) | Action::Remove(..) | Action::Keep(..) => {
                unreachable!("it has no inline form")
            }
        }
        None
    }

    /// Has the runtime take the shortcut, or run its steps.
    fn take_shortcut(&mut self, shortcut: &Shortcut, is_detour: bool) {
        let steps = &self.function[shortcut.block].instrs[shortcut.steps.clone()];
        let address = std::ptr::from_ref(shortcut).expose_provenance();
        let stopped = self.call_runtime(shortcut::take as *const (), address, steps, is_detour);
        let site = self.builder.ins().iadd_imm_s(stopped, -1);
        self.stop_at_if(stopped, site);
        self.return_from_runtime();
    }

    /// Leaves by the detour unless `a` and `b` compare so.
    fn require(&mut self, attempt: &Attempt<'_>, test: IntCC, a: Value, b: Value) {
        let fails = self.builder.ins().icmp(test.complement(), a, b);
        self.leave_if(fails, attempt.detour, &[]);
    }

    fn require_constant(&mut self, attempt: &Attempt<'_>, test: IntCC, a: Value, b: usize) {
        let fails = self.builder.ins().icmp_imm_u(test.complement(), a, b as i64);
        self.leave_if(fails, attempt.detour, &[]);
    }

    /// The position among `length` that an index names.
    fn position(&mut self, attempt: &Attempt<'_>, index: Index, length: Value) -> Value {
        if let Index::Constant(number) = index {
            let start = if number < 0 { length } else { self.word(0) };
            let position = self.builder.ins().iadd_imm_s(start, i64::from(number));
            self.require(attempt, IntCC::UnsignedLessThan, position, length);
            return position;
        }
        let (from_end, found) = (cold_block(self.builder), self.builder.create_block());
        let number = self.read(index.into());
        let number = self.builder.ins().sextend(POINTER, number);
        let is_inside = self.builder.ins().icmp(IntCC::UnsignedLessThan, number, length);
        self.builder.ins().brif(is_inside, found, &[number.into()], from_end, []);
        self.enter_block(from_end);
        let position = self.builder.ins().iadd(number, length);
        let is_inside = self.builder.ins().icmp(IntCC::UnsignedLessThan, position, length);
        self.builder.ins().brif(is_inside, found, &[position.into()], attempt.detour, []);
        let position = self.builder.append_block_param(found, POINTER);
        self.enter_block(found);
        position
    }

    /// The text or list in a variable. An empty variable takes the detour.
    fn body(&mut self, attempt: &Attempt<'_>, variable: shortcut::Variable) -> Value {
        let body = self.fetch(variable.place);
        self.require_constant(attempt, IntCC::NotEqual, body, 0);
        body
    }

    fn load_word(&mut self, base: Value, offset: usize) -> Value {
        self.builder.ins().load(POINTER, abi::flags(), base, offset as i32)
    }

    /// A `u32`, as a word.
    fn load_count(&mut self, base: Value, offset: usize) -> Value {
        self.builder.ins().uload32(abi::flags(), base, offset as i32)
    }

    fn store_at(&mut self, value: Value, base: Value, offset: usize) {
        self.builder.ins().store(abi::flags(), value, base, offset as i32);
    }

    /// Sets a `u32` to a word.
    fn store_count(&mut self, count: Value, base: Value, offset: usize) {
        self.builder.ins().istore32(abi::flags(), count, base, offset as i32);
    }

    fn add_to_count(&mut self, more: Value, base: Value, offset: usize) {
        let old = self.builder.ins().load(types::I32, abi::flags(), base, offset as i32);
        let more = self.builder.ins().ireduce(types::I32, more);
        let new = self.builder.ins().iadd(old, more);
        self.store_at(new, base, offset);
    }

    fn set_appended(&mut self, body: Value, appended: bool) {
        let flag = self.builder.ins().iconst(types::I8, i64::from(appended));
        self.store_at(flag, body, offsets::header::APPENDED);
    }
}
