//! Caps on the memory that scripts reserve. A script reserves its limit, whatever it uses.

use std::fmt;

use crate::object::Whereabouts;
use crate::region::ObjectId;
use crate::{Asset, AvatarId, BlueprintId, Item, Refusal, Region, ScriptId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pool {
    /// Every script in the region, worn or not.
    Region,
    /// All of one owner's.
    Owner,
    /// Those that one avatar wears.
    Attachments,
}

/// In bytes, by [`Pool`].
pub(crate) type Caps = [Option<u64>; 3];

/// Whose scripts are, or are about to be.
#[derive(Clone, Copy)]
pub(crate) struct Tenant {
    pub owner: AvatarId,
    pub is_worn: bool,
}

impl Pool {
    const ALL: [Self; 3] = [Pool::Attachments, Pool::Owner, Pool::Region];

    fn has_both(self, a: Tenant, b: Tenant) -> bool {
        match self {
            Pool::Region => true,
            Pool::Owner => a.owner == b.owner,
            Pool::Attachments => a.owner == b.owner && a.is_worn && b.is_worn,
        }
    }
}

impl Region {
    /// What is there already stays, even if it is more.
    pub fn cap_pool(&mut self, pool: Pool, bytes: Option<u64>) {
        self.caps[pool as usize] = bytes;
    }

    /// Whether the pools have room for an object that [`Region::place`] has yet to make.
    pub fn admit(
        &self,
        blueprint: BlueprintId,
        owner: AvatarId,
        is_worn: bool,
    ) -> Result<(), Refusal> {
        let items = self.blueprint(blueprint).prims().flat_map(|prim| &prim.items);
        self.afford(
            Tenant { owner, is_worn },
            items.map(|item| self.reservation(item)).sum(),
            |_| false,
        )
    }

    /// Whether they have room for an object to come out of an inventory, change hands or be worn.
    pub(crate) fn admit_move(&self, object: ObjectId, tenant: Tenant) -> Result<(), Refusal> {
        let bytes = self.scripts_in(object).map(|it| u64::from(self[it].memory_limit)).sum();
        self.afford(tenant, bytes, |script| self[self[script].prim].object == object)
    }

    /// Whether they have room for so much more in an object, in the place of one of its scripts.
    pub(crate) fn admit_into(
        &self,
        object: ObjectId,
        bytes: u64,
        replaced: Option<ScriptId>,
    ) -> Result<(), Refusal> {
        self.tenant(object)
            .map_or(Ok(()), |tenant| self.afford(tenant, bytes, |it| Some(it) == replaced))
    }

    /// Changes what a script reserves, if that is less or there is room.
    pub(crate) fn reserve(&mut self, script: ScriptId, limit: u32) -> bool {
        let object = self[self[script].prim].object;
        let fits = self.admit_into(object, limit.into(), Some(script)).is_ok();
        if fits {
            self[script].memory_limit = limit;
        }
        fits
    }

    /// What an item will reserve once it is in a prim.
    pub(crate) fn reservation(&self, item: &Item) -> u64 {
        match item.asset {
            Asset::Script { code, .. } => self[code].memory_limit.into(),
            _ => 0,
        }
    }

    /// Whether they would have had room for an object that has come from elsewhere.
    pub(crate) fn admit_newcomer(&mut self, object: ObjectId) -> Result<(), Refusal> {
        let Some(tenant) = self.tenant(object) else { return Ok(()) };
        let whereabouts = std::mem::replace(&mut self[object].whereabouts, Whereabouts::Stowed);
        let verdict = self.admit_move(object, tenant);
        self[object].whereabouts = whereabouts;
        verdict
    }

    /// `None` in an inventory, where nothing is reserved.
    fn tenant(&self, object: ObjectId) -> Option<Tenant> {
        let object = &self[object];
        (object.whereabouts != Whereabouts::Stowed)
            .then(|| Tenant { owner: object.owner, is_worn: object.wearer().is_some() })
    }

    /// The scripts that are `leaving` give their room up to those that want `bytes`.
    fn afford(
        &self,
        tenant: Tenant,
        bytes: u64,
        leaving: impl Fn(ScriptId) -> bool,
    ) -> Result<(), Refusal> {
        for pool in Pool::ALL.into_iter().filter(|pool| pool.has_both(tenant, tenant)) {
            let Some(cap) = self.caps[pool as usize] else { continue };
            let (mut kept, mut freed) = (0, 0);
            for (id, script) in &self.scripts {
                if self.tenant(self[script.prim].object).is_some_and(|it| pool.has_both(it, tenant))
                {
                    *(if leaving(id) { &mut freed } else { &mut kept }) +=
                        u64::from(script.memory_limit);
                }
            }
            if bytes > freed && kept + bytes > cap {
                let (whose, free) = (self.pool_name(pool, tenant), cap.saturating_sub(kept));
                return Err(Refusal(format!(
                    "not enough script memory: it reserves {bytes} bytes, and {whose} has {free} of {cap} free"
                )));
            }
        }
        Ok(())
    }

    fn pool_name(&self, pool: Pool, tenant: Tenant) -> impl fmt::Display {
        let name = self[tenant.owner].label();
        match pool {
            Pool::Region => "the region's pool".into(),
            Pool::Owner => format!("{name}'s pool"),
            Pool::Attachments => format!("the pool of {name}'s attachments"),
        }
    }
}
