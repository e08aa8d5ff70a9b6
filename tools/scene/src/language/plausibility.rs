//! Finds the filters that no happening could match. A line that forbids one would always hold.

use lslvm_compiler::builtins::{Builtin, Event};
use lslvm_compiler::suggest;
use lslvm_world::Pattern;

use super::cast::Cast;
use super::filter::{FieldTest, FieldValue, Filter};
use super::step::{Statement, Step};
use crate::{Error, Problem, Warning};

const NUMERIC_FIELDS: &str = "t channel link number status amount volume motionless line column \
    stack_lines omitted_calls needed limit allocation";

const KEY_LENGTH: usize = 36;
const LISTED_CHOICES: usize = 30;
const SHOWN_PROBLEMS: usize = 20;

/// Puts the scene's names for avatars into each filter that is known ahead, and then checks it.
pub(super) fn settle_filters(steps: &mut [Step], cast: &Cast) -> Result<Vec<Warning>, Error> {
    let (mut mistakes, mut warnings) = (Vec::new(), Vec::new());
    for Step { statement, trail, .. } in steps {
        if let Statement::Test(test) = statement {
            match settle_filters(&mut test.steps, cast) {
                Ok(inner) => warnings.extend(inner),
                Err(error) => mistakes.push(error),
            }
        }
        let Some(filter) = statement.filter_mut() else { continue };
        filter.rename(|_, text| cast.avatar_known_as(text));
        match statement.check_filter(cast) {
            Ok(doubt) => warnings.extend(doubt.map(|doubt| Warning::Other(trail.locate(doubt)))),
            Err(problem) => mistakes.push(Error::Mistake(trail.locate(problem))),
        }
        if mistakes.len() >= SHOWN_PROBLEMS {
            break;
        }
    }
    warnings.truncate(SHOWN_PROBLEMS);
    Error::if_any(mistakes).map(|()| warnings)
}

impl Statement {
    /// Refuses a filter that cannot match. It gives a warning for one that must still be accepted.
    pub fn check_filter(&self, cast: &Cast) -> Result<Option<Problem>, Problem> {
        let Some(Filter { kind, pattern, to, fields, .. }) = self.filter() else { return Ok(None) };
        if let "call" | "event" = *kind {
            check_call(kind, pattern, cast)?;
        }
        for FieldTest { name, value, .. } in fields {
            match value {
                FieldValue::Text(pattern) => check_field(kind, name, pattern, cast)?,
                FieldValue::Number(_) if ["avatar", "range", "action"].contains(name) => {
                    return Err(Problem::new(format_args!("`{name}` is never a number")));
                }
                _ => {}
            }
        }
        // Mail goes to any address, and an item to any object that a script rezzes.
        let Some(to) = to.as_ref().filter(|_| !["email", "give"].contains(kind)) else {
            return Ok(None);
        };
        let checked = match to.contains('*') && !cast.avatars.contains(to) {
            true => Err(Problem::new("`to` takes no pattern")
                .help(Some(format!("write `with avatar {to:?}`")))),
            false => check_field(kind, "avatar", &Pattern(to.clone()), cast),
        };
        match (checked, self) {
            // Scenes that were written before this check may have any text here.
            (Err(problem), Statement::Watch { .. }) => {
                Ok(Some(Problem::warning(problem.message).help(problem.help)))
            }
            (checked, _) => checked.map(|()| None),
        }
    }
}

fn check_field(kind: &str, name: &str, pattern: &Pattern, cast: &Cast) -> Result<(), Problem> {
    let text = &*pattern.0;
    let has_only =
        |is_allowed: fn(char) -> bool| text.chars().all(|it| it == '*' || is_allowed(it));
    // A field that is absent is empty, and an avatar that the scene does not have is given by key.
    let may_be_key = has_only(|letter| letter.is_ascii_hexdigit() || letter == '-')
        && (text.contains('*') || text.len() == KEY_LENGTH || text.is_empty());
    let choices: Vec<&str> = match (kind, name) {
        (_, "avatar" | "region") if cast.is_open => return Ok(()),
        (_, "avatar") if may_be_key => return Ok(()),
        (_, "avatar") => cast.avatars.iter().map(String::as_str).collect(),
        (_, "region") => cast.regions.iter().map(String::as_str).collect(),
        (_, "kind") => vec![kind],
        (_, "range") => vec!["whisper", "say", "shout", "region", "direct"],
        (_, "action") => vec!["play", "loop", "trigger", "preload", "adjust", "stop"],
        ("call" | "event", "text") => return check_call(kind, pattern, cast),
        ("call" | "event", "name") => {
            refuse_untraced(text, cast)?;
            traced_names(kind, cast)
        }
        _ if NUMERIC_FIELDS.split_whitespace().any(|numeric| numeric == name)
            && !has_only(|letter| letter.is_ascii_digit() || "-.".contains(letter)) =>
        {
            return Err(Problem::new(format_args!("`{name}` is a number, and never {pattern}")));
        }
        _ => return Ok(()),
    };
    if choices.iter().any(|choice| pattern.matches(choice)) {
        return Ok(());
    }
    let listed = || (choices.len() <= LISTED_CHOICES).then(|| format!("it is one of {choices:?}"));
    let help = suggest(text, choices.iter().copied()).or_else(listed);
    Err(Problem::new(format_args!("`{name}` is never {pattern}")).help(help))
}

/// The text of a call or an event is `name(arguments)`.
fn check_call(kind: &str, pattern: &Pattern, cast: &Cast) -> Result<(), Problem> {
    let (text, names) = (&*pattern.0, traced_names(kind, cast));
    let name = text.split(['(', '*']).next().unwrap_or_default();
    let rest = &text[name.len()..];
    let has_name = match rest.starts_with('*') {
        true => names.iter().any(|known| known.starts_with(name)),
        false => names.contains(&name),
    };
    if has_name && rest.ends_with([')', '*']) {
        return Ok(());
    }
    let name = name.trim();
    refuse_untraced(name, cast)?;
    let help = match has_name || names.contains(&name) {
        true => Some(format!("the arguments are part of the text, as in \"{name}(*)\"")),
        false => suggest(name, names.into_iter()),
    };
    Err(Problem::new(format_args!("no {kind} can match {pattern}")).help(help))
}

fn refuse_untraced(name: &str, cast: &Cast) -> Result<(), Problem> {
    let Some(function) = Builtin::named(name).filter(|&it| !is_traced(it, cast)) else {
        return Ok(());
    };
    let help = lslvm_vm::is_replaceable(function).then(|| "they are while it has a `stub`".into());
    let message = format!("`{name}` needs no world, so its calls are not traced");
    Err(Problem::new(message).help(help))
}

fn traced_names(kind: &str, cast: &Cast) -> Vec<&'static str> {
    match kind {
        "event" => Event::all().map(|event| event.name).collect(),
        _ => Builtin::all().filter(|&it| is_traced(it, cast)).map(|it| it.name).collect(),
    }
}

fn is_traced(function: Builtin, cast: &Cast) -> bool {
    lslvm_vm::needs_host(function)
        || cast.stubs.contains(&function)
        || cast.is_open && lslvm_vm::is_replaceable(function)
}
