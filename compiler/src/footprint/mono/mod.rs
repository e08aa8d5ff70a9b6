//! What a Mono script uses when it starts.
//!
//! Second Life compiles LSL to CIL, and rewrites that so that a procedure can be suspended. It
//! charges for the resulting *assembly*, in steps, and for the *data* of the globals. Nothing is
//! folded or dropped, so one walk over the tree gives the assembly's size.

mod data;
mod expressions;
pub(crate) mod fit;
mod procedures;
mod tables;
mod temporaries;

pub(crate) use data::data_bytes;
use procedures::Sizer;
use tables::Tables;

use crate::check::Analysis;
use crate::syntax::ast::Script;

/// An assembly is charged in whole steps of this size.
pub const STEP: u64 = 512;

/// What every assembly has besides its script. It is fitted.
pub(crate) const EMPTY_ASSEMBLY: u64 = 2370;

/// An assembly's bytes, by what they belong to.
pub(crate) struct Assembly {
    /// For each procedure: what deleting it would save, were nothing to call it.
    pub procedures: Vec<u64>,
    /// The rest: the header, the globals, and the entries of the tables that several use.
    pub shared: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub assembly: u64,
    pub data: u64,
}

impl Assembly {
    pub fn of(script: &Script<'_>, analysis: &Analysis) -> Self {
        let mut tables = Tables::default();
        let globals = Sizer::new(script, analysis, &mut tables, None).globals();
        let functions = script.functions.iter().map(|function| (None, function));
        let handlers = script.states.iter().flat_map(|state| {
            state.handlers.iter().map(|handler| (Some(state.name.text), handler))
        });
        let size_of = |(number, (state, procedure))| {
            Sizer::new(script, analysis, &mut tables, Some(number)).procedure(procedure, state)
        };
        let procedures = functions.chain(handlers).enumerate().map(size_of).collect();
        let mut assembly = Self { procedures, shared: EMPTY_ASSEMBLY + globals };
        for (only_user, bytes) in tables.entries() {
            *only_user.map_or(&mut assembly.shared, |user| &mut assembly.procedures[user]) += bytes;
        }
        assembly
    }
}

impl Size {
    pub fn of(script: &Script<'_>, analysis: &Analysis) -> Self {
        let Assembly { procedures, shared } = Assembly::of(script, analysis);
        let assembly = shared + procedures.iter().sum::<u64>();
        Self { assembly, data: data_bytes(&analysis.globals) }
    }

    pub fn used(self) -> u64 {
        self.assembly.next_multiple_of(STEP) + self.data
    }

    pub fn before_next_step(self) -> u64 {
        self.assembly.next_multiple_of(STEP) - self.assembly
    }
}

/// The least and the most that Second Life is expected to report, for such an estimate.
pub fn range(estimate: u64) -> [u64; 2] {
    let error = (estimate * 3 / 100).max(STEP);
    [estimate.saturating_sub(error), estimate + error]
}

fn utf16_units(text: &str) -> u64 {
    (if text.is_ascii() { text.len() } else { text.encode_utf16().count() }) as u64
}
