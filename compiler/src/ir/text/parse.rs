//! Reads the text form: its declarations, and the outline of a function.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Parsed, Token};
use super::names::REGISTER_TYPES;
use crate::builtins::Event;
use crate::footprint::mono::fit;
use crate::ir::{
    Block, Function, FunctionId, Global, Import, LiteralId, Module, State, Verified, VerifyError,
};
use crate::{Diagnostic, Source, Span};

const BYTES: &str = "a number of bytes";

pub(super) struct Parser<'a> {
    pub source: &'a Source,
    pub cursor: Cursor<'a>,
    pub module: Module,
    pub literals: FxHashMap<Cow<'a, str>, LiteralId>,
    pub imports: FxHashMap<&'a str, u32>,
    /// The number of this text among the module's files, once an instruction lacks a position.
    pub own_file: Option<u32>,
    /// For each function: where it starts, and for each block where its instructions and exit do.
    outlines: Vec<(Span, Vec<Vec<Span>>)>,
}

/// Stops at the first mistake.
pub fn parse(source: &Source) -> Result<Verified, Diagnostic> {
    let mut parser = Parser {
        source,
        cursor: Cursor::new(source.text()),
        module: Module { is_from_text: true, ..Module::default() },
        literals: FxHashMap::default(),
        imports: FxHashMap::default(),
        own_file: None,
        outlines: Vec::new(),
    };
    while parser.cursor.take("\n") {}
    while parser.cursor.token != Token::End {
        parser.declaration()?;
    }
    let Parser { module, outlines, .. } = parser;
    module.verify().map_err(|VerifyError { function, step, problem }| {
        let span = function.map(|function| {
            let (start, blocks) = &outlines[function.index()];
            step.map_or(*start, |(block, step)| blocks[block.index()][step])
        });
        Diagnostic::error(span.unwrap_or_default(), problem)
    })
}

impl Parser<'_> {
    fn declaration(&mut self) -> Parsed {
        const WORDS: [&str; 8] =
            ["source", "import", "mono", "measured", "open", "global", "state", "function"];
        if !WORDS.contains(&self.cursor.text()) {
            let what =
                "`source`, `import`, `mono`, `measured`, `open`, `global`, `state` or `function`";
            return Err(self.cursor.unknown(what, WORDS.into_iter()));
        }
        match self.cursor.advance() {
            "source" => {
                self.cursor.new_id('s', self.module.files.len())?;
                self.module.files.push(self.cursor.quoted()?.into());
            }
            "import" => self.import()?,
            "mono" => self.module.mono_shared = Some(self.cursor.number::<u32>(BYTES)?.into()),
            "measured" => self.module.measured = Some(self.cursor.number(BYTES)?),
            "open" => self.module.has_open_globals = true,
            "global" => self.global()?,
            "state" => self.state()?,
            _ => return self.function(),
        }
        self.cursor.end_line()
    }

    fn import(&mut self) -> Parsed {
        let (span, name) = (self.cursor.span(), self.cursor.word("a name")?);
        if self.imports.insert(name, self.module.imports.len() as u32).is_some() {
            return Err(Diagnostic::error(span, format!("`{name}` is imported twice")));
        }
        let parameters = self.cursor.bracketed(["(", ")"], Cursor::ty)?;
        let result = self.cursor.after("->", Cursor::ty)?;
        self.module.imports.push(Import { name: name.into(), parameters, result });
        Ok(())
    }

    fn global(&mut self) -> Parsed {
        let cursor = &mut self.cursor;
        cursor.new_id('g', self.module.globals.len())?;
        let name = cursor.word("a name")?.into();
        cursor.require(":")?;
        let ty = cursor.ty()?;
        let initial = cursor.after("=", |cursor| {
            let wrong = cursor.expected(&format!("a value of type `{ty}`"));
            cursor.value()?.convert(ty).ok_or(wrong)
        })?;
        self.module.globals.push(Global { name, initial: initial.unwrap_or(ty.default_value()) });
        Ok(())
    }

    fn state(&mut self) -> Parsed {
        let name = self.cursor.word("a name")?.into();
        let handlers = self.cursor.bracketed(["{", "}"], |cursor| {
            let unknown = || cursor.unknown("an event", Event::all().map(|event| event.name));
            let event = Event::named(cursor.text()).ok_or_else(unknown)?;
            cursor.advance();
            cursor.require(":")?;
            Ok((event, FunctionId(cursor.id('f', "a function")?)))
        })?;
        self.module.states.push(State { name, handlers });
        Ok(())
    }

    fn function(&mut self) -> Parsed {
        let (start, cursor) = (self.cursor.span(), &mut self.cursor);
        cursor.new_id('f', self.module.functions.len())?;
        let mut function = Function { name: cursor.word("a name")?.into(), ..Function::default() };
        function.parameters = cursor.bracketed(["(", ")"], |it| register(it, &mut function))?.len();
        function.result = cursor.after("->", |it| it.named("a register's type", REGISTER_TYPES))?;
        let frame = cursor.after("frame", |it| it.number(BYTES))?;
        let code = cursor.after("code", |it| it.number::<u32>(BYTES))?;
        if cursor.text() == "mono" && self.module.mono_shared.is_none() {
            let message = "a function can state `mono` only after the script has a `mono` line";
            return Err(Diagnostic::error(cursor.span(), message));
        }
        let mono = cursor.after("mono", |it| it.number::<u32>(BYTES))?;
        cursor.end_line()?;
        while cursor.take("registers") {
            cursor.commas(|it| register(it, &mut function))?;
            cursor.end_line()?;
        }
        let mut outline = Vec::new();
        while function.blocks.is_empty() || self.cursor.peek_id('b').is_some() {
            self.cursor.new_id('b', function.blocks.len())?;
            self.cursor.require(":")?;
            self.cursor.end_line()?;
            function.blocks.push(self.block(outline.push_mut(Vec::new()))?);
        }
        function.frame_bytes = frame.unwrap_or_else(|| function.estimated_frame_bytes());
        function.code_bytes =
            code.map_or_else(|| self.module.estimated_code_bytes(&function), u64::from);
        function.mono_bytes = mono.map_or(fit::of_procedure(function.code_bytes), u64::from);
        self.module.functions.push(function);
        self.outlines.push((start, outline));
        Ok(())
    }

    fn block(&mut self, outline: &mut Vec<Span>) -> Parsed<Block> {
        let mut instrs = Vec::new();
        loop {
            outline.push(self.cursor.span());
            if let Some(exit) = self.exit()? {
                return self.cursor.end_line().map(|()| Block { instrs, exit });
            }
            instrs.push(self.instr()?);
            self.cursor.end_line()?;
        }
    }
}

/// `r0: int`, or with a name `r0 count: int`.
fn register(cursor: &mut Cursor<'_>, function: &mut Function) -> Parsed {
    cursor.new_id('r', function.registers.len())?;
    if cursor.token == Token::Word {
        function.local_names.resize(function.registers.len(), String::new());
        function.local_names.push(cursor.advance().into());
    }
    cursor.require(":")?;
    function.registers.push(cursor.named("a register's type", REGISTER_TYPES)?);
    Ok(())
}
