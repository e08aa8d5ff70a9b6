//! The routines that are part of the language: assigning, joining and casting text and lists.

use lslvm_compiler::Type;
use lslvm_compiler::ir::{Routine, StateId};

use super::binding::Output;
use super::call::{BYTES_PER_ITEM, Call, Step};
use super::record::Location;
use super::{Thunk, bindings, host};
use crate::allowance::Allowance;
use crate::backend::{Context, Interrupt, Slot};
use crate::memory::{Heap, Held};
use crate::value::{format, parse};
use crate::{FaultKind, Item, Str};

pub(super) struct Operator {
    implements: fn(&Routine) -> bool,
    pub thunk: Thunk,
}

/// Pairs each routine with a `typed` function, or with a `raw` one that works on the call itself.
macro_rules! operators {
    ($($routine:pat => $form:ident $function:path,)*) => {
        pub(super) const OPERATORS: &[Operator] = &[$(Operator {
            implements: |routine| matches!(routine, $routine),
            thunk: operators!(@$form $function),
        }),*];
    };
    (@typed $function:path) => { bindings!(@one "", $function).thunk };
    (@raw $function:path) => { raw_thunk!($function) };
}

/// The thunk of a function that works on the call itself.
macro_rules! raw_thunk {
    ($function:path) => {{
        unsafe extern "C" fn thunk(
            context: *mut crate::backend::Context,
            frame: *mut crate::backend::Slot,
            record: *const u32,
        ) -> *const u32 {
            // SAFETY: the function reads the record as `Routine::signature` describes it.
            unsafe { Call::run(context, frame, record, $function) }
        }
        thunk
    }};
}
pub(super) use raw_thunk;

operators! {
    Routine::Assign => raw assign,
    Routine::CheckMemory => raw check_memory,
    Routine::ConcatText => raw concat_text,
    Routine::ConcatLists => raw concat_lists,
    Routine::MakeList(_) => raw make_list,
    Routine::Append(_) => raw append,
    Routine::TextEqual => typed text_equal,
    Routine::KeyIsValid => typed parse::is_valid_key,
    Routine::Format(Type::Integer) => typed format::integer,
    Routine::Format(Type::Float) => typed format::float,
    Routine::Format(Type::Vector) => typed format::vector,
    Routine::Format(Type::Rotation) => typed format::rotation,
    Routine::Format(Type::List) => typed format::list,
    Routine::Parse(Type::Integer) => typed parse_integer,
    Routine::Parse(Type::Float) => typed parse_float,
    Routine::Parse(Type::Vector) => typed parse_vector,
    Routine::Parse(Type::Rotation) => typed parse_rotation,
    Routine::Print => raw host::print,
    Routine::Import(_) => raw host::import,
    Routine::ChangeState(_) => raw change_state,
    Routine::InvalidProgram => raw invalid_program,
    Routine::Visit => raw visit,
    Routine::Survey => raw survey,
}

pub(super) fn index_of(routine: &Routine) -> usize {
    let index = OPERATORS.iter().position(|operator| (operator.implements)(routine));
    index.expect("the verifier refuses any other routine")
}

fn assign(call: &mut Call) -> Step {
    let location = call.peek();
    if let Location::Constant(_) = location {
        return call.text().clone().deliver(call);
    }
    // SAFETY: the operand is a reference.
    let value = call.reference_slot().and_then(|slot| unsafe {
        if let Location::Taken(_) = location { Held::take(slot) } else { Held::share(slot) }
    });
    call.store(value);
    Ok(())
}

/// A left operand of `+` that nothing else can see, and that may therefore grow in place.
struct Growing {
    value: Held,
    /// LSO would make a copy, with the old value still in its variable.
    replaced: u64,
}

/// A left operand that the routine is about to empty or overwrite.
#[derive(Clone, Copy)]
pub(super) struct Dying {
    pub slot: *mut Slot,
    pub in_variable: bool,
}

impl Dying {
    #[inline(always)]
    pub fn next_operand(call: &Call) -> Option<Self> {
        let (slot, in_variable) = (call.peek_slot()?, !matches!(call.peek(), Location::Taken(_)));
        (!in_variable || call.result_slot() == Some(slot)).then_some(Self { slot, in_variable })
    }

    /// In `s += s` the tail would move as the head grew.
    #[inline(always)]
    pub fn is_not_next_operand(&self, call: &Call) -> bool {
        call.peek_slot() != Some(self.slot)
    }

    #[inline(always)]
    fn claim(self, call: &mut Call) -> Option<Growing> {
        let heap = call.heap();
        // SAFETY: the operand is a reference.
        let (slack, value) =
            unsafe { (heap.slack(self.slot, u64::MAX), Held::take_unique(self.slot)?) };
        Some(Growing {
            replaced: if self.in_variable { heap.price(&value) + slack } else { 0 },
            value,
        })
    }
}

fn concat_text(call: &mut Call) -> Step {
    let dying = Dying::next_operand(call);
    let head = call.text();
    let dying = dying.filter(|head| head.is_not_next_operand(call));
    let tail = call.text();
    call.fit_literals()?;
    let allowed = call.context().allowance.allow_text(head.len() + tail.len());
    allowed.map_err(|too_large| call.refuse(too_large))?;
    if let Some(Growing { value, replaced }) = dying.and_then(|head| head.claim(call)) {
        call.context().allowance.spend(tail.len());
        let live_before = call.heap().meter.live();
        // SAFETY: the text has one holder, and the tail is in another slot.
        let value = unsafe { call.heap().push_text(value, tail) };
        call.release_operands();
        return call.give_made(value.appended(), live_before, replaced);
    }
    let joined = Str::join(head, tail);
    call.context().allowance.spend(joined.len());
    call.release_operands();
    call.give(0, |heap| heap.hold_text(joined).appended())
}

fn concat_lists(call: &mut Call) -> Step {
    let dying = Dying::next_operand(call);
    let head = call.list();
    let dying = dying.filter(|head| head.is_not_next_operand(call));
    let tail = call.list();
    join_items(call, head, dying, tail.len(), |_, items| items.extend_from_slice(tail))
}

fn append(call: &mut Call) -> Step {
    let count = call.immediate() as usize;
    let dying = Dying::next_operand(call);
    let head = call.list();
    join_items(call, head, dying, count, |call, items| {
        items.extend((0..count).map(|_| call.item()))
    })
}

/// Gives `head` followed by the `count` items that `add` appends.
#[inline(always)]
fn join_items(
    call: &mut Call,
    head: &[Item],
    dying: Option<Dying>,
    count: usize,
    add: impl FnOnce(&mut Call, &mut Vec<Item>),
) -> Step {
    if let Some(Growing { mut value, replaced }) = dying.and_then(|head| head.claim(call)) {
        let (old_length, live_before) = (head.len(), call.heap().meter.live());
        // SAFETY: the list has one holder, and the tail is in another slot.
        unsafe {
            add(call, value.items_mut());
            call.heap().charge_new_items(&mut value, old_length);
        }
        call.context().allowance.spend(count * BYTES_PER_ITEM);
        call.release_operands();
        return call.give_made(value.appended(), live_before, replaced);
    }
    let mut items = Vec::with_capacity(head.len() + count);
    items.extend_from_slice(head);
    add(call, &mut items);
    call.context().allowance.spend(items.len() * BYTES_PER_ITEM);
    call.release_operands();
    call.give(0, |heap| heap.hold_list(items).appended())
}

fn make_list(call: &mut Call) -> Step {
    let items: Vec<_> = (0..call.immediate()).map(|_| call.item()).collect();
    call.release_operands();
    items.deliver(call)
}

fn text_equal(allowance: &Allowance, a: &Str, b: &Str) -> bool {
    if a.len() == b.len() {
        allowance.spend(a.len());
    }
    a == b
}

/// A cast from a string may read all of it.
macro_rules! parsers {
    ($($name:ident: $parse:path => $ty:ty,)*) => {$(
        fn $name(allowance: &Allowance, text: &str) -> $ty {
            allowance.spend(text.len());
            $parse(text)
        }
    )*};
}

parsers! {
    parse_integer: parse::integer => i32,
    parse_float: parse::float => f32,
    parse_vector: parse::vector => lslvm_compiler::Vector,
    parse_rotation: parse::rotation => lslvm_compiler::Rotation,
}

fn check_memory(call: &mut Call) -> Step {
    let stack = call.context().stack;
    call.heap().meter.test_settled(stack).map_err(|(collision, cause)| {
        call.interrupt(Interrupt::Fault(FaultKind::Collision(collision).into(), cause))
    })
}

fn change_state(call: &mut Call) -> Step {
    call.context().next_state = Some(StateId(call.immediate()));
    Ok(())
}

fn invalid_program(call: &mut Call) -> Step {
    Err(call.interrupt(Interrupt::Fault(FaultKind::InvalidProgram.into(), None)))
}

fn visit(call: &mut Call) -> Step {
    let site = call.site();
    call.context().program.count_visit(site);
    Ok(())
}

fn survey(call: &mut Call) -> Step {
    let (site, made) = (call.site(), (call.immediate() > 0).then(|| call.reference_slot()));
    let (stack, Context { ledger, program, heap, .. }) = (call.stack(), call.context());
    let ledger = ledger.get_or_insert_default();
    if let Some(slot) = made.flatten() {
        // SAFETY: the operand is a reference.
        unsafe { Heap::mark(slot, ledger.origin_of(program.module()[site].position)) }
    }
    match ledger.is_behind(heap.meter.peak(), stack) {
        [false, false] => Ok(()),
        _ => Err(call.interrupt(Interrupt::Survey)),
    }
}
