//! Moves what makes a temporary text or list down to where it is used, past the arithmetic between
//! them. A back end can then take them as one step, and need not make the temporary at all.
//!
//! Whatever allocates or can fault keeps its order, so the meter sees what it saw before.

use crate::ir::{Function, Instr, MAX_REGISTERS, Op, Operand, Place, Primitive, Register, Ty};

/// How far back a temporary's maker is looked for.
const REACH: usize = 48;

/// The most registers that a function gains. Nobody is charged for them, and a recursion has them
/// at every level.
const MAX_NEW_REGISTERS: usize = 6;

/// Returns whether anything has moved.
pub(super) fn temporaries(function: &mut Function) -> bool {
    let Function { blocks, registers, .. } = function;
    let (first_new, mut changed) = (registers.len(), false);
    for block in blocks {
        let mut done = Vec::with_capacity(block.instrs.len());
        for instr in std::mem::take(&mut block.instrs) {
            if let Some(start) = window(&done, &instr)
                && let Some(sorted) = sorted(&done[start..], registers, first_new)
            {
                done.splice(start.., sorted);
                changed = true;
            }
            done.push(instr);
        }
        block.instrs = done;
    }
    changed
}

/// Where among the `earlier` instructions a run starts that has only the makers of the `user`'s
/// temporaries and pure work. `None` if the makers all come last already.
fn window(earlier: &[Instr], user: &Instr) -> Option<usize> {
    user.primitive().filter(|&it| !matches!(it, Primitive::Assign | Primitive::Append))?;
    let (mut wanted, mut start, mut has_passed) = (Vec::from_iter(user.taken()), None, false);
    for (index, instr) in earlier.iter().enumerate().rev().take(REACH) {
        let Some(result @ Place::Register(_)) = instr.result().filter(|_| !wanted.is_empty())
        else {
            break;
        };
        if instr.is_pure() {
            has_passed = true;
        } else if wanted.contains(&result)
            && instr.primitive().is_some_and(|it| it != Primitive::Assign)
        {
            wanted.retain(|&place| place != result);
            wanted.extend(instr.taken());
            start = has_passed.then_some(index);
        } else {
            break;
        }
    }
    start
}

/// The window with its pure work first. A scalar which that work would overwrite before its maker
/// has read it is copied to a register from `first_new` on. `None` if it cannot be done.
fn sorted(window: &[Instr], registers: &mut Vec<Ty>, first_new: usize) -> Option<Vec<Instr>> {
    let (mut pure, mut makers) = (Vec::new(), Vec::<Instr>::new());
    for (index, instr) in window.iter().enumerate() {
        if instr.is_pure() {
            let mut changed = makers.iter().flat_map(|maker| maker.taken().chain(maker.result()));
            if changed.any(|place| instr.operands().contains(&Operand::Read(place))) {
                return None;
            }
            pure.push(instr.clone());
            continue;
        }
        let mut maker = instr.clone();
        for position in 0..instr.operands().len() {
            let old = maker.operands()[position];
            let Operand::Read(place @ Place::Register(register)) = old else { continue };
            let mut later = window[index..].iter();
            if old == instr.operands()[position]
                && later.any(|it| it.is_pure() && it.result() == Some(place))
            {
                let is_free = |new| !window.iter().chain(&pure).any(|it| mentions(it, new));
                let new =
                    free_register(registers, first_new, registers[register.index()], is_free)?;
                let result = Place::Register(new);
                pure.push(Instr::Compute { op: Op::Copy, result, operands: vec![old], site: None });
                let reads = maker.operands_mut().iter_mut().filter(|operand| **operand == old);
                reads.for_each(|operand| *operand = Operand::Read(result));
            }
        }
        makers.push(maker);
    }
    pure.extend(makers);
    Some(pure)
}

fn free_register(
    registers: &mut Vec<Ty>,
    first_new: usize,
    ty: Ty,
    is_free: impl Fn(Register) -> bool,
) -> Option<Register> {
    let mut new = (first_new as u32..registers.len() as u32).map(Register);
    new.find(|&register| registers[register.index()] == ty && is_free(register)).or_else(|| {
        let has_room = registers.len() < MAX_REGISTERS.min(first_new + MAX_NEW_REGISTERS);
        has_room.then(|| {
            registers.push(ty);
            Register(registers.len() as u32 - 1)
        })
    })
}

fn mentions(instr: &Instr, register: Register) -> bool {
    instr.result() == Some(Place::Register(register))
        || instr.operands().iter().any(|operand| operand.register() == Some(register))
}
