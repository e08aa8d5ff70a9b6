//! Text with wildcards, by which scenes match output and fixtures match URLs.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Matches a whole text. Only `*` is special: it stands for any run of characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Hash)]
pub struct Pattern(pub String);

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        let Some((start, rest)) = self.0.split_once('*') else { return self.0 == text };
        let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
        let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
        // Taking each piece as early as it can be leaves the most for the others.
        let after = |text, piece| Some(str::split_once(text, piece)?.1);
        between.and_then(|text| middle.split('*').try_fold(text, after)).is_some()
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
}
