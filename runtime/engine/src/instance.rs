//! One running copy of a script, in a world that is its host's.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use lslvm_compiler::builtins::Event;
use lslvm_compiler::{Value as Inner, suggest};
use lslvm_vm::stored::{Kind, Unloadable, Versioned, require};
use lslvm_vm::{Backend, DoesNotFit, Linker, MemoryUsage, Outcome, Phase, Profile};
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use crate::host::Adapter;
use crate::{Budget, Error, Fault, Host, Value};

/// As in Second Life.
const MAX_WAITING: usize = 64;

type Queue = VecDeque<(Event, Vec<Inner>)>;

/// One running copy of a [`Script`](crate::Script), with its queue of events.
///
/// It owns no thread and no clock: it moves only in [`Instance::run`], and can stop anywhere.
pub struct Instance {
    machine: lslvm_vm::Instance,
    backend: Arc<dyn Backend>,
    phase: Phase,
    queue: Queue,
}

/// Why [`Instance::run`] has returned.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// No handler is running, and no event waits.
    Idle,
    /// The fuel is used up. Run it again to go on.
    OutOfFuel,
    /// It has called `llSleep`, or a function with a forced delay. Run it again after so long.
    Sleeping(Duration),
    /// It has stopped, and is idle from now until [`Instance::reset`].
    Faulted(Fault),
}

/// A script's memory, in bytes at its [`Budget`]'s prices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Memory {
    /// Its code.
    pub code: u64,
    /// The calls in progress.
    pub stack: u64,
    /// The text and the lists that are alive.
    pub heap: u64,
    /// The highest that their sum has been.
    pub peak: u64,
    /// The most that it may be.
    pub limit: u64,
}

/// The order of the fields is the format.
#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    profile: Profile,
    #[serde(borrow)]
    image: &'a Bytes,
    #[serde(borrow)]
    machine: &'a Bytes,
    phase: Phase,
    queue: Cow<'a, Queue>,
}

impl Instance {
    /// Queues an event, such as `touch_start`. One that the state has no handler for is dropped,
    /// and so is all that waits when the state changes.
    ///
    /// It is an error if LSL has no such event, if the arguments do not convert to its parameters'
    /// types, or if 64 events are waiting.
    pub fn post(&mut self, event: &str, arguments: &[Value]) -> Result<(), Error> {
        let refuse = |cause: &str| Error::refused(format_args!("cannot post `{event}`: {cause}"));
        let unknown = || {
            refuse(
                &suggest(event, Event::all().map(|it| it.name))
                    .unwrap_or("there is no such event".into()),
            )
        };
        let event = Event::named(event).ok_or_else(unknown)?;
        let given = arguments
            .iter()
            .map(|it| it.clone().into_inner())
            .collect::<Result<Vec<_>, _>>()
            .map_err(refuse)?;
        let converted: Option<Vec<_>> =
            given.into_iter().zip(event.parameters).map(|(it, &ty)| it.convert(ty)).collect();
        let Some(arguments) = converted.filter(|_| arguments.len() == event.parameters.len())
        else {
            let types: Vec<_> = event.parameters.iter().map(ToString::to_string).collect();
            return Err(refuse(&format!("it takes ({})", types.join(", "))));
        };
        if self.machine.handles(event) {
            if self.queue.len() >= MAX_WAITING {
                return Err(refuse("the queue is full"));
            }
            self.queue.push_back((event, arguments));
        }
        Ok(())
    }

    /// Handles events until none is left, the script sleeps or faults, or `fuel` is used up.
    ///
    /// A unit of fuel is a call, a turn of a loop, or about 64 bytes of work on text and lists; a call
    /// of the host is 10. Second Life gives a script about 450,000 a second. How a run is sliced
    /// changes none of its results.
    pub fn run(&mut self, host: &mut dyn Host, mut fuel: u32) -> Status {
        while self.machine.is_busy() || self.begin_next_handler(host) {
            match self.machine.run(&*self.backend, &mut Adapter(host), &mut fuel) {
                Outcome::Finished { next_state: None } => {}
                Outcome::Finished { next_state: Some(state) } => self.phase.head_for(state),
                Outcome::OutOfFuel => return Status::OutOfFuel,
                Outcome::Sleeping(seconds) => {
                    // To the microsecond, so that 0.2 is not a hair more.
                    return Status::Sleeping(Duration::from_micros(
                        (f64::from(seconds) * 1e6).round() as u64,
                    ));
                }
                Outcome::Reset => {
                    self.reset();
                    host.was_reset();
                }
                Outcome::Faulted(fault) => {
                    (self.phase, self.queue) = (Phase::Settled, Queue::new());
                    return Status::Faulted(Fault::of(&fault));
                }
            }
        }
        Status::Idle
    }

    /// Does as `llResetScript` does, even in the middle of a handler or after a fault.
    pub fn reset(&mut self) {
        self.machine.reset();
        self.phase = Phase::default();
        self.queue.clear();
    }

    /// Restarts its random numbers. Every instance begins with the seed 0.
    pub fn set_seed(&mut self, seed: u64) {
        self.machine.reseed(seed);
    }

    /// What it uses now, and has used at most.
    pub fn memory(&self) -> Memory {
        let MemoryUsage { code, stack, heap, peak, limit } = self.machine.memory();
        Memory { code, stack, heap, peak, limit: limit.into() }
    }

    /// The budget that it was made with.
    pub fn budget(&self) -> Budget {
        Budget { profile: self.machine.program().profile(), limit: self.machine.granted_limit() }
    }

    /// The fuel that it has used in all.
    pub fn fuel_used(&self) -> u64 {
        self.machine.fuel_used()
    }

    /// The name of its state, such as `default`.
    pub fn state(&self) -> &str {
        &self.machine.program().module()[self.machine.state()].name
    }

    /// What the global of that name holds, if there is one.
    pub fn global(&self, name: &str) -> Option<Value> {
        self.machine.global(name).map(Value::of)
    }

    /// All of it, with its code, for [`Engine::restore_instance`](crate::Engine::restore_instance).
    ///
    /// What the host keeps, such as a timer or the rest of a sleep, is the host's to save.
    pub fn save(&self) -> Vec<u8> {
        let (program, machine) = (self.machine.program(), self.machine.save());
        let saved = Saved {
            profile: program.profile(),
            image: Bytes::new(program.image()),
            machine: Bytes::new(&machine),
            phase: self.phase,
            queue: Cow::Borrowed(&self.queue),
        };
        Kind::Instance.seal(&postcard::to_stdvec(&saved).expect("a vector takes anything"))
    }

    pub(crate) fn new(backend: Arc<dyn Backend>, limit: u32) -> Result<Self, DoesNotFit> {
        let machine = lslvm_vm::Instance::new(backend.program().clone(), limit, 0)?;
        Ok(Self { machine, backend, phase: Phase::default(), queue: Queue::new() })
    }

    pub(crate) fn restore(file: &[u8], linker: &Linker) -> Result<Self, Unloadable> {
        let (Versioned::V1(contents) | Versioned::V2(contents)) = Kind::Instance.open(file)?;
        let saved = postcard::from_bytes(contents);
        let Saved { profile, image, machine, phase, queue } =
            saved.map_err(|_| Unloadable::damaged("it cannot be read"))?;
        let backend = linker.load(image, profile)?;
        require(phase.suits(backend.program().module()), "it is in no state of its own")?;
        require(
            queue.iter().all(|(event, arguments)| event.takes(arguments)),
            "an event has the wrong arguments",
        )?;
        let machine = lslvm_vm::Instance::restore(backend.program().clone(), machine)?;
        Ok(Self { machine, backend, phase, queue: queue.into_owned() })
    }

    fn begin_next_handler(&mut self, host: &mut dyn Host) -> bool {
        while let Some((event, state)) = self.phase.advance() {
            if let Some(state) = state {
                self.queue.clear();
                self.machine.enter_state(state);
                host.state_changed(self.state());
            }
            if self.machine.begin(event, &[]) {
                return true;
            }
        }
        std::iter::from_fn(|| self.queue.pop_front())
            .any(|(event, arguments)| self.machine.begin(event, &arguments))
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Instance")
            .field("state", &self.state())
            .field("memory", &self.memory())
            .finish_non_exhaustive()
    }
}
