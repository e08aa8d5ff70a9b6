//! The size of code and globals. The expected figures are sums from the rules in `docs/memory.md`.

use lslvm_vm::Profile;

use super::unrounded;
use crate::support::{on_entry, path, program, read, run};

#[test]
fn the_probes_use_what_is_predicted_for_them() {
    let folder = path("tests/probes/mono_sizes");
    let used = |name: &str| {
        run(&read(&folder.join(name).with_extension("lsl")), Profile::Mono).numbers()[0]
    };
    let table = read(&folder.join("expected.tsv"));
    assert_eq!(table.lines().count(), 16);
    for row in table.lines().skip(1) {
        let [name, other, difference, data, predicted] = row.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        assert_eq!(used(name).to_string(), predicted, "{name}");
        assert_eq!((used(name) - data.parse::<u64>().unwrap()) % 512, 0, "{name}");
        if !other.is_empty() {
            assert_eq!((used(name) - used(other)).to_string(), difference, "{name}");
        }
    }
}

/// Its locals `x`, `f`, `v` and `l` are the first four.
fn in_function(statements: &str) -> String {
    let locals = "integer x; float f; vector v; list l; string s; key k; rotation r;";
    format!(
        "integer g; vector w; nothing() {{}} integer host(integer p) {{ {locals} {statements} return 0; }}
        {} state other {{ timer() {{}} }}",
        on_entry("")
    )
}

/// A second copy adds nothing to the tables, and no temporary.
#[test]
fn each_statement_has_the_size_of_its_instructions() {
    for (statement, bytes) in [
        // These seven have been measured in-world.
        ("x = x;", 4),
        ("++x;", 6),
        ("x++;", 8),
        ("x = 0;", 8),
        ("x += 1;", 10),
        ("if (x < 0);", 13),
        ("x = llGetListLength(l);", 44),
        ("s = s;", 2 + 3 + 1),
        ("p = p;", 2 + 3 + 1),
        ("g = g;", 6 + 12 + 1),
        ("v.x = v.y;", 7 + 14 + 1),
        ("w.x = w.y;", 11 + 22 + 1),
        ("f++;", 1 + 2 + 10 + 1 + 1 + 1),
        ("f = x * 2.0;", 1 + 1 + 9 + 1 + 2 + 1),
        ("v * x;", 1 + 1 + 1 + 5 + 1),
        ("x <= x;", 2 + 5 + 1),
        ("s != k;", 4 + 5 + 5 + 3 + 1),
        ("l != l;", 2 + 5 + 1),
        ("l + x;", 2 + 5 + 1),
        ("x + l;", 2 + 5 + 5 + 1),
        ("[x, s, k];", 5 + (1 + 10) + (2 + 5) + (2 + 10) + 1),
        ("(list)f;", 1 + 10 + 1),
        ("(string)-1;", 5 + 5 + 1),
        ("-v;", 1 + 5 + 1),
        ("<1, 2.0, f>;", 6 + 9 + 1 + 5 + 1),
        ("ZERO_ROTATION;", 41 + 1),
        ("k = NULL_KEY;", 5 + 5 + 3 + 1),
        ("if (f); else;", 1 + 14 + 5 + 5),
        ("if (k);", 2 + 5 + 5),
        ("if (s);", 2 + 5 + 8 + 5),
        ("if (v);", 1 + 32 + 8 + 5),
        ("while (x);", 1 + 5 + 5 + 35),
        ("do; while (x);", 1 + 5 + 35),
        ("for (x; x; x);", 2 + 2 + 1 + 5 + 5 + 35),
        ("nothing();", 6 + 35),
        ("print(x);", 1 + 5 + 5),
        ("if (x) return x;", 6 + 1 + 1),
        ("if (x) state other;", 6 + 12 + 1 + 35),
    ] {
        let [once, twice] = [1, 2].map(|count| unrounded(&in_function(&statement.repeat(count))));
        assert_eq!(twice - once, bytes, "{statement}");
    }
}

#[test]
fn the_tables_and_suspension_cost_what_the_rules_say() {
    let long = |count| format!("\"{}\";", "é".repeat(count));
    for (before, after, bytes) in [
        ("", "\"😀a\";", 6 + 2 * 3 + 2),
        (&long(62), &long(63), 2),
        (&long(63), &long(64), 3),
        ("", "x - x;", 8 + 21),
        ("x - x;", "x - x; f - f;", 8 + 21),
        ("v.x;", "v.x; r.x;", 8 + 21),
        ("", "jump a; @a;", 5),
        // The function has a parameter and seven locals.
        ("", "@a; jump a;", 5 + 35 + 285 - 26 + 8 * 48),
        ("nothing();", "nothing(); llDie();", 5 + 35 + 12 + 5),
        ("llDie();", "llDie(); integer a_long_name;", 1 + 2 + 48),
        ("llDie(); llAbs(x);", "llDie(); llAbs(x) + x;", 2 + 48),
        ("llDie(); llAbs(x);", "llDie(); x + llAbs(x);", 2),
        ("llAbs(x);", "g = llAbs(x);", 12 + 48),
        ("[llAbs(x), x, x];", "[x, x, llAbs(x)];", 2 * 48),
        ("host(x); llAbs(x); x;", "host(llAbs(x)); x; x;", 48),
    ] {
        let [without, with] = [before, after].map(|it| unrounded(&in_function(it)));
        assert_eq!(with - without, bytes, "{after}");
    }
}

#[test]
fn a_handler_is_named_after_its_state_and_as_second_life_spells_its_event() {
    let with = |handler: &str| unrounded(&format!("default {{ timer() {{}} {handler} }}"));
    let name = "edefaultrez".len() as u64 + 1;
    assert_eq!(with("on_rez(integer n) {}") - with(""), name + (6 + 2) + 1 + 26);
}

/// On the beta grid, 32 globals with names of three letters took these steps in a script of 4,456.
#[test]
fn globals_cost_what_was_measured_on_the_grid() {
    for (ty, data, steps) in [
        ("integer", 128, 1),
        ("key", 128, 1),
        ("string", 576, 1),
        ("list", 1280, 1),
        ("vector", 384, 3),
        ("rotation", 512, 3),
    ] {
        let globals: String = (10..42).map(|n| format!("{ty} g{n};")).collect();
        let growth = unrounded(&(globals + &on_entry(""))) - unrounded(&on_entry(""));
        assert!((growth - data).abs_diff(512 * steps) < 512, "{ty}: {growth}");
    }
}

#[test]
fn a_functions_share_is_what_deleting_it_saves() {
    let (function, rest) = (
        r#"greet(string who) { llSay(0, "Hello, " + who + "!"); }"#,
        on_entry(r#"llSay(0, "!");"#),
    );
    let whole = format!("{function} {rest}");
    let share = program(&whole, Profile::Mono).module().functions[0].mono_bytes;
    assert_eq!(share, unrounded(&whole) - unrounded(&rest));
}
