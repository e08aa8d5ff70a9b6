//! Compiles scripts, and runs them on every back end.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use lslvm_compiler::{Compilation, Source};
use lslvm_vm::{Backend, Collision, Fault, FaultKind, Interpreter, MemoryUsage, Profile, Program};
use lslvm_world::{
    Ending, Happening, HappeningKind, PrimId, Region, ScriptCode, Settings, Visitor,
};
use proptest::test_runner::{Config, RngSeed, contextualize_config};

pub const PROFILES: [Profile; 2] = [Profile::Lso, Profile::Mono];

/// A fixed seed. The environment may ask for another, or for more cases.
pub fn property_config(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(1);
    contextualize_config(Config { cases, rng_seed, failure_persistence: None, ..Config::default() })
}

/// A path from the root of the repository.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Reads a file the same whatever line ends Git has given it.
pub fn read(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    text.replace("\r\n", "\n")
}

pub fn scripts_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(path(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut scripts: Vec<_> = entries
        .filter(|path| path.extension().is_some_and(|end| end == "lsl" || end == "lslp"))
        .collect();
    scripts.sort();
    assert!(!scripts.is_empty(), "{folder} has no scripts");
    scripts
}

/// A script whose `state_entry` is `body`.
pub fn on_entry(body: &str) -> String {
    format!("default {{ state_entry() {{ {body} }} }}")
}

pub fn program(text: &str, profile: Profile) -> Arc<Program> {
    let Compilation { module, diagnostics, .. } = lslvm_compiler::compile(&Source::new(text));
    let module = module.unwrap_or_else(|| panic!("{diagnostics:#?}\n{text:.4000}"));
    Arc::new(Program::new(module, profile))
}

/// The interpreter, and the JIT if it is built in.
pub fn backends(program: Arc<Program>) -> Vec<Arc<dyn Backend>> {
    vec![
        #[cfg(feature = "jit")]
        Arc::new(lslvm_jit::Jit::new(program.clone()).unwrap()),
        Arc::new(Interpreter::new(program)),
    ]
}

/// All that can be observed of one script's run.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub happenings: Vec<Happening>,
    pub ending: Ending,
    pub memory: MemoryUsage,
    pub fuel: u64,
}

/// Runs a script for a minute of world time, and checks that the back ends agree in everything.
pub fn run(text: &str, profile: Profile) -> Run {
    run_within(text, profile, profile.default_limit())
}

pub fn run_within(text: &str, profile: Profile, limit: u32) -> Run {
    run_for(text, profile, limit, 60)
}

pub fn run_for(text: &str, profile: Profile, limit: u32, seconds: u64) -> Run {
    let mut runs = backends(program(text, profile)).into_iter().map(|backend| {
        let mut region = Region::new(Settings::default());
        let prim = add_script(&mut region, backend, limit);
        let (happenings, ending) = run_region(&mut region, seconds);
        let (_, instance) = region.instances(prim).next().unwrap();
        Run { happenings, ending, memory: instance.memory(), fuel: instance.fuel_used() }
    });
    let first = runs.next().unwrap();
    runs.for_each(|other| assert_eq!(first, other, "the back ends differ on {text:.4000}"));
    first
}

/// In a prim of its own, with an owner of its own.
pub fn add_script(region: &mut Region, backend: Arc<dyn Backend>, limit: u32) -> PrimId {
    let owner = region.add_avatar(Visitor::new("owner"));
    region.place_script("script", ScriptCode::new(backend, limit, "script.lsl").unwrap(), owner)
}

pub fn run_region(region: &mut Region, seconds: u64) -> (Vec<Happening>, Ending) {
    let mut all = Vec::new();
    let ending = region.run_until(Duration::from_secs(seconds).into(), |happenings| {
        all.extend_from_slice(happenings);
        ControlFlow::<()>::Continue(())
    });
    (all, ending.continue_value().unwrap())
}

impl Run {
    /// What was given to `llOwnerSay`, each with the number of its frame.
    pub fn said_when(&self) -> Vec<(u32, &str)> {
        let said = self.happenings.iter().filter_map(|happening| match &happening.kind {
            HappeningKind::OwnerSay { text } => {
                Some(((happening.time.seconds() * 45.0).round() as u32, text.as_str()))
            }
            _ => None,
        });
        said.collect()
    }

    pub fn said(&self) -> Vec<&str> {
        self.said_when().into_iter().map(|(_, text)| text).collect()
    }

    pub fn numbers(&self) -> Vec<u64> {
        self.said().iter().map(|text| text.parse().unwrap()).collect()
    }

    pub fn fault(&self) -> Option<&Fault> {
        match &self.happenings.last()?.kind {
            HappeningKind::Fault(fault) => Some(fault),
            _ => None,
        }
    }

    pub fn collision(&self) -> Option<Collision> {
        match self.fault()?.kind {
            FaultKind::Collision(collision) => Some(collision),
            _ => None,
        }
    }

    /// The fault's calls as functions and lines, innermost first.
    pub fn stack(&self) -> Vec<(&str, u32)> {
        let calls = self.fault().expect("the script faults").calls.listed.iter();
        calls.map(|call| (call.function.as_str(), call.position.line)).collect()
    }
}
