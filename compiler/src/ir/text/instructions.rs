//! Reads the lines of a block.

use super::cursor::{Cursor, Parsed, Token};
use super::names::{OPS, ROUTINES};
use super::parse::Parser;
use crate::builtins::Builtin;
use crate::ir::{
    BlockId, Constant, Exit, FunctionId, GlobalId, ImportId, Instr, LiteralId, Op, Operand, Place,
    Register, Routine, Site, SiteId, StateId,
};
use crate::{Diagnostic, Position, Span, Value};

impl Parser<'_> {
    pub fn instr(&mut self) -> Parsed<Instr> {
        let start = self.cursor.span();
        if self.cursor.take("enter") {
            return self.site(start).map(Instr::Enter);
        } else if self.cursor.take("tick") {
            return self.site(start).map(Instr::Tick);
        }
        let result = self.place();
        result.map(|_| self.cursor.require("=")).transpose()?;
        if self.cursor.take("call") {
            let function = FunctionId(self.cursor.id('f', "a function")?);
            let into_global = || Diagnostic::error(start, "a call's result goes to a register");
            let result = result.map(|it| it.register().ok_or_else(into_global)).transpose()?;
            Ok(Instr::Call {
                function,
                result,
                operands: self.operands()?,
                site: self.site(start)?,
            })
        } else if self.cursor.take("run") {
            let routine = self.routine()?;
            Ok(Instr::Run { routine, result, operands: self.operands()?, site: self.site(start)? })
        } else if let Some(result) = result {
            let (op, operands) = (self.cursor.named("an operation", OPS)?, self.operands()?);
            let site = op.can_fault().then(|| self.site(start)).transpose()?;
            Ok(Instr::Compute { op, result, operands, site })
        } else {
            let words = ["enter", "tick", "call", "run", "jump", "if", "return"].into_iter();
            let what = "an instruction, or a `jump`, `if` or `return` to end the block";
            Err(self.cursor.unknown(what, words))
        }
    }

    /// `None` if an instruction comes next.
    pub fn exit(&mut self) -> Parsed<Option<Exit>> {
        let block = |cursor: &mut Cursor<'_>| cursor.id('b', "a block").map(BlockId);
        Ok(Some(if self.cursor.take("jump") {
            Exit::Jump(block(&mut self.cursor)?)
        } else if self.cursor.take("return") {
            Exit::Return((!self.cursor.is_at_line_end()).then(|| self.operand()).transpose()?)
        } else if self.cursor.take("if") {
            let wrong = self.cursor.expected("`equal`, `not_equal`, `less` or `not_less`");
            let Ok(Op::Compare(test)) = self.cursor.named("", OPS) else { return Err(wrong) };
            let first = self.operand()?;
            self.cursor.require(",")?;
            let operands = [first, self.operand()?];
            self.cursor.require("then")?;
            let then = block(&mut self.cursor)?;
            self.cursor.require("else")?;
            Exit::Branch { test, operands, then, otherwise: block(&mut self.cursor)? }
        } else {
            return Ok(None);
        }))
    }

    /// An import hides a library function, so that the library can grow.
    fn routine(&mut self) -> Parsed<Routine> {
        let (name, cursor) = (self.cursor.text(), &mut self.cursor);
        if cursor.second() == "(" {
            return bracketed_routine(cursor);
        }
        let imported = self.imports.get(name).map(|&import| Routine::Import(ImportId(import)));
        let own = || ROUTINES.iter().find(|(known, _)| *known == name).map(|it| it.1.clone());
        let routine = imported.or_else(own).or_else(|| Builtin::named(name).map(Routine::Library));
        let known = Builtin::all().map(|it| it.name).chain(ROUTINES.iter().map(|it| it.0));
        let routine =
            routine.ok_or_else(|| cursor.unknown("a routine or a library function", known))?;
        cursor.advance();
        Ok(routine)
    }

    fn place(&mut self) -> Option<Place> {
        let register = self.cursor.peek_id('r').map(|it| Place::Register(Register(it)));
        let place = register.or(self.cursor.peek_id('g').map(|it| Place::Global(GlobalId(it))))?;
        self.cursor.advance();
        Some(place)
    }

    fn operands(&mut self) -> Parsed<Vec<Operand>> {
        let mut operands = Vec::new();
        let mut goes_on = !self.cursor.is_at_line_end() && !matches!(self.cursor.text(), "@" | "+");
        while goes_on {
            operands.push(self.operand()?);
            goes_on = self.cursor.take(",");
        }
        Ok(operands)
    }

    fn operand(&mut self) -> Parsed<Operand> {
        if let Some(place) = self.place() {
            return Ok(Operand::Read(place));
        } else if self.cursor.take("take") {
            return Ok(Operand::Take(Register(self.cursor.id('r', "a register")?)));
        }
        Ok(Operand::Constant(match (self.cursor.token, self.cursor.text()) {
            (Token::Integer, _) => Constant::Int(self.cursor.number("a 32-bit integer")?),
            (Token::Text, _) => {
                let literals = &mut self.module.literals;
                let id = self.literals.entry(self.cursor.quoted()?).or_insert_with_key(|text| {
                    literals.push(text.to_string());
                    LiteralId(literals.len() as u32 - 1)
                });
                Constant::Text(*id)
            }
            (_, "<") => match self.cursor.components()? {
                Value::Vector(vector) => Constant::Vector(vector),
                Value::Rotation(rotation) => Constant::Rotation(rotation),
                _ => unreachable!("components make a vector or a rotation"),
            },
            _ => Constant::Float(self.cursor.number("an operand")?),
        }))
    }

    /// Without an `@`, its position is that of the instruction, which starts at `start`.
    fn site(&mut self, start: Span) -> Parsed<SiteId> {
        let position = self.cursor.after("@", position)?.unwrap_or_else(|| {
            let file = *self.own_file.get_or_insert_with(|| {
                self.module.files.push(self.source.name().into());
                self.module.files.len() as u32 - 1
            });
            Position { file, ..self.source.position(start) }
        });
        let pending_bytes =
            self.cursor.after("+", |it| it.number("a number of bytes"))?.unwrap_or(0);
        let function = FunctionId(self.module.functions.len() as u32);
        self.module.sites.push(Site { function, position, pending_bytes });
        Ok(SiteId(self.module.sites.len() as u32 - 1))
    }
}

fn position(cursor: &mut Cursor<'_>) -> Parsed<Position> {
    let file = cursor.peek_id('s');
    if file.is_some() {
        cursor.advance();
        cursor.require(":")?;
    }
    let line = cursor.number("a line")?;
    cursor.require(":")?;
    Ok(Position { file: file.unwrap_or(0), line, column: cursor.number("a column")? })
}

fn bracketed_routine(cursor: &mut Cursor<'_>) -> Parsed<Routine> {
    const NAMES: [&str; 5] = ["make_list", "append", "format", "parse", "change_state"];
    if !NAMES.contains(&cursor.text()) {
        return Err(cursor.unknown("a routine that takes brackets", NAMES.into_iter()));
    }
    let routine = match cursor.advance() {
        "make_list" => return cursor.bracketed(["(", ")"], Cursor::ty).map(Routine::MakeList),
        "append" => return cursor.bracketed(["(", ")"], Cursor::ty).map(Routine::Append),
        name => match cursor.require("(").map(|()| name)? {
            "format" => Routine::Format(cursor.ty()?),
            "parse" => Routine::Parse(cursor.ty()?),
            _ => Routine::ChangeState(StateId(cursor.number("a state's number")?)),
        },
    };
    cursor.require(")").map(|()| routine)
}
