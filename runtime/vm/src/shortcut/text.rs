//! The shortcuts that read, compare and join text.

use std::array;

use super::plan::MAX_PARTS;
use super::source::{Found, Spelling, Tally};
use super::{Chain, Index, Joint, Scope, Source, Stored, Variable};
use crate::allowance::fuel_for;
use crate::library::strings;
use crate::memory::Unique;
use crate::value::{Piece, Text, parse};
use crate::{Profile, Str};

impl Scope<'_> {
    #[inline(never)]
    pub(super) fn equal(self, texts: &[Source; 2], result: &Variable) -> Option<()> {
        self.read_texts(texts, result, |this, [a, b]| {
            if a.text.len() == b.text.len() {
                this.context.allowance.spend(a.text.len());
            }
            a.equals(b).into()
        })
    }

    #[inline(never)]
    pub(super) fn index_of(self, texts: &[Source; 2], result: &Variable) -> Option<()> {
        self.read_texts(texts, result, |this, [text, pattern]| {
            strings::index_of(&this.context.allowance, text, pattern.text)
        })
    }

    #[inline(never)]
    pub(super) fn parse_integer(self, text: &Source, result: &Variable) -> Option<()> {
        self.read_texts(array::from_ref(text), result, |this, [Piece { text, .. }]| {
            this.context.allowance.spend(text.len());
            parse::integer(text)
        })
    }

    /// The first character of a text, whose code is the commonest thing to ask for.
    #[inline(never)]
    pub(super) fn first_code(self, text: &Source, result: &Variable) -> Option<()> {
        self.read_texts(array::from_ref(text), result, |_, [Piece { text, .. }]| {
            text.chars().next().map_or(0, |first| first as i32)
        })
    }

    #[inline(always)]
    pub(super) fn store(self, source: &Source, result: &Variable) -> Option<()> {
        match source {
            Source::Character(text, index) => self.store_character(text, index, result),
            _ => self.store_any(source, result),
        }
    }

    /// A variable that takes one character after another keeps its one allocation.
    #[inline(never)]
    fn store_character(mut self, text: &Stored, index: &Index, result: &Variable) -> Option<()> {
        let mut tally = Tally::default();
        // The one character of a text is that text, shared.
        let text = self.find_stored(text, &mut tally).filter(|text| text.char_count() > 1)?;
        let character = self.find_character(text, index, &mut tally)?;
        let price = self.profile().text_of(character.len_utf8(), character.len_utf16());
        self.require_room(tally.literals.max(price + self.slack(result, price)))?;
        let is_small = self.text(&Stored::Variable(*result)).is_some_and(Str::is_small);
        // SAFETY: the result is a valid text slot, and nothing that was borrowed is used again.
        let value = match is_small.then(|| unsafe { Unique::<Text>::take(self.slot(result)) }) {
            Some(Some(old)) => self.context.heap.set_character(old, character),
            _ => self.context.heap.add_holder(character.into()),
        };
        self.set_reference(result, Some(value));
        self.context.fuel -= tally.fuel as i64;
        Some(())
    }

    #[inline(never)]
    fn store_any(mut self, source: &Source, result: &Variable) -> Option<()> {
        let (mut spelling, mut tally) = (Spelling::default(), Tally::default());
        let Found { piece, whole } = self.find_text(source, &mut spelling, &mut tally)?;
        self.require_room(tally.literals.max(tally.made + self.slack(result, tally.made)))?;
        let text = whole.cloned().unwrap_or_else(|| Str::join(&[piece]));
        let value = self.context.heap.hold_text(text);
        self.set_reference(result, Some(value));
        self.pay(tally.fuel);
        Some(())
    }

    #[inline(always)]
    pub(super) fn join(self, chain: &Chain, result: &Variable) -> Option<()> {
        match chain.parts.len() {
            2 => self.join_parts::<2>(&chain.parts[..2], &chain.joints, result),
            ..=5 => self.join_parts::<5>(&chain.parts, &chain.joints, result),
            _ => self.join_parts::<MAX_PARTS>(&chain.parts, &chain.joints, result),
        }
    }

    #[inline(always)]
    fn read_texts<const N: usize>(
        mut self,
        sources: &[Source; N],
        result: &Variable,
        read: impl FnOnce(&Self, [Piece<'_>; N]) -> i32,
    ) -> Option<()> {
        let (mut spellings, mut tally) = ([(); N].map(|()| Spelling::default()), Tally::default());
        let mut pieces = [Piece::default(); N];
        for ((source, spelling), piece) in sources.iter().zip(&mut spellings).zip(&mut pieces) {
            *piece = self.find_text(source, spelling, &mut tally)?.piece;
        }
        self.require_room(tally.made + tally.literals)?;
        let number = read(&self, pieces);
        sources.iter().for_each(|source| self.release(source));
        self.set_scalar(result, number);
        self.pay(tally.fuel);
        Some(())
    }

    /// There are at most `N` parts.
    #[inline(never)]
    fn join_parts<const N: usize>(
        mut self,
        parts: &[Source],
        joints: &[Joint],
        result: &Variable,
    ) -> Option<()> {
        let parts = if N == 2 { &parts[..2] } else { parts };
        let (mut spellings, mut tally) = ([(); N].map(|()| Spelling::default()), Tally::default());
        let (mut pieces, mut wholes) = ([Piece::default(); N], [None; N]);
        let (profile, mut bytes, mut units, mut apart) = (self.profile(), 0, 0, 0);
        for (index, (source, spelling)) in parts.iter().zip(&mut spellings).enumerate() {
            let Found { piece, whole } = self.find_text(source, spelling, &mut tally)?;
            (pieces[index], wholes[index]) = (piece, whole);
            bytes += piece.text.len();
            units += piece.utf16_units as usize;
            apart += profile.text(piece);
        }
        let pieces = &pieces[..parts.len()];
        let head = self.reusable_head(&parts[0], result);
        let start_of = |piece: &Piece<'_>| piece.text.as_ptr().addr();
        let is_in_head =
            |it| start_of(it).wrapping_sub(start_of(&pieces[0])) <= pieces[0].text.len();
        if head.is_some() && pieces[1..].iter().any(is_in_head) {
            return None;
        }

        // The temporaries never cost more than their parts would apart. A head that only the last
        // step reads is in none of them.
        let is_appended_to = joints.last()?.middle == 1;
        let is_outside = is_appended_to && matches!(parts[0], Source::Stored(Stored::Variable(_)));
        let temporaries = apart - if is_outside { profile.text(pieces[0]) } else { 0 };
        let price = profile.text_of(bytes, units);
        let last = match profile {
            Profile::Mono if is_appended_to && head.is_some() => 0,
            _ => price + self.slack(result, price),
        };
        self.require_room(last.max(temporaries + tally.literals))?;
        if fuel_for(bytes) > 0 {
            tally.fuel += self.joining_fuel(parts, pieces, &wholes, joints, result)?;
        }

        // SAFETY: only the lifetime changes. Until the last use of the pieces, the one value that
        // is changed or freed is the head, which none of those after the first is a part of.
        let tail = unsafe { std::mem::transmute::<&[Piece<'_>], &[Piece<'_>]>(&pieces[1..]) };
        // SAFETY: the head is a valid text slot, and its own piece is not used again.
        let value = match head.and_then(|head| unsafe { Unique::<Text>::take(self.slot(head)) }) {
            Some(head) => self.context.heap.push_text(head, tail),
            None => {
                let joined = Str::join(pieces);
                self.context.heap.hold_text(joined)
            }
        };
        value.header().appended.set(true);
        parts.iter().for_each(|source| self.release(source));
        self.set_reference(result, Some(value));
        self.pay(tally.fuel);
        Some(())
    }

    /// Each `+` pays for what it copies, which is only its tail if it can reuse its head.
    #[inline(always)]
    fn joining_fuel(
        &self,
        parts: &[Source],
        pieces: &[Piece<'_>],
        wholes: &[Option<&Str>],
        joints: &[Joint],
        result: &Variable,
    ) -> Option<u64> {
        let mut fuel = 0;
        for (number, &Joint { first, middle, end }) in (1..).zip(joints) {
            let reuses = match &parts[first] {
                _ if middle > first + 1 => true,
                Source::Stored(Stored::Variable(_)) if number < joints.len() => false,
                head @ Source::Stored(_) => self.reusable_head(head, result).is_some(),
                // Whether LSO would have copied it depends on the other temporaries.
                _ if wholes[first].is_some() && self.profile() == Profile::Lso => return None,
                _ => wholes[first].is_none(),
            };
            let copied = &pieces[if reuses { middle } else { first }..end];
            fuel += fuel_for(copied.iter().map(|piece| piece.text.len()).sum());
        }
        Some(fuel)
    }

    /// The variable of a text that is about to be let go of, and that nothing else points to.
    #[inline(always)]
    fn reusable_head<'a>(&self, head: &'a Source, result: &Variable) -> Option<&'a Variable> {
        let variable = match head {
            Source::Stored(Stored::Variable(variable)) if variable.place == result.place => {
                variable
            }
            Source::Stored(Stored::Taken(variable)) => variable,
            _ => return None,
        };
        self.held(variable)?.is_unique().then_some(variable)
    }

    /// LSO: the hole beside the result's old value, while a new one of this price is stored.
    #[inline(always)]
    pub(super) fn slack(&self, result: &Variable, new_price: u64) -> u64 {
        let old = self.held(result).filter(|_| self.profile() == Profile::Lso);
        old.map_or(0, |old| self.context.heap.slack(old, new_price))
    }
}
