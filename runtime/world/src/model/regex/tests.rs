//! Holds the matcher to `regex-lite`, another implementation of the same dialect.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use regex_lite::RegexBuilder;

use super::*;

const PIECES: &str = r"a b K k é É 😀 _ 7 - . . ^ $ | | ( ( ) ) (?: (?i: (?<n> * + ? *? {2} {0,3} {2,} {0}
    [ [ [^ ] ] a-z é-😀 [a-k] [^a] [^É] [Z-a] \d \D \s \S \w \W \b \B \< \> \A \z \n \r \. \x4B
    \u{e9} \b{start} \b{end-half} \pL \1 [[:upper:]] [[:^alpha:]] [[:punct:]] && -- (?i)a (?-i)k
    (?m)^ (?s). (?mR)$ (?R). (?x)a (?-u).";

fn found(pattern: &str, name: &str) -> bool {
    Search::new(pattern, &CallMeter::default()).is_some_and(|mut search| search.matches(name))
}

fn reference(pattern: &str) -> Option<regex_lite::Regex> {
    RegexBuilder::new(pattern).size_limit(1 << 16).build().ok()
}

proptest! {
    #![proptest_config(Config {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn patterns_match_what_the_reference_matches(
        pieces in prop::collection::vec(select(Vec::from_iter(PIECES.split_whitespace())), 1..6),
        names in prop::collection::vec(
            prop::collection::vec(select(Vec::from_iter("aabkK\u{212A}éÉ😀_7٣- \n\r.".chars())), 1..5),
            12,
        ),
    ) {
        let pattern = pieces.concat();
        let reference = reference(&pattern);
        for name in names.into_iter().map(String::from_iter) {
            let expected = reference.as_ref().is_some_and(|regex| regex.is_match(&name));
            prop_assert_eq!(found(&pattern, &name), expected, "{:?} in {:?}", pattern, name);
        }
    }
}

#[test]
fn every_named_class_has_the_reference_s_characters() {
    let names =
        "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
    for pattern in names.split(' ').map(|name| format!("[[:{name}:]]")) {
        let regex = reference(&pattern).unwrap();
        for name in ('\0'..='ÿ').map(String::from) {
            assert_eq!(found(&pattern, &name), regex.is_match(&name), "{pattern} in {name:?}");
        }
    }
}

#[test]
fn no_pattern_that_the_reference_takes_is_too_large() {
    for part in ["a", ".", "[a-c]", r"\W", "[^aceg]", "(?i:a)", "(?:a|)", "(?:a*)", "(a+?b)"] {
        let repeated = |count: u32| format!("{part}{{{count}}}");
        let counts = Vec::from_iter(1..4000);
        let most = counts.partition_point(|&count| reference(&repeated(count)).is_some()) as u32;
        assert!(most > 100 && syntax::read(&repeated(most)).is_some(), "{part}, {most} times");
        assert!(syntax::read(&repeated(4000)).is_none(), "{part}");
    }
}

#[test]
fn a_search_costs_the_same_whether_or_not_its_pattern_is_kept() {
    let fuel = || {
        let meter = CallMeter::default();
        assert!(!Search::new(".{0,50}x", &meter).unwrap().matches(&"a".repeat(100)));
        meter.total()
    };
    let first = fuel();
    assert!(first > 0);
    assert_eq!(fuel(), first);
}
