//! Quick ways through the commonest work on text and lists.
//!
//! A *shortcut* stands for a run of `Run` instructions, its *steps*. It does their work without
//! making the temporaries that they pass to each other, and pays the same fuel. It is taken only
//! when the meter has so much room that those temporaries would have left no mark on it. Otherwise,
//! and in any odd case, it *declines* before it has changed anything, and the steps run. So the
//! routines alone say what a script means, and no shortcut can fault.
//!
//! `plan` finds them, and `text`, `lists` and `replace` take them. The interpreter has instructions for the
//! simplest, and the JIT writes machine code for their commonest cases.
#![allow(unsafe_code)]

pub mod helpers;
mod lists;
mod occupancy;
mod plan;
pub(crate) mod quick;
mod replace;
mod scope;
mod source;
mod text;

use std::ops::Range;

use lslvm_compiler::Type;
use lslvm_compiler::ir::{BlockId, Constant, LiteralId, Operand, Place, SiteId};
pub use occupancy::{Occupancy, Occupied};
pub(crate) use plan::plan;
use scope::Scope;

use crate::backend::{Context, Slot, thunk_of};

pub struct Shortcut {
    pub block: BlockId,
    /// The numbers of its instructions in the block.
    pub steps: Range<usize>,
    pub action: Action,
    /// The most that lies on LSO's stack at a step that tests the meter; `None` if none does.
    pub pending_bytes: Option<u64>,
    sites: Box<[SiteId]>,
}

/// What a shortcut does. The last variable of each is the result's.
pub enum Action {
    ListLength(Variable, Variable),
    /// The length of `[]`, which is how a list is compared with that.
    EmptyLength(Variable),
    /// Reads a scalar of this type from a list.
    Item(Type, Variable, Index, Variable),
    Find(Variable, Box<NewItem>, Variable),
    Replace(Box<Replacement>, Variable),
    /// `llDeleteSubList`, of the list in the result.
    Remove([Index; 2], Variable),
    /// `llList2List`, of the list in the result.
    Keep([Index; 2], Variable),
    /// Adds scalars to the list in the result.
    Append(Box<[NewItem]>, Variable),
    TextLength(Variable, Variable),
    Ord(Variable, Index, Variable),
    /// `llOrd` of the first character.
    FirstCode(Box<Source>, Variable),
    ParseInteger(Box<Source>, Variable),
    Equal(Box<[Source; 2]>, Variable),
    /// Finds the second text in the first.
    IndexOf(Box<[Source; 2]>, Variable),
    Store(Box<Source>, Variable),
    Join(Box<Chain>, Variable),
    /// Makes the result share another variable's text or list.
    Share(Variable, Variable),
}

/// A register or a global, and its slot.
#[derive(Clone, Copy, PartialEq)]
pub struct Variable {
    pub place: Place,
    pub slot: u32,
}

/// An integer operand.
#[derive(Clone, Copy, PartialEq)]
pub enum Index {
    Constant(i32),
    Variable(Variable),
}

/// A text that already exists.
#[derive(Clone, Copy, PartialEq)]
pub enum Stored {
    Variable(Variable),
    /// A temporary, which must be let go of.
    Taken(Variable),
    Literal(LiteralId),
}

/// A text that exists, or one that a step would have made.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Stored(Stored),
    /// The characters between two indices, of a text that is not taken.
    Slice(Stored, Index, Index),
    /// A slice whose two indices are the same.
    Character(Stored, Index),
    /// The string or key in a list.
    Item(Variable, Index),
    /// An integer's digits.
    Digits(Index),
    /// The character with this code.
    Char(Index),
}

/// An item of a list that a step would have made.
#[derive(Clone, Copy)]
pub enum NewItem {
    Constant(Type, Constant),
    Scalar(Type, Variable),
    Text(Type, Source),
}

/// Texts that are joined by `+`.
pub struct Chain {
    pub parts: Vec<Source>,
    /// Each `+`, innermost first. They decide only the fuel.
    joints: Vec<Joint>,
}

/// Joins the parts from `first` up to `middle` with those from there up to `end`.
#[derive(Clone, Copy)]
struct Joint {
    first: usize,
    middle: usize,
    end: usize,
}

/// One `llListReplaceList` or several nested ones, whose list ends in the variable that it is from.
pub struct Replacement {
    /// Set if the list is read from this temporary, which may be a second hold on the variable's.
    pub twin: Option<Variable>,
    /// Innermost first.
    pub patches: Vec<Patch>,
}

pub struct Patch {
    pub items: Box<[NewItem]>,
    pub start: Index,
    pub end: Index,
}

impl From<Index> for Operand {
    fn from(index: Index) -> Self {
        match index {
            Index::Constant(number) => Operand::int(number),
            Index::Variable(variable) => Operand::Read(variable.place),
        }
    }
}

impl NewItem {
    pub fn ty(self) -> Type {
        let (NewItem::Constant(ty, _) | NewItem::Scalar(ty, _) | NewItem::Text(ty, _)) = self;
        ty
    }

    /// `None` for text.
    pub fn scalar(self) -> Option<Operand> {
        match self {
            NewItem::Constant(_, constant) => Some(Operand::Constant(constant)),
            NewItem::Scalar(_, variable) => Some(Operand::Read(variable.place)),
            NewItem::Text(..) => None,
        }
    }
}

impl Shortcut {
    /// Whether only a back end's own instructions can do it more quickly than its one step.
    pub fn is_trivial(&self) -> bool {
        use Action::*;
        matches!(
            self.action,
            ListLength(..) | Item(..) | Append(..) | TextLength(..) | Ord(..) | Share(..)
        )
    }

    /// Takes the shortcut; `false` if it declines.
    ///
    /// # Safety
    /// `context` and `frame` are as the first step's [`Thunk`](crate::backend::Thunk) requires,
    /// with the scalar operands of every step in place.
    #[inline(always)]
    pub(crate) unsafe fn attempt(&self, context: *mut Context, frame: *mut Slot) -> bool {
        // SAFETY: the frame is one of this shortcut's function, and nothing else uses the context.
        let scope = unsafe { Scope::new(context, frame, self) };
        let taken = match &self.action {
            Action::Find(list, item, result) => scope.find(list, item, result),
            Action::EmptyLength(result) => scope.empty_length(result),
            Action::Replace(replacement, list) => scope.replace(replacement, list),
            Action::Remove(bounds, list) => scope.shorten(bounds, false, list),
            Action::Keep(bounds, list) => scope.shorten(bounds, true, list),
            Action::FirstCode(text, result) => scope.first_code(text, result),
            Action::ParseInteger(text, result) => scope.parse_integer(text, result),
            Action::Equal(texts, result) => scope.equal(texts, result),
            Action::IndexOf(texts, result) => scope.index_of(texts, result),
            Action::Store(source, result) => scope.store(source, result),
            Action::Join(chain, result) => scope.join(chain, result),
            _ => None,
        };
        taken.is_some()
    }
}

/// Takes a shortcut, or else runs its steps. Returns 0, or one more than the site of a step that
/// has stopped the script.
///
/// # Safety
/// As for `Shortcut::attempt`.
pub unsafe extern "C" fn take(
    context: *mut Context,
    frame: *mut Slot,
    shortcut: &Shortcut,
) -> usize {
    // SAFETY: both get what they require from the caller.
    unsafe {
        if shortcut.attempt(context, frame) { 0 } else { run_steps(context, frame, shortcut) }
    }
}

/// # Safety
/// As for `Shortcut::attempt`.
#[inline(never)]
unsafe fn run_steps(context: *mut Context, frame: *mut Slot, shortcut: &Shortcut) -> usize {
    // SAFETY: the program outlives the call, and is an allocation apart from the context.
    let program = unsafe { &*std::sync::Arc::as_ptr(&(*context).program) };
    let stopped = shortcut.sites.iter().find(|&&site| {
        let record = program.record(site).expect("each step calls a routine");
        // SAFETY: the record is one of the frame's function, and goes to its own thunk.
        unsafe { thunk_of(record)(context, frame, record.as_ptr()) }.is_null()
    });
    stopped.map_or(0, |site| site.index() + 1)
}
