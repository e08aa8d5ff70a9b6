//! Scripts in the form that Firestorm's preprocessor saves: the source in a comment, and then what
//! was generated from it.

use crate::support::{on_entry, path, read};
use crate::workdir::{BACKENDS, Workdir};

fn sample() -> String {
    read(&path("tests/cases/firestorm/saved.lsl"))
}

/// `escaped_source` must be as it is inside the comment.
fn saved(escaped_source: &str, generated: &str) -> String {
    format!(
        "//start_unprocessed_text\n/*{escaped_source}*/\n//end_unprocessed_text\n\
         //nfo_preprocessor_version 0\n//mono\n\n{generated}"
    )
}

/// The line of the warning, if there is one.
fn stale_line(workdir: &Workdir, options: &str) -> Option<u64> {
    let report = workdir.lslvm(&format!("check a.lsl --json{options}")).json().remove(0);
    assert_eq!(report["ok"], true, "{report}");
    let mut diagnostics = report["diagnostics"].as_array().unwrap().iter();
    diagnostics.find(|it| it["name"] == "stale-source").map(|it| it["line"].as_u64().unwrap())
}

#[test]
fn its_last_note_chooses_the_profile_unless_the_user_has() {
    let for_mono = sample().replace("//lsl2", "//mono");
    let workdir = Workdir::with(sample())
        .and("mono.lsl", for_mono)
        .and("box/a.lsl", sample())
        .and("box/prim.toml", "[items.a]\nmemory = \"mono\"");
    for backend in BACKENDS {
        let run = |what| workdir.lslvm(&format!("run {what} --backend {backend}"));
        run("a.lsl").prints(0, "two http://example.com 16384");
        run("mono.lsl").prints(0, " 65536");
        run("a.lsl --memory mono").prints(0, " 65536");
        run("mono.lsl --memory lso").prints(0, " 16384");
        run("box").prints(0, " 65536");
    }
}

#[test]
fn the_same_comment_elsewhere_chooses_nothing() {
    let script = format!("//mono\n{}", on_entry("llOwnerSay((string)llGetMemoryLimit());"));
    Workdir::with(script).lslvm("run a.lsl --backend interp").prints(0, "16384");
}

#[test]
fn check_holds_one_for_lso_to_that_budget() {
    let large = on_entry(&format!("llOwnerSay(\"{}\");", "x".repeat(17_000)));
    let script = saved(&large, &large);
    let workdir = Workdir::with(script.replace("//mono", "//lsl2")).and("mono.lsl", script);
    workdir.lslvm("check a.lsl").prints(1, "does not fit");
    workdir.lslvm("check a.lsl --memory mono").prints(0, "ok");
    workdir.lslvm("check mono.lsl").prints(0, "ok");
}

#[test]
fn the_source_is_recovered_exactly() {
    let script = saved("/|/ a /|*|* b *|/ c *|| d /||| e | f /", "");
    for text in [script.clone(), script.replace('\n', "\r\n"), format!("\n// A title\n{script}")] {
        let run = Workdir::with(text).lslvm("dump source --original a.lsl");
        assert_eq!((&*run.out, &*run.errors), ("// a /** b */ c *| d /|| e | f /", ""));
    }
}

#[test]
fn a_script_that_has_no_saved_source_is_its_own_original() {
    let text = "//start_unprocessed_text\n/*cut short";
    let workdir = Workdir::with(text);
    let run = workdir.lslvm("dump source --original a.lsl");
    run.says(0, "holds no source that Firestorm has saved");
    assert_eq!(run.out, text);
    workdir.lslvm("dump ir --original a.lsl").says(2, "only for `dump source`");
}

#[test]
fn what_firestorm_may_choose_is_no_difference() {
    for (old, new) in [
        ("", ""),
        ("\n", "\r\n"),
        ("#define STEP 2\n", "/|/ More words.\n\n#define  STEP\t2\n"),
        ("//lsl2\n", "//lsl2\ninteger index = 5; spare() { index = 0; }\n"),
        ("spare() { index = 0; }", "spare() { index = 1; }"),
    ] {
        let workdir = Workdir::with(sample().replace(old, new));
        assert_eq!(stale_line(&workdir, ""), None, "{new}");
    }
    assert_eq!(stale_line(&Workdir::with(sample()), " -D total=sum"), None);
}

#[test]
fn an_edit_to_either_half_is_warned_of_at_the_sources_line() {
    for (old, new, line) in [
        ("#define STEP 2", "#define STEP 3", 12),
        ("amount * 2", "amount * 3", 12),
        ("case 2: return \"two\"", "case 2: return \"two \"", 16),
        ("jump cZZ4pe", "jump cQ81xz", 15),
        ("seen[0] = name(total);", "seen[0] = name(total); spare();", 26),
        ("#define STEP 2", "#error broken", 3),
    ] {
        let workdir = Workdir::with(sample().replace(old, new));
        let found = stale_line(&workdir, "");
        // The first label that is out of step may be a little after the edit.
        assert!(found.is_some_and(|found| (line..line + 4).contains(&found)), "{new}: {found:?}");
        assert_eq!(stale_line(&workdir, " --allow stale-source"), None);
    }
    let run = Workdir::with(sample().replace("STEP 2", "STEP 5")).lslvm("run a.lsl");
    run.says(0, "does not give the code below it");
    run.prints(0, "two");
}

#[test]
fn nothing_is_said_where_the_halves_cannot_be_compared() {
    let stale = sample().replace("STEP 2", "STEP 5");
    for (old, new) in [
        ("integer index = 5;", "#include \"absent.lsl\""),
        ("integer index = 5;", "#if __UNIXTIME__ > 0\n#endif"),
        ("Firestorm-Releasex64", "LSL PyOptimizer"),
    ] {
        assert_eq!(stale_line(&Workdir::with(stale.replace(old, new)), ""), None, "{new}");
    }
}

#[test]
fn a_changed_include_is_a_difference_and_is_no_script() {
    let source = format!("#include \"lib.lsl\"\n{}", on_entry("greet();"));
    let library = |word| format!("\ngreet() {{ llOwnerSay(\"{word}\"); }}");
    let workdir = Workdir::with(saved(&source, &(library("old") + &on_entry("greet();"))));
    let workdir = workdir.and("lib.lsl", library("old"));
    workdir.lslvm("check . --deny-warnings").prints(0, "a.lsl: ok");
    let run = workdir.and("lib.lsl", library("new")).lslvm("run a.lsl");
    run.says(0, "they differ at lib.lsl:2");
    run.prints(0, "old");
}

#[test]
fn an_included_one_gives_its_source_and_keeps_its_lines() {
    let source =
        "#define URL \"a:/|/b\"\ninteger line() { return __LINE__; }\nbad() { missing(); }\n";
    let including = |body| format!("#include \"lib.lsl\"\n{}", on_entry(body));
    let workdir = Workdir::with(including("llOwnerSay(URL + (string)line());"))
        .and("b.lsl", including("bad();"))
        .and("lib.lsl", saved(source, "integer line() { return 2; }"));
    workdir.lslvm("run a.lsl").prints(0, "a://b2");
    workdir.lslvm("run b.lsl").says(1, "lib.lsl:4:9");
}

#[test]
fn an_included_one_gives_its_generated_half_if_its_source_is_incomplete() {
    let library = saved("#include \"absent.lsl\"\n", "string word = \"kept\";");
    let script = format!("#include \"lib.lsl\"\n{}", on_entry("llOwnerSay(word);"));
    let run = Workdir::with(script).and("lib.lsl", library).lslvm("run a.lsl");
    run.prints(0, "kept");
    run.says(0, "cannot include `absent.lsl`");
}

#[test]
fn an_included_one_may_be_in_a_doubtful_encoding_beyond_its_source() {
    let library = [saved("", "// caf").as_bytes(), b"\xE9"].concat();
    let script = format!("#include \"lib.lsl\"\n{}", on_entry(""));
    Workdir::with(script).and("lib.lsl", library).lslvm("run a.lsl").says(0, "Windows-1252");
}
