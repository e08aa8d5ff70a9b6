//! The values that wait on CIL's stack during a call. A procedure that is suspended there must keep
//! them, and has a variable for each.

use crate::Type;

#[derive(Clone, Copy)]
pub(super) enum Waiting {
    Value(Type),
    BoxedItem,
    /// The object whose function is about to be called, or whose global is about to be set.
    Script,
    /// That of a vector or a rotation whose component is about to be set.
    Address,
}

/// The three that are no value, and the seven types.
const KINDS: usize = 10;

/// Counts by kind, since one variable serves values of a kind at different calls.
#[derive(Default)]
pub(super) struct Temporaries {
    stack: Vec<Waiting>,
    waiting: [u64; KINDS],
    most: [u64; KINDS],
}

impl Waiting {
    fn kind(self) -> usize {
        match self {
            Waiting::BoxedItem => 0,
            Waiting::Script => 1,
            Waiting::Address => 2,
            Waiting::Value(ty) => 3 + ty as usize,
        }
    }
}

impl Temporaries {
    pub fn push(&mut self, value: Waiting) {
        self.stack.push(value);
        self.waiting[value.kind()] += 1;
    }

    pub fn pop(&mut self, count: usize) {
        for value in self.stack.drain(self.stack.len() - count..) {
            self.waiting[value.kind()] -= 1;
        }
    }

    /// Notes a call whose arguments have been popped.
    pub fn call(&mut self, result: Option<Type>) {
        let mut kept = self.waiting;
        result.into_iter().for_each(|ty| kept[Waiting::Value(ty).kind()] += 1);
        self.most = std::array::from_fn(|kind| self.most[kind].max(kept[kind]));
    }

    pub fn count(&self) -> u64 {
        self.most.iter().sum()
    }
}
