//! `lslvm profile`: runs, and says where the scripts' time went.

mod summary;
mod tables;
mod tally;

use std::io::Write;
use std::slice;
use std::sync::{Arc, Mutex, PoisonError};

use lslvm_scene::{Contents, Observer, Output, Pace, Player, Scene, Warning, World};
use lslvm_world::{HappeningKind, SharedWatcher};

use self::tally::Tally;
use super::run::verdict;
use crate::failure::Failure;
use crate::options::{DEFAULT_DURATION, ProfileOptions, Projects};
use crate::output::{self, json, problems};
use crate::page::Flame;
use crate::recording::Recording;

pub fn profile(options: &ProfileOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let mut projects = Projects::on_disk(&options.world.dialect);
    let defaults = projects.around(&options.path)?;
    let chosen = options.world.or(&defaults.world);
    let (project, inputs) =
        (chosen.dialect.project(&projects.files), slice::from_ref(&options.path));
    let scene = Scene::at(&project, &options.path)?;
    Output::require_distinct(&project, &[&options.folded, &options.report.report])?;
    let folded =
        options.folded.as_deref().map(|path| Output::new(&project, path, Contents::Media, inputs));
    let (folded, page) =
        (folded.transpose()?, options.report.page(&project, "A profile of", inputs)?);

    let mut world = World::new(&project, chosen.settings(defaults.backend_unless(options.backend)));
    let tally = Arc::new(Mutex::new(Tally::default()));
    world.script_watcher = Some(SharedWatcher(tally.clone()));
    let (mut warnings, mut recording) =
        (Vec::<Warning>::new(), Recording::new(page.is_some(), None, world.epoch()));
    let mut player =
        Player::new(&mut world, recording.observers().chain([&mut warnings as &mut dyn Observer]));
    let end = chosen.duration.unwrap_or(DEFAULT_DURATION).into();
    let played =
        player.play(&scene).and_then(|()| player.run_on(end)).map(drop).map_err(Failure::from);
    warnings.iter().for_each(|warning| output::note_all(&problems::warning(warning)));
    if played.is_err() && !world.has_begun() {
        return played;
    }
    for fault in world.errors().filter(|error| matches!(error.kind, HappeningKind::Fault(_))) {
        output::note(problems::unexpected(fault, world.scripts().sources()));
    }

    let is_paced = chosen.pace == Some(Pace::Grid);
    let scripts =
        summary::summarise(&tally.lock().unwrap_or_else(PoisonError::into_inner), is_paced);
    let text = tables::tables(&scripts, is_paced);
    if options.world.json {
        scripts
            .iter()
            .flat_map(|script| &script.functions)
            .try_for_each(|row| json::line(out, row))?;
    } else {
        out.write_all(text.as_bytes())?;
        out.flush()?;
        if !is_paced {
            output::note(
                "`--pace grid` prices text and lists as Second Life does, and estimates the time there",
            );
        }
    }
    let flames = Vec::from_iter(scripts.into_iter().map(|script| script.flame));
    if let Some(file) = folded {
        let mut stacks = String::new();
        flames.iter().for_each(|flame| tables::fold(flame, "", &mut stacks));
        file.write(stacks.as_bytes())?;
    }
    if let Some(mut page) = page {
        let fuel = flames.iter().map(|flame| flame.fuel).sum();
        page.add_flames(&Flame { name: "all scripts".into(), fuel, callees: flames });
        page.add_summary(&text);
        page.add_run("", &world, &mut recording);
        page.write()?;
    }
    played.and(verdict(&world))
}
