//! Each kind of advice is followed by hand, and must save what it has promised.

use lslvm_vm::Profile;
use serde_json::Value;

use super::unrounded;
use crate::support::{program, run};
use crate::workdir::Workdir;

const WASTEFUL: &str = r#"integer CHANNEL = -42;
string TITLE = "Lantern";
float spare = 1.5;
list COLOURS = ["red", "green", "blue", "amber", "white", "violet"];
list visitors;
string farewell(string name) { return "Goodbye, " + llToUpper(name); }
integer numberOfVisitors() { return llGetListLength(visitors); }
default { state_entry() {
    vector unread;
    integer i;
    for (; i < 100; i++) visitors += ["visitor " + (string)i];
    llSetColor(<1.0, 0.5, 0.25>, 0);
    llSetText(TITLE, <1.0, 0.5, 0.25>, 1.0);
    llSetScale(<1.0, 0.5, 0.25>);
    if (llListFindList(COLOURS, ["red"]) != -1) llSay(CHANNEL, TITLE);
    llOwnerSay("Touch the lantern to choose a colour, and hold it for a second to put it out again.");
    llOwnerSay((string)numberOfVisitors());
} }"#;

/// The advice for a script that has 500 bytes more than it needs.
fn advice_for(text: &str) -> Vec<Value> {
    let limit = run(text, Profile::Mono).memory.peak + 500;
    let line = format!("memory a.lsl --json --memory mono --memory-limit {limit}");
    Workdir::with(text).lslvm(&line).json()[1]["advice"].as_array().unwrap().clone()
}

#[track_caller]
fn one_about<'a>(advice: &'a [Value], kind: &str, words: &str) -> &'a Value {
    let is_it = |it: &&Value| it["kind"] == kind && it["change"].as_str().unwrap().contains(words);
    advice.iter().find(is_it).unwrap_or_else(|| panic!("no {kind} of {words} in {advice:#?}"))
}

#[test]
fn each_change_to_the_code_saves_what_it_promises() {
    let advice = advice_for(WASTEFUL);
    let help =
        r#""Touch the lantern to choose a colour, and hold it for a second to put it out again.""#;
    let farewell = r#"string farewell(string name) { return "Goodbye, " + llToUpper(name); }"#;
    let colours = r#"list COLOURS = ["red", "green", "blue", "amber", "white", "violet"]"#;
    let changes: [(_, _, _, &[_]); 12] = [
        ("unused-function", "`farewell`", 6, &[(farewell, "")]),
        ("unused-global", "`spare`", 3, &[("float spare = 1.5;", "")]),
        ("unused-local", "`unread`", 9, &[("vector unread;", "")]),
        ("long-names", "`numberOfVisitors`", 7, &[("numberOfVisitors", "num")]),
        (
            "constant-globals",
            "`CHANNEL` and `TITLE`",
            1,
            &[
                ("integer CHANNEL = -42;", ""),
                ("CHANNEL", "-42"),
                (r#"string TITLE = "Lantern";"#, ""),
                ("TITLE", r#""Lantern""#),
            ],
        ),
        (
            "repeated-literal",
            "3 times",
            12,
            &[
                ("<1.0, 0.5, 0.25>", "HUE"),
                ("list visitors;", "list visitors; vector HUE = <1.0, 0.5, 0.25>;"),
            ],
        ),
        ("long-literal", "83 characters", 16, &[(help, r#"llLinksetDataRead("h")"#)]),
        (
            "list-as-text",
            "`COLOURS`",
            4,
            &[
                (colours, r#"string COLOURS = "red,green,blue,amber,white,violet""#),
                ("(COLOURS", "(llCSV2List(COLOURS)"),
            ],
        ),
        ("idiom", "`(l != [])`", 7, &[("llGetListLength(visitors)", "visitors != []")]),
        ("idiom", "`l + (x)`", 11, &[(r#"["visitor " + (string)i]"#, r#""visitor " + (string)i"#)]),
        ("idiom", "`++i`", 11, &[("i++", "++i")]),
        ("idiom", "`~(i)`", 15, &[("(llListFindList", "(~llListFindList"), (" != -1", "")]),
    ];
    let used = |text: &str| program(text, Profile::Mono).module().footprint.mono_estimate;
    for (kind, words, line, edits) in changes {
        let changed =
            edits.iter().fold(WASTEFUL.to_owned(), |text, (old, new)| text.replace(old, new));
        let promise = one_about(&advice, kind, words);
        assert_eq!(promise["bytes"], unrounded(WASTEFUL) - unrounded(&changed), "{promise}");
        assert_eq!(promise["frees"], used(WASTEFUL).saturating_sub(used(&changed)), "{promise}");
        assert_eq!(promise["line"], line, "{promise}");
    }
    assert!(advice.is_sorted_by_key(|it| std::cmp::Reverse(it["bytes"].as_u64())));
}

#[test]
fn a_large_list_saves_what_is_promised_in_another_home() {
    let heap_with = |global: &str, statement: &str| {
        let text = format!(
            "{global} default {{ state_entry() {{ integer i; for (; i < 100; ++i) {statement} }} }}"
        );
        run(&text, Profile::Mono).memory.heap
    };
    let as_list = heap_with("list l;", r#"l += "visitor " + (string)i;"#);
    // The string's first 14 bytes are paid for with the code, and it has one separator too many.
    let as_text = heap_with("string s;", r#"s += "visitor " + (string)i + "|";"#) + 14 - 2;
    let advice = advice_for(WASTEFUL);
    assert_eq!(one_about(&advice, "list-as-text", "`visitors`")["bytes"], as_list - as_text);
    assert_eq!(one_about(&advice, "list-as-linkset-data", "`visitors`")["bytes"], as_list);
}

#[test]
fn what_another_variable_holds_too_is_not_promised() {
    let promise = |other: &str| {
        let advice = advice_for(&format!(
            "list names; list other; default {{ state_entry() {{
                integer i; for (; i < 100; ++i) names += (string)llGenerateKey(); other = {other};
            }} }}"
        ));
        let moves_names =
            |it: &&Value| it["change"] == "keep the 100 items of `names` in linkset data";
        advice.iter().find(moves_names).map(|it| it["bytes"].as_u64().unwrap())
    };
    assert_eq!(promise("names"), None);
    assert_eq!(promise("llListSort(names, 1, TRUE)"), None, "its 464 bytes are too few");
    assert_eq!(promise("[1]"), Some(64 + 100 * (4 + 14 + 72)));
}

#[test]
fn only_a_script_near_or_over_its_limit_is_advised() {
    let workdir = Workdir::with(WASTEFUL);
    let heading = "what would save most";
    assert!(!workdir.lslvm("memory a.lsl").out.contains(heading));
    let refused = workdir.lslvm("memory a.lsl --memory mono --memory-limit 4000").out;
    assert!(refused.contains("DOES NOT START") && refused.contains(heading), "{refused}");
    assert!(refused.contains("delete `farewell`, which nothing calls (line 6)"), "{refused}");
}

#[test]
fn no_change_is_offered_that_would_alter_what_a_script_does() {
    let text = r#"integer count = 3; string name = "a"; list CELLS = ["a,b", "c"];
        default { state_entry() {
            integer unread = llListen(1, "", "", ""); integer checked = 1 / count;
            integer i; llOwnerSay(name + (string)(i++) + (string)CELLS + (string)(i != -1));
            count--; name += "b"; llOwnerSay((string)([count] + 1));
        } }"#;
    let advice = advice_for(text);
    let changes = Vec::from_iter(advice.iter().map(|it| it["change"].as_str().unwrap()));
    assert_eq!(changes, ["write `++i` for an `i++` whose value is not used"]);
}
