//! An event on its way to a handler.

use std::sync::Arc;

use glam::Vec3;
use lslvm_compiler::Value;
use lslvm_compiler::builtins::Event;

use crate::{Click, Key, Placement};

/// Every script that gets the event shares its arguments.
#[derive(Clone)]
pub(crate) struct Raised {
    pub event: Event,
    pub arguments: Arc<[Value]>,
    /// What the `llDetected*` functions read while it is handled.
    pub detected: Arc<[Detected]>,
}

/// An avatar or an object, as it was when it touched, collided or was sensed.
#[derive(Clone)]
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
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub click: Click,
    pub texture_point: Vec3,
    pub position: Vec3,
    pub normal: Vec3,
    pub binormal: Vec3,
}

impl Raised {
    pub fn new(event: Event, arguments: Vec<Value>) -> Self {
        Self { arguments: arguments.into(), ..Self::bare(event) }
    }

    /// An event that has no parameters.
    pub fn bare(event: Event) -> Self {
        Self { event, arguments: Arc::default(), detected: Arc::default() }
    }

    /// An event whose one parameter is a count of what was detected.
    pub fn detection(event: Event, detected: Vec<Detected>) -> Self {
        let count = Value::Integer(detected.len() as i32);
        Self { event, arguments: [count].into(), detected: detected.into() }
    }
}
