//! The `PRIM_*` rules that a prim only keeps, such as its colours and its shape.
//!
//! [`table`] describes every rule. The few that the region itself acts on, such as the position,
//! live in fields of their own.

pub mod field;
pub mod rounding;
pub mod shape;
pub mod table;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use lslvm_compiler::Value;
use lslvm_compiler::builtins::constants::{PRIM_TYPE, PRIM_TYPE_BOX};
use lslvm_vm::ItemRef;
use serde::{Deserialize, Serialize};

use self::field::Field;
use super::border::portable;
use super::sparse::Sparse;
use super::values::item;

/// The values of the rules that have been set, by rule and face. The others have their defaults.
/// A rule of the whole prim is at face 0.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Parameters {
    values: Sparse<BTreeMap<(i32, usize), Vec<Value>>>,
}

portable!(Parameters { values });

impl Parameters {
    pub fn get(&self, code: i32, face: usize) -> Cow<'_, [Value]> {
        self.values.get(&(code, face)).map_or_else(|| defaults(code).into(), Cow::from)
    }

    /// Gives `None` for a rule that has never been set.
    pub fn get_if_set(&self, code: i32, face: usize) -> Option<&[Value]> {
        self.values.get(&(code, face)).map(Vec::as_slice)
    }

    /// Whatever is put in must have been accepted by the rule's fields.
    pub fn get_mut(&mut self, code: i32, face: usize) -> &mut [Value] {
        self.values.entry((code, face)).or_insert_with(|| defaults(code))
    }

    /// The values must be ones that the rule's fields have accepted.
    pub fn set(&mut self, code: i32, face: usize, values: Vec<Value>) {
        self.values.insert((code, face), values);
    }

    /// Gives a new prim one of `PRIM_TYPE_*`, whole and solid. It is a box already.
    pub fn set_plain_shape(&mut self, kind: i32) {
        if let Some(fields) = table::shape_fields(kind).filter(|_| kind != PRIM_TYPE_BOX) {
            let mut values = Vec::from_iter(fields.iter().map(Field::initial));
            values[0] = Value::Integer(kind);
            shape::reconcile(&mut values);
            self.set(PRIM_TYPE, 0, values);
        }
    }

    /// Returns a rule to its defaults.
    pub fn clear(&mut self, code: i32, face: usize) {
        self.values.remove(&(code, face));
    }

    pub fn face_count(&self) -> usize {
        const FACES_OF_A_BOX: usize = 6;
        self.values.get(&(PRIM_TYPE, 0)).map_or(FACES_OF_A_BOX, |values| shape::face_count(values))
    }

    /// The faces that a number names: all of them if it is negative, as `ALL_SIDES` is.
    pub fn faces(&self, face: i32) -> Range<usize> {
        let count = self.face_count();
        usize::try_from(face).map_or(0..count, |face| face..count.min(face + 1))
    }

    /// Brings loaded values within their rules' bounds, and returns whether they have the rules'
    /// types.
    pub fn normalise(&mut self) -> bool {
        // Borrowing an empty map mutably would allocate it.
        self.values.is_empty()
            || self.values.iter_mut().all(|(&(code, _), values)| normalise_rule(code, values))
    }
}

fn defaults(code: i32) -> Vec<Value> {
    table::rule(code).map_or(&[][..], |rule| rule.fields).iter().map(Field::initial).collect()
}

fn normalise_rule(code: i32, values: &mut [Value]) -> bool {
    let fields = match code {
        PRIM_TYPE => table::shape_fields(item(values, 0)),
        _ => table::rule(code).map(|rule| rule.fields),
    };
    let Some(fields) = fields.filter(|fields| fields.len() == values.len()) else { return false };
    for (field, value) in fields.iter().zip(values) {
        let Some(Ok(accepted)) = ItemRef::of(value).map(|given| field.accept(&given)) else {
            return false;
        };
        *value = accepted;
    }
    true
}
