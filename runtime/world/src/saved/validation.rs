//! Checks all that the region takes on trust, and makes its indexes again.

use std::collections::BTreeSet;

use lslvm_compiler::builtins::constants::INVENTORY_ALL;
use lslvm_vm::stored::{Unloadable, require};

use crate::agenda::Task;
use crate::avatar::Avatar;
use crate::event::Raised;
use crate::object::Whereabouts;
use crate::playlist::Motion;
use crate::region::{ObjectId, Thing};
use crate::script::{Handled, Script};
use crate::timer::Timer;
use crate::{Asset, Region};

type Verdict = Result<(), Unloadable>;

impl Region {
    /// For a region that has just been read, and has its code, instances and clips.
    pub(super) fn mend(&mut self) -> Verdict {
        self.link_parts()?;
        self.check_objects()?;
        self.check_avatars()?;
        self.check_assets()?;
        self.check_actors()?;
        require(
            self.scripts.values().all(|it| self.is_sound(it)),
            "a script's place in the region is impossible",
        )?;
        require(self.urls_are_sound(), "a URL has no script")?;
        require(self.agenda_is_sound(), "its agenda is impossible")?;
        let figures = self.census.departed.iter().flat_map(|it| {
            [
                it.usage.code,
                it.usage.stack,
                it.usage.heap,
                it.usage.peak,
                it.peak.code,
                it.peak.stack,
                it.peak.heap,
            ]
        });
        require(
            figures.into_iter().all(|bytes| bytes < 1 << 42),
            "a report of memory is impossible",
        )?;

        for avatar in self.present_avatars().collect::<Vec<_>>() {
            self.things.insert(self[avatar].key, Thing::Avatar(avatar));
        }
        self.objects.keys().collect::<Vec<_>>().into_iter().for_each(|object| self.index(object));
        self.begin_waiting_entries();
        Ok(())
    }

    /// Enters an object that has come whole in every index, and books its scripts' turns.
    pub(crate) fn index(&mut self, object: ObjectId) {
        let is_stowed = self[object].whereabouts == Whereabouts::Stowed;
        for &prim in &self.objects[object].prims {
            self.census.items += self.prims[prim].inventory.len();
            self.things.extend((!is_stowed).then_some((self.prims[prim].key, Thing::Prim(prim))));
        }
        self.relocate(object);
        for id in self.scripts_in(object).collect::<Vec<_>>() {
            let script = &mut self[id];
            script.handled = script.instance.as_deref().map(Handled::by).unwrap_or_default();
            (script.frozen, script.turn) = (is_stowed, None);
            self.register_listens(id);
            self.book_turn(id);
        }
    }

    /// Tells each prim its object, and each script its prim.
    fn link_parts(&mut self) -> Verdict {
        let prims = self.objects.values().flat_map(|object| &object.prims);
        require(
            is_each_once(prims.copied(), self.prims.keys()),
            "a prim is not in exactly one object",
        )?;
        let scripts = self.prims.values().flat_map(|prim| &prim.scripts);
        require(
            is_each_once(scripts.copied(), self.scripts.keys()),
            "a script is not in exactly one prim",
        )?;
        for (id, object) in &self.objects {
            object.prims.iter().for_each(|&prim| self.prims[prim].object = id);
        }
        for (id, prim) in &mut self.prims {
            prim.scripts.iter().for_each(|&script| self.scripts[script].prim = id);
            let has_size = prim.size.is_finite() && !prim.resize(prim.size);
            require(has_size && prim.accept_parameters(), "a prim's parameters are impossible")?;
        }
        Ok(())
    }

    fn check_objects(&mut self) -> Verdict {
        for object in self.objects.values_mut() {
            require(
                !object.prims.is_empty() && self.avatars.contains_key(object.owner),
                "an object has no prim or no owner",
            )?;
            require(
                object.wearer().is_none() || object.sitters.is_empty(),
                "someone sits on an attachment",
            )?;
            require(
                object.motion.iter().all(|it| it.is_sound()),
                "an object's motion is impossible",
            )?;
            require(object.data.recount(), "an object holds too much data")?;
        }
        Ok(())
    }

    fn check_avatars(&self) -> Verdict {
        let worn = self.objects.iter().filter_map(|(id, object)| Some((object.wearer()?, id)));
        let attachments = self
            .avatars
            .iter()
            .flat_map(|(id, it)| it.attachments.iter().map(move |&worn| (id, worn)));
        require(is_each_once(attachments, worn), "an attachment has no wearer")?;
        let sitters = self
            .objects
            .iter()
            .flat_map(|(id, it)| it.sitters.iter().map(move |&sitter| (sitter, Some(id))));
        let seats = self
            .avatars
            .iter()
            .filter_map(|(id, it)| Some((id, self.existing_object(it.seat?.prim).ok())));
        require(is_each_once(sitters, seats), "a sitter has no seat")?;
        let keys = || self.avatars.values().map(|avatar| avatar.key);
        let has_gone = |it: &Avatar| !it.present && it.seat.is_none() && it.attachments.is_empty();
        let mut abroad = self.avatars.values().filter(|avatar| avatar.abroad.is_some());
        require(
            is_each_once(keys(), keys()) && abroad.all(has_gone),
            "an avatar is in two places",
        )?;
        let mut questions = self.avatars.values().flat_map(|avatar| &avatar.questions);
        require(
            questions.all(|it| self.scripts.contains_key(it.script)),
            "a question has no script",
        )?;
        require(
            self.land.owner.is_none_or(|owner| self.avatars.contains_key(owner)),
            "the land has no owner",
        )
    }

    fn check_assets(&self) -> Verdict {
        let held = self.prims.values().flat_map(|prim| prim.inventory.of_kind(INVENTORY_ALL));
        let plans = || self.blueprints.iter().flat_map(|blueprint| blueprint.prims());
        let exists = |asset: &Asset| match *asset {
            Asset::Script { code, .. } => (code.0 as usize) < self.codes.len(),
            Asset::Object(blueprint) => blueprint.0 < self.blueprints.len(),
            Asset::Animation(Some(clip)) => self.library.contains(clip),
            _ => true,
        };
        require(plans().all(|plan| plan.size.is_finite()), "a prim has no size")?;
        require(
            held.chain(plans().flat_map(|plan| &plan.items)).all(|it| exists(&it.asset)),
            "an item has no asset",
        )
    }

    fn check_actors(&self) -> Verdict {
        let of_avatars = self.avatars.iter().map(|(id, avatar)| (avatar.actor, Some(id)));
        let of_objects = self.objects.values().filter_map(|object| Some((object.actor?, None)));
        let listed = self.playlists.iter().map(|(actor, playlist)| (actor, playlist.avatar));
        require(
            is_each_once(of_avatars.chain(of_objects), listed)
                && self.playlists.keys().all(|it| self.crowd.has_actor(it)),
            "a skeleton is not exactly one performer's",
        )?;
        let playing =
            self.playlists.values().flat_map(|it| &it.entries).map(|entry| &entry.animation);
        let mut animations =
            playing.chain(self.avatars.values().flat_map(|avatar| avatar.overrides.values()));
        let is_missing =
            |motion| matches!(motion, Motion::Uploaded(Some(clip)) if !self.library.contains(clip));
        require(!animations.any(|it| is_missing(it.motion)), "an animation has no clip")
    }

    fn is_sound(&self, Script { instance, life, .. }: &Script) -> bool {
        instance.as_ref().is_some_and(|it| life.phase.suits(it.program().module()))
            && life.queue.events().chain(&life.arrival).all(Raised::is_sound)
            && life.timer.iter().all(Timer::is_sound)
            && life.sensor.iter().all(|sensor| sensor.is_sound())
            && life.grant.avatar.is_none_or(|avatar| self.avatars.contains_key(avatar))
    }

    fn agenda_is_sound(&self) -> bool {
        self.agenda.is_sound()
            && self.agenda.tasks().all(|(_, task)| match task {
                Task::Answer(_, raised) | Task::AnswerPrim(_, raised) => raised.is_sound(),
                Task::Contact(contact) => contact.raised.is_sound(),
                _ => true,
            })
    }
}

/// Whether `listed` has everything in `all` once, and nothing else.
fn is_each_once<T: Ord>(listed: impl Iterator<Item = T>, all: impl Iterator<Item = T>) -> bool {
    let (mut listed, mut left) = (listed, BTreeSet::from_iter(all));
    listed.all(|it| left.remove(&it)) && left.is_empty()
}
