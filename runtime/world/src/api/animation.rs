//! Loading clips, and seeing the poses that they give.

use std::sync::Arc;

use lslvm_animation::{ActorId, BONE_COUNT, ClipId, Crowd, Frame, Library, Pose};

use super::Region;
use crate::model::animation::GazeTarget;
use crate::model::ids::{AvatarId, BlueprintId, PrimId, Thing};
use crate::model::inventory::Asset;
use crate::model::population::object::Object;
use crate::model::refusal::Refusal;
use crate::systems::{animations, ragdolls, surroundings};

/// An avatar or an object with a skeleton, as it is to be drawn.
pub struct Performer {
    pub label: String,
    pub actor: ActorId,
    pub is_seated: bool,
    /// Whether physics is moving it.
    pub is_awake: bool,
}

impl Region {
    /// The clips that the region's items can hold.
    pub fn library(&mut self) -> &mut Library {
        &mut self.state.animations.clips
    }

    /// The skeletons of all performers. Their clock is [`Region::now`], in seconds.
    pub fn crowd(&mut self) -> &mut Crowd {
        &mut self.state.animations.crowd
    }

    /// The clips of an object, and of every object that it can rez.
    pub fn clips_of(&self, blueprint: BlueprintId) -> Vec<ClipId> {
        let mut clips = Vec::new();
        let mut blueprints = vec![blueprint];
        let mut searched = 0;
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

    /// Takes in some of the clips that have loaded, and returns the files that could not be loaded.
    pub fn publish_clips(&mut self) -> Vec<(String, lslvm_animation::Error)> {
        animations::publish_clips(&mut self.state)
    }

    /// The skeleton of the object that `prim` is in, which is made if it has none.
    pub fn actor_of(&mut self, prim: PrimId) -> Result<ActorId, Refusal> {
        animations::actor_of(&mut self.state, prim)
    }

    /// The names of the animations that a skeleton is playing, oldest first.
    pub fn playing(&self, actor: ActorId) -> impl Iterator<Item = &str> {
        self.state.animations.playlists[actor]
            .entries
            .iter()
            .filter(|entry| !entry.is_finished)
            .map(|entry| entry.animation.name.as_str())
    }

    /// Turns an avatar's head and eyes to a target, or with `None` leaves them to its clips again.
    pub fn look_at(&mut self, avatar: AvatarId, target: Option<GazeTarget>) {
        surroundings::look_at(&mut self.state, avatar, target)
    }

    /// Turns an avatar into a ragdoll, or has it get up.
    pub fn set_ragdoll(&mut self, avatar: AvatarId, is_limp: bool) {
        ragdolls::set(&mut self.state, avatar, is_limp)
    }

    pub fn pose(&mut self, actor: ActorId) -> &Pose {
        surroundings::tell(&mut self.state, actor);
        self.pose_at(actor, self.state.now.seconds())
    }

    /// A skeleton's pose at a time that is not before [`Region::now`].
    pub fn pose_at(&mut self, actor: ActorId, seconds: f64) -> &Pose {
        ragdolls::pose_at(&mut self.state, actor, seconds)
    }

    /// Where a skeleton stands: the frame in the region that its pose is relative to.
    pub fn ground_under(&self, actor: ActorId) -> Frame {
        let state = &self.state;
        let root = || {
            let found =
                state.population.objects.values().find(|object| object.actor == Some(actor));
            found.map(|object| Thing::Prim(object.root()))
        };
        let performer = state.animations.playlists[actor].avatar.map(Thing::Avatar).or_else(root);
        performer.map(|thing| state.ground_under(thing).into()).unwrap_or_default()
    }

    /// Each of a skeleton's bones in the region.
    pub fn bones(&mut self, actor: ActorId, seconds: f64) -> [Frame; BONE_COUNT] {
        let bones = self.pose_at(actor, seconds).in_model_space();
        let ground = self.ground_under(actor);
        bones.map(|bone| ground.compose(bone))
    }

    /// The avatars that are here, and then the objects that have a skeleton, oldest first.
    pub fn performers(&self) -> impl Iterator<Item = Performer> {
        let state = &self.state;
        let avatars = state.present_avatars().map(|id| Performer {
            label: state[id].label(),
            actor: state[id].actor,
            is_seated: state[id].is_sitting(),
            is_awake: self.avatar_motion(id).0,
        });
        let performs = |object: &Object| object.actor.is_some() && !object.is_stowed();
        let mut objects: Vec<_> =
            state.population.objects.iter().filter(|(_, object)| performs(object)).collect();
        objects.sort_by_key(|(_, object)| object.serial);
        avatars.chain(objects.into_iter().filter_map(|(_, object)| {
            let (actor, label) = (object.actor?, state[object.root()].label.to_string());
            Some(Performer { label, actor, is_seated: false, is_awake: object.is_awake() })
        }))
    }

    /// How many groups merging has made of those who play the animation of this name.
    pub fn evaluators_of(&mut self, name: &str) -> usize {
        let (now, playing) = (self.state.now.seconds(), &mut self.state.animations);
        let entries = playing.playlists.values().flat_map(|playlist| &playlist.entries);
        let named = entries.filter(|entry| entry.animation.name == name);
        let mut clips: Vec<_> =
            named.filter_map(|entry| playing.clip(&entry.animation).cloned()).collect();
        clips.sort_by_key(Arc::as_ptr);
        clips.dedup_by(|a, b| Arc::ptr_eq(a, b));
        clips.iter().map(|clip| playing.crowd.evaluators_of(clip, now)).sum()
    }
}
