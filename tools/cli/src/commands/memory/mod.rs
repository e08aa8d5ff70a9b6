//! `lslvm memory`: runs under each profile, and says where each script's memory went.

mod account;
mod advice;
mod table;

use std::io::Write;

use lslvm_scene::wording::Printable;
use lslvm_scene::{Observer, Player, Problem, Scene, Warning, World};
use lslvm_vm::Profile;

use super::run;
use crate::failure::Failure;
use crate::options::{DEFAULT_DURATION, MemoryOptions, Projects};
use crate::output::{self, json, problems};
use crate::page::Page;
use crate::recording::Recording;
use account::Account;

pub fn memory(options: &MemoryOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let mut projects = Projects::on_disk(&options.world.dialect);
    let defaults = projects.around(&options.path)?;
    let chosen = options.world.or(&defaults.world);
    let project = chosen.dialect.project(&projects.files);
    let scene = Scene::at(&project, &options.path)?;
    let mut page =
        options.report.page(&project, "Memory of", std::slice::from_ref(&options.path))?;
    let mut settings = chosen.settings(defaults.backend_unless(options.backend));
    let own_profile = settings.build.memory.profile_on(settings.build.backend(), None);
    let mut accounts = Vec::new();
    let mut verdict = Ok(());
    for profile in [Profile::Lso, Profile::Mono] {
        settings.build.surveyed = Some(profile);
        let mut world = World::new(&project, settings);
        let mut warnings = Vec::<Warning>::new();
        let mut recording = Recording::new(page.is_some(), None, world.epoch());
        let observers = recording.observers().chain([&mut warnings as &mut dyn Observer]);
        let mut player = Player::new(&mut world, observers);
        let played = match player.play(&scene) {
            Err(error) if !player.world.has_begun() => return Err(error.into()),
            Ok(()) => {
                player.run_on(settings.time_limit.unwrap_or(DEFAULT_DURATION).into()).map(drop)
            }
            failed => failed,
        };
        let found = Account::of_each_script(&project, &world);
        if profile == own_profile {
            warnings.iter().for_each(|warning| output::note_all(&problems::warning(warning)));
            let all_start = if found.iter().all(|account| account.starts) {
                Ok(())
            } else {
                Err(Failure::SCRIPT)
            };
            verdict = played.map_err(Failure::from).and(all_start).and(run::verdict(&world));
        } else if played.is_err() {
            let time = world.now().seconds();
            output::report(Problem::warning(format_args!(
                "under `{profile}` the scene fails, so its figures end at {time:.2}s"
            )));
        }
        if let Some(page) = &mut page {
            page.add_run(&format!("Under {profile}"), &world, &mut recording);
        }
        accounts.extend(found);
    }

    let place = |of: &Account| accounts.iter().position(|it| it.is_same_script(of));
    let mut ordered: Vec<_> = accounts.iter().collect();
    ordered.sort_by_cached_key(|account| place(account));
    for script in ordered.chunk_by(|a, b| a.is_same_script(b)) {
        let table = table::draw(script);
        page.iter_mut().for_each(|page| page.add_summary(&table));
        if options.world.json {
            script.iter().try_for_each(|account| json::line(out, account))?;
            continue;
        }
        writeln!(out, "{}", Printable(&table))?;
        out.flush()?;
        script.iter().flat_map(|account| &account.collision).for_each(output::note);
    }
    page.map_or(Ok(()), Page::write).and(verdict)
}
