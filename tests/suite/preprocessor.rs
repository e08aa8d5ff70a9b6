//! Macros, conditionals, `switch`, lazy lists, and the dropping of what is unused.

use lslvm_compiler::{Options, Preprocessor, Source};
use lslvm_vm::Profile;
use regex_lite::Regex;

use crate::support::{on_entry, program, read, run, scripts_in};
use crate::workdir::Workdir;

fn said(text: &str) -> String {
    run(text, Profile::Mono).said().join(" ")
}

#[test]
fn macros_expand_as_in_c() {
    let token = Regex::new(r#""(\\.|[^"\\])*"|\w+|\+=|--|\S"#).unwrap();
    let tokens =
        |text: &str| Vec::from_iter(token.find_iter(text).map(|it| it.as_str().to_owned()));
    for path in scripts_in("tests/cases/macros") {
        let (plain, compilation) = lslvm_compiler::preprocess(
            &Source::new(read(&path)),
            Options::default(),
            Preprocessor::default(),
        );
        assert!(compilation.diagnostics.is_empty(), "{path:?}: {:?}", compilation.diagnostics);
        assert_eq!(
            tokens(&plain.unwrap()),
            tokens(&read(&path.with_extension("expected"))),
            "{path:?}"
        );
    }
}

#[test]
fn a_switch_falls_through_until_a_break() {
    let name = r#"string name(integer n) {
        string s;
        switch (n) {
            case 1: s += "a";
            case 2: { s += "b"; break; }
            case -3 { switch (n + 3) { case 0: s += "c"; break; default: s += "?"; } s += "d"; break; }
            default: s += "e";
            case 4 + 1: s += "f";
        }
        switch (s) { case "none": return "?"; }
        return s;
    }"#;
    let body = "llOwnerSay(llList2CSV([name(1), name(2), name(-3), name(4), name(5)]));";
    assert_eq!(said(&format!("{name} {}", on_entry(body))), "ab, b, cd, ef, f");
}

#[test]
fn a_lazy_list_is_padded_replaced_and_read() {
    let body = r#"list l; integer i = 1; l[2] = "c"; l[i] = <1, 2, 3>; l[0] = (integer)l[0] + 7;
        llOwnerSay(llList2CSV([llGetListLength(l), (integer)l[0], llVecMag((vector)l[i] - <1, 2, 3>) == 0, (string)l[-1]]));"#;
    assert_eq!(said(&on_entry(body)), "3, 7, 1, c");
}

#[test]
fn plain_lsl_may_use_the_preprocessors_words_and_stray_signs() {
    let body = r##"integer case = 1; integer break = 2;
        # llOwnerSay((string)switch(case + break));
        #llOwnerSay("#define"); // #include "nothing"
        llOwnerSay("
#error in a string");"##;
    let text = format!("integer switch(integer n) {{ return n; }} {}", on_entry(body));
    for start in ["", "#define UNUSED\n"] {
        assert_eq!(said(&format!("{start}{text}")), "3 #define \n#error in a string");
    }
}

#[test]
fn only_a_preprocessed_script_loses_what_it_does_not_use() {
    let used = format!(
        "integer a = 1; integer b = a; f() {{ llOwnerSay((string)b); }} {}",
        on_entry("f();")
    );
    let spare = "list c = [1, 2]; g() { h(); c = []; } h() { g(); }";
    let size = |text: String| program(&text, Profile::Lso).module().footprint;
    assert_eq!(size(format!("#define X\n{spare}{used}")), size(used.clone()));
    assert_ne!(size(format!("{spare}{used}")), size(used));
}

#[test]
fn the_command_line_defines_macros() {
    let workdir = Workdir::with(on_entry(
        "\n#if QUIET\n#warning hush\n#else\nllOwnerSay((string)[N, __LINE__, __SHORTFILE__]);\n#endif\n",
    ));
    workdir.lslvm("run a.lsl -D N=2*3").prints(0, "65a.lsl\n");
    workdir.lslvm("run a.lsl -DQUIET").says(0, "#warning hush");
    workdir.lslvm("run a.lsl -D 1=2").says(2, "expected a macro's name");
}

#[test]
fn a_mistake_gets_its_line_and_cause() {
    for (text, words) in [
        ("#error no table", "#error no table"),
        ("#ifdef A", "has no `#endif`"),
        ("#endif", "has no `#if`"),
        ("#define", "expected a macro's name"),
        ("#define f(a, a)", "two parameters have this name"),
        ("#define f(a) ## a", "`##` needs something on each side"),
        ("#if 1 / 0\n#endif", "zero"),
        ("#if 1 +\n#endif", "expected"),
        ("#include nothing", "expected a file's name"),
        ("list l = ONE([1, 2]);", "takes 1 arguments, and is given 2"),
        ("list l = ONE(1", "has no `)`"),
        (&on_entry("switch (1) { case 1; }"), "this `case` has no `:`"),
        (&on_entry("llAbs(ONE(missing));"), "no variable called `missing`"),
        (&on_entry("llAbs(class$member);"), "`class$member` is no macro"),
    ] {
        let source = Source::new(format!("#define ONE(x) x\n\n{text}"));
        let error = lslvm_compiler::compile(&source).diagnostics.remove(0);
        assert!(
            error.message.contains(words) && source.position(error.span).line == 3,
            "{text}: {error:?}"
        );
    }
}
