//! The functions that give a list with one part changed. They work in place on a list that nothing
//! else can see, and are charged as if they had made a copy.

use super::span::{self, Span};
use crate::routine::{Call, ListOperand, Made, bindings};
use crate::value::{Edit, List};

/// The items from `start` to `end`, both included; an inverted range keeps the two ends.
#[inline(always)]
fn list_to_list(call: &mut Call, list: ListOperand, start: i32, end: i32) -> Made<List> {
    let length = call.list(list).len();
    apply(call, keeping(Span::new(start, end, length), length, 0), list, None)
}

/// The items that `llList2List` would leave out.
#[inline(always)]
fn delete_sub_list(call: &mut Call, list: ListOperand, start: i32, end: i32) -> Made<List> {
    let edit = replacing(call.list(list).len(), 0, start, end);
    apply(call, edit, list, None)
}

/// The list with `insertion` before the item at `index`, or at the nearer end if there is none.
#[inline(always)]
fn list_insert_list(
    call: &mut Call,
    list: ListOperand,
    insertion: ListOperand,
    index: i32,
) -> Made<List> {
    let (length, middle) = (call.list(list).len(), 0..call.list(insertion).len());
    let boundary = span::boundary(span::from_start(index, length), length);
    apply(call, Edit { head: 0..boundary, middle, tail: boundary..length }, list, Some(insertion))
}

/// The list with `replacement` in place of the items from `start` to `end`. With an inverted range
/// it follows what is left; with a `start` before the list it is dropped.
#[inline(always)]
fn list_replace_list(
    call: &mut Call,
    list: ListOperand,
    replacement: ListOperand,
    start: i32,
    end: i32,
) -> Made<List> {
    let edit = replacing(call.list(list).len(), call.list(replacement).len(), start, end);
    apply(call, edit, list, Some(replacement))
}

/// The edit that puts `added` items in place of those from `start` to `end`.
#[inline(always)]
fn replacing(length: usize, added: usize, start: i32, end: i32) -> Edit {
    let added = if span::from_start(start, length) < 0 { 0 } else { added };
    keeping(Span::new(start, end, length).complement(), length, added)
}

/// The edit that keeps `span`, with `added` items between its two ends or after its middle.
#[inline(always)]
fn keeping(span: Span, length: usize, added: usize) -> Edit {
    let middle = 0..added;
    match span.inverted {
        true => Edit { head: 0..span.middle.start, middle, tail: span.middle.end..length },
        false => Edit { head: span.middle, middle, tail: length..length },
    }
}

/// `second` is the list that the edit takes its middle from.
#[inline(always)]
fn apply(
    call: &mut Call,
    edit: Edit,
    list: ListOperand,
    second: Option<ListOperand>,
) -> Made<List> {
    // Copying a small part is quicker than letting go of the rest.
    if 2 * edit.length() > call.list(list).len()
        && !second.is_some_and(|second| second.is_same_variable(list))
        && let Some((list, old)) = call.reuse(list)
    {
        return call.edited_list(list, old, edit, second);
    }
    call.edited_copy(list, edit, second)
}

bindings! {
    llList2List => list_to_list,
    llDeleteSubList => delete_sub_list,
    llListInsertList => list_insert_list,
    llListReplaceList => list_replace_list,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::testing::list;

    #[test]
    fn odd_ranges_are_replaced_as_on_the_grid() {
        let letters = list("a b c d e f");
        let replace = |start, end| replacing(6, 1, start, end).parts(&letters, &list("x")).concat();
        assert_eq!(replace(-99, -98), letters);
        assert_eq!(replace(4, 1), list("c d x"));
    }
}
