//! Code keeps the prices that it was stored with.

use std::sync::Arc;

use lslvm_compiler::{Source, ir};
use lslvm_vm::{Profile, Program, stored};

use crate::formats::fixture;
use crate::workdir::Workdir;

const STATES_NONE: &str = "state default { state_entry: f0 }
function f0 state_entry() frame 8 code 40
  b0:
    enter
    run llGetTime
    call f1
    return
function f1 deeper() frame 12 code 20
  b0:
    enter
    return
";

fn read(text: &str) -> Result<Arc<Program>, String> {
    let module = ir::parse(&Source::new(text)).map_err(|error| error.message)?;
    Ok(Program::new(module, Profile::Mono).into())
}

/// The estimate, and what the one call adds to the stack.
fn prices(text: &str) -> (u64, u64) {
    let program = read(text).unwrap();
    let call = program.module().functions[0].instrs().last().unwrap();
    let charge = program.call_charge(call.site().unwrap(), call.callee().unwrap());
    (program.module().footprint.mono_estimate, charge)
}

#[test]
fn ir_that_states_no_charges_for_mono_is_priced_from_those_for_lso() {
    // LSO's header, table of functions, state and empty heap take 104 + 4 + 17 + 7.
    let fit = 2750 + 132 * 7 / 4 + (700 + 40 * 7 / 4) + (700 + 20 * 7 / 4);
    assert_eq!(prices(STATES_NONE), (fit, 12 + 16));
}

#[test]
fn ir_that_states_them_is_priced_by_the_model() {
    let text = format!("mono 2400\n{}", STATES_NONE.replace("code 40", "code 40 mono 400"));
    let assembly: u64 = 2400 + 400 + (700 + 20 * 7 / 4);
    assert_eq!(prices(&text), (292 + assembly.next_multiple_of(512), 12 + 5 + 25 + 8 / 2));
    assert_eq!(prices(&format!("measured 5000\n{text}")).0, 5000);
}

#[test]
fn ir_gets_no_memory_under_mono_for_nothing() {
    let long_text = format!("run llOwnerSay \"{}\"", "x".repeat(9000));
    let with = |shared, own: &str, instr: &str| {
        let functions = STATES_NONE.replace("code 40", own).replace("run llGetTime", instr);
        read(&format!("{shared}\n{functions}")).err().unwrap_or_default()
    };
    assert!(
        with("", "mono 400", "run llGetTime").contains("only after the script has a `mono` line")
    );
    assert!(with("mono 100", "", "run llGetTime").contains("less than an empty script"));
    assert!(
        with("mono 2400", "mono 0", "run llGetTime\nrun llDie")
            .contains("less than its instructions")
    );
    assert!(with("mono 2400", "code 9000 mono 400", &long_text).contains("less than the texts"));
}

#[test]
fn the_fixtures_keep_their_prices() {
    let estimate = |name| stored::read_script(&fixture(name)).unwrap().footprint.mono_estimate;
    assert_eq!([estimate("counter.lslc"), estimate("priced.lslc")], [5746, 4492]);

    // It was saved half way down a recursion, whose 41 frames of 52 bytes show as two steps.
    let lines =
        Workdir::with("").and("a.lslw", fixture("priced.lslw")).lslvm("run a.lslw --json").json();
    assert_eq!(lines[0]["text"], (20_000 + 2 * 512).to_string());
    assert_eq!(lines[1]["limit"], 30_000);
}
