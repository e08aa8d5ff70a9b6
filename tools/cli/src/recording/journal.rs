//! What a report page shows of a run, in bounded memory however long that is.

use std::collections::BTreeMap;
use std::io;

use lslvm_scene::{Observer, Regions, Scripts};
use lslvm_world::{Happening, HappeningKind, WorldTime};

const MAX_ENTRIES: usize = 2000;
const MAX_SCRIPTS: usize = 100;
/// When a script has more samples than this, every other one goes, and they are taken half as often.
const MAX_SAMPLES: usize = 600;

#[derive(Default)]
pub struct Journal {
    pub entries: Vec<Entry>,
    /// How many entries there was no room for. A fault may take twice the room.
    pub left_out: u64,
    /// Each script's samples, by its serial number.
    pub memory: BTreeMap<u64, Vec<Sample>>,
    /// Whether a script has started an animation.
    pub has_motion: bool,
    /// The seconds between samples, and when the next is due.
    interval: f64,
    next_sample: f64,
}

pub enum Entry {
    Action { seconds: f64, text: String },
    Happening(Happening),
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub seconds: f64,
    pub used: u64,
    pub peak: u64,
    pub limit: u32,
}

impl Journal {
    fn add(&mut self, entry: Entry) {
        let kind = match &entry {
            Entry::Happening(happening) => Some(&happening.kind),
            Entry::Action { .. } => None,
        };
        self.has_motion |= kind.is_some_and(|kind| kind.name().ends_with("animation_start"));
        let room = if matches!(kind, Some(HappeningKind::Fault(_))) { 2 } else { 1 } * MAX_ENTRIES;
        if self.entries.len() < room { self.entries.push(entry) } else { self.left_out += 1 }
    }

    /// Notes each script's memory as it is now.
    pub fn sample(&mut self, regions: &Regions) {
        let seconds = regions.now().seconds();
        for (serial, usage) in regions.memory_usages() {
            if self.memory.len() < MAX_SCRIPTS || self.memory.contains_key(&serial) {
                let used = usage.code + usage.stack + usage.heap;
                self.memory.entry(serial).or_default().push(Sample {
                    seconds,
                    used,
                    peak: usage.peak,
                    limit: usage.limit,
                });
            }
        }
        if self.memory.values().any(|samples| samples.len() > MAX_SAMPLES) {
            self.memory.values_mut().for_each(|it| *it = it.iter().step_by(2).copied().collect());
            self.interval = 2.0 * seconds / MAX_SAMPLES as f64;
        }
        self.next_sample = seconds + self.interval;
    }
}

impl Observer for Journal {
    fn happening(&mut self, happening: &Happening, _: Option<&str>, _: &Scripts) -> io::Result<()> {
        self.add(Entry::Happening(happening.clone()));
        Ok(())
    }

    fn action(&mut self, now: WorldTime, _: u32, text: &str) -> io::Result<()> {
        self.add(Entry::Action { seconds: now.seconds(), text: text.into() });
        Ok(())
    }

    fn watches_every_frame(&self) -> bool {
        true
    }

    fn at_rest(&mut self, regions: &mut Regions, next: WorldTime) {
        let is_frame_over = next > regions.now();
        if is_frame_over && regions.now().seconds() >= self.next_sample {
            self.sample(regions);
        }
    }
}
