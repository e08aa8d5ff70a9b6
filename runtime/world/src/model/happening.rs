//! What can be observed of a run.

use std::borrow::Cow;
use std::sync::Arc;

use lslvm_compiler::Value;
use lslvm_vm::Fault;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantNames};

use super::border::portable;
use super::sharing;
use super::time::WorldTime;

#[derive(Clone, Debug, PartialEq)]
pub struct Happening {
    pub time: WorldTime,
    pub origin: Origin,
    pub kind: HappeningKind,
}

/// The script that caused a happening.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The name under which its object came into the region. No script can change it.
    #[serde(with = "sharing")]
    pub object: Arc<str>,
    /// The name that its prim has now.
    pub prim: Arc<str>,
    pub script: Arc<str>,
    /// The path of the script's source.
    #[serde(with = "sharing")]
    pub file: Arc<str>,
}

portable!(Origin { object, prim, script, file });

/// The names of the variants and of their fields are those of the command's JSON, and must not
/// change. An `avatar` is the name that a scene gave one, or else the key that the script gave.
#[derive(Clone, Debug, PartialEq, Serialize, IntoStaticStr, VariantNames)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum HappeningKind {
    OwnerSay {
        text: String,
    },
    Print {
        text: String,
    },
    HoverText {
        text: String,
    },
    Chat {
        channel: i32,
        range: ChatRange,
        text: String,
        /// The recipient of direct chat, if that is an avatar.
        #[serde(skip_serializing_if = "Option::is_none")]
        avatar: Option<String>,
    },
    InstantMessage {
        avatar: String,
        text: String,
    },
    Dialog {
        avatar: String,
        text: String,
        buttons: Vec<String>,
        channel: i32,
    },
    LinkMessage {
        link: i32,
        number: i32,
        text: String,
        key: String,
    },
    AnimationStart {
        avatar: String,
        name: String,
        /// Whether the animation is known to move no bone, as when its clip is missing.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        motionless: bool,
    },
    AnimationStop {
        avatar: String,
        name: String,
    },
    ObjectAnimationStart {
        name: String,
    },
    ObjectAnimationStop {
        name: String,
    },
    /// A question for an avatar; `text` names the permissions.
    PermissionRequest {
        avatar: String,
        text: String,
    },
    Sound {
        action: SoundAction,
        name: String,
        volume: f32,
    },
    /// Something that only a viewer would show, such as particles, is now set to `value`.
    Setting {
        name: &'static str,
        value: String,
    },
    LoadUrl {
        avatar: String,
        url: String,
        text: String,
    },
    Map {
        avatar: String,
        text: String,
    },
    /// An item goes to an avatar or to another object.
    Give {
        to: String,
        name: String,
    },
    /// The owner pays an avatar.
    Money {
        avatar: String,
        amount: i32,
    },
    Rez {
        name: String,
    },
    Die {
        name: String,
    },
    /// An object goes back to its owner's inventory.
    Returned {
        name: String,
    },
    Teleport {
        avatar: String,
        text: String,
    },
    /// A change to the parcel.
    Land {
        text: String,
    },
    HttpRequest {
        method: String,
        url: String,
        body: String,
    },
    /// A script's answer to a request from outside the region.
    HttpResponse {
        status: i32,
        text: String,
    },
    Email {
        to: String,
        subject: String,
        text: String,
    },
    /// The region is holding a script back.
    Throttled {
        text: String,
    },
    /// A complaint that the script survives.
    ScriptError {
        text: String,
    },
    #[serde(skip)]
    Fault(Fault),
    /// The script's first call of a function that has no effect here.
    Unsimulated {
        function: &'static str,
    },
    /// A handler starts. Only a region that traces reports this.
    Event {
        name: &'static str,
        text: String,
    },
    /// A library call that needs a world, likewise.
    Call {
        name: &'static str,
        text: String,
    },
    /// A function that was called from outside has returned.
    Result {
        function: String,
        /// The call and its result, as LSL.
        text: String,
        #[serde(skip)]
        value: Option<Value>,
        #[serde(skip)]
        tag: u64,
    },
    /// A global, or the state, that was asked for from outside.
    Show {
        name: String,
        /// As LSL.
        value: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChatRange {
    Whisper,
    Say,
    Shout,
    Region,
    /// To one avatar or prim.
    Direct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SoundAction {
    Play,
    Loop,
    Trigger,
    Preload,
    Adjust,
    Stop,
}

impl HappeningKind {
    pub const NAMES: &[&str] = Self::VARIANTS;

    /// Whether a happening of this kind can have a [recipient](Self::recipient).
    pub fn is_addressed(name: &str) -> bool {
        let addressed = "chat instant_message dialog animation_start animation_stop permission_request \
            load_url map money teleport give email";
        addressed.split(' ').any(|kind| kind == name)
    }

    /// Whether a happening of this kind has a [number](Self::number).
    pub fn is_numbered(name: &str) -> bool {
        matches!(name, "chat" | "dialog" | "link_message" | "http_response")
    }

    /// Whether only a region that traces reports this kind.
    pub fn is_traced(name: &str) -> bool {
        matches!(name, "event" | "call")
    }

    pub fn name(&self) -> &'static str {
        self.into()
    }

    /// What a scene's pattern is matched against.
    pub fn main_text(&self) -> Cow<'_, str> {
        match self {
            Self::OwnerSay { text }
            | Self::Print { text }
            | Self::HoverText { text }
            | Self::Chat { text, .. }
            | Self::InstantMessage { text, .. }
            | Self::Dialog { text, .. }
            | Self::LinkMessage { text, .. }
            | Self::PermissionRequest { text, .. }
            | Self::Map { text, .. }
            | Self::Teleport { text, .. }
            | Self::Land { text }
            | Self::HttpResponse { text, .. }
            | Self::Email { text, .. }
            | Self::Throttled { text }
            | Self::Event { text, .. }
            | Self::Call { text, .. }
            | Self::Result { text, .. }
            | Self::ScriptError { text } => text.into(),
            Self::AnimationStart { name, .. }
            | Self::AnimationStop { name, .. }
            | Self::ObjectAnimationStart { name }
            | Self::ObjectAnimationStop { name }
            | Self::Give { name, .. }
            | Self::Rez { name }
            | Self::Returned { name }
            | Self::Die { name } => name.into(),
            Self::LoadUrl { url, .. } | Self::HttpRequest { url, .. } => url.into(),
            Self::Sound { action, name, .. } => format!("{} {name}", <&str>::from(action)).into(),
            Self::Setting { name, value } => format!("{name}: {value}").into(),
            Self::Show { name, value } => format!("{name} = {value}").into(),
            Self::Money { amount, .. } => amount.to_string().into(),
            Self::Fault(fault) => fault.to_string().into(),
            Self::Unsimulated { function } => Cow::Borrowed(function),
        }
    }

    /// Whom it is addressed to.
    pub fn recipient(&self) -> Option<&str> {
        match self {
            Self::Chat { avatar, .. } => avatar.as_deref(),
            Self::InstantMessage { avatar, .. }
            | Self::Dialog { avatar, .. }
            | Self::AnimationStart { avatar, .. }
            | Self::AnimationStop { avatar, .. }
            | Self::PermissionRequest { avatar, .. }
            | Self::LoadUrl { avatar, .. }
            | Self::Map { avatar, .. }
            | Self::Money { avatar, .. }
            | Self::Teleport { avatar, .. } => Some(avatar),
            Self::Give { to, .. } | Self::Email { to, .. } => Some(to),
            _ => None,
        }
    }

    /// Its channel, its link message's number, or its status.
    pub fn number(&self) -> Option<i32> {
        match *self {
            Self::Chat { channel, .. } | Self::Dialog { channel, .. } => Some(channel),
            Self::LinkMessage { number, .. } => Some(number),
            Self::HttpResponse { status, .. } => Some(status),
            _ => None,
        }
    }
}
