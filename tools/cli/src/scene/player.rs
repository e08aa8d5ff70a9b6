//! Carries out a scene's steps in a region.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::thread;
use std::time::{Duration, Instant};

use lslvm_animation::ClipId;
use lslvm_world::{Ending, Happening, HappeningKind, Refusal, Region, Settings, WorldTime};

use super::step::{Filter, Order, Step};
use super::watcher::Watcher;
use super::{Cast, Entry, Journal, Regions, Scene};
use crate::failure::Failure;
use crate::objects::{Loader, Recipe};
use crate::options::WorldOptions;
use crate::output::{self, Printer, Problem, text};
use crate::picture::Camera;

/// What the scripts get to take in one action before the next, or before a check of their state.
const BEAT: WorldTime = WorldTime::frames(3);

/// A failure shows this many of the things that happened instead.
const SHOWN_HAPPENINGS: usize = 10;
const SHOWN_TEXT_BYTES: usize = 300;

/// Frames a second, for a report page.
const JOURNAL_RATE: u16 = 10;

pub struct Player<'a> {
    pub region: Regions,
    pub loader: Loader<'a>,
    /// Without one, nothing is shown.
    pub printer: Option<Printer<'a>>,
    /// Where the world's clock stood at the start: later than zero if it was saved.
    pub epoch: WorldTime,
    /// When that was, if it is to keep pace with the wall's clock.
    pub started: Option<Instant>,
    pub film: Option<Camera>,
    pub journal: Option<Journal>,
    /// Whether `--for` may cut off no action either.
    pub must_finish: bool,
    /// Whether the world is saved and restored after each line.
    pub reloads: bool,
    /// What there was no printer for.
    pub warnings: Vec<String>,
    /// Their names, oldest first.
    pub(super) avatars: Vec<String>,
    pub(super) objects: Vec<String>,
    /// The clips of each object that an `object` line has loaded, by the region's number.
    pub(super) packages: HashMap<(u16, String), Vec<ClipId>>,
    pub(super) bad_clips: Vec<Failure>,
    pub(super) watcher: Watcher,
    /// The end of the beat that follows the last action or new object.
    pub(super) settled_at: WorldTime,
    /// Whether the last action was a message, which another may follow in the same frame.
    pub(super) sent_message: bool,
    /// `--for`.
    pub(super) end: WorldTime,
    strict: bool,
    unsimulated: BTreeSet<&'static str>,
}

/// Why a step was not completed.
pub(super) enum Stop {
    /// The scripts did not do as the line expects, or needs.
    Unmet(Problem),
    TimeUp,
    Failure(Failure),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Stop::Unmet(Problem::new(refusal))
    }
}

impl<T: Into<Failure>> From<T> for Stop {
    fn from(failure: T) -> Self {
        Stop::Failure(failure.into())
    }
}

impl<'a> Player<'a> {
    pub fn new(options: &WorldOptions, recipe: Recipe<'a>) -> Self {
        Self {
            region: Regions::new(vec![Region::new(Settings {
                seed: options.seed,
                shuffle: options.shuffle,
            })]),
            epoch: WorldTime::ZERO,
            reloads: false,
            loader: Loader::new(recipe),
            printer: None,
            started: None,
            film: None,
            journal: None,
            packages: HashMap::new(),
            bad_clips: Vec::new(),
            must_finish: false,
            warnings: Vec::new(),
            avatars: Vec::new(),
            objects: Vec::new(),
            watcher: Watcher::default(),
            settled_at: WorldTime::ZERO,
            sent_message: false,
            end: options.duration.map_or(WorldTime::END, WorldTime::from),
            strict: options.strict,
            unsimulated: BTreeSet::new(),
        }
    }

    /// Keeps what a report page shows.
    pub fn keep_journal(&mut self) {
        self.journal = Some(Journal::default());
        self.film.get_or_insert(Camera::new(JOURNAL_RATE));
    }

    /// The first faults and script errors, without repeats.
    pub fn errors(&self) -> impl Iterator<Item = &Happening> {
        self.watcher.errors()
    }

    /// Stops at the first step that fails. `--for` may cut a scene short, but not an expectation.
    pub fn play(&mut self, scene: &Scene) -> Result<(), Failure> {
        self.warn(
            scene
                .file
                .as_ref()
                .and_then(|file| file.encoding_report(self.loader.scripts.recipe.dialect)),
        )?;
        if self.objects.is_empty() {
            self.open_window(&scene.steps);
        }
        for (index, step) in scene.steps.iter().enumerate() {
            let Err(stop) = self.perform(step, &scene.steps[index + 1..]) else { continue };
            self.watcher.abandon();
            let is_needed = |step: &&Step| match step.order {
                Order::Watch { .. } | Order::Check { .. } | Order::CheckAnimation { .. } => true,
                Order::Do(_) => self.must_finish,
                Order::Set(_) | Order::Wait(_) => false,
            };
            return Err(match stop {
                Stop::Unmet(problem) => Failure::failed(scene.describe(step, &problem)),
                Stop::TimeUp => {
                    let Some(unmet) = scene.steps[index..].iter().find(is_needed) else {
                        return Ok(());
                    };
                    let problem =
                        Problem::new("the time that `--for` gives ran out before this line");
                    Failure::failed(scene.describe(unmet, &problem))
                }
                Stop::Failure(cause @ Failure::Unreadable { .. }) => {
                    Failure::unusable(scene.describe(step, &Problem::new(cause)))
                }
                Stop::Failure(failure) => failure,
            });
        }
        Ok(())
    }

    /// Runs the world until `deadline`, or until nothing more can happen.
    pub fn run_on(&mut self, deadline: WorldTime) -> Result<Ending, Failure> {
        let deadline = deadline.min(self.end).max(self.region.now());
        loop {
            if let ControlFlow::Break(ending) = self.step(deadline)? {
                return Ok(ending);
            }
        }
    }

    /// Likewise, but the clock gets there even if nothing happens.
    pub fn catch_up(&mut self, time: WorldTime) -> Result<(), Failure> {
        self.run_on(time)?;
        self.approach(time.min(self.end))?;
        self.region.skip_to(time.min(self.end));
        Ok(())
    }

    /// Whether there is anything in the region to report on.
    pub fn has_begun(&self) -> bool {
        !self.objects.is_empty()
    }

    /// Whether `--for` has been reached.
    pub fn is_out_of_time(&self) -> bool {
        self.region.now() >= self.end
    }

    /// Fails for a fault that no line has expected, and in a test for such a script error too.
    pub fn verdict(&self, is_test: bool) -> Result<(), Failure> {
        let describe = |error: &Happening| match &error.kind {
            HappeningKind::Fault(fault) => {
                output::fault(&self.loader.scripts.files, &error.origin.script, fault)
            }
            other => {
                let help = format!(
                    "if it is meant to, write `expect script_error {:?}`",
                    other.main_text()
                );
                Problem::new(line_of(error)).help(Some(help)).to_string()
            }
        };
        let errors = self.watcher.unexpected_errors();
        let mut failures: Vec<_> = if is_test {
            errors.take(SHOWN_HAPPENINGS).map(|error| Failure::failed(describe(error))).collect()
        } else {
            errors
                .filter(|it| matches!(it.kind, HappeningKind::Fault(_)))
                .map(|_| Failure::SCRIPT)
                .collect()
        };
        if self.strict && !self.unsimulated.is_empty() {
            failures.push(Failure::unsimulated(self.unsimulated.iter().copied()));
        }
        let bad_clips = self.bad_clips.iter().filter(|_| self.strict);
        failures.extend(bad_clips.map(|failure| Failure::unusable(failure.describe())));
        failures.into_iter().reduce(Failure::and).map_or(Ok(()), Err)
    }

    /// The names that a line could use now.
    pub fn cast(&self) -> Cast {
        let quoted = |name: String| if name.contains(' ') { format!("{name:?}") } else { name };
        let avatars = self.avatars.iter().filter_map(|name| self.region.avatar(name));
        let buttons =
            avatars.flat_map(|(region, avatar)| self.region.all[region][avatar].buttons());
        let scripts = self.region.all.iter().flat_map(|region| {
            region.names.iter().flat_map(move |(object, &prim)| {
                region.instances(prim).map(move |(script, _)| quoted(format!("{object}.{script}")))
            })
        });
        Cast {
            avatars: self.avatars.iter().cloned().collect(),
            objects: self.objects.iter().cloned().collect(),
            buttons: buttons.map(str::to_owned).collect(),
            scripts: scripts.collect(),
        }
    }

    /// Lets `time` pass, or less if `done` comes true first. Gives whether it did.
    pub(super) fn wait(
        &mut self,
        time: WorldTime,
        done: impl Fn(&Self) -> bool,
    ) -> Result<bool, Stop> {
        let wanted = self.region.now().after(time).next_frame();
        let deadline = wanted.min(self.end);
        while !done(self) {
            if self.step(deadline)?.is_break() {
                self.approach(deadline)?;
                self.region.skip_to(deadline);
                return if wanted > self.end.next_frame() { Err(Stop::TimeUp) } else { Ok(false) };
            }
        }
        Ok(true)
    }

    /// Lets the scripts take in the last action.
    pub(super) fn settle(&mut self) -> Result<(), Stop> {
        let now = self.region.now();
        if self.settled_at > now {
            self.wait(self.settled_at.since(now), |_| false)?;
        }
        Ok(())
    }

    pub(super) fn unsettle(&mut self) {
        self.settled_at = self.region.now().after(BEAT);
    }

    pub(super) fn open_window(&mut self, coming: &[Step]) {
        let until_action = coming.iter().take_while(|step| !matches!(step.order, Order::Do(_)));
        self.watcher.open(until_action.filter_map(|step| match &step.order {
            Order::Watch { filter, wanted, .. } => Some((filter, *wanted)),
            _ => None,
        }));
    }

    pub(super) fn warn(
        &mut self,
        warnings: impl IntoIterator<Item = String>,
    ) -> Result<(), Failure> {
        let Some(printer) = &mut self.printer else {
            self.warnings.extend(warnings);
            return Ok(());
        };
        Ok(warnings.into_iter().try_for_each(|warning| printer.warn(&warning))?)
    }

    /// Adds what has happened in the window to the account of a failure. If there is much, those
    /// of `kind` come first.
    pub(super) fn unmet(&self, problem: Problem, kind: &str) -> Stop {
        let mut shown: Vec<_> = self.watcher.window().rev().collect();
        let more = shown.len().saturating_sub(SHOWN_HAPPENINGS);
        shown.sort_by_key(|(_, happening)| happening.kind.name() != kind);
        shown.truncate(SHOWN_HAPPENINGS);
        shown.sort_by_key(|(number, _)| number);
        let lines: String =
            shown.iter().map(|(_, happening)| format!("\n{}", line_of(happening))).collect();
        Stop::Unmet(problem.note(match (lines.is_empty(), more) {
            (true, _) => "nothing has happened since the last action or match".to_owned(),
            (false, 0) => format!("since the last action or match, this happened:{lines}"),
            (false, _) => {
                format!("since the last action or match, this happened, and more:{lines}")
            }
        }))
    }

    fn perform(&mut self, step: &Step, coming: &[Step]) -> Result<(), Stop> {
        let subject = step.order.subject();
        let place = subject.and_then(|it| {
            self.region.object(it).map(|it| it.0).or(self.region.avatar(it).map(|it| it.0))
        });
        self.region.focus = place.unwrap_or(0);
        match &step.order {
            Order::Set(setup) => self.set_up(setup),
            Order::Do(action) => self.act(step, action, coming),
            Order::Wait(time) => self.wait((*time).into(), |_| false).map(drop),
            Order::Watch { filter, wanted, time } => self.watch(filter, *wanted, *time),
            Order::Check { condition, time } => self.check(condition, *time),
            Order::CheckAnimation { condition, time } => self.check_animation(condition, *time),
        }?;
        Ok(if self.reloads { self.reload() } else { Ok(()) }?)
    }

    fn watch(&mut self, filter: &Filter, wanted: bool, time: Duration) -> Result<(), Stop> {
        self.watcher.begin(filter, wanted);
        if !wanted {
            self.settle()?;
        }
        self.wait(time.into(), |player| player.watcher.has_match())?;
        let Filter { kind, pattern, .. } = filter;
        match (self.watcher.end(), wanted) {
            (Some(_), true) => Ok(()),
            (None, false) => self.require_origin(filter).map_err(Stop::Unmet),
            (Some(found), false) => {
                let problem =
                    Problem::new(format_args!("expected no {kind} {pattern}, but one came"));
                Err(Stop::Unmet(problem.note(line_of(&found))))
            }
            (None, true) => {
                let time = humantime::format_duration(time);
                let problem = Problem::new(format_args!(
                    "expected {kind} {pattern} within {time}, but none came"
                ));
                let early = self.watcher.earlier_match(filter).map(|early| {
                    format!(
                        "one came at {:.2}s, before the last action or match",
                        early.time.seconds()
                    )
                });
                Err(self.unmet(problem.help(early), kind))
            }
        }
    }

    /// One task of the region's, with what it makes happen.
    fn step(&mut self, deadline: WorldTime) -> Result<ControlFlow<Ending>, Failure> {
        if let Some(next) = self.region.next_time() {
            self.approach(next.min(deadline))?;
        }
        let flow = self.region.step(deadline);
        let is_alone = self.region.all.len() == 1;
        for region in &mut self.region.all {
            let name = (!is_alone).then(|| region.name().to_owned());
            for happening in region.happenings() {
                if let HappeningKind::Unsimulated { function } = happening.kind {
                    self.unsimulated.insert(function);
                }
                if let Some(printer) = &mut self.printer {
                    printer.happening(&happening, name.as_deref(), &self.loader.scripts)?;
                }
                self.journal.iter_mut().for_each(|it| it.add(Entry::Happening(happening.clone())));
                self.watcher.observe(happening);
            }
        }
        Ok(flow)
    }

    /// Comes before the region's clock moves on to `time`.
    fn approach(&mut self, time: WorldTime) -> Result<(), Failure> {
        if let Some(started) = self.started {
            let failures = self.region.all.iter_mut().flat_map(Region::publish_clips).collect();
            self.report_bad_clips(failures)?;
            thread::sleep(Duration::from(time.since(self.epoch)).saturating_sub(started.elapsed()));
        }
        if let Some(journal) = self.journal.as_mut().filter(|_| time > self.region.now()) {
            journal.sample_if_due(&self.region);
        }
        if let Some(film) = &mut self.film {
            film.record(self.region.first_mut(), time.seconds());
        }
        Ok(())
    }
}

/// A happening in a failure's account, under the kind that an expectation would name.
fn line_of(happening: &Happening) -> String {
    let Happening { time, origin, kind } = happening;
    let whole = kind.main_text();
    let text = &whole[..whole.floor_char_boundary(SHOWN_TEXT_BYTES)];
    let cut = if text.len() < whole.len() { "..." } else { "" };
    let to = kind.recipient().map_or(String::new(), |to| format!(" to {to}"));
    let on = kind.number().map_or(String::new(), |number| format!(" on {number}"));
    let (object, script) = (text::Printable(&origin.object), text::Printable(&origin.script));
    format!("{:.2}s {} {text:?}{cut} from {object}.{script}{to}{on}", time.seconds(), kind.name())
}
