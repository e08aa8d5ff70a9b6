//! Caps on the memory that scripts reserve. A script reserves its limit, whatever it uses.

use crate::model::fuel::Work;
use crate::model::ids::{AvatarId, BlueprintId, ObjectId, ScriptId};
use crate::model::inventory::{Asset, Item};
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::setup::Pool;

/// The pools in the order in which a refusal names them: the narrowest first.
const POOLS: [Pool; 3] = [Pool::Attachments, Pool::Owner, Pool::Region];

/// What decides which pools an object's scripts count against.
#[derive(Clone, Copy)]
pub(crate) struct Tenant {
    pub owner: AvatarId,
    pub is_worn: bool,
}

/// How a script that is in a pool counts when room is asked for.
enum Claim {
    Keeps,
    /// It gives its room up to the scripts that are asking.
    Yields,
    /// It has only just been copied in, and has no room to give up.
    Pending,
}

/// Checks that the pools have room for an object that is yet to be made from a blueprint.
pub(crate) fn admit_blueprint(
    region: &RegionState,
    blueprint: BlueprintId,
    owner: AvatarId,
    is_worn: bool,
) -> Result<(), Refusal> {
    let items = region.assets.blueprint(blueprint).prims().flat_map(|prim| &prim.items);
    let bytes = region.walk(items).map(|item| reservation(region, item)).sum();
    require_room(region, Tenant { owner, is_worn }, bytes, |_| Claim::Keeps)
}

/// Checks that the pools have room for an object to leave an inventory, change hands or be worn.
pub(crate) fn admit_move(
    region: &RegionState,
    object: ObjectId,
    tenant: Tenant,
) -> Result<(), Refusal> {
    let claim = |script| if is_in(region, script, object) { Claim::Yields } else { Claim::Keeps };
    require_room(region, tenant, reserved_by(region, object), claim)
}

/// Checks that the pools had room for an object that has just been copied in from another region.
pub(crate) fn admit_newcomer(region: &RegionState, object: ObjectId) -> Result<(), Refusal> {
    let Some(tenant) = tenant_of(region, object) else { return Ok(()) };
    let claim = |script| if is_in(region, script, object) { Claim::Pending } else { Claim::Keeps };
    require_room(region, tenant, reserved_by(region, object), claim)
}

/// Checks that the pools have room for `bytes` more in an object, perhaps in the place of a script.
pub(crate) fn admit_into(
    region: &RegionState,
    object: ObjectId,
    bytes: u64,
    replaced: Option<ScriptId>,
) -> Result<(), Refusal> {
    let Some(tenant) = tenant_of(region, object) else { return Ok(()) };
    let claim = |script| if Some(script) == replaced { Claim::Yields } else { Claim::Keeps };
    require_room(region, tenant, bytes, claim)
}

/// Changes what a script reserves, if that is less or there is room. Returns whether it has.
pub(crate) fn reserve(region: &mut RegionState, script: ScriptId, limit: u32) -> bool {
    let object = region[region[script].prim].object;
    let fits = limit <= region[script].memory_limit
        || admit_into(region, object, limit.into(), Some(script)).is_ok();
    if fits {
        region[script].memory_limit = limit;
    }
    fits
}

/// The bytes that an item will reserve once it is in a prim.
pub(crate) fn reservation(region: &RegionState, item: &Item) -> u64 {
    match item.asset {
        Asset::Script { code, .. } => region[code].memory_limit.into(),
        _ => 0,
    }
}

fn reserved_by(region: &RegionState, object: ObjectId) -> u64 {
    region.scripts_in(object).map(|script| u64::from(region[script].memory_limit)).sum()
}

fn is_in(region: &RegionState, script: ScriptId, object: ObjectId) -> bool {
    region[region[script].prim].object == object
}

/// Gives `None` for an object in an inventory, which reserves nothing.
fn tenant_of(region: &RegionState, object: ObjectId) -> Option<Tenant> {
    let object = &region[object];
    (!object.is_stowed())
        .then(|| Tenant { owner: object.owner, is_worn: object.wearer().is_some() })
}

/// Whether the scripts of two tenants both count against the same pool of this kind.
fn share_pool(pool: Pool, a: Tenant, b: Tenant) -> bool {
    match pool {
        Pool::Region => true,
        Pool::Owner => a.owner == b.owner,
        Pool::Attachments => a.owner == b.owner && a.is_worn && b.is_worn,
    }
}

fn require_room(
    region: &RegionState,
    tenant: Tenant,
    bytes: u64,
    claim: impl Fn(ScriptId) -> Claim,
) -> Result<(), Refusal> {
    for pool in POOLS.into_iter().filter(|&pool| share_pool(pool, tenant, tenant)) {
        let Some(cap) = region.setup.caps[pool as usize] else { continue };
        let (mut kept, mut freed) = (0, 0);
        for (id, script) in region.walk(&region.population.scripts) {
            // Its prim and its object are looked up too, and lie far apart in memory.
            region.meter.charge(Work::Visits(7));
            let other = tenant_of(region, region[script.prim].object);
            if other.is_some_and(|other| share_pool(pool, other, tenant)) {
                match claim(id) {
                    Claim::Keeps => kept += u64::from(script.memory_limit),
                    Claim::Yields => freed += u64::from(script.memory_limit),
                    Claim::Pending => {}
                }
            }
        }
        if bytes > freed && kept + bytes > cap {
            let (whose, free) = (pool_name(region, pool, tenant), cap.saturating_sub(kept));
            return Err(Refusal(format!(
                "not enough script memory: it reserves {bytes} bytes, and {whose} has {free} of {cap} free"
            )));
        }
    }
    Ok(())
}

fn pool_name(region: &RegionState, pool: Pool, tenant: Tenant) -> String {
    let name = region[tenant.owner].label();
    match pool {
        Pool::Region => "the region's pool".into(),
        Pool::Owner => format!("{name}'s pool"),
        Pool::Attachments => format!("the pool of {name}'s attachments"),
    }
}
