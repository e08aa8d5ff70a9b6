//! Work within blocks: intrinsics, propagating copies, folding, and dropping what nothing reads.

use rustc_hash::FxHashMap;

use crate::ir::{
    Block, BlockId, Constant, Exit, Function, Instr, Intrinsic, Liveness, Module, Op, Operand,
    Place, Reads, Register, Routine, Ty,
};

pub(super) fn function(module: &Module, function: &mut Function) {
    let mut blocks = std::mem::take(&mut function.blocks);
    let mut copies = Copies { module, function, known: FxHashMap::default() };
    blocks.iter_mut().for_each(|block| copies.propagate(block));
    function.blocks = blocks;

    let liveness = Liveness::of(function);
    for index in 0..function.blocks.len() {
        // What is dropped may have been the only reader of something else.
        let mut length = usize::MAX;
        for _ in 0..MAX_PRUNINGS {
            let instrs = &function.blocks[index].instrs;
            if instrs.len() == std::mem::replace(&mut length, instrs.len())
                || !instrs.iter().any(|instr| matches!(instr, Instr::Compute { .. }))
            {
                break;
            }
            let reads = liveness.reads_in(function, BlockId(index as u32)).results;
            let instrs = std::mem::take(&mut function.blocks[index].instrs);
            function.blocks[index].instrs = prune(module, function, instrs, &reads);
        }
    }
}

const MAX_PRUNINGS: usize = 4;

/// The most copies that are remembered. It is small, so that forgetting a register's is quick.
const MAX_KNOWN: usize = 32;

struct Copies<'a> {
    module: &'a Module,
    function: &'a Function,
    /// What each of these registers is a copy of: a constant, or another register.
    known: FxHashMap<Register, Operand>,
}

impl Copies<'_> {
    fn propagate(&mut self, block: &mut Block) {
        self.known.clear();
        for instr in &mut block.instrs {
            self.substitute(instr.operands_mut());
            use_intrinsic(instr);
            self.fold(instr);
            let (Instr::Compute { op, operands, .. }, result) = (&*instr, instr.result()) else {
                // No register may come to be needed across a suspension.
                match instr.primitive() {
                    Some(_) => instr.result().into_iter().for_each(|place| self.forget(place)),
                    None => self.known.clear(),
                }
                continue;
            };
            let Some(written) = result.and_then(Place::register) else { continue };
            self.forget(Place::Register(written));
            let is_steady = !matches!(operands[0], Operand::Read(Place::Global(_)))
                && operands[0].register() != Some(written);
            let is_exact =
                self.module.operand_type(self.function, operands[0]) == self.function[written];
            if *op == Op::Copy && is_steady && is_exact && self.known.len() < MAX_KNOWN {
                self.known.insert(written, operands[0]);
            }
        }
        self.substitute(block.exit.operands_mut());
        if let Exit::Branch {
            test,
            operands: [Operand::Constant(a), Operand::Constant(b)],
            then,
            otherwise,
        } = block.exit
        {
            block.exit = Exit::Jump(if Op::Compare(test).fold(&[a, b]) == Some(Constant::Int(0)) {
                otherwise
            } else {
                then
            });
        }
    }

    fn forget(&mut self, written: Place) {
        let is_written = |operand: Operand| operand == Operand::Read(written);
        self.known
            .retain(|&copy, original| Some(copy) != written.register() && !is_written(*original));
    }

    fn substitute(&self, operands: &mut [Operand]) {
        for operand in operands.iter_mut().filter(|_| !self.known.is_empty()) {
            *operand =
                operand.register().and_then(|it| self.known.get(&it)).copied().unwrap_or(*operand);
        }
    }

    fn fold(&self, instr: &mut Instr) {
        let Instr::Compute { op, result, operands, site } = instr else { return };
        if operands.iter().any(|operand| operand.constant().is_none()) {
            // Dividing an integer by any other constant needs no care.
            if matches!((*op, &operands[..]), (Op::Int(_), [_, Operand::Constant(Constant::Int(k))]) if !matches!(k, 0 | -1))
            {
                *site = None;
            }
            return;
        }
        let constants: Vec<_> = operands.iter().filter_map(|operand| operand.constant()).collect();
        let folded = match (op.fold(&constants), self.module.place_type(self.function, *result)) {
            (Some(Constant::Float(number)), Ty::Float) => Constant::Float((number as f32).into()),
            (Some(folded), _) => folded,
            (None, _) => return,
        };
        (*op, *operands, *site) = (Op::Copy, vec![Operand::Constant(folded)], None);
    }
}

fn use_intrinsic(instr: &mut Instr) {
    if let Instr::Run { routine: Routine::Library(builtin), result: Some(result), operands, .. } =
        instr
        && let Some(intrinsic) = Intrinsic::of(*builtin)
    {
        *instr = Instr::Compute {
            op: Op::Intrinsic(intrinsic),
            result: *result,
            operands: std::mem::take(operands),
            site: None,
        };
    }
}

/// Drops what cannot fault and is not read, and computes straight into the place of a copy.
fn prune(
    module: &Module,
    function: &Function,
    instrs: Vec<Instr>,
    reads: &[Option<Reads>],
) -> Vec<Instr> {
    let mut kept = Vec::with_capacity(instrs.len());
    let mut is_only_for_this = false;
    for (index, instr) in instrs.into_iter().enumerate() {
        match (&instr, kept.last_mut()) {
            (Instr::Compute { result: Place::Register(_), site: None, .. }, _)
                if reads[index].is_none() =>
            {
                is_only_for_this = false;
                continue;
            }
            (
                &Instr::Compute { op: Op::Copy, result: copy, .. },
                Some(Instr::Compute { result, .. }),
            ) if is_only_for_this
                && module.place_type(function, *result) == module.place_type(function, copy) =>
            {
                *result = copy;
            }
            (
                &Instr::Compute { op: Op::Copy, result: copy @ Place::Register(_), .. },
                Some(Instr::Run { routine, result: Some(result), .. }),
            ) if is_only_for_this
                && routine.primitive().is_some()
                && module.place_type(function, *result) == module.place_type(function, copy) =>
            {
                *result = copy;
            }
            _ => kept.push(instr),
        }
        is_only_for_this = reads[index] == Some(Reads { last: index + 1, count: 1 });
    }
    kept
}
