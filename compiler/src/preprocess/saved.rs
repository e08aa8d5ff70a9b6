//! A script as Firestorm's preprocessor saves it: the source in a comment, a few lines about the
//! saving, and then the plain LSL that was generated.

use crate::Source;

const START: &str = "//start_unprocessed_text";
const END: &str = "\n//end_unprocessed_text";

pub struct SavedScript<'a> {
    /// All that comes before the source.
    head: &'a str,
    /// A `|` has been put after each `/` or `*` that could have ended the comment, or been mistaken.
    escaped_source: &'a str,
    /// The lines about the saving, and the generated half.
    tail: &'a str,
}

impl<'a> SavedScript<'a> {
    /// `None` if the text is not of this form. Blank lines and `//` comments may come first, as
    /// collections of scripts add them.
    pub fn of(text: &'a str) -> Option<Self> {
        let mut rest = text.trim_start();
        while !rest.starts_with(START) {
            rest = rest.strip_prefix("//")?.split_once('\n')?.1.trim_start();
        }
        let rest = rest[START.len()..].trim_start().strip_prefix("/*")?;
        let (comment, tail) = rest.split_once(END)?;
        let escaped_source = comment.trim_end().strip_suffix("*/")?;
        Some(Self { head: &text[..text.len() - rest.len()], escaped_source, tail })
    }

    /// The source, as its author wrote it.
    pub fn source(&self) -> String {
        self.escaped_source.replace("/|", "/").replace("*|", "*")
    }

    /// Whether it was saved for Mono or for LSO, if it says.
    pub fn is_for_mono(&self) -> Option<bool> {
        self.notes().find_map(|note| match note {
            "mono" => Some(true),
            "lsl2" => Some(false),
            _ => None,
        })
    }

    /// The source as a file whose lines are where they are in the saved one, so that diagnostics
    /// lead to them. The `#line` keeps `__LINE__` as it is in Firestorm.
    pub(super) fn source_in_place(&self, name: &str) -> Source {
        let blank_lines = "\n".repeat(self.head.matches('\n').count().saturating_sub(1));
        Source::named(name, format!("{blank_lines}#line 1\n  {}", self.source()))
    }

    pub(super) fn generated(&self) -> &'a str {
        self.tail
    }

    /// Optimisers write this form too, and their generated half is not the source's expansion.
    pub(super) fn is_optimised(&self) -> bool {
        let mut programs = self.notes().filter_map(|note| note.strip_prefix("program_version"));
        programs.any(|program| program.to_ascii_lowercase().contains("optimi"))
    }

    /// The lines about the saving, each without its `//`.
    fn notes(&self) -> impl Iterator<Item = &'a str> {
        let lines = self.tail.lines().map(str::trim).filter(|line| !line.is_empty());
        lines.map_while(|line| line.strip_prefix("//"))
    }
}
