//! What a host tells a friend.

use std::io::{IsTerminal, stderr};

use nim_protocol::RoomCode;
use nim_server::Invitation;

use crate::console;

/// The lines under `Room code:`. With that line and the cursor's they fit 80 by 24, for which
/// the least likely addresses give way to the QR code.
pub(super) fn lines(invitation: &Invitation, code: RoomCode, has_web_page: bool) -> Vec<String> {
    let link = has_web_page.then(|| invitation.link(Some(code)));
    let picture = invitation.qr_code(Some(code)).filter(|_| has_web_page && stderr().is_terminal());
    let picture = picture.as_deref().unwrap_or_default().lines().map(String::from);
    let rest: Vec<_> = invitation.firewall_advice().into_iter().chain(picture).collect();
    let spare_rows = console::terminal_size().1.saturating_sub(rest.len() + 4);
    let commands = invitation.commands(Some(code)).into_iter().take(spare_rows.max(1));
    let heading =
        format!("Waiting for your friend, who types nim-client join {code} or uses one of these:");
    let ways = commands.chain(link).map(|way| format!("  {way}"));
    std::iter::once(heading).chain(ways).chain(rest).collect()
}

/// The line for a room that is open again.
pub(super) fn reminder(invitation: &Invitation, code: RoomCode) -> String {
    let command = invitation.commands(Some(code)).into_iter().next().unwrap_or_default();
    format!("The room is open again. If your friend does not come back by themselves: {command}")
}
