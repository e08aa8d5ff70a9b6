//! The lines that make something happen.

use lslvm_compiler::suggest;
use lslvm_world::{AvatarId, Mail, Obstacle, PrimId, Refusal, TEXT_BOX_BUTTON, Traveller};

use super::{Player, Stop, World};
use crate::Problem;
use crate::language::PATIENCE;
use crate::language::step::{Action, AvatarAction, Step};
use crate::language::trail::Trail;

impl Player<'_> {
    pub(super) fn act(
        &mut self,
        action: &Action,
        text: &str,
        trail: &Trail,
        coming: &[Step],
    ) -> Result<(), Stop> {
        if !(self.world.sent_message && action.is_message()) {
            self.settle()?;
        }
        self.await_cue(action)?;
        self.world.watcher.open(coming);
        let now = self.world.now();
        self.tell(|observer| observer.action(now, trail.line_number(), text))?;
        self.carry_out(action)?;
        self.unsettle(action.is_message());
        Ok(())
    }

    /// Makes an answer wait for its question, and a request for the URL that it goes to.
    fn await_cue(&mut self, action: &Action) -> Result<(), Stop> {
        match action {
            Action::Request { to, .. } => {
                let object = self.world.object(to)?;
                self.wait_until(PATIENCE.into(), |world| world.region().has_url(object))?;
            }
            Action::ByAvatar(name, action) => {
                let avatar = self.world.avatar(name);
                match action {
                    _ if self.world.region().presence(avatar).is_err() => {}
                    AvatarAction::Press(label) => self.await_button(avatar, label)?,
                    AvatarAction::Type(_) => self.await_button(avatar, TEXT_BOX_BUTTON)?,
                    AvatarAction::Answer { .. } => {
                        self.wait_until(PATIENCE.into(), |world| {
                            world.region()[avatar].has_question()
                        })?;
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn await_button(&mut self, avatar: AvatarId, label: &str) -> Result<(), Stop> {
        let is_offered =
            |world: &World| world.region()[avatar].buttons().any(|button| button == label);
        if self.wait_until(PATIENCE.into(), is_offered)? {
            return Ok(());
        }
        Err(self.unmet(self.missing_button(avatar, label), "dialog"))
    }

    /// A standing reply has not waited for its button, so that may be missing.
    fn press(&mut self, avatar: AvatarId, button: &str, text: &str) -> Result<(), Problem> {
        let pressed = self.world.region_mut().reply(avatar, button, text);
        pressed.map_err(|_| self.missing_button(avatar, button))
    }

    fn missing_button(&self, avatar: AvatarId, label: &str) -> Problem {
        let name = self.world.region()[avatar].label();
        let buttons: Vec<_> = self.world.region()[avatar].buttons().collect();
        let message = match label {
            TEXT_BOX_BUTTON => format!("{name} has been shown no text box"),
            _ => format!("{name} has no dialog with the button {label:?}"),
        };
        let mut problem = Problem::new(message).help(suggest(label, buttons.iter().copied()));
        if !buttons.is_empty() {
            problem = problem.note(format!("the buttons are {buttons:?}"));
        }
        problem
    }

    pub(super) fn carry_out(&mut self, action: &Action) -> Result<(), Stop> {
        let world = &mut *self.world;
        match action {
            Action::ByAvatar(name, action) => {
                let avatar = world.avatar(name);
                if !matches!(action, AvatarAction::Return) {
                    world.region().presence(avatar)?;
                }
                self.act_as(avatar, action)?;
            }
            Action::Send { to, number, text, key } => {
                let (to, key) = (world.object(to)?, lslvm_vm::csv(&[world.value_of(key)?]));
                world.region_mut().send(to, *number, text, &key)?;
            }
            Action::Request { to, method, path, body, headers } => {
                let to = world.object(to)?;
                world.region_mut().request(to, method, path, body, headers)?
            }
            Action::Email { to, from, subject, body } => {
                let prim = world.region().linked_prim(world.object(to)?, None)?;
                let mail = Mail::new(from, subject, body, world.now());
                world.region_mut().post(prim, mail);
            }
            Action::Cross { who, to, at } => {
                let traveller = match world.object(who) {
                    Ok(object) => Traveller::Object(object),
                    Err(_) => Traveller::Avatar(world.avatar(who)),
                };
                world.cross(traveller, to, *at)?;
            }
            Action::Collide(link, other) => {
                let other = other.as_ref().map(|other| world.prim(other)).transpose()?;
                let prim = world.prim(link)?;
                world.region_mut().collide(prim, other.map_or(Obstacle::Ground, Obstacle::Object));
            }
            Action::Call(call) => self.call(call)?,
            Action::Set(script, name, value) => world.set_global(script, name, value)?,
            Action::Raise { scripts, event, arguments, cause } => {
                world.raise(scripts, *event, arguments, cause.as_deref())?
            }
            Action::Reset(scripts) => world.reset(scripts)?,
            Action::Put { into, path, name } => self.put(into, path, name.as_deref())?,
            Action::Delete(from, name) => world.delete(from, name)?,
            Action::Restart(name) => {
                let missing = |name| Refusal(format!("there is no region {name:?}"));
                let find =
                    |name: &String| world.regions.find(name).ok_or_else(|| missing(name.clone()));
                let index = name.as_ref().map_or(Ok(0), find)?;
                world.regions.all[index].restart();
            }
        }
        Ok(())
    }

    fn act_as(&mut self, avatar: AvatarId, action: &AvatarAction) -> Result<(), Stop> {
        use AvatarAction::*;
        let target = match action {
            Touch(link, _) | Sit(link) | Bump(link) | Pay(link, _) => self.world.prim(link)?,
            Wear(name, _) | Remove(name) | Drop(name) | Take(name) | Rez(name, _) => {
                self.world.object(name)?
            }
            _ => PrimId::default(),
        };
        let region = self.world.region_mut();
        match action {
            Touch(_, click) => region.touch(avatar, target, *click)?,
            Say { range, channel, text } => region.say(avatar, *range, *channel, text),
            Press(label) => self.press(avatar, label, label)?,
            Type(text) => self.press(avatar, TEXT_BOX_BUTTON, text)?,
            Answer { grants } => region.answer(avatar, *grants)?,
            Sit(_) => region.sit(avatar, target)?,
            Wear(_, point) => region.wear(avatar, target, *point)?,
            Remove(_) => region.take_off(avatar, target)?,
            Drop(_) => region.drop_attachment(avatar, target)?,
            Take(_) => region.take(avatar, target)?,
            Rez(_, at) => region.rez(avatar, target, *at)?,
            MoveTo(position) => region.move_avatar(avatar, *position),
            Look(sight) => self.world.look(avatar, sight)?,
            Ragdoll(is_limp) => region.set_ragdoll(avatar, *is_limp),
            Gait(movement) => region.set_gait(avatar, *movement),
            Bump(_) => region.collide(target, Obstacle::Avatar(avatar)),
            Pay(_, amount) => region.pay(avatar, target, *amount)?,
            Leave => region.leave(avatar),
            Return => region.come_back(avatar)?,
            Hold(keys, time) => {
                region.hold_keys(avatar, *keys);
                self.wait((*time).into())?;
                self.world.region_mut().hold_keys(avatar, 0);
            }
        }
        Ok(())
    }
}
