//! Text and lists that are changed in place, in the shapes where an operand could be freed or
//! moved while it is still being read. `.ci/valgrind` runs these too.

use crate::support::{PROFILES, run};

/// Runs `statement` on a global `v` and on a local one, each of which alone holds the value that
/// `start` computes, and checks what `v` then is. `w` is another variable of the same type.
fn check(ty: &str, start: &str, cases: &[(&str, &str)]) {
    let (mut functions, mut calls, mut expected) = (String::new(), String::new(), Vec::new());
    for (number, &(statement, result)) in cases.iter().enumerate() {
        let body = format!(r#"v = {start}; {statement}; llOwnerSay(llList2CSV([] + v));"#);
        functions +=
            &format!("global{number}() {{ {body} }} local{number}() {{ {ty} v; {ty} w; {body} }}");
        calls += &format!("global{number}(); local{number}();");
        expected.extend([(statement, result); 2]);
    }
    let script = format!(
        "{ty} v; {ty} w; integer one = 1; {functions} default {{ state_entry() {{ {calls} }} }}"
    );
    for profile in PROFILES {
        let run = run(&script, profile);
        let statements = expected.iter().map(|&(statement, _)| statement);
        assert_eq!(statements.zip(run.said()).collect::<Vec<_>>(), expected, "{profile}");
    }
}

/// Each text is held by the list alone, so dropping an item frees it.
const LIST: &str = "[(string)one, (string)(one + 1), (string)(one + 2)]";

#[test]
fn a_list_is_appended_to_itself() {
    check(
        "list",
        LIST,
        &[
            ("v += v", "1, 2, 3, 1, 2, 3"),
            ("v = v + v + v", "1, 2, 3, 1, 2, 3, 1, 2, 3"),
            ("w = v; v += w", "1, 2, 3, 1, 2, 3"),
            ("w = v; w += 4", "1, 2, 3"),
            ("v += llList2String(v, 0)", "1, 2, 3, 1"),
            ("v += [4, 5, 6, 7]", "1, 2, 3, 4, 5, 6, 7"),
            ("v += llList2List(v, 1, 2)", "1, 2, 3, 2, 3"),
            ("v = (v = []) + v + 4", "1, 2, 3, 4"),
        ],
    );
}

#[test]
fn a_list_is_edited_with_itself() {
    check(
        "list",
        LIST,
        &[
            ("v = llListReplaceList(v, v, 0, 0)", "1, 2, 3, 2, 3"),
            ("v = llListInsertList(v, v, 1)", "1, 1, 2, 3, 2, 3"),
            ("w = v; v = llListReplaceList(v, w, 2, 2)", "1, 2, 1, 2, 3"),
            ("v = llListReplaceList(v, [llList2String(v, 0)], 0, 1)", "1, 3"),
            ("v = llListInsertList(v, [4, 5, 6, 7], 1)", "1, 4, 5, 6, 7, 2, 3"),
            ("v = llListInsertList([4], v, 0)", "1, 2, 3, 4"),
            ("v = llDeleteSubList(v, 0, 0)", "2, 3"),
        ],
    );
}

#[test]
fn a_temporary_list_is_freed_after_part_of_it_is_copied() {
    check(
        "list",
        LIST,
        &[
            ("v = llList2List(v + v, 4, 4)", "2"),
            ("v = llDeleteSubList(v + v, 0, 4)", "3"),
            ("v = llListReplaceList(v + v, v + v, 0, -1)", "1, 2, 3, 1, 2, 3"),
            ("w = v; v = w + (v + v)", "1, 2, 3, 1, 2, 3, 1, 2, 3"),
        ],
    );
}

#[test]
fn a_text_is_appended_to_itself() {
    // Doubling this outgrows its block, so the text moves.
    let text = "1bcdefghijklmnopqrstuvwxyz";
    let (twice, wrapped) = (text.repeat(2), format!("{text}1"));
    check(
        "string",
        r#"(string)one + "bcdefghijklmnopqrstuvwxyz""#,
        &[
            ("v += v", &twice),
            ("w = v; v += w", &twice),
            ("w = v; w += w", text),
            ("v += llGetSubString(v, 0, -1)", &twice),
            ("v += llGetSubString(v, 0, 0)", &wrapped),
            ("v += llList2String([v], 0)", &twice),
            (r#"v = (v = "") + v + "1""#, &wrapped),
        ],
    );
}

#[test]
fn setting_the_limit_uses_the_meter_and_the_host_together() {
    let script = "default { state_entry() {
        llOwnerSay((string)[llSetMemoryLimit(20000), llGetMemoryLimit()]); } }";
    assert_eq!(PROFILES.map(|profile| run(script, profile).said().concat()), ["016384", "120000"]);
}
