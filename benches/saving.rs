//! Times saving and restoring a full script, and two regions on two threads.
//! Run it with `cargo bench --bench saving`.

use std::hint::black_box;
use std::thread;
use std::time::{Duration, Instant};

use lslvm::{Backend, Budget, Engine, Instance, Region, Reply, Script, Status, Value};

/// What each holds, and the statement that adds to it until the memory is full.
const FILLINGS: [(&str, &str); 4] = [
    ("One string", r#"text += "sixteen letters.";"#),
    ("A list of integers", "items += i;"),
    ("A list of short strings", "items += (string)i;"),
    (
        "A list of keys, vectors and text",
        r#"items += [llGenerateKey(), <i, i, i>, "name " + (string)i];"#,
    ),
];

const BUSY: &str = r#"list seen; default {
    state_entry() { llSetTimerEvent(0.05); llListen(5, "", "", ""); }
    timer() { integer i; float sum; for (; i < 50; ++i) sum += llFrand(1); llMessageLinked(LINK_THIS, 0, (string)sum, ""); }
    link_message(integer link, integer n, string text, key id) { seen = llList2List(seen + text, -8, -1); } }"#;

fn main() {
    let engine = Engine::new();
    println!(
        "| Microseconds | Charged | Bytes | Save | Restore | Restore, with its code not loaded |\n|---|---|---|---|---|---|"
    );
    for (name, statement) in FILLINGS {
        let instance = full(&engine, statement);
        let (saved, memory) = (instance.save(), instance.memory());
        let restore =
            |engine: &Engine| engine.restore_instance(&saved, Backend::default()).unwrap();
        let times = [
            median(|| instance.save()),
            median(|| restore(&engine)),
            median(|| restore(&Engine::new())),
        ];
        let [save, warm, cold] = times.map(|time| time.as_secs_f64() * 1e6);
        let charged = memory.code + memory.stack + memory.heap;
        println!("| {name} | {charged} | {} | {save:.1} | {warm:.1} | {cold:.0} |", saved.len());
    }

    let script = engine.compile("busy.lsl", BUSY).unwrap();
    let (mut one, mut two) = (Duration::MAX, Duration::MAX);
    // A region is made by the thread that runs it, as a server's would be.
    let serve = |name| serve(engine.new_region(name, 0, Backend::default()), &script);
    for _ in 0..15 {
        one = one
            .min(time(|| thread::scope(|scope| _ = scope.spawn(|| ["West", "East"].map(serve)))));
        two = two.min(time(|| {
            thread::scope(|scope| _ = ["West", "East"].map(|name| scope.spawn(move || serve(name))))
        }));
    }
    println!(
        "\nTwo regions: {one:.1?} on one thread, {two:.1?} on two, {:.2} times as fast",
        one.div_duration_f64(two)
    );
}

fn serve(mut region: Region, script: &Script) {
    let owner = region.add_avatar("Ann");
    for index in 0..500 {
        let object = region.add_object("box", owner, [index as f32 / 2.0, 9.0, 9.0]).unwrap();
        region.add_script(object, "busy", script, Budget::MONO).unwrap();
    }
    let happenings: usize =
        (0..100).map(|_| region.advance(Duration::from_millis(100)).len()).sum();
    assert!(happenings > 90_000, "only {happenings} things have happened");
}

/// It is asleep in a call.
fn full(engine: &Engine, statement: &str) -> Instance {
    let source = format!(
        "string text; list items; nap() {{ llSleep(1); }}
        default {{ state_entry() {{ integer i; while (llGetUsedMemory() < 65000) {{ {statement} ++i; }} nap(); }} }}"
    );
    let mut instance = engine
        .compile("full.lsl", &source)
        .unwrap()
        .instantiate(Backend::default(), Budget::MONO)
        .unwrap();
    let status = instance.run(&mut |_: &str, _: &[Value]| Reply::Nothing, u32::MAX);
    assert!(matches!(status, Status::Sleeping(_)), "{status:?}");
    instance
}

/// Without dropping the result.
fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed()
}

fn median<T>(work: impl Fn() -> T) -> Duration {
    let mut times: Vec<_> = (0..1001).map(|_| time(&work)).collect();
    times.sort();
    times[times.len() / 2]
}
