//! The IR as text, as `lslvm dump ir` shows it.

use std::fmt::{self, Display, Formatter};

use super::{
    BlockId, Constant, Exit, Function, FunctionId, Instr, Module, Op, Operand, Place, Register,
    Routine, Ty,
};
use crate::Value;

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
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
        let typed = |index| format!("{}: {}", Register(index as u32), function.registers[index]);
        write!(
            f,
            "function {id} {}({})",
            function.name,
            commas((0..function.parameters).map(typed))
        )?;
        if let Some(result) = function.result {
            write!(f, " -> {result}")?;
        }
        writeln!(f, " frame {}", function.frame_bytes)?;
        let locals = function.parameters..function.registers.len();
        if !locals.is_empty() {
            writeln!(f, "  registers {}", commas(locals.map(typed)))?;
        }
        for (id, block) in function.numbered_blocks() {
            writeln!(f, "  {id}:")?;
            for instr in &block.instrs {
                let text = self.instr_text(instr);
                match instr.site().map(|site| self[site]) {
                    Some(site) => {
                        writeln!(f, "    {text:<52} @{} +{}", site.position, site.pending_bytes)?;
                    }
                    None => writeln!(f, "    {text}")?,
                }
            }
            let operands = self.operands_text(block.exit.operands());
            match block.exit {
                Exit::Jump(target) => writeln!(f, "    jump {target}")?,
                Exit::Branch { test, then, otherwise, .. } => {
                    writeln!(f, "    if {}{operands} then {then} else {otherwise}", snake(test))?;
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
            Instr::Run { routine, .. } => format!("run {routine}"),
        };
        let result = instr.result().map_or(String::new(), |place| format!("{place} = "));
        format!("{result}{action}{}", self.operands_text(instr.operands()))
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

/// A variant's name in snake case.
fn snake(variant: impl fmt::Debug) -> String {
    let mut text = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_ascii_uppercase() && text.ends_with(char::is_alphabetic) {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Op::Int(op) => write!(f, "int.{}", snake(op)),
            Op::Float(op) => write!(f, "float.{}", snake(op)),
            Op::Compare(test) => f.write_str(&snake(test)),
            Op::Intrinsic(intrinsic) => f.write_str(&snake(intrinsic)),
            other => f.write_str(&snake(other)),
        }
    }
}

impl Display for Routine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Routine::Library(builtin) => f.write_str(builtin.name),
            Routine::ChangeState(state) => write!(f, "change_state({})", state.0),
            other => f.write_str(&snake(other)),
        }
    }
}

impl Display for Ty {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&snake(self))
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
