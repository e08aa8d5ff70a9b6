//! The shortcut that replaces a list's items in place. It takes only patches that put in as many
//! items as they take out.

use std::mem::discriminant;

use super::source::Tally;
use super::{NewItem, Patch, Replacement, Scope, Variable};
use crate::allowance::{BYTES_PER_ITEM, fuel_for};
use crate::library::span;
use crate::memory::Unique;
use crate::value::{ItemBuffer, List};
use crate::{Item, Profile};

impl Scope<'_> {
    #[inline(always)]
    pub(super) fn replace(self, replacement: &Replacement, list: &Variable) -> Option<()> {
        let (None, [patch]) = (replacement.twin, &replacement.patches[..]) else {
            return self.replace_any(replacement, list);
        };
        match &*patch.items {
            [item] => self.replace_few(patch, [item], list),
            [first, second] => self.replace_few(patch, [first, second], list),
            _ => self.replace_any(replacement, list),
        }
    }

    /// The commonest case: one patch of these `items`, and no twin.
    #[inline(never)]
    fn replace_few<const N: usize>(
        mut self,
        patch: &Patch,
        items: [&NewItem; N],
        list: &Variable,
    ) -> Option<()> {
        let (held, profile) = (self.held(list)?, self.profile());
        let body = held.list().filter(|body| body.header.holders() == 1)?;
        let start = self.start_of(patch, body.items.len())?;
        let (mut tally, mut shared, mut price) = (Tally::default(), 0, body.price);
        let (mut new, mut is_like_for_like) = ([const { Item::Integer(0) }; N], true);
        for ((new, item), old) in new.iter_mut().zip(items).zip(&body.items[start..]) {
            std::mem::forget(std::mem::replace(
                new,
                self.make_item(item, &mut tally, &mut shared)?,
            ));
            is_like_for_like &= discriminant(new) == discriminant(old) && new.text().is_none();
            if profile == Profile::Lso {
                price = price + profile.item(new) - profile.item(old);
            }
        }
        let temporary = self.price_of_temporary(&new, &tally);
        self.require_room(match profile {
            Profile::Lso => temporary.max(price + self.slack(list, price)),
            Profile::Mono => temporary,
        })?;
        let fuel = tally.fuel + fuel_for(body.items.len() * BYTES_PER_ITEM);

        // SAFETY: it is a valid list slot, and the items that were borrowed are not used again.
        let mut unique = unsafe { Unique::<List>::take(self.slot(list)) }.expect("it has one hold");
        if is_like_for_like {
            // SAFETY: each has been found to be a scalar.
            unsafe { unique.overwrite_scalars(start, new) };
        } else {
            self.context.heap.swap_items(&mut unique, start, &mut new);
            items.into_iter().for_each(|item| self.release_item(item));
        }
        self.set_reference(list, Some(unique.into_held()));
        self.pay(fuel);
        Some(())
    }

    #[inline(never)]
    fn replace_any(mut self, replacement: &Replacement, list: &Variable) -> Option<()> {
        let Replacement { twin, patches } = replacement;
        let (held, profile) = (self.held(list)?, self.profile());
        let is_same =
            |twin| self.held(twin).is_some_and(|it| std::ptr::eq(it.header(), held.header()));
        if held.header().holders() != 1 + u32::from(twin.is_some()) || !twin.iter().all(is_same) {
            return None;
        }
        let (old, old_price) = (self.list(list), self.context.heap.price(held));
        let mut new = ItemBuffer::with_capacity(patches[0].items.len());
        let (mut fuel, mut price, mut shared) = (0, old_price, 0);
        let (mut dearest, mut temporaries) = (0, 0);
        for patch in patches {
            let (mut tally, first) = (Tally::default(), new.len());
            let replaced = &old[self.start_of(patch, old.len())?..];
            for (item, replaced) in patch.items.iter().zip(replaced) {
                let item = self.make_item(item, &mut tally, &mut shared)?;
                price = price + profile.item(&item) - profile.item(replaced);
                // A later patch may replace what an earlier one has put in.
                if patches.len() > 1 && price != old_price {
                    return None;
                }
                new.push(item);
            }
            let temporary = self.price_of_temporary(&new[first..], &tally);
            (dearest, temporaries) = (temporary.max(dearest), temporaries + temporary);
            fuel += tally.fuel
                + fuel_for(patch.items.len() * BYTES_PER_ITEM)
                + fuel_for(old.len() * BYTES_PER_ITEM);
        }

        // The steps would have copied a list that has a twin, or that goes through a temporary.
        let is_nested = patches.len() > 1;
        let needed = match profile {
            Profile::Lso => {
                let between = dearest + if is_nested { price } else { 0 };
                between.max(price + self.slack(list, price))
            }
            Profile::Mono => temporaries + if is_nested || twin.is_some() { price } else { 0 },
        };
        if self.require_room(needed).is_none() {
            let is_scalar = new.iter().all(|item| item.text().is_none());
            let may_overdraw =
                profile == Profile::Mono && twin.is_some() && !is_nested && is_scalar;
            self.require_room(temporaries).filter(|()| may_overdraw)?;
            self.overdraw_for_copy(price)?;
        }

        let length = self.list(list).len();
        twin.iter().for_each(|twin| self.set_reference(twin, None));
        // SAFETY: it is a valid list slot, and the items that were borrowed are not used again.
        let mut unique = unsafe { Unique::<List>::take(self.slot(list)) }.expect("it has one hold");
        let mut rest = &mut new[..];
        for patch in patches {
            let start = self.start_of(patch, length).expect("it has been found once");
            let items = rest.split_off_mut(..patch.items.len()).expect("each has been made");
            self.context.heap.swap_items(&mut unique, start, items);
            patch.items.iter().for_each(|item| self.release_item(item));
        }
        self.set_reference(list, Some(unique.into_held()));
        self.pay(fuel);
        Some(())
    }

    /// Where the patch starts, if it covers as many of a list's items as it has.
    #[inline(always)]
    fn start_of(&self, patch: &Patch, length: usize) -> Option<usize> {
        let start = span::position(self.index(&patch.start), length)?;
        let end = span::position(self.index(&patch.end), length)?;
        (end + 1 == start + patch.items.len()).then_some(start)
    }

    /// Mono: tells the meter of the copy that the last step would have made, past the limit or not.
    #[cold]
    fn overdraw_for_copy(&mut self, price: u64) -> Option<()> {
        let site = *self.shortcut.sites.last()?;
        let stack =
            self.context.stack + u64::from(self.context.program.module()[site].pending_bytes);
        let meter = &mut self.context.heap.meter;
        meter.charge(price);
        let fits =
            meter.is_within_limit(stack) || meter.overdraw(price, price, stack, site).is_ok();
        meter.refund(price);
        fits.then_some(())
    }
}
