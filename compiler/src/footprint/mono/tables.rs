//! An assembly's tables, which list each literal, name and callee once, however often it is used.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::utf16_units;
use crate::Type;
use crate::syntax::ast::BinaryOp;

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Entry<'a> {
    Literal(Cow<'a, str>),
    Name(Cow<'a, str>),
    Library(&'a str),
    Runtime(RuntimeCall),
    /// By its type, and its number there.
    Component(Type, u8),
}

/// What CIL has no instruction for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum RuntimeCall {
    /// A vector, a rotation or an empty list.
    Make(Type),
    /// Puts a boxed item in a list that is being written out.
    AddItem,
    /// A list of one boxed item.
    MakeListOfOne,
    /// A boxed item, `+` a list.
    Prepend,
    Convert(Type, Type),
    Negate(Type),
    Binary(BinaryOp, Type, Type),
    IsTrueKey,
    ChangeState,
    Print,
}

/// Each entry has the number of the one procedure that uses it, if nothing else does.
#[derive(Default)]
pub(super) struct Tables<'a>(FxHashMap<Entry<'a>, Option<usize>>);

impl<'a> Tables<'a> {
    /// `user` is `None` for the globals.
    pub fn add(&mut self, entry: Entry<'a>, user: Option<usize>) {
        let only_user = self.0.entry(entry).or_insert(user);
        *only_user = only_user.filter(|_| *only_user == user);
    }

    /// The only user of each entry, and its bytes.
    pub fn entries(&self) -> impl Iterator<Item = (Option<usize>, u64)> {
        self.0.iter().map(|(entry, &only_user)| (only_user, entry.bytes()))
    }
}

impl Entry<'_> {
    fn bytes(&self) -> u64 {
        match self {
            // A longer text needs a second byte for its length.
            Entry::Literal(text) => match utf16_units(text) {
                units @ ..64 => 2 * units + 2,
                units => 2 * units + 3,
            },
            Entry::Name(name) => name.len() as u64 + 1,
            Entry::Library(name) => 12 + name.len() as u64,
            Entry::Runtime(_) | Entry::Component(..) => 21,
        }
    }
}
