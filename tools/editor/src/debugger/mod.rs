//! Stops scripts at breakpoints and after steps, and hands them to a [`Frontend`].
//!
//! A stop is a call from inside the script's turn, which returns when the user goes on. So the world
//! stands still meanwhile, and no script can tell. Each probe that is passed is one *tick*. Since a run
//! repeats, a tick names a moment, and the [`Timeline`] can play up to any earlier one.

mod breakpoints;
mod expressions;
mod lines;
mod timeline;

pub use breakpoints::{Breakpoints, DataBreakpoint, LineBreakpoint, Variable};
pub use expressions::Scope;
pub use lines::Lines;
use lslvm_compiler::ir::{Probe, SiteId};
use lslvm_scene::KnownNames;
use lslvm_vm::{Fault, Halted};
use lslvm_world::{Happening, HappeningKind, Moment, ScriptWatcher};
pub use timeline::{Target, Timeline};

/// While scripts run, the front end gets a turn after so many ticks.
const TICKS_BETWEEN_POLLS: u64 = 4096;

pub trait Frontend: Send + 'static {
    /// Returns when the user wants to go on.
    fn stopped(&mut self, stop: &mut Stop<'_>, reason: &Reason) -> Resume;

    /// Comes now and then while scripts run. The only answers that count are `Pause` and `Quit`.
    fn poll(&mut self, _stop: &mut Stop<'_>) -> Option<Resume> {
        None
    }

    /// Comes in place of [`Self::poll`] while the run is being taken back.
    fn has_quit(&mut self) -> bool {
        false
    }

    fn say(&mut self, text: &str);

    /// Each comes once, however often the run passes it.
    fn happening(&mut self, _happening: &Happening) {}

    /// Whether ticks count, and faults stop the run, even while there is no breakpoint and no step.
    fn sees_every_tick(&self) -> bool;
}

/// What a front end can see and change.
pub struct Stop<'a> {
    pub moment: &'a dyn Moment,
    /// The number of the script that is running.
    pub script: Option<u64>,
    pub breakpoints: &'a mut Breakpoints,
    /// Lines of a scene, for the timeline to play next, and the names that they can use.
    pub typed: &'a mut Vec<String>,
    pub names: &'a KnownNames,
}

#[derive(Clone)]
pub enum Reason {
    Entry,
    Step,
    Pause,
    /// These two have the breakpoints' ids.
    Breakpoint(Vec<usize>),
    Data(Vec<usize>),
    Fault(Box<Fault>),
    /// Nothing more can happen, or the time is up.
    End {
        has_failed: bool,
    },
}

#[derive(Clone, Copy)]
pub enum Resume {
    Continue,
    /// Stops at the next line of any script.
    Pause,
    /// These two have a script's number.
    Step(u64, Stride),
    StepBack(u64),
    ReverseContinue,
    Quit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stride {
    In,
    Over,
    Out,
}

/// Where to stop, beside breakpoints.
#[derive(Clone)]
enum Goal {
    Nowhere,
    AnyLine(Reason),
    /// `depth` is that of the frame that it started from.
    Step {
        script: u64,
        stride: Stride,
        depth: usize,
    },
}

enum Course {
    Forward(Goal),
    /// Passes all else, and stops at this tick.
    Replay(u64, Reason),
    /// Looks for the last tick before this one at which the goal or a breakpoint would stop it.
    Search {
        goal: Goal,
        before: u64,
        found: Option<(u64, Reason)>,
    },
    Quit,
}

pub struct Debugger<F> {
    pub frontend: F,
    pub breakpoints: Breakpoints,
    course: Course,
    /// Whether the world has been left, and is to be replaced by an earlier one.
    has_abandoned: bool,
    now: Progress,
    /// How far the user has been told of things. A replay stays silent up to there.
    told: Progress,
    /// The lines that have been typed, with how far the run was then.
    typed: Vec<(String, Progress)>,
    /// The turn after which they have changed the future, unless the timeline has heard of that.
    changed_after: Option<u64>,
    names: KnownNames,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    ticks: u64,
    /// How many happenings and messages the player has passed on.
    news: u64,
    /// How many chances there have been to play a typed line, and how many were taken.
    turns: u64,
    typed_lines: usize,
}

impl Stop<'_> {
    /// The script that is running, or else the oldest.
    pub fn script_to_show(&self) -> Option<u64> {
        self.script.or_else(|| Some(self.moment.scripts().first()?.0))
    }
}

impl<F: Frontend> Debugger<F> {
    pub fn new(frontend: F, breakpoints: Breakpoints, stops_on_entry: bool) -> Self {
        let goal = if stops_on_entry { Goal::AnyLine(Reason::Entry) } else { Goal::Nowhere };
        Self {
            frontend,
            breakpoints,
            course: Course::Forward(goal),
            has_abandoned: false,
            now: Progress::default(),
            told: Progress::default(),
            typed: Vec::new(),
            changed_after: None,
            names: KnownNames::default(),
        }
    }

    /// Has it stop at the next line of any script.
    pub fn pause(&mut self) {
        self.course = Course::Forward(Goal::AnyLine(Reason::Pause));
    }

    /// Counts a tick, at a probe or at the end of the run. `cause` stops it in any case.
    fn tick(
        &mut self,
        moment: &dyn Moment,
        running: Option<(u64, Halted<'_>)>,
        cause: Option<Reason>,
    ) {
        self.now.ticks += 1;
        let ticks = self.now.ticks;
        let reason = match &self.course {
            Course::Replay(until, reason) if ticks >= *until => {
                Some(cause.unwrap_or(reason.clone()))
            }
            Course::Replay(..) | Course::Quit => None,
            Course::Search { before, .. } if ticks >= *before => return self.has_abandoned = true,
            Course::Search { .. } | Course::Forward(_) => cause.or_else(|| {
                running.and_then(|(number, script)| self.reason_to_stop(moment, number, script))
            }),
        };
        self.told.ticks = self.told.ticks.max(ticks);
        let script = running.map(|(number, _)| number);
        match (&mut self.course, reason) {
            (Course::Search { .. }, Some(Reason::End { .. })) => {}
            (Course::Search { found, .. }, Some(reason)) => *found = Some((ticks, reason)),
            (_, Some(reason)) => self.stop(moment, script, &reason),
            (_, None) if ticks.is_multiple_of(TICKS_BETWEEN_POLLS) => self.poll(moment, script),
            (_, None) => {}
        }
    }

    fn reason_to_stop(
        &mut self,
        moment: &dyn Moment,
        number: u64,
        script: Halted<'_>,
    ) -> Option<Reason> {
        let site = script.top_site()?;
        // A step back ends at the line before, whatever breakpoints it passes in calls.
        if !matches!(self.course, Course::Search { goal: Goal::Step { .. }, .. }) {
            let met = self.breakpoints.meet(number, script, site);
            if !met.messages.is_empty() && self.now.ticks > self.told.ticks {
                self.tell_pending(moment);
                met.messages.iter().for_each(|message| self.frontend.say(message));
            }
            if !met.data.is_empty() {
                return Some(Reason::Data(met.data));
            } else if !met.lines.is_empty() {
                return Some(Reason::Breakpoint(met.lines));
            }
        }
        self.reached_goal(number, script, site)
    }

    fn reached_goal(&mut self, number: u64, script: Halted<'_>, site: SiteId) -> Option<Reason> {
        let probe = script.program().module().probe_at(site);
        let is_forward = matches!(self.course, Course::Forward(_));
        let (Course::Forward(goal) | Course::Search { goal, .. }) = &mut self.course else {
            return None;
        };
        match goal {
            Goal::AnyLine(reason) => {
                self.breakpoints.ends_step(script, site).then(|| reason.clone())
            }
            Goal::Step { script: wanted, stride, depth } if *wanted == number => {
                // A step off the end of a handler goes into the next.
                if is_forward && probe == Some(Probe::Entry) && script.depth() == 1 {
                    (*stride, *depth) = (Stride::In, 1);
                }
                let is_near =
                    *stride == Stride::In || *stride == Stride::Over && script.depth() <= *depth;
                let has_returned = is_forward && script.depth() < *depth;
                (has_returned || is_near && self.breakpoints.ends_step(script, site))
                    .then_some(Reason::Step)
            }
            Goal::Step { .. } | Goal::Nowhere => None,
        }
    }

    fn stop(&mut self, moment: &dyn Moment, script: Option<u64>, reason: &Reason) {
        self.tell_pending(moment);
        let resume = self.visit(moment, script, |frontend, stop| frontend.stopped(stop, reason));
        let step = |script, stride| {
            let depth = moment.script(script).map_or(0, Halted::depth).max(1);
            Goal::Step { script, stride, depth }
        };
        let search = |goal| Course::Search { goal, before: self.now.ticks, found: None };
        self.course = match resume {
            Resume::Continue => Course::Forward(Goal::Nowhere),
            Resume::Pause => Course::Forward(Goal::AnyLine(Reason::Pause)),
            Resume::Step(script, stride) => Course::Forward(step(script, stride)),
            Resume::StepBack(script) => search(step(script, Stride::Over)),
            Resume::ReverseContinue => search(Goal::Nowhere),
            Resume::Quit => Course::Quit,
        };
        self.has_abandoned = !matches!(self.course, Course::Forward(_));
        self.breakpoints.look_afresh(moment);
    }

    fn poll(&mut self, moment: &dyn Moment, script: Option<u64>) {
        let resume = match self.course {
            _ if self.has_abandoned => None,
            // A whole turn has gone by, and no script has come to a line.
            Course::Forward(Goal::AnyLine(Reason::Pause)) if script.is_none() => {
                return self.stop(moment, None, &Reason::Pause);
            }
            Course::Forward(_) => self.visit(moment, script, F::poll),
            _ => self.frontend.has_quit().then_some(Resume::Quit),
        };
        match resume {
            Some(Resume::Pause) => self.pause(),
            Some(Resume::Quit) => (self.course, self.has_abandoned) = (Course::Quit, true),
            _ => {}
        }
    }

    /// Gives the front end a turn while no script runs, and then the typed line that is due, if any.
    fn begin_turn(&mut self, moment: &dyn Moment) -> Option<String> {
        self.poll(moment, None);
        self.now.turns += 1;
        let (line, typed) = self.typed.get(self.now.typed_lines)?;
        (typed.turns < self.now.turns).then(|| line.clone())
    }

    fn visit<T>(
        &mut self,
        moment: &dyn Moment,
        script: Option<u64>,
        visit: impl FnOnce(&mut F, &mut Stop<'_>) -> T,
    ) -> T {
        let (mut typed, breakpoints, names) = (Vec::new(), &mut self.breakpoints, &self.names);
        let result = visit(
            &mut self.frontend,
            &mut Stop { moment, script, breakpoints, typed: &mut typed, names },
        );
        if !typed.is_empty() {
            // What has been seen of the future may now go otherwise.
            self.told = Progress {
                news: self.now.news + shown(moment.happenings()).count() as u64,
                ..self.now
            };
            let now = self.now;
            self.typed.retain(|(_, then)| (then.turns, then.ticks) <= (now.turns, now.ticks));
            self.typed.extend(typed.into_iter().map(|line| (line, now)));
            self.changed_after =
                Some(self.changed_after.map_or(now.turns, |turn| turn.min(now.turns)));
        }
        result
    }

    /// The player passes happenings on only after the turn, which is too late for one who steps.
    fn tell_pending(&mut self, moment: &dyn Moment) {
        for (count, happening) in (self.now.news + 1..).zip(shown(moment.happenings())) {
            if count > self.told.news {
                self.told.news = count;
                self.frontend.happening(happening);
            }
        }
    }

    /// Counts something that the player passes on, and tells the front end unless it has been told.
    fn tell(&mut self, tell: impl FnOnce(&mut F)) {
        self.now.news += 1;
        if self.now.news > self.told.news && !self.has_abandoned {
            self.told.news = self.now.news;
            tell(&mut self.frontend);
        }
    }
}

/// Those that the player passes on.
fn shown(happenings: &[Happening]) -> impl Iterator<Item = &Happening> {
    happenings.iter().filter(|happening| !HappeningKind::is_traced(happening.kind.name()))
}

impl<F: Frontend> ScriptWatcher for Debugger<F> {
    fn probe(
        &mut self,
        moment: &dyn Moment,
        number: u64,
        script: Halted<'_>,
        fault: Option<&Fault>,
    ) {
        if self.wants_probes() {
            self.tick(
                moment,
                Some((number, script)),
                fault.map(|fault| Reason::Fault(fault.clone().into())),
            );
        }
    }

    fn wants_probes(&self) -> bool {
        let is_idle =
            matches!(self.course, Course::Forward(Goal::Nowhere)) && self.breakpoints.is_empty();
        !self.has_abandoned && (!is_idle || self.frontend.sees_every_tick())
    }

    fn has_abandoned(&self) -> bool {
        self.has_abandoned
    }
}
