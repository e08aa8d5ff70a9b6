//! What a script needs from the world around it.

use lslvm_compiler::builtins::Builtin;
use lslvm_compiler::{Rotation, Type, Value, Vector};

use crate::{Fault, Halted, Item};

/// The world, as one script sees it. Its methods must not panic: that would abort the process,
/// since no unwinding may cross machine code.
pub trait Host {
    /// Carries out a library function that [needs a host](crate::needs_host). The arguments have
    /// the types in the function's signature. Its forced delay is added afterwards.
    fn call(&mut self, function: Builtin, arguments: &[Argument<'_>]) -> Reply;

    /// Whether it makes a copy of each list that it is given. A list whose copy would be out of all
    /// proportion to the script's memory is then a collision.
    fn copies_lists(&self) -> bool {
        true
    }

    /// The fuel that the last call or reservation has cost, beyond the price of every call.
    fn extra_fuel(&mut self) -> u64 {
        0
    }

    /// Whether the host wants to answer, just now, a function that it [may
    /// replace](crate::is_replaceable). It must then reply with a value.
    fn replaces(&self, _function: Builtin) -> bool {
        false
    }

    /// The script is about to make this its memory limit, unless there is no room for it.
    fn reserve(&mut self, _limit: u32) -> bool {
        true
    }

    /// The script has gone on to this many of its [spare slices](crate::SpareSlices). It comes
    /// before any call, reservation or `print` that follows them.
    fn pass_slices(&mut self, _count: u64) {}

    /// A function that needs no world has met a mistake, which the script survives.
    fn complain(&mut self, _text: &str) {}

    /// Whether a script that has probes is to stop at them, for [`Host::watch`].
    fn is_watching(&self) -> bool {
        false
    }

    /// The script is at a probe, or has met this fault. A host that watches must give no spare slices.
    fn watch(&mut self, _script: Halted<'_>, _fault: Option<&Fault>) {}

    /// LSL's `print`. Only a fault in the reply counts, since a script cannot wait there.
    fn print(&mut self, text: &str) -> Reply;
}

#[derive(Clone, Copy, Debug)]
pub enum Argument<'a> {
    Integer(i32),
    Float(f32),
    /// A string or a key.
    Text(&'a str),
    Vector(Vector),
    Rotation(Rotation),
    List(Items<'a>),
}

/// A list that can only be read. A host that shared its text could not let the script move to
/// another thread.
#[derive(Clone, Copy, Debug)]
pub struct Items<'a>(pub(crate) &'a [Item]);

impl<'a> Items<'a> {
    pub fn iter(self) -> impl ExactSizeIterator<Item = ItemRef<'a>> {
        self.0.iter().map(Item::borrowed)
    }
}

/// One item of a list, with its text borrowed. Thousands of items can share one long text, so
/// copying them all could take far more than the script's memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemRef<'a> {
    Integer(i32),
    Float(f32),
    String(&'a str),
    Key(&'a str),
    Vector(Vector),
    Rotation(Rotation),
}

impl<'a> ItemRef<'a> {
    /// Gives `None` for a list, which cannot be an item.
    pub fn of(value: &'a Value) -> Option<Self> {
        Some(match value {
            &Value::Integer(number) => Self::Integer(number),
            &Value::Float(number) => Self::Float(number),
            Value::String(text) => Self::String(text),
            Value::Key(text) => Self::Key(text),
            &Value::Vector(vector) => Self::Vector(vector),
            &Value::Rotation(rotation) => Self::Rotation(rotation),
            Value::List(_) => return None,
        })
    }

    pub fn ty(self) -> Type {
        match self {
            Self::Integer(_) => Type::Integer,
            Self::Float(_) => Type::Float,
            Self::String(_) => Type::String,
            Self::Key(_) => Type::Key,
            Self::Vector(_) => Type::Vector,
            Self::Rotation(_) => Type::Rotation,
        }
    }

    pub fn to_value(self) -> Value {
        match self {
            Self::Integer(number) => Value::Integer(number),
            Self::Float(number) => Value::Float(number),
            Self::String(text) => Value::String(text.into()),
            Self::Key(text) => Value::Key(text.into()),
            Self::Vector(vector) => Value::Vector(vector),
            Self::Rotation(rotation) => Value::Rotation(rotation),
        }
    }
}

impl Argument<'_> {
    /// `ty` tells a key from a string.
    pub fn to_value(self, ty: Type) -> Value {
        match self {
            Argument::Integer(number) => Value::Integer(number),
            Argument::Float(number) => Value::Float(number),
            Argument::Text(text) if ty == Type::Key => Value::Key(text.into()),
            Argument::Text(text) => Value::String(text.into()),
            Argument::Vector(vector) => Value::Vector(vector),
            Argument::Rotation(rotation) => Value::Rotation(rotation),
            Argument::List(items) => Value::List(items.iter().map(ItemRef::to_value).collect()),
        }
    }
}

/// How a call ends. Without a value of the function's type, the script gets that type's default.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Nothing,
    Value(Value),
    /// Suspends the script for this many seconds.
    Sleep(f32),
    /// Abandons the handler; the host then resets the script.
    Reset,
    /// Stops the script with this run-time error.
    Fault(String),
}
