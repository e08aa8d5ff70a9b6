//! What a scripter is told about a bad script.

use lslvm_compiler::{Compilation, Severity, Source};
use proptest::prelude::*;

use crate::support::{on_entry, property_config, read, scripts_in};

/// Each diagnostic's line, and its message followed by its help.
fn diagnose(text: &str) -> Vec<(u32, String)> {
    let source = Source::new(text);
    let diagnostics = lslvm_compiler::compile(&source).diagnostics.into_iter();
    diagnostics
        .map(|d| {
            (source.position(d.span).line, format!("{}; {}", d.message, d.help.unwrap_or_default()))
        })
        .collect()
}

#[test]
fn one_run_reports_each_mistake_once() {
    let text = "f() {
            integer a = ;
            if (a == ) { a = 1; }
            for (integer i = 0; i < 3; ++i) { }
        }
        default {
            timer() { llSay(0, missing + 1); }
            touch(key k) {
                state nowhere;
            }
        }";
    assert_eq!(
        diagnose(text).iter().map(|(line, _)| *line).collect::<Vec<_>>(),
        [2, 3, 4, 7, 8, 9]
    );
}

#[test]
fn a_typo_gets_the_nearest_name_of_its_kind() {
    for (text, meant) in [
        (on_entry("llSetColour(<1, 1, 1>, 0);"), "llSetColor"),
        (on_entry("llAbs(ALL_SIDE);"), "ALL_SIDES"),
        (on_entry("llAbs(true);"), "TRUE"),
        (on_entry("integer count; ++cuont;"), "count"),
        (on_entry("@done; jump dnoe;"), "done"),
        (format!("greet() {{ }} {}", on_entry("gret();")), "greet"),
        (on_entry("state of;") + "state off { timer() { } }", "off"),
        ("default { state_entyr() { } }".into(), "state_entry"),
    ] {
        let found = diagnose(&text);
        assert!(
            found.len() == 1 && found[0].1.ends_with(&format!("did you mean `{meant}`?")),
            "{found:?}"
        );
    }
}

#[test]
fn a_name_like_no_other_gets_no_suggestion() {
    for text in [on_entry("integer i; ++j;"), on_entry("frobnicate();")] {
        let found = diagnose(&text);
        assert!(found.len() == 1 && !found[0].1.contains("did you mean"), "{found:?}");
    }
}

proptest! {
    #![proptest_config(property_config(1000))]

    /// Cuts a stretch out of a working script, and puts another stretch or any text in its place.
    #[test]
    fn a_damaged_script_compiles_or_gets_an_error_inside_it(
        path in prop::sample::select(scripts_in("tests/cases/programs")),
        (cut, copied) in any::<(prop::sample::Index, prop::sample::Index)>(),
        (cut_length, copied_length) in (0..12_usize, 0..12_usize),
        noise in prop::collection::vec(any::<char>(), 0..2),
    ) {
        let mut letters: Vec<_> = read(&path).chars().collect();
        let stretch = |at: prop::sample::Index, length| {
            let start = at.index(letters.len() - length);
            start..start + length
        };
        let (cut, patch) = (stretch(cut, cut_length), letters[stretch(copied, copied_length)].to_vec());
        letters.splice(cut, patch.into_iter().chain(noise));
        let source = Source::new(String::from_iter(letters));
        let Compilation { module, diagnostics, .. } = lslvm_compiler::compile(&source);
        prop_assert_eq!(module.is_none(), diagnostics.iter().any(|d| d.severity == Severity::Error));
        for diagnostic in diagnostics {
            prop_assert!(source.text().get(diagnostic.span.range()).is_some(), "{:?}", diagnostic);
            prop_assert!(!diagnostic.message.starts_with("internal"), "{:?}", diagnostic);
        }
    }
}
