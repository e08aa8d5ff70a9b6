//! The probes that stand for each line of a program.

use std::collections::BTreeMap;
use std::path::Path;

use lslvm_compiler::Line;
use lslvm_compiler::ir::{FunctionId, Module, Probe, SiteId};

use crate::overlay::identity;

/// A breakpoint on a line with no code moves down by so many lines at most.
const FURTHEST_MOVE: u32 = 10;

pub struct Lines {
    /// Its first statement in each function, or else the function's entry, and each turn of a loop.
    probes: BTreeMap<Line, Vec<SiteId>>,
    /// By site: whether a step ends there.
    ends_step: Vec<bool>,
}

impl Lines {
    pub fn of(module: &Module) -> Self {
        let mut firsts: BTreeMap<(Line, FunctionId), (Probe, SiteId)> = BTreeMap::new();
        let mut chosen = Vec::new();
        // Sites are numbered in the order of the source.
        for (id, site) in (0..).map(SiteId).zip(&module.sites) {
            let key = (site.position.whole_line(), site.function);
            match (module.probe_at(id), firsts.get(&key)) {
                (Some(Probe::Turn), _) => chosen.push((Probe::Turn, id)),
                (
                    Some(probe @ (Probe::Entry | Probe::Statement)),
                    None | Some((Probe::Entry, _)),
                ) => {
                    firsts.insert(key, (probe, id));
                }
                _ => {}
            }
        }
        let mut lines =
            Self { probes: BTreeMap::new(), ends_step: vec![false; module.sites.len()] };
        for (probe, site) in chosen.into_iter().chain(firsts.into_values()) {
            lines.probes.entry(module[site].position.whole_line()).or_default().push(site);
            lines.ends_step[site.index()] = probe != Probe::Entry;
        }
        lines
    }

    pub fn ends_step(&self, site: SiteId) -> bool {
        self.ends_step[site.index()]
    }

    /// The line that a breakpoint lands on, and its probes.
    pub fn find(&self, module: &Module, file: &Path, number: u32) -> Option<(u32, &[SiteId])> {
        let wanted = identity(file);
        let file = module.files.iter().position(|name| identity(name.as_ref()) == wanted)? as u32;
        let lines =
            Line { file, number }..=Line { file, number: number.saturating_add(FURTHEST_MOVE) };
        self.probes.range(lines).next().map(|(line, probes)| (line.number, &probes[..]))
    }
}
