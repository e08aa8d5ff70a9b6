//! Generated programs must behave the same on either back end, optimised or not, however they are
//! sliced, and wherever they are saved.

mod grammar;
mod idioms;
mod regions;
pub mod writer;

use std::sync::Arc;

use lslvm_compiler::Value;
use lslvm_compiler::builtins::{Builtin, Event};
use lslvm_vm::{
    Argument, Backend, Host, Instance, Interpreter, MemoryUsage, Outcome, Profile, Program, Reply,
    SpareSlices, stored,
};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::{PROFILES, backends, program, property_config};

/// A program that has not ended on this much fuel is compared as far as it has come.
const FUEL: u32 = 3000;

/// Writes down every call, with its floats exact.
#[derive(Default)]
struct Log {
    lines: Vec<String>,
    /// The spare slices that have been taken.
    spares: u64,
}

impl Host for Log {
    fn call(&mut self, function: Builtin, arguments: &[Argument<'_>]) -> Reply {
        self.lines.push(format!("{function:?}{arguments:?}"));
        match function.name {
            "llSleep" => Reply::Sleep(1.0),
            "llResetScript" => Reply::Reset,
            "llGetObjectName" => Reply::Value(Value::String(format!("call {}", self.lines.len()))),
            _ => Reply::Nothing,
        }
    }

    fn pass_slices(&mut self, count: u64) {
        self.spares += count;
    }

    fn print(&mut self, text: &str) -> Reply {
        self.lines.push(text.to_owned());
        Reply::Nothing
    }
}

#[derive(Debug, PartialEq)]
struct Trace {
    log: Vec<String>,
    fuel: u64,
    memory: MemoryUsage,
}

/// Runs a program in slices, taking the back ends in turn from one suspension to the next. To reach
/// one that has another copy of the program, it is saved and restored.
fn trace(backends: &[Arc<dyn Backend>], limit: u32, slice: u32) -> Trace {
    trace_with_spares(backends, limit, slice, 0)
}

/// Each run also has up to so many spare slices.
fn trace_with_spares(backends: &[Arc<dyn Backend>], limit: u32, slice: u32, spares: u32) -> Trace {
    let mut instance = Instance::new(backends[0].program().clone(), limit, 1).unwrap();
    let starting_heap = instance.memory().heap;
    let (mut log, mut fuel) = (Log::default(), FUEL);
    let event = |name| Event::named(name).unwrap();
    let message =
        [Value::Integer(1), Value::Integer(-7), Value::String("né".into()), Value::Key("k".into())];
    let mut messages = 0..2;

    instance.begin(event("state_entry"), &[]);
    for backend in backends.iter().cycle() {
        if !Arc::ptr_eq(backend.program(), instance.program()) {
            instance = Instance::restore(backend.program().clone(), &instance.save()).unwrap();
        }
        let mut left = slice.min(fuel);
        fuel -= left;
        let spares = SpareSlices::new(spares.min(fuel / slice) as u16, slice);
        let outcome = instance.run_with_spares(&**backend, &mut log, &mut left, spares);
        fuel = fuel + left - slice * std::mem::take(&mut log.spares) as u32;
        if outcome != Outcome::OutOfFuel {
            log.lines.push(format!("{outcome:?} with {:?}", instance.memory()));
        }
        let goes_on = match outcome {
            Outcome::OutOfFuel => fuel > 0,
            Outcome::Sleeping(_) => true,
            Outcome::Finished { next_state: Some(state) } => {
                instance.enter_state(state);
                instance.begin(event("state_entry"), &[])
            }
            Outcome::Finished { next_state: None } => {
                messages.next().is_some() && instance.begin(event("link_message"), &message)
            }
            Outcome::Reset | Outcome::Faulted(_) => false,
        };
        if !goes_on {
            break;
        }
    }

    let trace = Trace { log: log.lines, fuel: instance.fuel_used(), memory: instance.memory() };
    instance.reset();
    assert_eq!(instance.memory().heap, starting_heap, "a value is still charged");
    trace
}

/// A back end that moves each function to machine code once it has used `fuel`, if there is a JIT.
#[cfg_attr(not(feature = "jit"), expect(unused_variables))]
fn switching_after(program: &Arc<Program>, fuel: u64) -> Option<Arc<dyn Backend>> {
    cfg_select! {
        feature = "jit" => Some(Arc::new(lslvm_jit::Auto::switching_after(program.clone(), fuel))),
        _ => None,
    }
}

fn check(text: &str, profile: Profile, room: u32, route: &[Index], slice: u32, switch: u64) {
    let program = program(text, profile);
    let limit = profile.starting_size(program.module().footprint) as u32 + room;
    let read_back = stored::unpack(program.image()).unwrap();
    assert_eq!(read_back.to_string(), program.original().to_string());
    let plain = backends(Program::unoptimised(read_back, profile).into());
    let (both, expected) = (backends(program), trace(&plain[plain.len() - 1..], limit, FUEL));
    for backends in both.chunks(1).chain([&both[..]]) {
        for slice in [FUEL, 1, 3] {
            assert_eq!(trace(backends, limit, slice), expected, "slices of {slice}");
        }
        assert_eq!(trace_with_spares(backends, limit, slice, 5), expected, "spares of {slice}");
    }
    if let Some(auto) = switching_after(both[0].program(), switch) {
        let actual = trace_with_spares(&[auto], limit, slice, 2);
        assert_eq!(actual, expected, "switching after {switch}, in slices of {slice}");
    }
    let all = [plain, both.clone()].concat();
    let stops: Vec<_> = route.iter().map(|stop| stop.get(&all).clone()).collect();
    assert_eq!(trace(&stops, limit, slice), expected, "saved after slices of {slice}");
    for backends in [both, stops] {
        // The same runs just before leave the thread's caches as this one does.
        (0..2).for_each(|_| _ = trace(&backends, limit, FUEL));
        // But in an optimised build a run may add to the thread's spare blocks, until there are
        // 3,072 of a size.
        let tries = if cfg!(debug_assertions) { 1 } else { 4000 };
        let growth = || allocation_counter::measure(|| _ = trace(&backends, limit, FUEL));
        assert!((0..tries).any(|_| growth().bytes_current == 0), "a value is still allocated");
    }
}

proptest! {
    #![proptest_config(property_config(200))]

    #[test]
    fn back_ends_agree(
        text in writer::scripts(),
        profile in prop::sample::select(&PROFILES),
        room in prop_oneof![1 => 1..2000_u32, 2 => Just(20_000)],
        route in prop::collection::vec(any::<Index>(), 7),
        slice in 1..8_u32,
        switch in prop_oneof![0..10_u64, 0..300_u64],
    ) {
        check(&text.0, profile, room, &route, slice, switch);
    }
}

/// The comparison means little if nearly every program stops early, or none ever faults.
#[test]
fn the_programs_end_in_every_way() {
    use proptest::strategy::ValueTree;

    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let (mut logs, mut inlining) = (Vec::new(), 0);
    for _ in 0..200 {
        let text = writer::scripts().new_tree(&mut runner).unwrap().current().0;
        inlining +=
            usize::from(program(&text, Profile::Mono).module().to_string().contains("guard"));
        logs.push(
            trace(&[Arc::new(Interpreter::new(program(&text, Profile::Mono)))], 65_536, FUEL).log,
        );
    }
    let count = |mark| logs.iter().filter(|log| log.iter().any(|line| line.contains(mark))).count();
    for mark in ["kind: Math", "kind: Collision", "Sleeping", "next_state: Some", "Reset"] {
        assert!(count(mark) >= 2, "{mark} occurs in {} programs", count(mark));
    }
    assert!(inlining >= 30, "{inlining} programs inline a function");
    assert!(count("Finished") >= 100, "{} programs finish a handler", count("Finished"));
}
