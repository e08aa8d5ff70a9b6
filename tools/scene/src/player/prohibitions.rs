//! The `expect never` lines, which look at every happening.

use std::sync::Arc;

use super::filter_index::FilterIndex;
use crate::language::filter::{Filter, LazyFields, Seen};
use crate::language::trail::Trail;

#[derive(Clone, Default)]
pub struct Prohibitions {
    filters: Vec<Filter>,
    /// For each filter: its line, until it is first broken.
    trails: Vec<Option<Trail>>,
    index: FilterIndex,
    pub breaches: Vec<Breach>,
}

#[derive(Clone)]
pub struct Breach {
    pub filter: Filter,
    pub trail: Trail,
    /// `None` if too much has happened before the line for it to be sure.
    pub seen: Option<Arc<Seen>>,
}

impl Prohibitions {
    pub fn of(lines: impl Iterator<Item = (Filter, Trail)>) -> Self {
        let (filters, trails): (Vec<_>, _) =
            lines.map(|(filter, trail)| (filter, Some(trail))).unzip();
        Self { index: FilterIndex::new(&filters), filters, trails, breaches: Vec::new() }
    }

    pub fn offer(&mut self, seen: &Arc<Seen>, fields: &LazyFields) {
        for index in self.index.candidates(&seen.happening) {
            if self.trails[index].is_some() && self.filters[index].matches(seen, fields) {
                self.breach(index, Some(seen.clone()));
            }
        }
    }

    /// Gives up on the lines about the kinds that `is_unsure` picks.
    pub fn doubt(&mut self, is_unsure: impl Fn(&str) -> bool) {
        for index in 0..self.filters.len() {
            if is_unsure(self.filters[index].kind) {
                self.breach(index, None);
            }
        }
    }

    /// The lines that are not broken.
    pub fn standing(&self) -> impl Iterator<Item = (&Filter, &Trail)> {
        self.filters
            .iter()
            .zip(&self.trails)
            .filter_map(|(filter, trail)| Some((filter, trail.as_ref()?)))
    }

    pub fn is_empty(&self) -> bool {
        self.filters.is_empty()
    }

    fn breach(&mut self, index: usize, seen: Option<Arc<Seen>>) {
        if let Some(trail) = self.trails[index].take() {
            self.breaches.push(Breach { filter: self.filters[index].clone(), trail, seen });
        }
    }
}
