//! Finds what a scene's names stand for, at the moment that a line is played.

use lslvm_animation::ActorId;
use lslvm_compiler::Value;
use lslvm_world::{AvatarId, PrimId, Refusal, Visitor};

use super::World;
use crate::KnownNames;
use crate::language::OWNER;
use crate::language::step::{Link, Literal};

impl World {
    /// The names that a line could use now.
    pub fn known_names(&self) -> KnownNames {
        let quoted = |name: String| if name.contains(' ') { format!("{name:?}") } else { name };
        let avatars = self.avatars.iter().filter_map(|name| self.regions.avatar(name));
        let buttons =
            avatars.flat_map(|(region, avatar)| self.regions.all[region][avatar].buttons());
        let scripts = self.regions.all.iter().flat_map(|region| {
            region.names.iter().flat_map(move |(object, &prim)| {
                region.instances(prim).map(move |(script, _)| quoted(format!("{object}.{script}")))
            })
        });
        KnownNames {
            avatars: self.avatars.iter().cloned().collect(),
            objects: self.objects.iter().cloned().collect(),
            buttons: buttons.map(str::to_owned).collect(),
            scripts: scripts.collect(),
        }
    }

    /// Puts the focus on the region of the named object or avatar, or else on the first region.
    pub(super) fn focus_on(&mut self, name: Option<&str>) {
        let region_of = |name| {
            let of_object = self.regions.object(name).map(|(region, _)| region);
            of_object.or_else(|| self.regions.avatar(name).map(|(region, _)| region))
        };
        self.regions.focus = name.and_then(region_of).unwrap_or(0);
    }

    /// Adds it to the region in focus.
    pub(super) fn add_avatar(&mut self, visitor: Visitor) -> AvatarId {
        self.avatars.push(visitor.label.clone());
        self.region_mut().add_avatar(visitor)
    }

    /// Makes the first avatar, who owns the land, if there is none yet.
    pub(super) fn require_owner(&mut self) {
        self.avatar("");
    }

    /// The avatar's id in the region in focus. A name that is no avatar's stands for the first
    /// avatar, who is made if need be.
    pub(super) fn avatar(&mut self, name: &str) -> AvatarId {
        let first = || self.regions.avatar(self.avatars.first()?);
        let Some((region, avatar)) = self.regions.avatar(name).or_else(first) else {
            let focus = std::mem::take(&mut self.regions.focus);
            self.add_avatar(Visitor::new(OWNER));
            self.regions.focus = focus;
            return self.avatar(OWNER);
        };
        match self.regions.all.get_disjoint_mut([region, self.regions.focus]) {
            Ok([home, here]) => here.introduce(&home[avatar]),
            Err(_) => avatar,
        }
    }

    /// The object's root prim. It must be in the region in focus.
    pub(super) fn object(&self, name: &str) -> Result<PrimId, Refusal> {
        match self.regions.object(name) {
            Some((region, prim)) if region == self.regions.focus => Ok(prim),
            Some((region, _)) => {
                let (there, here) = (self.regions.all[region].name(), self.region().name());
                Err(Refusal(format!("{name} is in {there}, not in {here}")))
            }
            None => Err(Refusal(format!("{name} is in no region"))),
        }
    }

    pub(super) fn prim(&self, link: &Link) -> Result<PrimId, Refusal> {
        self.region().linked_prim(self.object(&link.object)?, link.number)
    }

    /// The skeleton of an object or an avatar.
    pub(super) fn actor(&mut self, name: &str) -> Result<ActorId, Refusal> {
        if let Ok(object) = self.object(name) {
            return self.region_mut().actor_of(object);
        }
        let avatar = self.avatar(name);
        Ok(self.region()[avatar].actor)
    }

    pub(super) fn value_of(&mut self, literal: &Literal) -> Result<Value, Refusal> {
        let key = match literal {
            Literal::Value(value) => return Ok(value.clone()),
            Literal::KeyOf(name) => match self.regions.object(name) {
                Some((region, prim)) => self.regions.all[region].prim_key(prim)?,
                None => {
                    let avatar = self.avatar(name);
                    self.region()[avatar].key()
                }
            },
        };
        Ok(Value::Key(key.to_string()))
    }
}
