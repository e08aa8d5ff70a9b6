//! The errors that stop a script.

use lslvm_compiler::ir::SiteId;
use lslvm_compiler::{MonoBasis, Position};

use crate::backend::Context;
use crate::{Collision, Operation, Profile, Survey};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FaultKind {
    #[error("Math Error")]
    Math,
    #[error("Stack-Heap Collision")]
    Collision(Collision),
    /// The value of `integer *= float` was used.
    #[error("Invalid Program")]
    InvalidProgram,
    /// The host has stopped the script.
    #[error("{0}")]
    Host(String),
    /// A back end could not run the script at all.
    #[error("Back End Failure")]
    Backend(String),
}

/// Why and where a script stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
pub struct Fault {
    pub kind: FaultKind,
    pub calls: CallStackTrace,
    /// The report of a collision; `None` for any other fault.
    pub collision_report: Option<Box<CollisionReport>>,
}

/// Where the memory was when a script collided.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CollisionReport {
    pub profile: Profile,
    pub basis: MonoBasis,
    pub survey: Survey,
    pub operation: Option<Operation>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallStackTrace {
    /// The innermost calls, innermost first, and then the handler. Never empty.
    pub listed: Vec<CallSite>,
    /// How many calls `listed` leaves out before the handler.
    pub omitted: usize,
}

/// Runaway recursion is plain to see long before this many calls.
const LISTED_CALLS: usize = 100;

impl CallStackTrace {
    /// Where the innermost call is.
    pub fn position(&self) -> Position {
        self.listed[0].position
    }

    pub fn depth(&self) -> usize {
        self.listed.len() + self.omitted
    }
}

impl Context {
    /// `cause` replaces the innermost site, if it is in the same function.
    pub(crate) fn trace(&self, cause: Option<SiteId>) -> CallStackTrace {
        let (module, frames) = (self.program.module(), &self.calls.frames);
        let omitted = (frames.len() - 1).saturating_sub(LISTED_CALLS);
        let listed = frames[1 + omitted..].iter().rev().chain(&frames[..1]);
        let mut sites: Vec<_> = listed.map(|frame| module[frame.site]).collect();
        if let Some(cause) = cause.filter(|&cause| module[cause].function == sites[0].function) {
            sites[0] = module[cause];
        }
        let listed = sites.iter().map(|site| CallSite {
            function: module[site.function].name.clone(),
            file: module.file_name(site.position.file).into(),
            position: site.position,
        });
        CallStackTrace { listed: listed.collect(), omitted }
    }

    pub(crate) fn fault_report(&self, kind: FaultKind, cause: Option<SiteId>) -> Fault {
        let collision_report = match kind {
            FaultKind::Collision(collision) => Some(Box::new(CollisionReport {
                profile: self.program.profile(),
                basis: self.program.module().footprint.mono_basis,
                survey: self.survey(collision.needed, cause),
                operation: self.operation_at(cause.unwrap_or(self.top().site)),
            })),
            _ => None,
        };
        Fault { kind, calls: self.trace(cause), collision_report }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    pub function: String,
    /// Empty, and the position unknown, if the script has been stripped.
    pub file: String,
    pub position: Position,
}
