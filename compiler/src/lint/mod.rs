//! Warnings: their names, and the passes that look for them in a script that compiles.

mod expressions;
mod lso;
mod unreachable;
mod unused;

pub(crate) use unused::Unused;

pub(crate) use lso::compare_with_lso;
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::Value;
use crate::check::{Analysis, Binding};
use crate::diagnostic::Diagnostics;
use crate::syntax::ast::{ExprId, ExprKind, Script};

/// Users switch these off by name, so none may be renamed. `docs/language.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Lint {
    UnusedVariable,
    UnusedFunction,
    UnreachableCode,
    AssignmentAsCondition,
    ListComparison,
    MixedLogic,
    Deprecated,
    MissingPermission,
    LsoDifference,
    DuplicateLabel,
    IntegerTimesFloat,
    Encoding,
    PastedCharacter,
    NeedsPreprocessor,
    MacroRedefined,
    WarningDirective,
    VariadicComma,
    NamedVariadic,
    OperatorMacro,
    Trigraph,
    StaleSource,
}

/// A set of warnings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lints(u32);

impl Lint {
    pub const NAMES: &[&str] = Self::VARIANTS;
}

impl Lints {
    pub fn contains(self, lint: Lint) -> bool {
        self.0 >> lint as u32 & 1 != 0
    }
}

impl FromIterator<Lint> for Lints {
    fn from_iter<T: IntoIterator<Item = Lint>>(lints: T) -> Self {
        Self(lints.into_iter().fold(0, |all, lint| all | 1 << lint as u32))
    }
}

/// Warns of what is allowed, and is probably not meant.
pub(crate) fn advise(script: &Script<'_>, analysis: &Analysis, diagnostics: &mut Diagnostics) {
    expressions::find(script, analysis, diagnostics);
    unreachable::find(script, diagnostics);
    unused::find(script, analysis, diagnostics);
}

fn constant(script: &Script<'_>, analysis: &Analysis, id: ExprId) -> Option<Value> {
    let id = script.unbracketed(id);
    match (&script[id].kind, analysis[id].binding) {
        (ExprKind::Literal(value), _) => Some(value.clone()),
        (_, Binding::Constant(constant)) => Some(analysis.value_of(constant)),
        _ => None,
    }
}
