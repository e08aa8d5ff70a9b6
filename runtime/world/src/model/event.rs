//! An event on its way to a handler, and what was detected with it.

use std::ops::Deref;
use std::sync::Arc;

use glam::Vec3;
use lslvm_compiler::Value;
use lslvm_compiler::builtins::Event;
use serde::{Deserialize, Serialize};

use super::border::{Portable, portable};
use super::key::Key;
use super::sharing;
use super::space::Placement;

/// An event with its arguments, which every script that gets it shares.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RaisedEvent {
    pub event: Event,
    pub arguments: Shared<Value>,
    /// What the `llDetected*` functions read while it is handled.
    pub detected: Shared<Detected>,
}

portable!(RaisedEvent { event, arguments, detected });

impl RaisedEvent {
    pub fn new(event: Event, arguments: Vec<Value>) -> Self {
        Self { arguments: arguments.into(), ..Self::bare(event) }
    }

    /// An event that has no parameters.
    pub fn bare(event: Event) -> Self {
        Self { event, arguments: Shared::default(), detected: Shared::default() }
    }

    /// An event whose one parameter is a count of what was detected.
    pub fn detection(event: Event, detected: Vec<Detected>) -> Self {
        let count = Value::Integer(detected.len() as i32);
        Self { event, arguments: vec![count].into(), detected: detected.into() }
    }

    /// Whether the arguments have the types of the event's parameters.
    pub fn is_valid(&self) -> bool {
        let Self { event, arguments, detected: _ } = self;
        event.takes(arguments)
    }
}

/// An avatar or an object, as it was when it touched, collided or was sensed.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Detected {
    pub key: Key,
    #[serde(with = "sharing")]
    pub name: Arc<str>,
    pub owner: Key,
    pub rezzer: Key,
    /// `AGENT`, `ACTIVE`, `PASSIVE` and `SCRIPTED` bits.
    pub kind: i32,
    pub placement: Placement,
    pub velocity: Vec3,
    pub same_group: bool,
    /// The link that was touched or hit.
    pub link: i32,
    pub touch: Option<Touch>,
    #[serde(default)]
    pub damage: Option<Box<Damage>>,
}

portable!(Detected {
    key,
    name,
    owner,
    rezzer,
    kind,
    placement,
    velocity,
    same_group,
    link,
    touch,
    damage
});

/// What one blow does.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Damage {
    /// Tells the region's blows apart.
    pub serial: u64,
    pub amount: f32,
    /// The amount before any script adjusted it.
    pub original: f32,
    /// One of `DAMAGE_TYPE_*`, or any other number.
    pub kind: i32,
}

portable!(Damage { serial, amount, original, kind });

/// The place that was touched, in the region's axes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Touch {
    pub click: Click,
    pub texture_point: Vec3,
    pub position: Vec3,
    pub normal: Vec3,
    pub binormal: Vec3,
}

portable!(Touch { click, texture_point, position, normal, binormal });

/// Where on a prim an avatar clicks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Click {
    pub face: i32,
    /// How far across the face and how far up it, each from 0 to 1.
    pub point: Vec3,
}

portable!(Click { face, point });

impl Default for Click {
    fn default() -> Self {
        Self { face: 0, point: Vec3::new(0.5, 0.5, 0.0) }
    }
}

/// A shared slice. The empty one is `None`, since all empty `Arc<[T]>`s share one reference count,
/// for which the threads of different regions would contend.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Shared<T: 'static>(Option<Items<T>>);

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound(serialize = "T: Serialize", deserialize = "T: Deserialize<'de>"))]
struct Items<T: 'static>(#[serde(with = "sharing")] Arc<[T]>);

impl<T: Portable> Portable for Shared<T> {}

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> From<Vec<T>> for Shared<T> {
    fn from(items: Vec<T>) -> Self {
        Self((!items.is_empty()).then(|| Items(items.into())))
    }
}

impl<T> Deref for Shared<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_ref().map_or(&[], |items| &items.0)
    }
}
