//! Calls every library function in an endless loop, and lists those that take the most processor
//! time for a second of world time. It fails if one takes more than the limit.
//! Run it with `cargo bench --bench library [-- PART_OF_NAME]`.
//!
//! The functions come from the compiler's table. For each, it tries every value in `arguments` for
//! one parameter after another, keeps the dearest, and then does the same with the calling object.

mod arguments;
mod stage;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use arguments::Argument;
use lslvm_compiler::builtins::Builtin;
use stage::{CALLERS, Caller, Cost, Stage};

/// Seconds of processor time for a second of world time.
const LIMIT: f64 = 0.25;
const LISTED: usize = 20;

/// The fuel over which a case is first tried, and over which the dearest is measured.
const TRIAL_FUEL: u64 = 20_000;
const FINAL_FUEL: u64 = 450_000;

/// A case replaces another only if it is dearer by more than the noise.
const CLEARLY_DEARER: f64 = 1.15;

#[derive(Clone)]
struct Case {
    function: Builtin,
    arguments: Vec<Argument>,
    caller: Caller,
}

fn main() -> ExitCode {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let functions = Builtin::all().filter(|function| function.name.contains(&filter));
    let mut results: Vec<_> = functions.map(dearest_case).collect();
    results.sort_by(|(_, a), (_, b)| b.rate.total_cmp(&a.rate));

    println!("| Function | Seconds a world second | Longest frame, ms | Arguments | Caller |");
    println!("|---|---|---|---|---|");
    let too_dear = results.iter().filter(|(_, cost)| cost.rate > LIMIT).count();
    for (case, Cost { rate, longest_frame }) in results.iter().take(LISTED.max(too_dear)) {
        let arguments = Vec::from_iter(case.arguments.iter().map(Argument::to_string)).join("; ");
        let (name, frame) = (case.function.name, longest_frame.as_secs_f64() * 1000.0);
        println!("| `{name}` | {rate:.3} | {frame:.1} | {arguments} | {:?} |", case.caller);
    }
    println!("\n{too_dear} of {} functions take more than {LIMIT} s.", results.len());
    if too_dear == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn dearest_case(function: Builtin) -> (Case, Cost) {
    let choices = Vec::from_iter(function.parameters.iter().map(|&ty| arguments::of_type(ty)));
    let arguments = choices.iter().map(|choices| choices[0].clone()).collect();
    let mut search = Search::new(Case { function, arguments, caller: CALLERS[0] });
    // The second round finds values that are dear only beside those that the first has chosen.
    for _ in 0..choices.len().min(2) {
        for (index, choices) in choices.iter().enumerate() {
            for choice in choices {
                search.try_change(|case| case.arguments[index] = choice.clone());
            }
        }
    }
    for caller in &CALLERS[1..] {
        search.try_change(|case| case.caller = *caller);
    }
    let costs = (0..3).filter_map(|_| measure(&mut search.stage, &search.dearest, FINAL_FUEL));
    let cost = costs.min_by(|a, b| a.rate.total_cmp(&b.rate));
    let cost = cost.unwrap_or_else(|| panic!("every call of {} faults", function.name));
    (search.dearest, cost)
}

struct Search {
    stage: Stage,
    dearest: Case,
    rate: f64,
}

impl Search {
    fn new(first: Case) -> Self {
        let mut search = Self { stage: Stage::new(), dearest: first, rate: 0.0 };
        search.try_change(|_| {});
        search
    }

    fn try_change(&mut self, change: impl FnOnce(&mut Case)) {
        let mut case = self.dearest.clone();
        change(&mut case);
        // What looks dearer is tried again, so that a disturbed run misleads nothing.
        let mut rate = f64::INFINITY;
        for _ in 0..2 {
            rate =
                rate.min(measure(&mut self.stage, &case, TRIAL_FUEL).map_or(0.0, |cost| cost.rate));
            if rate <= self.rate * CLEARLY_DEARER {
                return;
            }
        }
        (self.dearest, self.rate) = (case, rate);
    }
}

/// Halves the arguments until they and the result fit the script's memory. It gives `None` if they
/// never do.
fn measure(stage: &mut Stage, case: &Case, fuel: u64) -> Option<Cost> {
    let mut costs = (0..8).map(|halvings| stage.run(&script(case, halvings), case.caller, fuel));
    costs.find_map(|cost| cost)
}

fn script(Case { function, arguments, caller }: &Case, halvings: u32) -> String {
    let (mut globals, mut setup, mut names) = (String::new(), String::new(), Vec::new());
    for (index, (argument, ty)) in arguments.iter().zip(function.parameters).enumerate() {
        let name = format!("argument{index}");
        globals += &format!("{ty} {name};\n");
        setup += &argument.assignment(&name, halvings);
        names.push(name);
    }
    if function.name.contains("LinksetData") {
        setup += caller.fill_linkset_data();
    }
    let mut call = format!("{}({})", function.name, names.join(", "));
    if let Some(ty) = function.result {
        globals += &format!("{ty} result;\n");
        call = format!("result = {call}");
    }
    format!(
        "{globals} integer is_ready; default {{
            state_entry() {{ llRequestPermissions(llGetOwner(), 0xFFFFF); }}
            run_time_permissions(integer granted) {{
                integer i; {setup}
                is_ready = TRUE; llSleep(0.01);
                while (TRUE) {call};
            }}
        }}"
    )
}
