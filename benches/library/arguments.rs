//! The values that are tried for each type of parameter.

use std::fmt;

use lslvm_compiler::Type;

/// A Mono script has room for a text of this many characters, or a list of this many numbers.
const LONGEST_TEXT: usize = 30_000;
const LONGEST_LIST: usize = 3600;

/// Text and lists that are shorter than this cost no fuel of their own.
const SHORT_TEXT: usize = 63;
const SHORT_LIST: usize = 7;

const INTEGERS: [&str; 8] = ["1", "LINK_SET", "0", "2", "255", "999", "-3", "0x7FFFFFFF"];
const FLOATS: [&str; 3] = ["1.0", "96.0", "3.0e38"];
const VECTORS: [&str; 2] = ["llGetPos() + <0.1, 0.2, 0.3>", "<3.0e38, 1.0e30, -1.0e20>"];
const ROTATIONS: [&str; 1] = ["<0.1, 0.2, 0.3, 0.9>"];
const KEYS: [&str; 3] = ["llGetKey()", "llGetOwner()", "llGetLinkKey(256)"];

/// The names of the caller's items, and what some functions take as a name or a pattern.
const WORDS: [&str; 18] = [
    "",
    "cxx",
    "sound",
    "texture",
    "notecard",
    "object",
    "other script",
    "walk",
    "Standing",
    "sha512",
    "http://example.invalid/",
    "Visitor99",
    "a",
    ".{0,500}x",
    "[ab]*a[ab]{400}x",
    "^k.*[0-9]$",
    "(a|b|.)*x",
    "\u{FDD2}",
];

/// Each is repeated, between its opening and its closing.
const TEXTS: [[&str; 3]; 12] = [
    ["", "a", ""],
    ["", "é", ""],
    ["", "1", ""],
    ["", ",", ""],
    ["", "a,", ""],
    ["", " ", ""],
    ["", "%41", ""],
    ["", "w6k/", ""],
    ["", "(.)", ""],
    ["[", "1.5,", "1]"],
    ["{", r#"\"a\":1,"#, r#"\"b\":1}"#],
    ["", "[", "]"],
];

/// Each is repeated. `LONG` stands for a long text, which the items then share.
const LISTS: [&str; 41] = [
    "1",
    "0",
    "1.5",
    "3.0e38",
    "<0.1, 0.2, 0.3, 0.9>",
    r#""a""#,
    r#"",""#,
    "LONG",
    r#"2, "a", 1.5, (float)"nan""#,
    r#""sound""#,
    r#""other script""#,
    "OBJECT_SCRIPT_MEMORY",
    "OBJECT_MASS",
    "OBJECT_TOTAL_INVENTORY_COUNT",
    "OBJECT_REZ_TIME",
    "OBJECT_OWNER",
    "OBJECT_TEXT",
    "OBJECT_PERMS",
    "OBJECT_LINK_NUMBER",
    "PARCEL_DETAILS_PRIM_USED",
    "PRIM_TYPE",
    "PRIM_TEXTURE, ALL_SIDES",
    "PRIM_GLTF_BASE_COLOR, ALL_SIDES",
    "PRIM_LINK_TARGET, LINK_SET",
    "PRIM_COLOR, ALL_SIDES, <1, 0, 0>, 1.0",
    r#"PRIM_TEXTURE, ALL_SIDES, "texture", <1, 1, 0>, ZERO_VECTOR, 0.0"#,
    "PRIM_GLTF_BASE_COLOR, ALL_SIDES, LONG, LONG, LONG, LONG, LONG, LONG, LONG, LONG, LONG",
    "PRIM_NAME, LONG",
    "PRIM_DESC, LONG",
    "PRIM_TEXT, LONG, <1, 1, 1>, 1.0",
    "PRIM_SIZE, <1, 1, 1>, PRIM_SIZE, <2, 2, 2>",
    "PRIM_POSITION, <1, 1, 1>",
    "PRIM_TYPE, PRIM_TYPE_BOX, 0, <0.1, 0.9, 0>, 0.5, ZERO_VECTOR, <1, 1, 0>, ZERO_VECTOR",
    "PRIM_TEMP_ON_REZ, TRUE, PRIM_TEMP_ON_REZ, FALSE",
    "PRIM_MEDIA_HOME_URL, llGetSubString(LONG, 0, 1000), PRIM_MEDIA_AUTO_PLAY, TRUE",
    "PSYS_SRC_ACCEL, <0.1, 0.2, 0.3>",
    "PSYS_SRC_TEXTURE, LONG",
    "HTTP_CUSTOM_HEADER, LONG, LONG",
    "<0.1, 0, 0>, <0.1, 0.2, 0.3, 0.9>, 1.0",
    "REZ_PARAM_STRING, LONG",
    "CAMERA_POSITION, <1, 2, 3>",
];

#[derive(Clone)]
pub enum Argument {
    Expression(String),
    /// An opening, a part and a closing, with the most characters.
    Text([&'static str; 3], usize),
    /// Some items, with the most that the list may have.
    List(&'static str, usize),
}

/// The first is the one that a search starts from.
pub fn of_type(ty: Type) -> Vec<Argument> {
    let written =
        |all: &[&str]| all.iter().map(|&text| Argument::Expression(text.into())).collect();
    match ty {
        Type::Integer => written(&INTEGERS),
        Type::Float => written(&FLOATS),
        Type::Vector => written(&VECTORS),
        Type::Rotation => written(&ROTATIONS),
        Type::Key => [written(&KEYS), vec![Argument::Text(TEXTS[0], LONGEST_TEXT)]].concat(),
        Type::String => {
            let texts = [LONGEST_TEXT, SHORT_TEXT]
                .map(|most| TEXTS.map(|parts| Argument::Text(parts, most)));
            let words = WORDS.map(|word| Argument::Expression(format!("\"{word}\"")));
            [texts.as_flattened(), &words].concat()
        }
        Type::List => {
            let lists = [LONGEST_LIST, SHORT_LIST]
                .map(|most| LISTS.map(|items| Argument::List(items, most)));
            [&written(&["[]"]), lists.as_flattened()].concat()
        }
    }
}

impl Argument {
    /// The statements that give a variable this value, halved so many times if it is long.
    pub fn assignment(&self, name: &str, halvings: u32) -> String {
        // A short value is filled to the brim, where it has the most work for its fuel.
        let repeat = |ty: &str, variable: &str, length: &str, most: usize| {
            let (most, added) =
                if most > SHORT_TEXT { (most >> halvings, variable) } else { (most, "part") };
            format!(
                "{{ {ty} part = {variable};
                while ({length}({variable}) + {length}({added}) <= {most}) {variable} += {added}; }}"
            )
        };
        match *self {
            Self::Expression(ref value) => format!("{name} = {value};\n"),
            Self::Text([opening, part, closing], most) => {
                let grow = repeat("string", "text", "llStringLength", most);
                format!(
                    r#"{{ string text = "{part}"; {grow}
                    {name} = "{opening}" + text + "{closing}"; text = ""; }}"#
                )
            }
            Self::List(items, most) => {
                let length = if most > SHORT_LIST { LONGEST_TEXT / 2 } else { SHORT_TEXT };
                let long = repeat("string", "LONG", "llStringLength", length);
                let grow = repeat("list", name, "llGetListLength", most);
                format!(r#"{{ string LONG = "a"; {long} {name} = [{items}]; LONG = ""; }} {grow}"#)
            }
        }
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Expression(value) => write!(formatter, "`{value}`"),
            Self::Text([_, part, _], most) => write!(formatter, "`{part}` up to {most} characters"),
            Self::List(items, most) => write!(formatter, "`[{items}]` up to {most} items"),
        }
    }
}
