//! Saved instances, whose schema is the order of fields and variants.

use lslvm::{Backend, Budget, Engine, Instance, Key, Reply, Status, Value};

use super::{contents, fixture, folder_of};
use crate::exercise::PUBLIC_BACKENDS;
use crate::support::read;

/// Each fixture of `values.lsl`, and after how many calls of [`step`] it was saved.
const STAGES: [(&str, usize); 4] = [
    ("values_new.lsli", 0),
    ("values_asleep.lsli", 1),
    ("values_leaving.lsli", 2),
    ("values_faulted.lsli", 4),
];

fn start() -> Instance {
    let script = Engine::new().compile("values.lsl", &read(&folder_of(1).join("values.lsl")));
    let budget = Budget::MONO.with_limit(40_000);
    let mut instance = script.unwrap().instantiate(Backend::Interpreter, budget).unwrap();
    instance.set_seed(5);
    let (key, vector, rotation) = (Value::Key(Key("a key".into())), [4.0; 3], [0.5; 4]);
    let list =
        vec![1.into(), 2.5.into(), "three".into(), key.clone(), vector.into(), rotation.into()];
    instance.post("http_response", &[key, 200.into(), list.into(), "body".into()]).unwrap();
    instance
        .post("at_rot_target", &[9.into(), rotation.into(), [0.0, 1.0, 0.0, 0.0].into()])
        .unwrap();
    instance.post("land_collision", &[vector.into()]).unwrap();
    instance.post("touch_start", &[1.into()]).unwrap();
    instance
}

/// Runs until the script next stops, and gives what it says and how it stops.
fn step(instance: &mut Instance) -> Vec<String> {
    let mut lines = Vec::new();
    let mut host = |_: &str, arguments: &[Value]| {
        lines.push(arguments[0].to_string());
        Reply::Nothing
    };
    let status = instance.run(&mut host, 100_000);
    lines.push(match status {
        Status::Faulted(fault) => fault.to_string(),
        status => format!("{status:?} in {}", instance.state()),
    });
    instance.post("timer", &[]).unwrap();
    lines
}

#[test]
fn each_goes_on_as_if_it_had_never_been_saved() {
    let mut unsaved = start();
    let whole: Vec<_> = (0..5).map(|_| step(&mut unsaved)).collect();
    assert_eq!(whole[3], ["Math Error in timer, at values.lsl:42"]);
    for (name, steps) in STAGES {
        for &backend in PUBLIC_BACKENDS {
            let mut instance = Engine::new().restore_instance(&fixture(name), backend).unwrap();
            assert_eq!(instance.budget(), Budget::MONO.with_limit(40_000), "{name}");
            let rest: Vec<_> = (steps..whole.len()).map(|_| step(&mut instance)).collect();
            assert_eq!(rest, whole[steps..], "{name}");
        }
    }
}

/// Two counters of one type could swap places without changing what the script says, but the bytes
/// that are written would differ. Starting from a fixture keeps the compiler out of it.
#[test]
fn running_the_first_writes_the_others_again() {
    for (name, steps) in STAGES {
        let first = fixture(STAGES[0].0);
        let mut instance = Engine::new().restore_instance(&first, Backend::Interpreter).unwrap();
        for _ in 0..steps {
            step(&mut instance);
        }
        let is_same = contents(&instance.save()) == contents(&fixture(name));
        assert!(is_same, "{name} would be written differently");
    }
}

#[test]
fn each_keeps_its_memory_and_its_fuel() {
    let figures = STAGES.map(|(name, _)| {
        let instance =
            Engine::new().restore_instance(&fixture(name), Backend::Interpreter).unwrap();
        let lslvm::Memory { code, stack, heap, peak, limit, .. } = instance.memory();
        [code, stack, heap, peak, limit, instance.fuel_used()]
    });
    let saved = [
        [12176, 0, 0, 12176, 40000, 0],
        [12176, 96, 376, 12648, 30000, 12],
        [12176, 24, 168, 13012, 30000, 125],
        [12176, 0, 0, 13012, 30000, 170],
    ];
    assert_eq!(figures, saved);
}
