//! What a script puts on an avatar's screen.

use super::prelude::*;
use crate::model::dialog::{Dialog, TEXT_BOX_BUTTON};
use crate::systems::chat::REPLY_BYTES;
use crate::systems::dialogs;

const MAX_BUTTONS: usize = 12;
const LABEL_BYTES: usize = 24;
const MESSAGE_BYTES: usize = 511;
const URL_CHARACTERS: usize = 255;

fn labels(buttons: &[ItemRef<'_>]) -> Result<Vec<String>, &'static str> {
    let label = |button: &ItemRef<'_>| match *button {
        ItemRef::String("") => Err("all buttons must have label strings"),
        ItemRef::String(text) if text.len() > LABEL_BYTES => {
            Err("button labels must be 24 or fewer characters long")
        }
        ItemRef::String(text) => Ok(text.into()),
        _ => Err("button list must contain only strings"),
    };
    match buttons.len() {
        0 => Ok(vec!["OK".into()]),
        1..=MAX_BUTTONS => buttons.iter().map(label).collect(),
        _ => Err("button list too long, must be 12 or fewer entries"),
    }
}

/// An avatar that is not in the region gets nothing.
fn dialog(
    call: &mut Call<'_>,
    to: Key,
    text: &str,
    buttons: &[ItemRef<'_>],
    channel: i32,
) -> Attempt {
    let checked = match text.len() {
        0 => Err("must supply a message"),
        1..=MESSAGE_BYTES => labels(buttons),
        _ => Err("message too long, must be less than 512 characters"),
    };
    let buttons = checked.map_err(|fault| format!("{}: {fault}", call.function.name))?;
    let (Some(avatar), root) = (call.region.avatar_with(to), call.object().root()) else {
        return Ok(());
    };
    dialogs::open(call.region, avatar, Dialog { root, channel, buttons: buttons.clone() });
    let avatar = call.region[avatar].label();
    call.report(HappeningKind::Dialog { avatar, text: text.into(), buttons, channel });
    Ok(())
}

/// Only a web address is offered.
fn load_url(call: &mut Call<'_>, to: Key, text: &str, url: &str) -> Option<()> {
    let url: String = url.chars().take(URL_CHARACTERS).collect();
    let (scheme, _) = url.split_once("://")?;
    if !scheme.eq_ignore_ascii_case("http") && !scheme.eq_ignore_ascii_case("https") {
        return None;
    }
    let (avatar, text) = (call.avatar(to)?.label(), cut(text, REPLY_BYTES).into());
    call.report(HappeningKind::LoadUrl { avatar, url, text });
    Some(())
}

/// Opens the map of the avatar who is touching, or else of the wearer.
fn map_destination(call: &mut Call<'_>, region: &str, position: Vec3) -> Option<()> {
    let toucher = call.run_state().detected.first().filter(|first| first.touch.is_some());
    let toucher = toucher.map(|toucher| toucher.key).and_then(|key| call.region.avatar_with(key));
    let avatar = toucher.or(call.object().wearer())?;
    let (avatar, text) = (call.region[avatar].label(), lslvm_vm::csv(&values![region, position]));
    call.report(HappeningKind::Map { avatar, text });
    Some(())
}

bindings! { call;
    llDialog(to, text, buttons: ListRef, channel) => dialog(call, to, text, &buttons, channel),
    llTextBox(to, text, channel) => dialog(call, to, text, &[ItemRef::String(TEXT_BOX_BUTTON)], channel),
    llLoadURL(to, text, url) => load_url(call, to, text, url),
    llMapDestination(region, position) => map_destination(call, region, position),
    llMapBeacon(region, position) => map_destination(call, region, position),
}
