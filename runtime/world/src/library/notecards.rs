//! Reading notecards.

use std::sync::Arc;

use super::prelude::*;

const EOF: &str = "\n\n\n";
const NAK: &str = "\n\u{15}\n";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Notecard {
    pub lines: Arc<[String]>,
    /// Whether the region has fetched it, which only a read through `dataserver` makes it do.
    cached: bool,
}

impl Notecard {
    pub fn new(lines: Arc<[String]>) -> Self {
        Self { lines, cached: false }
    }

    fn line(&self, number: i32) -> String {
        let line = usize::try_from(number).ok().and_then(|number| self.lines.get(number));
        line.map_or(EOF, String::as_str).to_owned()
    }
}

/// By its name in the prim, or by its asset's key. A missing one is complained of.
fn find<'a>(call: &'a mut Call<'_>, name: &str) -> Option<&'a mut Notecard> {
    let key = call.prim().inventory.get(name).map_or(Key::parse(name), |item| item.key);
    if !call.region.notecards.contains_key(&key) {
        call.complain(format!("Could not find notecard '{name}'."));
    }
    call.region.notecards.get_mut(&key)
}

fn request(call: &mut Call<'_>, name: &str, read: impl Fn(&Notecard) -> String) -> Key {
    let data = find(call, name).map(|notecard| {
        notecard.cached = true;
        read(notecard)
    });
    call.serve(data)
}

fn line_now(call: &mut Call<'_>, name: &str, number: i32) -> String {
    let notecard = find(call, name).filter(|notecard| notecard.cached);
    notecard.map_or(NAK.into(), |notecard| notecard.line(number))
}

bindings! { call;
    llGetNotecardLine(name, number) => request(call, name, |card| card.line(number)),
    llGetNumberOfNotecardLines(name) => request(call, name, |card| card.lines.len().to_string()),
    llGetNotecardLineSync(name, number) => line_now(call, name, number),
}
