//! Where a frame can wait, and which of its registers mean something there.

use std::sync::{Arc, Mutex, PoisonError};

use lslvm_compiler::ir::{FunctionId, Instr, Liveness, Place, Register, SiteId};
use rustc_hash::FxHashMap;

use crate::Program;

/// A program's suspensions by site. Each is worked out when it is first wanted.
#[derive(Default)]
pub(crate) struct Suspensions(Mutex<FxHashMap<SiteId, Arc<Suspension>>>);

pub(super) struct Suspension {
    /// The function that a frame which waits here has called. The innermost has called none.
    pub callee: Option<FunctionId>,
    /// The references that are valid, and the scalars that may yet be read, in ascending order.
    pub registers: Vec<Register>,
}

impl Program {
    /// `None` where no frame can wait.
    pub(super) fn suspension(&self, site: SiteId) -> Option<Arc<Suspension>> {
        let mut known = self.suspensions.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(suspension) = known.get(&site) {
            return Some(suspension.clone());
        }
        let suspension = Arc::new(self.find_suspension(site)?);
        Some(known.entry(site).or_insert(suspension).clone())
    }

    /// Whether a frame that waits at `site` has all that `other` would read there. `other` is of
    /// the same functions, optimised otherwise.
    pub(crate) fn keeps_all_for(&self, other: &Program, site: SiteId) -> bool {
        self.suspension(site).zip(other.suspension(site)).is_some_and(|(kept, needed)| {
            needed.registers.iter().all(|it| kept.registers.binary_search(it).is_ok())
        })
    }

    fn find_suspension(&self, site: SiteId) -> Option<Suspension> {
        let function = &self.module()[self.module().sites.get(site.index())?.function];
        let (block, index) = function.numbered_blocks().find_map(|(id, block)| {
            Some((id, block.instrs.iter().position(|instr| instr.site() == Some(site))?))
        })?;
        let instr = &function[block].instrs[index];
        let valid = match instr {
            Instr::Enter(_) => function.parameters,
            Instr::Tick(_) => function.registers.len(),
            _ => self.may_suspend(instr).then_some(function.registers.len())?,
        };
        let mut read = Liveness::of(function).reads_from(function, block, index + 1).incoming;
        if let Some(awaited) = instr.callee().and(instr.result()).and_then(Place::register) {
            read.remove(&awaited);
        }
        // A debugger shows a variable even after its last use.
        let watched = if self.has_probes() { function.local_names.len() } else { 0 };
        let matters = |register: &Register| {
            function[*register].is_reference()
                || read.contains_key(register)
                || register.index() < watched
        };
        let registers = (0..valid as u32).map(Register).filter(matters).collect();
        Some(Suspension { callee: instr.callee(), registers })
    }
}
