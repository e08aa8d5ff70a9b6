//! The two price lists. `docs/memory.md` gives their sources.

use std::fmt;

use lslvm_compiler::ir::{Function, Module, StackPrices};
use lslvm_compiler::{Footprint, MonoBasis, Type, lso_heap};
use serde::{Deserialize, Serialize};

use crate::Item;
use crate::value::Piece;

/// A memory limit and a price list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Profile {
    Lso,
    Mono,
}

/// A script is too large to start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("its code and globals take {size} bytes under `{profile}`, and the limit is {limit}")]
pub struct DoesNotFit {
    pub profile: Profile,
    pub basis: MonoBasis,
    pub size: u64,
    pub limit: u32,
}

impl Profile {
    pub const fn default_limit(self) -> u32 {
        match self {
            Profile::Lso => 16_384,
            Profile::Mono => 65_536,
        }
    }

    /// A script's code, with its globals' initial values.
    pub fn starting_size(self, footprint: Footprint) -> u64 {
        match self {
            Profile::Lso => footprint.lso_code + footprint.lso_heap,
            Profile::Mono => footprint.mono_estimate,
        }
    }

    /// A function's or a handler's share of the code.
    pub fn code_of(self, function: &Function) -> u64 {
        match self {
            Profile::Lso => function.code_bytes,
            Profile::Mono => function.mono_bytes,
        }
    }

    /// The least and the most that Second Life may charge for a `total`, of which `code` bytes are
    /// code. `None` under LSO, where the total is exact.
    pub fn range(self, basis: MonoBasis, total: u64, code: u64) -> Option<[u64; 2]> {
        (self == Profile::Mono).then(|| basis.range(code, total))
    }

    /// Whether a script may start within `limit`.
    pub fn admit(self, footprint: Footprint, limit: u32) -> Result<(), DoesNotFit> {
        let size = self.starting_size(footprint);
        // Linden Lab's compiler wants one byte to spare.
        let fits = size + u64::from(self == Profile::Lso) <= limit.into();
        if fits {
            Ok(())
        } else {
            Err(DoesNotFit { profile: self, basis: footprint.mono_basis, size, limit })
        }
    }

    /// What the stack costs before its first frame. LSO never uses its last byte, and keeps one
    /// between stack and heap.
    pub(crate) fn empty_stack(self) -> u64 {
        match self {
            Profile::Lso => 2,
            Profile::Mono => 0,
        }
    }

    pub(crate) fn stack_prices(self, module: &Module) -> StackPrices {
        match (self, module.mono_shared) {
            (Profile::Lso, _) => StackPrices::default(),
            (Profile::Mono, Some(_)) => StackPrices { frame_overhead: 5, charges_copies: true },
            // A stored script that states no charges for Mono must go on as it was priced.
            (Profile::Mono, None) => StackPrices { frame_overhead: 16, charges_copies: false },
        }
    }

    #[inline]
    pub(crate) fn text(self, text: Piece<'_>) -> u64 {
        self.text_of(text.text.len(), text.utf16_units as usize)
    }

    /// A text of so many bytes of UTF-8, and so many units of UTF-16.
    #[inline]
    pub fn text_of(self, bytes: usize, utf16_units: usize) -> u64 {
        match self {
            Profile::Lso => lso_heap::text(bytes),
            Profile::Mono => 14 + 2 * utf16_units as u64,
        }
    }

    /// A list without its items.
    #[inline]
    pub fn list(self, length: usize) -> u64 {
        match self {
            Profile::Lso => lso_heap::EMPTY_LIST,
            Profile::Mono if length == 0 => 0,
            Profile::Mono => 64,
        }
    }

    /// A list of so many integers or floats.
    #[inline]
    pub(crate) fn list_of_numbers(self, length: usize) -> u64 {
        self.list(length) + length as u64 * self.item_of(Type::Integer, 0)
    }

    /// Under LSO an item's text is its own copy, and is included. Under Mono it is shared, and is
    /// charged apart.
    #[inline]
    pub(crate) fn item(self, item: &Item) -> u64 {
        self.item_of(item.ty(), item.text().map_or(0, |text| text.len()))
    }

    /// An item of this type, with so many bytes of text.
    #[inline]
    pub fn item_of(self, ty: Type, text_bytes: usize) -> u64 {
        match (self, ty) {
            (Profile::Lso, _) => lso_heap::item(ty, text_bytes),
            (Profile::Mono, Type::String) => 4,
            (Profile::Mono, Type::Vector) => 24,
            (Profile::Mono, Type::Rotation) => 28,
            (Profile::Mono, _) => 16,
        }
    }

    /// A length in UTF-8 bytes past which no string fits `limit`.
    pub(crate) fn largest_text(self, limit: u32) -> usize {
        match self {
            Profile::Lso => limit as usize,
            // Three bytes can be one two-byte unit.
            Profile::Mono => limit as usize / 2 * 3,
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Profile::Lso => "lso",
            Profile::Mono => "mono",
        })
    }
}
