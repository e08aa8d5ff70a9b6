//! Loads an object from its folder, visits it with lines of a scene, and then takes its region over.

use std::time::Duration;

use lslvm::{Backend, Budget, Engine, Error, ScenePlayer};

fn main() -> Result<(), Error> {
    let mut player = ScenePlayer::new(&Engine::new(), 0, Backend::default(), Budget::MONO);
    player.play(r#"avatar ann "Ann Tester""#)?;
    player.load_object("door", concat!(env!("CARGO_MANIFEST_DIR"), "/samples/door"))?;
    player.play(
        "ann touches door
         expect door.door state open",
    )?;
    player.verdict()?;
    player.take_happenings().iter().for_each(|happening| println!("{happening}"));

    // A line that is not met is an error, which says where it is and what happened instead.
    if let Err(error) = player.play("expect door.door state default within 1s") {
        println!("{error}");
    }

    let mut region = player.into_regions().remove(0);
    region.advance(Duration::from_secs(10)).iter().for_each(|happening| println!("{happening}"));
    Ok(())
}
