//! Checks a region that has been decoded.
//!
//! Each type of the model checks its own fields. This module calls those checks, and adds the ones
//! that span types: that both ends of each relation, such as a sitter and its seat, agree.

use std::collections::BTreeSet;

use lslvm_vm::stored::require;

use crate::model::animation::Animations;
use crate::model::population::Population;
use crate::model::region::RegionState;
use crate::model::validation::{KnownIds, Verdict};

/// It also fills in the fields that point back along a relation, which are not saved.
pub(super) fn validate(region: &mut RegionState) -> Verdict {
    link_parts(&mut region.population)?;
    validate_parts(region)?;
    check_avatars(region)?;
    check_actors(region)
}

/// Tells each prim its object, and each script its prim.
fn link_parts(population: &mut Population) -> Verdict {
    let Population { objects, prims, scripts, .. } = population;
    let listed = objects.values().flat_map(|object| &object.prims).copied();
    require(is_each_once(listed, prims.keys()), "a prim is not in exactly one object")?;
    let listed = prims.values().flat_map(|prim| &prim.scripts).copied();
    require(is_each_once(listed, scripts.keys()), "a script is not in exactly one prim")?;
    for (id, object) in objects {
        for &prim in &object.prims {
            prims[prim].object = id;
        }
    }
    for (id, prim) in prims {
        for &script in &prim.scripts {
            scripts[script].prim = id;
        }
    }
    Ok(())
}

/// A field that is matched with `_` here is valid whatever it holds, or is not saved.
fn validate_parts(region: &mut RegionState) -> Verdict {
    let RegionState {
        agenda,
        population,
        assets,
        animations,
        land,
        web,
        originals,
        settings: _,
        setup: _,
        keys: _,
        now: _,
        load: _,
        meter: _,
        happenings: _,
        traces: _,
        watcher: _,
        listeners: _,
        physics: _,
        combat: _,
    } = region;
    let Population {
        objects,
        prims,
        scripts,
        avatars,
        census,
        by_key: _,
        grid: _,
        roster: _,
        scenery: _,
        lowest_avatar: _,
    } = population;
    let Animations { clips, playlists, crowd: _, limp_pose: _ } = animations;
    let known = KnownIds {
        avatars: avatars.keys().map(|avatar| (avatar, ())).collect(),
        scripts: scripts.keys().map(|script| (script, ())).collect(),
        code_count: assets.codes.all().len(),
        blueprint_count: assets.blueprints.len(),
        clips,
    };
    prims.values_mut().try_for_each(|prim| prim.validate(&known))?;
    objects.values_mut().try_for_each(|object| object.validate(&known))?;
    avatars.values().try_for_each(|avatar| avatar.validate(&known))?;
    land.validate(&known)?;
    assets.validate(&known)?;
    playlists.values().try_for_each(|playlist| playlist.validate(&known))?;
    scripts.values().try_for_each(|script| script.validate(&known))?;
    let held_urls = scripts
        .iter()
        .flat_map(|(id, script)| script.run_state.urls.iter().map(move |&url| (url, id)));
    web.validate(held_urls.collect())?;
    agenda.validate()?;
    originals.values_mut().try_for_each(validate)?;
    census.validate()
}

/// Checks that avatars and objects agree on who wears and sits on what, and that keys are unique.
fn check_avatars(region: &RegionState) -> Verdict {
    let Population { objects, avatars, .. } = &region.population;
    let worn = objects.iter().filter_map(|(id, object)| Some((object.wearer()?, id)));
    let attachments = avatars
        .iter()
        .flat_map(|(id, avatar)| avatar.attachments.iter().map(move |&worn| (id, worn)));
    require(is_each_once(attachments, worn), "an attachment has no wearer")?;

    let sitters = objects
        .iter()
        .flat_map(|(id, object)| object.sitters.iter().map(move |&sitter| (sitter, Some(id))));
    let seats = avatars
        .iter()
        .filter_map(|(id, avatar)| Some((id, region.existing_object(avatar.seat_prim()?).ok())));
    require(is_each_once(sitters, seats), "a sitter has no seat")?;

    let keys = || avatars.values().map(|avatar| avatar.key);
    require(is_each_once(keys(), keys()), "an avatar is in two places")
}

/// Checks that each playlist belongs to one avatar or object, and has a skeleton in the crowd.
fn check_actors(region: &RegionState) -> Verdict {
    let Animations { playlists, crowd, .. } = &region.animations;
    let of_avatars = region.population.avatars.iter().map(|(id, avatar)| (avatar.actor, Some(id)));
    let of_objects =
        region.population.objects.values().filter_map(|object| Some((object.actor?, None)));
    let listed = playlists.iter().map(|(actor, playlist)| (actor, playlist.avatar));
    require(
        is_each_once(of_avatars.chain(of_objects), listed)
            && playlists.keys().all(|actor| crowd.has_actor(actor)),
        "a skeleton is not exactly one performer's",
    )
}

/// Whether `listed` has everything in `all` once, and nothing else.
fn is_each_once<T: Ord>(mut listed: impl Iterator<Item = T>, all: impl Iterator<Item = T>) -> bool {
    let mut left = BTreeSet::from_iter(all);
    listed.all(|member| left.remove(&member)) && left.is_empty()
}
