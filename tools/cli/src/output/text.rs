//! A run, for a person to read.

use std::fmt::{self, Display};

use anstyle::{Effects, Style};
use lslvm_scene::wording::{Printable, grouped};
use lslvm_vm::Profile;
use lslvm_world::{
    ChatRange, Ending, Happening, HappeningKind, MemoryReport, Origin, TEXT_BOX_BUTTON, WorldTime,
};

pub const DIM: Style = Style::new().effects(Effects::DIMMED);

const BUTTONS_IN_ROW: usize = 3;
/// The width of the time before a line.
const MARGIN: usize = 10;
/// A run's last lines list so many scripts' memory.
const LISTED_SCRIPTS: usize = 20;

/// The time that starts a line.
pub fn time(time: WorldTime, style: Style) -> impl Display {
    fmt::from_fn(move |formatter| write!(formatter, "{style}{:8.2}s{style:#}", time.seconds()))
}

/// Who did what, and a dialog's buttons below it.
pub fn happening(Happening { origin, kind, .. }: &Happening) -> impl Display {
    fmt::from_fn(move |formatter| {
        let (verb, text) = (verb_phrase(kind), kind.main_text());
        // The margin keeps a text's later lines from passing for happenings.
        let line = format!("{}{}: {}", speaker(origin), Printable(&verb), Printable(&text));
        formatter.write_str(&line.replace('\n', &format!("\n{:MARGIN$}", "")))?;
        match kind {
            HappeningKind::Dialog { buttons, .. } if buttons[0] != TEXT_BOX_BUTTON => {
                write!(formatter, "{}", Printable(&grid(buttons)))
            }
            _ => Ok(()),
        }
    })
}

/// The prim's name, and the script's where that says more.
fn speaker(Origin { object, prim, script, .. }: &Origin) -> impl Display {
    fmt::from_fn(move |formatter| {
        write!(formatter, "{}", Printable(prim))?;
        if script == object { Ok(()) } else { write!(formatter, "/{}", Printable(script)) }
    })
}

/// What comes between the speaker and the text.
fn verb_phrase(kind: &HappeningKind) -> String {
    use HappeningKind::*;
    match kind {
        OwnerSay { .. } => String::new(),
        Print { .. } => " prints".into(),
        HoverText { .. } => " shows".into(),
        Chat { channel, range, avatar, .. } => {
            let verb = match range {
                ChatRange::Whisper => "whispers",
                ChatRange::Say => "says",
                ChatRange::Shout => "shouts",
                ChatRange::Region => "says to the region",
                ChatRange::Direct => {
                    &avatar.as_ref().map_or("says directly".into(), |it| format!("says to {it}"))
                }
            };
            if *channel == 0 { format!(" {verb}") } else { format!(" {verb} on {channel}") }
        }
        InstantMessage { avatar, .. } => format!(" sends {avatar} a message"),
        Dialog { avatar, buttons, .. } if buttons[0] == TEXT_BOX_BUTTON => {
            format!(" asks {avatar} to type")
        }
        Dialog { avatar, .. } => format!(" asks {avatar}"),
        LinkMessage { number, key, .. } if key.is_empty() => format!(" sends {number}"),
        LinkMessage { number, key, .. } => format!(" sends {number} with `{key}`"),
        AnimationStart { avatar, motionless: true, .. } => {
            format!(" starts on {avatar}, with no motion to show")
        }
        ObjectAnimationStart { .. } => " starts on itself".into(),
        ObjectAnimationStop { .. } => " stops on itself".into(),
        AnimationStart { avatar, .. } => format!(" starts on {avatar}"),
        AnimationStop { avatar, .. } => format!(" stops on {avatar}"),
        PermissionRequest { avatar, .. } => format!(" asks {avatar} to grant"),
        Sound { .. } => " sounds".into(),
        Setting { .. } => " sets".into(),
        LoadUrl { avatar, .. } => format!(" offers {avatar} a page"),
        Map { avatar, .. } => format!(" opens {avatar}'s map"),
        Give { to, .. } => format!(" gives {to}"),
        Money { avatar, .. } => format!(" pays {avatar} L$"),
        Rez { .. } => " rezzes".into(),
        Die { .. } => " deletes".into(),
        Returned { .. } => " returns to its owner".into(),
        Teleport { avatar, .. } => format!(" teleports {avatar}"),
        Land { .. } => " changes the land".into(),
        HttpRequest { method, .. } => format!(" requests {method}"),
        HttpResponse { status, .. } => format!(" responds {status}"),
        Email { to, subject, .. } => format!(" mails {to} about `{subject}`"),
        Throttled { .. } => " is throttled".into(),
        ScriptError { .. } => " has a script error".into(),
        Fault(_) => " faults".into(),
        Unsimulated { .. } => " calls an unsimulated function".into(),
        Event { .. } => " handles".into(),
        Call { .. } => " calls".into(),
        Result { .. } => " answers".into(),
        Show { .. } => " has".into(),
    }
}

/// As the viewer lays buttons out: in rows that fill from the bottom left.
fn grid(buttons: &[String]) -> String {
    let width = buttons.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    let row = |labels: &[String]| {
        let cells: Vec<_> = labels.iter().map(|label| format!("[ {label:^width$} ]")).collect();
        format!("\n{:MARGIN$}{}", "", cells.join(" "))
    };
    buttons.chunks(BUTTONS_IN_ROW).rev().map(row).collect()
}

pub fn ending(ending: Ending) -> &'static str {
    match ending {
        Ending::Quiet => "nothing more can happen",
        Ending::TimeUp => "the time limit was reached (--for sets it)",
    }
}

/// The scripts that came nearest to their limits, a line each.
pub fn memory(mut reports: Vec<MemoryReport>) -> String {
    let count = reports.len();
    reports.sort_by_key(|report| u64::from(report.usage.limit).saturating_sub(report.usage.peak));
    let line = |report @ MemoryReport { origin, .. }: &MemoryReport| {
        let whose = if count > 1 { format!(" of {}", speaker(origin)) } else { String::new() };
        format!("{DIM}peak memory{whose}: {}{DIM:#}", peak(report))
    };
    let more = count.checked_sub(LISTED_SCRIPTS).filter(|&more| more > 0);
    let more = more.map(|more| format!("{DIM}and {} more scripts{DIM:#}", grouped(more as u64)));
    reports.iter().take(LISTED_SCRIPTS).map(line).chain(more).collect::<Vec<_>>().join("\n")
}

pub fn peak(report: &MemoryReport) -> String {
    share_within(report.profile, report.usage.peak, report.range(), report.usage.limit)
}

/// So many bytes of a limit. An estimate is marked as one.
pub fn share_within(profile: Profile, bytes: u64, range: Option<[u64; 2]>, limit: u32) -> String {
    let plain = format!("{} of {} bytes under {profile}", grouped(bytes), grouped(limit));
    range.filter(is_wide).map_or(plain.clone(), |[least, most]| {
        format!("about {plain} (an estimate: {} to {})", grouped(least), grouped(most))
    })
}

/// A figure that rests on a reading has a range of no width.
pub fn is_wide([least, most]: &[u64; 2]) -> bool {
    least < most
}

pub fn estimate([least, most]: [u64; 2]) -> String {
    format!(
        "`mono` is an estimate: Second Life may count from {} to {}",
        grouped(least),
        grouped(most)
    )
}

/// A share of a whole, in so many characters. Anything at all shows.
pub fn bar(part: u64, whole: u64, width: usize) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (8 * width as u64 * part.min(whole)).div_ceil(whole.max(1)) as usize;
    format!("{:·<width$}", "█".repeat(eighths / 8) + EIGHTHS[eighths % 8])
}
