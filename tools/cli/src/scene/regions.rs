//! A scene's regions, which keep one time. Each line is about one of them, the one *in focus*.

use std::ops::{ControlFlow, Deref, DerefMut};

use lslvm_vm::MemoryUsage;
use lslvm_world::{AvatarId, Ending, MemoryReport, PrimId, Refusal, Region, WorldTime};

const MAX_REGIONS: usize = 256;

/// It dereferences to the region in focus, but its own methods are about them all.
pub struct Regions {
    /// Never empty.
    pub all: Vec<Region>,
    pub focus: usize,
}

impl Regions {
    pub fn new(all: Vec<Region>) -> Self {
        Self { all, focus: 0 }
    }

    pub fn first_mut(&mut self) -> &mut Region {
        &mut self.all[0]
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|region| region.name() == name)
    }

    pub fn find_or_make(&mut self, name: &str) -> Result<usize, Refusal> {
        if self.find(name).is_none() && self.all.len() < MAX_REGIONS {
            self.all.push(self.all[0].neighbour(name, self.all.len() as u16));
        }
        self.find(name).ok_or_else(|| Refusal(format!("a scene has {MAX_REGIONS} regions at most")))
    }

    /// With the region that it is in.
    pub fn object(&self, name: &str) -> Option<(usize, PrimId)> {
        self.all
            .iter()
            .enumerate()
            .find_map(|(index, region)| Some((index, *region.names.get(name)?)))
    }

    pub fn avatar(&self, name: &str) -> Option<(usize, AvatarId)> {
        let resident =
            |region: &Region| region.residents().find(|&(label, _)| label == name).map(|it| it.1);
        self.all.iter().enumerate().find_map(|(index, region)| Some((index, resident(region)?)))
    }

    pub fn next_time(&self) -> Option<WorldTime> {
        self.all.iter().filter_map(Region::next_time).min()
    }

    /// Does the next task of whichever has the earliest.
    pub fn step(&mut self, deadline: WorldTime) -> ControlFlow<Ending> {
        if let [only] = &mut self.all[..] {
            return only.step(deadline);
        }
        let Some(time) = self.next_time() else { return ControlFlow::Break(Ending::Quiet) };
        self.skip_to(deadline);
        self.all
            .iter_mut()
            .find(|it| it.next_time() == Some(time))
            .expect("one has that time")
            .step(deadline)
    }

    pub fn skip_to(&mut self, time: WorldTime) {
        let time = self.next_time().map_or(time, |next| next.min(time));
        self.all.iter_mut().for_each(|region| region.skip_to(time));
    }

    pub fn memory_reports(&self) -> impl Iterator<Item = MemoryReport> {
        self.all.iter().flat_map(Region::memory_reports)
    }

    pub fn memory_usages(&self) -> impl Iterator<Item = (u64, MemoryUsage)> {
        self.all.iter().flat_map(Region::memory_usages)
    }
}

impl Deref for Regions {
    type Target = Region;

    fn deref(&self) -> &Region {
        &self.all[self.focus]
    }
}

impl DerefMut for Regions {
    fn deref_mut(&mut self) -> &mut Region {
        &mut self.all[self.focus]
    }
}
