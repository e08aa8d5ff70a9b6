//! Scripts that call the world at random, visited at random: nothing may panic, and the back
//! ends must agree, though one of them is saved and restored after each line.

use lslvm_compiler::Type;
use lslvm_compiler::builtins::{Builtin, Event};
use lslvm_world::is_simulated;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use crate::support::{path, property_config, read};
use crate::workdir::{BACKENDS, Workdir};

const NUMBERS: &str = "0;1;1;2;3;-1;-2;-4;LINK_SET;LINK_THIS;6;7;8;9;17;18;26;33;34;41;0xFFFF;0x80000000;\
    0x7FFFFFFF;PERMISSION_ATTACH;PERMISSION_CHANGE_LINKS | 0x1036;20;3092;0x8010";
const FLOATS: &str = "0.0;0.2;1.0;-1.0;20.0;1e38;1e-40;(float)\"inf\";(float)\"nan\"";
const TEXTS: &str = "\"\";\"one\";\"two\";\"card\";\"box\";\"sit\";\"wave\";\"Standing\";\"é(\";llGetScriptName();url;\"http://a/\"";
const KEYS: &str = "NULL_KEY;llGetOwner();llGetOwner();llGetKey();other;other;llDetectedKey(0);llGetLinkKey(2);\"no key\"";
const VECTORS: &str = "ZERO_VECTOR;llGetPos();llGetPos() + <1, 0, 1>;<0, 0, 0.5>;<-1e38, 1e38, 1e38>;<(float)\"nan\", 1, 1>";
const ROTATIONS: &str = "ZERO_ROTATION;<0, 0, 0, 0>;<1, 2, 3, 4>;<1e38, 0, (float)\"nan\", 1e38>";

const LINES: &str = "ann touches a;bob touches b link 2;ann sits on a;bob sits on a;bob sits on b;ann stands;\
    ann grants;ann grants;bob grants;ann denies;ann wears a;bob wears b;ann removes a;bob drops b;ann takes b;\
    ann rezzes b;bob leaves;bob returns;ann leaves;ann returns;ann walks;ann holds forward for 200ms;a bumps b;\
    b lands;bob pays a 5;send a 1 \"\" b;send b 1 \"\" a;send a 1 \"\" bob;request a GET;ann says \"\" on 1;wait 3s;\
    a crosses to \"North\";b crosses to \"North\";ann crosses to \"North\";ann crosses to \"Sandbox\";a crosses to \"Sandbox\";\
    unload a;load a;animate a lod 1;animate everyone time_factor 0.5 max_start_time 1;expect ann joint mHead rotation is <0, 0, 0> +- 360";

fn one_of(choices: &'static str) -> BoxedStrategy<String> {
    select(choices.split(';').collect::<Vec<_>>()).prop_map(str::to_owned).boxed()
}

fn value(ty: Type) -> BoxedStrategy<String> {
    match ty {
        Type::Integer => one_of(NUMBERS),
        Type::Float => one_of(FLOATS),
        Type::String => one_of(TEXTS),
        Type::Key => one_of(KEYS),
        Type::Vector => one_of(VECTORS),
        Type::Rotation => one_of(ROTATIONS),
        Type::List => {
            let kinds = [NUMBERS, NUMBERS, NUMBERS, FLOATS, TEXTS, VECTORS, VECTORS, ROTATIONS];
            let item = select(kinds.to_vec()).prop_flat_map(one_of);
            vec(item, 0..6).prop_map(|items| format!("[{}]", items.join(", "))).boxed()
        }
    }
}

/// Those that change what exists, or where it is, come up more often.
fn call() -> impl Strategy<Value = String> {
    let all: Vec<_> = Builtin::all().filter(|&function| is_simulated(function)).collect();
    let words = [
        "Permissions",
        "Rez",
        "CreateLink",
        "Break",
        "Attach",
        "Detach",
        "Script",
        "Give",
        "Remove",
        "Params",
    ];
    let drastic: Vec<_> =
        all.iter().copied().filter(|it| words.iter().any(|word| it.name.contains(word))).collect();
    prop_oneof![select(all), select(drastic)].prop_flat_map(|function| {
        let arguments: Vec<_> = function.parameters.iter().map(|&ty| value(ty)).collect();
        arguments
            .prop_map(move |arguments| format!("{}({});\n", function.name, arguments.join(", ")))
    })
}

fn script() -> impl Strategy<Value = String> {
    let handler = |event: Event| {
        let parameters: Vec<_> =
            (0..).zip(event.parameters).map(|(n, ty)| format!("{ty} p{n}")).collect();
        let start = match event {
            Event::STATE_ENTRY => "llRequestPermissions(llGetOwner(), 0x90B6);",
            Event::LINK_MESSAGE => "other = p3;",
            Event::OBJECT_REZ => "other = p0;",
            Event::HTTP_REQUEST => "url = p2; other = p0;",
            _ => "",
        };
        let head = format!("{}({}) {{ {start}\n", event.name, parameters.join(", "));
        vec(call(), 0..7).prop_map(move |calls| format!("{head}{}}}\n", calls.concat()))
    };
    let handlers: Vec<_> = Event::all().map(handler).collect();
    handlers
        .prop_map(|handlers| format!("key other; string url; default {{\n{}}}", handlers.concat()))
}

#[test]
fn random_scripts_and_visitors_upset_nothing() {
    let cases = ([script(), script(), script()], vec(one_of(LINES), 40));
    let config = proptest::test_runner::Config { max_shrink_iters: 0, ..property_config(12) };
    let outcome = TestRunner::new(config).run(&cases, |([one, two, three], lines)| {
        let workdir = Workdir::with("")
            .and("box/one.lsl", one)
            .and("box/two.lsl", two)
            .and("box/child/one.lsl", three);
        let workdir = workdir.and("box/card.txt", "line").and("box/prim.toml", "objects.box = \".\"");
        let workdir = workdir.and("box/wave.bvh", read(&path("samples/dance_ball/wave.bvh")));
        // At the prompt a line that cannot be done does not end the run.
        let typed =
            format!("avatar ann\navatar bob\nobject a box\nobject b box\n{}", lines.join("\n"));
        let mut runs = [(BACKENDS[0], " --reload"), (BACKENDS[BACKENDS.len() - 1], "")].into_iter().map(|(backend, reload)| {
            let options = format!(
                "--extensions --memory mono --memory-limit 1000000 --for 100s --backend {backend}{reload}"
            );
            workdir.typing(&format!("run --interactive --json {options}"), &typed)
        });
        let first = runs.next().unwrap();
        prop_assert!(first.status <= 1 && first.errors.contains("ended at"), "{}", first.errors);
        prop_assert!(runs.all(|other| other.out == first.out), "the back ends differ");
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
}
