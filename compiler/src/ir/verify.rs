//! Checks everything that the back ends take on trust.

use std::ops::Deref;

use super::StackPrices;
use super::{
    BlockId, Constant, Exit, Function, FunctionId, Instr, Liveness, Module, Op, Operand, Place,
    Routine, Site, SiteId, Ty,
};
use crate::footprint::mono::EMPTY_ASSEMBLY;
use crate::{Footprint, Position, Type, Value};

/// The most registers in one function. It bounds a frame on the native stack.
pub const MAX_REGISTERS: usize = 20_000;

/// The most globals in a module.
pub const MAX_GLOBALS: usize = 100_000;

/// The most sites, literals or functions in a module: bytecode gives each 24 bits.
const MAX_ENTRIES: usize = 1 << 24;

/// The most that a frame, or the operands above it, may be charged. Bytecode keeps their sum in
/// 32 bits.
pub(super) const MAX_STACK_BYTES: u32 = 1 << 28;

/// A module that has passed [`Module::verify`].
#[derive(Clone, Debug)]
pub struct Verified(Module);

impl Verified {
    /// Verifies the optimiser's output, which may hold guards and divisions without a site.
    pub(super) fn checked(module: Module) -> Result<Self, VerifyError> {
        module.check(true).map(|()| Self(module))
    }

    /// The same, except that only a debug build verifies it.
    pub(super) fn trusted(module: Module) -> Self {
        debug_assert_eq!(module.check(true).err().map(|error| error.to_string()), None);
        Self(module)
    }

    /// The module as it runs under these prices, if it is not optimised.
    pub fn priced(&self, prices: StackPrices) -> Self {
        Self(self.priced_by(prices))
    }

    /// The module with a reading from Second Life in place of its estimate for Mono.
    pub fn measured(mut self, bytes: u32) -> Self {
        self.0.measured = Some(bytes);
        self.0.footprint = Footprint::of(&self.0);
        self
    }

    /// The module with globals that may be set from outside.
    pub fn with_open_globals(mut self) -> Self {
        self.0.has_open_globals = true;
        self
    }

    /// The module without what tells of its source: files, positions and the names of locals.
    pub fn stripped(mut self) -> Self {
        self.0.files.clear();
        self.0.sites.iter_mut().for_each(|site| site.position = Position::UNKNOWN);
        self.0.functions.iter_mut().for_each(|function| function.local_names.clear());
        self
    }

    /// The module with instructions that take the time that Second Life would.
    pub fn paced(mut self) -> Result<Self, VerifyError> {
        self.0.add_prices();
        self.0.verify()
    }

    /// The module with instructions that survey its memory. A script cannot tell that they are there.
    pub fn surveyed(mut self) -> Result<Self, VerifyError> {
        self.0.add_surveys();
        self.0.verify()
    }
}

impl Deref for Verified {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.0
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{problem}")]
pub struct VerifyError {
    pub function: Option<FunctionId>,
    /// The instruction's block, and its number there. The exit follows the last instruction.
    pub step: Option<Step>,
    pub problem: &'static str,
}

type Step = (BlockId, usize);

type Verdict<T = ()> = Result<T, &'static str>;

fn require(condition: bool, problem: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(problem) }
}

impl Module {
    pub fn verify(mut self) -> Result<Verified, VerifyError> {
        self.check(false)?;
        self.renumber();
        self.verify_charges()?;
        self.footprint = Footprint::of(&self);
        Ok(Verified(self))
    }

    fn check(&self, is_optimised: bool) -> Result<(), VerifyError> {
        self.verify_tables().map_err(|problem| VerifyError {
            function: None,
            step: None,
            problem,
        })?;
        let mut used_sites = vec![false; self.sites.len()];
        for (id, function) in (0..).map(FunctionId).zip(&self.functions) {
            let used_sites = &mut used_sites;
            let mut verifier =
                Verifier { module: self, id, function, used_sites, is_optimised, step: None };
            verifier.function().map_err(|problem| VerifyError {
                function: Some(id),
                step: verifier.step,
                problem,
            })?;
        }
        Ok(())
    }

    /// A file states its own charges, and must not get memory for less than it takes.
    fn verify_charges(&self) -> Result<(), VerifyError> {
        let mut is_called = vec![false; self.functions.len()];
        for callee in self.functions.iter().flat_map(Function::instrs).filter_map(Instr::callee) {
            is_called[callee.index()] = true;
        }
        for (id, function) in (0..).map(FunctionId).zip(&self.functions) {
            let least_frame = function.least_frame_bytes(is_called[id.index()]);
            require(function.frame_bytes >= least_frame, "`frame` is less than its registers take")
                .and(require(function.frame_bytes <= MAX_STACK_BYTES, "`frame` is too large"))
                .and(require(
                    function.code_bytes >= function.least_code_bytes(),
                    "`code` is less than its instructions take",
                ))
                .and(require(
                    function.mono_bytes >= function.least_code_bytes(),
                    "`mono` is less than its instructions take",
                ))
                .map_err(|problem| VerifyError { function: Some(id), step: None, problem })?;
        }
        let code: u64 = self.functions.iter().map(|function| function.code_bytes).sum();
        let literals: usize = self.literals.iter().map(String::len).sum();
        let shared = self.mono_shared.unwrap_or(EMPTY_ASSEMBLY);
        let mono = shared + self.functions.iter().map(|function| function.mono_bytes).sum::<u64>();
        require(code >= literals as u64, "the functions' `code` is less than their texts take")
            .and(require(shared >= EMPTY_ASSEMBLY, "`mono` is less than an empty script takes"))
            // Three bytes of UTF-8 can be one unit of two.
            .and(require(3 * mono >= 2 * literals as u64, "`mono` is less than the texts take"))
            .map_err(|problem| VerifyError { function: None, step: None, problem })
    }

    fn verify_tables(&self) -> Verdict {
        let sizes = [self.sites.len(), self.literals.len(), self.functions.len()];
        require(sizes.iter().all(|&size| size < MAX_ENTRIES), "a table is too long")?;
        require(self.globals.len() <= MAX_GLOBALS, "too many globals")?;
        require(!self.states.is_empty(), "there is no default state")?;
        for global in &self.globals {
            if let Value::List(items) = &global.initial {
                require(items.iter().all(|item| item.ty() != Type::List), "a list holds a list")?;
            }
        }
        for function in &self.functions {
            require(
                function.parameters <= function.registers.len(),
                "a parameter has no register",
            )?;
        }
        for state in &self.states {
            let is_first = |&(event, handler)| state.handler(event) == Some(handler);
            require(state.handlers.iter().all(is_first), "a state handles an event twice")?;
        }
        for (event, handler) in self.states.iter().flat_map(|state| &state.handlers) {
            let handler = self.functions.get(handler.index()).ok_or("a handler does not exist")?;
            let wanted = event.parameters.iter().map(|&ty| Ty::from(ty));
            let fits = wanted.eq(handler.parameter_types().iter().copied());
            require(fits && handler.result.is_none(), "a handler does not match its event")?;
        }
        Ok(())
    }
}

struct Verifier<'a> {
    module: &'a Module,
    id: FunctionId,
    function: &'a Function,
    used_sites: &'a mut [bool],
    is_optimised: bool,
    /// What is being checked.
    step: Option<Step>,
}

impl Verifier<'_> {
    fn function(&mut self) -> Verdict {
        let function = self.function;
        require(function.registers.len() <= MAX_REGISTERS, "too many registers")?;
        require(!function.blocks.is_empty(), "there is no entry block")?;
        function.numbered_blocks().try_for_each(|(id, _)| self.block(id))?;
        self.step = None;
        let all_set = Liveness::of(function).unset_at_entry(function).is_empty();
        require(all_set, "a register may be read before it is written")
    }

    fn block(&mut self, id: BlockId) -> Verdict {
        let block = &self.function[id];
        self.step = Some((id, 0));
        let enters = matches!(block.instrs.first(), Some(Instr::Enter(_)));
        require(enters == (id.0 == 0), "`enter` must start the entry block, and no other")?;
        for (index, instr) in block.instrs.iter().enumerate() {
            let is_checkpoint = matches!(instr, Instr::Enter(_) | Instr::Tick(_));
            require(!is_checkpoint || index == 0, "`enter` and `tick` must start their block")?;
            self.instr(instr)?;
            self.step = Some((id, index + 1));
        }
        for next in block.exit.successors() {
            let target = self.function.blocks.get(next.index()).ok_or("no such block")?;
            let ticks = matches!(target.instrs.first(), Some(Instr::Tick(_)));
            require(next > id || ticks, "a backward edge must reach a `tick`")?;
        }
        let types = self.operand_types(block.exit.operands())?;
        match block.exit {
            Exit::Jump(_) => Ok(()),
            Exit::Guard { .. } => require(self.is_optimised, "only the optimiser writes a guard"),
            Exit::Branch { .. } => require(
                types == [Ty::Int; 2] || types.iter().all(|ty| ty.is_float()),
                "a branch compares two integers or two floats",
            ),
            Exit::Return(value) => {
                self.handed_over(value.as_slice(), &types, self.function.result.as_slice())
            }
        }
    }

    fn instr(&mut self, instr: &Instr) -> Verdict {
        if let Some(site) = instr.site() {
            self.claim(site)?;
        }
        let types = self.operand_types(instr.operands())?;
        let destination = instr.result().map(|place| self.place_type(place)).transpose()?;
        let produced = match instr {
            Instr::Enter(_) | Instr::Tick(_) => None,
            &Instr::Compute { op, site, ref operands, .. } => {
                let is_proven_safe = self.is_optimised
                    && site.is_none()
                    && matches!(operands[..], [_, Operand::Constant(Constant::Int(k))] if !matches!(k, 0 | -1));
                require(
                    is_proven_safe || op.can_fault() == site.is_some(),
                    "exactly the faulting ops have a site",
                )?;
                return self.computed(op, &types, destination);
            }
            Instr::Call { function, operands, .. } => {
                let callee =
                    self.module.functions.get(function.index()).ok_or("no such function")?;
                self.handed_over(operands, &types, callee.parameter_types())?;
                callee.result
            }
            Instr::Run { routine, .. } => {
                if let Routine::ChangeState(state) = routine {
                    require(state.index() < self.module.states.len(), "no such state")?;
                }
                let signature = routine.signature(self.module, types.first().copied());
                let (parameters, result) = signature.ok_or("no such routine")?;
                require(parameters == types, "the operands do not suit the routine")?;
                result
            }
        };
        require(destination.is_none() || destination == produced, "the result has the wrong type")
    }

    fn computed(&self, op: Op, operands: &[Ty], destination: Option<Ty>) -> Verdict {
        let produced = op.result_type(operands).ok_or("the operands do not suit the operation")?;
        let fits =
            destination.is_some_and(|ty| ty == produced || ty.is_float() && produced.is_float());
        require(fits, "the result has the wrong type")
    }

    /// Arguments and results have the exact type, and give their references away.
    fn handed_over(&self, operands: &[Operand], types: &[Ty], wanted: &[Ty]) -> Verdict {
        require(types == wanted, "an argument or a returned value has the wrong type")?;
        let given = |(operand, ty): (&Operand, &Ty)| {
            !ty.is_reference() || matches!(operand, Operand::Take(_))
        };
        require(operands.iter().zip(types).all(given), "text and lists must be passed by `take`")
    }

    fn claim(&mut self, site: SiteId) -> Verdict {
        let &Site { function: owner, position, pending_bytes } =
            self.module.sites.get(site.index()).ok_or("no such site")?;
        require(pending_bytes <= MAX_STACK_BYTES, "the bytes after `+` are too many")?;
        require(
            position.file == 0 || (position.file as usize) < self.module.files.len(),
            "no such source",
        )?;
        let reused = std::mem::replace(&mut self.used_sites[site.index()], true);
        require(owner == self.id && !reused, "a site belongs to one instruction")
    }

    fn operand_types(&self, operands: &[Operand]) -> Verdict<Vec<Ty>> {
        let mut taken: Vec<_> =
            operands
                .iter()
                .filter_map(|operand| {
                    if let Operand::Take(register) = operand { Some(*register) } else { None }
                })
                .collect();
        taken.sort_unstable();
        require(taken.windows(2).all(|pair| pair[0] != pair[1]), "a register is taken twice")?;
        let type_of = |&operand| match operand {
            Operand::Read(Place::Register(register)) if taken.binary_search(&register).is_ok() => {
                Err("a register is both taken and read")
            }
            Operand::Read(place) => self.place_type(place),
            Operand::Take(register) => {
                let ty = self.place_type(Place::Register(register))?;
                require(ty.is_reference(), "only text and lists can be taken").map(|()| ty)
            }
            Operand::Constant(Constant::Text(id)) if id.index() >= self.module.literals.len() => {
                Err("no such literal")
            }
            Operand::Constant(constant) => Ok(constant.ty()),
        };
        operands.iter().map(type_of).collect()
    }

    fn place_type(&self, place: Place) -> Verdict<Ty> {
        let exists = match place {
            Place::Register(register) => register.index() < self.function.registers.len(),
            Place::Global(global) => global.index() < self.module.globals.len(),
        };
        require(exists, "no such register or global")?;
        Ok(self.module.place_type(self.function, place))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Register;
    use super::*;
    use crate::{Source, compile};

    /// The verifier's complaint after `damage` to the handler of a small, valid script.
    fn complaint(damage: impl FnOnce(&mut Function)) -> &'static str {
        let text = "f(string s) {} default { touch(integer n) { while (n) f((string)(--n)); } }";
        let mut module = compile(&Source::new(text)).module.unwrap().0;
        damage(&mut module.functions[1]);
        module.verify().unwrap_err().problem
    }

    fn call(function: &mut Function) -> (&mut Vec<Operand>, &mut SiteId) {
        let mut instrs = function.blocks.iter_mut().flat_map(|block| &mut block.instrs);
        let found = instrs.find_map(|instr| match instr {
            Instr::Call { operands, site, .. } => Some((operands, site)),
            _ => None,
        });
        found.unwrap()
    }

    #[test]
    fn refuses_a_loop_that_costs_no_fuel() {
        let without_ticks = |function: &mut Function| {
            for block in &mut function.blocks {
                block.instrs.retain(|instr| !matches!(instr, Instr::Tick(_)));
            }
        };
        assert_eq!(complaint(without_ticks), "a backward edge must reach a `tick`");
    }

    #[test]
    fn refuses_bad_operands() {
        let pass = |operand| complaint(|function| call(function).0[0] = operand);
        assert_eq!(pass(Operand::int(1)), "an argument or a returned value has the wrong type");
        assert_eq!(pass(Operand::Take(Register(0))), "only text and lists can be taken");
        assert_eq!(pass(Operand::Take(Register(99))), "no such register or global");
        let lend = |function: &mut Function| {
            let operand = &mut call(function).0[0];
            *operand = Operand::Read(Place::Register(operand.register().unwrap()));
        };
        assert_eq!(complaint(lend), "text and lists must be passed by `take`");
    }

    #[test]
    fn refuses_a_shared_site() {
        let complaint = complaint(|function| *call(function).1 = SiteId(0));
        assert_eq!(complaint, "a site belongs to one instruction");
    }

    #[test]
    fn refuses_a_register_that_was_never_written() {
        let complaint = complaint(|function| {
            function.registers.push(Ty::Int);
            let unset = Register(function.registers.len() as u32 - 1);
            let Exit::Branch { operands, .. } = &mut function.blocks[0].exit else { panic!() };
            operands[0] = Operand::Read(Place::Register(unset));
        });
        assert_eq!(complaint, "a register may be read before it is written");
    }
}
