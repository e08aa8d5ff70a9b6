//! Gives scripts a game's own functions and constants.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

use lslvm::{Backend, Budget, Engine, Reply, Status, Value};

const SOURCE: &str = r#"
default {
    state_entry() {
        llOwnerSay("The exit is " + (string)gameDistance(<0, 3, 0>, GAME_EXIT) + " m away");
        llOwnerSay("The score is " + (string)gameAward(10));
        gameAward(-1);
    }
}"#;

fn distance(from: [f32; 3], to: [f32; 3]) -> f32 {
    from.iter().zip(to).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

fn main() -> Result<(), lslvm::Error> {
    let score = Arc::new(AtomicI32::new(0));
    let shared = score.clone();

    let mut engine = Engine::new();
    engine.define_constant("GAME_EXIT", [4.0, 0.0, 0.0])?;
    engine.define_function("gameDistance", distance)?;
    engine.define_function("gameAward", move |points: i32| match points {
        1..=100 => Ok(shared.fetch_add(points, Ordering::Relaxed) + points),
        _ => Err(format!("{points} is no award")),
    })?;

    // The compiler knows their types.
    let wrong = engine.compile("wrong.lsl", r#"default { timer() { gameAward("ten"); } }"#);
    println!("{}", wrong.unwrap_err());

    let mut instance =
        engine.compile("quest.lsl", SOURCE)?.instantiate(Backend::default(), Budget::MONO)?;
    let mut host = |_: &str, arguments: &[Value]| {
        println!("{}", arguments[0]);
        Reply::Nothing
    };
    if let Status::Faulted(fault) = instance.run(&mut host, 10_000) {
        println!("It stopped: {fault}");
    }
    assert_eq!(score.load(Ordering::Relaxed), 10);
    Ok(())
}
