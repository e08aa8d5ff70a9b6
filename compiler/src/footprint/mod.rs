//! What a script costs in Second Life before it runs. `docs/memory.md` gives the rules and their errors.

pub(crate) mod lso;
pub mod lso_heap;
pub mod mono;

use crate::ir::Module;

/// A script's size before it runs, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// LSO's header, globals and bytecode.
    pub lso_code: u64,
    /// The heap that LSO's globals start with.
    pub lso_heap: u64,
    /// The use of a Mono script that has just started, its globals included.
    pub mono_estimate: u64,
    pub mono_basis: MonoBasis,
}

/// Where the figure for Mono comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MonoBasis {
    /// The model of Second Life's compiler. The code can grow by so much before its next step.
    Modelled { before_next_step: u64 },
    /// A fit to LSO's figures, for IR that states none of Mono's.
    #[default]
    Fitted,
    /// A reading that was taken in-world.
    Measured,
}

impl Footprint {
    pub(crate) fn of(module: &Module) -> Self {
        let values = || module.globals.iter().map(|global| &global.initial);
        let (mono_estimate, mono_basis) = match (module.measured, module.mono_shared) {
            (Some(reading), _) => (reading.into(), MonoBasis::Measured),
            (None, Some(shared)) => {
                let procedures = module.functions.iter().map(|function| function.mono_bytes);
                let assembly = shared + procedures.sum::<u64>();
                let size = mono::Size { assembly, data: mono::data_bytes(values()) };
                (size.used(), MonoBasis::Modelled { before_next_step: size.before_next_step() })
            }
            (None, None) => (mono::fit::of_module(module), MonoBasis::Fitted),
        };
        Self {
            lso_code: lso::code_bytes(module),
            lso_heap: lso_heap::BLOCK_HEADER + values().map(lso_heap::of_value).sum::<u64>(),
            mono_estimate,
            mono_basis,
        }
    }

    /// The least and the most that Second Life may count for a `total` that includes the estimate.
    pub fn mono_range(self, total: u64) -> [u64; 2] {
        self.mono_basis.range(self.mono_estimate, total)
    }
}

impl MonoBasis {
    /// The least and the most that Second Life may count for a `total` that includes a figure for
    /// the script's `start`.
    pub fn range(self, start: u64, total: u64) -> [u64; 2] {
        let range = match self {
            MonoBasis::Modelled { .. } => mono::range(start),
            MonoBasis::Fitted => mono::fit::range(start),
            MonoBasis::Measured => [start; 2],
        };
        range.map(|bound| bound + total.saturating_sub(start))
    }
}
