//! Checked syntax tree to IR.
//!
//! This stage fixes LSL's order of evaluation, where floats are rounded, when references are let
//! go, and what LSO would hold on its stack at each site. Locals become the first registers.

mod assignments;
mod blocks;
mod conditions;
mod emit;
mod expressions;
mod operators;
mod probes;
mod statements;

use rustc_hash::FxHashMap;

use crate::check::{Analysis, ProcedureFacts};
use crate::diagnostic::Diagnostics;
use crate::footprint::{lso, mono};
use crate::ir::{
    self, Constant, Function, FunctionId, Global, Instr, LiteralId, Liveness, Module, Op, Operand,
    Place, Probe, Register, Ty,
};
use crate::syntax::ast::{Procedure, Script};
use crate::unit::Unit;
use crate::{Options, Type};
use blocks::{Blocks, Label};

pub fn lower(
    script: &Script<'_>,
    analysis: &Analysis,
    source: Unit<'_>,
    options: Options,
    diagnostics: &mut Diagnostics,
) -> Module {
    if let Some(excess) = script.globals.get(ir::MAX_GLOBALS) {
        diagnostics.error(excess.name.span, format!("more than {} globals", ir::MAX_GLOBALS));
    }
    let globals = script.globals.iter().zip(&analysis.globals);
    let assembly = mono::Assembly::of(script, analysis);
    let mut module = Module {
        globals: globals
            .map(|(global, value)| Global { name: global.name.text.into(), initial: value.clone() })
            .collect(),
        files: source.file_names(),
        imports: analysis.imports.clone(),
        states: states(script, analysis),
        mono_shared: Some(assembly.shared),
        probes: options.has_probes.then(Box::default),
        ..Module::default()
    };
    let mut literal_ids = FxHashMap::default();
    let procedures = script.procedures().zip(&analysis.procedures);
    for ((procedure, facts), mono_bytes) in procedures.zip(assembly.procedures) {
        let lowering = Lowering::new(
            script,
            analysis,
            source,
            &mut module,
            &mut literal_ids,
            procedure,
            facts,
        );
        let mut function = Lowering { options, ..lowering }.procedure(procedure);
        let code_bytes = lso::procedure_bytes(script, analysis, procedure, facts);
        function.code_bytes = code_bytes.max(function.least_code_bytes());
        function.mono_bytes = mono_bytes.max(function.least_code_bytes());
        function.frame_bytes = function.least_frame_bytes(facts.event.is_none());
        if function.registers.len() > ir::MAX_REGISTERS {
            let (name, limit) = (&function.name, ir::MAX_REGISTERS);
            let message = format!("`{name}` holds more than {limit} values at once");
            diagnostics.error(procedure.name.span, message);
        }
        module.functions.push(function);
    }
    module
}

fn states(script: &Script<'_>, analysis: &Analysis) -> Vec<ir::State> {
    let mut handlers = (0..)
        .zip(&analysis.procedures)
        .filter_map(|(index, facts)| Some((facts.event?, FunctionId(index))));
    let states = script.states.iter().map(|state| ir::State {
        name: state.name.text.into(),
        handlers: handlers.by_ref().take(state.handlers.len()).collect(),
    });
    states.collect()
}

/// The state of lowering one function or handler.
struct Lowering<'a, 's> {
    script: &'a Script<'s>,
    analysis: &'a Analysis,
    source: Unit<'a>,
    options: Options,
    module: &'a mut Module,
    literal_ids: &'a mut FxHashMap<String, LiteralId>,

    /// The function so far, without its blocks, which are added at the end.
    function: Function,
    result: Option<Type>,
    /// Registers from this one on are temporaries.
    first_temporary: u32,
    free_temporaries: FxHashMap<Ty, Vec<Register>>,
    blocks: Blocks,
    /// The script's own labels.
    labels: Vec<statements::JumpTarget>,
    /// What LSO would hold on its stack now, above the frame.
    pending_bytes: u32,
    /// How many instructions so far may have put something on the heap.
    allocations: u32,
    /// How many loops enclose the statement being lowered.
    loop_depth: u32,
    /// The offset at which the innermost block ends.
    scope_end: u32,
}

impl<'a, 's> Lowering<'a, 's> {
    fn new(
        script: &'a Script<'s>,
        analysis: &'a Analysis,
        source: Unit<'a>,
        module: &'a mut Module,
        literal_ids: &'a mut FxHashMap<String, LiteralId>,
        procedure: &Procedure<'s>,
        facts: &ProcedureFacts,
    ) -> Self {
        let mut blocks = Blocks::new();
        let labels =
            (0..facts.labels).map(|_| statements::JumpTarget::new(blocks.label())).collect();
        let function = Function {
            name: procedure.name.text.into(),
            parameters: procedure.parameters.len(),
            result: procedure.result.map(Ty::from),
            registers: facts.locals.iter().map(|&ty| ty.into()).collect(),
            local_names: facts
                .local_names
                .iter()
                .map(|span| source.text()[span.range()].into())
                .collect(),
            ..Function::default()
        };
        probes::add_function(module, facts, procedure.parameters.len());
        Self {
            script,
            analysis,
            source,
            options: Options::default(),
            module,
            literal_ids,
            function,
            result: procedure.result,
            first_temporary: facts.locals.len() as u32,
            free_temporaries: FxHashMap::default(),
            blocks,
            labels,
            pending_bytes: 0,
            allocations: 0,
            loop_depth: 0,
            scope_end: 0,
        }
    }

    fn procedure(mut self, procedure: &Procedure<'s>) -> Function {
        let site = self.site(procedure.name.span);
        self.blocks.push(Instr::Enter(site));
        self.visit(Probe::Entry, procedure.name.span);
        self.statement(procedure.body);
        let mut closing_brace = self.script[procedure.body].span;
        closing_brace.start = closing_brace.end - 1;
        self.probe(Probe::Statement, closing_brace);
        self.return_default(closing_brace);

        let mut function = Function { blocks: self.blocks.finish(), ..self.function };
        if !self.labels.is_empty() && function.registers.len() <= ir::MAX_REGISTERS {
            set_skipped_locals(&mut function);
        }
        function
    }

    fn label(&mut self) -> Label {
        self.blocks.label()
    }
}

/// A `jump` may pass a declaration; the variable then starts at its default.
fn set_skipped_locals(function: &mut Function) {
    let liveness = Liveness::of(function);
    let defaults = liveness.unset_at_entry(function).iter().filter_map(|&register| {
        let operands = vec![Operand::Constant(Constant::default_of(function[register])?)];
        Some(Instr::Compute {
            op: Op::Copy,
            result: Place::Register(register),
            operands,
            site: None,
        })
    });
    let defaults: Vec<_> = defaults.collect();
    function.blocks[0].instrs.splice(1..1, defaults);
}
