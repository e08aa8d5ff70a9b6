//! Finds what a scene's names stand for, at the moment that a line is played.

use std::path::Path;

use lslvm_animation::ActorId;
use lslvm_compiler::Value;
use lslvm_world::{AvatarId, Key, PrimId, Refusal, Visitor};

use super::World;
use crate::language::OWNER;
use crate::language::pending::{PendingLine, ReadLine};
use crate::language::step::{Link, Literal};
use crate::language::variables::Variable;
use crate::{Error, KnownNames, Problem, Scene, SourceFile};

impl World {
    /// The names that a line could use now.
    pub fn known_names(&self) -> KnownNames {
        let quoted = |name: String| if name.contains(' ') { format!("{name:?}") } else { name };
        let avatars = self.names.avatars.iter().filter_map(|name| self.regions.avatar(name));
        let buttons =
            avatars.flat_map(|(region, avatar)| self.regions.all[region][avatar].buttons());
        let scripts = self.regions.all.iter().flat_map(|region| {
            region.names.iter().flat_map(move |(object, &prim)| {
                region.instances(prim).map(move |(script, _)| quoted(format!("{object}.{script}")))
            })
        });
        let buttons = buttons.map(str::to_owned).collect();
        let mut names = KnownNames { buttons, scripts: scripts.collect(), ..self.names.clone() };
        names.cast.regions.extend(self.regions.all.iter().map(|region| region.name().to_owned()));
        names
    }

    /// Reads lines that are to be played here. Their paths are relative to the working folder.
    pub fn parse(&self, lines: SourceFile) -> Result<Scene, Error> {
        Scene::parse(&self.project, lines, Path::new(""), self.known_names())
    }

    /// What a line means, now that its variables have their values.
    pub(super) fn read_pending(
        &mut self,
        line: &PendingLine,
        capture: Option<(String, Variable)>,
    ) -> Result<ReadLine, Problem> {
        if line.names_owner() {
            self.require_owner();
        }
        let key_of = |name: &str| self.key_of(name).map_err(|refusal| refusal.0);
        line.read(&self.names, capture, &key_of)
            .map_err(|it| Problem::new(it.message).help(it.help))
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
    pub(super) fn add_avatar(
        &mut self,
        visitor: Visitor,
        key: Option<Key>,
    ) -> Result<AvatarId, Refusal> {
        let (label, region) = (visitor.label.clone(), self.region_mut());
        let avatar = match key {
            Some(key) => region.add_avatar_with_key(visitor, key)?,
            None => region.add_avatar(visitor),
        };
        self.names.avatars.insert(label);
        Ok(avatar)
    }

    /// Makes the first avatar, who owns the land, if there is none yet.
    pub(super) fn require_owner(&mut self) {
        self.avatar("");
    }

    /// The avatar's id in the region in focus. A name that is no avatar's stands for the first
    /// avatar, who is made if need be.
    pub(super) fn avatar(&mut self, name: &str) -> AvatarId {
        let Some((region, avatar)) = self.find_avatar(name) else {
            self.names.avatars.insert(OWNER.into());
            self.regions.first_mut().add_avatar(Visitor::new(OWNER));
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
        Ok(match literal {
            Literal::Value(value) | Literal::Piece(value, _) => value.clone(),
            Literal::List(items) => Value::List(self.values_of(items)?),
            Literal::KeyOf(name) => {
                if !self.names.objects.contains(name) {
                    self.avatar(name);
                }
                Value::Key(self.key_of(name)?)
            }
        })
    }

    pub(super) fn values_of(&mut self, literals: &[Literal]) -> Result<Vec<Value>, Refusal> {
        literals.iter().map(|literal| self.value_of(literal)).collect()
    }

    /// The key of an object or an avatar, in whichever region it is.
    pub(super) fn key_of(&self, name: &str) -> Result<String, Refusal> {
        let key = match (self.regions.object(name), self.find_avatar(name)) {
            (Some((region, prim)), _) => self.regions.all[region].prim_key(prim)?,
            (None, Some((region, avatar))) => self.regions.all[region][avatar].key(),
            (None, None) => return Err(Refusal(format!("{name} is in no region"))),
        };
        Ok(key.to_string())
    }

    /// The scene's name for the avatar, or maybe the object, that has this key or full name.
    pub(super) fn name_for(&self, text: &str, may_be_object: bool) -> Option<String> {
        let key = Key::parse(text);
        if key == Key::NULL {
            return self.names.cast.avatar_known_as(text);
        }
        self.regions.all.iter().find_map(|region| {
            let mut objects = region.names.iter().take_while(|_| may_be_object);
            let object =
                objects.find(|&(_, &prim)| region.prim_key(prim).is_ok_and(|it| it == key));
            let avatar = || region.avatar_with(key).map(|avatar| region[avatar].label());
            object.map(|(name, _)| name.to_string()).or_else(avatar)
        })
    }

    /// A name that is no avatar's stands for the first avatar.
    fn find_avatar(&self, name: &str) -> Option<(usize, AvatarId)> {
        self.regions.avatar(name).or_else(|| self.regions.avatar(self.names.avatars.first()?))
    }
}
