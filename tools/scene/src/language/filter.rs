//! The happenings that a line is about, and how any other differs from them.

use std::cell::OnceCell;
use std::sync::Arc;

use lslvm_world::{Happening, Pattern, quoted};
use serde_json::{Map, Value};

use super::variables::{Capture, LABELS};
use crate::fields::{self, HappeningFields};
use crate::wording::shortened;

/// Numbers that differ by no more than this are the same.
const TOLERANCE: f64 = 1e-4;

/// A happening, with what the player knows of it.
pub struct Seen {
    /// Its number in the whole run.
    pub number: u64,
    pub happening: Happening,
    pub region: Arc<str>,
    /// Whether there were several regions. Only then is the region's name printed.
    pub has_neighbours: bool,
}

/// One happening's fields, made when the first filter needs them. They are too large to keep with it.
pub type LazyFields = OnceCell<Map<String, Value>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Filter {
    pub kind: &'static str,
    pub pattern: Pattern,
    /// An object, and maybe one of its scripts.
    pub from: Option<(String, Option<String>)>,
    pub to: Option<String>,
    pub number: Option<i32>,
    pub fields: Vec<FieldTest>,
}

/// A `with`, or if it is not `wanted` a `without`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FieldTest {
    pub name: &'static str,
    pub wanted: bool,
    pub value: FieldValue,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum FieldValue {
    Text(Pattern),
    /// The bits of an `f64`.
    Number(u64),
    /// It matches nothing until [`Filter::with_keys`] has put the key in its place.
    KeyOf(String),
    List(Vec<FieldValue>),
}

impl Seen {
    pub fn fields(&self) -> Map<String, Value> {
        HappeningFields::new(&self.happening, Some(&self.region)).to_map()
    }
}

impl Filter {
    pub fn new(kind: &'static str, pattern: Pattern) -> Self {
        Self { kind, pattern, from: None, to: None, number: None, fields: Vec::new() }
    }

    pub fn matches(&self, seen: &Seen, fields: &LazyFields) -> bool {
        let Happening { origin, kind, .. } = &seen.happening;
        kind.name() == self.kind
            && self.number.is_none_or(|number| kind.number() == Some(number))
            && self.to.as_deref().is_none_or(|to| kind.recipient() == Some(to))
            && self.from.as_ref().is_none_or(|(object, script)| {
                *object == *origin.object && script.as_ref().is_none_or(|it| *it == *origin.script)
            })
            && self.pattern.matches(&kind.main_text())
            && self.fields.iter().all(|test| test.holds_for(fields.get_or_init(|| seen.fields())))
    }

    /// A phrase for each way in which a happening fails to match.
    pub fn differences(&self, seen: &Seen) -> Vec<String> {
        let (Happening { origin, kind, .. }, fields) = (&seen.happening, seen.fields());
        let mut found = Vec::new();
        let mut differs = |name: &str, wanted: String| {
            let actual = fields.get(name).map_or("absent".into(), fields::written);
            found.push(format!("`{name}` is {}, not {wanted}", shortened(&actual)));
        };
        let first_of = |names: &[&'static str]| {
            fields::names(kind.name()).find(|name| names.contains(name)).unwrap_or(names[0])
        };
        if kind.name() != self.kind {
            differs("kind", quoted(self.kind));
        }
        if let Some(number) = self.number.filter(|&number| kind.number() != Some(number)) {
            differs(first_of(&["channel", "number", "status"]), number.to_string());
        }
        if let Some(to) = self.to.as_deref().filter(|&to| kind.recipient() != Some(to)) {
            differs(first_of(&["avatar", "to"]), quoted(to));
        }
        if let Some((object, script)) = &self.from {
            if **object != *origin.object {
                differs("object", quoted(object));
            }
            if let Some(script) = script.as_deref().filter(|&script| *script != *origin.script) {
                differs("script", quoted(script));
            }
        }
        let text = kind.main_text();
        if !self.pattern.matches(&text) {
            let is_main =
                |name: &&str| fields.get(*name).is_some_and(|it| fields::text_of(it) == text);
            let name = fields::names(kind.name()).find(is_main);
            let name = name.map_or("its text".into(), |name| format!("`{name}`"));
            found.push(format!("{name} does not match {}", self.pattern));
        }
        let failed = self.fields.iter().filter(|test| !test.holds_for(&fields));
        found.extend(failed.map(|FieldTest { name, wanted, value }| {
            let actual = fields.get(*name).map_or("absent".into(), fields::written);
            let verb = if *wanted { "does not match" } else { "matches" };
            format!("`{name}` is {}, which {verb} {}", shortened(&actual), value.written())
        }));
        found
    }

    /// How many `*` a capture has: the pattern's, and then those of each text after `with`.
    pub fn star_count(&self) -> usize {
        let patterns = self.capturing_fields().map(|(_, pattern)| pattern);
        [&self.pattern].into_iter().chain(patterns).map(|it| it.0.matches('*').count()).sum()
    }

    /// What a variable holds of a happening that matches.
    pub fn capture(&self, seen: &Seen) -> Capture {
        let (text, fields) = (seen.happening.kind.main_text().into_owned(), seen.fields());
        let stars_in = |pattern: &Pattern, text: &str| {
            Some(Vec::from_iter(pattern.captures(text)?.into_iter().map(str::to_owned)))
        };
        let mut stars = stars_in(&self.pattern, &text).unwrap_or_default();
        for (name, pattern) in self.capturing_fields() {
            let mut items = items_of(fields.get(name).unwrap_or(&Value::Null)).iter();
            let found = items.find_map(|item| stars_in(pattern, &fields::text_of(item)));
            stars.extend(found.unwrap_or_default());
        }
        Capture { kind: self.kind, text, stars, fields }
    }

    pub fn names_a_key(&self) -> bool {
        self.fields.iter().any(|test| test.value.names_a_key())
    }

    /// The filter with each avatar's or object's key in the place of its name.
    pub fn with_keys<E>(
        &self,
        mut key_of: impl FnMut(&str) -> Result<String, E>,
    ) -> Result<Self, E> {
        let mut filter = self.clone();
        filter.fields.iter_mut().try_for_each(|test| test.value.look_up_keys(&mut key_of))?;
        Ok(filter)
    }

    /// Where it asks for an avatar or an object, puts the scene's name in place of a key or the like.
    ///
    /// `name_for` is given whether the field can hold an object's name, and the text.
    pub fn rename(&mut self, name_for: impl Fn(bool, &str) -> Option<String>) {
        let tests = self.fields.iter_mut().filter_map(|test| match &mut test.value {
            FieldValue::Text(Pattern(text)) if LABELS.contains(&test.name) => {
                Some((test.name, text))
            }
            _ => None,
        });
        let recipient = fields::names(self.kind).find(|name| ["avatar", "to"].contains(name));
        for (field, text) in tests.chain(recipient.zip(self.to.as_mut())) {
            let is_address = (self.kind, field) == ("email", "to");
            if let Some(name) = name_for(field != "avatar", text).filter(|_| !is_address) {
                *text = name;
            }
        }
    }

    fn capturing_fields(&self) -> impl Iterator<Item = (&str, &Pattern)> {
        self.fields.iter().filter_map(|test| match &test.value {
            FieldValue::Text(pattern) if test.wanted => Some((test.name, pattern)),
            _ => None,
        })
    }
}

impl FieldTest {
    fn holds_for(&self, fields: &Map<String, Value>) -> bool {
        self.value.matches(fields.get(self.name).unwrap_or(&Value::Null)) == self.wanted
    }
}

impl FieldValue {
    /// A list matches a list item by item. Anything else matches a list if it matches an item.
    fn matches(&self, actual: &Value) -> bool {
        match (self, actual) {
            (FieldValue::List(wanted), Value::Array(items)) => {
                wanted.len() == items.len() && wanted.iter().zip(items).all(|(a, b)| a.matches(b))
            }
            (_, Value::Array(items)) => items.iter().any(|item| self.matches(item)),
            (_, Value::Object(parts)) => parts.values().any(|part| self.matches(part)),
            (FieldValue::Text(pattern), _) => pattern.matches(&fields::text_of(actual)),
            // A flag that is not set is left out.
            (&FieldValue::Number(bits), Value::Null) => f64::from_bits(bits) == 0.0,
            (&FieldValue::Number(bits), _) => (fields::text_of(actual).parse())
                .is_ok_and(|number: f64| (number - f64::from_bits(bits)).abs() <= TOLERANCE),
            (FieldValue::KeyOf(_) | FieldValue::List(_), _) => false,
        }
    }

    fn written(&self) -> String {
        match self {
            FieldValue::Text(pattern) => pattern.to_string(),
            &FieldValue::Number(bits) => f64::from_bits(bits).to_string(),
            FieldValue::KeyOf(name) => name.clone(),
            FieldValue::List(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(Self::written)).join(", "))
            }
        }
    }

    fn names_a_key(&self) -> bool {
        match self {
            FieldValue::List(items) => items.iter().any(Self::names_a_key),
            other => matches!(other, FieldValue::KeyOf(_)),
        }
    }

    fn look_up_keys<E>(
        &mut self,
        key_of: &mut impl FnMut(&str) -> Result<String, E>,
    ) -> Result<(), E> {
        match self {
            FieldValue::KeyOf(name) => *self = FieldValue::Text(Pattern(key_of(name)?)),
            FieldValue::List(items) => {
                items.iter_mut().try_for_each(|it| it.look_up_keys(key_of))?
            }
            FieldValue::Text(_) | FieldValue::Number(_) => {}
        }
        Ok(())
    }
}

fn items_of(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
