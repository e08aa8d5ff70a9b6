//! Places the visits that coverage counts, and that a debugger or a profiler stops at.

use super::Lowering;
use crate::Span;
use crate::check::ProcedureFacts;
use crate::ir::probes::Local;
use crate::ir::{Module, Probe, Routine};

/// Its parameters can be named everywhere, and its other variables nowhere until they are declared.
pub(super) fn add_function(module: &mut Module, facts: &ProcedureFacts, parameters: usize) {
    let Some(probes) = &mut module.probes else { return };
    let scope = |index| 0..if index < parameters { u32::MAX } else { 0 };
    let locals = facts.locals.iter().enumerate();
    probes.locals.push(locals.map(|(index, &ty)| Local { ty, scope: scope(index) }).collect());
}

impl Lowering<'_, '_> {
    /// A probe that coverage counts too.
    pub(super) fn visit(&mut self, probe: Probe, span: Span) {
        if self.options.counts_visits && !self.options.has_probes {
            self.perform(Routine::Visit, Vec::new(), span);
        }
        self.probe(probe, span);
    }

    pub(super) fn probe(&mut self, probe: Probe, span: Span) {
        let site = self.module.sites.len();
        if self.options.has_probes {
            self.perform(Routine::Visit, Vec::new(), span);
        }
        self.module.probes.iter_mut().for_each(|probes| probes.sites[site].probe = Some(probe));
    }

    /// Marks the first statement of a loop's body, whose sites start at `first_site`.
    pub(super) fn mark_pass(&mut self, first_site: usize) {
        let sites =
            self.module.probes.iter_mut().flat_map(|probes| &mut probes.sites[first_site..]);
        sites.filter_map(|site| site.probe.as_mut()).take(1).for_each(|probe| *probe = Probe::Pass);
    }

    /// A local can be named from the end of its declaration.
    pub(super) fn open_scope(&mut self, local: u32, declaration: Span) {
        if let Some(locals) = self.module.probes.as_mut().and_then(|it| it.locals.last_mut()) {
            locals[local as usize].scope = declaration.end..self.scope_end;
        }
    }
}
