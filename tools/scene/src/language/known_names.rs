//! The names that a scene has given so far. How a line is read depends on them.

use indexmap::IndexSet;

use super::cursor::Cursor;
use super::step::{NewObject, Setup, Statement};

#[derive(Clone, Default)]
pub struct KnownNames {
    pub(crate) avatars: IndexSet<String>,
    pub(crate) objects: IndexSet<String>,
    /// The labels in open dialogs. Only a running world knows these, and they serve to complete words.
    pub(crate) buttons: Vec<String>,
    /// Each is `OBJECT.SCRIPT`, known and used as the buttons are.
    pub(crate) scripts: Vec<String>,
}

impl KnownNames {
    /// Whether an avatar or an object has this name.
    pub(crate) fn contains(&self, name: &str) -> bool {
        self.avatars.contains(name) || self.objects.contains(name)
    }

    pub(super) fn learn(&mut self, statement: &Statement) {
        match statement {
            Statement::Setup(Setup::Avatar(visitor, _)) => {
                _ = self.avatars.insert(visitor.label.clone())
            }
            Statement::Setup(
                Setup::Object(NewObject { name, .. }) | Setup::Rezzed { name, .. },
            ) => {
                self.objects.insert(name.clone());
            }
            _ => {}
        }
    }

    /// Learns the name that a bad line was to give, so that its later uses are not mistakes too.
    pub(super) fn learn_despite_mistake(&mut self, line: &str) {
        let mut cursor = Cursor::new(line);
        if let Some(names) =
            cursor.choose([("avatar", &mut self.avatars), ("object", &mut self.objects)])
        {
            names.extend(cursor.peek().map(|name| name.text));
        }
    }
}
