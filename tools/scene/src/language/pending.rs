//! Reads one line with its variables filled in: at once if they are all known, or else again when
//! it is played.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::KnownNames;
use super::cursor::{Cursor, Mistake, Parsed};
use super::grammar::{self, Parser};
use super::step::Statement;
use super::substitution::{Filled, KeyOf, Scope};
use super::variables::{Shape, Variable};

#[derive(Clone)]
pub struct PendingLine {
    text: String,
    /// What its paths are relative to.
    folder: PathBuf,
    /// The values that its variables had, since a loop's are gone by the time that it is played.
    kept: Vec<(String, Variable)>,
}

/// A line that is not blank.
pub struct ReadLine {
    pub statement: Statement,
    /// As it is played, without any comment.
    pub text: String,
}

impl PendingLine {
    /// What the line means in a world where `names` are known. `capture` hides any other variable.
    pub fn read(
        &self,
        names: &KnownNames,
        capture: Option<(String, Variable)>,
        key_of: &KeyOf<'_>,
    ) -> Parsed<ReadLine> {
        let own = Vec::from_iter(capture.into_iter().chain(self.kept.iter().cloned()));
        let scope = Scope { own: &own, names, key_of: Some(key_of) };
        let filled = scope.fill(&self.text, grammar::start_of_reply(&self.text, names))?;
        parse(&filled, names, &self.folder).map_err(|mistake| filled.as_written(mistake))
    }

    /// Whether it may need the key of the avatar that is made for a scene which names none.
    pub fn names_owner(&self) -> bool {
        self.text.contains("${owner}")
    }

    /// The action of this `whenever` line, with the values that its variables have now.
    pub fn reply(&self, action: String, names: &KnownNames) -> Self {
        let kept = Scope { own: &self.kept, names, key_of: None }.mentioned_in(&action);
        Self { text: action, folder: self.folder.clone(), kept }
    }
}

/// Reads a line before its scene plays.
pub(super) fn read_ahead(line: &str, names: &KnownNames, folder: &Path) -> Parsed<ReadLine> {
    let (scope, reply_start) = (Scope::ahead(names), grammar::start_of_reply(line, names));
    let filled = scope.fill(line, reply_start)?;
    let outline = match parse(&filled, names, folder) {
        Ok(read) if filled.first_stand_in().is_none() && !needs_world(&read.statement) => {
            return Ok(read);
        }
        Ok(read) => Some(read.statement),
        Err(mistake) if filled.excuses(&mistake) => None,
        Err(mistake) => return Err(filled.as_written(mistake)),
    };
    match (&outline, filled.first_stand_in()) {
        (Some(Statement::Structure(_)), Some(hole)) => return Err(unknown_yet(hole)),
        (Some(Statement::Whenever { filter, capture, .. }), _) => {
            let shape = Shape { kind: filter.kind, stars: filter.star_count() };
            let own = capture.clone().map(|name| (name, Variable::Promised(Some(shape))));
            let scope = Scope { own: own.as_slice(), ..scope };
            check_reply(&line[reply_start..], scope, folder).map_err(|mistake| {
                let Range { start, end } = mistake.range;
                Mistake { range: reply_start + start..reply_start + end, ..mistake }
            })?;
        }
        _ => {}
    }
    let text = line[Cursor::new(line).take_rest()].to_owned();
    let line =
        PendingLine { text: text.clone(), folder: folder.into(), kept: scope.mentioned_in(line) };
    Ok(ReadLine { statement: Statement::Pending { line, outline: outline.map(Box::new) }, text })
}

pub(super) fn unknown_yet(hole: Range<usize>) -> Mistake {
    let help = "which lines are played is settled before any of them is".to_owned();
    Mistake {
        range: hole,
        message: "this is known only as the scene plays".into(),
        help: Some(help),
    }
}

/// A standing reply keeps its line, and a key in a filter is looked up when the filter starts.
fn needs_world(statement: &Statement) -> bool {
    matches!(statement, Statement::Whenever { .. })
        || statement.filter().is_some_and(|filter| filter.names_a_key())
}

fn check_reply(action: &str, scope: Scope<'_>, folder: &Path) -> Parsed<()> {
    let filled = scope.fill(action, action.len())?;
    match parse(&filled, scope.names, folder) {
        Ok(ReadLine { statement: Statement::Action(action), .. }) if !action.takes_time() => Ok(()),
        Ok(_) => Err(Mistake {
            range: Cursor::new(action).take_rest(),
            message: "a standing reply must be an action that takes no time".into(),
            help: Some("such as `ann presses \"OK\"` or `send box 1 \"text\"`".into()),
        }),
        Err(mistake) if filled.excuses(&mistake) => Ok(()),
        Err(mistake) => Err(filled.as_written(mistake)),
    }
}

fn parse(filled: &Filled<'_>, names: &KnownNames, folder: &Path) -> Parsed<ReadLine> {
    let pieces = &filled.pieces();
    let parse = |is_thorough| {
        let mut parser =
            Parser { cursor: Cursor::new(&filled.text), names, folder, pieces, is_thorough };
        let statement = parser.line()?;
        Ok(ReadLine { statement, text: filled.text[..parser.cursor.offset()].trim_start().into() })
    };
    // Only a mistake's suggestions are worth the slow, thorough reading.
    parse(false).or_else(|_: Mistake| parse(true))
}
