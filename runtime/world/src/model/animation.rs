//! What each avatar and animated object is playing.
//!
//! A simulator keeps only these lists, and they are what scripts see. The [`Crowd`] stands for the
//! viewer, which moves the bones. It knows each skeleton as an *actor*.

use std::sync::Arc;

use glam::Vec3;
use lslvm_animation::{ActorId, BuiltIn, Clip, ClipId, Crowd, Library, Pose, Status};
use lslvm_vm::stored::require;
use serde::{Deserialize, Serialize};
use slotmap::SecondaryMap;

use super::border::{Border, Portable};
use super::happening::Origin;
use super::ids::{AvatarId, PrimId};
use super::key::Key;
use super::ticket::Ticket;
use super::time::WorldTime;
use super::validation::{KnownIds, Verdict};

/// The state of the animation system. The clips and the crowd are saved in a form of their own.
#[derive(Default)]
pub(crate) struct Animations {
    pub clips: Library,
    pub crowd: Crowd,
    pub playlists: SecondaryMap<ActorId, Playlist>,
    /// Holds the ragdoll's pose that was last asked for, so that it can be lent as the crowd's are.
    pub limp_pose: Option<Box<Pose>>,
}

impl Animations {
    /// Adds a skeleton that plays nothing, for an avatar or else for an object.
    pub fn add_actor(&mut self, avatar: Option<AvatarId>) -> ActorId {
        let actor = self.crowd.add_actor();
        if avatar.is_some() {
            self.crowd.mark_as_avatar(actor);
        }
        self.playlists.insert(actor, Playlist { avatar, entries: Vec::new(), gaze: None });
        actor
    }

    /// The clip that an animation plays, if it has one and that has loaded.
    pub fn clip(&self, animation: &Animation) -> Option<&Arc<Clip>> {
        match animation.source {
            ClipSource::BuiltIn(built_in) => Some(built_in.clip()),
            ClipSource::Uploaded(clip) => match self.clips.status(clip?) {
                Status::Ready(clip) => Some(clip),
                _ => None,
            },
        }
    }

    /// Whether the animation is known to move no bone. That is not known while its clip loads.
    pub fn is_motionless(&self, animation: &Animation) -> bool {
        match animation.source {
            ClipSource::Uploaded(Some(clip))
                if matches!(self.clips.status(clip), Status::Loading | Status::Unloaded) =>
            {
                false
            }
            _ => self.clip(animation).is_none_or(|clip| !clip.has_motion()),
        }
    }
}

/// An animation, as a script names it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Animation {
    pub name: String,
    pub key: Key,
    #[serde(rename = "motion")]
    pub source: ClipSource,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum ClipSource {
    BuiltIn(#[serde(with = "by_name")] &'static BuiltIn),
    /// `None` for an inventory item that is only a name.
    Uploaded(Option<ClipId>),
}

impl Animation {
    pub fn built_in(name: &str) -> Option<Self> {
        let found = BuiltIn::named(name)?;
        Some(Self {
            name: found.name.into(),
            key: found.key.into(),
            source: ClipSource::BuiltIn(found),
        })
    }

    pub fn validate(&self, known: &KnownIds<'_>) -> Verdict {
        let Self { source, name: _, key: _ } = self;
        let exists = match *source {
            ClipSource::BuiltIn(_) => true,
            ClipSource::Uploaded(clip) => clip.is_none_or(|clip| known.clips.contains(clip)),
        };
        require(exists, "an animation has no clip")
    }

    pub fn cross(&self, border: &mut impl Border) -> Self {
        let source = match self.source {
            ClipSource::BuiltIn(built_in) => ClipSource::BuiltIn(built_in),
            ClipSource::Uploaded(clip) => ClipSource::Uploaded(clip.map(|clip| border.clip(clip))),
        };
        Self { name: self.name.unchanged(), key: self.key.unchanged(), source }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Playlist {
    /// The avatar that plays it, or `None` if an object does.
    pub avatar: Option<AvatarId>,
    /// Oldest first.
    pub entries: Vec<PlaylistEntry>,
    #[serde(default)]
    pub gaze: Option<GazeTarget>,
}

/// What an avatar looks at.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum GazeTarget {
    /// In the coordinates of whichever region the avatar is in.
    Point(Vec3),
    /// An avatar or a prim, for as long as it is in the same region.
    Thing(Key),
}

impl Playlist {
    pub fn validate(&self, known: &KnownIds<'_>) -> Verdict {
        // `saved` checks that each playlist has exactly one performer.
        let Self { entries, avatar: _, gaze: _ } = self;
        entries.iter().try_for_each(|entry| entry.validate(known))
    }

    pub fn cross(&self, border: &mut impl Border) -> Self {
        Self {
            avatar: self.avatar.and_then(|avatar| border.traveller(avatar)),
            entries: self.entries.iter().map(|entry| entry.cross(border)).collect(),
            gaze: self.gaze,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PlaylistEntry {
    pub animation: Animation,
    /// The script that started it, and that script's prim, which may have gone since.
    pub cause: Option<(Origin, PrimId)>,
    /// When its easing in is over, or `None` while its clip has yet to load.
    pub eased_in: Option<WorldTime>,
    /// The task that ends it, unless it loops.
    pub end: Option<Ticket>,
    /// Whether its clip has played through. Only an object keeps such an entry.
    #[serde(default)]
    pub is_finished: bool,
}

impl PlaylistEntry {
    fn validate(&self, known: &KnownIds<'_>) -> Verdict {
        let Self { animation, cause: _, eased_in: _, end: _, is_finished: _ } = self;
        animation.validate(known)
    }

    fn cross(&self, border: &mut impl Border) -> Self {
        Self {
            animation: self.animation.cross(border),
            cause: self
                .cause
                .as_ref()
                .map(|(origin, prim)| (origin.unchanged(), border.prim(*prim).unwrap_or_default())),
            eased_in: self.eased_in.map(|time| border.clock().apply(time)),
            end: self.end.and_then(|ticket| border.ticket(ticket)),
            is_finished: self.is_finished,
        }
    }
}

/// Stores a built-in animation as its name.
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
