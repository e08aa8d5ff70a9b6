//! A program that uses every public item of the released `lslvm` crate. It must compile unchanged
//! in every later release, so add to it when a release adds an item, and never edit what is here.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use lslvm::{
    AvatarId, Backend, Budget, Diagnostic, Engine, Error, ErrorKind, Fault, Happening, Host,
    HostFunction, Instance, Joint, Key, LslType, Memory, ObjectId, Region, Reply, Returned, Script,
    StackFrame, Status, Value,
};

/// Each line compiles only while its types have all its traits.
macro_rules! implement {
    ($([$($type:ty),+]: [$($bounds:tt)+];)+) => {$(
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    )+};
}

implement! {
    [
        AvatarId, Backend, Budget, Diagnostic, Engine, Error, ErrorKind, Fault, Happening, Instance,
        Joint, Key, Memory, ObjectId, Region, Reply, Script, StackFrame, Status, Value
    ]: [Debug + Send + Unpin + 'static];
    [
        AvatarId, Backend, Budget, Diagnostic, Engine, Error, ErrorKind, Fault, Happening, Joint, Key,
        Memory, ObjectId, Reply, Script, StackFrame, Status, Value
    ]: [Clone + Sync];
    [
        AvatarId, Backend, Budget, Diagnostic, Error, ErrorKind, Fault, Happening, Joint, Key, Memory,
        ObjectId, Reply, StackFrame, Status, Value
    ]: [UnwindSafe + RefUnwindSafe];
    [AvatarId, Backend, Budget, ErrorKind, Joint, Memory, ObjectId]: [Copy];
    [Happening, Joint, Reply, Status, Value]: [PartialEq];
    [Budget, Diagnostic, ErrorKind, Fault, Memory, StackFrame]: [Eq];
    [AvatarId, Backend, Key, ObjectId]: [Eq + Hash];
    [Backend, Engine, Key]: [Default];
    [AvatarId, Diagnostic, Error, Fault, Happening, ObjectId, Value]: [Display];
    [Error, Fault]: [std::error::Error];
    [i32, bool, f32, String, Key, [f32; 3], [f32; 4], Vec<Value>]: [LslType + Returned + Into<Value>];
    [&str]: [Into<Value>];
    [(), Result<(), String>, Result<i32, Error>, Result<Result<Key, Fault>, &str>]: [Returned];
    [fn(&str, &[Value]) -> Reply]: [Host];
    [fn()]: [HostFunction<()>];
    [fn(i32) -> i32]: [HostFunction<(i32,)>];
    [fn(i32, bool)]: [HostFunction<(i32, bool)>];
    [fn(i32, bool, f32)]: [HostFunction<(i32, bool, f32)>];
    [fn(i32, bool, f32, Key)]: [HostFunction<(i32, bool, f32, Key)>];
    [fn(i32, bool, f32, Key, i32)]: [HostFunction<(i32, bool, f32, Key, i32)>];
    [fn(i32, bool, f32, Key, i32, i32)]: [HostFunction<(i32, bool, f32, Key, i32, i32)>];
    [fn(i32, bool, f32, Key, i32, i32, i32)]: [HostFunction<(i32, bool, f32, Key, i32, i32, i32)>];
}

/// A user's own function can be generic over the sealed traits.
fn define<Parameters, F: HostFunction<Parameters>>(engine: &mut Engine, name: &str, function: F) {
    let defined: Result<(), Error> = engine.define_function::<Parameters, F>(name, function);
    defined.unwrap();
}

fn define_echo<T: LslType + 'static>(engine: &mut Engine, name: &str) {
    define(engine, name, |value: T| -> T { value });
}

/// Each method, with its exact signature. The generic ones are called in the tests below.
const _: () = {
    type Outcome<T = ()> = Result<T, Error>;

    let _: fn() -> Engine = Engine::new;
    let _: fn(&mut Engine, &str) -> Outcome = Engine::define_macro;
    let _: fn(&Engine, &str, &str) -> Outcome<Script> = Engine::compile;
    let _: fn(&Engine, &str, &str) -> Outcome<Script> = Engine::compile_ir;
    let _: fn(&Engine, &[u8]) -> Outcome<Script> = Engine::load;
    let _: fn(&Engine, &[u8], Backend) -> Outcome<Instance> = Engine::restore_instance;
    let _: fn(&Engine, &str, u64, Backend) -> Region = Engine::new_region;
    let _: fn(&Engine, &[u8], Backend) -> Outcome<Vec<Region>> = Engine::restore_regions;

    let _: fn(&Error) -> ErrorKind = Error::kind;
    let _: fn(&Error) -> &[Diagnostic] = Error::diagnostics;

    let _: [Budget; 2] = [Budget::LSO, Budget::MONO];
    let _: fn(Budget, u32) -> Budget = Budget::with_limit;

    let _: fn(&Script, Backend, Budget) -> Outcome<Instance> = Script::instantiate;
    let _: fn(&Script) -> &[Diagnostic] = Script::warnings;
    let _: fn(&Script, Budget) -> u64 = Script::size;
    let _: fn(&Script) -> Script = Script::stripped;
    let _: fn(&Script) -> Vec<u8> = Script::to_bytes;
    let _: fn(&Script) -> String = Script::to_ir;

    let _: fn(&mut Instance, &str, &[Value]) -> Outcome = Instance::post;
    let _: fn(&mut Instance, &mut dyn Host, u32) -> Status = Instance::run;
    let _: fn(&mut Instance) = Instance::reset;
    let _: fn(&mut Instance, u64) = Instance::set_seed;
    let _: fn(&Instance) -> Memory = Instance::memory;
    let _: fn(&Instance) -> Budget = Instance::budget;
    let _: fn(&Instance) -> u64 = Instance::fuel_used;
    let _: fn(&Instance) -> &str = Instance::state;
    let _: fn(&Instance, &str) -> Option<Value> = Instance::global;
    let _: fn(&Instance) -> Vec<u8> = Instance::save;

    let _: fn(&mut Region, &str) -> AvatarId = Region::add_avatar;
    let _: fn(&mut Region, &str, AvatarId, [f32; 3]) -> Outcome<ObjectId> = Region::add_object;
    let _: fn(&mut Region, ObjectId, &str, &Script, Budget) -> Outcome = Region::add_script;
    let _: fn(&mut Region, ObjectId, &str, &str) -> Outcome = Region::add_notecard;
    let _: fn(&mut Region, ObjectId, &str, &[u8]) -> Outcome = Region::add_animation;
    let _: fn(&Region, &str) -> Option<AvatarId> = Region::avatar;
    let _: fn(&Region, &str) -> Option<ObjectId> = Region::object;
    let _: fn(&mut Region, AvatarId, ObjectId) -> Outcome = Region::touch;
    let _: fn(&mut Region, AvatarId, i32, &str) -> Outcome = Region::say;
    let _: fn(&mut Region, AvatarId, &str) -> Outcome = Region::press;
    let _: fn(&mut Region, AvatarId, bool) -> Outcome = Region::answer;
    let _: fn(&mut Region, AvatarId, ObjectId) -> Outcome = Region::sit;
    let _: fn(&mut Region, AvatarId, [f32; 3]) -> Outcome = Region::stand;
    let _: fn(&mut Region, AvatarId, ObjectId) -> Outcome = Region::wear;
    let _: fn(&mut Region, Duration) -> Vec<Happening> = Region::advance;
    let _: fn(&Region) -> Duration = Region::now;
    let _: fn(&mut Region, AvatarId) -> Outcome<Vec<Joint>> = Region::pose;
    let _: fn(&Region) -> Vec<u8> = Region::save;
    let _: fn(&mut Region, ObjectId) -> Outcome<Vec<u8>> = Region::send_object;
    let _: fn(&mut Region, AvatarId) -> Outcome<Vec<u8>> = Region::send_avatar;
    let _: fn(&mut Region, &[u8], [f32; 3]) -> Outcome = Region::receive;

    let _: fn(&Happening) -> Duration = Happening::time;
    let _: fn(&Happening) -> &str = Happening::kind;
    let _: fn(&Happening) -> Cow<'_, str> = Happening::text;
    let _: fn(&Happening) -> &str = Happening::object;
    let _: fn(&Happening) -> &str = Happening::script;
    let _: fn(&Happening) -> Option<&str> = Happening::recipient;
    let _: fn(&Happening) -> Option<i32> = Happening::number;
    let _: fn(&Happening) -> &[String] = Happening::buttons;
    let _: fn(&Happening) -> Option<Fault> = Happening::fault;
};

/// Each variant that holds something, with its exact type.
const _: () = {
    let _: fn(String) -> Key = Key;
    let _: fn(i32) -> Value = Value::Integer;
    let _: fn(f32) -> Value = Value::Float;
    let _: fn(String) -> Value = Value::String;
    let _: fn(Key) -> Value = Value::Key;
    let _: fn([f32; 3]) -> Value = Value::Vector;
    let _: fn([f32; 4]) -> Value = Value::Rotation;
    let _: fn(Vec<Value>) -> Value = Value::List;
    let _: fn(Value) -> Reply = Reply::Value;
    let _: fn(Duration) -> Reply = Reply::Sleep;
    let _: fn(String) -> Reply = Reply::Fault;
    let _: fn(Duration) -> Status = Status::Sleeping;
    let _: fn(Fault) -> Status = Status::Faulted;
};

/// It has only the method that a host must have.
struct Silent;

impl Host for Silent {
    fn call(&mut self, _function: &str, _arguments: &[Value]) -> Reply {
        Reply::Nothing
    }
}

/// It borrows, and is neither `Send` nor `'static`.
struct Recorder<'a>(&'a std::cell::RefCell<Vec<String>>);

impl Host for Recorder<'_> {
    fn call(&mut self, function: &str, arguments: &[Value]) -> Reply {
        self.0.borrow_mut().push(format!("{function} {}", arguments[0]));
        Reply::Nothing
    }

    fn state_changed(&mut self, state: &str) {
        self.0.borrow_mut().push(format!("state {state}"));
    }

    fn was_reset(&mut self) {
        self.0.borrow_mut().push("reset".into());
    }
}

fn instance_of(engine: &Engine, source: &str) -> Instance {
    engine.compile("a.lsl", source).unwrap().instantiate(Backend::default(), Budget::LSO).unwrap()
}

#[test]
fn the_jit_is_the_default_where_it_is_built_in() {
    let script = Engine::default().compile("a.lsl", "default { timer() {} }").unwrap();
    let on_jit = script.instantiate(Backend::Jit, Budget::MONO).map(drop).map_err(|it| it.kind());
    if cfg!(feature = "jit") {
        assert_eq!((Backend::default(), on_jit), (Backend::Jit, Ok(())));
    } else {
        assert_eq!((Backend::default(), on_jit), (Backend::Interpreter, Err(ErrorKind::Backend)));
    }
    assert_eq!([Backend::Interpreter as u8, Backend::Jit as u8], [0, 1]);
    script.instantiate(Backend::Auto, Budget::MONO).expect("it needs no JIT");
}

#[test]
fn a_host_defines_things_and_follows_an_instance() {
    let mut engine = Engine::new();
    define_echo::<Key>(&mut engine, "echo");
    let eight =
        |a: i32, b: bool, c: f32, d: String, e: Key, f: [f32; 3], g: [f32; 4], h: Vec<Value>| {
            Ok::<_, Error>(format!("{a} {b} {c} {d} {} {} {} {}", e.0, f[2], g[3], h.len()))
        };
    define(&mut engine, "eight", eight);
    engine.define_constant("TEXT", "four").unwrap();
    engine.define_macro("ONE").unwrap();
    let mut asked = Vec::new();
    let resolver = |name: &str, from: &str| -> Result<(String, String), String> {
        asked.push(format!("{from} includes {name}"));
        Ok((name.into(), "integer count = 3;".into()))
    };
    let source = r#"#include "count.lslh"
        default { state_entry() {
            llOwnerSay(eight(ONE, 2, count, TEXT, echo("five"), <0, 0, 6>, <0, 0, 0, 7>, [8]));
            state other;
        } }
        state other { state_entry() { llSleep(2); llResetScript(); } }"#;
    let script = engine.compile_with_resolver("a.lsl", source, resolver).unwrap();
    assert_eq!(asked, ["a.lsl includes count.lslh"]);

    let mut instance = script.instantiate(Backend::default(), Budget::LSO).unwrap();
    let calls = Default::default();
    let asleep = Status::Sleeping(Duration::from_secs(2));
    assert_eq!(instance.run(&mut Recorder(&calls), 1000), asleep);
    assert_eq!(instance.run(&mut Recorder(&calls), 1000), asleep);
    assert_eq!(calls.take()[..3], ["llOwnerSay 1 true 3 four five 6 7 1", "state other", "reset"]);
    assert_eq!(instance.run(&mut Silent, 1000), asleep);

    let Memory { code, stack, heap, peak, limit, .. } = instance.memory();
    let used: u64 = code + stack + heap;
    assert!(0 < used && used <= peak && limit == 16_384_u64);
}

#[test]
fn an_instance_says_why_it_has_stopped() {
    let source = "default { timer() { while (TRUE); }\n touch(integer n) { n /= n; } }";
    let mut instance = instance_of(&Engine::new(), source);
    assert_eq!(instance.run(&mut Silent, 100), Status::Idle);
    instance.post("timer", &[]).unwrap();
    assert_eq!(instance.run(&mut Silent, 100), Status::OutOfFuel);
    instance.reset();
    instance.post("touch", &[Value::from(false)]).unwrap();
    let Status::Faulted(Fault { error, stack, .. }) = instance.run(&mut Silent, 100) else {
        panic!("it divides by zero")
    };
    let (error, mut stack): (String, Vec<StackFrame>) = (error, stack);
    let StackFrame { function, file, line, .. } = stack.remove(0);
    let found: (String, String, String, Option<u32>) = (error, function, file, line);
    assert_eq!(found, ("Math Error".into(), "touch".into(), "a.lsl".into(), Some(2)));
}

#[test]
fn errors_have_kinds_and_diagnostics() {
    let (plain, mut extended) = (Engine::new(), Engine::new());
    define(&mut extended, "own", || ());
    let script = extended.compile("a.lsl", "default { timer() { integer n; own(); } }").unwrap();
    let unlinked = plain.load(&script.to_bytes());
    let kinds = [
        plain.compile("a.lsl", "default").map(drop),
        script.instantiate(Backend::Interpreter, Budget::LSO.with_limit(1)).map(drop),
        plain.load(b"").map(drop),
        unlinked.and_then(|script| script.instantiate(Backend::Interpreter, Budget::LSO)).map(drop),
        extended.define_constant("own", 1),
    ];
    use ErrorKind::{Compile, DoesNotFit, Refused, Unlinked, Unreadable};
    let wanted = [Compile, DoesNotFit, Unreadable, Unlinked, Refused];
    assert_eq!(kinds.map(|result| result.unwrap_err().kind()), wanted);
    assert_eq!(wanted.map(|kind| kind as u8), [0, 1, 2, 3, 5]);

    let Diagnostic { is_error, name, file, line, column, message, help, .. } =
        script.warnings()[0].clone();
    let place: (bool, Option<&'static str>, String, u32, u32) =
        (is_error, name, file, line, column);
    assert_eq!(place, (false, Some("unused-variable"), "a.lsl".into(), 1, 29));
    let (message, _): (String, Option<String>) = (message, help);
    assert!(message.contains("`n`"), "{message}");
}

#[test]
fn a_region_outlives_its_engine_and_changes_threads() {
    let (mut region, script) = {
        let engine = Engine::new();
        let source = r#"default { touch_start(integer n) { llDialog(llDetectedKey(0), "Pick", ["A"], 5); } }"#;
        (engine.new_region("Here", 0, Backend::default()), engine.compile("a.lsl", source).unwrap())
    };
    let ann = region.add_avatar("ann");
    let menu = region.add_object("menu", ann, [128.0, 128.0, 25.0]).unwrap();
    region.add_script(menu, "main", &script, Budget::MONO).unwrap();
    region.touch(ann, menu).unwrap();
    assert_eq!(HashSet::from([ann.to_string(), menu.to_string()]).len(), 2);

    let Joint { name, parent, position, rotation, .. } = region.pose(ann).unwrap()[0];
    let root: (&'static str, Option<usize>, [f32; 3], [f32; 4]) =
        (name, parent, position, rotation);
    assert_eq!((root.0, root.1), ("mPelvis", None));

    let thread = std::thread::spawn(move || region.advance(Duration::from_secs(1)));
    let dialog = &thread.join().unwrap()[0];
    assert_eq!((dialog.kind(), dialog.number()), ("dialog", Some(5)));
    assert_eq!((dialog.object(), dialog.script(), &*dialog.text()), ("menu", "main", "Pick"));
}
