//! Where a stopped script's memory is: which variables hold it, and which lines made it.
#![allow(unsafe_code)]

use std::collections::BTreeMap;

use lslvm_compiler::ir::{GlobalId, Instr, Operand, Place, Register, Routine, SiteId};
use lslvm_compiler::{Line, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use super::heap::Origin;
use crate::backend::Context;
use crate::call_stack::Frame;
use crate::fault::CallStackTrace;
use crate::slot::Slot;
use crate::{Breakdown, Profile};

/// A script's memory at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survey {
    pub totals: Breakdown,
    pub calls: CallStackTrace,
    /// Largest first. A value that several hold is counted for the first: globals, then the
    /// outermost call's locals.
    pub holders: Vec<Holder>,
    /// By the line that made them, largest first. Without one, the script was given them, or
    /// started with them, or was not compiled to survey itself.
    pub lines: Vec<(Option<Line>, u64)>,
    /// What the heap is charged beyond its holders: LSO's holes, and copies that are being made.
    pub unheld: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    /// `None` for the values in the middle of an expression.
    pub name: Option<String>,
    /// `None` for a global.
    pub function: Option<String>,
    pub bytes: u64,
    pub is_list: bool,
    /// Items or characters, over all the calls that have it.
    pub length: usize,
}

/// The work on text or lists that a collision came of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    /// `+`, a library function's name, or a few words.
    pub name: &'static str,
    /// The variable that it reads, as its first operand only, and then replaces, which under LSO takes room twice.
    pub replaces: Option<String>,
}

/// What a script that surveys itself has found so far.
#[derive(Clone, Default)]
pub struct Ledger {
    pub at_peak: Option<Survey>,
    /// The stack's highest charge, and the calls that made it.
    pub deepest: Option<(u64, CallStackTrace)>,
    /// By [`Origin`], less one.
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

    /// A survey takes as long as there are values, so past 64 KiB it waits for the peak to have
    /// grown by a share.
    pub(crate) fn is_behind(&self, peak: Breakdown, stack: u64) -> [bool; 2] {
        let passes = |new: u64, old: u64| new > old + (old >> 17) * 256;
        [
            self.at_peak.as_ref().is_none_or(|it| passes(peak.total(), it.totals.total())),
            self.deepest.as_ref().is_none_or(|it| passes(stack, it.0)),
        ]
    }
}

impl Context {
    /// Brings the ledger up to date, while the script is stopped.
    pub(crate) fn keep_ledger(&mut self) {
        let Some(mut ledger) = self.ledger.take() else { return };
        let (peak, top) = (self.heap.meter.peak(), self.top());
        let stack = top.stack + u64::from(self.program.module()[top.site].pending_bytes);
        let [is_higher, is_deeper] = ledger.is_behind(peak, stack);
        if is_higher {
            ledger.at_peak = Some(self.survey_with(peak, None, &ledger.lines));
        }
        if is_deeper {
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
            function.instrs().find(|it| it.site() == Some(site))?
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
            operands.iter().rposition(|&it| it == Operand::Read(place)) == Some(0)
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
        let mut by_name = BTreeMap::<_, (u64, usize)>::new();
        for (function, name, is_list, slot) in self.references() {
            let held = by_name.entry((function, name, is_list)).or_default();
            // SAFETY: `references` gives only valid reference slots.
            let length = unsafe {
                self.heap.visit(slot, &mut seen, |origin, bytes| {
                    let line = usize::from(origin).checked_sub(1).and_then(|it| lines.get(it));
                    *by_line.entry(line.copied()).or_default() += bytes;
                    held.0 += bytes;
                })
            };
            held.1 += length;
        }
        let holder =
            |((function, name, is_list), (bytes, length)): ((Option<&str>, Option<&str>, _), _)| {
                Holder {
                    name: name.map(str::to_owned),
                    function: function.map(str::to_owned),
                    bytes,
                    is_list,
                    length,
                }
            };
        let mut holders: Vec<_> =
            by_name.into_iter().map(holder).filter(|it| it.bytes > 0).collect();
        holders.sort_by_key(|holder| std::cmp::Reverse(holder.bytes));
        let mut lines = Vec::from_iter(by_line.into_iter().filter(|&(_, bytes)| bytes > 0));
        lines.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
        let unheld = totals.heap.saturating_sub(holders.iter().map(|holder| holder.bytes).sum());
        Survey { totals, calls: self.trace(cause), holders, lines, unheld }
    }

    /// Every valid reference slot, with its function, its name and whether it is a list's.
    fn references(&self) -> impl Iterator<Item = (Option<&str>, Option<&str>, bool, *const Slot)> {
        let (program, module) = (&*self.program, self.program.module());
        let globals = (0..)
            .map(GlobalId)
            .zip(&module.globals)
            .filter(|(_, it)| it.initial.ty().is_reference());
        let globals = globals.map(move |(id, global)| {
            let slot = self.globals().wrapping_add(program.global_slot(id)).cast_const();
            (None, Some(&*global.name), global.initial.ty() == lslvm_compiler::Type::List, slot)
        });
        let locals = self.calls.frames.iter().flat_map(
            move |frame @ &Frame { function: id, base, .. }| {
                let (function, valid) = (&module[id], frame.references(program));
                let registers = (0..).map(Register).zip(&function.registers);
                registers.filter_map(move |(register, &ty)| {
                    let slot = Some(program.layout(id).slot(register))
                        .filter(|slot| valid.contains(slot))?;
                    let is_list = ty == lslvm_compiler::ir::Ty::List;
                    Some((
                        Some(&*function.name),
                        function.name_of(register),
                        is_list,
                        &raw const self.calls.slots[base + slot],
                    ))
                })
            },
        );
        globals.chain(locals)
    }
}
