//! What a line of a scene means. Avatars and objects go by the names that the scene gave them.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use glam::{Quat, Vec3};
use lslvm_animation::{Bone, Lod};
use lslvm_compiler::builtins::{Builtin, Event};
use lslvm_compiler::{Type, Value};
use lslvm_world::{ChatRange, Click, HttpFixture, Key, Movement, Pattern, Visitor};

use super::filter::Filter;
use super::pending::PendingLine;
use super::trail::Trail;
use super::variables::Variable;

pub struct Step {
    pub trail: Trail,
    /// As it is played, without any comment.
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
        /// The variable that will stand for the happening.
        capture: Option<String>,
    },
    Never(Filter),
    Check {
        condition: Condition,
        time: Duration,
    },
    CheckAnimation {
        condition: AnimationCondition,
        time: Duration,
    },
    /// No kinds stand for all but the traced ones.
    Transcript {
        path: PathBuf,
        kinds: Vec<&'static str>,
    },
    /// One global of a script, or all of them and its state.
    Show(Script, Option<String>),
    Let(String, Variable),
    /// `action` is the rest of the line, which is read each time that it is done.
    Whenever {
        filter: Filter,
        capture: Option<String>,
        action: String,
    },
    Test(Test),
    /// A line that needs what only a running world knows. `outline` is what it means with stand-ins
    /// for that, unless those do not suit it.
    Pending {
        line: PendingLine,
        outline: Option<Box<Statement>>,
    },
    /// No scene has one of these left, once it has been read.
    Structure(Structure),
}

/// A line that says which other lines are played.
pub enum Structure {
    Include(PathBuf),
    Repeat(usize, Option<String>),
    /// The values are bytes of the line.
    For(String, Vec<Range<usize>>),
    Test(String),
    End,
}

pub struct Test {
    pub name: String,
    pub(crate) steps: Vec<Step>,
}

pub enum Setup {
    Avatar(NewAvatar),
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

pub struct NewAvatar {
    pub visitor: Visitor,
    /// The name of its region, if that is not the first.
    pub region: Option<String>,
    pub key: Option<Key>,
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
        headers: Vec<(String, String)>,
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
    Call(Call),
    Set(Script, String, Literal),
    Raise {
        scripts: Scripts,
        event: Event,
        arguments: Vec<Literal>,
        /// The avatar or the object that is detected.
        cause: Option<String>,
    },
    Reset(Scripts),
    Put {
        into: Link,
        path: PathBuf,
        name: Option<String>,
    },
    Delete(Link, String),
    /// The region of this name restarts, or else the first.
    Restart(Option<String>),
}

/// A call of one of a script's own functions.
pub struct Call {
    pub script: Script,
    pub function: String,
    pub arguments: Vec<Literal>,
    /// What it must return, and within what time.
    pub expected: Option<(Comparison, Duration)>,
}

/// The first script of that name in an object, in link order.
pub struct Script {
    pub object: String,
    pub name: String,
}

/// One script of an object, or all of them.
pub struct Scripts {
    pub object: String,
    pub name: Option<String>,
}

/// What an avatar does.
pub enum AvatarAction {
    Touch(Link, Click),
    Say {
        range: ChatRange,
        channel: i32,
        text: String,
    },
    Press(String),
    Type(String),
    Answer {
        grants: bool,
    },
    Sit(Link),
    Wear(String, i32),
    Remove(String),
    Drop(String),
    Take(String),
    Rez(String, Option<Vec3>),
    MoveTo(Vec3),
    Look(Sight),
    /// Whether it collapses, or else gets up.
    Ragdoll(bool),
    Gait(Movement),
    Hold(i32, Duration),
    Bump(Link),
    Pay(Link, i32),
    Leave,
    Return,
}

/// What an avatar looks at.
pub enum Sight {
    Point(Vec3),
    /// An avatar or an object.
    Named(String),
    Nothing,
}

/// An object, or one of its prims.
pub struct Link {
    pub object: String,
    pub number: Option<i32>,
}

#[derive(Clone)]
pub enum Literal {
    Value(Value),
    /// A piece of a happening, such as `007`: the value that it reads as, and its own text.
    Piece(Value, String),
    /// The key of the avatar or object of this name.
    KeyOf(String),
    /// A list that has such a key in it.
    List(Vec<Literal>),
}

/// What is asked of a value.
pub enum Comparison {
    /// Its numbers may differ by the tolerance, if there is one.
    Is(Literal, Option<f32>),
    Matches(Pattern),
}

pub enum Condition {
    Avatar(String, AvatarCondition),
    Script(Script, ScriptCondition),
    Parameter {
        link: Link,
        rule: i32,
        face: i32,
        comparison: Comparison,
    },
    Data {
        object: String,
        name: String,
        comparison: Comparison,
    },
    /// An avatar or an object, and the metres by which it may be off.
    At(String, Vec3, Option<f32>),
    /// An avatar or an object.
    Velocity(String, Comparison),
    Asleep {
        name: String,
        wanted: bool,
    },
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

pub enum JointValue {
    /// Relative to its parent.
    Rotation(Quat),
    /// Relative to the ground under the performer.
    Position(Vec3),
    /// In the region.
    At(Vec3),
    /// Where a joint of this avatar or object is in the region.
    Near(String, Bone),
}

pub enum AvatarCondition {
    Sitting { wanted: bool },
    Balance(Comparison),
}

pub enum ScriptCondition {
    State(String),
    Global(String, Comparison),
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
            Statement::Action(action) => action.subject()?,
            Statement::Check { condition, .. } => match condition {
                Condition::Avatar(name, _)
                | Condition::Script(Script { object: name, .. }, _)
                | Condition::Data { object: name, .. }
                | Condition::At(name, ..)
                | Condition::Velocity(name, _)
                | Condition::Asleep { name, .. }
                | Condition::Gone(name) => name,
                Condition::Parameter { link, .. } => &link.object,
            },
            Statement::CheckAnimation {
                condition:
                    AnimationCondition::Playing { who, .. } | AnimationCondition::Joint { who, .. },
                ..
            } => who,
            Statement::Show(script, _) => &script.object,
            _ => return None,
        })
    }

    /// What it means, as far as that is known before it is played.
    pub fn outline(&self) -> Option<&Statement> {
        match self {
            Statement::Pending { outline, .. } => outline.as_deref(),
            known => Some(known),
        }
    }

    pub fn filter(&self) -> Option<&Filter> {
        match self {
            Statement::Watch { filter, .. }
            | Statement::Never(filter)
            | Statement::Whenever { filter, .. } => Some(filter),
            _ => None,
        }
    }

    pub fn filter_mut(&mut self) -> Option<&mut Filter> {
        match self {
            Statement::Watch { filter, .. }
            | Statement::Never(filter)
            | Statement::Whenever { filter, .. } => Some(filter),
            _ => None,
        }
    }
}

impl Action {
    pub fn subject(&self) -> Option<&str> {
        Some(match self {
            Action::ByAvatar(name, _) | Action::Cross { who: name, .. } => name,
            Action::Send { to, .. } | Action::Request { to, .. } | Action::Email { to, .. } => to,
            Action::Collide(link, _) | Action::Put { into: link, .. } | Action::Delete(link, _) => {
                &link.object
            }
            Action::Call(Call { script, .. }) | Action::Set(script, ..) => &script.object,
            Action::Raise { scripts, .. } | Action::Reset(scripts) => &scripts.object,
            Action::Restart(_) => return None,
        })
    }

    /// Whether it raises an event that never merges with another.
    pub fn is_message(&self) -> bool {
        matches!(self, Action::Send { .. } | Action::ByAvatar(_, AvatarAction::Say { .. }))
    }

    /// Whether world time passes while it is done.
    pub fn takes_time(&self) -> bool {
        matches!(
            self,
            Action::ByAvatar(_, AvatarAction::Hold(..))
                | Action::Call(Call { expected: Some(_), .. })
        )
    }
}

impl Literal {
    /// A piece of a happening keeps its text where a string or a key is wanted.
    pub fn suited_to(&self, wanted: Option<Type>) -> Self {
        match self {
            Literal::Piece(_, text) if wanted.is_some_and(Type::is_text) => {
                Literal::Value(Value::String(text.clone()))
            }
            other => other.clone(),
        }
    }

    /// Each of a call's arguments, suited to its parameter.
    pub fn all_suited_to(arguments: &[Self], parameters: &[Type]) -> Vec<Self> {
        let suited =
            |(index, argument): (usize, &Self)| argument.suited_to(parameters.get(index).copied());
        arguments.iter().enumerate().map(suited).collect()
    }

    pub fn ty(&self) -> Type {
        match self {
            Literal::Value(value) | Literal::Piece(value, _) => value.ty(),
            Literal::KeyOf(_) => Type::Key,
            Literal::List(_) => Type::List,
        }
    }
}
