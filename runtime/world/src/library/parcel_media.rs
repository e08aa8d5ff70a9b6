//! The parcel's media, which only the land's owner can set or read. Nothing is played.

use lslvm_compiler::Type;

use super::options;
use super::prelude::*;

fn types_of(command: i32) -> Option<Vec<Type>> {
    Some(match command {
        PARCEL_MEDIA_COMMAND_STOP
        | PARCEL_MEDIA_COMMAND_PAUSE
        | PARCEL_MEDIA_COMMAND_PLAY
        | PARCEL_MEDIA_COMMAND_LOOP
        | PARCEL_MEDIA_COMMAND_UNLOAD => Vec::new(),
        PARCEL_MEDIA_COMMAND_TIME => vec![Type::Float],
        PARCEL_MEDIA_COMMAND_AGENT => vec![Type::Key],
        PARCEL_MEDIA_COMMAND_AUTO_ALIGN => vec![Type::Integer],
        _ => initial(command)?.iter().map(Value::ty).collect(),
    })
}

/// The values of a command that can be read back, as they are until it is given.
fn initial(command: i32) -> Option<List> {
    Some(match command {
        PARCEL_MEDIA_COMMAND_TEXTURE => values![Key::NULL],
        PARCEL_MEDIA_COMMAND_URL | PARCEL_MEDIA_COMMAND_DESC => values![""],
        PARCEL_MEDIA_COMMAND_TYPE => values!["none/none"],
        PARCEL_MEDIA_COMMAND_SIZE => values![0, 0],
        PARCEL_MEDIA_COMMAND_LOOP_SET => values![0.0],
        _ => return None,
    })
}

/// Commands for one avatar leave the parcel as it is. A malformed list does nothing.
fn command(call: &mut Call<'_>, list: &[ItemRef<'_>]) -> Option<()> {
    call.owns_land().then_some(())?;
    let commands = options::read(call, list, types_of).ok()?;
    if commands.iter().all(|&(code, _)| code != PARCEL_MEDIA_COMMAND_AGENT) {
        let lasting = commands.into_iter().filter(|&(code, _)| initial(code).is_some());
        call.region.land.media.extend(lasting);
    }
    let text = format!("Media: {}", options::shown(call, list));
    call.report(HappeningKind::Land { text });
    Some(())
}

fn query(call: &Call<'_>, codes: &[ItemRef<'_>]) -> Option<List> {
    call.owns_land().then_some(())?;
    let read = |code| call.region.land.media.get(&code).cloned().or_else(|| initial(code));
    let mut results = call.results();
    results.extend(codes.iter().filter_map(i32::from_value).filter_map(read).flatten());
    Some(results.finish())
}

bindings! { call;
    llParcelMediaCommandList(commands: ListRef) => command(call, &commands),
    llParcelMediaQuery(codes: ListRef) => query(call, &codes),
}
