//! The typed intermediate representation that both back ends run.
//!
//! - A function is a list of basic blocks over typed, reassignable registers.
//! - Everything that a script can observe about time and memory is explicit: fuel is charged by
//!   [`Instr::Enter`] and [`Instr::Tick`], stack by [`Function::frame_bytes`] and
//!   [`Site::pending_bytes`]. An optimiser that keeps these cannot change a script's behaviour.
//! - A text or list register always holds a reference of its own, or nothing, which reads as
//!   empty. Writing it lets go of the old value, and returning lets go of them all. So no
//!   sequence of instructions can leak or dangle, and unwinding needs no maps.
//! - A script can stop only at a [`Site`].
//!
//! [`Module::verify`] checks all of this; the back ends take only its result.

pub mod call_graph;
mod charges;
mod intrinsic;
mod liveness;
mod numbering;
mod ops;
mod optimise;
mod pace;
mod primitive;
pub(crate) mod probes;
mod stack_prices;
mod survey;
mod text;
mod verify;

use std::ops::Index;

pub(crate) use charges::LINKAGE_BYTES;
pub use intrinsic::Intrinsic;
pub use liveness::{BlockReads, Liveness, Reads};
pub use ops::{Comparison, FloatOp, IntOp, Op, Routine, float_to_int};
pub use pace::MICROSECONDS_PER_FUEL;
pub use primitive::Primitive;
pub use probes::{Probe, Probes};
pub use stack_prices::StackPrices;
pub(crate) use text::is_routine;
pub use text::parse;
pub use verify::{MAX_GLOBALS, MAX_REGISTERS, Verified, VerifyError};

use rustc_hash::FxHashSet;

use crate::builtins::Event;
use crate::{Footprint, Position, Rotation, Type, Value, Vector};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $(in $owner:ident . $field:ident : $item:ty)?;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        $(impl Index<$name> for $owner {
            type Output = $item;

            #[inline]
            fn index(&self, id: $name) -> &$item {
                &self.$field[id.index()]
            }
        })?
    )*};
}

ids! {
    FunctionId in Module.functions: Function;
    GlobalId in Module.globals: Global;
    ImportId in Module.imports: Import;
    /// State 0 is `default`.
    StateId in Module.states: State;
    LiteralId in Module.literals: String;
    SiteId in Module.sites: Site;
    /// Block 0 is the entry.
    BlockId in Function.blocks: Block;
    Register in Function.registers: Ty;
}

/// One script.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The names of the files that its positions are in.
    pub files: Vec<String>,
    pub imports: Vec<Import>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub states: Vec<State>,
    pub literals: Vec<String>,
    pub sites: Vec<Site>,
    /// The part of Mono's assembly that is no one function's. `None` if Mono's charges are not stated.
    pub mono_shared: Option<u64>,
    /// What Second Life has reported that the script uses when it starts under Mono.
    pub measured: Option<u32>,
    /// Whether a global may be set from outside, so that none counts as a constant.
    pub has_open_globals: bool,
    /// Only if it was compiled to be watched.
    pub probes: Option<Box<Probes>>,
    /// Verifying works it out from the rest.
    pub footprint: Footprint,
    /// Whether it was read from the IR's text, as all stored code is, and not lowered from LSL.
    pub is_from_text: bool,
}

/// A function of the host's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    pub name: String,
    pub parameters: Vec<Type>,
    pub result: Option<Type>,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub initial: Value,
}

#[derive(Clone, Debug)]
pub struct State {
    pub name: String,
    pub handlers: Vec<(Event, FunctionId)>,
}

/// A place where a script can fault, allocate or be suspended. One instruction owns it.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub function: FunctionId,
    pub position: Position,
    /// The operands that LSO would have on its stack here, above the function's frame.
    pub pending_bytes: u32,
}

/// A function or an event handler.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    /// The first registers are the parameters; this is how many.
    pub parameters: usize,
    pub result: Option<Ty>,
    pub registers: Vec<Ty>,
    /// The names of the first registers, which are the script's own variables. A name may be empty.
    pub local_names: Vec<String>,
    /// Its share of [`Footprint::lso_code`].
    pub code_bytes: u64,
    /// Its share of [`Footprint::mono_estimate`].
    pub mono_bytes: u64,
    /// The size of LSO's frame for the function: linkage, parameters and locals.
    pub frame_bytes: u32,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub instrs: Vec<Instr>,
    pub exit: Exit,
}

/// The type of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Int,
    /// An `f32`, as LSL stores floats. Writing a double to one rounds it.
    Float,
    /// An `f64`, as LSL computes floats. A float can stand wherever a double is wanted.
    Double,
    Vector,
    Rotation,
    /// A string or a key.
    Text,
    List,
}

#[derive(Clone, Debug)]
pub enum Instr {
    /// Starts every function: charges one unit of fuel, and checks that the frame fits.
    Enter(SiteId),
    /// Starts every block that a backward edge reaches: charges one unit of fuel.
    Tick(SiteId),
    /// Arithmetic on values that fit machine registers. It has a site if it can fault.
    Compute { op: Op, result: Place, operands: Vec<Operand>, site: Option<SiteId> },
    /// Calls one of the script's functions. Text and lists are passed by [`Operand::Take`].
    Call { function: FunctionId, result: Option<Register>, operands: Vec<Operand>, site: SiteId },
    /// Calls the runtime, for text, lists and the library.
    Run { routine: Routine, result: Option<Place>, operands: Vec<Operand>, site: SiteId },
}

/// How a block ends.
#[derive(Clone, Debug)]
pub enum Exit {
    Jump(BlockId),
    /// Compares two integers or two floats.
    Branch {
        test: Comparison,
        operands: [Operand; 2],
        then: BlockId,
        otherwise: BlockId,
    },
    /// Goes to an inlined body, and pays its `fuel`, if there is so much and `stack` more bytes set
    /// no new peak. Otherwise it goes to a block that makes the call. Only the optimiser writes it.
    Guard {
        fuel: u32,
        stack: u64,
        inlined: BlockId,
        call: BlockId,
    },
    /// Text and lists are returned by [`Operand::Take`].
    Return(Option<Operand>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Register(Register),
    Global(GlobalId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    /// The value in a register or a global, which keeps it.
    Read(Place),
    /// The text or list in a register, which is left empty.
    Take(Register),
    Constant(Constant),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Int(i32),
    /// Typed as a float if rounding would not change it, and as a double otherwise.
    Float(f64),
    Vector(Vector),
    Rotation(Rotation),
    Text(LiteralId),
}

impl Module {
    /// The name of the file with this number; empty if it is not known.
    pub fn file_name(&self, file: u32) -> &str {
        self.files.get(file as usize).map_or("", String::as_str)
    }

    /// The script's own functions, which are all but its handlers.
    pub fn own_functions(&self) -> impl Iterator<Item = (FunctionId, &Function)> {
        let handlers = self.states.iter().flat_map(|state| &state.handlers);
        let handlers: FxHashSet<_> = handlers.map(|&(_, handler)| handler).collect();
        (0..).map(FunctionId).zip(&self.functions).filter(move |(id, _)| !handlers.contains(id))
    }

    pub fn function_named(&self, name: &str) -> Option<FunctionId> {
        self.own_functions().find(|(_, function)| function.name == name).map(|(id, _)| id)
    }

    pub fn place_type(&self, function: &Function, place: Place) -> Ty {
        match place {
            Place::Register(register) => function[register],
            Place::Global(global) => self[global].initial.ty().into(),
        }
    }

    pub fn operand_type(&self, function: &Function, operand: Operand) -> Ty {
        match operand {
            Operand::Read(place) => self.place_type(function, place),
            Operand::Take(register) => function[register],
            Operand::Constant(constant) => constant.ty(),
        }
    }
}

impl State {
    pub fn handler(&self, event: Event) -> Option<FunctionId> {
        self.handlers.iter().find(|(handled, _)| *handled == event).map(|&(_, function)| function)
    }
}

impl Function {
    pub fn parameter_types(&self) -> &[Ty] {
        &self.registers[..self.parameters]
    }

    pub fn name_of(&self, register: Register) -> Option<&str> {
        self.local_names.get(register.index()).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub fn makes_calls(&self) -> bool {
        self.instrs().any(|instr| instr.callee().is_some())
    }

    pub fn instrs(&self) -> impl Iterator<Item = &Instr> {
        self.blocks.iter().flat_map(|block| &block.instrs)
    }

    pub(crate) fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        self.blocks.iter_mut().flat_map(|Block { instrs, exit }| {
            instrs.iter_mut().flat_map(Instr::operands_mut).chain(exit.operands_mut())
        })
    }

    /// For each block: how many backward edges span it.
    pub fn loop_depths(&self) -> Vec<u32> {
        let mut changes = vec![0; self.blocks.len() + 1];
        for (foot, block) in self.numbered_blocks() {
            for head in block.exit.successors().filter(|&head| head <= foot) {
                changes[head.index()] += 1;
                changes[foot.index() + 1] -= 1;
            }
        }
        let depths = changes[..self.blocks.len()].iter().scan(0_i32, |depth, change| {
            *depth += change;
            Some(depth.cast_unsigned())
        });
        depths.collect()
    }

    pub fn numbered_blocks(&self) -> impl Iterator<Item = (BlockId, &Block)> {
        (0..).map(BlockId).zip(&self.blocks)
    }
}

impl Ty {
    pub fn is_reference(self) -> bool {
        matches!(self, Ty::Text | Ty::List)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Ty::Float | Ty::Double)
    }

    /// The nearest of LSL's types. The IR does not tell a key from a string.
    pub fn in_lsl(self) -> Type {
        match self {
            Ty::Int => Type::Integer,
            Ty::Float | Ty::Double => Type::Float,
            Ty::Text => Type::String,
            Ty::Vector => Type::Vector,
            Ty::Rotation => Type::Rotation,
            Ty::List => Type::List,
        }
    }
}

impl From<Type> for Ty {
    fn from(ty: Type) -> Self {
        match ty {
            Type::Integer => Ty::Int,
            Type::Float => Ty::Float,
            Type::String | Type::Key => Ty::Text,
            Type::Vector => Ty::Vector,
            Type::Rotation => Ty::Rotation,
            Type::List => Ty::List,
        }
    }
}

impl Instr {
    pub fn operands(&self) -> &[Operand] {
        match self {
            Instr::Enter(_) | Instr::Tick(_) => &[],
            Instr::Compute { operands, .. }
            | Instr::Call { operands, .. }
            | Instr::Run { operands, .. } => operands,
        }
    }

    pub(crate) fn operands_mut(&mut self) -> &mut [Operand] {
        match self {
            Instr::Enter(_) | Instr::Tick(_) => &mut [],
            Instr::Compute { operands, .. }
            | Instr::Call { operands, .. }
            | Instr::Run { operands, .. } => operands,
        }
    }

    pub fn callee(&self) -> Option<FunctionId> {
        if let Instr::Call { function, .. } = *self { Some(function) } else { None }
    }

    pub fn result(&self) -> Option<Place> {
        match *self {
            Instr::Enter(_) | Instr::Tick(_) => None,
            Instr::Compute { result, .. } => Some(result),
            Instr::Call { result, .. } => result.map(Place::Register),
            Instr::Run { result, .. } => result,
        }
    }

    fn site_mut(&mut self) -> Option<&mut SiteId> {
        match self {
            Instr::Compute { site, .. } => site.as_mut(),
            Instr::Enter(site)
            | Instr::Tick(site)
            | Instr::Call { site, .. }
            | Instr::Run { site, .. } => Some(site),
        }
    }

    pub fn site(&self) -> Option<SiteId> {
        match *self {
            Instr::Compute { site, .. } => site,
            Instr::Enter(site)
            | Instr::Tick(site)
            | Instr::Call { site, .. }
            | Instr::Run { site, .. } => Some(site),
        }
    }
}

impl Exit {
    pub fn operands(&self) -> &[Operand] {
        match self {
            Exit::Jump(_) | Exit::Guard { .. } => &[],
            Exit::Branch { operands, .. } => operands,
            Exit::Return(value) => value.as_slice(),
        }
    }

    pub(crate) fn operands_mut(&mut self) -> &mut [Operand] {
        match self {
            Exit::Jump(_) | Exit::Guard { .. } => &mut [],
            Exit::Branch { operands, .. } => operands,
            Exit::Return(value) => value.as_mut_slice(),
        }
    }

    pub(crate) fn successors_mut(&mut self) -> impl Iterator<Item = &mut BlockId> {
        let targets = match self {
            Exit::Jump(target) => [Some(target), None],
            Exit::Branch { then: a, otherwise: b, .. }
            | Exit::Guard { inlined: a, call: b, .. } => [Some(a), Some(b)],
            Exit::Return(_) => [None, None],
        };
        targets.into_iter().flatten()
    }

    pub fn successors(&self) -> impl Iterator<Item = BlockId> + use<> {
        let targets = match *self {
            Exit::Jump(target) => [Some(target), None],
            Exit::Branch { then: a, otherwise: b, .. }
            | Exit::Guard { inlined: a, call: b, .. } => [Some(a), Some(b)],
            Exit::Return(_) => [None, None],
        };
        targets.into_iter().flatten()
    }
}

impl Place {
    pub fn register(self) -> Option<Register> {
        match self {
            Place::Register(register) => Some(register),
            Place::Global(_) => None,
        }
    }
}

impl Operand {
    pub const fn int(number: i32) -> Self {
        Operand::Constant(Constant::Int(number))
    }

    pub fn register(self) -> Option<Register> {
        match self {
            Operand::Read(place) => place.register(),
            Operand::Take(register) => Some(register),
            Operand::Constant(_) => None,
        }
    }

    pub fn constant(self) -> Option<Constant> {
        match self {
            Operand::Constant(constant) => Some(constant),
            _ => None,
        }
    }
}

impl Constant {
    pub fn ty(self) -> Ty {
        match self {
            Constant::Int(_) => Ty::Int,
            Constant::Float(number) if f64::from(number as f32) == number => Ty::Float,
            Constant::Float(_) => Ty::Double,
            Constant::Vector(_) => Ty::Vector,
            Constant::Rotation(_) => Ty::Rotation,
            Constant::Text(_) => Ty::Text,
        }
    }

    /// What a variable of a type that is no reference starts as.
    pub fn default_of(ty: Ty) -> Option<Self> {
        match ty {
            Ty::Int => Some(Constant::Int(0)),
            Ty::Float | Ty::Double => Some(Constant::Float(0.0)),
            Ty::Vector => Some(Constant::Vector(Vector::ZERO)),
            Ty::Rotation => Some(Constant::Rotation(Rotation::IDENTITY)),
            Ty::Text | Ty::List => None,
        }
    }
}
