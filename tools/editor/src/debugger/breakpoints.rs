//! Breakpoints on lines and on variables, and whether a script has met one.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use lslvm_compiler::ir::{FunctionId, SiteId};
use lslvm_vm::{Halted, Program};
use lslvm_world::Moment;

use super::expressions::{Evaluator, Scope};
use super::lines::Lines;

#[derive(Clone)]
pub struct LineBreakpoint {
    pub id: usize,
    pub file: PathBuf,
    pub line: u32,
    pub condition: Option<String>,
    /// What a log point says, in place of stopping.
    pub message: Option<String>,
}

/// One variable of one script.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Variable {
    pub script: u64,
    /// A local's frame, and the function that it must be of.
    pub frame: Option<(usize, FunctionId)>,
    pub name: String,
}

pub struct DataBreakpoint {
    pub id: usize,
    pub variable: Variable,
    pub condition: Option<String>,
    /// What the variable held when it was last seen. As text, a NaN equals itself.
    last: Option<String>,
}

#[derive(Default)]
pub struct Breakpoints {
    on_lines: Vec<LineBreakpoint>,
    pub on_data: Vec<DataBreakpoint>,
    pub evaluator: Evaluator,
    /// By the program's address.
    programs: HashMap<usize, Placed>,
}

struct Placed {
    /// It keeps the address from being used again.
    _program: Arc<Program>,
    lines: Lines,
    /// The indexes of the breakpoints at each probe.
    at: HashMap<SiteId, Vec<usize>>,
}

/// What a script has met at one probe.
#[derive(Default)]
pub struct Met {
    pub lines: Vec<usize>,
    pub data: Vec<usize>,
    /// From log points, and from conditions that could not be worked out.
    pub messages: Vec<String>,
}

impl DataBreakpoint {
    pub fn new(id: usize, variable: Variable, condition: Option<String>) -> Self {
        Self { id, variable, condition, last: None }
    }

    /// Takes note of the variable, and says whether it has changed.
    fn has_changed(&mut self, script: Halted<'_>) -> bool {
        let Variable { frame, name, .. } = &self.variable;
        let function_at = |frame| script.program().module()[script.site(frame)].function;
        let value = match *frame {
            None => script.global(name),
            Some((frame, function)) if frame < script.depth() && function_at(frame) == function => {
                script.local(frame, name)
            }
            Some(_) => None,
        };
        let before = std::mem::replace(&mut self.last, value.map(|value| format!("{value:?}")));
        before.is_some() && self.last.is_some() && before != self.last
    }
}

impl Breakpoints {
    pub fn on_lines(&self) -> &[LineBreakpoint] {
        &self.on_lines
    }

    pub fn change_lines(&mut self, change: impl FnOnce(&mut Vec<LineBreakpoint>)) {
        change(&mut self.on_lines);
        self.programs.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.on_lines.is_empty() && self.on_data.is_empty()
    }

    /// Has each data breakpoint start from what its variable holds now.
    pub(super) fn look_afresh(&mut self, moment: &dyn Moment) {
        for breakpoint in &mut self.on_data {
            breakpoint.last = None;
            if let Some(script) = moment.script(breakpoint.variable.script) {
                breakpoint.has_changed(script);
            }
        }
    }

    pub(super) fn ends_step(&mut self, script: Halted<'_>, site: SiteId) -> bool {
        self.placed_in(script.program()).lines.ends_step(site)
    }

    pub(super) fn meet(&mut self, number: u64, script: Halted<'_>, site: SiteId) -> Met {
        let here = self.placed_in(script.program()).at.get(&site).cloned().unwrap_or_default();
        let (mut met, scope, evaluator) =
            (Met::default(), Scope::innermost(script), &mut self.evaluator);
        for LineBreakpoint { id, condition, message, .. } in
            here.into_iter().map(|index| &self.on_lines[index])
        {
            match message {
                _ if !met.passes(evaluator, scope, condition) => {}
                Some(message) => met.messages.push(evaluator.fill_in(scope, message)),
                None => met.lines.push(*id),
            }
        }
        for breakpoint in self.on_data.iter_mut().filter(|it| it.variable.script == number) {
            let scope = Scope { frame: breakpoint.variable.frame.map(|(frame, _)| frame), ..scope };
            if breakpoint.has_changed(script) && met.passes(evaluator, scope, &breakpoint.condition)
            {
                met.data.push(breakpoint.id);
            }
        }
        met
    }

    fn placed_in(&mut self, program: &Arc<Program>) -> &Placed {
        self.programs.entry(Arc::as_ptr(program).addr()).or_insert_with(|| {
            let (lines, mut at) = (Lines::of(program.module()), HashMap::<_, Vec<_>>::new());
            for (index, LineBreakpoint { file, line, .. }) in self.on_lines.iter().enumerate() {
                let probes =
                    lines.find(program.module(), file, *line).map_or(&[][..], |(_, probes)| probes);
                probes.iter().for_each(|&site| at.entry(site).or_default().push(index));
            }
            Placed { _program: program.clone(), lines, at }
        })
    }
}

impl Met {
    /// A condition that cannot be worked out passes, so that its mistake is seen.
    fn passes(
        &mut self,
        evaluator: &mut Evaluator,
        scope: Scope<'_>,
        condition: &Option<String>,
    ) -> bool {
        let Some(condition) = condition.as_deref().filter(|text| !text.trim().is_empty()) else {
            return true;
        };
        evaluator.holds(scope, condition).unwrap_or_else(|mistake| {
            self.messages.push(format!("the condition `{condition}` has a mistake: {mistake}"));
            true
        })
    }
}
