//! Reading, replacing and adding the items of lists.

use cranelift::prelude::*;
use lslvm_compiler::Type;
use lslvm_compiler::ir::Ty;
use lslvm_vm::offsets::{header, item, list, text};
use lslvm_vm::shortcut::{self, Index, NewItem, Patch, Replacement, Source, Stored};

use super::{Attempt, Translator};
use crate::abi;

pub(super) fn is_all_scalars(replacement: &Replacement) -> bool {
    let mut items = replacement.patches.iter().flat_map(|patch| &patch.items);
    items.all(|item| item.scalar().is_some())
}

/// The one item that is put in, if that is a text which a variable or a list holds.
pub(super) fn only_text(replacement: &Replacement) -> Option<Source> {
    let [Patch { items, .. }] = &replacement.patches[..] else { return None };
    let [NewItem::Text(_, source)] = items[..] else { return None };
    matches!(source, Source::Stored(Stored::Variable(_)) | Source::Item(..)).then_some(source)
}

impl Translator<'_, '_> {
    pub(super) fn list_length(
        &mut self,
        attempt: &Attempt<'_>,
        variable: shortcut::Variable,
    ) -> Value {
        let body = self.body(attempt, variable);
        let length = self.load_word(body, list::LENGTH);
        self.builder.ins().ireduce(types::I32, length)
    }

    pub(super) fn item(
        &mut self,
        attempt: &Attempt<'_>,
        ty: Type,
        variable: shortcut::Variable,
        index: Index,
    ) -> Value {
        let address = self.address_of_item(attempt, variable, index);
        self.require_type(attempt, address, ty);
        let stored = abi::machine_type(ty.into());
        let value = self.builder.ins().load(stored, abi::flags(), address, item::SCALAR as i32);
        if ty != Type::Vector {
            return value;
        }
        // What lies in the fourth lane might be slow to compute with.
        let zero = self.builder.ins().f32const(0.0);
        self.builder.ins().insertlane(value, zero, 3)
    }

    pub(super) fn address_of_item(
        &mut self,
        attempt: &Attempt<'_>,
        variable: shortcut::Variable,
        index: Index,
    ) -> Value {
        let body = self.body(attempt, variable);
        let length = self.load_word(body, list::LENGTH);
        let position = self.position(attempt, index, length);
        self.item_at(body, position)
    }

    /// Overwrites items with others of the same types, which leaves the list's price as it is.
    pub(super) fn replace(
        &mut self,
        attempt: &mut Attempt<'_>,
        replacement @ Replacement { twin, patches }: &Replacement,
        variable: shortcut::Variable,
    ) {
        let (body, profile) = (self.body(attempt, variable), self.program.profile());
        let holders = self.load_count(body, header::HOLDERS);
        self.require_constant(attempt, IntCC::Equal, holders, 1 + usize::from(twin.is_some()));
        if let Some(twin) = twin {
            let other = self.fetch(twin.place);
            self.require(attempt, IntCC::Equal, body, other);
        }
        let (length, mut writes, mut temporaries) =
            (self.load_word(body, list::LENGTH), Vec::new(), 0);
        for Patch { items, start, end } in patches {
            let first = self.position(attempt, *start, length);
            if start != end || items.len() > 1 {
                let last = self.position(attempt, *end, length);
                let distance = self.builder.ins().isub(last, first);
                self.require_constant(attempt, IntCC::Equal, distance, items.len() - 1);
            }
            let first = self.item_at(body, first);
            for (number, &new) in items.iter().enumerate() {
                let address = self.builder.ins().iadd_imm_u(first, (number * item::SIZE) as i64);
                self.require_type(attempt, address, new.ty());
                writes.push((address, new));
            }
            temporaries += profile.list(items.len()) + self.price_of_items(items);
            let copying = self.builder.ins().udiv_imm_u(length, list::ITEMS_PER_FUEL as i64);
            attempt.fuel.extend([copying, self.word(items.len() / list::ITEMS_PER_FUEL)]);
        }
        let mut needed = self.word(temporaries as usize);
        if twin.is_some() || patches.len() > 1 {
            let copy = self.load_word(body, list::PRICE);
            needed = self.builder.ins().iadd(needed, copy);
        }
        self.require_room(attempt, needed);

        match only_text(replacement) {
            Some(source) => self.overwrite_text(attempt, writes[0].0, &source),
            None => writes.into_iter().for_each(|(address, new)| self.store_scalar(address, new)),
        }
        self.set_appended(body, false);
        if let Some(twin) = twin {
            let (one, empty) = (self.word(1), self.word(0));
            self.store_count(one, body, header::HOLDERS);
            self.put(twin.place, empty);
        }
    }

    /// Adds to a list that is not empty, and has the capacity.
    pub(super) fn append_items(
        &mut self,
        attempt: &mut Attempt<'_>,
        items: &[NewItem],
        variable: shortcut::Variable,
    ) {
        let body = self.body(attempt, variable);
        let holders = self.load_count(body, header::HOLDERS);
        self.require_constant(attempt, IntCC::Equal, holders, 1);
        let [length, capacity] = [list::LENGTH, list::CAPACITY].map(|it| self.load_word(body, it));
        self.require_constant(attempt, IntCC::NotEqual, length, 0);
        let new_length = self.builder.ins().iadd_imm_u(length, items.len() as i64);
        self.require(attempt, IntCC::UnsignedLessThanOrEqual, new_length, capacity);
        let growth = self.word(self.price_of_items(items) as usize);
        self.require_room(attempt, growth);

        let first = self.item_at(body, length);
        for (number, &new) in items.iter().enumerate() {
            let address = self.builder.ins().iadd_imm_u(first, (number * item::SIZE) as i64);
            let tag = self.builder.ins().iconst(types::I32, i64::from(item::tag(new.ty())));
            self.store_at(tag, address, 0);
            self.store_scalar(address, new);
        }
        self.store_at(new_length, body, list::LENGTH);
        let price = self.load_word(body, list::PRICE);
        let price = self.builder.ins().iadd(price, growth);
        self.store_at(price, body, list::PRICE);
        self.set_appended(body, true);
        self.charge(growth);
        attempt.fuel.push(self.word(items.len() / list::ITEMS_PER_FUEL));
    }

    /// The old text must have another holder, so that nothing is freed.
    fn overwrite_text(&mut self, attempt: &mut Attempt<'_>, address: Value, source: &Source) {
        let (new, old) = (self.whole_text(attempt, source), self.load_word(address, item::TEXT));
        let holders = self.load_count(old, header::HOLDERS);
        self.require_constant(attempt, IntCC::NotEqual, holders, 1);
        self.store_at(new, address, item::TEXT);
        for (body, change) in [(new, 1), (old, usize::MAX)] {
            let change = self.word(change);
            self.add_to_count(change, body, header::HOLDERS);
            self.add_to_count(change, body, text::OWNERS);
        }
    }

    fn item_at(&mut self, body: Value, position: Value) -> Value {
        // Written so, it takes one `lea`, and the scaling is part of the address.
        const _: () = assert!(item::SIZE == 3 * 8);
        let twice = self.builder.ins().ishl_imm_u(position, 1);
        let words = self.builder.ins().iadd(position, twice);
        let (first, offset) =
            (self.load_word(body, list::FIRST), self.builder.ins().ishl_imm_u(words, 3));
        self.builder.ins().iadd(first, offset)
    }

    fn require_type(&mut self, attempt: &Attempt<'_>, address: Value, ty: Type) {
        let tag = self.builder.ins().load(types::I32, abi::flags(), address, 0);
        self.require_constant(attempt, IntCC::Equal, tag, item::tag(ty) as usize);
    }

    fn store_scalar(&mut self, address: Value, new: NewItem) {
        let operand = new.scalar().expect("only scalars are written inline");
        debug_assert_eq!(self.type_of(operand), Ty::from(new.ty()));
        let value = self.read(operand);
        self.store_at(value, address, item::SCALAR);
    }

    fn price_of_items(&self, items: &[NewItem]) -> u64 {
        items.iter().map(|item| self.program.profile().item_of(item.ty(), 0)).sum()
    }
}
