//! An event on its way to a handler.

use std::ops::Deref;
use std::sync::Arc;

use glam::Vec3;
use lslvm_compiler::Value;
use lslvm_compiler::builtins::Event;
use serde::{Deserialize, Serialize};

use crate::{Click, Key, Placement};

/// Every script that gets the event shares its arguments.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Raised {
    pub event: Event,
    pub arguments: Shared<Value>,
    /// What the `llDetected*` functions read while it is handled.
    pub detected: Shared<Detected>,
}

/// An avatar or an object, as it was when it touched, collided or was sensed.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Detected {
    pub key: Key,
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
}

/// The place that was touched, in the region's axes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Touch {
    pub click: Click,
    pub texture_point: Vec3,
    pub position: Vec3,
    pub normal: Vec3,
    pub binormal: Vec3,
}

/// An empty `Arc<[T]>` would have every thread count its references in one place.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Shared<T>(Option<Arc<[T]>>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> From<Vec<T>> for Shared<T> {
    fn from(items: Vec<T>) -> Self {
        Self((!items.is_empty()).then(|| items.into()))
    }
}

impl<T> Deref for Shared<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl Raised {
    /// Whether the arguments are those of the event.
    pub fn is_sound(&self) -> bool {
        self.event.takes(&self.arguments)
    }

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
}
