//! Explains a Stack-Heap Collision: what did not fit, who held the rest, and what would help.

use lslvm_scene::Problem;
use lslvm_scene::wording::grouped;
use lslvm_vm::{Collision, CollisionReport, Holder, Operation, Profile, Survey};

const SHOWN_HOLDERS: usize = 3;

/// A call stack this deep is taken for recursion.
const DEEP: usize = 20;

pub fn figures(profile: Profile, Collision { needed, limit, .. }: &Collision) -> String {
    let [code, stack, heap] = [needed.code, needed.stack, needed.heap].map(grouped);
    let about = if profile == Profile::Mono { "about " } else { "" };
    let (total, limit) = (grouped(needed.total()), grouped(*limit));
    format!("{about}{total} of {limit} bytes (code {code}, stack {stack}, heap {heap})")
}

pub fn explain(mut problem: Problem, collision: &Collision, report: &CollisionReport) -> Problem {
    let CollisionReport { profile, basis, survey, operation } = report;
    problem = problem.note(match (operation, collision.allocation) {
        (Some(Operation { name, .. }), bytes @ 1..) => {
            format!("there was no room for the {} bytes that `{name}` makes here", grouped(bytes))
        }
        (None, bytes @ 1..) => format!("there was no room for a value of {} bytes", grouped(bytes)),
        (_, 0) => {
            format!("there was no room for what this call holds, at depth {}", survey.calls.depth())
        }
    });
    for holder in survey.holders.iter().take(SHOWN_HOLDERS) {
        let (bytes, length) = (grouped(holder.bytes), grouped(holder.length as u64));
        let unit = if holder.is_list { "item" } else { "character" };
        let plural = if holder.length == 1 { "" } else { "s" };
        problem = problem.note(format!(
            "{} holds {bytes} bytes, in {length} {unit}{plural}",
            holder_name(holder)
        ));
    }
    let range = profile.range(*basis, collision.needed.total(), collision.needed.code);
    let range = range.filter(super::text::is_wide);
    problem = range.map(super::text::estimate).into_iter().fold(problem, Problem::note);
    problem.help(hint(collision, report))
}

pub fn holder_name(Holder { name, function, .. }: &Holder) -> String {
    match (name, function) {
        (Some(name), None) => format!("the global `{name}`"),
        (Some(name), Some(function)) => format!("`{name}` in {function}"),
        (None, function) => format!("an expression in {}", function.as_deref().unwrap_or_default()),
    }
}

fn hint(
    Collision { needed, limit, allocation }: &Collision,
    report: &CollisionReport,
) -> Option<String> {
    let CollisionReport { profile, survey: Survey { holders, calls, .. }, operation, .. } = report;
    let (limit, usual) = (u64::from(*limit), u64::from(profile.default_limit()));
    let largest = holders.first().filter(|holder| 4 * holder.bytes > needed.heap);
    let copied = operation.as_ref().and_then(|it| Some((it.name, it.replaces.as_deref()?)));
    let copied = copied.and_then(|(operation, name)| {
        Some((operation, name, largest.filter(|it| it.name.as_deref() == Some(name))?.is_list))
    });
    Some(match (copied, largest) {
        _ if calls.depth() >= DEEP => {
            format!(
                "the calls are {} deep: check that the recursion ends, or use a loop",
                grouped(calls.depth() as u64)
            )
        }
        (Some((operation, name, is_list)), _) => {
            let freed = format!("({name} = {}) + {name}", if is_list { "[]" } else { "\"\"" });
            let idiom = if operation == "+" {
                format!("{freed} + ...")
            } else {
                format!("{operation}({freed}, ...)")
            };
            format!(
                "under LSO `{operation}` needs a second copy of `{name}`; `{name} = {idiom}` needs only one"
            )
        }
        _ if limit < usual => {
            format!(
                "the limit is below the usual {}: `llSetMemoryLimit` or `--memory-limit` has lowered it",
                grouped(usual)
            )
        }
        _ if 4 * needed.code > 3 * limit => {
            "the code leaves little room: move a part of it to another script".into()
        }
        _ if *allocation > limit => {
            "no script has room for a value this large: work on it in pieces".into()
        }
        (_, Some(Holder { name: Some(name), is_list, .. })) => {
            let cut = if *is_list { "llList2List" } else { "llGetSubString" };
            format!(
                "if `{name}` only grows, keep its end with `{name} = {cut}({name}, -100, -1)`, or move it to linkset data"
            )
        }
        _ => return None,
    })
}
