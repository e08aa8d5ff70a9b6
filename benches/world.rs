//! Times the region: many scripts, many events, and the cost of objects that are out of range.
//! Run it with `cargo bench --bench world`.

mod support;

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use lslvm_jit::Jit;
use lslvm_vm::{Backend, Interpreter};
use lslvm_world::{
    AvatarId, Blueprint, Placement, Region, ScriptCode, Settings, Visitor, WorldTime,
};
use support::{pass, program};

const SECOND: WorldTime = WorldTime::frames(45);

const IDLE: &str = r#"integer touches; default {
    state_entry() { llListen(5, "", "", ""); }
    touch_start(integer n) { llSay(0, "touched " + (string)(++touches)); }
    listen(integer channel, string name, key id, string text) { touches = 0; } }"#;

/// What each is, and a script that handles such an event every second frame.
const EVENTS: [(&str, &str); 4] = [
    ("timer", "integer n; default { state_entry() { llSetTimerEvent(0.01); } timer() { ++n; } }"),
    (
        "link message",
        r#"default { state_entry() { llMessageLinked(LINK_THIS, 0, "ping", ""); }
        link_message(integer link, integer n, string text, key id) { llMessageLinked(LINK_THIS, n + 1, text, id); llSleep(0.04); } }"#,
    ),
    (
        "chat",
        r#"default { state_entry() { llListen(5, "", "", "stop"); llSetTimerEvent(0.01); }
        timer() { llWhisper(5, "hello"); } listen(integer channel, string name, key id, string text) { } }"#,
    ),
    (
        "sensor",
        r#"default { state_entry() { llSensorRepeat("", "", AGENT | ACTIVE | PASSIVE, 5, PI, 0.01); }
        sensor(integer n) { } no_sensor() { } }"#,
    ),
];

fn main() {
    let (before, mut crowd) = (resident_bytes(), Stage::new());
    crowd.fill(jit(IDLE), 100_000, 0.0);
    pass(&mut crowd.region, SECOND);
    if let Some((before, after)) = before.zip(resident_bytes()) {
        println!(
            "100,000 idle scripts, each in a prim of its own: {} bytes each",
            (after - before) / 100_000
        );
    }
    println!("An hour of them: {:.1?}", pass(&mut crowd.region, WorldTime::frames(45 * 3600)));
    drop(crowd);

    println!(
        "\n| Nanoseconds for each | interpreter | JIT | JIT, with ten times the objects |\n|---|---|---|---|"
    );
    for (name, text) in EVENTS {
        let interpreter = Arc::new(Interpreter::new(program(text)));
        let times = [(interpreter as _, 0), (jit(text), 0), (jit(text), 9000)]
            .map(|(backend, others)| each_event(backend, others));
        println!("| {name} | {} |", times.map(|time| time.as_nanos().to_string()).join(" | "));
    }

    let load_and_unload = |count| {
        for number in 0..count {
            let mut stage = Stage::new();
            stage.fill(
                jit(&format!("default {{ state_entry() {{ llOwnerSay((string){number}); }} }}")),
                1,
                0.0,
            );
            pass(&mut stage.region, SECOND);
        }
        resident_bytes()
    };
    if let Some((warm, after)) = load_and_unload(500).zip(load_and_unload(5000)) {
        println!(
            "\n5,000 JIT programs, loaded, run and unloaded: the process grows by {} bytes",
            after.saturating_sub(warm)
        );
    }
}

/// A thousand objects are busy. The others, which listen too, are far above them.
fn each_event(backend: Arc<dyn Backend>, others: u32) -> Duration {
    const BUSY: u32 = 1000;
    let mut stage = Stage::new();
    stage.fill(backend, BUSY, 0.0);
    stage.fill(jit(IDLE), others, 1000.0);
    pass(&mut stage.region, SECOND);
    (0..30).map(|_| pass(&mut stage.region, WorldTime::frames(20))).min().unwrap() / (10 * BUSY)
}

fn jit(text: &str) -> Arc<dyn Backend> {
    Arc::new(Jit::new(program(text)).unwrap())
}

struct Stage {
    region: Region,
    owner: AvatarId,
}

impl Stage {
    fn new() -> Self {
        let mut region = Region::new(Settings::default());
        Self { owner: region.add_avatar(Visitor::new("owner")), region }
    }

    /// In a grid, 8 m apart, from this height up.
    fn fill(&mut self, backend: Arc<dyn Backend>, count: u32, height: f32) {
        let blueprint = self.region.reserve_blueprint();
        let code = self.region.add_code(&ScriptCode::new(backend, 65_536, "").unwrap());
        self.region.define_blueprint(blueprint, Blueprint::of_script("script", code));
        for index in 0..count {
            let cell =
                Vec3::from_array([index % 32, index / 32 % 32, index / 1024].map(|it| it as f32));
            self.region.place(
                blueprint,
                "object",
                self.owner,
                Placement::at(8.0 * cell + Vec3::Z * height),
            );
        }
    }
}

/// On Linux.
fn resident_bytes() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.split("VmRSS:").nth(1)?.split_whitespace().next()?;
    Some(kilobytes.parse::<usize>().ok()? << 10)
}
