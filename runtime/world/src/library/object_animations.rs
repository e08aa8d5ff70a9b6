//! Animations on an object's own skeleton. Its prims share the skeleton, and each has its own list.

use lslvm_animation::ActorId;

use super::animations::{find_animation, stop_on};
use super::prelude::*;
use crate::model::animation::ClipSource;
use crate::systems::animations;

/// The object's skeleton, unless it is no animated mesh.
fn skeleton(call: &mut Call<'_>) -> Option<ActorId> {
    call.object().is_animesh.then(|| animations::actor_of(call.region, call.prim).ok())?
}

fn start(call: &mut Call<'_>, name: &str) -> Attempt {
    let animation = find_animation(call, name)?;
    if let Some(actor) = skeleton(call) {
        call.report(HappeningKind::ObjectAnimationStart { name: animation.name.clone() });
        animations::play(call.region, actor, animation, Some(call.script));
    }
    Ok(())
}

fn stop(call: &mut Call<'_>, name: &str) -> Attempt {
    if let Some(actor) = skeleton(call) {
        let name = stop_on(call, actor, name).map_err(|missing| missing.text + ".")?;
        call.report(HappeningKind::ObjectAnimationStop { name });
    }
    Ok(())
}

/// The animations that the prim has started, in the order of their keys. A built-in one is listed
/// by its key.
fn names(call: &Call<'_>) -> Option<List> {
    let entries = call.region.animations.playlists[call.region[call.object].actor?].entries.iter();
    let own =
        entries.filter(|entry| entry.cause.as_ref().is_some_and(|&(_, prim)| prim == call.prim));
    let mut own: Vec<_> = own.map(|entry| &entry.animation).collect();
    own.sort_by_key(|animation| animation.key);
    let names = own.into_iter().map(|animation| match animation.source {
        ClipSource::BuiltIn(_) => animation.key.to_string(),
        ClipSource::Uploaded(_) => animation.name.clone(),
    });
    Some(names.map(Value::String).collect())
}

bindings! { call;
    llStartObjectAnimation(name) => start(call, name),
    llStopObjectAnimation(name) => stop(call, name),
    llGetObjectAnimationNames() => names(call),
}
