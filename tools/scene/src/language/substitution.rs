//! Replaces each `${...}` in a line, and maps places in the result back to the line as it is written.

use std::borrow::Cow;
use std::ops::Range;

use lslvm_compiler::suggest;
use lslvm_world::quoted;

use super::KnownNames;
use super::cursor::{Mistake, Parsed};
use super::grammar::path_in;
use super::variables::{Filling, Unfillable, Variable, word};
use crate::typed;

const MAX_LINE_BYTES: usize = 1 << 20;

/// A longer name is not looked for, so that a line of many `${` is quick to read.
const MAX_NAME_BYTES: usize = 256;

/// It has the form of any key.
const STAND_IN_KEY: &str = "00000000-0000-0000-0000-000000000001";

/// Gives the key of an avatar or an object, or says why there is none.
pub type KeyOf<'a> = dyn Fn(&str) -> Result<String, String> + 'a;

/// What the names in a line stand for.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// These hide the variables of `names`.
    pub own: &'a [(String, Variable)],
    pub names: &'a KnownNames,
    /// There are no keys before the scene plays.
    pub key_of: Option<&'a KeyOf<'a>>,
}

pub struct Filled<'a> {
    pub text: Cow<'a, str>,
    holes: Vec<Hole>,
}

struct Hole {
    written: Range<usize>,
    filled: Range<usize>,
    content: Content,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Plain,
    /// See [`Filling::Piece`].
    Piece,
    StandIn,
}

impl<'a> Scope<'a> {
    pub fn ahead(names: &'a KnownNames) -> Self {
        Self { own: &[], names, key_of: None }
    }

    pub fn variable(&self, name: &str) -> Option<&'a Variable> {
        let own = self.own.iter().find(|(own, _)| own == name);
        own.map(|(_, variable)| variable).or_else(|| self.names.variables.get(name))
    }

    /// The same, but an avatar or an object gives its name and not its key.
    pub fn by_name(self) -> Self {
        Self { key_of: Some(&|name| Ok(name.to_owned())), ..self }
    }

    /// Fills the holes that start before `until`.
    pub fn fill<'l>(&self, line: &'l str, until: usize) -> Parsed<Filled<'l>> {
        let (mut text, mut holes, mut copied) = (String::new(), Vec::new(), 0);
        let path = line.contains("${").then(|| path_in(line)).flatten().unwrap_or_default();
        for (written, is_quoted) in holes_in(line).take_while(|(hole, _)| hole.start < until) {
            let mistake = |(message, help)| Mistake { range: written.clone(), message, help };
            let scope = if path.contains(&written.start) { self.by_name() } else { *self };
            let filling = scope.filling(name_in(line, &written), is_quoted).map_err(mistake)?;
            let Some((filling, content)) = filling else { continue };
            text += &line[copied..written.start];
            let start = text.len();
            text += &filling;
            if text.len() > MAX_LINE_BYTES {
                return Err(mistake((
                    format!("a line grows to {MAX_LINE_BYTES} bytes at most"),
                    None,
                )));
            }
            copied = written.end;
            holes.push(Hole { written, filled: start..text.len(), content });
        }
        let text = if holes.is_empty() { line.into() } else { (text + &line[copied..]).into() };
        Ok(Filled { text, holes })
    }

    /// The text for one hole, and what that is. `None` if the hole names nothing.
    fn filling(
        &self,
        inside: &str,
        is_quoted: bool,
    ) -> Result<Option<(String, Content)>, Unfillable> {
        let (name, path) = inside.split_once('.').map_or((inside, None), |(a, b)| (a, Some(b)));
        let in_place = |text: &str| {
            let text = quoted(text);
            if is_quoted { text[1..text.len() - 1].to_owned() } else { text }
        };
        let key_of = |name: &str| match self.key_of {
            Some(key_of) => {
                Ok((in_place(&key_of(name).map_err(|cause| (cause, None))?), Content::Plain))
            }
            None => Ok((in_place(STAND_IN_KEY), Content::StandIn)),
        };
        let Some(variable) = self.variable(name) else {
            let is_named = self.names.contains(inside) || inside == super::OWNER;
            if !is_named && !self.names.contains(name) && self.key_of.is_none() {
                self.refuse_misspelt(name, is_quoted)?;
            }
            return is_named.then(|| key_of(inside)).transpose();
        };
        Ok(Some(match variable.filling(path)? {
            Filling::Either(source, _) if !is_quoted => (source, Content::Plain),
            Filling::Piece(text) => (text, Content::Piece),
            Filling::Text(text) | Filling::Either(_, text) => (in_place(&text), Content::Plain),
            Filling::Name(name) if is_quoted => key_of(&name)?,
            Filling::Name(name) => (word(&name), Content::Plain),
            Filling::Unknown(stand_in) => (stand_in.into(), Content::StandIn),
        }))
    }

    /// A name that is near to a variable's is likelier a slip than text. In quotes, one that is near
    /// to an avatar's is text, since a scene without variables may hold any.
    fn refuse_misspelt(&self, name: &str, is_quoted: bool) -> Result<(), Unfillable> {
        let variables = self.own.iter().map(|(own, _)| own).chain(self.names.variables.keys());
        let named = self.names.avatars.iter().chain(&self.names.objects).take_while(|_| !is_quoted);
        let Some(mut help) = suggest(name, variables.chain(named).map(String::as_str)) else {
            return Ok(());
        };
        if is_quoted {
            help += " For the text itself, write `\\${`";
        }
        Err((format!("there is no variable `{name}`"), Some(help)))
    }

    /// The variables that a line mentions and that have their values, to be kept with it.
    pub fn mentioned_in(&self, line: &str) -> Vec<(String, Variable)> {
        let mut names = Vec::from_iter(
            holes_in(line).filter_map(|(hole, _)| name_in(line, &hole).split('.').next()),
        );
        names.sort_unstable();
        names.dedup();
        let known = names.into_iter().filter_map(|name| Some((name, self.variable(name)?)));
        let known = known.filter(|(_, variable)| !matches!(variable, Variable::Promised(_)));
        known.map(|(name, variable)| (name.into(), variable.clone())).collect()
    }
}

impl Filled<'_> {
    /// The first hole, as it is written, that has only a stand-in.
    pub fn first_stand_in(&self) -> Option<Range<usize>> {
        self.holes
            .iter()
            .find(|hole| hole.content == Content::StandIn)
            .map(|hole| hole.written.clone())
    }

    /// The bytes of the filled text that are pieces of happenings.
    pub fn pieces(&self) -> Vec<Range<usize>> {
        let pieces = self.holes.iter().filter(|hole| hole.content == Content::Piece);
        pieces.map(|hole| hole.filled.clone()).collect()
    }

    /// Whether a stand-in may be the cause of a mistake in the filled text.
    pub fn excuses(&self, mistake: &Mistake) -> bool {
        let Range { start, end } = mistake.range;
        self.holes.iter().any(|it| {
            it.content == Content::StandIn && it.filled.start <= end && start < it.filled.end
        })
    }

    /// The bytes of the line as it is written that have become these.
    pub fn written_range(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        let outside = |hole: &Hole, at: usize| hole.written.end + (at - hole.filled.end);
        let start = match self.holes.iter().rfind(|hole| hole.filled.start <= start) {
            Some(hole) if start < hole.filled.end => hole.written.start,
            Some(hole) => outside(hole, start),
            None => start,
        };
        let end = match self.holes.iter().rfind(|hole| hole.filled.start < end) {
            Some(hole) => outside(hole, end.max(hole.filled.end)),
            None => end,
        };
        start..end.max(start)
    }

    pub fn as_written(&self, mistake: Mistake) -> Mistake {
        Mistake { range: self.written_range(mistake.range), ..mistake }
    }
}

/// The bytes of each `${...}` before any comment, and whether it is in quotes. There `\${` starts none.
fn holes_in(line: &str) -> impl Iterator<Item = (Range<usize>, bool)> {
    let scanned = if line.contains("${") { line } else { "" };
    let starts_word = |at: usize| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    typed::letters(scanned)
        .take_while(move |&(at, letter, is_quoted)| is_quoted || letter != '#' || !starts_word(at))
        .filter_map(|(at, _, is_quoted)| {
            let rest = line[at..].strip_prefix("${")?;
            let backslashes = line[..at].bytes().rev().take_while(|&byte| byte == b'\\').count();
            if is_quoted && backslashes % 2 == 1 {
                return None;
            }
            let length = rest[..rest.floor_char_boundary(MAX_NAME_BYTES)].find(['}', '$', '"'])?;
            rest[length..].starts_with('}').then_some((at..at + length + 3, is_quoted))
        })
}

fn name_in<'l>(line: &'l str, hole: &Range<usize>) -> &'l str {
    &line[hole.start + 2..hole.end - 1]
}
