//! Deprecated functions that still have an effect.

use super::options;
use super::prelude::*;
use super::sounds::sound;
use crate::model::happening::SoundAction;
use crate::systems::events;

/// A burst leaves the prim's own particles as they are.
fn burst(call: &mut Call<'_>, description: List) {
    let value = options::shown(call, &borrowed(&description));
    call.report(HappeningKind::Setting { name: "particles", value });
}

/// A script gets the same XML-RPC channel each time. Only a scene's `raise` sends anything to it.
fn open_channel(call: &mut Call<'_>) {
    let holder = format!("{} {}", call.region[call.prim].key, call.region[call.script].name);
    let channel = Key::of_contents(holder.as_bytes());
    let arguments = values![REMOTE_DATA_CHANNEL, channel, Key::NULL, "", 0, ""];
    events::answer_script(
        call.region,
        call.script,
        RaisedEvent::new(Event::REMOTE_DATA, arguments),
    );
}

fn reply(call: &mut Call<'_>, text: &str, number: i32) {
    let text = options::shown(call, &[ItemRef::String(text), ItemRef::Integer(number)]);
    call.report(HappeningKind::HttpResponse { status: 200, text });
}

bindings! { call;
    llSound(name, volume, _: bool, loops: bool) => {
        let action = if loops { SoundAction::Loop } else { SoundAction::Play };
        sound(call, LINK_THIS, action, name, volume)
    },
    llSoundPreload(name) => sound(call, LINK_THIS, SoundAction::Preload, name, 0.0),
    llMakeExplosion(count: i32, size: f32, speed: f32, life: f32, arc: f32, texture: &str, at: Vec3) =>
        burst(call, values!["explosion", count, size, speed, life, arc, texture, at]),
    llMakeFire(count: i32, size: f32, speed: f32, life: f32, arc: f32, texture: &str, at: Vec3) =>
        burst(call, values!["fire", count, size, speed, life, arc, texture, at]),
    llMakeSmoke(count: i32, size: f32, speed: f32, life: f32, arc: f32, texture: &str, at: Vec3) =>
        burst(call, values!["smoke", count, size, speed, life, arc, texture, at]),
    llMakeFountain(count: i32, size: f32, speed: f32, life: f32, arc: f32, _: i32, texture: &str, at: Vec3) =>
        burst(call, values!["fountain", count, size, speed, life, arc, texture, at]),
    llOpenRemoteDataChannel() => open_channel(call),
    llRemoteDataReply(_: &str, _: &str, text, number) => reply(call, text, number),
    llRemoteLoadScript() => call.complain("Deprecated.  Please use llRemoteLoadScriptPin instead."),
}
