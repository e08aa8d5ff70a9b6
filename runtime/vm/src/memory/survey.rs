//! Where a stopped script's memory is: which variables hold it, and which lines made it.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ptr::NonNull;

use lslvm_compiler::ir::{GlobalId, Instr, Operand, Place, Register, Routine, SiteId};
use lslvm_compiler::{Line, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Held;
use crate::backend::Context;
use crate::fault::CallStackTrace;
use crate::value::{Header, Origin};
use crate::{Breakdown, Item, Profile, Str};

/// A script's memory at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survey {
    pub totals: Breakdown,
    pub calls: CallStackTrace,
    /// Largest first. A value that several hold is counted for the first: globals, then the
    /// outermost call's locals.
    pub holders: Vec<Holder>,
    /// The bytes that each line has made, largest first. Values have no line if the script was
    /// given them or started with them, or was not compiled to survey itself.
    pub lines: Vec<(Option<Line>, u64)>,
    /// What the heap is charged beyond its holders: LSO's holes, and copies that are being made.
    pub unheld: u64,
}

/// A variable that holds text or a list, and what it is charged.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Holder {
    /// `None` for the values in the middle of an expression.
    pub name: Option<String>,
    /// `None` for a global.
    pub function: Option<String>,
    pub bytes: u64,
    /// Those of its bytes that no other variable holds too.
    pub unshared_bytes: u64,
    pub is_list: bool,
    /// Items or characters, over all the calls that have it.
    pub length: usize,
    /// Mono: what a global list of texts and integers would cost as one text, with a character
    /// between its items.
    pub as_text: Option<u64>,
}

/// The work on text or lists that caused a collision.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    /// `+`, a library function's name, or a few words.
    pub name: &'static str,
    /// The variable that is both its result and its first operand, and no other operand. Under
    /// LSO such a value takes room twice; under Mono this is `None`.
    pub replaces: Option<String>,
}

/// What a script that surveys itself has found so far.
#[derive(Clone, Default)]
pub struct Ledger {
    pub at_peak: Option<Survey>,
    /// The stack's highest charge, and the calls that made it.
    pub deepest: Option<(u64, CallStackTrace)>,
    /// The line that each [`Origin`] stands for. Origin 1 is at index 0.
    lines: Vec<Line>,
    origins: FxHashMap<Line, Origin>,
}

impl Ledger {
    pub(crate) fn origin_of(&mut self, position: Position) -> Origin {
        let line = position.whole_line();
        *self.origins.entry(line).or_insert_with(|| {
            self.lines.push(line);
            Origin::try_from(self.lines.len()).unwrap_or(0)
        })
    }

    /// Whether the total has set a peak since it was last surveyed.
    pub(crate) fn lags_peak(&self, peak: Breakdown) -> bool {
        self.at_peak.as_ref().is_none_or(|old| is_worth_a_survey(peak.total(), old.totals.total()))
    }

    /// Whether the stack is deeper than when its calls were last recorded.
    pub(crate) fn lags_stack(&self, stack: u64) -> bool {
        self.deepest.as_ref().is_none_or(|&(old, _)| is_worth_a_survey(stack, old))
    }
}

/// A survey takes as long as there are values, so a large peak must first have grown by 256 bytes
/// for each whole 128 KiB of it.
fn is_worth_a_survey(new_bytes: u64, old_bytes: u64) -> bool {
    new_bytes > old_bytes + (old_bytes >> 17) * 256
}

fn price_as_text(items: &[Item]) -> Option<u64> {
    let units = |item: &Item| match item {
        &Item::Integer(number) => Some(itoa::Buffer::new().format(number).len()),
        _ => item.text().map(|text| text.piece().utf16_units as usize),
    };
    let units = items.iter().map(units).sum::<Option<usize>>()? + items.len().saturating_sub(1);
    Some(Profile::Mono.text_of(units, units))
}

/// A text or a list in a stopped script, and the variable that holds it.
struct Variable<'a> {
    /// `None` for a global.
    function: Option<&'a str>,
    /// `None` for a temporary.
    name: Option<&'a str>,
    value: &'a Held,
}

/// The texts and lists that more than one variable reaches.
fn shared_values(variables: &[Variable<'_>]) -> FxHashSet<NonNull<Header>> {
    let (mut first_holders, mut shared) = (FxHashMap::default(), FxHashSet::default());
    for (index, Variable { value, .. }) in variables.iter().enumerate() {
        let own = NonNull::from(value.header());
        // A list's texts are shared along with it, which its second holder has found already.
        if shared.contains(&own) {
            continue;
        }
        let texts = value.items().iter().filter_map(Item::text).map(Str::as_raw);
        let parts = [own].into_iter().chain(texts);
        shared.extend(parts.filter(|&part| *first_holders.entry(part).or_insert(index) != index));
    }
    shared
}

impl Context {
    /// Brings the ledger up to date, while the script is stopped.
    pub(crate) fn update_ledger(&mut self) {
        let Some(mut ledger) = self.ledger.take() else { return };
        let (peak, top) = (self.heap.meter.peak(), self.top());
        let stack = top.stack + u64::from(self.program.module()[top.site].pending_bytes);
        if ledger.lags_peak(peak) {
            ledger.at_peak = Some(self.survey_with(peak, None, &ledger.lines));
        }
        if ledger.lags_stack(stack) {
            ledger.deepest = Some((stack, self.trace(None)));
        }
        self.ledger = Some(ledger);
    }

    pub(crate) fn survey(&self, totals: Breakdown, cause: Option<SiteId>) -> Survey {
        self.survey_with(totals, cause, self.ledger.as_ref().map_or(&[], |ledger| &ledger.lines))
    }

    /// `None` if the site's instruction makes no text or list.
    pub(crate) fn operation_at(&self, site: SiteId) -> Option<Operation> {
        let module = self.program.module();
        let function = &module[module[site].function];
        let Instr::Run { routine, result, operands, .. } =
            function.instrs().find(|instr| instr.site() == Some(site))?
        else {
            return None;
        };
        let name = match routine {
            Routine::Library(builtin) => builtin.name,
            Routine::ConcatText | Routine::ConcatLists | Routine::Append(_) => "+",
            Routine::MakeList(_) => "[...]",
            Routine::Format(_) => "(string)",
            Routine::Assign => "=",
            _ => return None,
        };
        let replaced = result.filter(|&place| {
            operands.iter().rposition(|&operand| operand == Operand::Read(place)) == Some(0)
        });
        let replaces = replaced.filter(|_| self.program.profile() == Profile::Lso).and_then(
            |place| match place {
                Place::Global(global) => Some(module[global].name.clone()),
                Place::Register(register) => function.name_of(register).map(str::to_owned),
            },
        );
        Some(Operation { name, replaces })
    }

    fn survey_with(&self, totals: Breakdown, cause: Option<SiteId>, lines: &[Line]) -> Survey {
        let (mut seen, mut by_line) = (FxHashSet::default(), BTreeMap::new());
        let (variables, mut by_name) = (self.variables(), BTreeMap::new());
        let shared = shared_values(&variables);
        for Variable { function, name, value } in variables {
            let is_list = value.text().is_none();
            let holder = by_name.entry((function, name, is_list)).or_insert_with(|| Holder {
                name: name.map(str::to_owned),
                function: function.map(str::to_owned),
                is_list,
                ..Holder::default()
            });
            if is_list && function.is_none() && self.program.profile() == Profile::Mono {
                holder.as_text = price_as_text(value.items());
            }
            holder.length += self.heap.visit(value, &mut seen, |part, origin, bytes| {
                let line = usize::from(origin).checked_sub(1).and_then(|index| lines.get(index));
                *by_line.entry(line.copied()).or_default() += bytes;
                holder.bytes += bytes;
                holder.unshared_bytes += if shared.contains(&part) { 0 } else { bytes };
            });
        }
        let holders = by_name.into_values();
        let mut holders: Vec<_> = holders.filter(|holder| holder.bytes > 0).collect();
        holders.sort_by_key(|holder| std::cmp::Reverse(holder.bytes));
        let mut lines = Vec::from_iter(by_line.into_iter().filter(|&(_, bytes)| bytes > 0));
        lines.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
        let unheld = totals.heap.saturating_sub(holders.iter().map(|holder| holder.bytes).sum());
        Survey { totals, calls: self.trace(cause), holders, lines, unheld }
    }

    /// Every text and list that a slot holds: the globals, then the outermost call's locals.
    fn variables(&self) -> Vec<Variable<'_>> {
        let (program, module) = (&*self.program, self.program.module());
        let mut variables = Vec::new();
        for (id, global) in (0..).map(GlobalId).zip(&module.globals) {
            if global.initial.ty().is_reference() {
                // SAFETY: this is the global's own slot, and the script cannot run while `self`
                // is borrowed.
                let value = unsafe { Held::peek(self.globals().add(program.global_slot(id))) };
                let name = Some(&*global.name);
                variables.extend(value.map(|value| Variable { function: None, name, value }));
            }
        }
        for frame in &self.calls.frames {
            let (code, valid) = (&module[frame.function], frame.references(program));
            for register in (0..code.registers.len() as u32).map(Register) {
                let slot = program.layout(frame.function).slot(register);
                if valid.contains(&slot) {
                    // SAFETY: this is one of the frame's valid reference slots, and it is borrowed
                    // along with `self`.
                    let value = unsafe { Held::peek(&self.calls.slots[frame.base + slot]) };
                    variables.extend(value.map(|value| Variable {
                        function: Some(&code.name),
                        name: code.name_of(register),
                        value,
                    }));
                }
            }
        }
        variables
    }
}
