//! The functions that draw on a script's random numbers.

use uuid::Uuid;

use crate::allowance::Allowance;
use crate::random::Random;
use crate::routine::bindings;
use crate::value::{Item, Str};

const STEPS_PER_DRAW: usize = 4;

/// A float from 0.0 up to but excluding `limit`, which may be negative; 0.0 if it is infinite.
fn frand(random: &Random, limit: f32) -> f32 {
    const BITS: u32 = f32::MANTISSA_DIGITS;
    // Only a subnormal product could round up to the limit.
    if limit.is_infinite() || limit.abs() <= f32::MIN_POSITIVE {
        return 0.0;
    }
    (random.bits() >> (u32::BITS - BITS)) as f32 / (1 << BITS) as f32 * limit
}

/// The strides of `list` in a random order. A list that is not whole strides comes back as it is.
fn list_randomize(allowance: &Allowance, random: &Random, list: &[Item], stride: i32) -> Vec<Item> {
    let stride = stride.max(1) as usize;
    let mut shuffled = list.to_vec();
    if list.len().is_multiple_of(stride) {
        allowance.spend(list.len() * STEPS_PER_DRAW);
        for row in 1..list.len() / stride {
            let other = random.below(row + 1);
            for column in 0..stride {
                shuffled.swap(row * stride + column, other * stride + column);
            }
        }
    }
    shuffled
}

/// A random key. As on the grid, none of its digits is fixed by a UUID version.
fn generate_key(random: &Random) -> Str {
    let bits = (0..4).fold(0, |bits, _| bits << 32 | u128::from(random.bits()));
    Str::from(&*Uuid::from_u128(bits).hyphenated().encode_lower(&mut Uuid::encode_buffer()))
}

bindings! {
    llFrand => frand,
    llListRandomize => list_randomize,
    llGenerateKey => generate_key,
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::library::testing::{allowance, list};
    use crate::value::format;

    #[test]
    fn a_seed_gives_the_reference_sequence_of_pcg32() {
        assert_eq!(generate_key(&Random::new(42)).as_str(), "a15c02b7-7b47-f409-ba1d-333083d2f293");
    }

    #[test]
    fn frand_stays_between_zero_and_its_limit() {
        let random = Random::new(0);
        assert!((0..1000).all(|_| (0.0..3.0).contains(&frand(&random, 3.0))));
        assert!((0..1000).all(|_| (0.0..3.0).contains(&-frand(&random, -3.0))));
        assert_eq!([0.0, f32::INFINITY].map(|limit| frand(&random, limit)), [0.0; 2]);
    }

    #[test]
    fn every_order_of_whole_strides_is_as_likely() {
        let (random, pairs) = (Random::new(0), list("a 1 b 2 c 3"));
        let mut counts = BTreeMap::new();
        for _ in 0..6000 {
            let order =
                format::list(&allowance(), &list_randomize(&allowance(), &random, &pairs, 2));
            *counts.entry(order.unwrap().to_string()).or_insert(0) += 1;
        }
        assert!(counts.keys().eq(["a1b2c3", "a1c3b2", "b2a1c3", "b2c3a1", "c3a1b2", "c3b2a1"]));
        assert!(counts.values().all(|count| (880..1120).contains(count)));
        assert_eq!(list_randomize(&allowance(), &random, &pairs, 4), pairs);
    }
}
