//! The expectations that look at one window, and what each has matched.

use std::sync::Arc;

use indexmap::IndexSet;

use super::filter_index::FilterIndex;
use crate::language::filter::{Filter, LazyFields, Seen};

/// An expectation starts to look only once those before it that want a happening have had theirs.
#[derive(Clone, Default)]
pub struct Watches {
    /// In the scene's order.
    list: Vec<Watch>,
    /// The index of the one whose line is being played.
    current: usize,
    /// How many have started to look.
    started: usize,
    /// The different filters of the `expect no` lines.
    forbidden: Vec<Filter>,
    index: FilterIndex,
    /// For each of `forbidden`, the watches that have started to look for it.
    looking: Vec<Vec<usize>>,
}

#[derive(Clone)]
struct Watch {
    aim: Aim,
    found: Option<Arc<Seen>>,
}

#[derive(Clone)]
enum Aim {
    Wanted(Filter),
    /// An index into [`Watches::forbidden`].
    Forbidden(usize),
}

impl Watches {
    /// Each filter comes with whether its happening is wanted.
    pub fn new<'a>(expectations: impl Iterator<Item = (&'a Filter, bool)>) -> Self {
        let mut forbidden = IndexSet::new();
        let list = expectations.map(|(filter, wanted)| {
            let aim = if wanted {
                Aim::Wanted(filter.clone())
            } else {
                Aim::Forbidden(forbidden.insert_full(filter).0)
            };
            Watch { aim, found: None }
        });
        let list = list.collect();
        let forbidden = Vec::from_iter(forbidden.into_iter().cloned());
        let mut watches = Self {
            list,
            current: 0,
            started: 0,
            index: FilterIndex::new(&forbidden),
            looking: vec![Vec::new(); forbidden.len()],
            forbidden,
        };
        watches.start_up_to_next_wanted();
        watches
    }

    pub fn is_over(&self) -> bool {
        self.current == self.list.len()
    }

    /// Whether no further happening could change anything.
    pub fn has_found_all(&self) -> bool {
        self.forbidden.is_empty() && self.list.last().is_none_or(|watch| watch.found.is_some())
    }

    pub fn current_has_match(&self) -> bool {
        self.list.get(self.current).is_some_and(|watch| watch.found.is_some())
    }

    /// Ends the current watch. It gives what that has matched, and whether it was wanted.
    pub fn end_current(&mut self) -> Option<(Arc<Seen>, bool)> {
        let watch = self.list.get_mut(self.current)?;
        self.current += 1;
        Some((watch.found.take()?, matches!(watch.aim, Aim::Wanted(_))))
    }

    pub fn offer(&mut self, seen: &Arc<Seen>, fields: &LazyFields) {
        if self.is_over() {
            return;
        }
        for filter in self.index.candidates(&seen.happening) {
            if !self.looking[filter].is_empty() && self.forbidden[filter].matches(seen, fields) {
                // The scene fails at the first of these lines, so the later ones are never reached.
                let lines = self.looking[filter].drain(..);
                if let Some(first) = lines.filter(|&watch| watch >= self.current).min() {
                    self.list[first].found = Some(seen.clone());
                }
            }
        }
        if let Watch { aim: Aim::Wanted(filter), found: found @ None } =
            &mut self.list[self.started - 1]
            && self.started > self.current
            && filter.matches(seen, fields)
        {
            *found = Some(seen.clone());
            self.start_up_to_next_wanted();
        }
    }

    fn start_up_to_next_wanted(&mut self) {
        while let Some(watch) = self.list.get(self.started) {
            self.started += 1;
            let Aim::Forbidden(filter) = watch.aim else { break };
            self.looking[filter].push(self.started - 1);
        }
    }
}
