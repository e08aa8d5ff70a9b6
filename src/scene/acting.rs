//! Setting the stage, and acting on it.

use lslvm_compiler::{Value, suggest};
use lslvm_world::{AvatarId, Mail, Obstacle, Placement, PrimId, Refusal, TEXT_BOX_BUTTON, Visitor};

use super::PATIENCE;
use super::grammar::OWNER;
use super::player::{Player, Stop};
use super::step::{Action, Deed, Link, Literal, NewObject, Setup, Step};
use crate::output::Problem;

impl Player<'_> {
    pub(super) fn set_up(&mut self, setup: &Setup) -> Result<(), Stop> {
        match setup {
            Setup::Avatar(visitor) => _ = self.add_avatar(visitor.clone()),
            Setup::Object(object) => self.add_object(object)?,
            Setup::Rezzed { name, item } => self.name_rezzed(name, item)?,
            Setup::Region { name, ground, water } => {
                self.region.shape_land(name.as_deref(), *ground, *water)
            }
            Setup::Experience(name) => self.region.set_experience(name),
            &Setup::Pool(pool, bytes) => self.region.cap_pool(pool, Some(bytes)),
            Setup::Http(fixture) => self.region.add_fixture(fixture.clone()),
            Setup::Animate(who, playback) => self.animate(who.as_deref(), playback)?,
            Setup::Package { object, loaded: true } => self.load_clips(object)?,
            Setup::Package { object, loaded: false } => self.region.library().unload(object),
            Setup::Stub(function, literal) => {
                let value = self.value_of(literal)?;
                self.region.stub(*function, value);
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

    /// A name that is no avatar's is the first avatar's, who is made if need be.
    pub(super) fn avatar(&mut self, name: &str) -> AvatarId {
        let known = self.avatars.iter().find(|(known, _)| known == name).or(self.avatars.first());
        known.map(|&(_, avatar)| avatar).unwrap_or_else(|| self.add_avatar(Visitor::new(OWNER)))
    }

    pub(super) fn object(&self, name: &str) -> PrimId {
        let known = self.objects.iter().find(|(known, _)| known == name);
        known.expect("the grammar takes only the names of objects that are there").1
    }

    pub(super) fn prim(&self, link: &Link) -> Result<PrimId, Refusal> {
        self.region.linked_prim(self.object(&link.object), link.number)
    }

    pub(super) fn value_of(&mut self, literal: &Literal) -> Result<Value, Refusal> {
        let key = match literal {
            Literal::Value(value) => return Ok(value.clone()),
            Literal::KeyOf(name) if self.objects.iter().any(|(known, _)| known == name) => {
                self.region.prim_key(self.object(name))?
            }
            Literal::KeyOf(name) => {
                let avatar = self.avatar(name);
                self.region[avatar].key()
            }
        };
        Ok(Value::Key(key.to_string()))
    }

    fn add_avatar(&mut self, visitor: Visitor) -> AvatarId {
        let (name, avatar) = (visitor.label.clone(), self.region.add_avatar(visitor));
        self.avatars.push((name, avatar));
        avatar
    }

    fn add_object(&mut self, object: &NewObject) -> Result<(), Stop> {
        let owner = self.avatar(object.owner.as_deref().unwrap_or_default());
        let loaded = self.loader.load(&mut self.region, &object.path);
        let warnings = std::mem::take(&mut self.loader.warnings);
        self.warn(warnings)?;
        let blueprint = loaded?;
        self.region.admit(blueprint, owner, object.worn_on.is_some())?;
        self.packages.insert(object.name.clone(), self.region.clips_of(blueprint));
        self.load_clips(&object.name)?;
        let planned = self.region.blueprint(blueprint).root.placement;
        let placement =
            Placement { position: object.position.unwrap_or(planned.position), ..planned };
        let root = self.region.place(blueprint, &object.name, owner, placement);
        self.objects.push((object.name.clone(), root));
        self.unsettle();
        self.sent_message = false;
        if let Some(point) = object.worn_on {
            self.region.presence(owner)?;
            self.region.wear(owner, root, point)?;
        }
        Ok(())
    }

    fn name_rezzed(&mut self, name: &str, item: &str) -> Result<(), Stop> {
        let newest = |player: &Self| {
            let unnamed = |root: &PrimId| player.objects.iter().all(|(_, named)| named != root);
            player.region.rezzed_from(item).into_iter().rfind(unnamed)
        };
        self.wait(PATIENCE.into(), |player| newest(player).is_some())?;
        let missing = || Problem::new(format_args!("no script has rezzed {item:?}"));
        let root = newest(self).ok_or_else(|| self.unmet(missing(), "rez"))?;
        self.region.relabel(root, name);
        self.objects.push((name.into(), root));
        self.unsettle();
        self.sent_message = false;
        Ok(())
    }

    /// An answer waits for its question.
    fn await_cue(&mut self, action: &Action) -> Result<(), Stop> {
        match action {
            Action::Request { to, .. } => {
                let object = self.object(to);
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
                let key = lslvm_vm::csv(&[self.value_of(key)?]);
                self.region.send(self.object(to), *number, text, &key)?;
            }
            Action::Request { to, method, path, body } => {
                self.region.request(self.object(to), method, path, body)?
            }
            Action::Email { to, from, subject, body } => {
                let prim = self.region.linked_prim(self.object(to), None)?;
                self.region.post(prim, Mail::new(from, subject, body, self.region.now()));
            }
            Action::Collide(link, other) => {
                let other = other.as_ref().map(|other| self.prim(other)).transpose()?;
                self.region
                    .collide(self.prim(link)?, other.map_or(Obstacle::Ground, Obstacle::Object));
            }
        }
        Ok(())
    }

    fn do_deed(&mut self, avatar: AvatarId, deed: &Deed) -> Result<(), Stop> {
        match deed {
            Deed::Touch(link, click) => self.region.touch(avatar, self.prim(link)?, *click)?,
            Deed::Say { range, channel, text } => self.region.say(avatar, *range, *channel, text),
            Deed::Press(label) => self.region.reply(avatar, label, label)?,
            Deed::Type(text) => self.region.reply(avatar, TEXT_BOX_BUTTON, text)?,
            Deed::Answer { grants } => self.region.answer(avatar, *grants)?,
            Deed::Sit(link) => self.region.sit(avatar, self.prim(link)?)?,
            Deed::Wear(object, point) => self.region.wear(avatar, self.object(object), *point)?,
            Deed::Remove(object) => self.region.take_off(avatar, self.object(object))?,
            Deed::Drop(object) => self.region.drop_attachment(avatar, self.object(object))?,
            Deed::Take(object) => self.region.take(avatar, self.object(object))?,
            Deed::Rez(object, at) => self.region.rez(avatar, self.object(object), *at)?,
            Deed::MoveTo(position) => self.region.move_avatar(avatar, *position),
            Deed::Gait(movement) => self.region.set_gait(avatar, *movement),
            Deed::Bump(link) => self.region.collide(self.prim(link)?, Obstacle::Avatar(avatar)),
            Deed::Pay(link, amount) => self.region.pay(avatar, self.prim(link)?, *amount)?,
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
