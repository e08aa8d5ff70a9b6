//! A script, and after each form feed a file that it may include by number.
#![no_main]

use lslvm_compiler::{Compilation, Options, Preprocessor, Source, Vocabulary};

libfuzzer_sys::fuzz_target!(|text: &str| fuzz(text));

fn fuzz(text: &str) {
    let files: Vec<_> = text.split('\x0C').collect();
    let resolver = &mut |name: &str, _: &str| {
        let file = name.parse().ok().and_then(|number: usize| files.get(number));
        file.map(|text| Source::named(name, *text)).ok_or_else(String::new)
    };
    let (script, options) =
        (Source::named("0", files[0]), Options { advises: true, ..Options::default() });

    let preprocessor = Preprocessor { resolver: Some(resolver), defines: &[], is_forced: true };
    let Compilation { module, diagnostics, included } =
        lslvm_compiler::compile_with(&script, options, &Vocabulary::default(), preprocessor);
    for diagnostic in diagnostics {
        let file = script.or_included(&included, diagnostic.file);
        assert!(file.text().get(diagnostic.span.range()).is_some(), "{diagnostic:?}");
        assert!(!diagnostic.message.starts_with("internal"), "{diagnostic:?}");
    }

    // What is pasted in-world must be the same script.
    let Some(module) = module else { return };
    let preprocessor = Preprocessor { resolver: Some(resolver), defines: &[], is_forced: true };
    let plain = lslvm_compiler::preprocess(&script, options, preprocessor).0.unwrap();
    let again = lslvm_compiler::compile(&Source::new(format!("//fspreprocessor off\n{plain}")));
    assert_eq!(again.module.map(|it| it.footprint), Some(module.footprint), "{plain}");
}
