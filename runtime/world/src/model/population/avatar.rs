//! One avatar: a visitor whom a scene or a host program plays.

use std::collections::BTreeMap;

use glam::Vec3;
use lslvm_animation::ActorId;
use lslvm_vm::stored::require;
use serde::{Deserialize, Serialize};

use crate::model::animation::Animation;
use crate::model::border::{Border, Portable, portable};
use crate::model::damage::Wound;
use crate::model::dialog::Dialog;
use crate::model::ids::{ObjectId, PrimId};
use crate::model::key::Key;
use crate::model::permissions::Question;
use crate::model::physics::doll::Doll;
use crate::model::physics::walker::Walker;
use crate::model::physique::Movement;
use crate::model::space::Placement;
use crate::model::validation::{KnownIds, Verdict};

pub(crate) const MAX_ATTACHMENTS: usize = 38;

/// Who an avatar is, and what it brings along.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Visitor {
    /// What scenes and happenings call it.
    pub label: String,
    /// Such as "Ann Tester".
    pub name: String,
    /// Where it arrives. By default that is near the centre of the region.
    pub position: Option<Vec3>,
    /// Its active group, which its objects share.
    pub group: Option<String>,
    pub language: String,
    /// In Linden dollars.
    pub balance: i64,
}

portable!(Visitor { label, name, position, group, language, balance });

impl Visitor {
    pub fn new(label: &str) -> Self {
        Self {
            label: label.to_owned(),
            name: format!("{label} Resident"),
            position: None,
            group: None,
            language: "en-us".to_owned(),
            balance: 100_000,
        }
    }

    pub(crate) fn display_name(&self) -> &str {
        self.name.strip_suffix(" Resident").unwrap_or(&self.name)
    }

    pub(crate) fn username(&self) -> String {
        self.display_name().replace(' ', ".").to_lowercase()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Avatar {
    pub(crate) key: Key,
    pub(crate) visitor: Visitor,
    /// The key of its active group, or the null key.
    pub(crate) group: Key,
    /// Whether it is logged in, and in this region.
    pub(crate) present: bool,
    /// While it is in another region, the balance that it left with. What it is paid here
    /// meanwhile reaches it when it comes back.
    pub(crate) abroad: Option<i64>,
    pub(super) local: Placement,
    pub(crate) seat: Option<Seat>,
    pub(crate) movement: Movement,
    pub(crate) attachments: Vec<ObjectId>,
    /// What it had on when it logged out.
    pub(crate) outfit: Vec<ObjectId>,
    /// Its skeleton.
    pub actor: ActorId,
    /// The animations that replace the usual ones, by the name of the movement state.
    pub(crate) overrides: BTreeMap<String, Animation>,
    /// Oldest first.
    pub(crate) dialogs: Vec<Dialog>,
    /// Oldest first.
    pub(crate) questions: Vec<Question>,
    /// `CONTROL_*` bits.
    pub(crate) held_keys: i32,
    pub(crate) joined_experience: bool,
    #[serde(default)]
    pub(crate) walker: Option<Box<Walker>>,
    #[serde(default)]
    pub(crate) wound: Wound,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Seat {
    pub prim: PrimId,
    /// Whether the avatar has taken the prim's sit target.
    pub on_target: bool,
}

impl Seat {
    /// Gives `None` if the prim stays behind.
    fn cross(&self, border: &impl Border) -> Option<Self> {
        Some(Self { prim: border.prim(self.prim)?, on_target: self.on_target.unchanged() })
    }
}

impl Avatar {
    pub(crate) fn new(key: Key, visitor: Visitor, group: Key, position: Vec3) -> Self {
        Self {
            key,
            visitor,
            group,
            present: true,
            abroad: None,
            local: Placement::at(position),
            seat: None,
            movement: Movement::Standing,
            attachments: Vec::new(),
            outfit: Vec::new(),
            actor: ActorId::default(),
            overrides: BTreeMap::new(),
            dialogs: Vec::new(),
            questions: Vec::new(),
            held_keys: 0,
            joined_experience: false,
            walker: None,
            wound: Wound::default(),
        }
    }

    pub fn key(&self) -> Key {
        self.key
    }

    pub fn label(&self) -> String {
        self.visitor.label.clone()
    }

    pub fn balance(&self) -> i64 {
        self.visitor.balance
    }

    /// The buttons of every open dialog, newest dialog first.
    pub fn buttons(&self) -> impl Iterator<Item = &str> {
        self.dialogs.iter().rev().flat_map(|dialog| &dialog.buttons).map(String::as_str)
    }

    pub fn is_sitting(&self) -> bool {
        self.seat.is_some()
    }

    /// Whether physics is moving it.
    pub(crate) fn is_awake(&self) -> bool {
        self.present
            && self.seat.is_none()
            && self.walker.as_ref().is_some_and(|walker| walker.drift.is_awake)
    }

    /// Its ragdoll, while it has collapsed.
    pub(crate) fn doll(&self) -> Option<&Doll> {
        self.walker.as_ref()?.doll.as_deref()
    }

    /// Whether a script's request for permissions waits for its answer.
    pub fn has_question(&self) -> bool {
        !self.questions.is_empty()
    }

    /// Its placement in the region or, while it sits, relative to the root of its seat.
    pub(crate) fn local(&self) -> Placement {
        self.local
    }

    /// What it has been paid here since it left for another region.
    pub(crate) fn paid_while_away(&self) -> i64 {
        self.abroad.map_or(0, |before| self.balance().saturating_sub(before))
    }

    /// The prim that it sits on.
    pub(crate) fn seat_prim(&self) -> Option<PrimId> {
        self.seat.as_ref().map(|seat| seat.prim)
    }

    pub(crate) fn validate(&self, known: &KnownIds<'_>) -> Verdict {
        // `saved` checks that the seat, the attachments and the actor agree with their other ends.
        // The outfit may name objects that have gone.
        let Self {
            present,
            abroad,
            seat,
            attachments,
            overrides,
            questions,
            walker,
            key: _,
            visitor: _,
            group: _,
            local: _,
            movement: _,
            outfit: _,
            actor: _,
            dialogs: _,
            held_keys: _,
            joined_experience: _,
            wound: _,
        } = self;
        let has_left = !present && seat.is_none() && attachments.is_empty();
        require(abroad.is_none() || has_left, "an avatar is in two places")?;
        require(attachments.len() <= MAX_ATTACHMENTS, "an avatar wears too many objects")?;
        require(walker.iter().all(|walker| walker.is_valid()), "a ragdoll is impossible")?;
        questions.iter().try_for_each(|question| question.validate(known))?;
        overrides.values().try_for_each(|animation| animation.validate(known))
    }

    /// `actor` is its skeleton in the new region.
    pub(crate) fn cross(&self, actor: ActorId, border: &mut impl Border) -> Self {
        let overrides = self
            .overrides
            .iter()
            .map(|(state, animation)| (state.unchanged(), animation.cross(border)))
            .collect();
        Self {
            key: self.key.unchanged(),
            visitor: self.visitor.unchanged(),
            group: self.group.unchanged(),
            present: self.present.unchanged(),
            abroad: None,
            local: self.local.unchanged(),
            seat: self.seat.as_ref().and_then(|seat| seat.cross(border)),
            movement: self.movement.unchanged(),
            attachments: self.attachments.iter().filter_map(|&worn| border.object(worn)).collect(),
            outfit: Vec::new(),
            actor,
            overrides,
            dialogs: self.dialogs.iter().map(|dialog| dialog.cross(border)).collect(),
            questions: self
                .questions
                .iter()
                .filter_map(|question| question.cross(border))
                .collect(),
            held_keys: self.held_keys.unchanged(),
            joined_experience: self.joined_experience.unchanged(),
            walker: self.walker.unchanged(),
            wound: self.wound.cross(border.clock()),
        }
    }
}
