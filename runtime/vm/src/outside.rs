//! Reaching into a script from outside: its globals, and calls of its own functions.
#![allow(unsafe_code)]

use std::sync::Arc;

use lslvm_compiler::ir::{FunctionId, GlobalId, Module, Ty};
use lslvm_compiler::{Type, Value};

use crate::backend::Context;
use crate::memory::Heap;
use crate::slot::Scalar;
use crate::{Instance, Program};

/// Why a global keeps the value that it had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsettable {
    #[error("the script has no such global")]
    Unknown,
    #[error("it is of type {0}")]
    WrongType(Type),
    /// Only a program that [has open globals](Module::has_open_globals) can have it set.
    #[error("nothing assigns it, so it has been compiled as a constant")]
    Folded,
    #[error("the script would need {needed} of its {limit} bytes")]
    TooLarge { needed: u64, limit: u32 },
}

impl Instance {
    /// What the global of that name holds now.
    pub fn global(&self, name: &str) -> Option<Value> {
        self.halted().global(name)
    }

    /// Assigns a global, and charges for its value as an assignment would.
    pub fn set_global(&mut self, name: &str, value: Value) -> Result<(), Unsettable> {
        let program = self.context.program.clone();
        let (id, ty) = find_global(program.module(), name).ok_or(Unsettable::Unknown)?;
        let value = value.convert(ty).ok_or(Unsettable::WrongType(ty))?;
        if program.original().folds(id) {
            return Err(Unsettable::Folded);
        }
        // A refusal must leave no trace, not even in which values are shared.
        let mut changed = self.clone();
        let context = &mut changed.context;
        // SAFETY: these are the global's own slots, the value has its type, and a copy that has
        // never run lends nothing out.
        unsafe {
            let slot = context.globals().add(program.global_slot(id));
            context.heap.clear(slot, ty.is_reference().into());
            context.heap.put(slot, &value);
        }
        context.count_keys();
        let stack = context.calls.frames.last().map_or(0, |top| top.stack);
        context.heap.meter.cover_live();
        context.heap.meter.test_settled(stack).map_err(|(collision, _)| Unsettable::TooLarge {
            needed: collision.needed.total(),
            limit: collision.limit,
        })?;
        context.ledger = self.context.ledger.take();
        *self = changed;
        Ok(())
    }

    /// A copy that goes on in another program of the same module, apart from its open globals.
    /// `None` if a call in progress has dropped a value that the other program would read.
    pub fn moved_to(&self, program: Arc<Program>) -> Option<Self> {
        let own = &self.context.program;
        let mut frames = self.context.calls.frames.iter();
        let is_whole = frames.all(|frame| own.keeps_all_for(&program, frame.site));
        is_whole.then(|| Self::restore(program, &self.save()).ok())?
    }

    /// Readies one of the script's own functions for [`Instance::run`], as [`Instance::begin`] does
    /// a handler. `false` if the script has faulted, or the arguments do not suit the function.
    ///
    /// # Panics
    /// If the instance is busy.
    pub fn begin_call(&mut self, function: FunctionId, arguments: &[Value]) -> bool {
        let types = self.context.program.module()[function].parameter_types();
        let given = arguments.iter().map(|argument| Ty::from(argument.ty()));
        let can_begin = !self.faulted && given.eq(types.iter().copied());
        if can_begin {
            // SAFETY: the types have just been compared.
            unsafe { self.enter(function, arguments) }
        }
        can_begin
    }

    /// What the function that [`Instance::begin_call`] began has returned. A key comes as a string.
    pub fn take_result(&mut self) -> Option<Value> {
        self.context.returned.take().map(|value| *value)
    }
}

impl Context {
    /// Takes the result of a function that has no caller.
    ///
    /// # Safety
    /// A function whose result has the type `ty` has just returned.
    #[cold]
    pub(crate) unsafe fn keep_result(&mut self, ty: Ty) {
        let mut slots = self.result;
        // SAFETY: the slots hold a value of that type, and the function has given any hold away.
        unsafe {
            self.returned = Some(Box::new(match ty {
                Ty::Double => Value::Float(<f64 as Scalar>::read(slots.as_ptr()) as f32),
                _ => Heap::get(slots.as_ptr(), ty.in_lsl()),
            }));
            self.heap.clear(slots.as_mut_ptr(), ty.is_reference().into());
        }
    }
}

fn find_global(module: &Module, name: &str) -> Option<(GlobalId, Type)> {
    let mut globals = (0..).map(GlobalId).zip(&module.globals);
    globals.find(|(_, global)| global.name == name).map(|(id, global)| (id, global.initial.ty()))
}
