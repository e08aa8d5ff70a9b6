//! Tests the meter and reads globals, through their mirrors in a [quiet loop](crate::quiet).
//!
//! A refund may leave the meter's mirrors too low. That only makes a test fail which need not, and
//! the path that it then takes reads them afresh.

use cranelift::prelude::*;
use lslvm_compiler::ir::{GlobalId, Place};
use lslvm_vm::backend::Context;
use lslvm_vm::offsets::meter;
use rustc_hash::FxHashMap;

use super::Translator;
use crate::abi;
use crate::quiet::QuietLoop;

/// The first three count bytes beyond the root's stack charge.
pub struct Mirrors {
    /// How much stack sets no new peak.
    below_peak: Variable,
    /// The same while the meter is settled, and otherwise -1.
    while_settled: Variable,
    /// How much of anything stays within the limit.
    below_limit: Variable,
    globals: FxHashMap<GlobalId, Variable>,
}

impl Mirrors {
    pub fn new(builder: &mut FunctionBuilder) -> Self {
        let [below_peak, while_settled, below_limit] =
            [(); 3].map(|()| builder.declare_var(types::I64));
        Self { below_peak, while_settled, below_limit, globals: FxHashMap::default() }
    }
}

impl<'a> Translator<'a, '_> {
    pub(super) fn quiet_loop(&self) -> Option<&'a QuietLoop> {
        self.caller.and_then(|caller| caller.quiet).or(self.quiet_loops.at(self.current))
    }

    /// Must follow whatever may charge the meter, or write a global, other than inline code.
    pub(super) fn refresh_mirrors(&mut self) {
        self.load_mirrors(self.quiet_loop());
    }

    pub(super) fn load_mirrors(&mut self, quiet: Option<&QuietLoop>) {
        let Some(quiet) = quiet else { return };
        for &global in &quiet.globals {
            let (variable, value) = (self.variable_for(global), self.fetch(Place::Global(global)));
            self.builder.def_var(variable, value);
        }
        if !(quiet.tests_peak || quiet.tests_room || quiet.tests_settled) {
            return;
        }
        let room = self.load_field(Context::STACK_ROOM);
        let stack = self.builder.use_var(self.unit.stack);
        let below_peak = self.builder.ins().isub(room, stack);
        self.builder.def_var(self.unit.mirrors.below_peak, below_peak);
        if quiet.tests_room {
            let past_peak = self.load_field(meter::ROOM_PAST_PEAK);
            let below_limit = self.builder.ins().iadd(below_peak, past_peak);
            self.builder.def_var(self.unit.mirrors.below_limit, below_limit);
        }
        if quiet.tests_settled {
            let (is_new_top, none) = (self.is_new_top(), self.word(usize::MAX));
            let while_settled = self.builder.ins().select(is_new_top, none, below_peak);
            self.builder.def_var(self.unit.mirrors.while_settled, while_settled);
        }
    }

    /// The global's mirror, if it has one here.
    pub(super) fn mirror_of(&mut self, global: GlobalId) -> Option<Variable> {
        self.quiet_loop()?.globals.contains(&global).then(|| self.variable_for(global))
    }

    /// Whether `more` bytes of stack beyond this frame would be a new peak.
    pub(super) fn is_new_peak(&mut self, more: u64) -> Value {
        if self.quiet_loop().is_some() {
            let more = self.word(more as usize);
            return self.exceeds(more, self.unit.mirrors.below_peak);
        }
        let (stack, room) = (self.stack_with(more), self.load_field(Context::STACK_ROOM));
        self.builder.ins().icmp(IntCC::SignedGreaterThan, stack, room)
    }

    /// Whether `more` bytes beyond this frame would pass Mono's limit.
    pub(super) fn is_past_limit(&mut self, more: Value) -> Value {
        if self.quiet_loop().is_some() {
            return self.exceeds(more, self.unit.mirrors.below_limit);
        }
        let stack = self.stack_with(0);
        let needed = self.builder.ins().iadd(stack, more);
        let rooms = [Context::STACK_ROOM, meter::ROOM_PAST_PEAK].map(|it| self.load_field(it));
        let room = self.builder.ins().iadd(rooms[0], rooms[1]);
        self.builder.ins().icmp(IntCC::SignedGreaterThan, needed, room)
    }

    /// Goes on if Mono's test of its limit would record nothing.
    pub(super) fn require_settled(&mut self, otherwise: Block) {
        if self.quiet_loop().is_some() {
            let nothing = self.word(0);
            let is_unsettled = self.exceeds(nothing, self.unit.mirrors.while_settled);
            return self.leave_if(is_unsettled, otherwise, &[]);
        }
        let is_new_peak = self.is_new_peak(0);
        self.leave_if(is_new_peak, otherwise, &[]);
        let is_new_top = self.is_new_top();
        self.leave_if(is_new_top, otherwise, &[]);
    }

    fn is_new_top(&mut self) -> Value {
        let [live, settled] = [meter::LIVE, meter::SETTLED_LIVE].map(|it| self.load_field(it));
        self.builder.ins().icmp(IntCC::SignedGreaterThan, live, settled)
    }

    fn exceeds(&mut self, more: Value, mirror: Variable) -> Value {
        let needed = self.builder.ins().iadd_imm_u(more, self.depth as i64);
        let room = self.builder.use_var(mirror);
        self.builder.ins().icmp(IntCC::SignedLessThan, room, needed)
    }

    fn variable_for(&mut self, global: GlobalId) -> Variable {
        let ty = abi::machine_type(self.place_type(Place::Global(global)));
        *self.unit.mirrors.globals.entry(global).or_insert_with(|| self.builder.declare_var(ty))
    }
}
