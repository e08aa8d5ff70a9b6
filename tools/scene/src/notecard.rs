//! A notecard's file: plain text, or the asset form that archives and viewers' exports hold.
//!
//! ```text
//! Linden text version 2
//! {
//! LLEmbeddedItems version 1
//! {
//! count 0
//! }
//! Text length 5
//! hello}
//! ```

use lslvm_world::Asset;

use crate::wording::grouped;

/// The most text that Second Life keeps in a notecard.
const MAX_BYTES: usize = 65_536;

pub struct Notecard<'a> {
    pub text: &'a str,
    /// Scripts can read no line of a notecard that has inventory items in it.
    has_embedded_items: bool,
    /// The length that the asset form gives, if that is not its text's.
    wrong_length: Option<usize>,
}

impl<'a> Notecard<'a> {
    /// An error says how the asset form is damaged.
    pub fn read(file: &'a str) -> Result<Self, &'static str> {
        let first_line = file.lines().next().unwrap_or_default().trim_end();
        if !matches!(first_line, "Linden text version 1" | "Linden text version 2") {
            return Ok(Self { text: file, has_embedded_items: false, wrong_length: None });
        }
        let no_length = "it starts as a notecard's asset does, but has no `Text length` line";
        let (header, rest) = file.split_once("\nText length ").ok_or(no_length)?;
        let (length, body) = rest.split_once('\n').ok_or(no_length)?;
        let length: usize = length.trim().parse().map_err(|_| no_length)?;
        let end = body.trim_end_matches(|letter: char| letter.is_whitespace() || letter == '\0');
        let enclosed = end.strip_suffix('}').ok_or("the notecard's asset has no closing `}`")?;

        // Some programs put a line break before the brace, and do not count it.
        let counted = enclosed.split_at_checked(length).filter(|(_, rest)| rest.trim().is_empty());
        // Others count characters, or line ends of two bytes.
        let other_counts =
            [enclosed.encode_utf16().count(), enclosed.len() + enclosed.matches('\n').count()];
        let count = header.lines().find_map(|line| line.strip_prefix("count "));
        Ok(Self {
            text: counted.map_or(enclosed, |(text, _)| text),
            has_embedded_items: count.is_some_and(|count| count.trim() != "0"),
            wrong_length: (counted.is_none() && !other_counts.contains(&length)).then_some(length),
        })
    }

    pub fn asset(&self) -> Asset {
        if self.has_embedded_items {
            Asset::Notecard([].into())
        } else {
            Asset::notecard(self.text)
        }
    }

    /// What to warn of. Each continues a sentence that starts with the file's name.
    pub fn doubts(&self) -> impl Iterator<Item = String> {
        let bytes = self.text.len();
        let doubts = [
            self.wrong_length.map(|stated| {
                format!("gives its text's length as {stated}, but all its {bytes} bytes are read")
            }),
            self.has_embedded_items
                .then(|| "has items embedded in it, so scripts can read none of its lines".into()),
            (bytes > MAX_BYTES).then(|| {
                let [bytes, most] = [bytes, MAX_BYTES].map(|bytes| grouped(bytes as u64));
                format!("has {bytes} bytes, and a notecard in Second Life holds {most}")
            }),
        ];
        doubts.into_iter().flatten()
    }
}
