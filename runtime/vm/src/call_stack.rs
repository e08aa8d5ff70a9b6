//! The frames of a script that is not running, as plain data.

use std::cell::Cell;
use std::ops::Range;

use lslvm_compiler::ir::{FunctionId, SiteId};

use crate::Program;
use crate::program::SiteKind;
use crate::slot::Slot;

/// The largest call stack that a thread keeps for the next handler.
const MAX_SPARE_SLOTS: usize = 256;

thread_local! {
    static SPARE: Cell<CallStack> = Cell::default();
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub function: FunctionId,
    /// Where the function stopped.
    pub site: SiteId,
    /// The frame's first slot; it follows its caller's last.
    pub base: usize,
    /// The stack's charge, up to and including this frame.
    pub stack: u64,
}

impl Frame {
    /// The slots that hold valid references, counted from `base`.
    pub fn references(&self, program: &Program) -> Range<usize> {
        let layout = program.layout(self.function);
        match program.site_kind(self.site) {
            SiteKind::Enter => layout.references.start..layout.parameters_end,
            _ => layout.references.clone(),
        }
    }
}

#[derive(Default)]
pub(crate) struct CallStack {
    /// Outermost first.
    pub frames: Vec<Frame>,
    /// May be longer than the frames need.
    pub slots: Vec<Slot>,
}

impl CallStack {
    /// Adds a frame that is stopped at `site`, called from where the top frame is stopped. What
    /// its slots already hold is kept.
    pub fn push(&mut self, program: &Program, site: SiteId) -> Frame {
        let function = program.module()[site].function;
        let (base, stack) = match self.frames.last() {
            Some(caller) => (
                caller.base + program.layout(caller.function).slots,
                caller.stack + program.call_charge(caller.site, function),
            ),
            None => (0, program.profile().empty_stack() + program.frame_charge(function)),
        };
        self.reserve(base + program.layout(function).slots);
        let frame = Frame { function, site, base, stack };
        self.frames.push(frame);
        frame
    }

    /// Replaces the top frame by those that a back end has stopped in, outermost first.
    pub fn replace_top(&mut self, program: &Program, sites: impl Iterator<Item = SiteId>) {
        self.frames.pop();
        sites.for_each(|site| _ = self.push(program, site));
    }

    pub fn reserve(&mut self, slots: usize) {
        if self.slots.len() < slots {
            self.slots.resize(slots.max(2 * self.slots.len()), Slot::EMPTY);
        }
    }

    /// Takes over the memory that the thread's last handler ran in.
    pub fn borrow_spare(&mut self) {
        *self = SPARE.try_with(Cell::take).unwrap_or_default();
    }

    /// Hands the memory to the thread once no frame is left, so that an idle script keeps none.
    /// What a deep recursion took is freed instead.
    pub fn return_spare(&mut self) {
        let own = std::mem::take(self);
        if (1..=MAX_SPARE_SLOTS).contains(&own.slots.len()) {
            _ = SPARE.try_with(|spare| spare.set(own));
        }
    }
}
