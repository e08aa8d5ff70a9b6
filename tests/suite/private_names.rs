//! The names that Linden Lab's definitions mark `private`. The values are from those definitions.

use lslvm_vm::Profile;

use crate::support::{on_entry, run};
use crate::workdir::Workdir;

const CONSTANTS: [(&str, &str); 13] = [
    ("GCNP_GET_WALKABILITY", "2"),
    ("LEGACY_MASS_FACTOR", "0.010000"),
    ("NAVIGATE_TO_GOAL_REACHED_DIST", "2"),
    ("PARCEL_FLAG_LINDEN_HOMES", "8388608"),
    ("PRIM_MATERIAL_DENSITY", "1"),
    ("PRIM_MATERIAL_FRICTION", "2"),
    ("PRIM_MATERIAL_GRAVITY_MULTIPLIER", "8"),
    ("PRIM_MATERIAL_RESTITUTION", "4"),
    ("REZ_TORQUE", "6"),
    ("SKY_ABSORPTION_CONFIG", "16"),
    ("SKY_DENSITY_PROFILE_COUNTS", "3"),
    ("SKY_MIE_CONFIG", "17"),
    ("SKY_RAYLEIGH_CONFIG", "18"),
];

/// Each function, and a statement that needs its signature.
const FUNCTIONS: [(&str, &str); 4] = [
    ("llClearExperience", "llClearExperience(NULL_KEY, NULL_KEY);"),
    ("llClearExperiencePermissions", "llClearExperiencePermissions(NULL_KEY);"),
    ("llGetExperienceList", "list found = llGetExperienceList(NULL_KEY);"),
    ("llSetExperienceKey", "integer status = llSetExperienceKey(NULL_KEY);"),
];

#[test]
fn the_constants_have_their_values() {
    for (name, value) in CONSTANTS {
        let text = on_entry(&format!("llOwnerSay((string){name});"));
        assert_eq!(run(&text, Profile::Mono).said(), [value], "{name}");
    }
}

#[test]
fn the_functions_compile_and_do_nothing() {
    for (name, call) in FUNCTIONS {
        let text = on_entry(&format!("{call} llOwnerSay(\"done\");"));
        let happenings = Workdir::with(text).lslvm("run a.lsl --json").json();
        assert_eq!(happenings[0]["kind"], "owner_say", "{name}");
    }
}

#[test]
fn a_script_may_declare_each_itself() {
    for (name, _) in CONSTANTS.into_iter().chain(FUNCTIONS) {
        for (globals, body) in [
            ("string NAME = \"own\"; string copy = NAME;", "llOwnerSay(copy);"),
            ("", "string NAME; NAME = \"own\"; llOwnerSay(NAME);"),
            ("NAME(string NAME) { llOwnerSay(NAME); }", "NAME(\"own\");"),
            ("", "jump NAME; return; @NAME; llOwnerSay(\"own\");"),
        ] {
            let text = format!("{globals} {}", on_entry(body)).replace("NAME", name);
            assert_eq!(run(&text, Profile::Mono).said(), ["own"], "{text}");
        }
    }
}

#[test]
fn a_host_may_define_each_itself() {
    let mut engine = lslvm::Engine::new();
    engine.define_constant("REZ_TORQUE", "own").unwrap();
    engine.define_function("llGetExperienceList", |text: String| text).unwrap();
    // With Linden Lab's types, this would not compile.
    engine.compile("a.lsl", &on_entry("llOwnerSay(llGetExperienceList(REZ_TORQUE));")).unwrap();
}
