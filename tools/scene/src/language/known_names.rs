//! The names that a scene has given so far. How a line is read depends on them.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::cast::Cast;
use super::cursor::Cursor;
use super::step::{NewObject, Setup, Statement};
use super::variables::{Shape, Variable};

#[derive(Clone, Default)]
pub struct KnownNames {
    pub(crate) avatars: IndexSet<String>,
    pub(crate) objects: IndexSet<String>,
    pub(crate) variables: HashMap<String, Variable>,
    /// That of the scenes which a world has begun to play.
    pub(crate) cast: Cast,
    /// The labels in open dialogs. Only a running world knows these, and they serve to complete words.
    pub(crate) buttons: Vec<String>,
    /// Each is `OBJECT.SCRIPT`, known and used as the buttons are.
    pub(crate) scripts: Vec<String>,
}

impl KnownNames {
    /// Whether an avatar or an object has this name.
    pub fn contains(&self, name: &str) -> bool {
        self.avatars.contains(name) || self.objects.contains(name)
    }

    pub(super) fn learn(&mut self, statement: &Statement) {
        let is_pending = matches!(statement, Statement::Pending { .. });
        match statement.outline() {
            Some(Statement::Setup(Setup::Avatar(avatar))) => {
                self.avatars.insert(avatar.visitor.label.clone());
            }
            Some(Statement::Setup(
                Setup::Object(NewObject { name, .. }) | Setup::Rezzed { name, .. },
            )) => {
                self.objects.insert(name.clone());
            }
            Some(Statement::Let(name, value)) => {
                let value = if is_pending { Variable::Promised(None) } else { value.clone() };
                self.variables.insert(name.clone(), value);
            }
            Some(Statement::Watch { filter, capture: Some(name), .. }) => {
                // A value that is filled in later may bring more stars.
                let stars = if is_pending { usize::MAX } else { filter.star_count() };
                let shape = Shape { kind: filter.kind, stars };
                self.variables.insert(name.clone(), Variable::Promised(Some(shape)));
            }
            _ => {}
        }
    }

    /// Learns the name that a bad line was to give, so that its later uses are not mistakes too.
    pub(super) fn learn_despite_mistake(&mut self, line: &str) {
        let words = Vec::from_iter(Cursor::new(line).words().map(|word| word.text));
        let variable = match &Vec::from_iter(words.iter().map(String::as_str))[..] {
            ["avatar", name, ..] => return self.avatars.extend([name.to_string()]),
            ["object", name, ..] => return self.objects.extend([name.to_string()]),
            ["let" | "for", name, ..] => Some(*name),
            ["expect" | "repeat", rest @ ..] => {
                rest.windows(2).find(|pair| pair[0] == "as").map(|pair| pair[1])
            }
            _ => None,
        };
        self.variables.extend(variable.map(|name| (name.into(), Variable::Promised(None))));
    }
}
