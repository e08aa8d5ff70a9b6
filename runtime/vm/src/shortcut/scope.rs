//! A shortcut's way to its operands, its result and the meter.

use lslvm_compiler::ir::LiteralId;

use super::{Index, Shortcut, Source, Stored, Variable};
use crate::backend::{Context, Slot};
use crate::memory::Held;
use crate::slot::Scalar;
use crate::{Item, Profile, Str};

/// One attempt at a shortcut. Every [`Variable`] that its methods are given is from the shortcut's
/// own action, where the verified IR has given it the type that it is used as.
pub(super) struct Scope<'run> {
    pub context: &'run mut Context,
    frame: *mut Slot,
    pub shortcut: &'run Shortcut,
}

impl<'run> Scope<'run> {
    /// # Safety
    /// As for [`Shortcut::attempt`].
    #[inline(always)]
    pub unsafe fn new(context: *mut Context, frame: *mut Slot, shortcut: &'run Shortcut) -> Self {
        // SAFETY: nothing else uses the context during the attempt.
        Self { context: unsafe { &mut *context }, frame, shortcut }
    }

    #[inline(always)]
    pub fn profile(&self) -> Profile {
        self.context.heap.meter.profile()
    }

    /// Declines unless `bytes` more would leave no mark on the meter.
    #[inline(always)]
    pub fn require_room(&self, bytes: u64) -> Option<()> {
        let Context { heap, stack, .. } = &*self.context;
        let pending = self.shortcut.pending_bytes;
        pending.is_none_or(|pending| heap.meter.has_room(stack + pending, bytes)).then_some(())
    }

    /// Pays `fuel`, and whatever library functions have spent.
    #[inline(always)]
    pub fn pay(&mut self, fuel: u64) {
        self.context.fuel -= (fuel + self.context.allowance.take_fuel()) as i64;
    }

    #[inline(always)]
    pub fn slot(&self, variable: &Variable) -> *mut Slot {
        let is_local = variable.place.register().is_some();
        let base = if is_local { self.frame } else { self.context.globals() };
        base.wrapping_add(variable.slot as usize)
    }

    #[inline(always)]
    pub fn scalar<T: Scalar>(&self, variable: &Variable) -> T {
        // SAFETY: the variable has this type, and the back end has put its value in place.
        unsafe { T::read(self.slot(variable)) }
    }

    #[inline(always)]
    pub fn index(&self, index: &Index) -> i32 {
        match index {
            Index::Constant(number) => *number,
            Index::Variable(variable) => self.scalar(variable),
        }
    }

    #[inline(always)]
    pub fn held(&self, variable: &Variable) -> Option<&Held> {
        // SAFETY: it is a valid reference slot, and whatever writes one takes `&mut self`.
        unsafe { Held::peek(self.slot(variable)) }
    }

    #[inline(always)]
    pub fn list(&self, variable: &Variable) -> &[Item] {
        // SAFETY: it is a valid list slot, and whatever writes one takes `&mut self`.
        unsafe { Held::items_in(self.slot(variable)) }
    }

    /// `None` for an empty variable, and for a literal that the instance has yet to copy.
    #[inline(always)]
    pub fn text(&self, stored: &Stored) -> Option<&Str> {
        match *stored {
            // SAFETY: a text slot has the layout of an `Option<Str>`, and whatever writes one takes
            // `&mut self`.
            Stored::Variable(ref variable) | Stored::Taken(ref variable) => unsafe {
                (*self.slot(variable).cast::<Option<Str>>()).as_ref()
            },
            Stored::Literal(LiteralId(index)) => self.context.literals[index as usize].as_ref(),
        }
    }

    #[inline(always)]
    pub fn set_scalar(&mut self, result: &Variable, value: impl Scalar) {
        // SAFETY: the result has this scalar's type.
        unsafe { value.write(self.slot(result)) }
    }

    #[inline(always)]
    pub fn set_reference(&mut self, result: &Variable, value: Option<Held>) {
        let slot = self.slot(result);
        // SAFETY: it is a valid slot of the value's type, and `&mut self` shows that nothing
        // borrows it.
        unsafe { self.context.heap.replace(slot, value) }
    }

    /// Lets go of the source, if it is a temporary.
    #[inline(always)]
    pub fn release(&mut self, source: &Source) {
        if let Source::Stored(Stored::Taken(variable)) = source {
            self.set_reference(variable, None);
        }
    }
}
