//! `lslvm memory`, the report of a collision, the table and warnings of `check`, and `--report`.

use serde_json::{Value, json};

use crate::support::{on_entry, path, read};
use crate::transcript::Transcript;
use crate::workdir::{BACKENDS, Workdir, command, finish};

const HOARDER: &str = r#"list numbers; string name = "abc";
fill(integer count) {
    while (count--) numbers += count;
}
default { state_entry() {
    fill(100);
    string local = name + "defghijklmnopqrstuvwxyz";
    llOwnerSay(local);
} }"#;

fn share(account: &Value, list: &str, name: &str) -> Value {
    let mut shares = account[list].as_array().unwrap().iter();
    shares.find(|it| it["name"].as_str().unwrap().contains(name)).unwrap()["bytes"].clone()
}

#[test]
fn memory_is_attributed_at_the_price_lists_prices_alike_on_both_back_ends() {
    let workdir = Workdir::with(HOARDER);
    let runs: Vec<_> = BACKENDS
        .iter()
        .map(|it| workdir.lslvm(&format!("memory a.lsl --json --backend {it}")).json())
        .collect();
    assert!(runs.iter().all(|run| *run == runs[0]));
    let [lso, mono] = &runs[0][..] else { panic!() };
    assert_eq!(share(lso, "heap_by_holder", "`numbers`"), 11 + 100 * 15);
    assert_eq!(share(mono, "heap_by_holder", "`numbers`"), 64 + 100 * 16);
    assert_eq!(share(mono, "heap_by_line", "3: while"), 64 + 100 * 16);
    assert_eq!(share(mono, "heap_by_holder", "`local` in state_entry"), 14 + 2 * 26);
    assert_eq!(share(mono, "heap_by_line", "7: string local"), 14 + 2 * 26);
    // 13 for the header, 23 + 11 for the loop, 18 for its body and 2 to leave.
    assert_eq!(share(lso, "code_by_function", "fill()"), 13 + 23 + 11 + 18 + 2);
    assert_eq!(lso["deepest_stack"]["calls"], json!(["fill", "state_entry"]));
    for (account, profile) in [(lso, "lso"), (mono, "mono")] {
        let plain =
            workdir.lslvm(&format!("run a.lsl --json --memory {profile}")).json().pop().unwrap();
        assert_eq!([&account["peak"], &account["code"]], [&plain["peak"], &plain["code"]]);
        assert_eq!(account["range"].is_array(), profile == "mono");
    }
}

#[test]
fn the_whole_report_as_text_and_as_json() {
    let transcript =
        Transcript::of_lines(&Workdir::with(HOARDER), &["memory a.lsl", "memory a.lsl --json"]);
    insta::assert_snapshot!("memory", transcript);
}

#[test]
fn memory_fails_only_for_the_runs_own_profile() {
    let workdir = Workdir::with(read(&path("samples/guestbook.lsl")));
    let collides = workdir.lslvm("memory a.lsl --memory mono");
    collides.prints(0, "lso COLLIDES");
    workdir.lslvm("memory a.lsl --memory lso").prints(1, "mono fits");
    let large = Workdir::with(on_entry(&"llOwnerSay(\"0123456789\");".repeat(600)));
    let too_large = large.lslvm("memory a.lsl --memory mono");
    too_large.prints(0, "lso DOES NOT START");
    insta::assert_snapshot!("memory_exceeded", Transcript::of([collides, too_large]));
}

#[test]
fn a_collision_names_the_allocation_the_holders_and_a_way_out() {
    let collide = |globals: &str, body: &str, profile: &str| {
        Workdir::with(format!("{globals} {}", on_entry(body)))
            .lslvm(&format!("run a.lsl --memory {profile}"))
    };
    let list = collide("list l;", "while (TRUE) l += 1;", "lso");
    list.says(1, "bytes that `+` makes here");
    list.says(1, "the global `l` holds");
    list.says(1, "`l = (l = []) + l + ...` needs only one");
    let text = collide("", r#"string s = "x"; while (TRUE) s = llInsertString(s, 0, "x");"#, "lso");
    text.says(1, "`s` in state_entry holds 8,0");
    text.says(1, r#"`s = llInsertString((s = "") + s, ...)`"#);
    let mono = collide("list l;", "while (TRUE) l += 1;", "mono");
    mono.says(1, "`mono` is an estimate");
    mono.says(1, "`l = llList2List(l, -100, -1)`");
    let recursion = collide("f() { f(); }", "f();", "mono");
    recursion.says(1, "check that the recursion ends");
    insta::assert_snapshot!("collisions", Transcript::of([list, text, mono, recursion]));
}

#[test]
fn check_gives_a_folder_a_table() {
    let workdir = Workdir::with(on_entry("")).and("sub/b.LSL", "nonsense").and("notes.txt", "");
    let run = workdir.lslvm("check .");
    run.prints(1, "a.lsl          142 ▏·········    1%");
    run.prints(1, "sub/b.LSL  does not compile");
    assert_eq!(run.out.lines().count(), 3);
    insta::assert_snapshot!("check_table", Transcript::of([run]));
}

#[test]
fn check_warns_where_lso_differs_only_when_it_is_asked_about_lso() {
    let mut transcript = Transcript::default();
    for (globals, body, words) in [
        ("integer n; list l = [n];", "", "LSO refuses a global with no value"),
        ("key k = \"\"; list l = [k];", "", "becomes a string"),
        ("", "jump a; jump a; @a;", "only the last jump"),
        ("list l;", "if ((l)) return;", "a list of one item is false"),
        ("string s;", "integer n = s != \"\";", "-1, 0 or 1"),
        ("list l;", "if (llList2Key(l, 0) == NULL_KEY) return;", "`NULL_KEY` under LSO"),
        ("", "llToUpper(\"é\");", "only ASCII"),
        ("", "llTextBox(\"\", \"\", 0);", "sleeps for a second"),
        ("", "llOwnerSay((string)123456789.0);", "more digits"),
    ] {
        let workdir = Workdir::with(format!("{globals} {}", on_entry(body)));
        let run = workdir.lslvm("check a.lsl --memory lso");
        run.says(0, words);
        transcript.add_part(&format!("{globals} {body}"), &run, &run.errors);
        assert!(!workdir.lslvm("check a.lsl").errors.contains(words));
    }
    insta::assert_snapshot!("lso_warnings", transcript);
    let body = r#"string s; if (s != "" && !(s != "a")) jump a; @a; llOwnerSay((string)1.5 + llToUpper("a"));"#;
    let alike =
        Workdir::with(format!("f() {{ jump a; @a; }} {}", on_entry(&format!("f(); {body}"))));
    assert!(!alike.lslvm("check a.lsl --memory lso").errors.contains("LSO"));
}

#[test]
fn a_page_needs_no_other_file_and_keeps_text_as_text() {
    let workdir = Workdir::with(on_entry(
        r#"llSetObjectName("<i>"); string s = "</pre><script>alert(1)</script>"; llOwnerSay(s);"#,
    ));
    let commands = ["run", "memory", "bench --runs 1"];
    for line in &commands[..BACKENDS.len() + 1] {
        assert_eq!(workdir.lslvm(&format!("{line} a.lsl --report a.html")).status, 0);
        let page = read(&workdir.path("a.html"));
        assert!(page.contains("&lt;script&gt;alert(1)") && page.contains("<svg"), "{line}");
        assert!(
            ["<script>", "<i>", "http", "href", "Motion"]
                .iter()
                .all(|it| !page.replace("http-equiv", "").contains(it))
        );
        assert_eq!(page.contains("jit, running"), line.starts_with("bench"));
    }
    workdir.lslvm("run a.lsl --report gone/a.html").says(2, "cannot write");

    let mut dance = command(&path(""), "run samples/arm_raise.scene --report");
    dance.arg(workdir.path("b.html"));
    assert_eq!(finish(dance, "").status, 0);
    let page = read(&workdir.path("b.html"));
    assert!(page.contains("<canvas") && page.contains("data:image/png"));
}
