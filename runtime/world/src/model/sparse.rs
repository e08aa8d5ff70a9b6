//! A collection that takes no room while it is unused.

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

use super::border::Portable;

/// A collection that few prims or objects ever fill. It takes one word until it is first changed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Sparse<T>(Option<Box<T>>);

impl<T: Portable> Portable for Sparse<T> {}

/// A collection whose empty value can be lent out without being allocated.
pub(crate) trait Empty: Default + 'static {
    const EMPTY: &'static Self;
}

impl<K: 'static, V: 'static> Empty for BTreeMap<K, V> {
    const EMPTY: &'static Self = &Self::new();
}

impl<T: 'static> Empty for VecDeque<T> {
    const EMPTY: &'static Self = &Self::new();
}

impl<T: Empty> Deref for Sparse<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_deref().unwrap_or(T::EMPTY)
    }
}

impl<T: Empty> DerefMut for Sparse<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_insert_default()
    }
}
