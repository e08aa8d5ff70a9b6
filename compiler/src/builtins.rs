//! Every function, event and constant that LSL predefines, from the tables in `data/`.

use std::fmt;
use std::ops::Deref;

use crate::{Type, Value, syntax};

include!(concat!(env!("OUT_DIR"), "/builtins.rs"));

#[derive(Debug)]
pub struct FunctionInfo {
    pub name: &'static str,
    pub result: Option<Type>,
    pub parameters: &'static [Type],
    /// Seconds for which a call puts an LSO script to sleep.
    pub lso_delay: f32,
    /// Seconds for which a call puts a Mono script to sleep.
    pub mono_delay: f32,
    /// Whether Linden Lab lists the result as depending on the arguments alone.
    pub pure: bool,
    /// Whether it is lslvm's own, and so unknown unless [extensions](crate::Options) are on.
    pub is_extension: bool,
    pub is_deprecated: bool,
    /// Whether a script is refused a global, a function or a state of this name.
    pub is_reserved: bool,
}

#[derive(Debug)]
pub struct EventInfo {
    pub name: &'static str,
    pub parameters: &'static [Type],
}

impl EventInfo {
    /// Whether the arguments have exactly the types of its parameters.
    #[inline]
    pub fn takes(&self, arguments: &[Value]) -> bool {
        arguments.iter().map(Value::ty).eq(self.parameters.iter().copied())
    }
}

#[derive(Debug)]
pub struct ConstantInfo {
    pub name: &'static str,
    literal: &'static str,
    /// Whether a script is refused anything of its own with this name.
    pub is_reserved: bool,
}

impl ConstantInfo {
    pub fn value(&self) -> Value {
        syntax::literal(self.literal).expect("every constant's literal is read by a test")
    }
}

/// Declares a small handle that dereferences to a row of a table.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident => $row:ty, $table:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u16);

        impl $name {
            pub fn named(name: &str) -> Option<Self> {
                let row = $table.binary_search_by(|row| row.name.cmp(name)).ok()?;
                Some(Self(row as u16))
            }

            pub fn all() -> impl ExactSizeIterator<Item = Self> {
                (0..$table.len() as u16).map(Self)
            }

            /// The row's number, which changes when the table grows.
            pub fn index(self) -> usize {
                self.0.into()
            }

            pub fn from_index(index: usize) -> Option<Self> {
                (index < $table.len()).then_some(Self(index as u16))
            }
        }

        impl Deref for $name {
            type Target = $row;

            fn deref(&self) -> &$row {
                &$table[self.index()]
            }
        }

        /// By name, since the table grows.
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let name = <&str>::deserialize(deserializer)?;
                Self::named(name).ok_or_else(|| serde::de::Error::custom(format_args!("`{name:.64}` is unknown")))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(self.name)
            }
        }
    };
}

handle! {
    /// A library function, such as `llSay`.
    Builtin => FunctionInfo, FUNCTIONS
}
handle! {
    /// An event, such as `touch_start`.
    Event => EventInfo, EVENTS
}
handle! {
    /// A named constant, such as `PI`.
    NamedConstant => ConstantInfo, CONSTANTS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_constant_has_the_type_that_its_row_states() {
        for row in include_str!("../data/constants.tsv").lines().skip(1) {
            let fields: Vec<_> = row.split('\t').collect();
            let constant = NamedConstant::named(fields[0]).unwrap();
            assert_eq!(constant.value().ty().to_string(), fields[1], "{row}");
        }
    }

    #[test]
    fn rows_are_found_by_name() {
        let dialog = Builtin::named("llDialog").unwrap();
        assert_eq!(dialog.parameters, [Type::Key, Type::String, Type::List, Type::Integer]);
        assert_eq!((dialog.result, dialog.mono_delay), (None, 1.0));
        assert_eq!(Event::named("attach").unwrap().parameters, [Type::Key]);
        assert_eq!(NamedConstant::named("LINK_THIS").unwrap().value(), Value::Integer(-4));
        assert_eq!(Builtin::named("llsay"), None);
    }
}
