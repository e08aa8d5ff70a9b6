//! Counting the holders of text and lists.

use cranelift::prelude::*;
use lslvm_compiler::ir::{Operand, Place, Register};
use lslvm_vm::offsets::header;
use lslvm_vm::{backend, shortcut};

use super::{Attempt, Translator};

/// Letting go of more than this many at a return is left to the runtime.
const MAX_INLINE_RELEASES: usize = 4;

impl Translator<'_, '_> {
    pub(super) fn share(
        &mut self,
        attempt: &Attempt<'_>,
        value: shortcut::Variable,
        result: shortcut::Variable,
    ) {
        let body = self.body(attempt, value);
        self.add_holder(body);
        self.assign(Some(result.place), body);
    }

    /// The value must have a holder already, so that it is charged for.
    pub(super) fn add_holder(&mut self, body: Value) {
        let one = self.word(1);
        self.add_to_count(one, body, header::HOLDERS);
    }

    /// Puts a hold in its place, and lets go of what was there. With no place, lets go of the hold.
    pub(in crate::translate) fn assign(&mut self, place: Option<Place>, hold: Value) {
        let Some(place) = place else { return self.release(hold) };
        let old = (!self.occupied.is_empty(place)).then(|| self.fetch(place));
        self.put(place, hold);
        old.into_iter().for_each(|old| self.release(old));
    }

    /// Lets go of a temporary that a shortcut has used.
    pub(super) fn release_taken(&mut self, temporary: shortcut::Variable) {
        let (hold, empty) = (self.fetch(temporary.place), self.word(0));
        self.put(temporary.place, empty);
        self.release(hold);
    }

    /// Lets go of all that the frame holds, as a function does when it returns `value`.
    pub(in crate::translate) fn release_references(&mut self, value: Option<Operand>) {
        let occupied = self.occupied.once_taken(value.as_slice());
        let is_kept = |register: &Register| value != Some(Operand::Take(*register));
        let full = Vec::from_iter(occupied.full_references(self.function).filter(is_kept));
        if full.len() > if self.is_hot() { MAX_INLINE_RELEASES } else { 0 } {
            let references = &self.layout.references;
            let arguments = [self.slot_address(references.start), self.word(references.len())];
            self.call_helper(backend::release_slots as *const (), &arguments, false);
            return;
        }
        for register in full {
            let hold = self.load(register);
            self.release(hold);
        }
    }

    /// `hold` may be null.
    fn release(&mut self, hold: Value) {
        if !self.is_hot() {
            self.call_helper(backend::release as *const (), &[hold], false);
            return;
        }
        let [full, shared, last, done] = [(); 4].map(|()| self.builder.create_block());
        self.builder.ins().brif(hold, full, [], done, []);
        self.enter_block(full);
        let holders = self.load_count(hold, header::HOLDERS);
        let others = self.builder.ins().iadd_imm_s(holders, -1);
        self.builder.ins().brif(others, shared, [], last, []);
        self.enter_block(last);
        self.call_helper(backend::release as *const (), &[hold], false);
        self.builder.ins().jump(done, []);
        self.enter_block(shared);
        self.store_count(others, hold, header::HOLDERS);
        self.builder.ins().jump(done, []);
        self.enter_block(done);
    }
}
