//! What `${NAME}` can stand for, and how that is written into a line.
//!
//! A value never changes how the rest of its line is read: inside quotes it is escaped, and outside
//! them a text gets quotes of its own.

use std::sync::Arc;

use lslvm_compiler::builtins::NamedConstant;
use lslvm_compiler::suggest;
use lslvm_world::quoted;
use serde_json::{Map, Value};

use crate::{fields, typed};

#[derive(Clone)]
pub enum Variable {
    Text(String),
    /// A number, a vector, a duration or the like, as it was written.
    Source(String),
    /// An avatar or an object. Inside quotes it gives the key.
    Name(String),
    Captured(Arc<Capture>),
    /// A piece of a happening that reads as a value.
    Piece(String),
    /// One that gets its value only as the scene plays.
    Promised(Option<Shape>),
}

/// A happening that a line has named with `as`.
pub struct Capture {
    pub kind: &'static str,
    pub text: String,
    pub stars: Vec<String>,
    pub fields: Map<String, Value>,
}

/// What is known of a capture ahead of it.
#[derive(Clone, Copy)]
pub struct Shape {
    pub kind: &'static str,
    pub stars: usize,
}

/// Why a `${...}` gives nothing: a message, and maybe a help.
pub type Unfillable = (String, Option<String>);

/// What a `${...}` gives.
pub enum Filling {
    Text(String),
    /// Outside quotes it is written as the first, and inside them it gives the second.
    Either(String, String),
    /// A piece of a happening that reads as a value, and can still serve as text.
    Piece(String),
    /// An avatar or an object, by name.
    Name(String),
    /// Not known yet. It holds something that the line would probably take in its place.
    Unknown(&'static str),
}

impl Variable {
    /// `path` is what follows the variable's name, after a dot.
    pub fn filling(&self, path: Option<&str>) -> Result<Filling, Unfillable> {
        Ok(match (self, path) {
            (Variable::Text(text), None) => Filling::Text(text.clone()),
            (Variable::Source(source), None) => {
                let constant = NamedConstant::named(source).map(|constant| constant.value());
                let flags = || source.contains('|').then(|| typed::flags(source))?;
                let constant = constant.or_else(|| flags().map(lslvm_compiler::Value::Integer));
                let text = constant.map_or(source.clone(), |it| lslvm_vm::cast_to_string(&it));
                Filling::Either(source.clone(), text)
            }
            (Variable::Piece(text), None) => Filling::Piece(text.clone()),
            (Variable::Name(name), None) => Filling::Name(name.clone()),
            (Variable::Captured(capture), _) => {
                let shape = Shape { kind: capture.kind, stars: capture.stars.len() };
                match shape.part(path)? {
                    Part::Whole => Filling::of_captured(&capture.text),
                    Part::Star(index) => Filling::of_captured(&capture.stars[index]),
                    Part::Field(name, item) => capture.field(name, item)?,
                }
            }
            (Variable::Promised(Some(shape)), _) => Filling::Unknown(match shape.part(path)? {
                Part::Field("avatar", _) => super::OWNER,
                _ => "1",
            }),
            (Variable::Promised(None), _) => Filling::Unknown("1"),
            (_, Some(_)) => {
                let help = "only a happening that `as` has named has fields".to_owned();
                return Err(("this has no fields".into(), Some(help)));
            }
        })
    }
}

enum Part {
    Whole,
    Star(usize),
    /// With the index of an item, if it is a list.
    Field(&'static str, Option<usize>),
}

impl Shape {
    fn part(self, path: Option<&str>) -> Result<Part, Unfillable> {
        let Some(path) = path else { return Ok(Part::Whole) };
        let index = |text: &str| text.parse::<usize>().ok()?.checked_sub(1);
        if path.bytes().all(|byte| byte.is_ascii_digit()) {
            let star = index(path).filter(|&index| index < self.stars).map(Part::Star);
            let help = format!("its line has {}, and they count from 1", self.stars);
            return star.ok_or((format!("there is no `*` number {path}"), Some(help)));
        }
        let numbered =
            path.split_once('.').and_then(|(name, item)| Some((name, Some(index(item)?))));
        let (name, item) = numbered.unwrap_or((path, None));
        let names = || fields::names(self.kind);
        names().find(|known| *known == name).map(|name| Part::Field(name, item)).ok_or_else(|| {
            let all = || format!("it has {}", Vec::from_iter(names()).join(", "));
            let help = suggest(name, names()).unwrap_or_else(all);
            (format!("a `{}` has no field `{name}`", self.kind), Some(help))
        })
    }
}

impl Capture {
    fn field(&self, name: &str, item: Option<usize>) -> Result<Filling, Unfillable> {
        let mut value = self.fields.get(name).unwrap_or(&Value::Null);
        if let Some(index) = item {
            let missing = || (format!("`{name}` has no item {}", index + 1), None);
            value = value.get(index).ok_or_else(missing)?;
        }
        Ok(match value {
            Value::String(label) if LABELS.contains(&name) => {
                Filling::Either(word(label), label.clone())
            }
            Value::String(text) => Filling::Text(text.clone()),
            Value::Number(_) => Filling::Piece(fields::text_of(value)),
            other => Filling::Either(fields::written(other), fields::text_of(other)),
        })
    }
}

/// The fields that hold the scene's name for an avatar or an object.
pub const LABELS: [&str; 3] = ["avatar", "to", "object"];

impl Filling {
    /// A piece of text that reads as a number, a vector or a rotation can be used as one.
    fn of_captured(text: &str) -> Self {
        let looks_numeric = text.starts_with(|it: char| it.is_ascii_digit() || "-.<".contains(it))
            && text.chars().all(|it| it.is_ascii_hexdigit() || "-+.,<> x".contains(it));
        match looks_numeric && typed::value(text).is_some() {
            true => Filling::Piece(text.into()),
            false => Filling::Text(text.into()),
        }
    }
}

/// A name as one word of a line.
pub fn word(name: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    if !name.is_empty() && name.chars().all(is_plain) { name.into() } else { quoted(name) }
}

pub fn is_variable_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}
