//! What a debugger or a profiler must know of a module's source. No file holds it.

use std::ops::Range;

use super::{Module, Register, SiteId};
use crate::Type;

/// A module that has this stops at each of its `visit`s for whoever watches, and is not optimised.
#[derive(Clone, Debug, Default)]
pub struct Probes {
    /// By site.
    pub(crate) sites: Vec<ProbedSite>,
    /// By function, and then by register.
    pub(crate) locals: Vec<Vec<Local>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ProbedSite {
    /// Where it is in the text that was compiled.
    pub offset: u32,
    pub probe: Option<Probe>,
}

#[derive(Clone, Debug)]
pub(crate) struct Local {
    pub ty: Type,
    /// The offsets at which it can be named.
    pub scope: Range<u32>,
}

/// Where a `visit` stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// At the start of a function or a handler.
    Entry,
    /// Before a statement, or the brace that ends a function.
    Statement,
    /// The same, for the first statement of a loop's body.
    Pass,
    /// Before a loop's condition is tested again.
    Turn,
    /// After a call of one of the script's functions.
    Return,
}

impl Module {
    pub fn probe_at(&self, site: SiteId) -> Option<Probe> {
        self.probes.as_ref()?.sites.get(site.index())?.probe
    }

    /// The variables that code at a site can name, oldest first. A later one may hide an earlier.
    pub fn locals_at(&self, site: SiteId) -> impl Iterator<Item = (&str, Register, Type)> {
        let function = self[site].function;
        self.probes.iter().flat_map(move |probes| {
            let offset = probes.sites[site.index()].offset;
            let locals = probes.locals[function.index()].iter().zip(&self[function].local_names);
            let visible =
                (0..).zip(locals).filter(move |(_, (local, _))| local.scope.contains(&offset));
            visible.map(|(register, (local, name))| (name.as_str(), Register(register), local.ty))
        })
    }
}
