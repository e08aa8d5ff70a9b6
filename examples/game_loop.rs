//! A game's loop: each frame it passes input in, advances the region, and reads the bones to draw.

use std::time::Duration;

use lslvm::{Backend, Budget, Engine};

const FRAME: Duration = Duration::from_micros(16_667);

const SOURCE: &str = r#"
default {
    touch_start(integer count) { llRequestPermissions(llDetectedKey(0), PERMISSION_TRIGGER_ANIMATION); }
    run_time_permissions(integer granted) { if (granted) llStartAnimation("wave"); }
}"#;

fn main() -> Result<(), lslvm::Error> {
    let engine = Engine::new();
    let mut region = engine.new_region("Ballroom", 0, Backend::default());
    let player = region.add_avatar("Ann Tester");
    let ball = region.add_object("ball", player, [128.0, 128.0, 25.0])?;
    region.add_animation(ball, "wave", include_bytes!("../samples/dance_ball/wave.bvh"))?;
    region.add_script(ball, "waver", &engine.compile("waver.lsl", SOURCE)?, Budget::MONO)?;

    let mut highest = 0.0_f32;
    for frame in 0..240 {
        if frame == 30 {
            region.touch(player, ball)?;
        }
        for happening in region.advance(FRAME) {
            println!("{happening}");
            if happening.kind() == "permission_request" {
                region.answer(player, true)?;
            }
        }
        // A renderer would skin a mesh with these.
        let pose = region.pose(player)?;
        let wrist =
            pose.iter().find(|joint| joint.name == "mWristRight").expect("every skeleton has one");
        let [_, _, height] = wrist.position;
        highest = highest.max(height);
        if frame % 15 == 14 {
            println!(
                "{:.2}s wrist at {height:.2} m {}",
                region.now().as_secs_f32(),
                "=".repeat((20.0 * height) as usize)
            );
        }
    }
    assert!(highest > 1.6, "the hand rose only to {highest} m");
    Ok(())
}
