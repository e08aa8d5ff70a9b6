//! Finding a routine's operands, and lending them.
//!
//! Finding one is unsafe, because only the routine's signature says what comes next in the
//! record. It gives a [`Reference`], from which the value can be borrowed safely.

use std::marker::PhantomData;

use lslvm_compiler::{Type, lso_heap};

use super::{Call, Interruptible, collide};
use crate::allowance::BYTES_PER_ITEM;
use crate::memory::Held;
use crate::routine::record::{self, Location};
use crate::slot::{Scalar, Slot};
use crate::value::{List, Text};
use crate::{Argument, Collision, Host, Item, Items, Profile, Str};

/// Where a text or a list operand is. It borrows nothing, so it may be kept while the operand is
/// released or reused. `Kind` says which of the two it is.
pub struct Reference<'run, Kind> {
    /// A valid slot of this kind for all of `'run`. For a literal or an empty text, it is the
    /// instance's copy of that, which is read like a slot and never written through this.
    pub(super) slot: *mut Slot,
    /// Whether the routine must leave the slot empty.
    pub(super) is_taken: bool,
    kind: PhantomData<(&'run (), Kind)>,
}

pub type TextOperand<'run> = Reference<'run, Text>;
pub type ListOperand<'run> = Reference<'run, List>;

impl<Kind> Clone for Reference<'_, Kind> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Kind> Copy for Reference<'_, Kind> {}

impl<Kind> Reference<'_, Kind> {
    #[inline(always)]
    fn new(slot: *mut Slot, location: Location) -> Self {
        Self { slot, is_taken: matches!(location, Location::Taken(_)), kind: PhantomData }
    }

    /// Whether both name one variable, as in `l += l`. Reusing either would empty the other.
    #[inline(always)]
    pub(crate) fn is_same_variable(self, other: Reference<'_, Kind>) -> bool {
        self.slot == other.slot
    }
}

impl TextOperand<'_> {
    /// # Safety
    /// The slot is not written during `'a`.
    #[inline(always)]
    pub(super) unsafe fn borrow<'a>(self) -> &'a Str {
        // SAFETY: a text slot has the layout of an `Option<Str>`, and this one stays as it is.
        let text = unsafe { &*self.slot.cast::<Option<Str>>() };
        text.as_ref().expect("a text operand is not read once it has been released")
    }
}

impl<'run> Call<'run> {
    /// # Panics
    /// If the operand has been released or reused.
    #[inline(always)]
    pub fn text(&self, operand: TextOperand<'_>) -> &Str {
        // SAFETY: the result borrows `self`, and whatever writes a slot takes `&mut self`.
        unsafe { operand.borrow() }
    }

    /// Empty if the operand has been released or reused.
    #[inline(always)]
    pub fn list(&self, operand: ListOperand<'_>) -> &[Item] {
        // SAFETY: the result borrows `self`, and whatever writes a slot takes `&mut self`.
        unsafe { Held::items_in(operand.slot) }
    }

    /// Whether the list is known to hold only integers and floats.
    #[inline(always)]
    pub(super) fn is_numbers(&self, operand: ListOperand<'_>) -> bool {
        // SAFETY: it is a valid list slot, and is not written here.
        let list = unsafe { Held::peek(operand.slot) }.and_then(Held::list);
        list.is_none_or(|list| list.is_numbers(self.context.heap.meter.profile()))
    }

    /// Tests that LSO has room for the literals read so far, beside the other operands.
    #[inline(always)]
    pub(crate) fn fit_literals(&mut self) -> Interruptible {
        if self.literal_bytes == 0 || self.meter().profile() != Profile::Lso {
            return Ok(());
        }
        let (bytes, stack) = (std::mem::take(&mut self.literal_bytes), self.stack_charge());
        self.meter().raise_top(bytes, stack).map_err(|collision| {
            collide(self.context, Collision { allocation: bytes, ..collision })
        })
    }

    /// Lets go of the taken operands. LSO does so before it makes the result.
    #[inline(always)]
    pub fn release_operands(&mut self) {
        let mut word = self.first_operand;
        while word != self.next {
            // SAFETY: the words before `next` are operands of the record, and the verifier lets
            // only reference slots be taken. `&mut self` shows that none is borrowed.
            unsafe {
                if let Location::Taken(index) = Location::of_operand(*word) {
                    self.context.heap.replace(self.frame.add(index), None);
                }
                word = word.add(1);
            }
        }
    }

    /// Reads the word that some routines have before their operands.
    ///
    /// # Safety
    /// The record has such a word, and it is next.
    #[inline(always)]
    pub(crate) unsafe fn next_immediate(&mut self) -> u32 {
        // SAFETY: the immediate is a word of the record.
        let word = unsafe { self.next_word() };
        self.first_operand = self.next;
        word
    }

    /// # Safety
    /// An operand of type `T` is next in the record.
    #[inline(always)]
    pub(crate) unsafe fn next_scalar<T: Scalar>(&mut self) -> T {
        // SAFETY: the operand's word is in the record, and names slots that hold a `T`: in the
        // frame, in the globals, or in the pool of constants.
        unsafe {
            let slot = match Location::of_operand(self.next_word()) {
                Location::Frame(index) | Location::Taken(index) => self.frame.add(index),
                Location::Global(index) => self.context.globals().add(index),
                Location::Constant(index) => {
                    self.context.program.constants().as_ptr().add(index).cast_mut().cast()
                }
            };
            T::read(slot)
        }
    }

    /// # Safety
    /// A text operand is next in the record.
    #[inline(always)]
    pub(crate) unsafe fn next_text(&mut self) -> TextOperand<'run> {
        // SAFETY: the operand's word is in the record.
        let location = Location::of_operand(unsafe { self.next_word() });
        match (self.slot(location), location) {
            // SAFETY: the operand is a valid text slot.
            (Some(slot), _) if unsafe { Held::peek(slot) }.is_some() => {
                Reference::new(slot, location)
            }
            (_, Location::Constant(index)) => {
                // SAFETY: the verifier has checked that the module has this literal.
                let literal = unsafe { self.literal(index) };
                self.literal_bytes += lso_heap::text(self.text(literal).len());
                literal
            }
            // SAFETY: the empty text's entry is the last in the table.
            _ => unsafe { self.literal(self.context.literals.len() - 1) },
        }
    }

    /// # Safety
    /// A list operand is next in the record.
    #[inline(always)]
    pub(crate) unsafe fn next_list(&mut self) -> ListOperand<'run> {
        // SAFETY: the operand's word is in the record.
        let location = Location::of_operand(unsafe { self.next_word() });
        Reference::new(self.slot(location).expect("the IR has no list constants"), location)
    }

    /// # Safety
    /// An operand that is tagged with an item's type is next in the record.
    #[inline(always)]
    pub(crate) unsafe fn next_item(&mut self) -> Item {
        // SAFETY: the operand's word is in the record, and each arm reads the type of its tag.
        unsafe {
            match record::item_type(*self.next) {
                Type::Integer => Item::Integer(self.next_scalar()),
                Type::Float => Item::Float(self.next_scalar()),
                Type::String => Item::String(self.next_text().borrow().clone()),
                Type::Key => Item::Key(self.next_text().borrow().clone()),
                Type::Vector => Item::Vector(self.next_scalar()),
                Type::Rotation | Type::List => Item::Rotation(self.next_scalar()),
            }
        }
    }

    /// Reads operands into `arguments`, pays for them, and gives the host that they are for. The
    /// call stays borrowed for as long as either is used. `is_copied` says whether the lists will
    /// be copied whatever the host does.
    ///
    /// # Safety
    /// Operands of these `types` are next in the record.
    #[inline(always)]
    pub(crate) unsafe fn next_arguments<'call>(
        &'call mut self,
        types: &[Type],
        arguments: &mut [Argument<'call>],
        is_copied: bool,
    ) -> Interruptible<&'call mut dyn Host> {
        let (mut bytes, mut listed_text) = (0, 0_usize);
        for (argument, ty) in arguments.iter_mut().zip(types) {
            // SAFETY: each arm reads an operand of type `ty`. No slot is written during `'call`:
            // the rest of this function writes none, and `self` is borrowed for all of it.
            *argument = unsafe {
                match ty {
                    Type::Integer => Argument::Integer(self.next_scalar()),
                    Type::Float => Argument::Float(self.next_scalar()),
                    Type::String | Type::Key => Argument::Text(self.next_text().borrow()),
                    Type::Vector => Argument::Vector(self.next_scalar()),
                    Type::Rotation => Argument::Rotation(self.next_scalar()),
                    Type::List => Argument::List(Items(Held::items_in(self.next_list().slot))),
                }
            };
            bytes += match argument {
                Argument::Text(text) => text.len(),
                Argument::List(Items(items)) => {
                    let text = self.allowance().spend_on_text_in(items);
                    listed_text = listed_text.saturating_add(text);
                    items.len() * BYTES_PER_ITEM
                }
                _ => 0,
            };
        }
        self.allowance().spend(bytes);
        self.allowance().spend_host_call();
        self.fit_literals()?;
        if let Err(too_large) = self.allowance().allow_copy(listed_text)
            && (is_copied || self.host().copies_lists())
        {
            return Err(self.refuse(too_large));
        }
        Ok(self.host())
    }

    /// Notes in the ledger that this line has made the next operand.
    ///
    /// # Safety
    /// A text or list operand is next in the record.
    pub(crate) unsafe fn mark_next_as_made_here(&mut self) {
        // SAFETY: the operand's word is in the record.
        let location = Location::of_operand(unsafe { self.next_word() });
        let Some(slot) = self.slot(location) else { return };
        let position = self.program().module()[self.site()].position;
        let origin = self.context.ledger.get_or_insert_default().origin_of(position);
        // SAFETY: the operand is a valid reference slot, which is not written here.
        if let Some(value) = unsafe { Held::peek(slot) } {
            value.set_origin(origin);
        }
    }

    /// # Safety
    /// The record has another word.
    #[inline(always)]
    pub(super) unsafe fn next_word(&mut self) -> u32 {
        // SAFETY: `next` points to that word.
        let word = unsafe { *self.next };
        self.next = self.next.wrapping_add(1);
        word
    }

    /// The instance's copy of a literal, or past those of the empty text, made on first use.
    ///
    /// # Safety
    /// `index` is at most the number of the module's literals.
    #[inline(always)]
    unsafe fn literal(&mut self, index: usize) -> TextOperand<'run> {
        // SAFETY: the table has an entry for each literal and one more, and never moves. An entry
        // is written only while it is `None`, and so while nothing borrows it. `as_mut_ptr` does
        // not borrow the other entries.
        unsafe {
            let entry = self.context.literals.as_mut_ptr().add(index);
            if (*entry).is_none() {
                entry.write(Some(copy_literal(&self.context.program.module().literals, index)));
            }
            Reference::new(entry.cast(), Location::Constant(index))
        }
    }
}

#[cold]
fn copy_literal(literals: &[String], index: usize) -> Str {
    literals.get(index).map_or("", String::as_str).into()
}
