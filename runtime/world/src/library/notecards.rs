//! Reading notecards.

use super::prelude::*;
use crate::model::assets::Notecard;

const EOF: &str = "\n\n\n";
pub(super) const NAK: &str = "\n\u{15}\n";

fn line(notecard: &Notecard, number: i32) -> String {
    let line = usize::try_from(number).ok().and_then(|number| notecard.lines.get(number));
    line.map_or(EOF, String::as_str).to_owned()
}

/// Finds a notecard by its name in the prim or by its asset's key, and complains if there is none.
pub(super) fn find<'a>(call: &'a mut Call<'_>, name: &str) -> Option<&'a mut Notecard> {
    let key = call.prim().inventory.get(name).map_or(Key::parse(name), |item| item.key);
    if !call.region.assets.notecards.contains_key(&key) {
        call.complain(format!("Could not find notecard '{name}'."));
    }
    call.region.assets.notecards.get_mut(&key)
}

/// Reads through `dataserver`, which also brings the notecard into the region's cache.
fn request(call: &mut Call<'_>, name: &str, read: impl Fn(&Notecard) -> String) -> Key {
    let data = find(call, name).map(|notecard| {
        notecard.cached = true;
        read(notecard)
    });
    call.request_data(data)
}

/// Gives `NAK` unless the notecard is in the region's cache.
fn line_now(call: &mut Call<'_>, name: &str, number: i32) -> String {
    let notecard = find(call, name).filter(|notecard| notecard.cached);
    notecard.map_or(NAK.into(), |notecard| line(notecard, number))
}

bindings! { call;
    llGetNotecardLine(name, number) => request(call, name, |card| line(card, number)),
    llGetNumberOfNotecardLines(name) => request(call, name, |card| card.lines.len().to_string()),
    llGetNotecardLineSync(name, number) => line_now(call, name, number),
}
