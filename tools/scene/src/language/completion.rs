//! Completes a word of a line, by asking the grammar what it would take there.

use std::path::Path;

use super::KnownNames;
use super::cursor::Cursor;
use super::grammar::Parser;

/// Where the last word of an unfinished line starts, and the words that it could become.
pub fn complete(line: &str, names: &KnownNames) -> (usize, Vec<String>) {
    let start = Cursor::new(line).last_word_start();
    let mut parser = Parser {
        cursor: Cursor::new(&line[..start]),
        names,
        folder: Path::new(""),
        pieces: &[],
        is_thorough: true,
    };
    _ = parser.line();
    // What was tried before a mistake or a comment does not belong at the end.
    let is_at_end = line[parser.cursor.offset()..start].trim().is_empty();
    let mut words = if is_at_end { parser.cursor.tried } else { Vec::new() };
    let typed = line[start..].trim_start_matches('"');
    words.retain(|word| word.trim_start_matches('"').starts_with(typed));
    words.sort();
    words.dedup();
    (start, words.into_iter().map(|word| word + " ").collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn completion_offers_what_the_grammar_takes_next() {
        fn names<T: FromIterator<String>>(names: &[&str]) -> T {
            names.iter().map(|&name| name.to_owned()).collect()
        }
        let known = KnownNames {
            avatars: names(&["ann"]),
            objects: names(&["door", "dog"]),
            buttons: names(&["Sit down", "Stand"]),
            scripts: names(&["door.lock"]),
            ..KnownNames::default()
        };
        let offers = |line| complete(line, &known).1.concat();
        assert_eq!(offers("a"), "animate ann avatar ");
        assert_eq!(offers("ann t"), "takes touches types ");
        assert_eq!(offers("ann touches do"), "dog door ");
        assert_eq!(offers("ann touches door "), "at face link ");
        assert_eq!(offers("expect door."), "door.lock ");
        assert_eq!(offers("re"), "region repeat request reset ");
        assert_eq!(offers("expect dialog \"*\" with b"), "buttons ");
        assert_eq!(offers("raise door touch_"), "touch_end touch_start ");
        assert_eq!(offers("stub llGetUn"), "llGetUnixTime ");
        assert_eq!([offers("ann dances do"), offers("ann # t")], ["", ""]);
        assert_eq!(
            complete("ann presses \"Sit d", &known),
            (12, names::<Vec<_>>(&["\"Sit down\" "]))
        );
    }
}
