//! A look into a script that is not moving, for a debugger or a profiler.
#![allow(unsafe_code)]

use std::sync::Arc;

use lslvm_compiler::Value;
use lslvm_compiler::builtins::Builtin;
use lslvm_compiler::ir::{GlobalId, SiteId, StateId};

use crate::backend::Context;
use crate::memory::Heap;
use crate::routine::record;
use crate::{Instance, MemoryUsage, Program};

/// Its frames are counted from the handler's, which is 0.
#[derive(Clone, Copy)]
pub struct Halted<'a> {
    pub(crate) context: &'a Context,
    pub state: StateId,
    /// As [`Instance::fuel_used`].
    pub fuel_used: u64,
}

impl Instance {
    pub fn halted(&self) -> Halted<'_> {
        Halted { context: &self.context, state: self.state, fuel_used: self.fuel_used() }
    }
}

impl<'a> Halted<'a> {
    pub fn program(self) -> &'a Arc<Program> {
        &self.context.program
    }

    /// How many frames it has.
    pub fn depth(self) -> usize {
        self.context.calls.frames.len()
    }

    /// Where a frame has stopped.
    pub fn site(self, frame: usize) -> SiteId {
        self.context.calls.frames[frame].site
    }

    pub fn top_site(self) -> Option<SiteId> {
        self.context.calls.frames.last().map(|top| top.site)
    }

    /// The library function that the innermost frame has stopped in.
    pub fn library_call(self) -> Option<Builtin> {
        Builtin::from_index(record::routine_number(self.program().record(self.top_site()?)?[1]))
    }

    pub fn memory(self) -> MemoryUsage {
        self.context.heap.meter.usage(self.context.calls.frames.last().map_or(0, |top| top.stack))
    }

    /// The names of the variables that a frame can name, oldest first.
    pub fn local_names(self, frame: usize) -> impl Iterator<Item = &'a str> {
        self.program().module().locals_at(self.site(frame)).map(|(name, ..)| name)
    }

    /// What the innermost variable of this name holds.
    pub fn local(self, frame: usize, name: &str) -> Option<Value> {
        let (program, frame) = (self.program(), self.context.calls.frames.get(frame)?);
        let named = program.module().locals_at(frame.site).filter(|&(own, ..)| own == name);
        let (_, register, ty) = named.last()?;
        let slot = program.layout(frame.function).slot(register);
        if ty.is_reference() && !frame.references(program).contains(&slot) {
            return None;
        }
        // SAFETY: these are the register's slots, and it has this type. A reference has just been found
        // valid, and any bits make a number.
        Some(unsafe { Heap::get(self.context.calls.slots[frame.base + slot..].as_ptr(), ty) })
    }

    pub fn global(self, name: &str) -> Option<Value> {
        let program = self.program();
        let mut globals = (0..).map(GlobalId).zip(&program.module().globals);
        let (id, global) = globals.find(|(_, global)| global.name == name)?;
        // SAFETY: these are the global's own slots, and it keeps the type of its initial value.
        Some(unsafe {
            Heap::get(self.context.globals().add(program.global_slot(id)), global.initial.ty())
        })
    }
}
