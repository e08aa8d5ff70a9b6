//! What a run has made happen, in a form that can be compared with another run's.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;

use lslvm_scene::{Observer, Scripts};
use lslvm_world::{Happening, HappeningKind};

use crate::output::{problems, text};

/// A difference that comes after so many happenings is noticed, but not shown.
const KEPT_LINES: usize = 100_000;

#[derive(Default)]
pub struct Transcript {
    /// Of everything that has happened, but not of when.
    hasher: DefaultHasher,
    /// Each happening in words, after the hash so far. Timed runs keep none.
    lines: Option<Vec<(u64, String)>>,
    /// The first fault, ready to show.
    pub fault: Option<String>,
}

impl Transcript {
    pub fn with_lines() -> Self {
        Self { lines: Some(Vec::new()), ..Self::default() }
    }

    pub fn hash(&self) -> u64 {
        self.hasher.finish()
    }

    /// What each run has at the first place where they differ; `None` for one that has ended there.
    pub fn first_difference<'a>(&'a self, other: &'a Self) -> Option<[Option<&'a str>; 2]> {
        let (ours, theirs) = (self.lines.as_ref()?, other.lines.as_ref()?);
        let place = ours.iter().zip(theirs).take_while(|(a, b)| a.0 == b.0).count();
        let lines = [ours, theirs].map(|lines| lines.get(place).map(|(_, line)| line.as_str()));
        Some(lines).filter(|lines| lines != &[None, None])
    }
}

impl Observer for Transcript {
    fn happening(
        &mut self,
        happening: &Happening,
        _region: Option<&str>,
        scripts: &Scripts,
    ) -> io::Result<()> {
        let Happening { origin, kind, .. } = happening;
        (&origin.object, &origin.script).hash(&mut self.hasher);
        if let HappeningKind::Fault(fault) = kind {
            // A collision's figures belong to the profile, and this text leaves them out.
            fault.to_string().hash(&mut self.hasher);
            self.fault
                .get_or_insert_with(|| problems::fault(scripts.sources(), &origin.script, fault));
        } else {
            format!("{kind:?}").hash(&mut self.hasher);
        }
        if let Some(lines) = self.lines.as_mut().filter(|lines| lines.len() < KEPT_LINES) {
            lines.push((self.hasher.finish(), text::happening(happening).to_string()));
        }
        Ok(())
    }
}
