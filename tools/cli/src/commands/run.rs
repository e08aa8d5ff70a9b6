//! `lslvm run`.

use std::io::Write;
use std::time::Instant;

use lslvm_vm::stored::Kind;

use super::prompt::Prompt;
use crate::failure::Failure;
use crate::objects::Recipe;
use crate::options::{DEFAULT_DURATION, RunOptions};
use crate::output::{Printer, text};
use crate::picture::{Camera, Picture};
use crate::scene::{Player, Scene};
use crate::stored_file;

/// How long a recording goes on after its run has ended, unless `--for` gives its length.
const EPILOGUE_SECONDS: f64 = 1.0;

pub fn run(options: &RunOptions, out: &mut dyn Write) -> Result<(), Failure> {
    let RunOptions {
        path,
        backend,
        world,
        interactive,
        realtime,
        save,
        reload,
        record,
        frame_rate,
        report,
    } = options;
    let saved = path.as_deref().filter(|path| stored_file::kind_of(path) == Some(Kind::World));
    let scene = path.as_deref().filter(|_| saved.is_none()).map(Scene::at).transpose()?;
    save.iter()
        .try_for_each(|path| stored_file::check_destination(path, &[Kind::World, Kind::Object]))?;
    let page = report.page("A run of", path.as_deref().unwrap_or("the prompt".as_ref()))?;
    let picture = record.as_deref().map(|path| Picture::new(path, frame_rate.fps)).transpose()?;
    let (prompt, mut beside_prompt) =
        interactive.then(|| Prompt::open(*realtime)).transpose()?.unzip();
    let out =
        beside_prompt.as_mut().and_then(Option::as_mut).map_or(out, |out| out as &mut dyn Write);

    let mut player = Player::new(world, Recipe::new(backend.unwrap_or_default(), world));
    player.printer = Some(Printer::new(out, world.json, *interactive || *realtime));
    player.film = picture.as_ref().map(|_| Camera::new(frame_rate.fps));
    page.iter().for_each(|_| player.keep_journal());
    if let Some(path) = saved {
        player.resume(path, world)?;
    }
    (player.started, player.reloads) = (realtime.then(Instant::now), *reload);

    let played = scene.map_or(Ok(()), |scene| player.play(&scene));
    let (ending, outcome) = match (played, prompt) {
        (Err(failure), _) if !player.has_begun() || matches!(failure, Failure::Output(_)) => {
            return Err(failure);
        }
        (Err(failure), _) => ("a line of the scene failed", Err(failure)),
        (Ok(()), Some(prompt)) => ("the prompt was closed", prompt.converse(&mut player)),
        (Ok(()), None) => {
            let ending = player
                .run_on(player.epoch.after(world.duration.unwrap_or(DEFAULT_DURATION).into()))?;
            (text::ending(ending), Ok(()))
        }
    };
    if let Some(printer) = &mut player.printer {
        printer.close(&player.region, ending)?;
    }
    save.iter().try_for_each(|path| player.save(path))?;
    if let Some(mut page) = page {
        page.add_run("", &mut player);
        page.write()?;
    }
    if let (Some(picture), Some(mut film)) = (picture, player.film.take()) {
        // Bones go on moving after the last thing has happened.
        let end = world.duration.map_or(player.region.now().seconds() + EPILOGUE_SECONDS, |it| {
            film.start + it.as_secs_f64()
        });
        film.record(player.region.first_mut(), end);
        picture.write(&film.film)?;
    }
    outcome.and(player.verdict(false))
}
