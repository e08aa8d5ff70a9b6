//! Randomness that a seed repeats, on every platform.

use std::cell::RefCell;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// Any stream would do. This one is that of PCG's reference program, so its output is published.
const STREAM: u64 = 54;

/// A source of random numbers. It is not fit for secrets.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Random(RefCell<Pcg32>);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(Pcg32::new(seed, STREAM)))
    }

    #[inline]
    pub fn bits(&self) -> u32 {
        self.0.borrow_mut().next_u32()
    }

    /// A number in `0..bound`. Scaling 64 bits leaves no bias that a script could measure.
    pub fn below(&self, bound: usize) -> usize {
        ((u128::from(self.0.borrow_mut().next_u64()) * bound as u128) >> 64) as usize
    }
}
