//! An instance as plain data, in the terms of its original module: sites and registers, and no
//! slots or addresses. Which values are shared is kept, since charges depend on it.
//!
//! The order of the fields and variants here is the format. Lengths and list items, of which there
//! are many, are plain little-endian words of 32 bits, which is several times as quick as varints.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::ptr::NonNull;

use lslvm_compiler::builtins::constants::*;
use lslvm_compiler::ir::{GlobalId, Register, SiteId, StateId, Ty};
use lslvm_compiler::{Rotation, Vector};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::memory::{Held, History};
use crate::random::Random;
use crate::slot::{Scalar, Slot};
use crate::value::Header;
use crate::{Instance, Item, Profile, Str};

#[derive(Serialize, Deserialize)]
pub(super) struct Snapshot<'a> {
    pub state: StateId,
    pub next_state: Option<StateId>,
    pub faulted: bool,
    pub fuel_paid: u64,
    pub fuel_owed: u64,
    pub random: Random,
    pub history: History,
    /// All the texts, one after another.
    #[serde(borrow)]
    pub text: Cow<'a, str>,
    /// For each text, a word: twice its length, and one more if `+` made it.
    #[serde(borrow, with = "serde_bytes")]
    pub lengths: Cow<'a, [u8]>,
    #[serde(borrow)]
    pub lists: Vec<List<'a>>,
    /// The texts that are the instance's copies of literals, each after its literal's number.
    pub literals: Vec<(u32, u32)>,
    pub globals: Vec<Content>,
    /// Outermost first. A register that is left out is empty, or is never read again.
    pub frames: Vec<(SiteId, Vec<(Register, Content)>)>,
}

/// What a global or a register holds.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Content {
    Empty,
    Int(i32),
    Float(f64),
    Vector(Vector),
    Rotation(Rotation),
    Text(u32),
    List(u32),
}

#[derive(Serialize, Deserialize)]
pub(super) struct List<'a> {
    /// For each item, its type as `llGetListEntryType` gives it.
    #[serde(borrow, with = "serde_bytes")]
    pub types: Cow<'a, [u8]>,
    /// For each item, its bits or its text's number, in as many words as it has components.
    #[serde(borrow, with = "serde_bytes")]
    pub words: Cow<'a, [u8]>,
    /// Whether `+` made it.
    pub appended: bool,
}

/// Numbers an instance's texts and lists, and copies each of them once.
struct Collector<'a> {
    profile: Profile,
    text: String,
    lengths: Vec<[u8; 4]>,
    lists: Vec<List<'a>>,
    /// The numbers of the values that may be met again.
    shared: FxHashMap<NonNull<Header>, u32>,
}

impl Instance {
    /// All that [`Instance::restore`] needs beside the program. A ledger is left out.
    pub fn save(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.snapshot()).expect("a vector takes anything")
    }

    pub(super) fn snapshot(&self) -> Snapshot<'_> {
        let (context, program) = (&self.context, &*self.context.program);
        let mut collector = Collector {
            profile: program.profile(),
            text: String::new(),
            lengths: Vec::new(),
            lists: Vec::new(),
            shared: FxHashMap::default(),
        };
        let globals = (0..).map(GlobalId).zip(&program.module().globals).map(|(id, global)| {
            // SAFETY: these are the global's own slots, it keeps the type of its initial value, and
            // the script cannot run while `self` is borrowed.
            unsafe {
                collector.content(
                    context.globals().add(program.global_slot(id)),
                    global.initial.ty().into(),
                )
            }
        });
        let globals = globals.collect();
        let frames = context.calls.frames.iter().map(|frame| {
            let suspension = program.suspension(frame.site).expect("the frame is waiting there");
            let (function, layout) =
                (&program.module()[frame.function], program.layout(frame.function));
            let contents = suspension.registers.iter().map(|&register| {
                let slot = context.calls.slots[frame.base + layout.slot(register)..].as_ptr();
                // SAFETY: a back end that stops leaves these registers in their slots, which are
                // borrowed along with `self`.
                (register, unsafe { collector.content(slot, function[register]) })
            });
            (frame.site, contents.filter(|&(_, content)| content != Content::Empty).collect())
        });
        let frames = frames.collect();
        // A copy of a literal that nothing else points to is left out, and made again on use.
        let copies = (0..).zip(&context.literals);
        let literals = copies
            .filter_map(|(id, copy)| Some((id, *collector.shared.get(&copy.as_ref()?.as_raw())?)));
        Snapshot {
            state: self.state,
            next_state: context.next_state,
            faulted: self.faulted,
            fuel_paid: self.fuel_paid,
            fuel_owed: context.fuel_owed(),
            random: context.random.clone(),
            history: context.heap.meter.history(),
            literals: literals.collect(),
            text: collector.text.into(),
            lengths: collector.lengths.into_flattened().into(),
            lists: collector.lists,
            globals,
            frames,
        }
    }
}

impl<'a> Collector<'a> {
    /// # Safety
    /// `slot` starts the slots of a value of type `ty`, which keep it for `'a`.
    unsafe fn content(&mut self, slot: *const Slot, ty: Ty) -> Content {
        // SAFETY: each arm reads the slots as `ty`, and they keep their value for `'a`.
        unsafe {
            match ty {
                Ty::Int => Content::Int(Scalar::read(slot)),
                Ty::Float | Ty::Double => Content::Float(Scalar::read(slot)),
                Ty::Vector => Content::Vector(Scalar::read(slot)),
                Ty::Rotation => Content::Rotation(Scalar::read(slot)),
                Ty::Text | Ty::List => match Held::peek(slot) {
                    None => Content::Empty,
                    Some(value) => match value.text() {
                        Some(text) => Content::Text(self.text(text, (1, 1))),
                        None => Content::List(self.list(value.header(), value.items())),
                    },
                },
            }
        }
    }

    /// The text's number. `alone` is the counts of holders and owners that it has if nothing else
    /// points to it, and then it need not be looked up.
    #[inline]
    fn text(&mut self, text: &'a Str, alone: (u32, u32)) -> u32 {
        let (new, header) = (self.lengths.len() as u32, text.header());
        let is_alone = (header.holders(), text.owners()) == alone;
        let number = if is_alone { new } else { *self.shared.entry(text.as_raw()).or_insert(new) };
        if number == new {
            self.text += text;
            self.lengths
                .push(((text.len() as u32) << 1 | u32::from(header.appended.get())).to_le_bytes());
        }
        number
    }

    fn list(&mut self, header: &Header, items: &'a [Item]) -> u32 {
        let new = self.lists.len() as u32;
        let number = *self.shared.entry(header.into()).or_insert(new);
        if number == new {
            let alone = if self.profile == Profile::Mono { (1, 2) } else { (0, 1) };
            let mut words = Vec::with_capacity(items.len());
            let types = items.iter().map(|item| {
                let (ty, first, rest): (_, _, &[f32]) = match item {
                    Item::Integer(number) => (TYPE_INTEGER, number.to_le_bytes(), &[]),
                    Item::Float(number) => (TYPE_FLOAT, number.to_le_bytes(), &[]),
                    Item::String(text) => (TYPE_STRING, self.text(text, alone).to_le_bytes(), &[]),
                    Item::Key(text) => (TYPE_KEY, self.text(text, alone).to_le_bytes(), &[]),
                    Item::Vector(Vector([x, rest @ ..])) => (TYPE_VECTOR, x.to_le_bytes(), rest),
                    Item::Rotation(Rotation([x, rest @ ..])) => {
                        (TYPE_ROTATION, x.to_le_bytes(), rest)
                    }
                };
                words.push(first);
                rest.iter().for_each(|component| words.push(component.to_le_bytes()));
                ty as u8
            });
            let types = Vec::from_iter(types).into();
            self.lists.push(List {
                types,
                words: words.into_flattened().into(),
                appended: header.appended.get(),
            });
        }
        number
    }
}
