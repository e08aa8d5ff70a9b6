//! The routines that are part of the language: assigning, joining and casting text and lists.

use lslvm_compiler::Type;
use lslvm_compiler::ir::{Module, Routine, StateId};

use super::call::{Call, Interruptible, ListOperand, Made, Output, TextOperand};
use super::{Implementation, Thunk, host, implementation, thunk};
use crate::allowance::Allowance;
use crate::backend::Interrupt;
use crate::value::{Edit, ItemBuffer, List, Text, format, parse};
use crate::{FaultKind, Item, Str};

/// The operators that have one signature, and so are safe functions.
const FIXED: &[(Routine, Implementation)] = &[
    (Routine::CheckMemory, implementation!(check_memory)),
    (Routine::CountKeys, implementation!(count_keys)),
    (Routine::ConcatText, implementation!(concat_text)),
    (Routine::ConcatLists, implementation!(concat_lists)),
    (Routine::TextEqual, implementation!(text_equal)),
    (Routine::KeyIsValid, implementation!(parse::is_valid_key)),
    (Routine::Format(Type::Integer), implementation!(format::integer)),
    (Routine::Format(Type::Float), implementation!(format::float)),
    (Routine::Format(Type::Vector), implementation!(format::vector)),
    (Routine::Format(Type::Rotation), implementation!(format::rotation)),
    (Routine::Format(Type::List), implementation!(format::list)),
    (Routine::Parse(Type::Integer), implementation!(parse_integer)),
    (Routine::Parse(Type::Float), implementation!(parse_float)),
    (Routine::Parse(Type::Vector), implementation!(parse_vector)),
    (Routine::Parse(Type::Rotation), implementation!(parse_rotation)),
    (Routine::InvalidProgram, implementation!(invalid_program)),
    (Routine::Visit, implementation!(visit)),
    (Routine::Spend, implementation!(spend)),
    (Routine::SpendOnText, implementation!(spend_on_text)),
    (Routine::SpendOnList, implementation!(spend_on_list)),
];

type Matcher = fn(&Routine) -> bool;

/// The operators that read their own records, since their operands vary or go to the host.
// SAFETY: each function is paired with the routine whose record its safety section asks for.
const VARYING: &[(Matcher, Thunk)] = &[
    (|routine| matches!(routine, Routine::Assign), thunk!(|call| call.assign_next())),
    (|routine| matches!(routine, Routine::MakeList(_)), thunk!(|call| make_list(call))),
    (|routine| matches!(routine, Routine::Append(_)), thunk!(|call| append(call))),
    (|routine| matches!(routine, Routine::Print), thunk!(|call| host::print(call))),
    (|routine| matches!(routine, Routine::Import(_)), thunk!(|call| host::import(call))),
    (|routine| matches!(routine, Routine::ChangeState(_)), thunk!(|call| change_state(call))),
    (|routine| matches!(routine, Routine::Survey), thunk!(|call| survey(call))),
];

/// Every operator's thunk, in the order of [`index_of`].
///
/// # Panics
/// If a function does not have its routine's signature.
pub(crate) fn thunks() -> impl Iterator<Item = Thunk> {
    let fixed = FIXED.iter().map(|(routine, implementation)| {
        let signature = routine.signature(&Module::default(), None);
        signature
            .and_then(|(operands, result)| implementation.thunk(operands.into_iter(), result))
            .unwrap_or_else(|| panic!("{routine:?} does not match its function"))
    });
    fixed.chain(VARYING.iter().map(|&(_, thunk)| thunk))
}

pub(super) fn index_of(routine: &Routine) -> usize {
    let fixed = FIXED.iter().map(|(own, _)| own == routine);
    let varying = VARYING.iter().map(|(matches, _)| matches(routine));
    fixed.chain(varying).position(|found| found).expect("the verifier refuses any other routine")
}

#[inline(always)]
fn concat_text(call: &mut Call, head: TextOperand, tail: TextOperand) -> Interruptible<Made<Text>> {
    let length = call.text(head).len() + call.text(tail).len();
    call.fit_literals()?;
    call.allowance().allow_text(length).map_err(|too_large| call.refuse(too_large))?;
    if !head.is_same_variable(tail)
        && let Some((text, old)) = call.reuse(head)
    {
        return Ok(call.grown_text(text, old, tail).appended());
    }
    let joined = Str::join(&[call.text(head).piece(), call.text(tail).piece()]);
    Ok(call.new_text(joined).appended())
}

#[inline(always)]
fn concat_lists(call: &mut Call, head: ListOperand, tail: ListOperand) -> Made<List> {
    if !head.is_same_variable(tail)
        && let Some((list, old)) = call.reuse(head)
    {
        let (mut list, tail) = (list.grow(), call.list(tail));
        list.extend(tail);
        return call.grown_list(list, old, tail.len()).appended();
    }
    let (head_length, tail_length) = (call.list(head).len(), call.list(tail).len());
    let prepending = Edit { head: 0..0, middle: 0..head_length, tail: 0..tail_length };
    if head_length < tail_length
        && call.could_copy([head, tail])
        && let Some((list, old)) = call.reuse(tail)
    {
        return call.edited_list(list, old, prepending, Some(head)).appended();
    }
    call.edited_copy(tail, prepending, Some(head)).appended()
}

/// # Safety
/// The record is that of an `append`, and none of it has been read.
#[inline(always)]
unsafe fn append(call: &mut Call) -> Interruptible {
    // SAFETY: the record has a count, a list and that many items, and its result is a list.
    unsafe {
        let (count, head) = (call.next_immediate() as usize, call.next_list());
        let joined = if let Some((list, old)) = call.reuse(head) {
            let mut list = list.grow();
            (0..count).for_each(|_| list.push(call.next_item()));
            call.grown_list(list, old, count)
        } else {
            let mut items = ItemBuffer::with_capacity(call.list(head).len() + count);
            items.extend_from_slice(call.list(head));
            (0..count).for_each(|_| items.push(call.next_item()));
            call.new_list(items)
        };
        joined.appended().deliver(call)
    }
}

/// # Safety
/// The record is that of a `make_list`, and none of it has been read.
#[inline(always)]
unsafe fn make_list(call: &mut Call) -> Interruptible {
    // SAFETY: the record has a count and that many items, and its result is a list.
    unsafe {
        let count = call.next_immediate() as usize;
        let mut items = ItemBuffer::with_capacity(count);
        (0..count).for_each(|_| items.push(call.next_item()));
        call.new_list(items).deliver(call)
    }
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

fn check_memory(call: &mut Call) -> Interruptible {
    let stack = call.frames_charge();
    call.meter().test_settled(stack).map_err(|(collision, cause)| {
        call.interrupt(Interrupt::Fault(FaultKind::Collision(collision).into(), cause))
    })
}

/// # Safety
/// The record is that of a `change_state`, and none of it has been read.
unsafe fn change_state(call: &mut Call) -> Interruptible {
    // SAFETY: the record has the state's number, and nothing else.
    let state = StateId(unsafe { call.next_immediate() });
    call.set_next_state(state);
    Ok(())
}

fn spend(allowance: &Allowance, fuel: i32) {
    allowance.spend_fuel(fuel.try_into().unwrap_or(0));
}

fn spend_on_text(allowance: &Allowance, text: &Str, rate: f32) {
    spend(allowance, (text.piece().utf16_units as f32 * rate) as i32);
}

fn spend_on_list(allowance: &Allowance, items: &[Item], rate: f32) {
    spend(allowance, (items.len() as f32 * rate) as i32);
}

fn count_keys(call: &mut Call) {
    call.count_keys();
}

fn invalid_program(call: &mut Call) -> Interruptible {
    Err(call.interrupt(Interrupt::Fault(FaultKind::InvalidProgram.into(), None)))
}

fn visit(call: &mut Call) -> Interruptible {
    if call.program().has_probes() && call.host().is_watching() {
        return Err(call.interrupt(Interrupt::Probe));
    }
    call.program().count_visit(call.site());
    Ok(())
}

/// # Safety
/// The record is that of a `survey`, and none of it has been read.
unsafe fn survey(call: &mut Call) -> Interruptible {
    // SAFETY: the record has a count of 0 or 1, and that many texts or lists.
    unsafe {
        if call.next_immediate() > 0 {
            call.mark_next_as_made_here();
        }
    }
    if call.is_survey_due() { Err(call.interrupt(Interrupt::Survey)) } else { Ok(()) }
}
