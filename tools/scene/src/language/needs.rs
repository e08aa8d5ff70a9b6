//! What a scene's lines need of the world that plays them. Each has a cost, so it is off unless asked for.

use lslvm_world::HappeningKind;

use super::Scene;
use super::step::{Action, Statement};

#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// Whether regions report handlers and library calls.
    pub traces: bool,
    /// Whether happenings are kept for lines that cannot match them as they come.
    pub history: bool,
    /// Whether scripts are compiled so that any global can be set.
    pub open_globals: bool,
}

impl Needs {
    pub const ALL: Self = Self { traces: true, history: true, open_globals: true };

    pub fn add(&mut self, scene: &Scene) {
        for step in scene.all_steps() {
            let is_pending = matches!(step.statement, Statement::Pending { .. });
            let Some(outline) = step.statement.outline() else { return *self = Self::ALL };
            self.traces |= outline.filter().is_some_and(|it| HappeningKind::is_traced(it.kind));
            match outline {
                Statement::Watch { .. } | Statement::Never(_) => self.history |= is_pending,
                Statement::Test(_) => self.history = true,
                Statement::Transcript { kinds, .. } => {
                    self.history = true;
                    self.traces |= kinds.iter().copied().any(HappeningKind::is_traced);
                }
                Statement::Action(Action::Set(..)) => self.open_globals = true,
                Statement::Whenever { action, .. } => {
                    self.open_globals |= action.starts_with("set")
                }
                _ => {}
            }
        }
    }
}
