//! The lines that reach into a script.

use lslvm_compiler::builtins::Event;
use lslvm_compiler::ir::Ty;
use lslvm_compiler::{Type, Value};
use lslvm_vm::Unsettable;
use lslvm_world::{Key, ScriptId, written};

use super::checks::unknown;
use super::comparison::Wanted;
use super::{Player, Stop, World};
use crate::Problem;
use crate::language::step::{Call, Literal, Script, Scripts};
use crate::wording::signature;

impl Player<'_> {
    /// Asks for a call. If something is expected of it, waits for its result.
    pub(super) fn call(&mut self, call: &Call) -> Result<(), Stop> {
        let Call { script, function, arguments, expected } = call;
        let id = self.world.script(script)?;
        let module = self.world.region().instance(id).program().module();
        let Some(found) = module.function_named(function).map(|id| &module[id]) else {
            let names = module.own_functions().map(|(_, function)| &*function.name);
            let note = "the preprocessor, where it runs, drops the functions that nothing calls";
            return Err(unknown("the script has no function", function, names).note(note).into());
        };
        let (parameters, has_result) = (found.parameter_types().to_vec(), found.result.is_some());
        let types = Vec::from_iter(parameters.iter().map(|ty| ty.in_lsl()));
        let given = self.world.values_of(&Literal::all_suited_to(arguments, &types))?;
        let arguments = converted(function, given, &parameters)?;
        if expected.is_some() && !has_result {
            return Err(Problem::new(format_args!("`{function}` returns nothing")).into());
        }
        // No two lines that wait for a result start at one moment, and no other call needs a tag.
        let tag = expected.as_ref().map_or(0, |_| self.world.now().seconds().to_bits() + 1);
        self.world.region_mut().call_function(id, function, arguments, tag)?;

        let Some((comparison, time)) = expected else { return Ok(()) };
        let wanted = Wanted::of(comparison, self.world)?;
        self.world.watcher.await_result(tag);
        let is_over =
            |world: &World| !world.script(script).is_ok_and(|id| world.region().has_call(id, tag));
        let has_ended = self.wait_until((*time).into(), is_over)? || is_over(self.world);
        let problem = match (self.world.watcher.take_result(), has_ended) {
            (Some(result), _) => match wanted.compare(&result) {
                Ok(()) => return Ok(()),
                Err(problem) => problem,
            },
            (None, true) => Problem::new(format_args!(
                "`{function}` did not return, since its script faulted, was reset or has gone"
            )),
            (None, false) => {
                let time = humantime::format_duration(*time);
                Problem::new(format_args!("`{function}` did not return within {time}"))
                    .help(Some("`within` gives it longer".into()))
            }
        };
        Err(self.unmet(problem, "fault"))
    }

    /// Reports one global, or else the state and every global.
    pub(super) fn show(&mut self, script: &Script, global: Option<&str>) -> Result<(), Stop> {
        self.settle()?;
        let id = self.world.script(script)?;
        let instance = self.world.region().instance(id);
        let module = instance.program().module();
        let mut names = Vec::from_iter(module.globals.iter().map(|global| &*global.name));
        let mut shown = Vec::new();
        match global {
            Some(name) if names.contains(&name) => names = vec![name],
            Some(name) => {
                return Err(unknown("the script has no global", name, names.into_iter()).into());
            }
            None => shown.push(("state".into(), module[instance.state()].name.clone())),
        }
        shown.extend(
            names
                .into_iter()
                .filter_map(|name| Some((name.into(), written(&instance.global(name)?)))),
        );
        for (name, value) in shown {
            self.world.region_mut().show(id, name, value);
        }
        Ok(self.publish().map(drop)?)
    }
}

impl World {
    /// The name of each of an object's scripts, and that of the state which it is in.
    pub fn states_of(&self, object: &str) -> Vec<(&str, &str)> {
        let scripts =
            self.object(object).into_iter().flat_map(|root| self.region().instances(root));
        scripts.map(|(name, it)| (name, &*it.program().module()[it.state()].name)).collect()
    }

    pub(super) fn script(&self, Script { object, name }: &Script) -> Result<ScriptId, Problem> {
        self.script_in(object, name)
    }

    pub(super) fn set_global(
        &mut self,
        script: &Script,
        name: &str,
        value: &Literal,
    ) -> Result<(), Stop> {
        let id = self.script(script)?;
        let ty = self.region().instance(id).global(name).map(|old| old.ty());
        let value = self.value_of(&value.suited_to(ty))?;
        let (given, linker) = (value.ty(), self.project.pipeline.linker(self.backend()));
        let Err(cause) = self.regions.focused_mut().set_global(id, name, value, linker) else {
            return Ok(());
        };
        let globals = &self.region().instance(id).program().module().globals;
        Err(Stop::Unmet(match cause {
            Unsettable::Unknown => unknown(
                "the script has no global",
                name,
                globals.iter().map(|global| &*global.name),
            ),
            Unsettable::WrongType(ty) => {
                Problem::new(format_args!("`{name}` holds {ty}, not {given}"))
            }
            Unsettable::Folded => {
                Problem::new(format_args!("cannot set `{name}` just now: {cause}"))
                    .help(Some("set it while the script is in no handler".into()))
            }
            Unsettable::TooLarge { .. } => {
                Problem::new(format_args!("cannot set `{name}`: {cause}"))
            }
        }))
    }

    pub(super) fn raise(
        &mut self,
        scripts: &Scripts,
        event: Event,
        arguments: &[Literal],
        cause: Option<&str>,
    ) -> Result<(), Stop> {
        let given = self.values_of(arguments)?.into_iter().zip(event.parameters);
        let arguments = Vec::from_iter(given.filter_map(|(value, &ty)| value.convert(ty)));
        let cause = cause.map(|name| self.key_of(name)).transpose()?.map(|key| Key::parse(&key));
        for id in self.scripts_of(scripts)? {
            if let Some(name) = &scripts.name {
                self.require_handler(id, name, event)?;
            }
            self.region_mut().raise(id, event, arguments.clone(), cause)?;
        }
        Ok(())
    }

    /// A script that is named must be able to take the event, or the line would do nothing.
    fn require_handler(&self, id: ScriptId, name: &str, event: Event) -> Result<(), Problem> {
        self.region().require_running(id).map_err(Problem::new)?;
        let instance = self.region().instance(id);
        let state = &instance.program().module()[instance.state()];
        if state.handler(event).is_some() {
            return Ok(());
        }
        let start = format!("in the state `{}`, the script `{name}` has no handler", state.name);
        Err(unknown(&start, event.name, state.handlers.iter().map(|(handled, _)| handled.name)))
    }

    pub(super) fn reset(&mut self, scripts: &Scripts) -> Result<(), Stop> {
        self.scripts_of(scripts)?.into_iter().for_each(|id| self.region_mut().reset_script(id));
        Ok(())
    }

    /// The object must be in the region, where its scripts can run.
    fn scripts_of(&self, Scripts { object, name }: &Scripts) -> Result<Vec<ScriptId>, Stop> {
        let root = self.region().linked_prim(self.object(object)?, None)?;
        Ok(match name {
            Some(name) => vec![self.script_in(object, name)?],
            None => self.region().scripts(root).map(|(_, id)| id).collect(),
        })
    }

    fn script_in(&self, object: &str, name: &str) -> Result<ScriptId, Problem> {
        let prim = self.object(object).map_err(Problem::new)?;
        let scripts = || self.region().scripts(prim);
        let found = scripts().find(|(known, _)| *known == name).map(|(_, id)| id);
        found.ok_or_else(|| {
            unknown(&format!("{object} has no script"), name, scripts().map(|it| it.0))
        })
    }
}

/// The arguments as the function takes them.
fn converted(function: &str, given: Vec<Value>, parameters: &[Ty]) -> Result<Vec<Value>, Problem> {
    let wanted = Vec::from_iter(parameters.iter().map(|ty| ty.in_lsl()));
    let types = Vec::<Type>::from_iter(given.iter().map(Value::ty));
    let arguments =
        Vec::from_iter(given.into_iter().zip(&wanted).filter_map(|(it, &ty)| it.convert(ty)));
    let suits = types.len() == wanted.len()
        && arguments.iter().map(|argument| Ty::from(argument.ty())).eq(parameters.iter().copied());
    let (wanted, given) = (signature(&wanted), signature(&types));
    suits
        .then_some(arguments)
        .ok_or(Problem::new(format!("`{function}` takes {wanted}, not {given}")))
}
