//! The library functions that give a list with one part changed. They work in place on a list that
//! nothing else can see, and are charged as if they had made a copy.

use super::binding::{Binding, Output};
use super::call::{BYTES_PER_ITEM, Call, Step};
use super::operators::{Dying, raw_thunk};
use crate::Item;
use crate::library::lists::{self, Edit};
use crate::memory::Held;
use lslvm_compiler::ir::Ty::{Int, List};

macro_rules! edits {
    ($($name:ident($($ty:ident),*) => $function:ident,)*) => {
        pub(super) const BINDINGS: &[Binding] = &[$(Binding {
            name: stringify!($name),
            thunk: raw_thunk!($function),
            signature: || (&[Some(List), $(Some($ty)),*], Some(List)),
        }),*];
    };
}

edits! {
    llList2List(Int, Int) => select,
    llDeleteSubList(Int, Int) => delete,
    llListInsertList(List, Int) => insert,
    llListReplaceList(List, Int, Int) => replace,
}

fn select(call: &mut Call) -> Step {
    let (dying, list) = (Dying::next_operand(call), call.list());
    let edit = lists::list_to_list(list.len(), call.scalar(), call.scalar());
    apply(call, dying, list, edit)
}

fn delete(call: &mut Call) -> Step {
    let (dying, list) = (Dying::next_operand(call), call.list());
    let edit = lists::delete_sub_list(list.len(), call.scalar(), call.scalar());
    apply(call, dying, list, edit)
}

fn insert(call: &mut Call) -> Step {
    let (dying, list) = (Dying::next_operand(call), call.list());
    let dying = dying.filter(|list| list.is_not_next_operand(call));
    let edit = lists::list_insert_list(list.len(), call.list(), call.scalar());
    apply(call, dying, list, edit)
}

fn replace(call: &mut Call) -> Step {
    let (dying, list) = (Dying::next_operand(call), call.list());
    let dying = dying.filter(|list| list.is_not_next_operand(call));
    let edit = lists::list_replace_list(list.len(), call.list(), call.scalar(), call.scalar());
    apply(call, dying, list, edit)
}

#[inline(always)]
fn apply(call: &mut Call, dying: Option<Dying>, list: &[Item], edit: Edit<'_>) -> Step {
    let length = edit.length();
    // Copying a small part is quicker than letting go of the rest.
    // SAFETY: the operand is a list.
    let unique = dying
        .filter(|_| 2 * length > list.len())
        .and_then(|it| Some((it, unsafe { Held::take_unique(it.slot) }?)));
    let Some((dying, mut value)) = unique else {
        let items = edit.copy(list);
        call.release_operands();
        return items.deliver(call);
    };
    let heap = call.heap();
    let (live_before, old_price, old_slack) =
        (heap.meter.live(), heap.price(&value), heap.slack_of(&value, u64::MAX));
    // SAFETY: the list has one holder, and what is put in it is in another slot.
    unsafe { heap.edit(&mut value, edit) };
    let slack = if old_price <= heap.price(&value) { old_slack } else { 0 };
    call.context().allowance.spend(length * BYTES_PER_ITEM);
    call.release_operands();
    call.give_made(value, live_before, if dying.in_variable { old_price + slack } else { 0 })
}
