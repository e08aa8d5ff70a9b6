//! Putting a dialog on an avatar's screen, and the avatar's reply.

use super::chat;
use super::chat::{Audience, REPLY_BYTES, SAY_RANGE};
use crate::model::dialog::Dialog;
use crate::model::ids::{AvatarId, Thing};
use crate::model::refusal::Refusal;
use crate::model::region::RegionState;
use crate::model::values::cut;

/// Past this many, an avatar's oldest dialog closes.
const MAX_OPEN: usize = 16;
/// The viewer takes a button with one of these labels for its own, and sends no reply.
const VIEWERS_BUTTONS: [&str; 2] = ["Client_Side_Ignore", "Client_Side_Mute"];

/// Opens a dialog, in the place of the same object's last one on the same channel.
pub(crate) fn open(region: &mut RegionState, avatar: AvatarId, dialog: Dialog) {
    let dialogs = &mut region[avatar].dialogs;
    dialogs.retain(|old| (old.root, old.channel) != (dialog.root, dialog.channel));
    dialogs.drain(..dialogs.len().saturating_sub(MAX_OPEN - 1));
    dialogs.push(dialog);
}

/// Closes the newest dialog that has `button`, and says `text` on its channel.
pub(crate) fn reply(
    region: &mut RegionState,
    avatar: AvatarId,
    button: &str,
    text: &str,
) -> Result<(), Refusal> {
    let dialogs = &mut region[avatar].dialogs;
    let index = dialogs.iter().rposition(|open| open.buttons.iter().any(|each| each == button));
    let dialog = dialogs.remove(index.ok_or_else(|| Refusal("no such dialog is open".into()))?);
    if VIEWERS_BUTTONS.contains(&button) {
        return Ok(());
    }
    // The reply is spoken at the object, so it is heard however far off the avatar is.
    let speaker = Thing::Avatar(avatar);
    let place = region.present_object(dialog.root).map_or(speaker, |_| Thing::Prim(dialog.root));
    let audience = Audience::Within(SAY_RANGE, region.position_of(place));
    chat::speak(region, speaker, audience, dialog.channel, cut(text, REPLY_BYTES));
    Ok(())
}
