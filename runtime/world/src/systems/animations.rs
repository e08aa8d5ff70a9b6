//! What each avatar and object is playing. The simulator keeps these lists, and scripts see them.
//! The [`Crowd`] stands for the viewer, which moves the bones.

use std::sync::Arc;

use lslvm_animation::{
    ActorId, BuiltIn, Clip, ClipId, Crowd, Error, Library, Notice, Pose, Status,
};
use serde::{Deserialize, Serialize};

use crate::agenda::{Task, Ticket};
use crate::object::{Object, Whereabouts};
use crate::region::Thing;
use crate::{
    Asset, AvatarId, BlueprintId, Happening, HappeningKind, Key, Origin, Placement, PrimId,
    Refusal, Region, ScriptId, WorldTime,
};

const MAX_PLAYING: usize = 30;

/// So many clips become usable at a time, which bounds what a frame spends on them.
const PUBLISHED_AT_ONCE: usize = 16;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Animation {
    pub name: String,
    pub key: Key,
    pub motion: Motion,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Motion {
    BuiltIn(#[serde(with = "by_name")] &'static BuiltIn),
    /// `None` for an item that is only a name.
    Uploaded(Option<ClipId>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Playlist {
    /// `None` for an object's.
    pub avatar: Option<AvatarId>,
    /// Oldest first.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub animation: Animation,
    /// The script that started it, and that script's prim.
    pub cause: Option<(Origin, PrimId)>,
    /// When its easing in is over; `None` while its clip has yet to arrive.
    pub eased_in: Option<WorldTime>,
    pub end: Option<Ticket>,
}

/// Something with a skeleton, as it is to be drawn.
pub struct Performer {
    pub label: String,
    pub actor: ActorId,
    /// Of its pelvis at rest.
    pub placement: Placement,
    pub is_seated: bool,
}

impl Animation {
    pub fn built_in(name: &str) -> Option<Self> {
        let found = BuiltIn::named(name)?;
        Some(Self {
            name: found.name.into(),
            key: found.key.into(),
            motion: Motion::BuiltIn(found),
        })
    }
}

impl Region {
    pub fn library(&mut self) -> &mut Library {
        &mut self.library
    }

    /// Its clock is [`Region::now`], in seconds.
    pub fn crowd(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    /// The clips of an object, and of every object that it can rez.
    pub fn clips_of(&self, blueprint: BlueprintId) -> Vec<ClipId> {
        let (mut clips, mut blueprints, mut searched) = (Vec::new(), vec![blueprint], 0);
        while let Some(&next) = blueprints.get(searched) {
            for item in self.blueprint(next).prims().flat_map(|prim| &prim.items) {
                match item.asset {
                    Asset::Animation(clip) => clips.extend(clip),
                    Asset::Object(inner) if !blueprints.contains(&inner) => blueprints.push(inner),
                    _ => {}
                }
            }
            searched += 1;
        }
        clips
    }

    /// Takes in some of the clips that have loaded, without waiting. One that was started early
    /// plays from now. Gives the files that could not be loaded.
    pub fn publish_clips(&mut self) -> Vec<(String, Error)> {
        let notices = self.library.publish(PUBLISHED_AT_ONCE);
        if !notices.is_empty() {
            self.begin_waiting_entries();
        }
        let failure = |notice| match notice {
            Notice::Failed(clip, error) => Some((self.library.source(clip).name.clone(), error)),
            Notice::Loaded(_) | Notice::Cancelled(_) => None,
        };
        notices.into_iter().filter_map(failure).collect()
    }

    /// An object gets its skeleton when one is first wanted.
    pub fn actor_of(&mut self, prim: PrimId) -> Result<ActorId, Refusal> {
        let object = self.present_object(prim)?;
        let actor = self[object].actor.unwrap_or_else(|| self.add_actor(None));
        Ok(*self[object].actor.insert(actor))
    }

    pub fn playing(&self, actor: ActorId) -> impl Iterator<Item = &str> {
        self.playlists[actor].entries.iter().map(|entry| entry.animation.name.as_str())
    }

    pub fn pose(&mut self, actor: ActorId) -> &Pose {
        self.crowd.pose(actor, self.now.seconds())
    }

    /// The avatars that are here, and the objects that have a skeleton.
    pub fn performers(&self) -> impl Iterator<Item = Performer> {
        let avatars = self.present_avatars().map(|id| Performer {
            label: self[id].label(),
            actor: self[id].actor,
            placement: self.placement_of(Thing::Avatar(id)),
            is_seated: self[id].is_sitting(),
        });
        let performs =
            |object: &Object| object.actor.is_some() && object.whereabouts != Whereabouts::Stowed;
        let mut objects: Vec<_> =
            self.objects.iter().filter(|(_, object)| performs(object)).collect();
        objects.sort_by_key(|(_, object)| object.serial);
        avatars.chain(objects.into_iter().filter_map(|(id, object)| {
            let (actor, label) = (object.actor?, self[object.root()].label.to_string());
            Some(Performer { label, actor, placement: self.root_placement(id), is_seated: false })
        }))
    }

    /// Into how many groups merging has gathered those who play the animation of this name.
    pub fn evaluators_of(&mut self, name: &str) -> usize {
        let entries = self.playlists.values().flat_map(|playlist| &playlist.entries);
        let named = entries.filter(|entry| entry.animation.name == name);
        let mut clips: Vec<_> =
            named.filter_map(|entry| self.clip(&entry.animation).cloned()).collect();
        clips.sort_by_key(Arc::as_ptr);
        clips.dedup_by(|a, b| Arc::ptr_eq(a, b));
        clips.iter().map(|clip| self.crowd.evaluators_of(clip, self.now.seconds())).sum()
    }

    pub(crate) fn add_actor(&mut self, avatar: Option<AvatarId>) -> ActorId {
        let actor = self.crowd.add_actor();
        self.playlists.insert(actor, Playlist { avatar, entries: Vec::new() });
        actor
    }

    pub(crate) fn remove_actor(&mut self, actor: ActorId) {
        self.stop_playing(actor, |_| true);
        self.playlists.remove(actor);
        self.crowd.remove_actor(actor);
    }

    /// Whether it is known that it will move no bone.
    pub(crate) fn is_motionless(&self, animation: &Animation) -> bool {
        match animation.motion {
            Motion::Uploaded(Some(clip))
                if matches!(self.library.status(clip), Status::Loading | Status::Unloaded) =>
            {
                false
            }
            _ => self.clip(animation).is_none_or(|clip| !clip.has_motion()),
        }
    }

    /// What is playing already starts again only if it is still easing in.
    pub(crate) fn play(&mut self, actor: ActorId, animation: Animation, script: Option<ScriptId>) {
        let entries = &self.playlists[actor].entries;
        if let Some(index) = entries.iter().position(|entry| entry.animation.key == animation.key) {
            if entries[index].eased_in.is_some_and(|time| self.now < time) {
                self.begin_entry(actor, index);
            }
            return;
        }
        if matches!(animation.motion, Motion::BuiltIn(it) if it.is_emote) {
            return;
        }
        if entries.len() >= MAX_PLAYING {
            let Animation { name, key, .. } = entries[0].animation.clone();
            self.stop_playing(actor, |entry| entry.animation.key == key);
            let text =
                format!("{MAX_PLAYING} animations play at most, so `{name}` has been dropped");
            script.inspect(|&script| self.report(script, HappeningKind::Throttled { text }));
        }
        let cause = script.map(|script| (self.origin(script), self[script].prim));
        self.playlists[actor].entries.push(Entry { animation, cause, eased_in: None, end: None });
        self.begin_entry(actor, self.playlists[actor].entries.len() - 1);
    }

    pub(crate) fn stop_playing(&mut self, actor: ActorId, stops: impl Fn(&Entry) -> bool) {
        for entry in self.playlists[actor].entries.extract_if(.., |entry| stops(entry)) {
            self.agenda.cancel(entry.end);
            self.crowd.stop(actor, entry.animation.key.into(), self.now.seconds());
        }
    }

    /// Takes a one-shot off its list. It has stopped by itself, or in slow motion soon will.
    pub(crate) fn end_animation(&mut self, actor: ActorId, key: Key) {
        let Playlist { avatar, entries } = &mut self.playlists[actor];
        let Some(entry) = entries.extract_if(.., |entry| entry.animation.key == key).next() else {
            return;
        };
        let (name, Some((origin, _))) = (entry.animation.name, entry.cause) else { return };
        let kind = match *avatar {
            Some(avatar) => {
                HappeningKind::AnimationStop { avatar: self.avatars[avatar].label(), name }
            }
            None => HappeningKind::ObjectAnimationStop { name },
        };
        self.happenings.push(Happening { time: self.now, origin, kind });
    }

    /// Plays what was started before its clip had arrived.
    pub(crate) fn begin_waiting_entries(&mut self) {
        for actor in self.playlists.keys().collect::<Vec<_>>() {
            for index in 0..self.playlists[actor].entries.len() {
                if self.playlists[actor].entries[index].eased_in.is_none() {
                    self.begin_entry(actor, index);
                }
            }
        }
    }

    fn clip(&self, animation: &Animation) -> Option<&Arc<Clip>> {
        match animation.motion {
            Motion::BuiltIn(built_in) => Some(built_in.clip()),
            Motion::Uploaded(clip) => match self.library.status(clip?) {
                Status::Ready(clip) => Some(clip),
                _ => None,
            },
        }
    }

    /// Does nothing while there is no clip.
    fn begin_entry(&mut self, actor: ActorId, index: usize) {
        let Some(clip) = self.clip(&self.playlists[actor].entries[index].animation).cloned() else {
            return;
        };
        let (entry, after) = (&mut self.playlists[actor].entries[index], |it| {
            self.now.after(WorldTime::from_seconds(it))
        });
        let key = entry.animation.key;
        self.agenda.cancel(entry.end);
        entry.eased_in = Some(after(clip.timing.ease_in));
        entry.end = clip
            .timing
            .natural_stop()
            .map(|stop| self.agenda.book(after(stop), Task::EndAnimation(actor, key)));
        self.crowd.start(actor, key.into(), clip, self.now.seconds());
    }
}

mod by_name {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::BuiltIn;

    pub fn serialize<S: Serializer>(animation: &BuiltIn, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(animation.name)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<&'static BuiltIn, D::Error> {
        BuiltIn::named(Deserialize::deserialize(deserializer)?)
            .ok_or_else(|| Error::custom("a built-in animation is unknown"))
    }
}
