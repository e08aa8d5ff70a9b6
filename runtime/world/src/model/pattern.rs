//! Text with wildcards, by which scenes match output and fixtures match URLs.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Matches a whole text. Only `*` is special: it stands for any run of characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Hash)]
pub struct Pattern(pub String);

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        self.walk(text, |_| {}).is_some()
    }

    /// What each `*` stands for, if the text matches. An earlier one takes as little as it can.
    pub fn captures<'t>(&self, text: &'t str) -> Option<Vec<&'t str>> {
        let mut captured = Vec::new();
        self.walk(text, |part| captured.push(part)).map(|()| captured)
    }

    fn walk<'t>(&self, text: &'t str, mut capture: impl FnMut(&'t str)) -> Option<()> {
        let Some((start, rest)) = self.0.split_once('*') else {
            return (self.0 == text).then_some(());
        };
        let mut pieces = rest.split('*');
        let mut between = text.strip_prefix(start)?.strip_suffix(pieces.next_back()?)?;
        // Taking each piece as early as it can be leaves the most for the others.
        for piece in pieces {
            let before;
            (before, between) = between.split_once(piece)?;
            capture(before);
        }
        capture(between);
        Some(())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_star_is_special() {
        let matches = |pattern: &str, text| Pattern(pattern.into()).matches(text);
        assert!(matches("", "") && matches("*", "") && matches("a*b*b", "a\nbb"));
        assert!(matches("[a]?.*", "[a]?.é") && matches("**x**", "x"));
        assert!(!matches("a", "ab") && !matches("ab*ba", "aba") && !matches("a?", "ab"));
        assert!(!matches("*b*a*", "ab") && !matches("A*", "a"));
    }

    #[test]
    fn an_earlier_star_takes_least() {
        let captures = |pattern: &str, text| Pattern(pattern.into()).captures(text);
        assert_eq!(captures("*=*!", "a=b=c!"), Some(vec!["a", "b=c"]));
        assert_eq!((captures("a", "a"), captures("a*", "b")), (Some(vec![]), None));
    }
}
