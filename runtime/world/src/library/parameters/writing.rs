//! Setting rules. A bad one is an error: those before it stand, and those after it are skipped.

use super::field::{Field, Misfit};
use super::shape;
use super::table::{self, Rule};
use crate::library::prelude::*;
use crate::library::sitting;

const HOVER_TEXT_BYTES: usize = 254;
const FACE: Field = super::field::integer("face number", 0);

impl Call<'_> {
    pub fn set_rules(&mut self, link: i32, mut rules: &[Value]) -> Attempt {
        let mut targets = self.targets(link);
        for number in 1.. {
            let [code, rest @ ..] = rules else { break };
            let error = |text| format!("llSetPrimitiveParams error running rule #{number}{text}.");
            let code = i32::from_value(code).ok_or_else(|| error(": non-integer rule".into()))?;
            let unknown = || error(": unknown rule".to_owned());
            let rule = table::rule(code).ok_or_else(unknown)?;
            let fields = match code {
                PRIM_TYPE => table::shape_fields(item(rest, 0)).ok_or_else(unknown)?,
                _ => rule.fields,
            };
            // A rule that is cut short does nothing.
            let width = usize::from(rule.per_face) + fields.len();
            let Some((given, rest)) = rest.split_at_checked(width) else { break };
            let fields = rule.per_face.then_some(&FACE).into_iter().chain(fields);
            let accepted =
                accept(fields, given).map_err(|it| error(format!(" ({}): {it}", rule.name)))?;
            if code == PRIM_LINK_TARGET {
                targets = self.targets(item(&accepted, 0));
            } else {
                targets.iter().try_for_each(|&target| self.set_rule(target, rule, &accepted))?;
            }
            rules = rest;
        }
        Ok(())
    }

    /// Changes one value of a face's rule, as the older functions do.
    pub fn set_field(
        &mut self,
        link: i32,
        code: i32,
        face: i32,
        field: usize,
        value: impl IntoValue,
    ) {
        let accepted = table::rule(code).map(|rule| rule.fields[field].accept(&value.into_value()));
        let Some(Ok(value)) = accepted else { return };
        self.each_prim(link, |call, prim| {
            call.edit_faces(prim, code, face, |values| values[field] = value.clone());
        });
    }

    fn targets(&self, link: i32) -> Vec<Thing> {
        match self.region.thing_at(self.prim, link) {
            Some(thing) => vec![thing],
            None => self.region.prims_at(self.prim, link).into_iter().map(Thing::Prim).collect(),
        }
    }

    fn set_rule(&mut self, target: Thing, rule: &Rule, values: &[Value]) -> Attempt {
        self.region.load.fuel += crate::scheduler::price::RECIPIENT;
        match (rule.code, target) {
            (PRIM_POSITION | PRIM_POS_LOCAL, _) => self.set_position(target, item(values, 0))?,
            (PRIM_ROTATION, _) => self.set_rotation(target, item(values, 0))?,
            (PRIM_ROT_LOCAL, _) => self.set_local_rotation(target, item(values, 0))?,
            (PRIM_PHYSICS, Thing::Prim(_)) => self.set_status(STATUS_PHYSICS, item(values, 0))?,
            (PRIM_PHANTOM, Thing::Prim(_)) => self.set_status(STATUS_PHANTOM, item(values, 0))?,
            (code, Thing::Prim(prim)) if rule.per_face => self.set_face_rule(prim, code, values),
            (code, Thing::Prim(prim)) => self.set_prim_rule(prim, code, values.to_vec()),
            (_, Thing::Avatar(_)) => {}
        }
        Ok(())
    }

    fn set_face_rule(&mut self, prim: PrimId, code: i32, face_and_values: &[Value]) {
        let (face, values) = (item(face_and_values, 0), &face_and_values[1..]);
        // A texture that cannot be found leaves the old one, silently.
        let name = item(values, 0);
        let keeps_texture = code == PRIM_TEXTURE
            && !self.has_asset(INVENTORY_TEXTURE, name)
            && name != Key::NULL.to_string();
        let from = usize::from(keeps_texture);
        self.edit_faces(prim, code, face, |kept| kept[from..].clone_from_slice(&values[from..]));
    }

    fn edit_faces(&mut self, id: PrimId, code: i32, face: i32, edit: impl Fn(&mut [Value])) {
        let prim = &mut self.region[id];
        let faces = prim.faces(face);
        for face in faces.clone() {
            let mut values = prim.parameter(code, face).into_owned();
            edit(&mut values);
            prim.parameters.insert((code, face), values);
        }
        match code {
            _ if faces.is_empty() => {}
            PRIM_COLOR => self.region.prim_changed(id, CHANGED_COLOR),
            PRIM_RENDER_MATERIAL => self.region.prim_changed(id, CHANGED_RENDER_MATERIAL),
            _ => {}
        }
    }

    fn set_prim_rule(&mut self, id: PrimId, code: i32, mut values: List) {
        let prim = &mut self.region[id];
        match code {
            PRIM_NAME => return prim.rename(item(&values, 0)),
            PRIM_DESC => return prim.describe(item(&values, 0)),
            PRIM_SIZE => return self.region.resize(id, item(&values, 0)),
            PRIM_TEMP_ON_REZ => return self.make_temporary(item(&values, 0)),
            PRIM_SIT_TARGET => {
                let target = sitting::target(item(&values, 1), item(&values, 2));
                return prim.sit_target = item::<bool>(&values, 0).then_some(target);
            }
            PRIM_POINT_LIGHT | PRIM_FLEXIBLE if !item::<bool>(&values, 0) => {
                prim.parameters.remove(&(code, 0));
                return;
            }
            PRIM_CLICK_ACTION if !(0..=CLICK_ACTION_IGNORE).contains(&item(&values, 0)) => return,
            PRIM_SLICE => shape::order_cut(&mut values[0]),
            PRIM_TYPE => {
                shape::order_cuts(&mut values);
                self.region.prim_changed(id, CHANGED_SHAPE);
            }
            PRIM_TEXT => {
                let text = cut(item(&values, 0), HOVER_TEXT_BYTES).to_owned();
                values[0] = text.as_str().into_value();
                self.report(HappeningKind::HoverText { text });
            }
            _ => {}
        }
        self.region[id].parameters.insert((code, 0), values);
    }
}

fn accept<'a>(fields: impl Iterator<Item = &'a Field>, given: &[Value]) -> Result<List, String> {
    let accept_one = |(number, (field, value)): (usize, (&Field, &Value))| {
        field.accept(value).map_err(|misfit| match misfit {
            Misfit::Bounds { text } => format!("bounds error; {text}"),
            Misfit::Type { expected } => {
                format!(
                    "arg #{number} ({}) {expected} expected but {} given",
                    field.name,
                    value.ty()
                )
            }
        })
    };
    (1..).zip(fields.zip(given)).map(accept_one).collect()
}
