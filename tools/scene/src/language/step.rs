//! What a line of a scene means. Avatars and objects go by the names that the scene gave them.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use glam::{Quat, Vec3};
use lslvm_animation::{Bone, Lod};
use lslvm_compiler::Value;
use lslvm_compiler::builtins::Builtin;
use lslvm_world::{ChatRange, Click, Happening, HttpFixture, Movement, Pattern, Visitor};

pub struct Step {
    pub line: u32,
    /// Its bytes in the scene, without any comment.
    pub range: Range<usize>,
    pub text: String,
    pub statement: Statement,
}

pub enum Statement {
    Setup(Setup),
    Action(Action),
    Wait(Duration),
    /// A happening, or with `wanted` false its absence.
    Watch {
        filter: Filter,
        wanted: bool,
        time: Duration,
    },
    Check {
        condition: Condition,
        time: Duration,
    },
    CheckAnimation {
        condition: AnimationCondition,
        time: Duration,
    },
}

pub enum Setup {
    /// An avatar, and the name of its region if that is not the first.
    Avatar(Visitor, Option<String>),
    Object(NewObject),
    /// Names the newest object that a script has rezzed from this item.
    Rezzed {
        name: String,
        item: String,
    },
    Region {
        name: Option<String>,
        ground: Option<f32>,
        water: Option<f32>,
    },
    Experience(String),
    /// A pool, and its cap in bytes.
    Pool(lslvm_world::Pool, u64),
    Http(HttpFixture),
    Stub(Builtin, Literal),
    /// Changes how an avatar or an object plays clips. With no name it is for every avatar.
    Animate(Option<String>, Playback),
    Save(String, PathBuf),
    /// Loads or unloads an object's clips.
    Package {
        object: String,
        loaded: bool,
    },
}

#[derive(Default)]
pub struct NewObject {
    pub name: String,
    pub path: PathBuf,
    pub position: Option<Vec3>,
    pub region: Option<String>,
    pub owner: Option<String>,
    /// The attachment point, if the owner wears it.
    pub worn_on: Option<i32>,
}

/// How a skeleton plays its clips. What is `None` stays as it is.
#[derive(Default, PartialEq)]
pub struct Playback {
    pub time_factor: Option<f64>,
    pub lod: Option<Lod>,
    pub max_start_time: Option<f64>,
    pub max_drift: Option<f64>,
    pub clock_fidelity: Option<f64>,
}

pub enum Action {
    ByAvatar(String, AvatarAction),
    Send {
        to: String,
        number: i32,
        text: String,
        key: Literal,
    },
    Request {
        to: String,
        method: String,
        path: String,
        body: String,
    },
    Email {
        to: String,
        from: String,
        subject: String,
        body: String,
    },
    /// A prim hits another object, or else the ground.
    Collide(Link, Option<Link>),
    /// An avatar or an object moves to the region of this name.
    Cross {
        who: String,
        to: String,
        at: Option<Vec3>,
    },
}

/// What an avatar does.
pub enum AvatarAction {
    Touch(Link, Click),
    Say { range: ChatRange, channel: i32, text: String },
    Press(String),
    Type(String),
    Answer { grants: bool },
    Sit(Link),
    Wear(String, i32),
    Remove(String),
    Drop(String),
    Take(String),
    Rez(String, Option<Vec3>),
    MoveTo(Vec3),
    Gait(Movement),
    Hold(i32, Duration),
    Bump(Link),
    Pay(Link, i32),
    Leave,
    Return,
}

/// An object, or one of its prims.
pub struct Link {
    pub object: String,
    pub number: Option<i32>,
}

pub enum Literal {
    Value(Value),
    /// The key of the avatar or object of this name.
    KeyOf(String),
}

/// The happenings that an expectation is about.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Filter {
    pub kind: &'static str,
    pub pattern: Pattern,
    /// An object, and maybe one of its scripts.
    pub from: Option<(String, Option<String>)>,
    pub to: Option<String>,
    pub number: Option<i32>,
}

pub enum Condition {
    Avatar(String, AvatarCondition),
    Script { object: String, script: String, condition: ScriptCondition },
    Parameter { link: Link, rule: i32, face: i32, value: Literal },
    Gone(String),
}

/// `who` is an avatar or an object.
pub enum AnimationCondition {
    Playing {
        who: String,
        name: Pattern,
        wanted: bool,
    },
    /// `tolerance` is in degrees or in metres.
    Joint {
        who: String,
        bone: Bone,
        value: JointValue,
        tolerance: f32,
    },
    Evaluators {
        name: String,
        count: usize,
    },
    MemoryBelow(u64),
}

#[derive(Clone, Copy)]
pub enum JointValue {
    /// Relative to its parent.
    Rotation(Quat),
    /// Relative to the ground under the performer.
    Position(Vec3),
}

pub enum AvatarCondition {
    Sitting { wanted: bool },
    At(Vec3),
    Balance(i32),
}

pub enum ScriptCondition {
    State(String),
    Global(String, Literal),
    MemoryBelow(u64),
    PeakBelow(u64),
}

impl Statement {
    /// The avatar or the object whose region it is about.
    pub fn subject(&self) -> Option<&str> {
        Some(match self {
            Statement::Setup(Setup::Object(NewObject {
                owner: Some(name),
                worn_on: Some(_),
                ..
            }))
            | Statement::Setup(
                Setup::Animate(Some(name), _)
                | Setup::Save(name, _)
                | Setup::Package { object: name, .. },
            ) => name,
            Statement::Action(action) => match action {
                Action::ByAvatar(name, _) | Action::Cross { who: name, .. } => name,
                Action::Send { to, .. } | Action::Request { to, .. } | Action::Email { to, .. } => {
                    to
                }
                Action::Collide(link, _) => &link.object,
            },
            Statement::Check { condition, .. } => match condition {
                Condition::Avatar(name, _)
                | Condition::Script { object: name, .. }
                | Condition::Gone(name) => name,
                Condition::Parameter { link, .. } => &link.object,
            },
            Statement::CheckAnimation {
                condition:
                    AnimationCondition::Playing { who, .. } | AnimationCondition::Joint { who, .. },
                ..
            } => who,
            _ => return None,
        })
    }
}

impl Action {
    /// Whether it raises an event that never merges with another.
    pub fn is_message(&self) -> bool {
        matches!(self, Action::Send { .. } | Action::ByAvatar(_, AvatarAction::Say { .. }))
    }
}

impl Filter {
    pub fn matches(&self, Happening { origin, kind, .. }: &Happening) -> bool {
        kind.name() == self.kind
            && self.number.is_none_or(|number| kind.number() == Some(number))
            && self.to.as_deref().is_none_or(|to| kind.recipient() == Some(to))
            && self.from.as_ref().is_none_or(|(object, script)| {
                *object == *origin.object && script.as_ref().is_none_or(|it| *it == *origin.script)
            })
            && self.pattern.matches(&kind.main_text())
    }
}
