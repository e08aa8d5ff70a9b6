//! All that a run has made: its regions, the names that the scene gave, and what has been seen.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use lslvm_animation::ClipId;
use lslvm_engine::Backend;
use lslvm_world::{Happening, HappeningKind, Region, Settings, SharedWatcher, WorldTime};

use super::replies::Reply;
use super::transcript::Blessing;
use super::watcher::Watcher;
use crate::language::Needs;
use crate::objects::Loaded;
use crate::{BuildSettings, Error, KnownNames, Project, Regions, Scripts, Warning, WorldSettings};

/// A test fails with this many of its unexpected errors at most.
const REPORTED_ERRORS: usize = 10;
const KEPT_WARNINGS: usize = 1000;

pub struct World {
    pub regions: Regions,
    pub settings: WorldSettings,
    /// Set this to pace the world by the wall's clock. It is the moment that stands for the epoch.
    pub paced_from: Option<Instant>,
    /// Set this before any script is built, to give them probes and have them watched.
    pub script_watcher: Option<SharedWatcher>,
    /// The transcripts that its lines have written or confirmed, if the settings bless them.
    pub blessings: Vec<Blessing>,
    pub(crate) project: Project,
    pub(super) loaded: Loaded,
    pub(super) loading_time: Duration,
    /// Where the world's clock stood at the start: later than zero if it was saved.
    pub(super) epoch: WorldTime,
    /// The names and variables that lines have given, oldest first.
    pub(super) names: KnownNames,
    pub(super) needs: Needs,
    pub(super) replies: Vec<Arc<Reply>>,
    /// The clips of each object that an `object` line has loaded, by its region's number and its name.
    pub(super) packages: HashMap<(u16, String), Vec<ClipId>>,
    pub(super) watcher: Watcher,
    /// When the scripts will have had their time to take in the last action or new object.
    pub(super) settled_at: WorldTime,
    /// Whether the last action was a message, which another may follow in the same frame.
    pub(super) sent_message: bool,
    pub(super) warnings: Vec<Warning>,
    /// Whether a test has had objects in its copy of the world.
    pub(super) has_tested: bool,
    /// These two fail a strict run.
    pub(super) bad_clips: Vec<(String, lslvm_animation::Error)>,
    pub(super) unsimulated: BTreeSet<&'static str>,
}

impl World {
    /// One empty region.
    pub fn new(project: &Project, settings: WorldSettings) -> Self {
        let region = Region::new(Settings { seed: settings.seed, shuffle: settings.shuffle });
        Self {
            regions: Regions::new(vec![region]),
            settings,
            paced_from: None,
            script_watcher: None,
            // A program counts its lines' visits, so it must not be shared with another world.
            project: Project { pipeline: project.pipeline.fresh(), ..project.clone() },
            blessings: Vec::new(),
            loaded: Loaded::default(),
            loading_time: Duration::ZERO,
            epoch: WorldTime::ZERO,
            names: KnownNames::default(),
            needs: Needs { traces: settings.traces, ..Needs::default() },
            replies: Vec::new(),
            packages: HashMap::new(),
            watcher: Watcher::default(),
            settled_at: WorldTime::ZERO,
            sent_message: false,
            warnings: Vec::new(),
            has_tested: false,
            bad_clips: Vec::new(),
            unsimulated: BTreeSet::new(),
        }
    }

    /// Makes it ready for any line, at a cost in speed and memory. It is for a prompt, where the
    /// lines are not known ahead.
    pub fn expect_any_line(&mut self) {
        self.needs = Needs::ALL;
        self.watcher.keep_all(true);
    }

    /// The same, but a line can look back only a little, so that copies of the world stay small.
    pub fn expect_any_action(&mut self) {
        self.needs = Needs { history: false, ..Needs::ALL };
    }

    /// The same world, but for its regions. No expectation is in progress there.
    pub(super) fn with_regions(&self, regions: Regions) -> Self {
        let mut watcher = self.watcher.clone();
        watcher.abandon();
        Self {
            regions,
            watcher,
            script_watcher: self.script_watcher.clone(),
            project: self.project.clone(),
            blessings: self.blessings.clone(),
            loaded: self.loaded.clone(),
            names: self.names.clone(),
            replies: self.replies.clone(),
            warnings: self.warnings.clone(),
            packages: self.packages.clone(),
            bad_clips: self.bad_clips.clone(),
            unsimulated: self.unsimulated.clone(),
            paced_from: None,
            ..*self
        }
    }

    /// Takes over what a test has found in a copy of this world, for the reports and the verdict.
    pub(super) fn absorb(&mut self, test: Self) {
        test.watcher.unexpected_errors().for_each(|error| self.watcher.note_error(error));
        self.regions.keep_reports_of(&test.regions);
        self.has_tested |= test.has_begun();
        self.loaded.scripts = test.loaded.scripts;
        self.loading_time = test.loading_time;
        (self.bad_clips, self.unsimulated) = (test.bad_clips, test.unsimulated);
    }

    pub fn now(&self) -> WorldTime {
        self.regions.now()
    }

    /// Where the clock stood at the start: later than zero if the world was saved.
    pub fn epoch(&self) -> WorldTime {
        self.epoch
    }

    pub fn scripts(&self) -> &Scripts {
        &self.loaded.scripts
    }

    /// The real time that has gone on reading objects and compiling their scripts.
    pub fn loading_time(&self) -> Duration {
        self.loading_time
    }

    /// Whether any object has come in, so that there is something to report on.
    pub fn has_begun(&self) -> bool {
        self.has_tested || !self.names.objects.is_empty()
    }

    /// Whether the time limit has been reached.
    pub fn is_out_of_time(&self) -> bool {
        self.now() >= self.end()
    }

    /// The first warnings that its players have given.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn keep_warning(&mut self, warning: Warning) {
        self.warnings.extend(Some(warning).filter(|_| self.warnings.len() < KEPT_WARNINGS));
    }

    /// The first faults and script errors, without repeats.
    pub fn errors(&self) -> impl Iterator<Item = &Happening> {
        self.watcher.errors()
    }

    /// Whether a script has had a fault that no line has expected.
    pub fn has_faulted(&self) -> bool {
        self.watcher.unexpected_errors().any(|error| matches!(error.kind, HappeningKind::Fault(_)))
    }

    /// Fails for the faults and script errors that no line has expected, for [`Self::breaches`], and as
    /// [`Self::strict_verdict`] does.
    pub fn test_verdict(&self) -> Result<(), Error> {
        let unexpected = self.watcher.unexpected_errors().take(REPORTED_ERRORS).map(|error| {
            let sources = self.scripts().sources().to_vec();
            Error::Unexpected { happening: Box::new(error.clone()), sources }
        });
        Error::if_any(self.breaches().chain(unexpected).chain(self.strict_verdict().err()))
    }

    /// If the settings are strict, fails for unsimulated functions and for clips that could not be loaded.
    pub fn strict_verdict(&self) -> Result<(), Error> {
        if !self.settings.strict {
            return Ok(());
        }
        let called = Vec::from_iter(self.unsimulated.iter().copied());
        let unsimulated = (!called.is_empty()).then_some(Error::Unsimulated(called));
        let bad_clips =
            self.bad_clips.iter().cloned().map(|(file, cause)| Error::BadClip { file, cause });
        Error::if_any(unsimulated.into_iter().chain(bad_clips))
    }

    /// When the time limit is reached.
    pub(super) fn end(&self) -> WorldTime {
        let limit = self.settings.time_limit.map_or(WorldTime::END, WorldTime::from);
        self.epoch.after(limit).min(WorldTime::END)
    }

    pub(super) fn build_settings(&self) -> BuildSettings {
        let has_probes = self.script_watcher.is_some();
        BuildSettings { opens_globals: self.needs.open_globals, has_probes, ..self.settings.build }
    }

    /// The back end for scripts that are restored.
    pub(crate) fn backend(&self) -> Backend {
        self.settings.build.backend()
    }

    /// The region that the current line is about.
    pub(super) fn region(&self) -> &Region {
        self.regions.focused()
    }

    pub(super) fn region_mut(&mut self) -> &mut Region {
        self.regions.focused_mut()
    }
}
