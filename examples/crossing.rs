//! Moves a script, asleep in the middle of a handler, to a region that runs on another thread.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use lslvm::{Backend, Budget, Engine, Error};

const SOURCE: &str = r#"
default {
    state_entry() {
        integer mile;
        while (++mile <= 5) {
            llSay(0, "Mile " + (string)mile + ", in " + llGetRegionName());
            llSleep(1);
        }
    }
    changed(integer change) { if (change & CHANGED_REGION) llSay(0, "What a crossing!"); }
}"#;

fn main() -> Result<(), Error> {
    let engine = Engine::new();
    // The two need not have the same back end, or be in the same process.
    let mut west = engine.new_region("West", 0, Backend::default());
    let mut east = engine.new_region("East", 0, Backend::Interpreter);

    let (border, arrivals) = mpsc::channel::<Vec<u8>>();
    let neighbour = thread::spawn(move || {
        arrivals.iter().try_for_each(|bytes| east.receive(&bytes, [1.0, 128.0, 25.0]))?;
        Ok(east.advance(Duration::from_secs(5)))
    });

    let owner = west.add_avatar("Ann Tester");
    let cart = west.add_object("cart", owner, [255.0, 128.0, 25.0])?;
    west.add_script(cart, "odometer", &engine.compile("odometer.lsl", SOURCE)?, Budget::MONO)?;
    west.advance(Duration::from_millis(2500)).iter().for_each(|happening| println!("{happening}"));

    let bytes = west.send_object(cart)?;
    println!("The cart crosses as {} bytes.", bytes.len());
    border.send(bytes).expect("the neighbour is waiting");
    drop(border);

    let later = neighbour.join().expect("the neighbour does not panic")?;
    later.iter().for_each(|happening| println!("{happening}"));
    assert_eq!(later[0].text(), "Mile 4, in East");
    Ok(())
}
