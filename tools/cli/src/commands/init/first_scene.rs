//! Drafts a scene with a test for each object that starts, by trying them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lslvm_scene::wording::Printable;
use lslvm_scene::{
    Error, KnownNames, Player, Problem, Project, Scene, SourceFile, World, WorldSettings,
    has_prim_toml,
};
use lslvm_world::quoted;

use super::relative;

const OPENING: &str = "\
# `lslvm test` plays this scene, and `lslvm run first.scene` shows what happens in it.
# Go on with such lines as these:
#   ann touches product
#   expect dialog \"*\" to ann with buttons \"OK\"
#   ann presses \"OK\"
#   expect owner_say \"*done*\"

avatar ann \"Ann Tester\"
";

/// A test looks at the states of so many scripts.
const CHECKED_SCRIPTS: usize = 5;

pub struct Draft {
    pub text: String,
    /// A warning for each folder or script that has no test.
    pub left_out: Vec<Problem>,
}

/// A folder that has scripts or a `prim.toml` is tried as an object, with all that is below it. If
/// it does not start, its scripts and its sub-folders are tried by themselves.
pub fn draft(project: &Project, root: &Path, scripts: &[PathBuf]) -> Draft {
    let included = project.included_by(scripts);
    let scripts = Vec::from_iter(scripts.iter().filter(|script| !included.contains(script)));
    let mut candidates = BTreeSet::<&Path>::from_iter(scripts.iter().flat_map(|it| it.parent()));
    let above =
        scripts.iter().flat_map(|it| it.ancestors().skip(1)).filter(|it| it.starts_with(root));
    candidates.extend(above.filter(|folder| has_prim_toml(&*project.files, folder)));
    candidates.extend(scripts.iter().map(|script| script.as_path()));

    let (mut draft, mut tested) =
        (Draft { text: OPENING.into(), left_out: Vec::new() }, Vec::new());
    // A folder sorts before what it holds.
    for candidate in candidates {
        if tested.iter().any(|folder| candidate.starts_with(folder)) {
            continue;
        }
        let path = relative(candidate, root);
        match test_of(project, root, &path) {
            Ok(test) => {
                draft.text += &test;
                tested.push(candidate);
            }
            Err(error) => {
                let cause = error.to_string();
                let what = if candidate.is_dir() { "tested as one object" } else { "tested" };
                let message =
                    format!("`{path}` is not {what}: {}", cause.lines().next().unwrap_or_default());
                draft.text +=
                    &format!("\n# {}\n", Printable(&message).to_string().replace('\n', " "));
                draft.left_out.push(Problem::warning(message));
            }
        }
    }
    draft
}

/// The block that tests the start of the object at `path`. It has been played, and has passed.
fn test_of(project: &Project, root: &Path, path: &str) -> Result<String, Error> {
    let start = vec![format!("object product {}", quoted(path)), "wait 5s".into()];
    let world = play(project, root, &start)?;
    let mut lines = start;
    for error in world.errors().filter(|error| error.kind.name() == "script_error") {
        let text = quoted(&error.kind.main_text());
        lines.push(format!("expect script_error {text} # mend this, and take the line out"));
    }
    for (script, state) in world.states_of("product").into_iter().take(CHECKED_SCRIPTS) {
        let script = if script.contains(|it: char| !it.is_alphanumeric() && it != '_') {
            quoted(script)
        } else {
            script.into()
        };
        lines.push(format!("expect product.{script} state {state}"));
    }
    play(project, root, &lines)?.test_verdict()?;
    let name = if path == "." { "it starts".into() } else { format!("{path} starts") };
    let body = String::from_iter(lines.iter().map(|line| format!("    {line}\n")));
    Ok(format!("\ntest {}\n{body}end\n", quoted(&name)))
}

fn play(project: &Project, root: &Path, lines: &[String]) -> Result<World, Error> {
    let file = SourceFile::of_text(super::FIRST_SCENE, &(OPENING.to_owned() + &lines.join("\n")));
    let scene = Scene::parse(project, file, root, KnownNames::default())?;
    let mut world = World::new(project, WorldSettings::default());
    let mut player = Player::new(&mut world, []);
    player.play(&scene).and_then(|()| player.play_aftermath())?;
    Ok(world)
}
