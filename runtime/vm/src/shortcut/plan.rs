//! Finds the shortcuts in a function.

use lslvm_compiler::Type;
use lslvm_compiler::ir::{
    Constant, Function, Instr, Module, Operand, Place, Primitive, Routine, Ty,
};

use super::{
    Action, Chain, Index, Joint, NewItem, Occupancy, Patch, Replacement, Shortcut, Source, Stored,
    Variable,
};
use crate::Profile;
use crate::layout::FrameLayout;

/// The most texts in a chain, and the most items in all of a replacement.
pub(super) const MAX_PARTS: usize = 12;

/// What a step would have left in its temporary.
enum Unmade {
    Text(Source),
    Chain(Chain),
    Items(Box<[NewItem]>),
    /// The list that it starts from, and what is done to that.
    Patched(Operand, Vec<Patch>),
}

struct Planner<'a> {
    layout: &'a FrameLayout,
    global_slots: &'a [u32],
    unmade: Vec<(Place, Unmade)>,
    /// The temporaries that exist, and that the steps take.
    taken: Vec<Place>,
}

/// In the order of their steps, none of which two of them share.
pub(crate) fn plan(
    module: &Module,
    function: &Function,
    layout: &FrameLayout,
    global_slots: &[u32],
    profile: Profile,
) -> Vec<Shortcut> {
    let mut planner = Planner { layout, global_slots, unmade: Vec::new(), taken: Vec::new() };
    let (occupancy, mut shortcuts) = (Occupancy::of(function), Vec::new());
    for (id, block) in function.numbered_blocks() {
        // A step can be left out only if storing its result would let go of nothing.
        let mut occupied = occupancy.at_start(id);
        let fills_empty = Vec::from_iter(block.instrs.iter().map(|instr| {
            let before = occupied.once_taken(instr.operands());
            occupied = occupied.after(instr);
            instr.result().is_some_and(|result| before.is_empty(result))
        }));
        let (first, mut end) = (shortcuts.len(), block.instrs.len());
        while end > 0 {
            let earliest = earliest_step(&block.instrs[..end], &fills_empty);
            let found = (earliest..end)
                .find_map(|start| Some((start, planner.action(&block.instrs[start..end])?)));
            let Some((start, action)) = found else {
                end -= 1;
                continue;
            };
            let steps = &block.instrs[start..end];
            let is_text =
                |operand: &Operand| operand.constant().map(Constant::ty) == Some(Ty::Text);
            let tests_meter = |step: &&Instr| {
                step.primitive().is_some_and(Primitive::makes_value)
                    || profile == Profile::Lso && step.operands().iter().any(is_text)
            };
            let testing = steps.iter().filter(tests_meter).filter_map(Instr::site);
            shortcuts.push(Shortcut {
                block: id,
                steps: start..end,
                action,
                pending_bytes: testing.map(|site| module[site].pending_bytes.into()).max(),
                sites: steps.iter().filter_map(Instr::site).collect(),
            });
            end = start;
        }
        shortcuts[first..].reverse();
    }
    shortcuts
}

/// Where the run starts that makes only temporaries for the last instruction, or for each other.
fn earliest_step(instrs: &[Instr], fills_empty: &[bool]) -> usize {
    let mut start = instrs.len() - 1;
    if instrs[start].primitive().is_none() {
        return instrs.len();
    }
    let mut wanted = Vec::from_iter(instrs[start].taken());
    while start > 0
        && instrs.len() - start < 2 * MAX_PARTS
        && fills_empty[start - 1]
        && let Some(position) = wanted.iter().position(|&it| instrs[start - 1].result() == Some(it))
    {
        start -= 1;
        wanted.swap_remove(position);
        wanted.extend(instrs[start].taken());
    }
    start
}

impl Planner<'_> {
    fn action(&mut self, steps: &[Instr]) -> Option<Action> {
        let (last, makers) = steps.split_last()?;
        // A shortcut reads every operand at its start, and lets go of the taken ones at its end.
        let changed =
            steps.iter().flat_map(Instr::taken).chain(makers.iter().flat_map(Instr::result));
        let is_read = |place| steps.iter().any(|it| it.operands().contains(&Operand::Read(place)));
        if changed.into_iter().any(is_read) {
            return None;
        }
        self.unmade.clear();
        self.taken.clear();
        for maker in makers {
            let unmade = self.unmade_by(maker)?;
            self.unmade.push((maker.result()?, unmade));
        }
        let action = self.last_step(last)?;
        self.unmade.is_empty().then_some(action)
    }

    fn last_step(&mut self, instr: &Instr) -> Option<Action> {
        let result = self.variable(instr.result()?);
        Some(match (instr.primitive()?, instr.operands()) {
            (Primitive::ListLength, &[list @ Operand::Take(_)]) => {
                self.items(list)?.is_empty().then_some(Action::EmptyLength(result))?
            }
            (cut @ (Primitive::Remove | Primitive::Keep), &[list, start, end])
                if list == Operand::Read(result.place) =>
            {
                let action = if cut == Primitive::Keep { Action::Keep } else { Action::Remove };
                action([self.index(start)?, self.index(end)?], result)
            }
            (Primitive::ListLength, &[list]) => Action::ListLength(self.lent(list)?, result),
            (Primitive::TextLength, &[text]) => Action::TextLength(self.lent(text)?, result),
            (Primitive::Item(ty), &[list, index]) if !ty.is_text() => {
                Action::Item(ty, self.lent(list)?, self.index(index)?, result)
            }
            (Primitive::Find, &[list, pattern]) => {
                let &[item] = &*self.items(pattern)? else { return None };
                Action::Find(self.lent(list)?, item.into(), result)
            }
            (Primitive::Append, [list, items @ ..]) if *list == Operand::Read(result.place) => {
                let items = self.new_items(instr, items)?;
                items
                    .iter()
                    .all(|item| !item.ty().is_text())
                    .then_some(Action::Append(items, result))?
            }
            (Primitive::Ord, &[Operand::Read(text), index]) => {
                Action::Ord(self.variable(text), self.index(index)?, result)
            }
            (Primitive::Ord, &[text, Operand::Constant(Constant::Int(0))]) => {
                Action::FirstCode(self.source(text)?.into(), result)
            }
            (Primitive::ParseInteger, &[text]) => {
                Action::ParseInteger(self.source(text)?.into(), result)
            }
            (Primitive::Equal, &[a, b]) => {
                Action::Equal([self.source(a)?, self.source(b)?].into(), result)
            }
            (Primitive::IndexOf, &[text, pattern]) => {
                Action::IndexOf([self.source(text)?, self.source(pattern)?].into(), result)
            }
            (Primitive::Assign, &[Operand::Read(from)]) => {
                Action::Share(self.variable(from), result)
            }
            _ => match self.unmade_by(instr)? {
                Unmade::Text(source) => Action::Store(source.into(), result),
                Unmade::Chain(chain) => Action::Join(chain.into(), result),
                Unmade::Patched(list, patches) => {
                    let twin = match list {
                        Operand::Read(place) if place == result.place => None,
                        Operand::Take(twin) if Place::Register(twin) != result.place => {
                            Some(self.variable(Place::Register(twin)))
                        }
                        _ => return None,
                    };
                    Action::Replace(Replacement { twin, patches }.into(), result)
                }
                Unmade::Items(_) => return None,
            },
        })
    }

    fn unmade_by(&mut self, instr: &Instr) -> Option<Unmade> {
        Some(match (instr.primitive()?, instr.operands()) {
            (Primitive::Slice, &[text, start, end]) if !matches!(text, Operand::Take(_)) => {
                let (text, start, end) = (self.stored(text)?, self.index(start)?, self.index(end)?);
                Unmade::Text(match start == end {
                    true => Source::Character(text, start),
                    false => Source::Slice(text, start, end),
                })
            }
            (Primitive::Item(Type::String | Type::Key), &[list, index]) => {
                Unmade::Text(Source::Item(self.lent(list)?, self.index(index)?))
            }
            (Primitive::FormatInteger, &[number]) => {
                Unmade::Text(Source::Digits(self.index(number)?))
            }
            (Primitive::Char, &[code]) => Unmade::Text(Source::Char(self.index(code)?)),
            (Primitive::MakeList, items) => Unmade::Items(self.new_items(instr, items)?),
            (Primitive::Concat, &[head, tail]) => {
                let (mut chain, Chain { parts, joints }) = (self.chain(head)?, self.chain(tail)?);
                let shift = chain.parts.len();
                chain.parts.extend(parts);
                chain.joints.extend(joints.iter().map(|it| Joint {
                    first: it.first + shift,
                    middle: it.middle + shift,
                    end: it.end + shift,
                }));
                chain.joints.push(Joint { first: 0, middle: shift, end: chain.parts.len() });
                (chain.parts.len() <= MAX_PARTS).then_some(Unmade::Chain(chain))?
            }
            (Primitive::Replace, &[list, items, start, end]) => {
                let (items, start, end) =
                    (self.items(items)?, self.index(start)?, self.index(end)?);
                let (list, mut patches) = match self.claim(list) {
                    Some(Unmade::Patched(list, patches)) => (list, patches),
                    Some(_) => return None,
                    None => (list, Vec::new()),
                };
                // The room that it needs is worked out for one list of items at a time.
                let is_alone = !items.is_empty() && self.unmade.is_empty();
                patches.push(Patch { items, start, end });
                let count: usize = patches.iter().map(|patch| patch.items.len()).sum();
                (is_alone && count <= MAX_PARTS).then_some(Unmade::Patched(list, patches))?
            }
            _ => return None,
        })
    }

    /// What an earlier step would have left in the operand, if there is such a step.
    fn claim(&mut self, operand: Operand) -> Option<Unmade> {
        let place = Place::Register(operand.register()?);
        let position = self.unmade.iter().position(|(each, _)| *each == place)?;
        Some(self.unmade.swap_remove(position).1)
    }

    fn chain(&mut self, operand: Operand) -> Option<Chain> {
        let source = match self.claim(operand) {
            Some(Unmade::Chain(chain)) => return Some(chain),
            Some(Unmade::Text(source)) => source,
            Some(_) => return None,
            None => Source::Stored(self.stored(operand)?),
        };
        Some(Chain { parts: vec![source], joints: Vec::new() })
    }

    fn source(&mut self, operand: Operand) -> Option<Source> {
        if let [source] = self.chain(operand)?.parts[..] { Some(source) } else { None }
    }

    fn items(&mut self, operand: Operand) -> Option<Box<[NewItem]>> {
        if let Unmade::Items(items) = self.claim(operand)? { Some(items) } else { None }
    }

    fn new_items(&mut self, instr: &Instr, operands: &[Operand]) -> Option<Box<[NewItem]>> {
        let Instr::Run { routine: Routine::MakeList(types) | Routine::Append(types), .. } = instr
        else {
            return None;
        };
        let item = |(&ty, &operand): (&Type, &Operand)| match operand {
            _ if ty.is_text() => Some(NewItem::Text(ty, self.source(operand)?)),
            Operand::Constant(constant) => Some(NewItem::Constant(ty, constant)),
            _ => Some(NewItem::Scalar(ty, self.lent(operand)?)),
        };
        (operands.len() <= MAX_PARTS).then(|| types.iter().zip(operands).map(item).collect())?
    }

    fn stored(&mut self, operand: Operand) -> Option<Stored> {
        match operand {
            Operand::Read(place) => Some(Stored::Variable(self.variable(place))),
            Operand::Take(register) => {
                let place = Place::Register(register);
                let is_first = !self.taken.contains(&place);
                self.taken.push(place);
                is_first.then(|| Stored::Taken(self.variable(place)))
            }
            Operand::Constant(Constant::Text(literal)) => Some(Stored::Literal(literal)),
            Operand::Constant(_) => None,
        }
    }

    fn index(&self, operand: Operand) -> Option<Index> {
        match operand {
            Operand::Constant(Constant::Int(number)) => Some(Index::Constant(number)),
            _ => self.lent(operand).map(Index::Variable),
        }
    }

    fn lent(&self, operand: Operand) -> Option<Variable> {
        if let Operand::Read(place) = operand { Some(self.variable(place)) } else { None }
    }

    fn variable(&self, place: Place) -> Variable {
        let slot = match place {
            Place::Register(register) => self.layout.slot(register) as u32,
            Place::Global(global) => self.global_slots[global.index()],
        };
        Variable { place, slot }
    }
}
