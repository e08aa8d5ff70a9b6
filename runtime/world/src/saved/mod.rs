//! Regions as bytes. `docs/formats.md` is their manual.
//!
//! A region's own data is written as it is, without the indexes that follow from it. Its code,
//! instances and clips stand beside it in their own forms.

#[path = "validation.rs"]
mod mend;
mod reader;

use lslvm_vm::stored::{Kind, Unloadable, Versioned, require};
use lslvm_vm::{Instance, Linker, Profile};
use reader::Reader;
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};

use crate::{Region, ScriptCode, ScriptId, WorldTime};

#[derive(Serialize, Deserialize)]
struct Contents<'a, R> {
    #[serde(borrow)]
    regions: Vec<Saved<'a, R>>,
}

#[derive(Serialize, Deserialize)]
struct Saved<'a, R> {
    region: R,
    #[serde(borrow)]
    codes: Vec<SavedCode<'a>>,
    instances: Vec<(ScriptId, ByteBuf)>,
    animation: lslvm_animation::Saved,
}

#[derive(Serialize, Deserialize)]
struct SavedCode<'a> {
    file: &'a str,
    profile: Profile,
    limit: u32,
    #[serde(borrow)]
    image: &'a Bytes,
}

impl Region {
    /// A `.lslw` file. Happenings that have yet to be taken are not in it.
    pub fn save_world(regions: &[Region]) -> Vec<u8> {
        write(Kind::World, regions)
    }

    /// There is at least one.
    pub fn restore_world(file: &[u8], linker: &Linker) -> Result<Vec<Region>, Unloadable> {
        read(Kind::World, file, linker)
    }

    /// Reads a file's contents as `restore_world` does, so that a test can trace their schema.
    pub fn trace_schema<'de, D: serde::Deserializer<'de>>(contents: D) -> Result<(), D::Error> {
        Contents::<Region>::deserialize(contents).map(drop)
    }

    /// Hands what has yet to be taken to the region that takes this one's place.
    pub fn pass_happenings_to(&mut self, heir: &mut Region) {
        heir.happenings.append(&mut self.happenings);
    }
}

pub(crate) fn write(kind: Kind, regions: &[Region]) -> Vec<u8> {
    let contents = Contents { regions: regions.iter().map(Saved::of).collect() };
    kind.seal(&rmp_serde::to_vec_named(&contents).expect("a vector takes anything"))
}

pub(crate) fn read(kind: Kind, file: &[u8], linker: &Linker) -> Result<Vec<Region>, Unloadable> {
    let Versioned::V1(contents) = kind.open(file)?;
    let Contents { regions } =
        Contents::deserialize(&mut Reader(contents)).map_err(Unloadable::damaged)?;
    require(!regions.is_empty(), "it holds no region")?;
    regions.into_iter().map(|saved| saved.restore(linker)).collect()
}

impl<'a> Saved<'a, &'a Region> {
    fn of(region: &'a Region) -> Self {
        let codes = region.codes.iter().map(|code| {
            let program = code.backend.program();
            SavedCode {
                file: &code.file,
                profile: program.profile(),
                limit: code.memory_limit,
                image: Bytes::new(program.image()),
            }
        });
        let instances = region
            .scripts
            .iter()
            .filter_map(|(id, script)| Some((id, script.instance.as_ref()?.save().into())));
        let animation =
            lslvm_animation::Saved::new(&region.library, &region.crowd, region.now.seconds());
        Self { region, codes: codes.collect(), instances: instances.collect(), animation }
    }
}

impl Saved<'_, Region> {
    fn restore(self, linker: &Linker) -> Result<Region, Unloadable> {
        let Self { mut region, codes, instances, animation } = self;
        require(
            region.now <= WorldTime::END.next_frame(),
            "its time is past the end of the world",
        )?;
        for SavedCode { file, profile, limit, image } in codes {
            let code = ScriptCode::new(linker.load(image, profile)?, limit, file)
                .map_err(Unloadable::damaged)?;
            // Two that have become one keep their places.
            let (place, id) = (region.codes.len(), region.add_code(&code));
            if region.codes.len() == place {
                region.codes.push(region.codes[id.0 as usize].clone());
            }
        }
        for (id, saved) in instances {
            let script = region
                .scripts
                .get_mut(id)
                .ok_or_else(|| Unloadable::damaged("a state has no script"))?;
            let code = region
                .codes
                .get(script.code.0 as usize)
                .ok_or_else(|| Unloadable::damaged("a script has no code"))?;
            let instance = Instance::restore(code.backend.program().clone(), &saved)?;
            require(
                instance.granted_limit() == code.memory_limit,
                "a script's limit is not its code's",
            )?;
            script.instance = Some(instance.into());
        }
        (region.library, region.crowd) =
            animation.restore(region.now.seconds()).map_err(Unloadable::damaged)?;
        region.mend().map(|()| region)
    }
}
