//! What Firestorm and Linden Lab's VS Code plug-in take, beyond the macros in `tests/cases/macros`.
//! What is said of Firestorm was tried on Boost.Wave 1.74, with the options that Firestorm sets.

use lslvm::Engine;
use lslvm_compiler::{Severity, Source};
use lslvm_vm::Profile;

use crate::support::{on_entry, run};
use crate::workdir::Workdir;

fn said(globals: &str, body: &str) -> String {
    run(&format!("{globals}\n{}", on_entry(body)), Profile::Mono).said().join(" ")
}

fn warnings(globals: &str, body: &str) -> Vec<&'static str> {
    let script = Engine::new().compile("a.lsl", &format!("{globals}\n{}", on_entry(body))).unwrap();
    script.warnings().iter().map(|warning| warning.name.unwrap()).collect()
}

fn errors(text: &str) -> Vec<String> {
    let source = Source::new(text);
    let diagnostics = lslvm_compiler::compile(&source).diagnostics.into_iter();
    let errors = diagnostics.filter(|it| it.severity == Severity::Error);
    errors.map(|it| format!("{}: {}", source.position(it.span), it.message)).collect()
}

#[test]
fn a_script_is_preprocessed_where_that_mends_it() {
    for body in [
        r#"switch (2) { default: return; case 2: llOwnerSay("1"); }"#,
        r#"switch (2) { default { llOwnerSay("1"); } }"#,
        r#"switch (1) { case (1): llOwnerSay("1"); }"#,
        r#"switch (ZERO_VECTOR) { case <0, 0, 0>: llOwnerSay("1"); }"#,
        r#"switch (-1) { case ~0: llOwnerSay("1"); }"#,
        r#"switch ([]) { case []: llOwnerSay("1"); }"#,
        r#"switch (1) { } llOwnerSay("1");"#,
        "llOwnerSay(string(integer(1.5)));",
        "list items = [1]; llOwnerSay((string)(items[0]));",
    ] {
        assert_eq!(said("", body), "1", "{body}");
        assert_eq!(warnings("", body), ["needs-preprocessor"], "{body}");
    }
}

#[test]
fn what_it_does_not_mend_has_the_errors_of_plain_lsl() {
    for (globals, body) in [
        ("", "integer (x) = 1;"),
        ("", "llOwnerSay(string(1);"),
        ("", "list items; llOwnerSay(items[0]);"),
        ("", "switch (1) { default: ; default: ; }"),
        ("unused(list items) { integer first = items[0]; }", ""),
        ("switch(integer n) { }", "switch(1) llDie();"),
    ] {
        let text = format!("{globals}\n{}", on_entry(body));
        let plain = errors(&format!("{text}//fspreprocessor off"));
        assert!(!plain.is_empty() && errors(&text) == plain, "{text}: {:?}", errors(&text));
    }
}

#[test]
fn beside_a_mistake_the_preprocessors_syntax_is_no_error() {
    let found = errors(&on_entry("llOwnerSay(string(1));\nllDie(;"));
    assert_eq!(found, ["2:7: expected an expression, found `;`"]);
}

#[test]
fn the_preprocessors_words_and_quotes_keep_their_meaning_in_lsl() {
    let globals = "integer and = 1; integer not = 2; integer switch(integer case) { return case; }";
    let body = "llOwnerSay((string)switch(and + 'not'));";
    assert_eq!(said(globals, body), "3");
    assert_eq!(
        said(&format!("#define N 4\n#define Q 'N'\n{globals}"), "llOwnerSay((string)Q);"),
        "4"
    );
    assert_eq!(
        said("#if not || and\n#error\n#endif\n#line up the prims", "llOwnerSay(\"a\");"),
        "a"
    );
    // It is not preprocessed, so its unused function is still checked.
    assert_eq!(errors(&format!("{globals} f() {{ g(); }} {}", on_entry(body))).len(), 1);
}

#[test]
fn a_real_string_in_a_dead_branch_is_skipped_whole() {
    let globals = "#if 0\nstring help = \"Write\n#else\n/* or\n#endif\n\";\n#endif";
    assert_eq!(said(globals, "llOwnerSay(\"a\");"), "a");
}

#[test]
fn an_odd_quote_in_a_message_ends_with_its_line() {
    let text = format!("#error 5\" is too long\n{}", on_entry("llOwnerSay(\"a\");"));
    assert_eq!(errors(&text), ["1:2: #error 5\" is too long"]);
    assert_eq!(said("#warning 5\" is long", "llOwnerSay(\"a\");"), "a");
}

#[test]
fn a_character_is_never_negative_and_is_one_character() {
    assert_eq!(
        said("#if '\\xff' != 255 || '\\377' < 0\n#error\n#endif", "llOwnerSay(\"a\");"),
        "a"
    );
    for constant in ["'ab'", "''", "'é'", r"'\q'", r"'\x100'", r"'\x'", "'a"] {
        let found = errors(&format!("#if {constant}\n#endif"));
        assert!(found[0].contains("expected an integer"), "{constant}: {found:?}");
    }
    let script = format!("#if GRADE != 66\n#error\n#endif\n{}", on_entry(""));
    Workdir::with(script).lslvm("check a.lsl -D GRADE='B'").prints(0, "ok");
}

#[test]
fn line_moves_neither_diagnostics_nor_other_files() {
    assert!(errors(&format!("#line 50\n{}", on_entry("f();")))[0].starts_with("2:"));
    let body = "llOwnerSay(llList2CSV([inner, __LINE__, __FILE__]));";
    Workdir::with(format!("#line 50 \"x\"\n#include \"b.lsl\"\n{}", on_entry(body)))
        .and("b.lsl", "integer inner = __LINE__;\n#line 900 \"y\"")
        .lslvm("run a.lsl")
        .prints(0, "1, 51, x");
}

#[test]
fn a_macro_may_name_an_include_in_angle_brackets() {
    for lines in [
        "#define FILE <my lib/part-1.lsl>\n#include FILE",
        "#define LIB(name) <my lib/name.lsl>\n#include LIB(part-1)",
        "#define NOTHING\n#include NOTHING <my lib/part-1.lsl>",
    ] {
        Workdir::with(format!("{lines}\n{}", on_entry("llOwnerSay(WORD);")))
            .and("my lib/part-1.lsl", "#define WORD \"found\"")
            .lslvm("run a.lsl")
            .prints(0, "found");
    }
    assert!(errors("#define FILE <a.lsl\n#include FILE")[0].contains("expected a file's name"));
}

#[test]
fn include_once_takes_each_file_once_however_it_is_named() {
    let body = on_entry("llOwnerSay((string)count);");
    let workdir = Workdir::with(format!("#include \"lib/b.lsl\"\n#include \"lib/c.lsl\"\n{body}"))
        .and("lib/b.lsl", "integer count = 3;")
        .and("lib/c.lsl", "#include \"../LIB/b.lsl\"");
    workdir.lslvm("run a.lsl").says(1, "already declared");
    workdir.lslvm("run a.lsl --include-once").prints(0, "3");
}

#[test]
fn the_timestamp_is_when_every_world_starts() {
    assert_eq!(said("", "llOwnerSay(__TIMESTAMP__);"), "2025-01-01T12:00:00.000Z");
}

#[test]
fn what_firestorm_refuses_or_changes_is_warned_of_by_name() {
    let list = "llListSort([F], 1, 1);";
    for (name, body, guilty, innocent) in [
        ("warning-directive", "", "#warning soon", "#if 0\n#warning soon\n#endif"),
        (
            "variadic-comma",
            list,
            "#define G(a, ...) a, ## __VA_ARGS__\n#define F G(1)",
            "#define G(a, ...) a, __VA_ARGS__\n#define F G(1, 2)",
        ),
        (
            "variadic-comma",
            list,
            "#define G(a, ...) a\n#define F G(1)",
            "#define G(a, ...) a\n#define F G(1,)",
        ),
        ("named-variadic", "", "#define G(rest...) rest", "#define G(first, ...) first"),
        ("operator-macro", "", "#define and &&", "#define AND &&"),
        ("trigraph", list, "#define F \"what??!\"", "#define F \"what?\\?! ?? ??x\""),
    ] {
        assert_eq!(warnings(guilty, body), [name], "{guilty}");
        assert_eq!(warnings(innocent, body), [""; 0], "{innocent}");
    }
    // Second Life itself has no trigraphs.
    assert_eq!(warnings("", "llOwnerSay(\"what??!\");"), [""; 0]);
}
