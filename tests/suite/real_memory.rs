//! What a script can make the process allocate, beside its limit.

use lslvm_world::{Region, Settings};

use crate::support::{PROFILES, add_script, backends, on_entry, program, run_region};

/// `docs/memory.md` states it.
const MULTIPLE: u64 = 128;

/// Each runs with `s` and `l` as large as leave room for it, and again with ever larger ones.
const MULTIPLIERS: [&str; 16] = [
    r#"llReplaceSubString(s, "1", s, 0)"#,
    r#"llDumpList2String(l, s)"#,
    r#"llDumpList2String(llCSV2List(s), s)"#,
    r#"llParseString2List(s, [], ["1", ","])"#,
    r#"llParseStringKeepNulls(s, [], ["1", ","])"#,
    r#"llJson2List("[" + s + "1]")"#,
    r#"llJsonSetValue("", l, s)"#,
    r#"llJsonSetValue("[" + s + "1]", [JSON_APPEND], s)"#,
    r#"llList2Json(JSON_ARRAY, [s, s, s, s, s, s, s, s, s, s, s, s])"#,
    r#"llList2CSV(llListInsertList(l, l, 0))"#,
    r#"(string)(l + l + l + l + l + l + l + l + l)"#,
    r#"s + s + s + s + s + s + s + s + s + s + s"#,
    r#"llEscapeURL(llEscapeURL(llEscapeURL(s)))"#,
    r#"llListSort(llListRandomize(l + l, 1), 1, TRUE)"#,
    r#"[llGetListLength(l + l), l != l + l, llListFindList(l + l, l + l)]"#,
    r#"llStringToBase64(llStringToBase64(s + s))"#,
];

/// Gives the highest multiple of the limit that is allocated on any back end, under any profile.
fn highest_multiple(text: &str) -> u64 {
    let mut highest = 0;
    for profile in PROFILES {
        for backend in backends(program(text, profile)) {
            let run = || {
                let mut region = Region::new(Settings::default());
                add_script(&mut region, backend.clone(), profile.default_limit());
                let (happenings, _) = run_region(&mut region, 600);
                assert_eq!(
                    happenings.last().unwrap().kind.main_text(),
                    "Stack-Heap Collision",
                    "{text:.200}"
                );
            };
            // The first run compiles.
            run();
            let bytes = allocation_counter::measure(run).bytes_max;
            highest = highest.max(bytes.div_ceil(profile.default_limit().into()));
        }
    }
    highest
}

#[test]
fn no_library_function_multiplies_memory_past_the_bound() {
    for expression in MULTIPLIERS {
        for item in ["0", "s", "ZERO_ROTATION"] {
            let text = on_entry(&format!(
                r#"string s = "1,"; list l = [0]; while (TRUE) {{ {expression};
                    integer n = llGetListLength(l) / 3; do {{ l += {item}; s += "1,"; }} while (n--); }}"#
            ));
            let multiple = highest_multiple(&text);
            assert!(multiple <= MULTIPLE, "{multiple} times, by {expression} with {item}");
        }
    }
}

#[test]
fn nor_does_recursion_or_a_list_of_shared_text() {
    let temporaries = vec!["-r"; 500].join(",");
    for text in [
        format!("f() {{ f(); }} {}", on_entry("f();")),
        format!("rotation r; f() {{ f(); [{temporaries}]; }} {}", on_entry("f();")),
        format!(
            "rotation r; f() {{ f(); [{}]; }} {}",
            &temporaries[..3 * 15 - 1],
            on_entry("f();")
        ),
        on_entry(r#"list l = [""]; while (TRUE) l += l;"#),
        on_entry(r#"list l; while (TRUE) l += "";"#),
        on_entry(r#"list l; integer n; while (TRUE) l += llChar(++n);"#),
    ] {
        let multiple = highest_multiple(&text);
        assert!(multiple <= MULTIPLE, "{multiple} times, by {text:.200}");
    }
}
