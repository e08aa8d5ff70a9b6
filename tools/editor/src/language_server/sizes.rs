//! Each function's bytes, and a script's share of its budget.

use std::collections::HashMap;

use lslvm_compiler::ir::{Function, Module};
use lslvm_compiler::outline::{Kind, Symbol};
use lslvm_scene::wording::grouped;
use lslvm_vm::Profile;

use super::text::Text;

/// They are kept by name, so that they stay in place while the script is edited and does not compile.
pub struct Sizes {
    /// By the name of its state, or an empty one, and its own.
    procedures: HashMap<(String, String), u64>,
    whole: String,
}

impl Sizes {
    pub fn of(module: &Module, profile: Profile, limit: u32) -> Self {
        let entry = |state: &str, function: &Function| {
            let bytes =
                if profile == Profile::Lso { function.code_bytes } else { function.mono_bytes };
            ((state.to_owned(), function.name.clone()), bytes)
        };
        let mut procedures =
            HashMap::from_iter(module.own_functions().map(|(_, function)| entry("", function)));
        for state in &module.states {
            procedures.extend(
                state.handlers.iter().map(|&(_, handler)| entry(&state.name, &module[handler])),
            );
        }
        let bytes = profile.starting_size(module.footprint);
        let (about, share) = (
            if profile == Profile::Mono { "about " } else { "" },
            100.0 * bytes as f64 / f64::from(limit.max(1)),
        );
        let whole = format!(
            "the script starts with {about}{} of {} bytes under {profile} ({share:.0}%)",
            grouped(bytes),
            grouped(limit)
        );
        Self { procedures, whole }
    }

    /// What to show beside a function, a handler or the `default` state.
    pub fn label(&self, text: &Text, symbol: &Symbol) -> Option<String> {
        let name = text.slice(symbol.name);
        match symbol.kind {
            Kind::State if name == "default" => Some(self.whole.clone()),
            Kind::Function | Kind::Handler => {
                let state = symbol
                    .parent
                    .map_or("", |state| text.slice(text.outline().symbols[state].name));
                self.procedures
                    .get(&(state.into(), name.into()))
                    .map(|&bytes| format!("{} bytes", grouped(bytes)))
            }
            _ => None,
        }
    }

    pub fn labels<'a>(&'a self, text: &'a Text) -> impl Iterator<Item = (&'a Symbol, String)> {
        text.outline().symbols.iter().filter_map(|symbol| Some((symbol, self.label(text, symbol)?)))
    }
}
