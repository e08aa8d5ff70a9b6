//! `lslvm memory`: runs under each profile, and says where each script's memory went.

mod account;
mod table;

use std::io::Write;

use lslvm_vm::Profile;

use crate::failure::Failure;
use crate::objects::Recipe;
use crate::options::{DEFAULT_DURATION, MemoryOptions};
use crate::output::text::Printable;
use crate::output::{self, Problem, json};
use crate::page::Page;
use crate::scene::{Player, Scene};
use account::Account;

pub fn memory(options: &MemoryOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let MemoryOptions { path, backend, world, report } = options;
    let (scene, mut page) = (Scene::at(path)?, report.page("Memory of", path)?);
    let backend = backend.unwrap_or_default();
    let own = world.budget.profile(backend);
    let (mut accounts, mut verdict) = (Vec::new(), Ok(()));
    for profile in [Profile::Lso, Profile::Mono] {
        let recipe = Recipe { surveyed: Some(profile), ..Recipe::new(backend, world) };
        let mut player = Player::new(world, recipe);
        page.iter().for_each(|_| player.keep_journal());
        let played = match player.play(&scene) {
            Err(failure) if !player.has_begun() => return Err(failure),
            Ok(()) => player.run_on(world.duration.unwrap_or(DEFAULT_DURATION).into()).map(drop),
            failed => failed,
        };
        let found = Account::of_each_script(&player, &world.budget);
        if profile == own {
            player.warnings.iter().for_each(|warning| output::note_all(warning));
            let oversized = found.iter().any(|account| !account.starts).then_some(Failure::SCRIPT);
            verdict = played.and(oversized.map_or(Ok(()), Err)).and(player.verdict(false));
        } else if played.is_err() {
            let time = player.region.now().seconds();
            output::note(Problem::warning(format_args!(
                "under `{profile}` the scene fails, so its figures end at {time:.2}s"
            )));
        }
        page.iter_mut().for_each(|page| page.add_run(&format!("Under {profile}"), &mut player));
        accounts.extend(found);
    }

    let place = |of: &Account| accounts.iter().position(|it| it.is_same_script(of));
    let mut ordered: Vec<_> = accounts.iter().collect();
    ordered.sort_by_cached_key(|account| place(account));
    for script in ordered.chunk_by(|a, b| a.is_same_script(b)) {
        let table = table::draw(script);
        page.iter_mut().for_each(|page| page.add_summary(&table));
        if world.json {
            script.iter().try_for_each(|account| json::line(out, account))?;
            continue;
        }
        writeln!(out, "{}", Printable(&table))?;
        out.flush()?;
        script.iter().flat_map(|account| &account.collision).for_each(output::note);
    }
    page.map_or(Ok(()), Page::write).and(verdict)
}
