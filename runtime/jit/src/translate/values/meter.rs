//! The common cases of Mono's meter. Each does what the `Meter` method of a like name does.

use cranelift::prelude::*;
use lslvm_vm::backend::Context;
use lslvm_vm::offsets::meter;

use super::{Attempt, Translator};

impl Translator<'_, '_> {
    /// Leaves by the detour unless the limit has room for `bytes` more.
    pub(super) fn require_room(&mut self, attempt: &Attempt<'_>, bytes: Value) {
        let Some(pending) = attempt.shortcut.pending_bytes else { return };
        let more = self.builder.ins().iadd_imm_u(bytes, pending as i64);
        let is_past_limit = self.is_past_limit(more);
        self.leave_if(is_past_limit, attempt.detour, &[]);
    }

    pub(super) fn charge(&mut self, bytes: Value) {
        let [live, uncounted, bare_room] =
            [meter::LIVE, meter::UNCOUNTED, meter::BARE_ROOM].map(|it| self.load_field(it));
        let live = self.builder.ins().iadd(live, bytes);
        self.store_field(live, meter::LIVE);
        let covered = self.builder.ins().umin(live, uncounted);
        let counted = self.builder.ins().isub(live, covered);
        let room = self.builder.ins().isub(bare_room, counted);
        self.store_field(room, Context::STACK_ROOM);
    }
}
