//! Finds the text that a [`Source`] stands for, and what making it would have cost.

use super::{Index, Scope, Source, Stored};
use crate::allowance::fuel_for;
use crate::library::span::{self, Span};
use crate::library::strings::seeking_steps;
use crate::value::Piece;
use crate::{Profile, Str};

/// What the steps would have spent so far.
#[derive(Default)]
pub(super) struct Tally {
    pub fuel: u64,
    /// The price of the texts that they would have made.
    pub made: u64,
    /// What LSO would have put on its heap for their literals.
    pub literals: u64,
}

/// Room for a text that is nowhere else.
#[derive(Default)]
pub(super) struct Spelling {
    digits: itoa::Buffer,
    character: [u8; 4],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Found<'a> {
    pub piece: Piece<'a>,
    /// The text itself, if the piece is all of one that exists.
    pub whole: Option<&'a Str>,
}

impl<'a> From<&'a Str> for Found<'a> {
    #[inline(always)]
    fn from(text: &'a Str) -> Self {
        Self { piece: text.piece(), whole: Some(text) }
    }
}

impl Scope<'_> {
    #[inline(always)]
    pub(super) fn find_text<'a>(
        &'a self,
        source: &Source,
        spelling: &'a mut Spelling,
        tally: &mut Tally,
    ) -> Option<Found<'a>> {
        let fresh = |piece| Found { piece, whole: None };
        let found = match source {
            Source::Stored(stored) => return self.find_stored(stored, tally).map(Found::from),
            Source::Slice(text, start, end) => {
                let text = self.find_stored(text, tally)?;
                let (start, end) = (self.index(start), self.index(end));
                let Span { middle, inverted: false } = Span::new(start, end, text.char_count())
                else {
                    return None;
                };
                if !text.is_ascii() {
                    tally.fuel += fuel_for(seeking_steps(text, middle.start))
                        + fuel_for(seeking_steps(text, middle.end));
                }
                let whole = (middle.len() == text.char_count()).then_some(text);
                Found { piece: text.chars_at(middle), whole }
            }
            Source::Character(text, index) => {
                let text = self.find_stored(text, tally)?;
                let character = self.find_character(text, index, tally)?;
                let whole = (text.char_count() == 1).then_some(text);
                Found { piece: Piece::of_char(character, &mut spelling.character), whole }
            }
            Source::Item(list, index) => {
                let list = self.list(list);
                list[span::position(self.index(index), list.len())?].text()?.into()
            }
            Source::Digits(number) => {
                fresh(Piece::ascii(spelling.digits.format(self.index(number))))
            }
            Source::Char(code) => {
                let code = u32::try_from(self.index(code)).ok();
                let character = char::from_u32(code.filter(|code| (1..0xFFFE).contains(code))?)?;
                fresh(Piece::of_char(character, &mut spelling.character))
            }
        };
        tally.fuel += fuel_for(found.piece.text.len());
        tally.made += self.profile().text(found.piece);
        Some(found)
    }

    #[inline(always)]
    pub(super) fn find_character(
        &self,
        text: &Str,
        index: &Index,
        tally: &mut Tally,
    ) -> Option<char> {
        let position = span::position(self.index(index), text.char_count())?;
        if !text.is_ascii() {
            tally.fuel += fuel_for(seeking_steps(text, position))
                + fuel_for(seeking_steps(text, position + 1));
        }
        Some(text.char_at(position))
    }

    #[inline(always)]
    pub(super) fn find_stored(&self, stored: &Stored, tally: &mut Tally) -> Option<&Str> {
        let text = self.text(stored)?;
        if matches!(stored, Stored::Literal(_)) && self.profile() == Profile::Lso {
            tally.literals += Profile::Lso.text(text.piece());
        }
        Some(text)
    }
}
