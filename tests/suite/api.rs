//! The `lslvm` crate, as an engine's developer uses it.

use std::thread;
use std::time::Duration;

use lslvm::{
    Backend, Budget, Engine, ErrorKind, Host, Instance, Key, Region, Reply, Script, Status, Value,
};

use crate::exercise::PUBLIC_BACKENDS;
use crate::support::on_entry;

#[derive(Default)]
struct Log(Vec<String>);

impl Host for Log {
    fn call(&mut self, function: &str, arguments: &[Value]) -> Reply {
        match function {
            "llGetPos" => return Reply::Value("here".into()),
            "llGetRot" => panic!("a host's own mistake"),
            _ => self.0.extend(arguments.iter().map(Value::to_string)),
        }
        Reply::Nothing
    }

    fn state_changed(&mut self, state: &str) {
        self.0.push(format!("to {state}"));
    }

    fn was_reset(&mut self) {
        self.0.push("reset".into());
    }
}

fn instances(engine: &Engine, text: &str) -> impl Iterator<Item = Instance> + use<> {
    let script = engine.compile("a.lsl", text).unwrap();
    PUBLIC_BACKENDS.iter().map(move |&backend| script.instantiate(backend, Budget::MONO).unwrap())
}

fn run(instance: &mut Instance) -> (Status, Vec<String>) {
    let mut log = Log::default();
    (instance.run(&mut log, 10_000), log.0)
}

#[test]
fn what_is_shared_can_go_to_other_threads() {
    fn sent<T: Send>() {}
    fn shared<T: Send + Sync>() {}
    let _: [fn(); 5] = [
        sent::<Instance>,
        sent::<Region>,
        shared::<Engine>,
        shared::<Script>,
        shared::<lslvm::Error>,
    ];

    let text = "list l; default { touch(integer n) { l += (string)n; llOwnerSay((string)l); } }";
    for mut instance in instances(&Engine::new(), text) {
        for (number, wanted) in [(1, "1"), (2, "12")] {
            instance.post("touch", &[number.into()]).unwrap();
            assert_eq!(
                thread::scope(|scope| scope.spawn(|| run(&mut instance)).join().unwrap().1),
                [wanted]
            );
        }
    }
}

#[test]
fn states_resets_and_sleeps_follow_the_language() {
    let text = r#"default {
        touch(integer n) { print(n); llSleep(0.2); state other; }
        state_exit() { llOwnerSay("exit"); } }
        state other { state_entry() { llOwnerSay("entry"); } touch(integer n) { llResetScript(); } }"#;
    for mut instance in instances(&Engine::new(), text) {
        (1..=2).for_each(|number| instance.post("touch", &[number.into()]).unwrap());
        assert_eq!(
            run(&mut instance),
            (Status::Sleeping(Duration::from_millis(200)), vec!["1".into()])
        );
        assert_eq!(run(&mut instance).1, ["exit", "to other", "entry"]);
        instance.post("touch", &[3.into()]).unwrap();
        assert_eq!((run(&mut instance).1, instance.state()), (vec!["reset".into()], "default"));
    }
}

#[test]
fn a_wrong_event_is_refused() {
    let mut instance = instances(&Engine::new(), "default { timer() {} }").next().unwrap();
    let mut refusal =
        |event, arguments: &[Value]| instance.post(event, arguments).unwrap_err().to_string();
    assert!(refusal("tuch", &[]).contains("did you mean `touch`?"));
    assert!(
        refusal("touch", &[]).contains("it takes (integer)")
            && refusal("timer", &[1.into()]).contains("it takes ()")
    );
    assert!(
        refusal("touch", &[vec![Value::List(Vec::new())].into()]).contains("cannot hold a list")
    );
    assert_eq!((0..100).take_while(|_| instance.post("timer", &[]).is_ok()).count(), 64);
}

#[test]
fn a_hosts_mistake_stops_only_the_script() {
    let mut engine = Engine::new();
    engine.define_function("boom", || -> i32 { panic!("a function's own mistake") }).unwrap();
    engine.define_function("refuse", || Err::<(), _>("not today")).unwrap();
    for (call, words) in [
        ("llGetPos()", "it gave string, not vector"),
        ("llGetRot()", "panicked"),
        ("boom()", "panicked"),
        ("refuse()", "not today"),
    ] {
        for mut instance in instances(&engine, &format!("f() {{\n{call}; }}\n{}", on_entry("f();")))
        {
            let (Status::Faulted(fault), _) = run(&mut instance) else {
                panic!("{call} went well")
            };
            assert!(
                fault.error.contains(words) && fault.to_string().ends_with("in f, at a.lsl:2"),
                "{fault}"
            );
            assert_eq!(run(&mut instance).0, Status::Idle);
        }
    }
}

#[test]
fn a_function_takes_and_gives_every_type() {
    let mut engine = Engine::new();
    let gather =
        |a: i32, b: bool, c: f32, d: String, e: Key, f: [f32; 3], g: [f32; 4], h: Vec<Value>| {
            [vec![a.into(), b.into(), c.into(), d.into(), e.into(), f.into(), g.into()], h].concat()
        };
    engine.define_function("gather", gather).unwrap();
    engine.define_function("llAbs", |number: i32| number + 1).unwrap();
    engine.define_constant("OWN", Key("k".into())).unwrap();
    let body = r#"all = gather(llAbs(-3), 5, 2, OWN, "s", <1, 2, 3>, ZERO_ROTATION, [OWN]);"#;
    let wanted: Vec<Value> = vec![
        (-2).into(),
        1.into(),
        2.0.into(),
        "k".into(),
        Key("s".into()).into(),
        [1.0, 2.0, 3.0].into(),
        [0.0, 0.0, 0.0, 1.0].into(),
        Key("k".into()).into(),
    ];
    for mut instance in instances(&engine, &format!("list all; {}", on_entry(body))) {
        run(&mut instance);
        assert_eq!(instance.global("all"), Some(wanted.clone().into()));
    }
    for name in ["gather", "OWN", "if", "timer", "two words", ""] {
        assert_eq!(
            engine.define_constant(name, 1).unwrap_err().kind(),
            ErrorKind::Refused,
            "{name}"
        );
    }
    assert!(
        engine.define_constant("NAN", f32::NAN).is_err()
            && engine.define_constant("NONE", Vec::new()).is_err()
    );
}

#[test]
fn a_compiled_script_needs_its_functions_with_their_types() {
    let engine_with = |define: fn(&mut Engine) -> Result<(), lslvm::Error>| {
        let mut engine = Engine::new();
        define(&mut engine).map(|()| engine).unwrap()
    };
    let first = engine_with(|it| it.define_function("answer", || 1));
    let bytes = first.compile("a.lsl", &on_entry("llSay(answer(), \"\");")).unwrap().to_bytes();
    let start =
        |engine: Engine| engine.load(&bytes).unwrap().instantiate(Backend::default(), Budget::LSO);
    assert_eq!(
        run(&mut start(engine_with(|it| it.define_function("answer", || 42))).unwrap()).1[0],
        "42"
    );
    for engine in [Engine::new(), engine_with(|it| it.define_function("answer", || 1.5))] {
        let error = start(engine).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unlinked
                && error.to_string().contains("answer() -> integer"),
            "{error}"
        );
    }
}

#[test]
fn errors_have_their_kinds_and_places() {
    let engine = Engine::new();
    let error = engine.compile("a.lsl", &on_entry("\n  llSey(0, \"\");")).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Compile && error.to_string().starts_with("a.lsl:2:3: error:"),
        "{error}"
    );
    let script = engine.compile("a.lsl", &on_entry("")).unwrap();
    let tight = Budget::MONO.with_limit(script.size(Budget::MONO) as u32 - 1);
    assert_eq!(
        script.instantiate(Backend::Interpreter, tight).unwrap_err().kind(),
        ErrorKind::DoesNotFit
    );
    assert_eq!(
        engine.restore_instance(&script.to_bytes(), Backend::Interpreter).unwrap_err().kind(),
        ErrorKind::Unreadable
    );
    let jit = script.instantiate(Backend::Jit, Budget::MONO).err().map(|error| error.kind());
    assert_eq!(jit, (!cfg!(feature = "jit")).then_some(ErrorKind::Backend));
}

const WANDERER: &str = r#"list log; default {
    state_entry() { llSetTimerEvent(0.1); llListen(1, "", "", ""); }
    timer() { log = llList2List(log + llFrand(9), -3, -1); llSay(1, (string)log); }
    listen(integer channel, string name, key id, string text) { llSay(0, name + text); }
    changed(integer change) { if (change & CHANGED_REGION) llSay(0, "in " + llGetRegionName()); } }"#;

#[test]
fn regions_on_threads_give_what_they_give_on_one() {
    let engine = Engine::new();
    let script = engine.compile("a.lsl", WANDERER).unwrap();
    let story = |threads: bool| {
        let mut regions = ["West", "East"].map(|name| {
            let mut region = engine.new_region(name, 0, Backend::default());
            let owner = region.add_avatar("Ann");
            for name in [name, "other"] {
                let object = region.add_object(name, owner, [9.0; 3]).unwrap();
                region.add_script(object, "wanderer", &script, Budget::MONO).unwrap();
            }
            region
        });
        let mut all = Vec::new();
        for round in 0..4 {
            let advance = |region: &mut Region| region.advance(Duration::from_secs(1));
            all.extend(match threads {
                true => thread::scope(|scope| {
                    regions
                        .each_mut()
                        .map(|it| scope.spawn(move || advance(it)))
                        .map(|it| it.join().unwrap())
                }),
                false => regions.each_mut().map(advance),
            });
            let traveller = regions[round % 2].object("West").unwrap();
            let bytes = regions[round % 2].send_object(traveller).unwrap();
            regions[1 - round % 2].receive(&bytes, [9.0; 3]).unwrap();
            assert_eq!(
                (regions[round % 2].object("West"), regions[1 - round % 2].object("West")),
                (None, Some(traveller))
            );
        }
        all.concat()
    };
    let alone = story(false);
    assert_eq!(alone.iter().filter(|it| it.text().starts_with("in ")).count(), 3);
    assert!(alone == story(true));
}

#[test]
fn a_traveller_keeps_its_times_in_a_region_with_another_clock() {
    let engine = Engine::new();
    let text = "default { state_entry() { llSetTimerEvent(10); } timer() { llOwnerSay((string)llGetTime()); } }";
    let [mut old, mut young] =
        ["Old", "Young"].map(|name| engine.new_region(name, 0, Backend::default()));
    old.advance(Duration::from_secs(1000));
    let ann = old.add_avatar("Ann");
    let watch = old.add_object("watch", ann, [9.0; 3]).unwrap();
    old.add_script(watch, "hands", &engine.compile("a.lsl", text).unwrap(), Budget::LSO).unwrap();
    old.wear(ann, watch).unwrap();
    old.advance(Duration::from_secs(16));
    assert!(old.send_object(watch).unwrap_err().to_string().contains("only with Ann"));

    let bytes = old.send_avatar(ann).unwrap();
    young.receive(&bytes, [9.0; 3]).unwrap();
    assert!(
        young
            .receive(&bytes, [9.0; 3])
            .unwrap_err()
            .to_string()
            .contains("Ann is in Young already")
    );
    assert!(old.touch(ann, watch).is_err() && old.advance(Duration::from_secs(60)).is_empty());
    let said = young.advance(Duration::from_secs(5));
    assert_eq!((said[0].time(), &*said[0].text()), (Duration::from_secs(4), "20.000000"));
}
