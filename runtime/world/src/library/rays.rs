//! `llCastRay`: its options, and the form of its answer.

use super::prelude::*;
use crate::model::physics::drift::bounded;
use crate::systems::rays::{self, Blindness, RayHit};

const MOST_HITS: i32 = 256;
const REJECTABLE: i32 =
    RC_REJECT_AGENTS | RC_REJECT_PHYSICAL | RC_REJECT_NONPHYSICAL | RC_REJECT_LAND;

/// A longer ray would lose its precision, and has left the region anyway.
const LONGEST: f32 = 8192.0;

struct Options {
    most_hits: i32,
    /// `RC_GET_*` bits.
    data: i32,
    blindness: Blindness,
}

impl Options {
    fn read(list: &[ItemRef<'_>]) -> Attempt<Self> {
        if !list.len().is_multiple_of(2) {
            return Err(
                "Syntax error in llCastRay call. Incorrect number of elements in param list."
                    .into(),
            );
        }
        let mut options = Self { most_hits: 1, data: 0, blindness: Blindness::default() };
        for pair in list.chunks(2) {
            match (i32::from_value(&pair[0]), item(pair, 1)) {
                (Some(RC_MAX_HITS), 0) => {
                    Err("You must request at least one result from llCastRay.")?
                }
                (Some(RC_MAX_HITS), count @ 1..=MOST_HITS) => options.most_hits = count,
                (Some(RC_MAX_HITS), _) => {
                    Err("Error. No more than 256 hits can be return by llCastRay.")?
                }
                (Some(RC_REJECT_TYPES), bits) if bits & !REJECTABLE == 0 => {
                    options.blindness.rejected = bits
                }
                (Some(RC_REJECT_TYPES), _) => Err("Invalid filter settings for llCastRay.")?,
                (Some(RC_DATA_FLAGS), bits) => options.data = bits,
                (Some(RC_DETECT_PHANTOM), wanted) => options.blindness.sees_phantoms = wanted != 0,
                _ => Err("Invalid filter settings.")?,
            }
        }
        Ok(options)
    }
}

fn cast_ray(call: &mut Call<'_>, from: Vec3, to: Vec3, options: &[ItemRef<'_>]) -> Attempt<List> {
    let Options { most_hits, data, blindness } = Options::read(options)?;
    call.charge(Work::Ray);
    let to = if from.distance(to) > LONGEST { from + bounded(to - from, LONGEST) } else { to };
    let mut hits = rays::cast(call.region, from, to, blindness);
    hits.truncate(most_hits as usize);
    let mut answer = List::new();
    for &RayHit { thing, position, normal } in &hits {
        let (key, link) = match thing {
            Some(Thing::Prim(prim)) => {
                let named = if data & RC_GET_ROOT_KEY != 0 {
                    call.region.object_of(prim).root()
                } else {
                    prim
                };
                (call.region[named].key, call.region.link_number(prim))
            }
            other => (other.map_or(Key::NULL, |avatar| call.region.key_of(avatar)), 0),
        };
        answer.push(key.into_value());
        answer.extend((data & RC_GET_LINK_NUM != 0).then(|| link.into_value()));
        answer.push(position.into_value());
        answer.extend((data & RC_GET_NORMAL != 0).then(|| normal.into_value()));
    }
    answer.push(hits.len().into_value());
    Ok(answer)
}

bindings! { call;
    llCastRay(from, to, options: ListRef) => cast_ray(call, from, to, &options),
}
