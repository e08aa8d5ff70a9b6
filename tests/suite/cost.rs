//! A library call is cheap, or pays for what it does. The prices are those of `docs/world.md`, and
//! `benches/library/` holds them to real time.

use std::sync::Arc;

use lslvm::{Budget, Engine, Reply, Value};
use lslvm_compiler::Type;
use lslvm_compiler::builtins::Builtin;
use lslvm_vm::Backend;
use lslvm_vm::Profile::Mono;
use lslvm_world::{
    Blueprint, Placement, Pool, PrimId, PrimPlan, Region, ScriptCode, Settings, Visitor,
};

use crate::support::{PROFILES, add_script, backends, on_entry, program, run_region};

const LIMIT: u32 = 65_536;

/// Leaves `s` with 16,384 characters.
const LONG_TEXT: &str = r#"string s = "a"; integer i; for (i = 0; i < 14; ++i) s += s;"#;

/// Leaves `l` with 4,096 items that share that text.
fn shared_list() -> String {
    format!("{LONG_TEXT} list l = [s]; for (i = 0; i < 12; ++i) l += l;")
}

fn interpreted(text: &str) -> Arc<dyn Backend> {
    backends(program(text, Mono)).remove(0)
}

fn fuel_used(region: &Region, prim: PrimId) -> u64 {
    region.instances(prim).map(|(_, instance)| instance.fuel_used()).sum()
}

/// A region with `others` objects that each run `bystander`, and a caller of `prims` prims.
#[derive(Clone, Copy)]
struct Crowd<'a> {
    prims: usize,
    others: usize,
    bystander: &'a str,
}

const ALONE: Crowd = Crowd { prims: 1, others: 0, bystander: "" };

impl Crowd<'_> {
    /// The fuel that `call` costs after `setup`, which must be the same on every back end.
    fn price(self, setup: &str, call: &str) -> u64 {
        let fuel = |body: String| {
            let all = backends(program(&on_entry(&body), Mono));
            let all = Vec::from_iter(all.into_iter().map(|backend| self.fuel_of(backend)));
            assert!(all.iter().all(|&fuel| fuel == all[0]), "{call}: {all:?}");
            all[0]
        };
        fuel(format!("llSleep(1); {setup} {call};")) - fuel(format!("llSleep(1); {setup}"))
    }

    fn fuel_of(self, backend: Arc<dyn Backend>) -> u64 {
        let mut region = Region::new(Settings::default());
        region.cap_pool(Pool::Region, Some(u64::MAX));
        let bystander = interpreted(&on_entry(self.bystander));
        for _ in 0..self.others {
            add_script(&mut region, bystander.clone(), LIMIT);
        }
        let code = region.add_code(&ScriptCode::new(backend, LIMIT, "").unwrap());
        let children = vec![PrimPlan::default(); self.prims - 1];
        let (id, owner) = (region.reserve_blueprint(), region.add_avatar(Visitor::new("ann")));
        region.define_blueprint(id, Blueprint { children, ..Blueprint::of_script("script", code) });
        let root = region.place(id, "caller", owner, Placement::default());
        run_region(&mut region, 60);
        fuel_used(&region, root)
    }
}

#[test]
fn an_ordinary_call_has_its_plain_price() {
    let crowd = Crowd { prims: 20, others: 20, bystander: r#"llListen(1, "", "", "no");"# };
    for (call, price) in [
        ("llGetMass()", 10),
        ("llGetObjectDetails(llGetKey(), [OBJECT_NAME, OBJECT_POS, OBJECT_MASS])", 2 * 10),
        ("llGetParcelPrimCount(ZERO_VECTOR, PARCEL_COUNT_TOTAL, 0)", 10),
        (r#"llRegionSay(1, "yes")"#, 10 + 100),
        ("llSetLinkPrimitiveParamsFast(LINK_SET, [PRIM_GLOW, ALL_SIDES, 0.5])", 10 + 20 * 10),
    ] {
        assert_eq!(crowd.price("", call), price, "{call}");
    }
}

#[test]
fn text_is_paid_for_though_the_result_is_shared_or_short() {
    for call in ["llCSV2List(s)", "llBase64ToInteger(s)", "llDumpList2String([], s)"] {
        assert!(ALONE.price(LONG_TEXT, call) >= 16_384 / 64, "{call}");
    }
    let hollow = format!(r#"{LONG_TEXT} s = "<" + llReplaceSubString(s, "aaaa", ",", 0);"#);
    assert!(ALONE.price(&hollow, "llCSV2List(s)") >= 4096 / 64);
}

#[test]
fn a_list_pays_for_its_text_each_time_that_it_holds_it() {
    assert!(ALONE.price(&shared_list(), "llParticleSystem(l)") >= 4096 * 16_384 / 64);
}

#[test]
fn a_message_pays_for_the_copy_that_its_recipient_makes() {
    let fuel = |handler: &str| {
        let send = r#"s = llReplaceSubString(s, "a", "é", 0);
            llMessageLinked(LINK_THIS, 0, s, s); llSleep(100);"#;
        ALONE.fuel_of(interpreted(&format!(
            "default {{ state_entry() {{ {LONG_TEXT} {send} }} {handler} }}"
        )))
    };
    // Copying 65,536 bytes is a chore of 256.
    assert_eq!(
        fuel("link_message(integer link, integer n, string text, key id) { }") - fuel(""),
        256
    );
}

#[test]
fn long_output_pays_for_being_shown() {
    for call in ["print(s)", r#"llMessageLinked(LINK_THIS, 0, "", s)"#] {
        assert!(ALONE.price(LONG_TEXT, call) >= 16_384 / 16, "{call}");
    }
    assert_eq!(ALONE.price("", r#"print("a short line")"#), 10);
}

#[test]
fn walks_are_paid_for() {
    let listens = r#"integer i; for (; i < 64; ++i) llListen(1, "", "", "c" + (string)i);"#;
    let crowd = Crowd { prims: 256, others: 320, bystander: listens };
    let details = |code| format!("llGetObjectDetails(llGetKey(), [{}])", [code; 20].join(", "));
    for (call, visits) in [
        (details("OBJECT_MASS").as_str(), 20 * 256),
        (&details("OBJECT_SCRIPT_MEMORY"), 20 * 256),
        (&details("OBJECT_TOTAL_INVENTORY_COUNT"), 20 * 256),
        ("llGetBoundingBox(llGetKey())", 256),
        ("llGetGeometricCenter()", 256),
        ("llGetMaxScaleFactor()", 256),
        ("llGetParcelDetails(ZERO_VECTOR, [PARCEL_DETAILS_PRIM_USED])", 320),
        ("llGetParcelPrimCount(ZERO_VECTOR, PARCEL_COUNT_TOTAL, 0)", 320),
        ("llGetRegionAgentCount()", 320),
        (r#"llRegionSay(1, "cxx")"#, 320 * 64),
        ("llSetMemoryLimit(30000); llSetMemoryLimit(40000)", 320),
    ] {
        let price = crowd.price("", call);
        assert!(price >= visits / 16, "{call} costs {price}");
    }
}

#[test]
fn a_pattern_pays_for_its_size_and_for_its_search() {
    let names = r#"string name = "a"; integer i; for (i = 0; i < 9; ++i) name += name;
        llLinksetDataWrite(name, "v");"#;
    let price =
        |setup, pattern| ALONE.price(setup, &format!("llLinksetDataCountFound(\"{pattern}\")"));
    assert!(price(names, "^b") < 100);
    assert!(price("", "a{0,500}x") > 1000);
    // Each of the name's characters leads to a new state, which has hundreds of parts.
    assert!(price(names, "a{0,500}x") - price("", "a{0,500}x") > 500 * 500 / 16);
}

/// The most that one script makes the process hold, under each profile, as a multiple of its limit.
fn memory_multiple(body: &str) -> u64 {
    let multiples = PROFILES.map(|profile| {
        let backend = backends(program(&on_entry(body), profile)).remove(0);
        let bytes = allocation_counter::measure(|| {
            let mut region = Region::new(Settings::default());
            add_script(&mut region, backend, profile.default_limit());
            run_region(&mut region, 1);
        });
        bytes.bytes_max.div_ceil(profile.default_limit().into())
    });
    multiples.into_iter().max().unwrap()
}

#[test]
fn no_function_copies_a_list_of_shared_text() {
    let takers = Builtin::all().filter(|function| function.parameters.contains(&Type::List));
    for function in takers {
        let arguments = function.parameters.iter().map(|ty| match ty {
            Type::List => "l",
            Type::Key => "llGetKey()",
            Type::String => r#""a""#,
            Type::Integer | Type::Float => "0",
            Type::Vector => "ZERO_VECTOR",
            Type::Rotation => "ZERO_ROTATION",
        });
        let call = format!("{}({});", function.name, Vec::from_iter(arguments).join(", "));
        let multiple = memory_multiple(&format!("{} {call}", shared_list()));
        assert!(multiple <= 128, "{multiple} times, by {call}");
    }
}

#[test]
fn a_result_that_cannot_fit_is_not_built() {
    let setup = r#"string s = "a"; integer i; for (i = 0; i < 10; ++i) s += s;
        llSetPrimitiveParams([PRIM_GLTF_NORMAL, ALL_SIDES, s, s, s, s]);"#;
    let body = format!(
        "{setup} list l = [PRIM_GLTF_NORMAL, ALL_SIDES]; for (i = 0; i < 7; ++i) l += l;
        llGetPrimitiveParams(l);"
    );
    assert!(memory_multiple(&body) <= 128);
    for profile in PROFILES {
        assert!(crate::support::run(&on_entry(&body), profile).collision().is_some());
    }
}

#[test]
fn sleeping_short_of_the_slice_does_not_escape_the_sharing_of_fuel() {
    // The second kind all rest in the same frames, while a timer keeps those frames from being idle.
    for seconds in [0.001, 0.03] {
        let mut region = Region::new(Settings::default());
        let ticker = on_entry("while (TRUE) llSleep(0.001);");
        add_script(&mut region, interpreted(&ticker), LIMIT);
        // Reading the text takes 8,960 fuel and little time.
        let reads = "llSubStringIndex(s, \"b\");".repeat(35);
        let sleeper = format!("{LONG_TEXT} while (TRUE) {{ {reads} llSleep({seconds}); }}");
        let sleeper = interpreted(&on_entry(&sleeper));
        let prims =
            Vec::from_iter((0..600).map(|_| add_script(&mut region, sleeper.clone(), LIMIT)));
        let mut fuel_by = |seconds| {
            run_region(&mut region, seconds);
            prims.iter().map(|&prim| fuel_used(&region, prim)).sum::<u64>()
        };
        let (before, after) = (fuel_by(1), fuel_by(3));
        let share = (after - before) as f64 / (2.0 * 45.0 * 128.0 * 10_000.0);
        assert!((0.4..1.1).contains(&share), "{share} of the region's fuel, sleeping {seconds} s");
    }
}

#[test]
fn a_label_finds_the_avatars_that_have_it() {
    let mut region = Region::new(Settings::default());
    let [first, other, second] =
        ["ann", "bob", "ann"].map(|label| region.add_avatar(Visitor::new(label)));
    region.leave(other);
    let found = |label| Vec::from_iter(region.residents_labelled(label));
    assert_eq!(
        [found("ann"), found("bob"), found("Ann")],
        [vec![first, second], vec![other], vec![]]
    );
}

#[test]
fn a_host_is_not_given_a_copy_that_dwarfs_the_script() {
    let items_given = |doublings: u32| {
        let body = format!(
            "{LONG_TEXT} list l = [s]; for (i = 0; i < {doublings}; ++i) l += l; llParticleSystem(l);"
        );
        let script = Engine::new().compile("a.lsl", &on_entry(&body)).unwrap();
        let mut instance = script.instantiate(lslvm::Backend::Interpreter, Budget::MONO).unwrap();
        let mut given = None;
        let mut host = |_: &str, arguments: &[Value]| {
            if let [Value::List(items)] = arguments {
                given = Some(items.len());
            }
            Reply::Nothing
        };
        let status = instance.run(&mut host, 1_000_000);
        assert_eq!(matches!(status, lslvm::Status::Faulted(_)), given.is_none());
        given
    };
    assert_eq!([items_given(7), items_given(12)], [Some(128), None]);
}
