//! All that a scene brings in, wherever its lines stand. A filter may name what a later line gives.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use lslvm_compiler::builtins::Builtin;
use lslvm_world::Visitor;

use super::step::{Action, NewAvatar, NewObject, Setup, Statement};
use super::{KnownNames, OWNER, Scene};

/// The name of the first region, until a line gives it another.
const FIRST_REGION: &str = "Sandbox";

/// A line that cannot be read ahead may name an avatar or a region if it has one of these.
const NAMING_WORDS: [&str; 4] = ["avatar", "object", "region", "crosses"];

#[derive(Clone, Default)]
pub struct Cast {
    pub avatars: IndexSet<String>,
    /// The scene's name for each full name and each given key. `None` if several avatars share it.
    aliases: HashMap<String, Option<String>>,
    pub regions: IndexSet<String>,
    pub stubs: HashSet<Builtin>,
    /// Whether a line takes such a name from a happening, so that any name may yet be right.
    pub is_open: bool,
}

impl Cast {
    /// That of a scene which starts in a world where `names` are known.
    pub(super) fn of(scene: &Scene, names: &KnownNames) -> Self {
        let mut cast = names.cast.clone();
        cast.avatars.extend(names.avatars.iter().cloned());
        if cast.regions.is_empty() && !starts_by_naming_region(scene) {
            cast.regions.insert(FIRST_REGION.into());
        }
        for step in scene.all_steps() {
            let gives_name = match step.statement.outline() {
                Some(outline) => cast.learn(outline),
                None => step.text.split_whitespace().any(|word| NAMING_WORDS.contains(&word)),
            };
            cast.is_open |= gives_name && matches!(step.statement, Statement::Pending { .. });
        }
        let first_outside_tests = scene.steps.iter().find_map(|step| match &step.statement {
            Statement::Setup(Setup::Avatar(avatar)) => Some(&avatar.visitor.label),
            _ => None,
        });
        match names.avatars.first().or(first_outside_tests) {
            Some(first) => cast.add_alias(OWNER, first),
            None => cast.add_avatar(&Visitor::new(OWNER)),
        }
        cast
    }

    pub fn extend(&mut self, other: &Self) {
        let Self { avatars, aliases, regions, stubs, is_open } = other.clone();
        self.avatars.extend(avatars);
        self.aliases.extend(aliases);
        self.regions.extend(regions);
        self.stubs.extend(stubs);
        self.is_open |= is_open;
    }

    /// The scene's name for the avatar that has this full name or key.
    pub fn avatar_known_as(&self, alias: &str) -> Option<String> {
        self.aliases.get(alias).filter(|_| !self.avatars.contains(alias))?.clone()
    }

    /// Gives whether the line names a new avatar or a region.
    fn learn(&mut self, statement: &Statement) -> bool {
        let region = match statement {
            Statement::Setup(Setup::Avatar(NewAvatar { visitor, region, key })) => {
                self.add_avatar(visitor);
                if let Some(key) = key {
                    self.add_alias(&key.to_string(), &visitor.label);
                }
                self.regions.extend(region.clone());
                return true;
            }
            Statement::Setup(
                Setup::Object(NewObject { region, .. }) | Setup::Region { name: region, .. },
            ) => region.as_ref(),
            Statement::Action(Action::Cross { to, .. }) => Some(to),
            // Its action is read only when it is done.
            Statement::Whenever { action, .. } => return action.contains("crosses"),
            Statement::Setup(Setup::Stub(function, _)) => {
                self.stubs.insert(*function);
                None
            }
            _ => None,
        };
        self.regions.extend(region.cloned());
        region.is_some()
    }

    fn add_avatar(&mut self, Visitor { label, name, .. }: &Visitor) {
        self.avatars.insert(label.clone());
        self.add_alias(name, label);
    }

    fn add_alias(&mut self, alias: &str, label: &str) {
        let known = self.aliases.entry(alias.into()).or_insert_with(|| Some(label.into()));
        known.take_if(|known| known != label);
    }
}

/// Whether the first region has lost its usual name before anything can happen there.
fn starts_by_naming_region(scene: &Scene) -> bool {
    let mut statements = scene.steps.iter().map(|step| &step.statement);
    let first = statements.find(|statement| match statement {
        Statement::Setup(Setup::Avatar(avatar)) => avatar.region.is_some(),
        Statement::Never(_) | Statement::Let(..) => false,
        _ => true,
    });
    matches!(first, Some(Statement::Setup(Setup::Region { name: Some(_), .. })))
}
