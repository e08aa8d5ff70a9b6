//! Compares a value with what a line asks of it.

use lslvm_compiler::Value;
use lslvm_vm::{cast_to_string, csv};
use lslvm_world::{Pattern, Refusal};

use super::World;
use crate::Problem;
use crate::language::step::{Comparison, Literal};
use crate::wording::shortened;

/// Floats are the same if they differ by no more than this, or than seven digits can tell. So a
/// scene can write what a script would print.
const TOLERANCE: f32 = 1e-4;
const SEVEN_DIGITS: f32 = 1e-6;

/// A [`Comparison`] whose keys have been looked up.
pub enum Wanted {
    Is(Value, Option<f32>),
    /// A piece of a happening: the value that it reads as, and the text that a string must equal.
    Piece(Value, String),
    Matches(Pattern),
}

impl Wanted {
    pub fn of(comparison: &Comparison, world: &mut World) -> Result<Self, Refusal> {
        Ok(match comparison {
            Comparison::Is(Literal::Piece(value, text), None) => {
                Self::Piece(value.clone(), text.clone())
            }
            Comparison::Is(literal, tolerance) => Self::Is(world.value_of(literal)?, *tolerance),
            Comparison::Matches(pattern) => Self::Matches(pattern.clone()),
        })
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::Is(Value::List(_), _))
    }

    /// An error says what the value is instead.
    pub fn compare(&self, actual: &Value) -> Result<(), Problem> {
        let wanted = match self {
            Self::Piece(value, text) => {
                let is_text = actual.ty().is_text();
                let wanted = if is_text { Value::String(text.clone()) } else { value.clone() };
                return Self::Is(wanted, None).compare(actual);
            }
            Self::Is(wanted, tolerance) if is_same(wanted, actual, *tolerance) => return Ok(()),
            Self::Is(wanted, None) => written(wanted),
            Self::Is(wanted, Some(tolerance)) => format!("{} +- {tolerance}", written(wanted)),
            Self::Matches(pattern) if pattern.matches(&as_text(actual)) => return Ok(()),
            Self::Matches(pattern) => format!("a match for {pattern}"),
        };
        let problem = Problem::new(format!("expected {wanted}, but it is {}", written(actual)));
        Err(problem.help(self.first_difference(actual)))
    }

    /// Compares text that may stand for a value of another type, as linkset data does.
    pub fn compare_text(&self, text: &str) -> Result<(), Problem> {
        let is_text = |value: &Value| value.ty().is_text();
        let value = match self {
            Self::Is(wanted, _) | Self::Piece(wanted, _) if !is_text(wanted) => {
                crate::typed::value(text)
            }
            _ => None,
        };
        self.compare(&value.unwrap_or(Value::String(text.into())))
    }

    fn first_difference(&self, actual: &Value) -> Option<String> {
        let (Self::Is(Value::List(wanted), tolerance), Value::List(actual)) = (self, actual) else {
            return None;
        };
        let differing = wanted.iter().zip(actual).position(|(a, b)| !is_same(a, b, *tolerance));
        Some(match differing {
            Some(index) => {
                format!("at index {index} it has {}", shortened(&written(&actual[index])))
            }
            None => format!("its length is {}, not {}", actual.len(), wanted.len()),
        })
    }
}

/// An integer can stand for a float, and a string for a key.
fn is_same(wanted: &Value, actual: &Value, tolerance: Option<f32>) -> bool {
    let close = |a: f32, b: f32| {
        let slack = a.abs().min(b.abs()) * SEVEN_DIGITS;
        a == b || (a - b).abs() <= tolerance.map_or(TOLERANCE.max(slack), |given| given + slack)
    };
    let all_close = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(&a, &b)| close(a, b));
    let within = |a: f64, b: i32| tolerance.is_some_and(|it| (a - f64::from(b)).abs() <= it.into());
    match (wanted, actual) {
        (&Value::Integer(a), &Value::Integer(b)) => a == b || within(a.into(), b),
        (&Value::Float(a), &Value::Integer(b)) => within(a.into(), b),
        (&Value::Integer(a), &Value::Float(b)) => close(a as f32, b),
        (&Value::Float(a), &Value::Float(b)) => close(a, b),
        (Value::Vector(a), Value::Vector(b)) => all_close(&a.0, &b.0),
        // A rotation and its negative turn things alike.
        (Value::Rotation(a), Value::Rotation(b)) => {
            all_close(&a.0, &b.0) || all_close(&a.0.map(|it| -it), &b.0)
        }
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b, tolerance))
        }
        (Value::String(a) | Value::Key(a), Value::String(b) | Value::Key(b)) => a == b,
        _ => false,
    }
}

/// As a cast gives it, or for a list `llList2CSV`.
fn as_text(value: &Value) -> String {
    if let Value::List(items) = value { csv(items) } else { cast_to_string(value) }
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
