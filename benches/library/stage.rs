//! A crowded region, in which one script after another is timed.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;
use glam::Vec3;
use lslvm_compiler::Value;
use lslvm_vm::{Instance, Interpreter};
use lslvm_world::{
    Asset, AvatarId, Blueprint, BlueprintId, CodeId, HappeningKind, Item, Placement, Pool, PrimId,
    PrimPlan, REGION_CENTRE, Region, ScriptCode, Settings, Visitor, WorldTime,
};

use crate::support::{pass, program};

const OBJECTS: u32 = 2000;
const AVATARS: u32 = 100;
const PRIMS: usize = 256;

const FUEL_A_SECOND: f64 = 450_000.0;

/// A function with a forced delay uses little fuel, so a run ends after this time at the latest.
const LONGEST_RUN: WorldTime = WorldTime::frames(45 * 5);

/// Each of the other objects has all the listens that it can, and hears nothing.
const BYSTANDER: &str = r#"default { state_entry() {
    integer i; for (; i < 65; ++i) llListen(1, "", "", "c" + (string)i); } }"#;

const HELPER: &str = r#"default {
    state_entry() { llListen(2, "", "", ""); }
    listen(integer channel, string name, key id, string text) { }
    link_message(integer link, integer number, string text, key id) { }
    linkset_data(integer action, string name, string value) { }
    dataserver(key request, string data) { }
    changed(integer change) { } }"#;

/// The object of 256 prims whose root holds the script that is timed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caller {
    /// Its children are empty, and its linkset data has long names.
    Bare,
    /// Its children are empty, and its linkset data has short names.
    ManyNames,
    /// Each child has a script that handles what it is sent.
    Scripted,
    /// The root holds thousands of items, and hundreds of scripts.
    Stocked,
}

pub const CALLERS: [Caller; 4] =
    [Caller::Bare, Caller::ManyNames, Caller::Scripted, Caller::Stocked];

impl Caller {
    /// Statements that fill the store. They have an integer `i`.
    pub fn fill_linkset_data(self) -> &'static str {
        match self {
            Caller::ManyNames => r#"while (!llLinksetDataWrite((string)(++i), "v"));"#,
            _ => {
                r#"{ string name; for (i = 0; i < 1200; ++i) name += llChar(97 + (integer)llFrand(2));
                for (i = 0; !llLinksetDataWrite(llGetSubString(name, i, i + 1000), "v"); ++i); }"#
            }
        }
    }
}

pub struct Cost {
    /// Seconds of processor time for a second of world time.
    pub rate: f64,
    pub longest_frame: Duration,
}

pub struct Stage {
    region: Region,
    owner: AvatarId,
    helper: CodeId,
    /// What a caller can rez: 256 prims, each with a script.
    rezzed: BlueprintId,
}

impl Stage {
    pub fn new() -> Self {
        let mut region = Region::new(Settings::default());
        let owner = region.add_avatar(Visitor::new("owner"));
        for number in 1..AVATARS {
            region.add_avatar(Visitor::new(&format!("Visitor{number}")));
        }
        // A cap that is never reached has every reservation checked.
        region.cap_pool(Pool::Region, Some(u64::MAX));
        let (bystander, helper) = (add_code(&mut region, BYSTANDER), add_code(&mut region, HELPER));
        let bystander = define(&mut region, Blueprint::of_script("script", bystander));
        for index in 0..OBJECTS {
            let offset = Vec3::new((index % 45) as f32, (index / 45) as f32, 0.0) - 22.0;
            let placement = Placement::at(REGION_CENTRE + offset.with_z(0.0));
            region.place(bystander, "bystander", owner, placement);
        }
        pass(&mut region, WorldTime::frames(45));
        let plan = Blueprint::of_script("script", helper).root;
        let children =
            vec![PrimPlan { placement: Placement::default(), ..plan.clone() }; PRIMS - 1];
        let rezzed =
            define(&mut region, Blueprint { root: plan, children, ..Blueprint::default() });
        Self { region, owner, helper, rezzed }
    }

    /// Times a script from when it sets `is_ready`, until it has used `fuel`. It gives `None` if
    /// the script runs out of memory.
    pub fn run(&mut self, script: &str, caller: Caller, fuel: u64) -> Option<Cost> {
        let root = self.place(script, caller);
        let cost = self.time(root, fuel);
        // In an inventory it does nothing more. It may have died already.
        _ = self.region.take(self.owner, root);
        // What it has done to the others must not count for the next script.
        let is_changed = self.region.presence(self.owner).is_err()
            || !self.region.rezzed_from("object").is_empty();
        if is_changed {
            *self = Self::new();
        }
        cost
    }

    fn time(&mut self, root: PrimId, fuel: u64) -> Option<Cost> {
        while self.instance(root)?.global("is_ready") != Some(Value::Integer(1)) {
            self.next_frame()?;
            if self.region[self.owner].has_question() {
                self.region.answer(self.owner, true).unwrap();
            }
        }
        let (start, fuel_before) = (self.region.now(), self.instance(root)?.fuel_used());
        let (mut used, mut total, mut longest_frame) = (0, Duration::ZERO, Duration::ZERO);
        while used < fuel && self.region.now().since(start) < LONGEST_RUN {
            let clock = ThreadTime::now();
            self.next_frame()?;
            let time = clock.elapsed();
            (total, longest_frame) = (total + time, longest_frame.max(time));
            used = self.instance(root).map_or(used, |instance| instance.fuel_used() - fuel_before);
        }
        // A call that has overdrawn its fuel holds the script up until that is repaid.
        let seconds = self.region.now().since(start).seconds().max(used as f64 / FUEL_A_SECOND);
        Some(Cost { rate: total.as_secs_f64() / seconds, longest_frame })
    }

    /// Gives `None` if a script has faulted.
    fn next_frame(&mut self) -> Option<()> {
        let end = self.region.now().after(WorldTime::FRAME);
        let run = self.region.run_until(end, |happenings| {
            let has_faulted =
                happenings.iter().any(|each| matches!(each.kind, HappeningKind::Fault(_)));
            if has_faulted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.region.skip_to(end);
        run.is_continue().then_some(())
    }

    fn instance(&self, root: PrimId) -> Option<&Instance> {
        self.region
            .instances(root)
            .find(|&(name, _)| name == "script")
            .map(|(_, instance)| instance)
    }

    /// The owner sits on the object, so that it may be granted every permission.
    fn place(&mut self, script: &str, caller: Caller) -> PrimId {
        let helper =
            |name: &str| Item::new(name, Asset::Script { code: self.helper, running: true });
        let mut blueprint = Blueprint::of_script("script", add_code(&mut self.region, script));
        let items = &mut blueprint.root.items;
        items.extend([
            helper("other script"),
            Item::new("sound", Asset::Sound),
            Item::new("texture", Asset::Texture),
            Item::new("notecard", Asset::notecard(&"a".repeat(1024))),
            Item::new("object", Asset::Object(self.rezzed)),
        ]);
        let mut child = PrimPlan::default();
        if caller == Caller::Scripted {
            child.items.push(helper("helper"));
        } else if caller == Caller::Stocked {
            items.extend((0..300).map(|number| helper(&format!("helper {number}"))));
            items.extend(
                (0..9000).map(|number| Item::new(&format!("sound {number}"), Asset::Sound)),
            );
        }
        blueprint.children = vec![child; PRIMS - 1];
        let blueprint = define(&mut self.region, blueprint);
        let root = self.region.place(blueprint, "caller", self.owner, Placement::at(REGION_CENTRE));
        self.region.sit(self.owner, root).unwrap();
        root
    }
}

fn add_code(region: &mut Region, text: &str) -> CodeId {
    let backend = Arc::new(Interpreter::new(program(text)));
    region.add_code(&ScriptCode::new(backend, 65_536, "").unwrap())
}

fn define(region: &mut Region, blueprint: Blueprint) -> BlueprintId {
    let id = region.reserve_blueprint();
    region.define_blueprint(id, blueprint);
    id
}
