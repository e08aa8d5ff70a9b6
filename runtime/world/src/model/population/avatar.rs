//! One avatar: a visitor whom a scene plays.

use std::collections::BTreeMap;

use glam::Vec3;
use lslvm_animation::ActorId;
use serde::{Deserialize, Serialize};

use crate::library::{Dialog, Question};
use crate::playlist::Animation;
use crate::region::ObjectId;
use crate::{Key, Placement, PrimId};

pub(crate) const AVATAR_SIZE: Vec3 = Vec3::new(0.45, 0.6, 1.9);

/// Who an avatar is, and what it brings along.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Visitor {
    /// What scenes and happenings call it.
    pub label: String,
    /// Such as "Ann Tester".
    pub name: String,
    pub position: Option<Vec3>,
    /// Its active group, which its objects share.
    pub group: Option<String>,
    pub language: String,
    /// Linden dollars.
    pub balance: i64,
}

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

#[derive(Clone, Serialize, Deserialize)]
pub struct Avatar {
    pub(crate) key: Key,
    pub(crate) visitor: Visitor,
    pub(crate) group: Key,
    pub(crate) present: bool,
    /// Set while it is in another region, to the balance that it had then. What it is paid here
    /// meanwhile reaches it when it comes back.
    pub(crate) abroad: Option<i64>,
    /// In the region; while it sits, relative to the root of its seat.
    pub(crate) local: Placement,
    pub(crate) seat: Option<Seat>,
    pub(crate) movement: Movement,
    pub(crate) attachments: Vec<ObjectId>,
    /// What it had on when it left.
    pub(crate) outfit: Vec<ObjectId>,
    pub actor: ActorId,
    /// By movement state.
    pub(crate) overrides: BTreeMap<String, Animation>,
    /// Oldest first.
    pub(crate) dialogs: Vec<Dialog>,
    pub(crate) questions: Vec<Question>,
    /// `CONTROL_*` bits.
    pub(crate) held_keys: i32,
    pub(crate) joined_experience: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub prim: PrimId,
    /// Whether the avatar has taken the prim's sit target.
    pub on_target: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Movement {
    Standing,
    Walking,
    Running,
    Flying,
    Sitting,
}

impl Movement {
    /// As `llGetAnimation` gives it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Movement::Standing => "Standing",
            Movement::Walking => "Walking",
            Movement::Running => "Running",
            Movement::Flying => "Flying",
            Movement::Sitting => "Sitting",
        }
    }

    /// Second Life's usual speeds, in metres a second.
    pub(crate) fn speed(self) -> f32 {
        match self {
            Movement::Standing | Movement::Sitting => 0.0,
            Movement::Walking => 3.2,
            Movement::Running => 5.13,
            Movement::Flying => 16.0,
        }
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
        }
    }

    pub fn key(&self) -> Key {
        self.key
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

    pub fn has_question(&self) -> bool {
        !self.questions.is_empty()
    }

    pub fn label(&self) -> String {
        self.visitor.label.clone()
    }
}
