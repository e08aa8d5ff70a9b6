//! Stores what many parts of a world share only once, and shares it again on loading.
//!
//! The first holder writes the value in place. Values are numbered from 0 in the order in which
//! they end, and each later holder writes only that number. So a reference leads backwards, and
//! never into the value that it is in.
//!
//! A field of type `Arc` takes part through `#[serde(with = "sharing")]`. Serde hands no context to
//! a field, so the numbers belong to the thread, for the length of [`in_one_file`].

use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::de::value::{BorrowedBytesDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A text of up to this many bytes is smaller than whatever holds it, so repeating it costs less
/// than numbering it. This is part of the format.
const LONGEST_REPEATED_TEXT: usize = 63;

/// The values that have ended so far, in the file that is being written or read.
#[derive(Default)]
struct Numbers {
    count_written: usize,
    /// The numbers of the written values that have other holders, by address.
    written: FxHashMap<usize, usize>,
    /// Each is an `Arc` of a [`Shareable`] type.
    read: Vec<Box<dyn Any>>,
}

thread_local! {
    static NUMBERS: RefCell<Numbers> = RefCell::default();
}

/// Writes or reads one file, whose references cannot lead into another.
pub(crate) fn in_one_file<T>(work: impl FnOnce() -> T) -> T {
    // A panic may have left the numbers of an earlier file behind.
    NUMBERS.take();
    let result = work();
    NUMBERS.take();
    result
}

pub(crate) trait Shareable: 'static {
    /// Whether it gets a number. If not, each holder writes it in place.
    fn is_numbered(&self) -> bool;
}

impl Shareable for str {
    fn is_numbered(&self) -> bool {
        self.len() > LONGEST_REPEATED_TEXT
    }
}

impl<T: 'static> Shareable for [T] {
    fn is_numbered(&self) -> bool {
        !self.is_empty()
    }
}

pub(crate) fn serialize<T: Shareable + Serialize + ?Sized, S: Serializer>(
    value: &Arc<T>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if !value.is_numbered() {
        return value.serialize(serializer);
    }
    let address = (Arc::strong_count(value) > 1).then(|| Arc::as_ptr(value).addr());
    if let Some(number) = NUMBERS.with_borrow(|numbers| numbers.written.get(&address?).copied()) {
        return number.serialize(serializer);
    }
    let result = value.serialize(serializer);
    NUMBERS.with_borrow_mut(|numbers| {
        if let Some(address) = address {
            numbers.written.insert(address, numbers.count_written);
        }
        numbers.count_written += 1;
    });
    result
}

pub(crate) fn deserialize<'de, T: Shareable + ?Sized, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Arc<T>, D::Error>
where
    Arc<T>: Deserialize<'de>,
{
    match Stored::<Arc<T>>::deserialize(deserializer)? {
        Stored::InPlace(value) => {
            if value.is_numbered() {
                NUMBERS.with_borrow_mut(|numbers| numbers.read.push(Box::new(value.clone())));
            }
            Ok(value)
        }
        Stored::Reference(number) => NUMBERS
            .with_borrow(|numbers| numbers.read.get(number)?.downcast_ref().cloned())
            .ok_or_else(|| Error::custom(BAD_REFERENCE)),
    }
}

/// Why a file is refused whose reference has too high a number, or that of another type's value.
pub(crate) const BAD_REFERENCE: &str = "a reference leads to nothing of its kind";

/// A list, a text or bytes, or else the number of one that came earlier.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Stored<T> {
    InPlace(T),
    Reference(usize),
}

/// The derived code would first copy whatever stands there, however deeply that nests.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Stored<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StoredVisitor(PhantomData))
    }
}

struct StoredVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for StoredVisitor<T> {
    type Value = Stored<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value or a reference")
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Stored<T>, E> {
        number.try_into().map(Stored::Reference).map_err(|_| E::custom(BAD_REFERENCE))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Stored<T>, A::Error> {
        T::deserialize(SeqAccessDeserializer::new(items)).map(Stored::InPlace)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Stored<T>, E> {
        T::deserialize(StrDeserializer::new(text)).map(Stored::InPlace)
    }

    fn visit_borrowed_bytes<E: Error>(self, bytes: &'de [u8]) -> Result<Stored<T>, E> {
        T::deserialize(BorrowedBytesDeserializer::new(bytes)).map(Stored::InPlace)
    }
}
