//! The probes that stand for each line of a program.

use std::collections::BTreeMap;
use std::path::Path;

use lslvm_compiler::Line;
use lslvm_compiler::ir::{FunctionId, Module, Probe, SiteId};

use crate::overlay::identity;

/// A breakpoint on a line with no code moves down by so many lines at most.
const FURTHEST_MOVE: u32 = 10;

/// The preprocessor adds this function, at the place of its first use.
const GENERATED: &str = "lazy_list_set";

pub struct Lines {
    /// A line that has code and no probe goes on with a statement from above.
    probes: BTreeMap<Line, Vec<SiteId>>,
    /// By site: its probe, if that stands for its line.
    chosen: Vec<Option<Probe>>,
    entries: BTreeMap<FunctionId, Line>,
}

impl Lines {
    pub fn of(module: &Module) -> Self {
        let mut lines = Self {
            probes: BTreeMap::new(),
            chosen: vec![None; module.sites.len()],
            entries: BTreeMap::new(),
        };
        let mut found: BTreeMap<(Line, FunctionId), Vec<(Probe, SiteId)>> = BTreeMap::new();
        for (id, site) in (0..)
            .map(SiteId)
            .zip(&module.sites)
            .filter(|(_, site)| module[site.function].name != GENERATED)
        {
            let line = site.position.whole_line();
            lines.entries.entry(site.function).or_insert(line);
            found
                .entry((line, site.function))
                .or_default()
                .extend(module.probe_at(id).map(|probe| (probe, id)));
        }
        for ((line, _), probes) in found {
            let sites = lines.probes.entry(line).or_default();
            for (probe, site) in choose(&probes) {
                sites.push(site);
                lines.chosen[site.index()] = Some(probe);
            }
        }
        lines
    }

    pub fn stands_for_its_line(&self, site: SiteId) -> bool {
        self.chosen[site.index()].is_some()
    }

    pub fn ends_step(&self, site: SiteId) -> bool {
        self.chosen[site.index()].is_some_and(|probe| probe != Probe::Entry)
    }

    /// The line that a breakpoint lands on, and its probes.
    pub fn find(&self, module: &Module, file: &Path, number: u32) -> Option<(u32, &[SiteId])> {
        let wanted = identity(file);
        let file = module.files.iter().position(|name| identity(name.as_ref()) == wanted)? as u32;
        let (asked, furthest) =
            (Line { file, number }, Line { file, number: number.saturating_add(FURTHEST_MOVE) });
        let (&next, _) = self.probes.range(asked..=furthest).next()?;
        let (line, probes) = self
            .probes
            .range(Line { file, number: 0 }..=next)
            .rfind(|(_, probes)| !probes.is_empty())?;
        // It never moves into another function, as it would from one that has been dropped.
        let entry = self.entries[&module[probes[0]].function];
        (entry.file != file || entry <= asked).then_some((line.number, probes))
    }
}

/// Of one line's probes: its first statement, or else the function's entry, and one for each turn of a loop.
fn choose(probes: &[(Probe, SiteId)]) -> impl Iterator<Item = (Probe, SiteId)> {
    let first_of =
        |kinds: &[Probe]| probes.iter().copied().find(|(probe, _)| kinds.contains(probe));
    let first = first_of(&[Probe::Statement, Probe::Pass]).or(first_of(&[Probe::Entry]));
    let is_whole_loop = first_of(&[Probe::Pass]).and(first_of(&[Probe::Turn])).is_some();
    let each_turn = if is_whole_loop { Probe::Pass } else { Probe::Turn };
    probes.iter().copied().filter(move |&it| Some(it) == first || it.0 == each_turn)
}
