//! The shortcuts that search and shorten lists, and the making of their new items.

use lslvm_compiler::Type;
use lslvm_compiler::ir::Constant;

use super::source::{Found, Spelling, Tally};
use super::{Index, NewItem, Scope, Source, Variable};
use crate::allowance::{BYTES_PER_ITEM, fuel_for};
use crate::library::{searching, span};
use crate::memory::Unique;
use crate::value::List;
use crate::{Item, Profile, Str};

impl Scope<'_> {
    #[inline(never)]
    pub(super) fn find(mut self, list: &Variable, item: &NewItem, result: &Variable) -> Option<()> {
        let mut tally = Tally::default();
        let pattern = [self.make_item(item, &mut tally, &mut 0)?];
        self.require_room(self.price_of_temporary(&pattern, &tally))?;
        let index = searching::list_find_list(&self.context.allowance, self.list(list), &pattern);
        self.release_item(item);
        self.set_scalar(result, index);
        self.pay(tally.fuel);
        Some(())
    }

    #[inline(never)]
    pub(super) fn empty_length(mut self, result: &Variable) -> Option<()> {
        self.require_room(self.profile().list(0))?;
        self.set_scalar(result, 0);
        Some(())
    }

    /// Removes the items between `bounds`, or `keeps` only those. It takes only a single gap, which
    /// leaves most of the list.
    #[inline(never)]
    pub(super) fn shorten(
        mut self,
        bounds: &[Index; 2],
        keeps: bool,
        list: &Variable,
    ) -> Option<()> {
        let body = self.held(list)?.list().filter(|body| body.header.holders() == 1)?;
        let length = body.items.len();
        let start = span::position(self.index(&bounds[0]), length)?;
        let end = span::position(self.index(&bounds[1]), length).filter(|&end| start <= end)? + 1;
        let gap = match keeps {
            false => start..end,
            true if start == 0 => end..length,
            true => (end == length).then_some(0..start)?,
        };
        let left = Some(length - gap.len()).filter(|&left| 2 * left > length && left < length)?;
        // LSO would have made a copy, which fits the hole beside the list.
        let profile = self.profile();
        let price_of_gap =
            || body.items[gap.clone()].iter().map(|it| profile.item(it)).sum::<u64>();
        self.require_room(if profile == Profile::Lso { body.price - price_of_gap() } else { 0 })?;

        // SAFETY: it is a valid list slot, and the items that were borrowed are not used again.
        let mut unique = unsafe { Unique::<List>::take(self.slot(list)) }.expect("it has one hold");
        self.context.heap.remove_items(&mut unique, gap);
        self.set_reference(list, Some(unique.into_held()));
        self.pay(fuel_for(left * BYTES_PER_ITEM));
        Some(())
    }

    /// `shared` counts the texts that a step would have given LSO's heap without copying them.
    #[inline(always)]
    pub(super) fn make_item(
        &self,
        item: &NewItem,
        tally: &mut Tally,
        shared: &mut u32,
    ) -> Option<Item> {
        Some(match *item {
            NewItem::Constant(_, Constant::Int(number)) => Item::Integer(number),
            NewItem::Constant(_, Constant::Float(number)) => Item::Float(number as f32),
            NewItem::Constant(_, Constant::Vector(vector)) => Item::Vector(vector),
            NewItem::Constant(_, Constant::Rotation(rotation)) => Item::Rotation(rotation),
            NewItem::Constant(_, Constant::Text(_)) => return None,
            NewItem::Scalar(Type::Integer, ref variable) => Item::Integer(self.scalar(variable)),
            NewItem::Scalar(Type::Float, ref variable) => Item::Float(self.scalar(variable)),
            NewItem::Scalar(Type::Vector, ref variable) => Item::Vector(self.scalar(variable)),
            NewItem::Scalar(_, ref variable) => Item::Rotation(self.scalar(variable)),
            NewItem::Text(ty, ref source) => {
                let mut spelling = Spelling::default();
                let Found { piece, whole } = self.find_text(source, &mut spelling, tally)?;
                let is_result = !matches!(source, Source::Stored(_));
                let text = match whole {
                    // LSO copies a result that has a holder, which might be another temporary.
                    Some(text) if is_result && self.profile() == Profile::Lso => {
                        *shared += 1;
                        (text.header().holders() == 0 && *shared == 1).then(|| text.clone())?
                    }
                    Some(text) => text.clone(),
                    None => Str::join(&[piece]),
                };
                if ty == Type::Key { Item::Key(text) } else { Item::String(text) }
            }
        })
    }

    /// The most that a list of these items would have added to the heap while it was made.
    #[inline(always)]
    pub(super) fn price_of_temporary(&self, items: &[Item], tally: &Tally) -> u64 {
        let profile = self.profile();
        let list = profile.list(items.len()) + items.iter().map(|it| profile.item(it)).sum::<u64>();
        if profile == Profile::Lso {
            return list.max(tally.made + tally.literals);
        }
        let unheld = items.iter().filter_map(Item::text).filter(|it| it.header().holders() == 0);
        list + unheld.map(|text| profile.text(text.piece())).sum::<u64>()
    }

    #[inline(always)]
    pub(super) fn release_item(&mut self, item: &NewItem) {
        if let NewItem::Text(_, source) = item {
            self.release(source);
        }
    }
}
