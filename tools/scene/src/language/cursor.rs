//! Reads one line of a scene, word by word.
//!
//! The cursor remembers everything that has been tried at its place. That is what a mistake lists
//! and suggests from, and what the prompt completes with.

use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use glam::Vec3;
use indexmap::IndexSet;
use lslvm_compiler::{Value, suggest};

use crate::typed;

/// A longer list of choices is summed up.
const LISTED_CHOICES: usize = 30;

pub struct Mistake {
    /// Bytes of the line.
    pub range: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

pub type Parsed<T> = Result<T, Mistake>;

/// A run of characters up to a space. Parts of it may be in quotes.
#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub range: Range<usize>,
    pub quoted: bool,
    unclosed: bool,
}

#[derive(Clone)]
pub struct Cursor<'a> {
    line: &'a str,
    at: usize,
    /// The words that would have fitted here.
    pub tried: Vec<String>,
    /// What would have fitted here, as a message lists it.
    described: Vec<String>,
}

impl Word {
    pub fn mistake(&self, message: impl Into<String>, help: Option<String>) -> Mistake {
        Mistake { range: self.range.clone(), message: message.into(), help }
    }
}

impl<'a> Cursor<'a> {
    pub fn new(line: &'a str) -> Self {
        Self { line, at: 0, tried: Vec::new(), described: Vec::new() }
    }

    /// A cursor that sees only these bytes of the line.
    pub fn part(&self, range: Range<usize>) -> Self {
        Self { at: range.start, ..Self::new(&self.line[..range.end]) }
    }

    /// The words that are left, without taking them.
    pub fn words(&self) -> impl Iterator<Item = Word> + use<'a> {
        let line = self.line;
        let after = move |word: &Word| Self { at: word.range.end, ..Self::new(line) }.peek();
        std::iter::successors(self.peek(), after)
    }

    /// Takes all that is left but a comment, and gives its bytes.
    pub fn take_rest(&mut self) -> Range<usize> {
        let start = self.peek().map_or(self.at, |word| word.range.start);
        self.advance_to(self.words().last().map_or(self.at, |word| word.range.end));
        start..self.at
    }

    pub fn source(&self, range: Range<usize>) -> &'a str {
        &self.line[range]
    }

    /// Takes the `name` of `name(...)`, or of `name (...)`.
    pub fn called_name(&mut self, what: &str) -> Parsed<Word> {
        let word = self.word(what)?;
        let source = self.source(word.range.clone());
        let text = source.split('(').next().unwrap_or_default().to_owned();
        self.at = word.range.start + text.len();
        Ok(Word { range: word.range.start..self.at, text, ..word })
    }

    /// Takes a list between brackets, and gives the bytes of each of its items.
    pub fn bracketed(&mut self, [open, close]: [char; 2]) -> Parsed<Vec<Range<usize>>> {
        self.described.push(format!("`{open}`"));
        let rest = self.rest().and_then(|rest| rest.strip_prefix(open));
        let rest = rest.ok_or_else(|| self.unexpected())?;
        let (start, (items, closer)) = (self.line.len() - rest.len(), typed::comma_separated(rest));
        let Some(closer) = closer.filter(|&at| rest[at..].starts_with(close)) else {
            let message = format!("this `{open}` has no `{close}`");
            return Err(Mistake { range: start - 1..start, message, help: None });
        };
        self.advance_to(start + closer + 1);
        Ok(items.into_iter().map(|item| start + item.start..start + item.end).collect())
    }

    /// The end of the last word taken.
    pub fn offset(&self) -> usize {
        self.at
    }

    /// The line from the next word on. `None` at the end of the line, or at a comment.
    pub fn rest(&self) -> Option<&'a str> {
        Some(self.line[self.at..].trim_start())
            .filter(|rest| !rest.is_empty() && !rest.starts_with('#'))
    }

    pub fn peek(&self) -> Option<Word> {
        let rest = self.rest()?;
        let start = self.line.len() - rest.len();
        let mut word = Word {
            text: String::new(),
            range: start..self.line.len(),
            quoted: false,
            unclosed: false,
        };
        // Empty outside quotes.
        let mut closers: &[char] = &[];
        let mut letters = rest.char_indices();
        while let Some((index, letter)) = letters.next() {
            match letter {
                _ if closers.contains(&letter) => closers = &[],
                '\\' if !closers.is_empty() => {
                    match letters.next().map_or('\\', |(_, escaped)| escaped) {
                        'n' => word.text.push('\n'),
                        't' => word.text.push('\t'),
                        same @ ('"' | '\\') => word.text.push(same),
                        '$' if letters.as_str().starts_with('{') => word.text.push('$'),
                        other => word.text.extend(['\\', other]),
                    }
                }
                _ if !closers.is_empty() => word.text.push(letter),
                _ if letter.is_whitespace() => {
                    word.range.end = start + index;
                    break;
                }
                _ if opens_quote(&rest[..index], letter) => {
                    word.quoted = true;
                    closers = typed::closing_quotes(letter);
                }
                _ => word.text.push(letter),
            }
        }
        word.unclosed = !closers.is_empty();
        Some(word)
    }

    /// The word after the next.
    pub fn peek_second(&self) -> Option<Word> {
        self.words().nth(1)
    }

    /// Where the line's last word starts, or the line's end if a space ends it.
    pub fn last_word_start(mut self) -> usize {
        while let Some(word) = self.peek() {
            if word.range.end == self.line.len() {
                return word.range.start;
            }
            self.at = word.range.end;
        }
        self.line.len()
    }

    pub fn take(&mut self, keyword: &str) -> bool {
        self.choose([(keyword, ())]).is_some()
    }

    /// Takes a sign such as `+-`, which needs no space after it.
    pub fn take_sign(&mut self, sign: &str) -> bool {
        let rest = self.rest().unwrap_or_default();
        let written = String::from_iter(rest.chars().take(sign.len()));
        if typed::with_plain_minus(&written) != sign {
            return self.take(sign);
        }
        self.advance_to(self.line.len() - rest.len() + written.len());
        true
    }

    pub fn require(&mut self, keyword: &str) -> Parsed<()> {
        if self.take(keyword) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// What goes with the next word, if that is one of the choices.
    pub fn choose<'c, T>(&mut self, choices: impl IntoIterator<Item = (&'c str, T)>) -> Option<T> {
        let word = self.peek().filter(|word| !word.unclosed);
        for (choice, value) in choices {
            match &word {
                Some(word) if word.text == choice => {
                    self.advance_to(word.range.end);
                    return Some(value);
                }
                _ => {
                    self.tried.push(choice.into());
                    self.described.push(format!("`{choice}`"));
                }
            }
        }
        None
    }

    /// Like [`Self::choose`], for choices that a message sums up as `what`.
    pub fn choose_named<'c, T>(
        &mut self,
        what: &str,
        choices: impl IntoIterator<Item = (&'c str, T)>,
    ) -> Option<T> {
        let listed = self.described.len();
        self.choose(choices).or_else(|| {
            let mut all = self.described.split_off(listed);
            all.dedup();
            let is_short = (1..=LISTED_CHOICES).contains(&all.len());
            self.described.push(if is_short {
                format!("{what} ({})", all.join(", "))
            } else {
                what.into()
            });
            None
        })
    }

    /// Any word, which a message calls `what`.
    pub fn word(&mut self, what: &str) -> Parsed<Word> {
        self.described.push(what.into());
        let word = self.peek().ok_or_else(|| self.unexpected())?;
        if word.unclosed {
            return Err(
                word.mistake("this text has no closing quote", Some("end it with `\"`".into()))
            );
        }
        self.advance_to(word.range.end);
        Ok(word)
    }

    pub fn text(&mut self) -> Parsed<String> {
        Ok(self.word("a text in quotes")?.text)
    }

    /// A text that may be left out, and so must be in quotes.
    pub fn optional_text(&mut self) -> Parsed<Option<String>> {
        self.described.push("a text in quotes".into());
        self.peek().filter(|word| word.quoted).map(|_| self.text()).transpose()
    }

    pub fn number<T: FromStr>(&mut self, what: &str) -> Parsed<T> {
        self.converted(what, |text| text.parse().ok())
    }

    pub fn duration(&mut self) -> Parsed<Duration> {
        let ambiguity = self.peek().and_then(|word| typed::ambiguous_unit(&word.text));
        self.converted("a duration such as 500ms, 2s or 1h", |text| typed::duration(text).ok())
            .map_err(|mistake| Mistake { help: ambiguity.or(mistake.help), ..mistake })
    }

    /// A path. Outside quotes, where `\` starts no escape, that separates its parts as `/` does.
    pub fn path(&mut self, what: &str) -> Parsed<(PathBuf, Word)> {
        let word = self.word(what)?;
        Ok((if word.quoted { word.text.clone().into() } else { typed::path(&word.text) }, word))
    }

    /// The next word, if `convert` makes something of it. That sees any minus sign as `-`.
    pub fn converted<T>(&mut self, what: &str, convert: impl Fn(&str) -> Option<T>) -> Parsed<T> {
        let word = self.word(what)?;
        convert(&typed::with_plain_minus(&word.text)).ok_or_else(|| {
            word.mistake(
                format!("expected {what}, found `{}`", word.text),
                typed::stray_character(&word.text),
            )
        })
    }

    /// An integer as LSL writes one, or a constant's name.
    pub fn integer(&mut self, what: &str) -> Parsed<i32> {
        if let Some(flags) = self.flags() {
            return flags;
        }
        self.converted(what, |text| match text.parse::<i64>() {
            Ok(number) => number.try_into().ok(),
            Err(_) => match typed::value(text)? {
                Value::Integer(number) => Some(number),
                _ => None,
            },
        })
    }

    /// Takes `A | B`, if that comes next.
    fn flags(&mut self) -> Option<Parsed<i32>> {
        let mut words = self.rest().filter(|rest| rest.contains('|')).map(|_| self.words())?;
        let first =
            words.next().filter(|word| !word.quoted && !word.text.starts_with(['[', '<']))?;
        let mut range = first.range;
        while let Some(next) = words.next()
            && (self.line[..range.end].ends_with('|') || !next.quoted && next.text.starts_with('|'))
        {
            range.end = next.range.end;
        }
        let source = Some(self.source(range.clone())).filter(|source| source.contains('|'))?;
        self.advance_to(range.end);
        Some(
            typed::flags(source).ok_or_else(|| self.misread("integers on each side of `|`", range)),
        )
    }

    pub fn vector(&mut self) -> Parsed<Vec3> {
        self.literal("a vector such as <128, 128, 25>", |value| match value {
            Value::Vector(vector) => {
                Some(Vec3::from_array(vector.0)).filter(|it| it.length().is_finite())
            }
            _ => None,
        })
    }

    /// A value as LSL writes one. Between brackets it may hold spaces.
    pub fn literal<T>(&mut self, what: &str, convert: impl Fn(Value) -> Option<T>) -> Parsed<T> {
        let start = self.peek().map_or(self.at, |word| word.range.start);
        if let Some(flags) = self.flags() {
            return convert(Value::Integer(flags?))
                .ok_or_else(|| self.misread(what, start..self.at));
        }
        let first = self.word(what)?;
        let closer = match self.line[first.range.clone()].chars().next() {
            Some('<') => '>',
            Some('[') => ']',
            Some(quote) if !typed::closing_quotes(quote).is_empty() => {
                return convert(Value::String(first.text.clone()))
                    .ok_or(self.misread(what, first.range));
            }
            _ => ' ',
        };
        while closer != ' '
            && !self.line[..self.at].ends_with(closer)
            && let Some(word) = self.peek()
        {
            self.advance_to(word.range.end);
        }
        let range = first.range.start..self.at;
        let value = typed::value(&self.line[range.clone()]);
        value.and_then(convert).ok_or_else(|| self.misread(what, range))
    }

    pub fn end(&mut self) -> Parsed<()> {
        self.described.push("the end of the line".into());
        self.peek().map_or(Ok(()), |_| Err(self.unexpected()))
    }

    /// The mistake of finding nothing here that has been tried.
    pub fn unexpected(&self) -> Mistake {
        let mut wanted = Vec::from_iter(IndexSet::<String>::from_iter(self.described.clone()));
        let last = wanted.pop().unwrap_or_default();
        let wanted =
            if wanted.is_empty() { last } else { format!("{} or {last}", wanted.join(", ")) };
        let Some(word) = self.peek() else {
            let message = format!("the line ends too soon: expected {wanted}");
            return Mistake { range: self.at..self.at, message, help: None };
        };
        let longer =
            self.tried.iter().find(|known| word.text.len() > 2 && known.starts_with(&word.text));
        let longer = longer.map(|known| format!("did you mean `{known}`?"));
        let help = suggest(&word.text, self.tried.iter().map(String::as_str)).or(longer);
        let message = format!("unexpected `{}`", word.text);
        word.mistake(message, help.or(Some(format!("expected {wanted}"))))
    }

    fn misread(&self, what: &str, range: Range<usize>) -> Mistake {
        Mistake {
            message: format!("expected {what}, found `{}`", &self.line[range.clone()]),
            help: typed::stray_character(&self.line[range.clone()]),
            range,
        }
    }

    fn advance_to(&mut self, end: usize) {
        self.at = end;
        self.tried.clear();
        self.described.clear();
    }
}

/// A curly quote in the middle of a name is one of its letters. `before` is the word so far.
fn opens_quote(before: &str, letter: char) -> bool {
    let is_at_start = before.is_empty() || before.ends_with(['.', ',', '[']);
    letter == '"' || is_at_start && !typed::closing_quotes(letter).is_empty()
}
