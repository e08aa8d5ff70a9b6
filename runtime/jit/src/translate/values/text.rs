//! Reading, comparing and appending text. Parts of a text are taken inline only from ASCII.

use cranelift::prelude::*;
use lslvm_compiler::Type;
use lslvm_vm::offsets::{header, item, text};
use lslvm_vm::shortcut::{self, Chain, Index, Source, Stored, helpers};
use lslvm_vm::{Profile, Program};

use super::{Attempt, Translator};
use crate::abi::{self, POINTER};

/// So much is appended by one move, whatever the tail's length.
const SHORT_TAIL: usize = text::SPARE_CAPACITY;

/// The longest text of known length that is compared inline.
const MAX_KNOWN: usize = text::LEAST_CAPACITY;

/// Where a source's bytes are.
#[derive(Clone, Copy)]
enum View<'p> {
    Literal(&'p str),
    /// So many ASCII characters at this address.
    Part(Value, usize),
    /// One ASCII character, as a word.
    Byte(Value),
    /// A whole text.
    Body(Value),
}

pub(super) fn has_view(source: &Source) -> bool {
    match *source {
        Source::Slice(_, start, end) => known_length(start, end).is_some(),
        Source::Digits(_) => false,
        Source::Stored(_) | Source::Character(..) | Source::Item(..) | Source::Char(_) => true,
    }
}

pub(super) fn is_character(source: &Source) -> bool {
    matches!(*source, Source::Char(_) | Source::Character(..))
}

pub(super) fn can_store(source: &Source) -> bool {
    is_character(source) || matches!(source, Source::Item(..))
}

/// Whether it is `text += tail`, with a tail that may well be short.
pub(super) fn is_short_append(
    chain: &Chain,
    result: shortcut::Variable,
    program: &Program,
) -> bool {
    let head = Source::Stored(Stored::Variable(result));
    let is_short = |tail: &Source| match *tail {
        Source::Stored(Stored::Literal(literal)) => {
            let literal = &program.module()[literal];
            literal.is_ascii() && literal.len() <= SHORT_TAIL
        }
        Source::Stored(_) | Source::Item(..) => *tail != head,
        _ => is_character(tail),
    };
    matches!(&chain.parts[..], [first, tail] if *first == head && is_short(tail))
}

fn known_length(start: Index, end: Index) -> Option<usize> {
    match (start, end) {
        (Index::Constant(start), Index::Constant(end)) if (start < 0) == (end < 0) => {
            usize::try_from(end - start).ok().filter(|&gap| gap < MAX_KNOWN).map(|gap| gap + 1)
        }
        _ => None,
    }
}

impl View<'_> {
    fn known_length(self) -> Option<usize> {
        match self {
            View::Literal(literal) => Some(literal.len()),
            View::Part(_, length) => Some(length),
            View::Byte(_) => Some(1),
            View::Body(_) => None,
        }
    }

    /// The price of the temporary that it stands for.
    fn price(self) -> u64 {
        match self {
            View::Literal(_) | View::Body(_) => 0,
            made => made.known_length().map_or(0, |length| Profile::Mono.text_of(length, length)),
        }
    }
}

impl<'a> Translator<'a, '_> {
    pub(super) fn text_length(
        &mut self,
        attempt: &Attempt<'_>,
        variable: shortcut::Variable,
    ) -> Value {
        let body = self.body(attempt, variable);
        self.builder.ins().load(types::I32, abi::flags(), body, text::CHARS as i32)
    }

    pub(super) fn ord(
        &mut self,
        attempt: &Attempt<'_>,
        variable: shortcut::Variable,
        index: Index,
    ) -> Value {
        let (data, length) = self.ascii(attempt, Stored::Variable(variable));
        let position = self.position(attempt, index, length);
        let address = self.builder.ins().iadd(data, position);
        self.builder.ins().uload8(types::I32, abi::flags(), address, 0)
    }

    pub(super) fn first_code(&mut self, attempt: &mut Attempt<'_>, source: &Source) -> Value {
        let [view] = self.views(attempt, std::array::from_ref(source));
        let code = self.bytes_at(view, 0, 1);
        self.builder.ins().ireduce(types::I32, code)
    }

    pub(super) fn equal(&mut self, attempt: &mut Attempt<'_>, sources: &[Source; 2]) -> Value {
        let [a, b] = self.views(attempt, sources);
        let [a_length, b_length] = [a, b].map(|view| self.length_of(view));
        let mut difference = self.builder.ins().bxor(a_length, b_length);
        match (a.known_length(), b.known_length()) {
            (Some(a), Some(b)) if a != b => {}
            (Some(length), _) | (_, Some(length)) if length <= MAX_KNOWN => {
                // The last chunk may overlap the one before.
                let width = [8, 4, 2, 1].into_iter().find(|&it| it <= length).unwrap_or(1);
                for offset in (0..length).step_by(width).map(|it| it.min(length - width)) {
                    let [a, b] = [a, b].map(|view| self.bytes_at(view, offset, width));
                    let differing = self.builder.ins().bxor(a, b);
                    difference = self.builder.ins().bor(difference, differing);
                }
            }
            _ => difference = self.difference_in_first_word(attempt, [a, b], a_length, difference),
        }
        let are_equal = self.builder.ins().icmp_imm_u(IntCC::Equal, difference, 0);
        self.release_sources(sources);
        self.builder.ins().uextend(types::I32, are_equal)
    }

    pub(super) fn index_of(&mut self, attempt: &mut Attempt<'_>, sources: &[Source; 2]) -> Value {
        let [within, pattern] = self.views(attempt, sources);
        let chars = match within {
            View::Body(body) => self.load_count(body, text::CHARS),
            View::Literal(literal) => self.word(literal.chars().count()),
            ascii => self.length_of(ascii),
        };
        let [[data, length], [wanted, wanted_length]] = [(within, 0), (pattern, 1)]
            .map(|(view, scratch)| [self.address_of(view, scratch), self.length_of(view)]);
        let arguments = [data, length, chars, wanted, wanted_length];
        let both = self.call_function(helpers::index_of as *const (), &arguments, true)[0];
        attempt.fuel.push(self.builder.ins().ushr_imm_u(both, 32));
        self.release_sources(sources);
        self.builder.ins().ireduce(types::I32, both)
    }

    pub(super) fn store_text(
        &mut self,
        attempt: &mut Attempt<'_>,
        source: &Source,
        result: shortcut::Variable,
    ) {
        let [view] = self.views(attempt, std::array::from_ref(source));
        if let View::Body(body) = view {
            self.add_holder(body);
            return self.assign(Some(result.place), body);
        }
        // The one character of a text is that text, shared.
        if let Source::Character(whole, _) = *source {
            let (_, length) = self.ascii(attempt, whole);
            self.require_constant(attempt, IntCC::NotEqual, length, 1);
        }
        let (byte, anew, done) =
            (self.bytes_at(view, 0, 1), self.builder.create_block(), self.builder.create_block());
        if self.occupied.is_empty(result.place) {
            self.builder.ins().jump(anew, []);
        } else {
            // A variable that takes one character after another keeps its one allocation.
            let (old, other) =
                (self.fetch(result.place), Attempt { detour: anew, fuel: Vec::new(), ..*attempt });
            self.require_constant(&other, IntCC::NotEqual, old, 0);
            self.require_unique(&other, old);
            let bytes = self.load_count(old, text::BYTES);
            self.require_constant(&other, IntCC::Equal, bytes, 1);
            // A whole word is written, since reading one that was written in part is slow.
            self.store_at(byte, old, text::DATA);
            self.set_appended(old, false);
            self.builder.ins().jump(done, []);
        }
        self.enter_block(anew);
        let slot = self.address_of_place(result.place);
        self.call_helper(helpers::store_character as *const (), &[slot, byte], false);
        self.builder.ins().jump(done, []);
        self.enter_block(done);
    }

    pub(super) fn append_text(
        &mut self,
        attempt: &mut Attempt<'_>,
        source: &Source,
        result: shortcut::Variable,
    ) {
        let head = self.body(attempt, result);
        self.require_unique(attempt, head);
        let [bytes, capacity] = [text::BYTES, text::CAPACITY].map(|it| self.load_count(head, it));
        let reach = self.builder.ins().iadd_imm_u(bytes, SHORT_TAIL as i64);
        self.require(attempt, IntCC::UnsignedLessThanOrEqual, reach, capacity);
        let tail = self.view(attempt, source);
        let length = self.length_of(tail);
        let counts = match tail {
            View::Body(body) => {
                self.require_constant(attempt, IntCC::UnsignedLessThanOrEqual, length, SHORT_TAIL);
                [
                    length,
                    self.load_count(body, text::CHARS),
                    self.load_count(body, text::UTF16_UNITS),
                ]
            }
            _ => [length; 3],
        };
        let unit = Profile::Mono.text_of(1, 1) - Profile::Mono.text_of(0, 0);
        let growth = self.builder.ins().imul_imm_u(counts[2], unit as i64);
        let needed = self.builder.ins().iadd_imm_u(growth, tail.price() as i64);
        self.require_room(attempt, needed);
        // All of the head, as a part of itself, would have been a second hold on it.
        if matches!(*source, Source::Character(whole, _) if whole == Stored::Variable(result)) {
            self.require_constant(attempt, IntCC::NotEqual, bytes, 1);
        }

        let end = self.builder.ins().iadd(head, bytes);
        let moved = match tail {
            View::Body(body) => {
                self.builder.ins().load(types::I8X16, abi::flags(), body, text::DATA as i32)
            }
            View::Literal(literal) => {
                let mut padded = [0; SHORT_TAIL];
                padded[..literal.len()].copy_from_slice(literal.as_bytes());
                let pooled = self.builder.func.dfg.constants.insert(padded[..].into());
                self.builder.ins().vconst(types::I8X16, pooled)
            }
            character => self.bytes_at(character, 0, 1),
        };
        self.store_at(moved, end, text::DATA);
        for (count, field) in counts.into_iter().zip([text::BYTES, text::CHARS, text::UTF16_UNITS])
        {
            self.add_to_count(count, head, field);
        }
        self.set_appended(head, true);
        self.charge(growth);
        self.release_sources(std::array::from_ref(source));
    }

    /// The text in a variable or in a list.
    pub(super) fn whole_text(&mut self, attempt: &mut Attempt<'_>, source: &Source) -> Value {
        let View::Body(body) = self.view(attempt, source) else { unreachable!("it is whole") };
        body
    }

    /// Finds the sources, and requires room for the temporaries that they stand for.
    fn views<const N: usize>(
        &mut self,
        attempt: &mut Attempt<'_>,
        sources: &[Source; N],
    ) -> [View<'a>; N] {
        let views = sources.each_ref().map(|source| self.view(attempt, source));
        let price = self.word(views.iter().map(|view| view.price() as usize).sum());
        self.require_room(attempt, price);
        views
    }

    fn view(&mut self, attempt: &mut Attempt<'_>, source: &Source) -> View<'a> {
        match *source {
            Source::Stored(Stored::Literal(literal)) => {
                View::Literal(&self.program.module()[literal])
            }
            Source::Stored(Stored::Variable(variable) | Stored::Taken(variable)) => {
                View::Body(self.body(attempt, variable))
            }
            Source::Character(whole, index) => {
                let (data, length) = self.ascii(attempt, whole);
                let position = self.position(attempt, index, length);
                View::Part(self.builder.ins().iadd(data, position), 1)
            }
            Source::Slice(whole, start, end) => {
                let (data, length) = self.ascii(attempt, whole);
                let first = self.position(attempt, start, length);
                self.position(attempt, end, length);
                let length = known_length(start, end).expect("it has a view");
                View::Part(self.builder.ins().iadd(data, first), length)
            }
            Source::Item(list, index) => {
                const _: () = assert!(item::tag(Type::Key) == item::tag(Type::String) + 1);
                let address = self.address_of_item(attempt, list, index);
                let tag = self.load_count(address, 0);
                let rank = self.builder.ins().iadd_imm_s(tag, -i64::from(item::tag(Type::String)));
                self.require_constant(attempt, IntCC::UnsignedLessThan, rank, 2);
                let body = self.load_word(address, item::TEXT);
                let bytes = self.load_count(body, text::BYTES);
                attempt
                    .fuel
                    .push(self.builder.ins().udiv_imm_u(bytes, text::BYTES_PER_FUEL as i64));
                View::Body(body)
            }
            Source::Char(code) => {
                let code = self.read(code.into());
                let rank = self.builder.ins().iadd_imm_s(code, -1);
                self.require_constant(attempt, IntCC::UnsignedLessThan, rank, 0x7F);
                View::Byte(self.builder.ins().uextend(POINTER, code))
            }
            Source::Digits(_) => unreachable!("it has no view"),
        }
    }

    /// The address and the length of a text. One that is not ASCII takes the detour.
    fn ascii(&mut self, attempt: &Attempt<'_>, stored: Stored) -> (Value, Value) {
        match stored {
            Stored::Literal(literal) => {
                let literal = &self.program.module()[literal];
                let length = if literal.is_ascii() { literal.len() } else { 0 };
                (self.word(literal.as_ptr().expose_provenance()), self.word(length))
            }
            Stored::Variable(variable) | Stored::Taken(variable) => {
                let body = self.body(attempt, variable);
                let [bytes, chars] = [text::BYTES, text::CHARS].map(|it| self.load_count(body, it));
                self.require(attempt, IntCC::Equal, bytes, chars);
                (self.builder.ins().iadd_imm_u(body, text::DATA as i64), bytes)
            }
        }
    }

    /// Adds what differs in the first eight bytes to the `difference` of two lengths. Texts that
    /// this cannot tell apart, or that cost fuel to compare, take the detour.
    fn difference_in_first_word(
        &mut self,
        attempt: &Attempt<'_>,
        views: [View<'_>; 2],
        length: Value,
        difference: Value,
    ) -> Value {
        let (same_length, done) = (self.builder.create_block(), self.builder.create_block());
        self.builder.ins().brif(difference, done, &[difference.into()], same_length, []);
        self.enter_block(same_length);
        self.require_constant(attempt, IntCC::UnsignedLessThan, length, text::BYTES_PER_FUEL);
        let [a, b] = views.map(|view| self.bytes_at(view, 0, 8));
        let (differing, all) = (self.builder.ins().bxor(a, b), self.word(usize::MAX));
        let bits = self.builder.ins().ishl_imm_u(length, 3);
        let beyond = self.builder.ins().ishl(all, bits);
        let within = self.builder.ins().band_not(differing, beyond);
        let is_short = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, length, 8);
        let long = self.builder.create_block();
        self.builder.ins().brif(is_short, done, &[within.into()], long, []);
        self.enter_block(long);
        self.builder.ins().brif(differing, done, &[differing.into()], attempt.detour, []);
        let difference = self.builder.append_block_param(done, POINTER);
        self.enter_block(done);
        difference
    }

    fn length_of(&mut self, view: View<'_>) -> Value {
        match view {
            View::Body(body) => self.load_count(body, text::BYTES),
            known => self.word(known.known_length().unwrap_or(0)),
        }
    }

    /// `scratch` is a reserved slot of the frame, for a byte that is in no text.
    fn address_of(&mut self, view: View<'_>, scratch: usize) -> Value {
        match view {
            View::Literal(literal) => self.word(literal.as_ptr().expose_provenance()),
            View::Part(address, _) => address,
            View::Body(body) => self.builder.ins().iadd_imm_u(body, text::DATA as i64),
            View::Byte(byte) => {
                let address = self.slot_address(scratch);
                self.store_at(byte, address, 0);
                address
            }
        }
    }

    /// Up to eight bytes, as a little-endian word. Every processor that the JIT supports is so.
    fn bytes_at(&mut self, view: View<'_>, offset: usize, width: usize) -> Value {
        let address = match view {
            View::Byte(byte) => return byte,
            View::Literal(literal) => {
                let bytes = literal.as_bytes()[offset..][..width].iter().rev();
                return self.word(bytes.fold(0, |word, &byte| word << 8 | usize::from(byte)));
            }
            _ => self.address_of(view, 0),
        };
        let (ins, flags, offset) = (self.builder.ins(), abi::flags(), offset as i32);
        match width {
            1 => ins.uload8(POINTER, flags, address, offset),
            2 => ins.uload16(POINTER, flags, address, offset),
            4 => ins.uload32(flags, address, offset),
            _ => ins.load(POINTER, flags, address, offset),
        }
    }

    fn require_unique(&mut self, attempt: &Attempt<'_>, body: Value) {
        let [holders, owners] = [header::HOLDERS, text::OWNERS].map(|it| self.load_count(body, it));
        let either = self.builder.ins().bor(holders, owners);
        self.require_constant(attempt, IntCC::Equal, either, 1);
    }

    fn release_sources(&mut self, sources: &[Source]) {
        for source in sources {
            if let &Source::Stored(Stored::Taken(temporary)) = source {
                self.release_taken(temporary);
            }
        }
    }
}
