//! Setting the stage, and acting on it.

use lslvm_compiler::{Value, suggest};
use lslvm_vm::stored::Kind;
use lslvm_world::{
    AvatarId, Mail, Obstacle, Placement, PrimId, Refusal, Region, TEXT_BOX_BUTTON, Traveller,
    Visitor,
};

use super::PATIENCE;
use super::grammar::OWNER;
use super::player::{Player, Stop};
use super::step::{Action, Deed, Link, Literal, NewObject, Setup, Step};
use crate::output::Problem;
use crate::stored_file;

impl Player<'_> {
    pub(super) fn set_up(&mut self, setup: &Setup) -> Result<(), Stop> {
        match setup {
            Setup::Avatar(visitor, region) => {
                let avatar = self.add_avatar(visitor.clone());
                // The first region knows everyone, and so their groups.
                if let Some(region) = region.as_deref().filter(|&name| name != self.region.name()) {
                    self.cross(Traveller::Avatar(avatar), region, None)?;
                }
            }
            Setup::Object(object) => self.add_object(object)?,
            Setup::Rezzed { name, item } => self.name_rezzed(name, item)?,
            Setup::Region { name, ground, water } => {
                self.region.focus =
                    name.as_deref().and_then(|it| self.region.find(it)).unwrap_or(0);
                self.region.shape_land(name.as_deref(), *ground, *water)
            }
            Setup::Experience(name) => self.everywhere(|region| region.set_experience(name)),
            &Setup::Pool(pool, bytes) => {
                self.everywhere(|region| region.cap_pool(pool, Some(bytes)))
            }
            Setup::Http(fixture) => self.everywhere(|region| region.add_fixture(fixture.clone())),
            Setup::Save(object, path) => self.save_object(object, path)?,
            Setup::Animate(who, playback) => self.animate(who.as_deref(), playback)?,
            Setup::Package { object, loaded: true } => self.load_clips(object)?,
            Setup::Package { object, loaded: false } => self.region.library().unload(object),
            Setup::Stub(function, literal) => {
                let value = self.value_of(literal)?;
                self.everywhere(|region| region.stub(*function, value.clone()));
            }
        }
        Ok(())
    }

    pub(super) fn act(
        &mut self,
        step: &Step,
        action: &Action,
        coming: &[Step],
    ) -> Result<(), Stop> {
        if !(self.sent_message && action.is_message()) {
            self.settle()?;
        }
        self.await_cue(action)?;
        self.open_window(coming);
        if let Some(printer) = &mut self.printer {
            printer.action(self.region.now(), step.line, &step.text)?;
        }
        if let Some(journal) = &mut self.journal {
            journal.add(super::Entry::Action {
                seconds: self.region.now().seconds(),
                text: step.text.clone(),
            });
        }
        self.carry_out(action)?;
        self.unsettle();
        self.sent_message = action.is_message();
        Ok(())
    }

    /// As the region in focus knows it. A name that is no avatar's is the first avatar's, who is
    /// made if need be.
    pub(super) fn avatar(&mut self, name: &str) -> AvatarId {
        let first = || self.region.avatar(self.avatars.first()?);
        let Some((region, avatar)) = self.region.avatar(name).or_else(first) else {
            let focus = std::mem::take(&mut self.region.focus);
            self.add_avatar(Visitor::new(OWNER));
            self.region.focus = focus;
            return self.avatar(OWNER);
        };
        match self.region.all.get_disjoint_mut([region, self.region.focus]) {
            Ok([home, here]) => here.introduce(&home[avatar]),
            Err(_) => avatar,
        }
    }

    /// It must be in the region in focus.
    pub(super) fn object(&self, name: &str) -> Result<PrimId, Refusal> {
        match self.region.object(name) {
            Some((region, prim)) if region == self.region.focus => Ok(prim),
            Some((region, _)) => Err(Refusal(format!(
                "{name} is in {}, not in {}",
                self.region.all[region].name(),
                self.region.name()
            ))),
            None => Err(Refusal(format!("{name} is in no region"))),
        }
    }

    pub(super) fn prim(&self, link: &Link) -> Result<PrimId, Refusal> {
        self.region.linked_prim(self.object(&link.object)?, link.number)
    }

    pub(super) fn value_of(&mut self, literal: &Literal) -> Result<Value, Refusal> {
        let key = match literal {
            Literal::Value(value) => return Ok(value.clone()),
            Literal::KeyOf(name) => match self.region.object(name) {
                Some((region, prim)) => self.region.all[region].prim_key(prim)?,
                None => {
                    let avatar = self.avatar(name);
                    self.region[avatar].key()
                }
            },
        };
        Ok(Value::Key(key.to_string()))
    }

    fn everywhere(&mut self, change: impl FnMut(&mut Region)) {
        self.region.all.iter_mut().for_each(change);
    }

    fn add_avatar(&mut self, visitor: Visitor) -> AvatarId {
        self.avatars.push(visitor.label.clone());
        self.region.add_avatar(visitor)
    }

    fn add_object(&mut self, object: &NewObject) -> Result<(), Stop> {
        if let Some(name) = &object.region {
            // The land's owner comes first.
            self.avatar("");
            self.region.focus = self.region.find_or_make(name)?;
        }
        let owner = self.avatar(object.owner.as_deref().unwrap_or_default());
        let root = match stored_file::kind_of(&object.path) {
            Some(Kind::Object) => self.restore_object(object, owner)?,
            _ => self.place_object(object, owner)?,
        };
        self.name(&object.name, root);
        if let Some(point) = object.worn_on {
            self.region.presence(owner)?;
            self.region.wear(owner, root, point)?;
        }
        Ok(())
    }

    fn place_object(&mut self, object: &NewObject, owner: AvatarId) -> Result<PrimId, Stop> {
        let loaded = self.loader.load(&mut self.region, &object.path);
        let warnings = std::mem::take(&mut self.loader.warnings);
        self.warn(warnings)?;
        let blueprint = loaded?;
        self.region.require_room(self.region.blueprint(blueprint).prims().count())?;
        self.region.admit(blueprint, owner, object.worn_on.is_some())?;
        self.packages
            .insert((self.region.number(), object.name.clone()), self.region.clips_of(blueprint));
        self.load_clips(&object.name)?;
        let planned = self.region.blueprint(blueprint).root.placement;
        let placement =
            Placement { position: object.position.unwrap_or(planned.position), ..planned };
        Ok(self.region.place(blueprint, &object.name, owner, placement))
    }

    fn name_rezzed(&mut self, name: &str, item: &str) -> Result<(), Stop> {
        let newest = |player: &Self| {
            player.region.all.iter().enumerate().find_map(|(index, region)| {
                let unnamed = |root: &PrimId| region.names.values().all(|named| named != root);
                Some((index, region.rezzed_from(item).into_iter().rfind(unnamed)?))
            })
        };
        self.wait(PATIENCE.into(), |player| newest(player).is_some())?;
        let missing = || Problem::new(format_args!("no script has rezzed {item:?}"));
        let root;
        (self.region.focus, root) = newest(self).ok_or_else(|| self.unmet(missing(), "rez"))?;
        self.region.relabel(root, name);
        self.name(name, root);
        Ok(())
    }

    fn name(&mut self, name: &str, root: PrimId) {
        self.region.names.insert(name.into(), root);
        self.objects.push(name.into());
        self.unsettle();
        self.sent_message = false;
    }

    /// An answer waits for its question.
    fn await_cue(&mut self, action: &Action) -> Result<(), Stop> {
        match action {
            Action::Request { to, .. } => {
                let object = self.object(to)?;
                self.wait(PATIENCE.into(), |player| player.region.has_url(object))?;
            }
            Action::Of(name, deed) => {
                let avatar = self.avatar(name);
                match deed {
                    _ if self.region.presence(avatar).is_err() => {}
                    Deed::Press(label) => self.await_button(name, avatar, label)?,
                    Deed::Type(_) => self.await_button(name, avatar, TEXT_BOX_BUTTON)?,
                    Deed::Answer { .. } => {
                        _ = self.wait(PATIENCE.into(), |it| it.region[avatar].has_question())?
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn await_button(&mut self, name: &str, avatar: AvatarId, label: &str) -> Result<(), Stop> {
        if self
            .wait(PATIENCE.into(), |it| it.region[avatar].buttons().any(|button| button == label))?
        {
            return Ok(());
        }
        let buttons: Vec<_> = self.region[avatar].buttons().collect();
        let problem = match label {
            TEXT_BOX_BUTTON => Problem::new(format_args!("{name} has been shown no text box")),
            _ => Problem::new(format_args!("{name} has no dialog with the button {label:?}")),
        };
        let problem = problem.help(suggest(label, buttons.iter().copied()));
        let problem = if buttons.is_empty() {
            problem
        } else {
            problem.note(format!("the buttons are {buttons:?}"))
        };
        Err(self.unmet(problem, "dialog"))
    }

    fn carry_out(&mut self, action: &Action) -> Result<(), Stop> {
        match action {
            Action::Of(name, deed) => {
                let avatar = self.avatar(name);
                if !matches!(deed, Deed::Return) {
                    self.region.presence(avatar)?;
                }
                self.do_deed(avatar, deed)?;
            }
            Action::Send { to, number, text, key } => {
                let (to, key) = (self.object(to)?, lslvm_vm::csv(&[self.value_of(key)?]));
                self.region.send(to, *number, text, &key)?;
            }
            Action::Request { to, method, path, body } => {
                let to = self.object(to)?;
                self.region.request(to, method, path, body)?
            }
            Action::Email { to, from, subject, body } => {
                let prim = self.region.linked_prim(self.object(to)?, None)?;
                let mail = Mail::new(from, subject, body, self.region.now());
                self.region.post(prim, mail);
            }
            Action::Cross { who, to, at } => {
                let traveller = self
                    .object(who)
                    .map_or_else(|_| Traveller::Avatar(self.avatar(who)), Traveller::Object);
                self.cross(traveller, to, *at)?;
            }
            Action::Collide(link, other) => {
                let other = other.as_ref().map(|other| self.prim(other)).transpose()?;
                let prim = self.prim(link)?;
                self.region.collide(prim, other.map_or(Obstacle::Ground, Obstacle::Object));
            }
        }
        Ok(())
    }

    fn do_deed(&mut self, avatar: AvatarId, deed: &Deed) -> Result<(), Stop> {
        let target = match deed {
            Deed::Touch(link, _) | Deed::Sit(link) | Deed::Bump(link) | Deed::Pay(link, _) => {
                self.prim(link)?
            }
            Deed::Wear(name, _)
            | Deed::Remove(name)
            | Deed::Drop(name)
            | Deed::Take(name)
            | Deed::Rez(name, _) => self.object(name)?,
            _ => PrimId::default(),
        };
        match deed {
            Deed::Touch(_, click) => self.region.touch(avatar, target, *click)?,
            Deed::Say { range, channel, text } => self.region.say(avatar, *range, *channel, text),
            Deed::Press(label) => self.region.reply(avatar, label, label)?,
            Deed::Type(text) => self.region.reply(avatar, TEXT_BOX_BUTTON, text)?,
            Deed::Answer { grants } => self.region.answer(avatar, *grants)?,
            Deed::Sit(_) => self.region.sit(avatar, target)?,
            Deed::Wear(_, point) => self.region.wear(avatar, target, *point)?,
            Deed::Remove(_) => self.region.take_off(avatar, target)?,
            Deed::Drop(_) => self.region.drop_attachment(avatar, target)?,
            Deed::Take(_) => self.region.take(avatar, target)?,
            Deed::Rez(_, at) => self.region.rez(avatar, target, *at)?,
            Deed::MoveTo(position) => self.region.move_avatar(avatar, *position),
            Deed::Gait(movement) => self.region.set_gait(avatar, *movement),
            Deed::Bump(_) => self.region.collide(target, Obstacle::Avatar(avatar)),
            Deed::Pay(_, amount) => self.region.pay(avatar, target, *amount)?,
            Deed::Leave => self.region.leave(avatar),
            Deed::Return => self.region.come_back(avatar)?,
            Deed::Hold(keys, time) => {
                self.region.hold_keys(avatar, *keys);
                self.wait((*time).into(), |_| false)?;
                self.region.hold_keys(avatar, 0);
            }
        }
        Ok(())
    }
}
