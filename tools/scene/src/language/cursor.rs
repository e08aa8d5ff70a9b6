//! Reads one line of a scene, word by word.
//!
//! The cursor remembers everything that has been tried at its place. That is what a mistake lists
//! and suggests from, and what the prompt completes with.

use std::ops::Range;
use std::str::FromStr;
use std::time::Duration;

use glam::Vec3;
use lslvm_compiler::{Value, suggest};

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
        let (mut text, mut quoted, mut inside, mut end) =
            (String::new(), false, false, self.line.len());
        let mut letters = rest.char_indices();
        while let Some((index, letter)) = letters.next() {
            match letter {
                '"' => (quoted, inside) = (true, !inside),
                '\\' if inside => match letters.next().map_or('\\', |(_, escaped)| escaped) {
                    'n' => text.push('\n'),
                    't' => text.push('\t'),
                    same @ ('"' | '\\') => text.push(same),
                    other => text.extend(['\\', other]),
                },
                _ if letter.is_whitespace() && !inside => {
                    end = start + index;
                    break;
                }
                _ => text.push(letter),
            }
        }
        Some(Word { text, range: start..end, quoted, unclosed: inside })
    }

    /// The word after the next.
    pub fn peek_second(&self) -> Option<Word> {
        Self { at: self.peek()?.range.end, ..Self::new(self.line) }.peek()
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
        if !word.quoted && word.text.starts_with(['“', '”', '„']) {
            return Err(word.mistake("this is a curly quote", Some("write it as `\"`".into())));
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
        self.converted("a duration such as 500ms, 2s or 1h", |text| {
            humantime::parse_duration(text).ok()
        })
    }

    /// The next word, if `convert` makes something of it.
    pub fn converted<T>(&mut self, what: &str, convert: impl Fn(&str) -> Option<T>) -> Parsed<T> {
        let word = self.word(what)?;
        convert(&word.text)
            .ok_or_else(|| word.mistake(format!("expected {what}, found `{}`", word.text), None))
    }

    /// An integer as LSL writes one, or a constant's name.
    pub fn integer(&mut self, what: &str) -> Parsed<i32> {
        self.converted(what, |text| match text.parse::<i64>() {
            Ok(number) => number.try_into().ok(),
            Err(_) => match lslvm_compiler::constant(text)? {
                Value::Integer(number) => Some(number),
                _ => None,
            },
        })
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
        let first = self.word(what)?;
        let closer = match self.line[first.range.clone()].chars().next() {
            Some('<') => '>',
            Some('[') => ']',
            Some('"') => {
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
        let value = lslvm_compiler::constant(&self.line[range.clone()]);
        value.and_then(convert).ok_or_else(|| self.misread(what, range))
    }

    pub fn end(&mut self) -> Parsed<()> {
        self.described.push("the end of the line".into());
        self.peek().map_or(Ok(()), |_| Err(self.unexpected()))
    }

    /// The mistake of finding nothing here that has been tried.
    pub fn unexpected(&self) -> Mistake {
        let mut wanted = self.described.clone();
        wanted.dedup();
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
            range,
            help: None,
        }
    }

    fn advance_to(&mut self, end: usize) {
        self.at = end;
        self.tried.clear();
        self.described.clear();
    }
}
