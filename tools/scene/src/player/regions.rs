//! A scene's regions, which keep one time. Each line is about one of them, the one *in focus*.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use lslvm_vm::MemoryUsage;
use lslvm_world::{AvatarId, Ending, MemoryReport, Moment, PrimId, Refusal, Region, WorldTime};

const MAX_REGIONS: usize = 256;

/// Whether regions go on by [`Region::step`] or by [`Region::stride`].
#[derive(Clone, Copy)]
pub(crate) enum Progress {
    Steps,
    Strides,
}

pub struct Regions {
    /// Never empty.
    pub(crate) all: Vec<Region>,
    /// The index of the region that the current line is about.
    pub(crate) focus: usize,
    /// Each script's highest use of memory in the tests that have been played in copies of these.
    from_tests: BTreeMap<(u64, Arc<str>, Arc<str>), MemoryReport>,
}

impl Regions {
    pub(crate) fn new(all: Vec<Region>) -> Self {
        Self { all, focus: 0, from_tests: BTreeMap::new() }
    }

    pub fn now(&self) -> WorldTime {
        self.focused().now()
    }

    pub(crate) fn focused(&self) -> &Region {
        &self.all[self.focus]
    }

    pub(crate) fn focused_mut(&mut self) -> &mut Region {
        &mut self.all[self.focus]
    }

    /// The region in focus, as a debugger sees it.
    pub fn moment(&self) -> impl Moment {
        self.focused().moment()
    }

    pub fn first_mut(&mut self) -> &mut Region {
        &mut self.all[0]
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|region| region.name() == name)
    }

    pub(crate) fn find_or_make(&mut self, name: &str) -> Result<usize, Refusal> {
        if self.find(name).is_none() && self.all.len() < MAX_REGIONS {
            self.all.push(self.all[0].neighbour(name, self.all.len() as u16));
        }
        self.find(name).ok_or_else(|| Refusal(format!("a scene has {MAX_REGIONS} regions at most")))
    }

    /// The index of the named object's region, and its root prim.
    pub(crate) fn object(&self, name: &str) -> Option<(usize, PrimId)> {
        self.all
            .iter()
            .enumerate()
            .find_map(|(index, region)| Some((index, *region.names.get(name)?)))
    }

    /// The index of the named avatar's region, and its id there.
    pub(crate) fn avatar(&self, name: &str) -> Option<(usize, AvatarId)> {
        let resident = |region: &Region| region.residents_labelled(name).next();
        self.all.iter().enumerate().find_map(|(index, region)| Some((index, resident(region)?)))
    }

    pub fn next_time(&self) -> Option<WorldTime> {
        self.all.iter().filter_map(Region::next_time).min()
    }

    /// Does the next task of the region whose task is due first.
    pub(crate) fn step(&mut self, deadline: WorldTime, progress: Progress) -> ControlFlow<Ending> {
        let advance = match progress {
            Progress::Steps => Region::step,
            Progress::Strides => Region::stride,
        };
        if let [only] = &mut self.all[..] {
            return advance(only, deadline);
        }
        let Some(time) = self.next_time() else { return ControlFlow::Break(Ending::Quiet) };
        self.skip_to(deadline);
        let first =
            self.all.iter().position(|it| it.next_time() == Some(time)).expect("one has that time");
        // A stride must end before any other region has something to do.
        let others = self.all[..first].iter().chain(&self.all[first + 1..]);
        let next_elsewhere = others.filter_map(Region::next_time).min();
        let limit = next_elsewhere
            .map_or(deadline, |next| next.since(WorldTime::FRAME).max(time).min(deadline));
        let flow = advance(&mut self.all[first], limit);
        let now = self.all[first].now();
        self.all.iter_mut().for_each(|region| region.skip_to(now));
        flow
    }

    pub(crate) fn skip_to(&mut self, time: WorldTime) {
        let time = self.next_time().map_or(time, |next| next.min(time));
        self.all.iter_mut().for_each(|region| region.skip_to(time));
    }

    /// A script's report is a test's, if it has used more there.
    pub fn memory_reports(&self) -> impl Iterator<Item = MemoryReport> {
        let mut from_tests = self.from_tests.clone();
        let own = self.all.iter().flat_map(Region::memory_reports).map(|report| {
            let higher = from_tests.remove(&identity(&report));
            higher.filter(|tested| tested.usage.peak > report.usage.peak).unwrap_or(report)
        });
        Vec::from_iter(own).into_iter().chain(from_tests.into_values())
    }

    pub(crate) fn keep_reports_of(&mut self, test: &Self) {
        for report in test.memory_reports() {
            let known = self.from_tests.get(&identity(&report));
            if known.is_none_or(|known| known.usage.peak < report.usage.peak) {
                self.from_tests.insert(identity(&report), report);
            }
        }
    }

    pub fn memory_usages(&self) -> impl Iterator<Item = (u64, MemoryUsage)> {
        self.all.iter().flat_map(Region::memory_usages)
    }
}

/// Two tests may give one serial number to different scripts.
fn identity(report: &MemoryReport) -> (u64, Arc<str>, Arc<str>) {
    (report.serial, report.origin.object.clone(), report.origin.script.clone())
}
