//! Whole programs with known output, and programs that must be refused.

use lslvm_compiler::{Severity, Source};

use crate::support::{PROFILES, read, run, scripts_in};

fn each_says_what_is_expected(folder: &str) {
    for path in scripts_in(folder) {
        for profile in PROFILES {
            let run = run(&read(&path), profile);
            let said: String = run.said().iter().map(|line| format!("{line}\n")).collect();
            assert_eq!(said, read(&path.with_extension("expected")), "{path:?}");
            assert_eq!(run.fault(), None, "{path:?}");
        }
    }
}

#[test]
fn programs() {
    each_says_what_is_expected("tests/cases/programs");
}

#[test]
fn pitfalls() {
    each_says_what_is_expected("tests/cases/pitfalls");
}

#[test]
fn rejects() {
    for path in scripts_in("tests/cases/rejects") {
        let source = Source::new(read(&path));
        let marked = source.text().lines().position(|line| line.ends_with("// error")).unwrap();
        let compilation = lslvm_compiler::compile(&source);
        let errors = compilation.diagnostics.iter().filter(|d| d.severity == Severity::Error);
        let lines: Vec<_> = errors.map(|error| source.position(error.span).line).collect();
        assert_eq!(lines, [marked as u32 + 1], "{path:?}: {:#?}", compilation.diagnostics);
        assert!(compilation.module.is_none());
    }
}
