//! Expectations about the state of things.

use std::time::Duration;

use glam::Vec3;
use lslvm_compiler::builtins::constants::PRIM_POSITION;
use lslvm_compiler::{Value, Vector, suggest};
use lslvm_vm::Instance;

use super::comparison::Wanted;
use super::regions::Progress;
use super::{Player, Stop, World};
use crate::Problem;
use crate::language::filter::{FieldValue, Filter};
use crate::language::step::{AvatarCondition, Condition, ScriptCondition};
use crate::wording::grouped;

/// A longer list of names is cut.
const LISTED_NAMES: usize = 60;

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
            Condition::Avatar(name, condition) => self.test_of_avatar(name, condition)?,
            Condition::Script(script, condition) => {
                let wanted = match condition {
                    ScriptCondition::Global(_, comparison) => Some(Wanted::of(comparison, self)?),
                    _ => None,
                };
                Box::new(move |world| {
                    test_script(world.region().instance(world.script(script)?), condition, &wanted)
                })
            }
            Condition::Parameter { link, rule, face, comparison } => {
                let wanted = Wanted::of(comparison, self)?;
                Box::new(move |world| {
                    let mut actual = world.parameter(&link.object, link.number, *rule, *face)?;
                    // What is no list is compared with the rule's first value.
                    let is_first = !wanted.is_list() && !actual.is_empty();
                    wanted.compare(&if is_first {
                        actual.swap_remove(0)
                    } else {
                        Value::List(actual)
                    })
                })
            }
            Condition::Data { object, name, comparison } => {
                let wanted = Wanted::of(comparison, self)?;
                Box::new(move |world| {
                    let found =
                        world.object(object).and_then(|it| world.region().linkset_data(it, name));
                    let found = found.map_err(Problem::new)?;
                    let note = found.is_none().then(|| format!("the linkset data has no {name:?}"));
                    wanted.compare_text(found.unwrap_or_default()).map_err(|it| it.help(note))
                })
            }
            Condition::At(name, position, metres) => {
                let avatar = (!self.names.objects.contains(name)).then(|| self.avatar(name));
                Box::new(move |world| {
                    let actual = match avatar {
                        Some(avatar) => world.region().avatar_position(avatar),
                        None => match world.parameter(name, None, PRIM_POSITION, 0)?[..] {
                            [Value::Vector(Vector(position))] => position.into(),
                            _ => unreachable!("a position is one vector"),
                        },
                    };
                    test_position(*position, actual, *metres)
                })
            }
            Condition::Velocity(name, comparison) => {
                let (wanted, motion) = (Wanted::of(comparison, self)?, self.motion_of(name));
                Box::new(move |world| {
                    wanted.compare(&Value::Vector(Vector(motion(world)?.1.into())))
                })
            }
            &Condition::Asleep { ref name, wanted } => {
                let motion = self.motion_of(name);
                Box::new(move |world| {
                    let (is_awake, velocity) = motion(world)?;
                    require(is_awake != wanted, || match wanted {
                        true => format!(
                            "expected {name} to be asleep, but it is awake, at {:.3} m/s",
                            velocity.length()
                        ),
                        false => format!("expected {name} not to be asleep"),
                    })
                })
            }
            Condition::Gone(name) => Box::new(move |world| {
                let is_gone =
                    world.object(name).and_then(|it| world.region().linked_prim(it, None)).is_err();
                require(is_gone, || format!("expected {name} to be gone, but it is in the region"))
            }),
        })
    }

    /// Tells whether physics is moving an avatar or an object, and its velocity.
    fn motion_of<'c>(
        &mut self,
        name: &'c str,
    ) -> impl Fn(&World) -> Result<(bool, Vec3), Problem> + use<'c> {
        let avatar = (!self.names.objects.contains(name)).then(|| self.avatar(name));
        move |world| match avatar {
            Some(avatar) => Ok(world.region().avatar_motion(avatar)),
            None => {
                let root = world.object(name).and_then(|it| world.region().linked_prim(it, None));
                Ok(world.region().object_motion(root.map_err(Problem::new)?))
            }
        }
    }

    /// That nothing came from a script proves nothing if there has been no such script.
    pub(super) fn require_origin(&self, filter: &Filter) -> Finding {
        self.refuse_misspelt_origin(filter)?;
        let Some((object, Some(script))) = &filter.from else { return Ok(()) };
        let reports = self.regions.memory_reports().filter(|it| *it.origin.object == **object);
        let scripts: Vec<_> = reports.map(|report| report.origin.script).collect();
        if scripts.iter().any(|known| **known == **script) {
            return Ok(());
        }
        Err(unknown(&format!("{object} has no script"), script, scripts.iter().map(|it| &**it)))
    }

    /// `with object` and `with script` may name what was never rezzed, so only a near miss is refused.
    fn refuse_misspelt_origin(&self, filter: &Filter) -> Finding {
        for test in filter.fields.iter().filter(|test| ["object", "script"].contains(&test.name)) {
            let FieldValue::Text(pattern) = &test.value else { continue };
            let origins = self.regions.memory_reports().map(|report| report.origin);
            let is_object = test.name == "object";
            let seen =
                Vec::from_iter(origins.map(|it| if is_object { it.object } else { it.script }));
            let named = self.names.objects.iter().filter(|_| is_object).map(String::as_str);
            let known = seen.iter().map(|name| &**name).chain(named);
            if !known.clone().any(|name| pattern.matches(name))
                && let Some(help) = suggest(&pattern.0, known)
            {
                let message = format!("there has been no {} {pattern}", test.name);
                return Err(Problem::new(message).help(Some(help)));
            }
        }
        Ok(())
    }

    fn test_of_avatar<'c>(
        &mut self,
        name: &'c str,
        condition: &AvatarCondition,
    ) -> Result<Test<'c>, Stop> {
        let avatar = self.avatar(name);
        Ok(match condition {
            &AvatarCondition::Sitting { wanted } => Box::new(move |world| {
                require(world.region()[avatar].is_sitting() == wanted, || {
                    format!("expected {name} {}to be sitting", if wanted { "" } else { "not " })
                })
            }),
            AvatarCondition::Balance(comparison) => {
                let wanted = Wanted::of(comparison, self)?;
                Box::new(move |world| {
                    let actual = world.region()[avatar].balance();
                    match wanted {
                        Wanted::Is(Value::Integer(wanted), None) => {
                            require(actual == i64::from(wanted), || {
                                format!("expected {name} to have L${wanted}, not L${actual}")
                            })
                        }
                        _ => wanted.compare_text(&actual.to_string()),
                    }
                })
            }
        })
    }

    fn parameter(
        &self,
        object: &str,
        link: Option<i32>,
        rule: i32,
        face: i32,
    ) -> Result<Vec<Value>, Problem> {
        let values =
            self.object(object).and_then(|it| self.region().prim_parameter(it, link, rule, face));
        values.map_err(Problem::new)
    }
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Finding {
    if holds { Ok(()) } else { Err(Problem::new(otherwise())) }
}

/// The problem of a name that is not among the `known`. Its message begins with `start`.
pub(super) fn unknown<'a>(
    start: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> Problem {
    let known: Vec<_> = known.collect();
    let help = suggest(name, known.iter().copied()).unwrap_or_else(|| {
        let more = if known.len() > LISTED_NAMES { ", and more" } else { "" };
        format!("it has {:?}{more}", &known[..known.len().min(LISTED_NAMES)])
    });
    Problem::new(format_args!("{start} `{name}`")).help(Some(help))
}

fn test_position(wanted: Vec3, actual: Vec3, metres: Option<f32>) -> Finding {
    let value = |position: Vec3| Value::Vector(Vector(position.into()));
    let distance = wanted.distance(actual);
    match (Wanted::Is(value(wanted), None).compare(&value(actual)), metres) {
        (Err(_), Some(metres)) if distance <= metres => Ok(()),
        (Err(problem), Some(metres)) => {
            Err(problem.note(format!("that is {distance} m away, not {metres} or less")))
        }
        (finding, _) => finding,
    }
}

fn test_script(
    instance: &Instance,
    condition: &ScriptCondition,
    wanted: &Option<Wanted>,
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
            (Some(wanted), Some(actual)) => wanted.compare(&actual),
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
