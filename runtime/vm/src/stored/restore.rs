//! Makes an instance of a snapshot. Every value is charged afresh, and every slot gets a value of
//! its own type or none, so the instance is sound at each step and a refusal simply drops it.
#![allow(unsafe_code)]

use std::sync::Arc;

use lslvm_compiler::builtins::constants::*;
use lslvm_compiler::ir::{FunctionId, GlobalId, Register, SiteId, Ty};
use lslvm_compiler::{Rotation, Vector};

use super::snapshot::{Content, List, Snapshot};
use super::{Unloadable, require};
use crate::backend::Context;
use crate::memory::{Heap, Held};
use crate::slot::{Scalar, Slot};
use crate::{Instance, Item, Program, Str};

/// Far more than any script can use, and far from overflowing.
const MAX_FUEL: u64 = 1 << 62;

/// Puts a snapshot's values into slots, sharing those that were shared.
struct Restorer<'a> {
    snapshot: &'a Snapshot<'a>,
    texts: Vec<Str>,
    /// For each list that has been made, a copy of the first slot that it was put in. The copy
    /// owns no hold.
    lists: Vec<Option<Slot>>,
}

impl Instance {
    /// `saved` is from [`Instance::save`], and `program` from the same module and profile.
    pub fn restore(program: Arc<Program>, saved: &[u8]) -> Result<Self, Unloadable> {
        let snapshot = postcard::from_bytes(saved);
        Self::of_snapshot(
            program,
            &snapshot.map_err(|_| Unloadable::damaged("a script's state cannot be read"))?,
        )
    }

    fn of_snapshot(program: Arc<Program>, snapshot: &Snapshot<'_>) -> Result<Self, Unloadable> {
        let (module, limit) = (program.module(), snapshot.history.granted_limit);
        let states = [snapshot.state].into_iter().chain(snapshot.next_state);
        require(
            states.into_iter().all(|state| state.index() < module.states.len()),
            "a script is in no state of its own",
        )?;
        require(
            snapshot.fuel_paid.max(snapshot.fuel_owed) < MAX_FUEL,
            "a script has used impossibly much fuel",
        )?;
        require(
            snapshot.globals.len() == module.globals.len(),
            "a script's globals do not match its code",
        )?;
        require(!snapshot.faulted || snapshot.frames.is_empty(), "a script runs on after a fault")?;

        let mut instance = Self::new(program.clone(), limit, 0).map_err(Unloadable::damaged)?;
        instance.release_everything();
        (instance.state, instance.faulted, instance.fuel_paid) =
            (snapshot.state, snapshot.faulted, snapshot.fuel_paid);
        let context = &mut instance.context;
        (context.next_state, context.fuel) = (snapshot.next_state, -(snapshot.fuel_owed as i64));
        context.random = snapshot.random.clone();

        let texts = snapshot.texts().ok_or_else(|| Unloadable::damaged("its texts are broken"))?;
        let mut restorer = Restorer { snapshot, texts, lists: vec![None; snapshot.lists.len()] };
        for ((id, global), &content) in
            (0..).map(GlobalId).zip(&module.globals).zip(&snapshot.globals)
        {
            let slot = context.globals().wrapping_add(program.global_slot(id));
            // SAFETY: these are the global's own slots, of its type, and it has just been emptied.
            unsafe { restorer.put(&mut context.heap, slot, global.initial.ty().into(), content) }?;
        }
        let mut callee = None;
        for (depth, (site, contents)) in snapshot.frames.iter().enumerate() {
            require(depth == 0 || callee.is_some(), "a frame has no caller")?;
            callee = restorer.push_frame(context, callee, *site, contents)?;
            require(
                callee.is_none() || context.top().stack <= limit.into(),
                "a script's stack is past its limit",
            )?;
        }
        require(callee.is_none(), "a call has no frame")?;
        restorer.finish(context)?;
        context.count_keys();
        context
            .heap
            .meter
            .resume(&snapshot.history, module.sites.len())
            .map_err(Unloadable::damaged)?;
        Ok(instance)
    }
}

/// The copy has no ledger.
impl Clone for Instance {
    fn clone(&self) -> Self {
        Self::of_snapshot(self.program().clone(), &self.snapshot())
            .expect("its own snapshot is sound")
    }
}

impl Restorer<'_> {
    /// Adds a frame that waits at `site`. `called` is the function that the frame below has called,
    /// and the result is the function that this one has called.
    fn push_frame(
        &mut self,
        context: &mut Context,
        called: Option<FunctionId>,
        site: SiteId,
        contents: &[(Register, Content)],
    ) -> Result<Option<FunctionId>, Unloadable> {
        let Context { program, calls, heap, .. } = context;
        let suspension = program
            .suspension(site)
            .ok_or_else(|| Unloadable::damaged("a script waits where none can"))?;
        let id = program.module()[site].function;
        let (function, layout) = (&program.module()[id], program.layout(id));
        require(called.is_none_or(|called| called == id), "a frame is of the wrong function")?;
        let base = calls.push(program, site).base;
        for &(register, content) in contents {
            require(
                register.index() < program.original()[id].registers.len(),
                "a frame has a register too many",
            )?;
            // The file may be from another optimiser, which kept registers that this one drops.
            if suspension.registers.binary_search(&register).is_ok() {
                let slot = calls.slots[base + layout.slot(register)..].as_mut_ptr();
                // SAFETY: these are the register's own slots, and a new call stack's are empty.
                unsafe { self.put(heap, slot, function[register], content) }?;
            }
        }
        Ok(suspension.callee)
    }

    /// # Safety
    /// `slot` starts the writable slots of a value of type `ty`, and they are valid as that.
    unsafe fn put(
        &mut self,
        heap: &mut Heap,
        slot: *mut Slot,
        ty: Ty,
        content: Content,
    ) -> Result<(), Unloadable> {
        // SAFETY: each arm writes a value of type `ty`, and a reference only into an empty slot.
        // So a list that has been put somewhere is still there, and its slot's copy is valid.
        unsafe {
            let is_empty = ty.is_reference() && Held::peek(slot).is_none();
            match (ty, content) {
                (Ty::Int, Content::Int(number)) => number.write(slot),
                (Ty::Float, Content::Float(number)) => (number as f32).write(slot),
                (Ty::Double, Content::Float(number)) => number.write(slot),
                (Ty::Vector, Content::Vector(vector)) => vector.write(slot),
                (Ty::Rotation, Content::Rotation(rotation)) => rotation.write(slot),
                (_, Content::Empty) if is_empty => {}
                (Ty::Text, Content::Text(number)) if is_empty => {
                    slot.write(heap.add_holder(self.text(number)?).into_slot())
                }
                (Ty::List, Content::List(number)) if is_empty => {
                    match self.lists.get(number as usize) {
                        Some(Some(first)) => heap.replace(slot, Held::peek(first).map(Held::share)),
                        Some(None) => slot.write(self.make_list(heap, number as usize)?),
                        None => return Err(Unloadable::damaged("a list is missing")),
                    }
                }
                _ => return Err(Unloadable::damaged("a value is not of its variable's type")),
            }
        }
        Ok(())
    }

    fn make_list(&mut self, heap: &mut Heap, number: usize) -> Result<Slot, Unloadable> {
        let saved @ List { appended, .. } = &self.snapshot.lists[number];
        let items =
            saved.items(&self.texts).ok_or_else(|| Unloadable::damaged("a list is broken"))?;
        let list = heap.hold_list(items);
        list.header().appended.set(*appended);
        Ok(*self.lists[number].insert(list.into_slot()))
    }

    #[inline]
    fn text(&self, number: u32) -> Result<Str, Unloadable> {
        self.texts
            .get(number as usize)
            .cloned()
            .ok_or_else(|| Unloadable::damaged("a text is missing"))
    }

    fn finish(self, context: &mut Context) -> Result<(), Unloadable> {
        for (text, length) in self.texts.iter().zip(words(&self.snapshot.lengths)) {
            text.header().appended.set(length & 1 != 0);
        }
        for &(literal, text) in &self.snapshot.literals {
            let (text, literals) = (self.text(text)?, &context.program.module().literals);
            let wanted = literals.get(literal as usize).map_or("", String::as_str);
            require(
                literal as usize <= literals.len() && *text == *wanted,
                "a literal has changed",
            )?;
            context.literals[literal as usize] = Some(text);
        }
        Ok(())
    }
}

impl Snapshot<'_> {
    fn texts(&self) -> Option<Vec<Str>> {
        let (mut rest, is_ascii) = (&*self.text, self.text.is_ascii());
        let mut texts = Vec::with_capacity(words(&self.lengths).len());
        for length in words(&self.lengths) {
            let text;
            (text, rest) = rest.split_at_checked(length as usize >> 1)?;
            texts.push(if is_ascii { Str::from_ascii(text) } else { text.into() });
        }
        Some(texts)
    }
}

impl List<'_> {
    fn items(&self, texts: &[Str]) -> Option<Vec<Item>> {
        let (mut items, mut words) = (Vec::with_capacity(self.types.len()), words(&self.words));
        for &ty in &*self.types {
            let first = words.next()?;
            let (x, mut next) = (f32::from_bits(first), || words.next().map(f32::from_bits));
            items.push(match ty.into() {
                TYPE_INTEGER => Item::Integer(first as i32),
                TYPE_FLOAT => Item::Float(x),
                TYPE_STRING => Item::String(texts.get(first as usize)?.clone()),
                TYPE_KEY => Item::Key(texts.get(first as usize)?.clone()),
                TYPE_VECTOR => Item::Vector(Vector([x, next()?, next()?])),
                TYPE_ROTATION => Item::Rotation(Rotation([x, next()?, next()?, next()?])),
                _ => return None,
            });
        }
        Some(items)
    }
}

fn words(bytes: &[u8]) -> impl ExactSizeIterator<Item = u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)
}
