//! Other crates' serde layouts are part of the format, so an update must not change them.

use rand_pcg::rand_core::Rng;
use rand_pcg::{Pcg32, Pcg64Mcg};
use serde::Serialize;
use serde::de::DeserializeOwned;
use slotmap::{DefaultKey, SecondaryMap, SlotMap};

/// Checks how `value` is stored in a region, and reads that back.
#[track_caller]
fn through_message_pack<T: Serialize + DeserializeOwned>(value: &T, layout: &str) -> T {
    let bytes = rmp_serde::to_vec_named(value).unwrap();
    assert_eq!(rmpv::decode::read_value(&mut &bytes[..]).unwrap().to_string(), layout);
    rmp_serde::from_slice(&bytes).unwrap()
}

#[test]
fn slot_maps_keep_their_layout() {
    let mut map = SlotMap::new();
    let [reused, kept, freed] = [10, 20, 30].map(|number| map.insert(number));
    map.remove(reused);
    let newcomer = map.insert(40);
    map.remove(freed);

    let key: DefaultKey = through_message_pack(&newcomer, r#"{"idx": 1, "version": 3}"#);
    let mut restored = through_message_pack(
        &map,
        concat!(
            r#"[{"value": nil, "version": 0}, {"value": 40, "version": 3}, "#,
            r#"{"value": 20, "version": 1}, {"value": nil, "version": 2}]"#
        ),
    );
    let found = [key, reused, kept, freed].map(|key| restored.get(key).copied());
    assert_eq!(found, [Some(40), None, Some(20), None]);
    through_message_pack(&restored.insert(50), r#"{"idx": 3, "version": 3}"#);

    let beside = through_message_pack(
        &SecondaryMap::from_iter([(kept, 7)]),
        r#"[{"value": nil, "version": 0}, {"value": nil, "version": 0}, {"value": 7, "version": 1}]"#,
    );
    assert_eq!(beside[kept], 7);
}

/// The numbers are the first that PCG's reference program prints for this seed.
#[test]
fn a_regions_generator_keeps_its_layout_and_its_sequence() {
    let layout = r#"{"state": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 43]}"#;
    let mut restored = through_message_pack(&Pcg64Mcg::new(42), layout);
    let numbers = [restored.next_u64(), restored.next_u64()];
    assert_eq!(numbers, [0x63b4_a3a8_13ce_700a, 0x3829_5420_0617_ab24]);
}

/// The numbers are the first that PCG's reference program prints for this seed and stream.
#[test]
fn a_scripts_generator_keeps_its_layout_and_its_sequence() {
    let (state, increment) = (0x1857_06b8_2c2e_03f8_u64, 109_u64);
    let bytes = postcard::to_stdvec(&(state, increment)).unwrap();
    assert_eq!(postcard::to_stdvec(&Pcg32::new(42, 54)).unwrap(), bytes);
    let mut restored: Pcg32 = postcard::from_bytes(&bytes).unwrap();
    assert_eq!([restored.next_u32(), restored.next_u32()], [0xa15c_02b7, 0x7b47_f409]);
}
