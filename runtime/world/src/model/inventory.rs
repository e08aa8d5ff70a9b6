//! The items that a prim holds.

use std::cmp::Ordering;
use std::sync::Arc;

use lslvm_animation::ClipId;
use lslvm_compiler::builtins::constants::*;
use lslvm_vm::stored::require;
use serde::{Deserialize, Serialize};

use super::border::{Border, Portable, portable};
use super::ids::{BlueprintId, CodeId};
use super::key::Key;
use super::time::WorldTime;
use super::validation::{KnownIds, Verdict};
use super::values::cut;

const NAME_BYTES: usize = 63;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub name: Arc<str>,
    pub description: String,
    pub asset: Asset,
    pub masks: Masks,
    /// The key of its asset, which copies of the item share.
    pub(crate) key: Key,
    pub(crate) acquired: WorldTime,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Asset {
    /// `running` says whether the script runs when it is put in a prim.
    Script {
        code: CodeId,
        running: bool,
    },
    /// The lines are not saved here. The region keeps them by the item's key, once it is uploaded.
    Notecard(#[serde(skip)] Arc<[String]>),
    Object(BlueprintId),
    /// `None` for an animation that is only a name, and has no clip.
    Animation(Option<ClipId>),
    Sound,
    Texture,
    Landmark,
}

/// What the owner, and the next owner, may do with an item or an object: `PERM_*` bits.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Masks {
    pub owner: i32,
    pub next: i32,
}

portable!(Masks { owner, next });

impl Default for Masks {
    fn default() -> Self {
        Self { owner: PERM_ALL, next: PERM_ALL }
    }
}

impl Masks {
    pub(crate) fn allow(self, wanted: i32) -> bool {
        self.owner & wanted == wanted
    }

    /// The bits for one of `MASK_*`. Nothing is shared with the group or with everyone.
    pub(crate) fn read(self, which: i32) -> i32 {
        match which & !MASK_COMBINED {
            MASK_BASE | MASK_OWNER => self.owner,
            MASK_NEXT => self.next,
            _ => 0,
        }
    }

    /// The masks after a change of owner.
    pub(crate) fn handed_on(self) -> Self {
        Self { owner: self.owner & self.next, ..self }
    }
}

/// Notecards are told apart by their items' keys, since their lines are not here after loading.
impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Asset::Script { code, running },
                Asset::Script { code: other_code, running: other_running },
            ) => (code, running) == (other_code, other_running),
            (Asset::Object(blueprint), Asset::Object(other)) => blueprint == other,
            (Asset::Animation(clip), Asset::Animation(other)) => clip == other,
            _ => self.kind() == other.kind(),
        }
    }
}

impl Asset {
    pub fn notecard(text: &str) -> Self {
        const LINE_BYTES: usize = 1024;
        Self::Notecard(text.split('\n').map(|line| cut(line, LINE_BYTES).to_owned()).collect())
    }

    /// One of `INVENTORY_*`.
    pub(crate) fn kind(&self) -> i32 {
        match self {
            Asset::Script { .. } => INVENTORY_SCRIPT,
            Asset::Notecard(_) => INVENTORY_NOTECARD,
            Asset::Object(_) => INVENTORY_OBJECT,
            Asset::Animation(_) => INVENTORY_ANIMATION,
            Asset::Sound => INVENTORY_SOUND,
            Asset::Texture => INVENTORY_TEXTURE,
            Asset::Landmark => INVENTORY_LANDMARK,
        }
    }
}

impl Item {
    pub fn new(name: &str, asset: Asset) -> Self {
        Self {
            name: cut(name, NAME_BYTES).into(),
            description: String::new(),
            asset,
            masks: Masks::default(),
            key: Key::NULL,
            acquired: WorldTime::ZERO,
        }
    }

    pub(crate) fn validate(&self, known: &KnownIds<'_>) -> Verdict {
        let Self { asset, name: _, description: _, masks: _, key: _, acquired: _ } = self;
        let exists = match *asset {
            Asset::Script { code, running: _ } => (code.0 as usize) < known.code_count,
            Asset::Object(blueprint) => blueprint.0 < known.blueprint_count,
            Asset::Animation(clip) => clip.is_none_or(|clip| known.clips.contains(clip)),
            Asset::Notecard(_) | Asset::Sound | Asset::Texture | Asset::Landmark => true,
        };
        require(exists, "an item has no asset")
    }

    pub(crate) fn cross(&self, border: &mut impl Border) -> Self {
        let mut key = self.key.unchanged();
        let asset = match &self.asset {
            Asset::Script { code, running } => {
                Asset::Script { code: border.code(*code), running: running.unchanged() }
            }
            Asset::Notecard(lines) => {
                key = border.notecard(key);
                Asset::Notecard(lines.clone())
            }
            Asset::Object(blueprint) => Asset::Object(border.blueprint(*blueprint)),
            Asset::Animation(clip) => Asset::Animation(clip.map(|clip| border.clip(clip))),
            Asset::Sound => Asset::Sound,
            Asset::Texture => Asset::Texture,
            Asset::Landmark => Asset::Landmark,
        };
        Self {
            name: self.name.unchanged(),
            description: self.description.unchanged(),
            asset,
            masks: self.masks.unchanged(),
            key,
            acquired: self.acquired,
        }
    }
}

/// Items in the order in which scripts see them. No two have the same name.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Inventory(Vec<Item>);

impl Inventory {
    pub fn get(&self, name: &str) -> Option<&Item> {
        self.position(name).map(|index| &self.0[index])
    }

    pub fn reserve(&mut self, items: usize) {
        self.0.reserve_exact(items);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Item> {
        self.0.iter()
    }

    /// The items of one `INVENTORY_*` kind.
    pub fn of_kind(&self, kind: i32) -> impl Iterator<Item = &Item> {
        self.0.iter().filter(move |item| kind == INVENTORY_ALL || item.asset.kind() == kind)
    }

    /// Adds an item. One whose name is taken gains " 1", " 2" and so on.
    pub fn add(&mut self, mut item: Item) -> &Item {
        let numbered = |number: usize| {
            let suffix = if number == 0 { String::new() } else { format!(" {number}") };
            [cut(&item.name, NAME_BYTES - suffix.len()), &suffix].concat()
        };
        // Doubling and then halving finds the end of a run of numbers without trying each.
        let (mut taken, mut free) = (0, 0);
        while self.get(&numbered(free)).is_some() {
            (taken, free) = (free, (free * 2).max(1));
        }
        while free - taken > 1 {
            let middle = taken.midpoint(free);
            if self.get(&numbered(middle)).is_some() {
                taken = middle;
            } else {
                free = middle;
            }
        }
        item.name = numbered(free).into();
        let (Ok(index) | Err(index)) = self.search(&item.name);
        self.0.insert_mut(index, item)
    }

    pub fn remove(&mut self, name: &str) -> Option<Item> {
        self.position(name).map(|index| self.0.remove(index))
    }

    /// Applies the next owner's permissions to every item.
    pub fn hand_on(&mut self) {
        for item in &mut self.0 {
            item.masks = item.masks.handed_on();
        }
    }

    pub fn validate(&self, known: &KnownIds<'_>) -> Verdict {
        let is_in_order = self.0.is_sorted_by(|a, b| name_order(&a.name, &b.name).is_lt());
        require(is_in_order, "an inventory is out of order")?;
        self.0.iter().try_for_each(|item| item.validate(known))
    }

    pub fn cross(&self, border: &mut impl Border) -> Self {
        Self(self.0.iter().map(|item| item.cross(border)).collect())
    }

    fn position(&self, name: &str) -> Option<usize> {
        // Each comparison could read all of a longer name, which no item has.
        if name.len() > NAME_BYTES { None } else { self.search(name).ok() }
    }

    fn search(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|item| name_order(&item.name, name))
    }
}

/// Orders names without regard to case, and compares a run of digits by its value.
fn name_order(a: &str, b: &str) -> Ordering {
    fn pieces(name: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs = name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| {
            if !run[0].is_ascii_digit() {
                return (run[0].to_ascii_lowercase(), 0, &run[..0]);
            }
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits)
        })
    }
    // What both start with decides nothing, unless it ends in a number that goes on.
    let same = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let digits = a.as_bytes()[..same].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let [rest_of_a, rest_of_b] = [a, b].map(|name| pieces(&name.as_bytes()[same - digits..]));
    rest_of_a.cmp(rest_of_b).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The order is that of the `inventory/listing` probe of `taladar/sl-client`.
    #[test]
    fn names_are_ordered_as_in_second_life() {
        let mut inventory = Inventory::default();
        for name in ["Zed", "alpha", "10", "Box", "_under", "Beta", "9", "aaa Helper", "Box"] {
            inventory.add(Item::new(name, Asset::Sound));
        }
        let names: Vec<_> = inventory.of_kind(INVENTORY_ALL).map(|item| &*item.name).collect();
        let wanted = ["9", "10", "_under", "aaa Helper", "alpha", "Beta", "Box", "Box 1", "Zed"];
        assert_eq!(names, wanted);
        assert!(inventory.get("ALPHA").is_none());
    }

    #[test]
    fn clashing_names_count_up() {
        let mut inventory = Inventory::default();
        inventory.add(Item::new("Gift", Asset::Sound));
        for number in 1..20 {
            assert_eq!(
                *inventory.add(Item::new("Gift", Asset::Sound)).name,
                format!("Gift {number}")
            );
        }
    }
}
