//! Expectations about the state of things.

use std::time::Duration;

use lslvm_compiler::{Value, Vector, suggest};
use lslvm_vm::{Instance, csv};
use lslvm_world::{AvatarId, Region};

use super::regions::Progress;
use super::{Player, Stop, World};
use crate::Problem;
use crate::language::step::{AvatarCondition, Condition, Filter, ScriptCondition};
use crate::wording::grouped;

/// Floats are the same if they differ by no more than this, or than seven digits can tell. So a
/// scene can write what a script would print.
const TOLERANCE: f32 = 1e-4;
const SEVEN_DIGITS: f32 = 1e-6;

/// An error says how things are instead.
type Finding = Result<(), Problem>;

type Test<'a> = Box<dyn Fn(&World) -> Finding + 'a>;

impl Player<'_> {
    pub(super) fn check(&mut self, condition: &Condition, time: Duration) -> Result<(), Stop> {
        self.settle()?;
        let test = self.world.test_of(condition)?;
        self.wait_in(Progress::Steps, time.into(), |world| test(world).is_ok())?;
        test(self.world).map_err(|problem| self.unmet(problem, ""))
    }
}

impl World {
    fn test_of<'c>(&mut self, condition: &'c Condition) -> Result<Test<'c>, Stop> {
        Ok(match condition {
            Condition::Avatar(name, condition) => {
                let avatar = self.avatar(name);
                Box::new(move |world| test_avatar(world.region(), name, avatar, condition))
            }
            Condition::Script { object, script, condition } => {
                let wanted = match condition {
                    ScriptCondition::Global(_, literal) => Some(self.value_of(literal)?),
                    _ => None,
                };
                Box::new(move |world| {
                    test_script(world.instance(object, script)?, condition, &wanted)
                })
            }
            Condition::Parameter { link, rule, face, value } => {
                let wanted = self.value_of(value)?;
                Box::new(move |world| {
                    let prim = world.prim(link).map_err(Problem::new)?;
                    let mut actual = world.region().prim_parameter(prim, *rule, *face);
                    // A value that is no list is compared with the rule's first.
                    let is_first = !matches!(wanted, Value::List(_)) && !actual.is_empty();
                    compare(
                        &wanted,
                        &if is_first { actual.swap_remove(0) } else { Value::List(actual) },
                    )
                })
            }
            Condition::Gone(name) => Box::new(move |world| {
                let is_gone =
                    world.object(name).and_then(|it| world.region().linked_prim(it, None)).is_err();
                require(is_gone, || format!("expected {name} to be gone, but it is in the region"))
            }),
        })
    }

    /// That nothing came from a script proves nothing if there has been no such script.
    pub(super) fn require_origin(&self, filter: &Filter) -> Finding {
        let Some((object, Some(script))) = &filter.from else { return Ok(()) };
        let reports = self.regions.memory_reports().filter(|it| *it.origin.object == **object);
        let scripts: Vec<_> = reports.map(|report| report.origin.script).collect();
        if scripts.iter().any(|known| **known == **script) {
            return Ok(());
        }
        Err(unknown(&format!("{object} has no script"), script, scripts.iter().map(|it| &**it)))
    }

    /// The first script of that name, in link order.
    fn instance(&self, object: &str, script: &str) -> Result<&Instance, Problem> {
        let prim = self.object(object).map_err(Problem::new)?;
        let scripts = || self.region().instances(prim);
        let found = scripts().find(|(name, _)| *name == script).map(|(_, instance)| instance);
        found.ok_or_else(|| {
            unknown(&format!("{object} has no script"), script, scripts().map(|it| it.0))
        })
    }
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Finding {
    if holds { Ok(()) } else { Err(Problem::new(otherwise())) }
}

fn unknown<'a>(start: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Problem {
    let known: Vec<_> = known.collect();
    let help = suggest(name, known.iter().copied()).unwrap_or_else(|| format!("it has {known:?}"));
    Problem::new(format_args!("{start} `{name}`")).help(Some(help))
}

fn test_avatar(
    region: &Region,
    name: &str,
    avatar: AvatarId,
    condition: &AvatarCondition,
) -> Finding {
    let not = |wanted: bool| if wanted { "" } else { "not " };
    match *condition {
        AvatarCondition::Sitting { wanted } => {
            require(region[avatar].is_sitting() == wanted, || {
                format!("expected {name} {}to be sitting", not(wanted))
            })
        }
        AvatarCondition::At(position) => {
            let [wanted, actual] = [position, region.avatar_position(avatar)]
                .map(|it| Value::Vector(Vector(it.into())));
            compare(&wanted, &actual)
        }
        AvatarCondition::Balance(wanted) => {
            let actual = region[avatar].balance();
            require(actual == i64::from(wanted), || {
                format!("expected {name} to have L${wanted}, not L${actual}")
            })
        }
    }
}

fn test_script(
    instance: &Instance,
    condition: &ScriptCondition,
    wanted: &Option<Value>,
) -> Finding {
    let (module, memory) = (instance.program().module(), instance.memory());
    let below = |limit: u64, actual: u64| {
        require(actual < limit, || {
            format!("expected below {} bytes, but it is {}", grouped(limit), grouped(actual))
        })
    };
    match condition {
        ScriptCondition::State(name) => {
            let (states, actual) =
                (module.states.iter().map(|it| &*it.name), &module[instance.state()].name);
            if states.clone().all(|state| state != name) {
                return Err(unknown("the script has no state", name, states));
            }
            require(actual == name, || format!("expected the state `{name}`, but it is `{actual}`"))
        }
        ScriptCondition::Global(name, _) => match (wanted, instance.global(name)) {
            (Some(wanted), Some(actual)) => compare(wanted, &actual),
            _ => Err(unknown(
                "the script has no global",
                name,
                module.globals.iter().map(|it| &*it.name),
            )),
        },
        &ScriptCondition::MemoryBelow(limit) => {
            below(limit, memory.code + memory.stack + memory.heap)
        }
        &ScriptCondition::PeakBelow(limit) => below(limit, memory.peak),
    }
}

fn compare(wanted: &Value, actual: &Value) -> Finding {
    require(is_same(wanted, actual), || {
        format!("expected {}, but it is {}", written(wanted), written(actual))
    })
}

/// An integer can stand for a float, and a string for a key.
fn is_same(wanted: &Value, actual: &Value) -> bool {
    let close = |a: f32, b: f32| {
        a == b || (a - b).abs() <= TOLERANCE.max(a.abs().min(b.abs()) * SEVEN_DIGITS)
    };
    let all_close = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(&a, &b)| close(a, b));
    match (wanted.clone().convert(actual.ty()), actual) {
        (Some(Value::Float(a)), &Value::Float(b)) => close(a, b),
        (Some(Value::Vector(a)), Value::Vector(b)) => all_close(&a.0, &b.0),
        // A rotation and its negative turn things alike.
        (Some(Value::Rotation(a)), Value::Rotation(b)) => {
            all_close(&a.0, &b.0) || all_close(&a.0.map(|it| -it), &b.0)
        }
        (Some(Value::List(a)), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (wanted, actual) => wanted.as_ref() == Some(actual),
    }
}

/// As a scene would write it.
fn written(value: &Value) -> String {
    match value {
        Value::String(text) | Value::Key(text) => format!("{text:?}"),
        Value::List(items) => {
            format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(", "))
        }
        other => csv(std::slice::from_ref(other)),
    }
}
