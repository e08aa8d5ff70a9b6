//! What every file has around its contents: a magic number, a version, a length and a checksum.

use std::fmt;

use super::{Unloadable, require};

/// The newest version. All kinds count in one series, since they hold each other's parts.
pub(super) const VERSION: u32 = 2;

pub const HEADER_BYTES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Script,
    Instance,
    Object,
    World,
}

/// A file's contents, under the version of the format that they are in.
///
/// Every reader matches on this, so a new version does not compile until each has said how it
/// migrates the older ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Versioned<'a> {
    V1(&'a [u8]),
    /// Regions store once what their parts share. Code may state Mono's charges.
    V2(&'a [u8]),
}

impl Kind {
    /// The kind that a file's magic number names.
    pub fn of(file: &[u8]) -> Option<Self> {
        let all = [Kind::Script, Kind::Instance, Kind::Object, Kind::World];
        all.into_iter().find(|kind| file.starts_with(kind.magic()))
    }

    /// Whether a file of this kind, whole or cut short, could start with these bytes.
    pub fn may_start_with(self, start: &[u8]) -> bool {
        start.starts_with(self.magic()) || self.magic().starts_with(start)
    }

    /// The length of a whole file, as its header gives it. `None` if that is no header.
    pub fn stated_length(header: &[u8]) -> Option<u64> {
        let contents = Self::of(header).and(header.get(8..HEADER_BYTES))?;
        Some(u64::from_le_bytes(contents.try_into().ok()?).saturating_add(HEADER_BYTES as u64 + 4))
    }

    pub fn seal(self, contents: &[u8]) -> Vec<u8> {
        let (version, length) = (VERSION.to_le_bytes(), (contents.len() as u64).to_le_bytes());
        let mut file = [self.magic(), &version, &length[..], contents, &[0; 4]].concat();
        let (sealed, checksum) = file.split_at_mut(HEADER_BYTES + contents.len());
        checksum.copy_from_slice(&crc32fast::hash(sealed).to_le_bytes());
        file
    }

    /// Checks the envelope, and gives what is in it.
    pub fn open(self, file: &[u8]) -> Result<Versioned<'_>, Unloadable> {
        let truncated = || Unloadable::Truncated(file.len());
        match Self::of(file) {
            Some(found) if found == self => {}
            Some(found) => return Err(Unloadable::OtherKind { found, wanted: self }),
            None if self.magic().starts_with(file) => return Err(truncated()),
            None => return Err(Unloadable::Foreign(self)),
        }
        let (&version, rest) = file[4..].split_first_chunk().ok_or_else(truncated)?;
        let versioned = match u32::from_le_bytes(version) {
            0 => return Err(Unloadable::damaged("there is no version 0")),
            1 => Versioned::V1,
            2 => Versioned::V2,
            newer => return Err(Unloadable::Newer(newer)),
        };
        let (&length, rest) = rest.split_first_chunk().ok_or_else(truncated)?;
        let length = usize::try_from(u64::from_le_bytes(length)).unwrap_or(usize::MAX);
        let (contents, rest) = rest.split_at_checked(length).ok_or_else(truncated)?;
        let (&checksum, rest) = rest.split_first_chunk().ok_or_else(truncated)?;
        require(rest.is_empty(), "it goes on past its end")?;
        let actual = crc32fast::hash(&file[..HEADER_BYTES + length]);
        require(actual == u32::from_le_bytes(checksum), "its checksum is wrong")?;
        Ok(versioned(contents))
    }

    fn magic(self) -> &'static [u8] {
        match self {
            Kind::Script => b"LSLC",
            Kind::Instance => b"LSLI",
            Kind::Object => b"LSLO",
            Kind::World => b"LSLW",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Kind::Script => "a compiled script",
            Kind::Instance => "a saved instance",
            Kind::Object => "a saved object",
            Kind::World => "a saved world",
        })
    }
}
