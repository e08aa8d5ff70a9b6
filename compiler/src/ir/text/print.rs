//! Writes the text form.

use std::fmt::{self, Display, Formatter};

use super::names::{INTRINSICS, OPS, REGISTER_TYPES, ROUTINES, name_of};
use crate::Value;
use crate::ir::{
    BlockId, Constant, Exit, Function, FunctionId, Import, Instr, Module, Op, Operand, Place,
    Register, Routine, Site, Ty,
};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, file) in self.files.iter().enumerate() {
            writeln!(f, "source s{index} {file:?}")?;
        }
        for import in &self.imports {
            writeln!(f, "import {import}")?;
        }
        if let Some(bytes) = self.mono_shared {
            writeln!(f, "mono {bytes}")?;
        }
        if let Some(bytes) = self.measured {
            writeln!(f, "measured {bytes}")?;
        }
        if self.has_open_globals {
            writeln!(f, "open")?;
        }
        for (index, global) in self.globals.iter().enumerate() {
            let (name, ty, value) = (&global.name, global.initial.ty(), &global.initial);
            writeln!(f, "global g{index} {name}: {ty} = {}", literal(value))?;
        }
        for state in &self.states {
            let handlers = state.handlers.iter().map(|(event, id)| format!("{event:?}: {id}"));
            writeln!(f, "state {} {{ {} }}", state.name, commas(handlers))?;
        }
        for (id, function) in (0..).map(FunctionId).zip(&self.functions) {
            writeln!(f)?;
            self.print_function(f, id, function)?;
        }
        Ok(())
    }
}

impl Module {
    fn print_function(
        &self,
        f: &mut Formatter<'_>,
        id: FunctionId,
        function: &Function,
    ) -> fmt::Result {
        let typed = |index| {
            let register = Register(index as u32);
            let name = function.name_of(register).map_or(String::new(), |name| format!(" {name}"));
            format!("{register}{name}: {}", function[register])
        };
        write!(
            f,
            "function {id} {}({})",
            function.name,
            commas((0..function.parameters).map(typed))
        )?;
        if let Some(result) = function.result {
            write!(f, " -> {result}")?;
        }
        write!(f, " frame {} code {}", function.frame_bytes, function.code_bytes)?;
        if self.mono_shared.is_some() {
            write!(f, " mono {}", function.mono_bytes)?;
        }
        writeln!(f)?;
        let locals = function.parameters..function.registers.len();
        if !locals.is_empty() {
            writeln!(f, "  registers {}", commas(locals.map(typed)))?;
        }
        for (id, block) in function.numbered_blocks() {
            writeln!(f, "  {id}:")?;
            for instr in &block.instrs {
                let text = self.instr_text(instr);
                match instr.site().map(|site| self[site]) {
                    Some(Site { position, pending_bytes, .. }) => {
                        let file = if position.file == 0 {
                            String::new()
                        } else {
                            format!("s{}:", position.file)
                        };
                        writeln!(f, "    {text:<52} @{file}{position} +{pending_bytes}")?;
                    }
                    None => writeln!(f, "    {text}")?,
                }
            }
            let operands = self.operands_text(block.exit.operands());
            match block.exit {
                Exit::Jump(target) => writeln!(f, "    jump {target}")?,
                Exit::Branch { test, then, otherwise, .. } => {
                    writeln!(
                        f,
                        "    if {}{operands} then {then} else {otherwise}",
                        Op::Compare(test)
                    )?;
                }
                Exit::Guard { fuel, stack, inlined, call } => {
                    writeln!(f, "    guard fuel {fuel}, stack {stack} then {inlined} else {call}")?;
                }
                Exit::Return(_) => writeln!(f, "    return{operands}")?,
            }
        }
        Ok(())
    }

    fn instr_text(&self, instr: &Instr) -> String {
        let action = match instr {
            Instr::Enter(_) => "enter".to_owned(),
            Instr::Tick(_) => "tick".to_owned(),
            Instr::Compute { op, .. } => op.to_string(),
            Instr::Call { function, .. } => format!("call {function}"),
            Instr::Run { routine, .. } => format!("run {}", self.routine_text(routine)),
        };
        let result = instr.result().map_or(String::new(), |place| format!("{place} = "));
        format!("{result}{action}{}", self.operands_text(instr.operands()))
    }

    pub fn routine_text(&self, routine: &Routine) -> String {
        match routine {
            Routine::Library(builtin) => builtin.name.into(),
            &Routine::Import(import) => self[import].name.clone(),
            Routine::MakeList(types) => format!("make_list({})", commas(types.iter())),
            Routine::Append(types) => format!("append({})", commas(types.iter())),
            Routine::Format(ty) => format!("format({ty})"),
            Routine::Parse(ty) => format!("parse({ty})"),
            Routine::ChangeState(state) => format!("change_state({})", state.0),
            plain => name_of(ROUTINES, plain).into(),
        }
    }

    fn operands_text(&self, operands: &[Operand]) -> String {
        let text = commas(operands.iter().map(|&operand| self.operand_text(operand)));
        if text.is_empty() { text } else { format!(" {text}") }
    }

    pub fn operand_text(&self, operand: Operand) -> String {
        match operand {
            Operand::Read(place) => place.to_string(),
            Operand::Take(register) => format!("take {register}"),
            Operand::Constant(Constant::Int(number)) => number.to_string(),
            Operand::Constant(Constant::Float(number)) => format!("{number:?}"),
            Operand::Constant(Constant::Vector(vector)) => components(&vector.0),
            Operand::Constant(Constant::Rotation(rotation)) => components(&rotation.0),
            Operand::Constant(Constant::Text(id)) => format!("{:?}", self[id]),
        }
    }
}

fn literal(value: &Value) -> String {
    match value {
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        Value::String(text) => format!("{text:?}"),
        Value::Key(text) => format!("key {text:?}"),
        Value::Vector(vector) => components(&vector.0),
        Value::Rotation(rotation) => components(&rotation.0),
        Value::List(items) => format!("[{}]", commas(items.iter().map(literal))),
    }
}

fn components(numbers: &[f32]) -> String {
    format!("<{}>", commas(numbers.iter().map(|number| format!("{number:?}"))))
}

fn commas(parts: impl Iterator<Item = impl Display>) -> String {
    parts.map(|part| part.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Import {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, commas(self.parameters.iter()))?;
        self.result.map_or(Ok(()), |result| write!(f, " -> {result}"))
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Op::Intrinsic(intrinsic) => name_of(INTRINSICS, intrinsic),
            other => name_of(OPS, other),
        })
    }
}

impl Display for Ty {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(name_of(REGISTER_TYPES, self))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Place::Register(register) => register.fmt(f),
            Place::Global(global) => write!(f, "g{}", global.0),
        }
    }
}

impl Display for Register {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "r{}", self.0)
    }
}

impl Display for BlockId {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "b{}", self.0)
    }
}

impl Display for FunctionId {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "f{}", self.0)
    }
}
