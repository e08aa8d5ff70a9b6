//! A scene's file as lines, with the `end` of each block found. That needs no names, so it is done
//! once however often the lines are played.

use std::ops::Range;

use super::cursor::Cursor;
use super::grammar::{Role, role_of};
use crate::{Place, Problem, SourceFile};

pub(super) struct Outline {
    pub file: SourceFile,
    /// All but those that are blank or only a comment.
    pub lines: Vec<Line>,
}

pub(super) struct Line {
    /// Its bytes in the file.
    pub range: Range<usize>,
    pub role: Role,
    /// For a line that opens a block, the index of its `end`.
    pub end: Option<usize>,
}

impl Outline {
    pub fn of(file: SourceFile) -> Self {
        let (mut lines, mut open) = (Vec::<Line>::new(), Vec::new());
        for (start, text) in played_lines(&file) {
            let role = role_of(text);
            match role {
                Role::Opens => open.push(lines.len()),
                Role::Ends => {
                    if let Some(opener) = open.pop() {
                        lines[opener].end = Some(lines.len());
                    }
                }
                Role::Plain => {}
            }
            lines.push(Line { range: start..start + text.len(), role, end: None });
        }
        Self { file, lines }
    }

    pub fn text(&self, line: &Line) -> &str {
        &self.file.source.text()[line.range.clone()]
    }

    /// The place of these bytes of a line.
    pub fn place(&self, line: &Line, bytes: Range<usize>) -> Place {
        self.file.place(line.range.start + bytes.start..line.range.start + bytes.end)
    }
}

/// Counting is far quicker than parsing.
pub(super) fn refuse_if_longer(file: &SourceFile, most_lines: usize) -> Result<(), Problem> {
    let Some((start, _)) = played_lines(file).nth(most_lines) else { return Ok(()) };
    let message = format!("a scene has {most_lines} lines at most, not counting comments");
    Err(Problem::new(message).at(file.place(start..start)))
}

/// Each line that is not blank or a comment, after the offset of its start.
fn played_lines(file: &SourceFile) -> impl Iterator<Item = (usize, &str)> {
    let lines = file.source.text().split('\n');
    lines
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
        .filter(|(_, line)| Cursor::new(line).rest().is_some())
}
