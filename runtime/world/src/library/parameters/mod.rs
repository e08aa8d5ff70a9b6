//! Lists of `PRIM_*` rules, set and read back.
//!
//! Most rules are only kept, by rule and face, as `table` describes them. The few that the region
//! itself acts on live in the prim's own fields.

#[path = "../../model/parameters/field.rs"]
mod field;
mod reading;
#[path = "../../model/parameters/shape.rs"]
mod shape;
#[path = "../../model/parameters/table.rs"]
mod table;
mod writing;

use std::borrow::Cow;
use std::ops::Range;

use field::Field;

use super::prelude::*;
use crate::prim::Prim;

impl Prim {
    /// The values of a rule that is only kept. A rule of the whole prim is at face 0.
    pub(crate) fn parameter(&self, code: i32, face: usize) -> Cow<'_, [Value]> {
        match self.parameters.get(&(code, face)) {
            Some(values) => values.into(),
            None => table::rule(code).iter().flat_map(|it| it.fields).map(Field::initial).collect(),
        }
    }

    /// Holds what it keeps to the rules' bounds, and gives whether it has their types.
    pub(crate) fn accept_parameters(&mut self) -> bool {
        let accept = |(&(code, _), values): (&(i32, usize), &mut List)| {
            let fields = match code {
                PRIM_TYPE => table::shape_fields(item(values, 0)),
                _ => table::rule(code).map(|rule| rule.fields),
            };
            let keep = |(field, value): (&Field, &mut Value)| {
                field.accept(value).map(|it| *value = it).is_ok()
            };
            fields.is_some_and(|fields| {
                fields.len() == values.len() && fields.iter().zip(values).all(keep)
            })
        };
        self.parameters.is_empty() || self.parameters.iter_mut().all(accept)
    }

    /// The faces that a number names: all of them if it is negative, as `ALL_SIDES` is.
    pub(crate) fn faces(&self, face: i32) -> Range<usize> {
        let count = self.face_count();
        usize::try_from(face).map_or(0..count, |face| face..count.min(face + 1))
    }
}

bindings! { call;
    llSetPrimitiveParams(rules: List) => call.set_rules(LINK_THIS, &rules),
    llSetLinkPrimitiveParams(link, rules: List) => call.set_rules(link, &rules),
    llSetLinkPrimitiveParamsFast(link, rules: List) => call.set_rules(link, &rules),
    llGetPrimitiveParams(rules: List) => call.region.read_rules(call.prim, LINK_THIS, &rules),
    llGetLinkPrimitiveParams(link, rules: List) => call.region.read_rules(call.prim, link, &rules),
}
