//! Shows a region to whoever watches its scripts.

use lslvm_vm::Halted;

use super::scripts;
use crate::model::happening::{Happening, Origin};
use crate::model::region::RegionState;
use crate::model::time::WorldTime;
use crate::model::watching::Moment;

pub(crate) struct RegionMoment<'a> {
    pub region: &'a RegionState,
    /// The script whose instance is out of the region.
    pub running: Option<Halted<'a>>,
}

impl Moment for RegionMoment<'_> {
    fn now(&self) -> WorldTime {
        self.region.now
    }

    fn scripts(&self) -> Vec<(u64, Origin, Halted<'_>)> {
        let region = self.region;
        let mut all =
            Vec::from_iter(region.population.scripts.iter().filter_map(|(id, script)| {
                let halted = script.instance.as_ref().map(|it| it.halted()).or(self.running)?;
                Some((scripts::report_serial(region, script), region.origin(id), halted))
            }));
        all.sort_by_key(|&(number, ..)| number);
        all
    }

    fn happenings(&self) -> &[Happening] {
        &self.region.happenings
    }
}
