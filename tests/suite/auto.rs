//! `auto` compiles what is hot, and only that.
#![cfg(feature = "jit")]

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use lslvm_compiler::builtins::{Builtin, Event};
use lslvm_compiler::ir::FunctionId;
use lslvm_jit::Auto;
use lslvm_vm::{Argument, Backend, Host, Instance, Outcome, Profile, Reply, SpareSlices};

use crate::support::{on_entry, program};

const LOOP: &str = "integer i; while (++i < 300000);";

/// Every call to it is dear.
struct Costly;

impl Host for Costly {
    fn call(&mut self, _: Builtin, _: &[Argument<'_>]) -> Reply {
        Reply::Nothing
    }

    fn extra_fuel(&mut self) -> u64 {
        1000
    }

    fn print(&mut self, _: &str) -> Reply {
        Reply::Nothing
    }
}

fn auto(text: &str) -> Auto {
    Auto::new(program(text, Profile::Mono))
}

fn begun(auto: &Auto) -> Instance {
    let mut instance = Instance::new(auto.program().clone(), 1_000_000, 0).unwrap();
    instance.begin(Event::named("state_entry").unwrap(), &[]);
    instance
}

/// Runs `state_entry` to its end on one huge slice, in so many instances.
fn run(auto: &Auto, times: u32) {
    for _ in 0..times {
        let outcome = begun(auto).run(auto, &mut Costly, &mut { u32::MAX });
        assert_eq!(outcome, Outcome::Finished { next_state: None });
    }
}

/// The names of the functions that pass `test`.
fn functions(auto: &Auto, test: fn(&Auto, FunctionId) -> bool) -> Vec<&str> {
    let all = (0..).map(FunctionId).zip(&auto.program().module().functions);
    all.filter(|&(id, _)| test(auto, id)).map(|(_, function)| function.name.as_str()).collect()
}

/// Waits for the compiler's thread. The limit only turns a hang into a failure.
fn eventually(condition: impl Fn() -> bool) {
    for _ in 0..60_000 {
        if condition() {
            return;
        }
        thread::sleep(Duration::from_millis(2));
    }
    panic!("it never came about");
}

#[test]
fn a_hot_function_is_compiled_without_its_cold_caller() {
    let auto = auto(&format!("spin() {{ {LOOP} }} {}", on_entry("llSay(0, \"\"); spin();")));
    let mut instance = begun(&auto);
    // The first slice ends inside the function, so the rest is its own.
    instance.run(&auto, &mut Costly, &mut 1500);
    instance.run(&auto, &mut Costly, &mut { u32::MAX });
    assert_eq!(functions(&auto, Auto::is_hot), ["spin"]);
    eventually(|| functions(&auto, Auto::is_compiled) == ["spin"]);
}

#[test]
fn short_events_add_up() {
    let auto = auto(&on_entry("integer i; while (++i < 10);"));
    run(&auto, 100);
    assert_eq!(functions(&auto, Auto::is_hot).len(), 0);
    run(&auto, 5000);
    assert_eq!(functions(&auto, Auto::is_hot).len(), 1);
}

#[test]
fn the_fuel_of_the_library_and_the_host_heats_nothing() {
    let auto = auto(&on_entry(
        r#"string s = "a"; integer i; for (; i < 13; ++i) s += s;
        for (i = 0; i < 1000; ++i) llSay(0, llMD5String(s, i));"#,
    ));
    run(&auto, 1);
    assert_eq!(functions(&auto, Auto::is_hot).len(), 0);
}

#[test]
fn much_code_needs_more_heat_than_little() {
    let turns = "integer i; while (++i < 30000);";
    let rest = "if (llGetAttached() == i) llSay(i, (string)i);".repeat(1000);
    for (body, hot) in [(turns.to_owned(), 1), (format!("{turns} {rest}"), 0)] {
        let auto = auto(&on_entry(&body));
        run(&auto, 1);
        assert_eq!(functions(&auto, Auto::is_hot).len(), hot);
    }
}

#[test]
fn spare_slices_wait_for_machine_code() {
    let auto = Auto::switching_after(program(&on_entry(LOOP), Profile::Mono), 150);
    let mut instance = begun(&auto);
    let used = [(); 3].map(|()| {
        instance.run_with_spares(&auto, &mut Costly, &mut 100, SpareSlices::new(9, 100));
        instance.fuel_used()
    });
    assert_eq!(used, [100, 200, 1200]);
}

#[test]
fn a_program_that_is_dropped_while_it_waits_or_compiles_is_freed() {
    let programs = [(); 8].map(|()| {
        let auto = auto(&on_entry(LOOP));
        begun(&auto).run(&auto, &mut Costly, &mut 30_000);
        assert_eq!(functions(&auto, Auto::is_hot).len(), 1);
        Arc::downgrade(auto.program())
    });
    eventually(|| programs.iter().all(|program| program.strong_count() == 0));
}
