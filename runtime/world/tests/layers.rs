//! Holds the crate to the layers that `lib.rs` draws, by reading its sources.
//!
//! Rust lets any module of a crate import any other, and add methods to any of its types. A method
//! needs no import, so one that a higher layer added would be a dependency that nothing shows.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex_lite::Regex;

/// Each layer, and the others that it may use.
const LAYERS: [(&str, &[&str]); 5] = [
    ("model", &[]),
    ("systems", &["model"]),
    ("saved", &["model"]),
    ("library", &["systems", "model"]),
    ("api", &["library", "systems", "saved", "model"]),
];

/// The code of each file, by the path of its module. The root is `crate`.
struct Sources(BTreeMap<String, String>);

impl Sources {
    fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        // A comment or a string may name anything.
        let prose = Regex::new(r#"//.*|'"'|"(?:[^"\\]|\\[\s\S])*""#).unwrap();
        let code =
            |(module, text): (&str, &str)| (module.into(), prose.replace_all(text, "").into());
        Self(files.into_iter().map(code).collect())
    }

    fn of_this_crate() -> Self {
        let mut files = Vec::new();
        read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "crate", &mut files);
        Self::new(files.iter().map(|(module, text)| (module.as_str(), text.as_str())))
    }

    /// Each module, and the others that it names in an import or in any other path.
    fn imports(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let path = Regex::new(r"(::|\$)?\b(\w+)::").unwrap();
        let mut imports = BTreeMap::new();
        for (module, code) in self.0.iter().filter(|(module, _)| *module != "crate") {
            let mut targets = BTreeSet::new();
            for found in path.captures_iter(code) {
                let first = found.get(2).unwrap();
                let is_start = found.get(1).is_none_or(|before| before.as_str() == "$");
                let is_ours = matches!(first.as_str(), "crate" | "super" | "self")
                    || self.0.contains_key(&format!("{module}::{}", first.as_str()));
                if is_start && is_ours {
                    // Inside an inline module, `super` is the file itself.
                    let is_inline = code[..first.start()].lines().any(opens_inline_module);
                    let from = if is_inline { format!("{module}::inline") } else { module.clone() };
                    let paths = expand(&mut &code[first.start()..], from);
                    targets.extend(paths.iter().map(|path| self.file_of(path)));
                }
            }
            targets.remove(module.as_str());
            imports.insert(module.as_str(), targets);
        }
        imports
    }

    /// The module of the file that declares the item at `path`.
    fn file_of(&self, path: &str) -> &str {
        match self.0.get_key_value(path) {
            Some((module, _)) => module,
            None => self.file_of(parent(path)),
        }
    }

    fn imports_against_the_arrows(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for (module, targets) in self.imports() {
            let own = layer(module);
            let Some((_, below)) = LAYERS.iter().find(|(name, _)| *name == own) else {
                faults.push(format!("{module} is in no layer"));
                continue;
            };
            let is_allowed = |target| layer(target) == own || below.contains(&layer(target));
            let forbidden = targets.into_iter().filter(|&target| !is_allowed(target));
            faults.extend(forbidden.map(|target| format!("{module} imports {target}")));
        }
        faults
    }

    /// Strips the modules that import nothing, or that nothing imports, until only circles are left.
    fn modules_in_circles(&self) -> Vec<&str> {
        let mut left = self.imports();
        loop {
            let is_inside = |module: &&str| {
                left[module].iter().any(|target| left.contains_key(target))
                    && left.values().any(|targets| targets.contains(module))
            };
            let Some(outside) = left.keys().copied().find(|module| !is_inside(module)) else {
                return left.into_keys().collect();
            };
            left.remove(outside);
        }
    }

    /// Finds `impl Type` blocks that are neither in the type's module nor in a child of it.
    fn methods_away_from_their_type(&self) -> Vec<String> {
        let block = Regex::new(r"(?m)^\s*impl(?:<[^{]*?>)? (?:\w+::)*(\w+)(<[^{]*>)? \{").unwrap();
        let mut faults = Vec::new();
        for (module, code) in &self.0 {
            for found in block.captures_iter(code).filter(|found| !found[0].contains(" for ")) {
                let declaration = Regex::new(&format!(r"\b(struct|enum) {}\b", &found[1])).unwrap();
                let homes = [module, parent(module)].map(|home| self.0.get(home));
                if !homes.into_iter().flatten().any(|code| declaration.is_match(code)) {
                    faults.push(format!("{module} adds methods to {}", &found[1]));
                }
            }
        }
        faults
    }

    /// Finds the methods for loading and crossing that skip fields with `..`, and so would pass over
    /// a new one.
    fn methods_that_skip_fields(&self) -> Vec<String> {
        let method = Regex::new(r"(?s)fn (cross|validate|is_valid)\(&.*?\n    \}").unwrap();
        let rest = Regex::new(r"[{(,]\s*\.\.").unwrap();
        let mut faults = Vec::new();
        for (module, code) in &self.0 {
            let skipping = method.captures_iter(code).filter(|found| rest.is_match(&found[0]));
            faults.extend(skipping.map(|found| format!("{module}: {}", &found[1])));
        }
        faults
    }
}

fn read_folder(folder: &Path, module: &str, files: &mut Vec<(String, String)>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let inner = match path.file_stem().unwrap().to_str().unwrap() {
            "lib" | "mod" => module.to_owned(),
            name => format!("{module}::{name}"),
        };
        if path.is_dir() {
            read_folder(&path, &inner, files);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push((inner, fs::read_to_string(path).unwrap()));
        }
    }
}

/// Takes a path, which may branch as in `a::{b, c}`, off the front of `code`. Returns the absolute
/// paths that it stands for when it is followed from `from`.
fn expand(code: &mut &str, from: String) -> Vec<String> {
    let mut skip = |token| code.trim_start().strip_prefix(token).map(|rest| *code = rest).is_some();
    if skip("{") {
        let mut paths = expand(code, from.clone());
        // Passes over any `*` or `as name` to the end of the branch.
        while let Some((end, separator)) = code.match_indices([',', '}']).next() {
            *code = code[end + 1..].trim_start();
            if separator == "}" {
                break;
            } else if !code.starts_with('}') {
                paths.extend(expand(code, from.clone()));
            }
        }
        return paths;
    }
    *code = code.trim_start();
    let (name, rest) =
        code.split_at(code.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(code.len()));
    let path = match name {
        "crate" => name.to_owned(),
        "super" => parent(&from).to_owned(),
        "self" | "" => from,
        _ => format!("{from}::{name}"),
    };
    *code = rest.strip_prefix("::").unwrap_or(rest);
    if rest.starts_with("::") { expand(code, path) } else { vec![path] }
}

/// Inline modules, such as `tests`, come last in their file.
fn opens_inline_module(line: &str) -> bool {
    line.starts_with("mod ") && line.ends_with('{')
}

fn parent(module: &str) -> &str {
    module.rsplit_once("::").map_or("crate", |(parent, _)| parent)
}

/// The root is in no layer, since it exports from all of them.
fn layer(module: &str) -> &str {
    module.split("::").nth(1).unwrap_or_default()
}

#[test]
fn imports_follow_the_arrows() {
    let sources = Sources::of_this_crate();
    assert_eq!(sources.imports_against_the_arrows(), [""; 0]);
    assert!(sources.imports()["crate::library::chat"].contains("crate::systems::chat"));
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_eq!(Sources::of_this_crate().modules_in_circles(), [""; 0]);
}

#[test]
fn methods_stand_beside_their_type() {
    assert_eq!(Sources::of_this_crate().methods_away_from_their_type(), [""; 0]);
}

#[test]
fn loading_and_crossing_name_every_field() {
    assert_eq!(Sources::of_this_crate().methods_that_skip_fields(), [""; 0]);
}

/// A small crate that keeps the rules, apart from what `code` adds to `model::prim`.
fn sample(code: &str) -> Sources {
    Sources::new([
        ("crate", "pub use api::Region;"),
        ("crate::model", "pub mod prim; pub mod region;"),
        ("crate::model::prim", code),
        ("crate::model::region", "use super::prim::Prim; pub struct RegionState;"),
        ("crate::systems", "pub mod chat;"),
        ("crate::systems::chat", "use crate::model::{prim, region::RegionState};"),
    ])
}

#[test]
fn each_way_of_importing_upwards_is_found() {
    for code in [
        "use crate::systems::chat::speak;",
        "use super::super::systems::chat;",
        "use crate::{\n    model::{prim::*, region as r},\n    systems::{chat::{self, speak}},\n};",
        "fn f() { crate::systems::chat::speak() }",
        "macro_rules! m { () => { $crate::systems::chat::speak() } }",
    ] {
        let faults = sample(code).imports_against_the_arrows();
        assert_eq!(faults, ["crate::model::prim imports crate::systems::chat"], "{code}");
    }
    assert_eq!(
        sample("use crate::Region;").imports_against_the_arrows(),
        ["crate::model::prim imports crate"]
    );
    assert_eq!(sample("// See crate::systems::chat.").imports_against_the_arrows(), [""; 0]);
}

#[test]
fn a_skipped_field_is_found() {
    let copy = "fn cross(&self) -> Self {\n        Self { key, ..self.clone() }\n    }";
    assert_eq!(sample(copy).methods_that_skip_fields(), ["crate::model::prim: cross"]);
    let check = "fn validate(&self) {\n        let Self { size, .. } = self;\n    }";
    assert_eq!(sample(check).methods_that_skip_fields(), ["crate::model::prim: validate"]);
}

#[test]
fn a_circle_is_found() {
    let sources = sample("use super::region::RegionState;");
    assert_eq!(sources.modules_in_circles(), ["crate::model::prim", "crate::model::region"]);
}

#[test]
fn a_method_away_from_its_type_is_found() {
    let faults = sample("impl RegionState {\n}").methods_away_from_their_type();
    assert_eq!(faults, ["crate::model::prim adds methods to RegionState"]);
}
