//! Each warning appears where it should, and not for its innocent twin.

use lslvm::Engine;

use crate::support::on_entry;
use crate::transcript::Transcript;
use crate::workdir::Workdir;

fn warnings(globals: &str, body: &str) -> Vec<&'static str> {
    let script = Engine::new().compile("a.lsl", &format!("{globals}\n{}", on_entry(body))).unwrap();
    script.warnings().iter().map(|warning| warning.name.unwrap()).collect()
}

#[test]
fn each_has_a_case_and_a_twin() {
    let start = "llStartAnimation(\"bow\");";
    let asking = |mask| format!("llRequestPermissions(llGetOwner(), {mask}); {start}");
    let mut transcript = Transcript::default();
    for (name, globals, guilty, innocent) in [
        ("unused-variable", "", "integer i;", "integer _i; integer j; ++j;"),
        ("unused-variable", "integer g;", "integer g; ++g;", "++g;"),
        ("unused-function", "f() { f(); }", "", "f();"),
        ("unreachable-code", "", "return; llDie();", "jump on; @on; llDie();"),
        (
            "unreachable-code",
            "",
            "if (TRUE) return; else return; llDie();",
            "if (TRUE) return; llDie();",
        ),
        ("assignment-as-condition", "integer i;", "if (i = 1) ;", "if ((i = 1)) ;"),
        ("assignment-as-condition", "integer i;", "do ; while (i = 0);", "do ; while (i -= 1);"),
        ("list-comparison", "list l;", "if (l == [1]) ;", "if (l != []) ;"),
        ("mixed-logic", "", "if (1 || 2 && 3) ;", "if (1 || (2 && 3) || 4) ;"),
        ("deprecated", "", "llSoundPreload(\"a\");", "llPreloadSound(\"a\");"),
        ("missing-permission", "", start, &asking("llAbs(16)")),
        (
            "missing-permission",
            "",
            &asking("PERMISSION_DEBIT"),
            &asking("2 | PERMISSION_TRIGGER_ANIMATION"),
        ),
        ("pasted-character", "", "llOwnerSay(“\"a\"”);", "llOwnerSay(\"“a”\"); /* “a” */"),
        ("pasted-character", "", "\u{a0}llDie();\n\u{a0}", "llOwnerSay(\"\u{a0}\");"),
        ("needs-preprocessor", "list l;", "l[0] = 1;", "\n#define X\nl[0] = 1;"),
        ("macro-redefined", "#define A 1", "\n#define A 2\n", "\n#define A 1\n"),
    ] {
        assert_eq!(warnings(globals, guilty), [name], "{guilty}");
        assert_eq!(warnings(globals, innocent), [""; 0], "{innocent}");
        let run = Workdir::with(format!("{globals}\n{}", on_entry(guilty))).lslvm("check a.lsl");
        transcript.add_part(name, &run, &run.errors);
    }
    insta::assert_snapshot!("each_warning", transcript);
}

#[test]
fn they_fail_a_check_only_when_denied_and_not_allowed() {
    let workdir = Workdir::with(on_entry("integer i; return; llDie();"));
    workdir.lslvm("check a.lsl").says(0, "`--allow unused-variable`");
    workdir
        .lslvm("check a.lsl --deny-warnings --allow unused-variable")
        .says(1, "this code is unreachable");
    workdir
        .lslvm("check a.lsl --deny-warnings -A unused-variable,unreachable-code")
        .prints(0, "a.lsl: ok");
    workdir.lslvm("check a.lsl --allow unused").says(2, "unused-function");
}

#[test]
fn pasted_characters_are_named_even_beside_the_errors_that_they_cause() {
    let run = Workdir::with(on_entry("llOwnerSay(“Hello”);\u{a0}")).lslvm("run a.lsl");
    run.says(1, "a curly quote (U+201C)");
    run.says(1, "a non-breaking space (U+00A0)");
}

#[test]
fn an_opensim_function_is_called_that() {
    Workdir::with(on_entry("osTeleportAgent();"))
        .lslvm("check a.lsl")
        .says(1, "OpenSim's extensions are not supported");
    assert_eq!(warnings("osMine() { }", "osMine();"), [""; 0]);
}

#[test]
fn the_manual_lists_them_all() {
    let manual = crate::support::read(&crate::support::path("docs/language.md"));
    for name in lslvm_compiler::Lint::NAMES {
        assert!(manual.contains(&format!("| `{name}` |")), "{name}");
    }
}
