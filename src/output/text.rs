//! A run, for a person to read.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::sync::LazyLock;

use anstream::ColorChoice;
use anstyle::{Effects, Style};
use lslvm_vm::{MemoryUsage, Profile};
use lslvm_world::{ChatRange, Ending, Happening, HappeningKind, WorldTime};

use super::grouped;
use crate::script_file::ScriptFile;

const DIM: Style = Style::new().effects(Effects::DIMMED);

/// Standard error has its colours stripped where they are unwanted. That is too slow for standard
/// output, which is given none instead.
static TIME_STYLE: LazyLock<Style> = LazyLock::new(|| match anstream::stdout().current_choice() {
    ColorChoice::AlwaysAnsi => DIM,
    _ => Style::new(),
});

/// Writes what a script said to `out`, and what went wrong to standard error.
pub fn happening(out: &mut dyn Write, file: &ScriptFile, happening: &Happening) -> io::Result<()> {
    let (action, text) = match &happening.kind {
        HappeningKind::OwnerSay(text) => (String::new(), text),
        HappeningKind::Print(text) => (" prints".to_owned(), text),
        HappeningKind::Chat { channel, range, text } => {
            let verb = match range {
                ChatRange::Whisper => "whispers",
                ChatRange::Say => "says",
                ChatRange::Shout => "shouts",
                ChatRange::Region => "says to the region",
                ChatRange::Direct => "says directly",
            };
            (if *channel == 0 { format!(" {verb}") } else { format!(" {verb} on {channel}") }, text)
        }
        HappeningKind::InstantMessage { text, .. } => (" sends a message".to_owned(), text),
        HappeningKind::ScriptError(text) => (" has a script error".to_owned(), text),
        HappeningKind::Fault(fault) => return out.flush().map(|()| super::fault(file, fault)),
        HappeningKind::Unsimulated(function) => {
            out.flush()?;
            let result =
                if function.result.is_some() { ", and returns a default value" } else { "" };
            super::warning(format_args!(
                "`{}` is unsimulated: it does nothing{result}",
                function.name
            ));
            return Ok(());
        }
    };
    let (time, name) = (happening.time.seconds(), Printable(&file.name));
    let style = *TIME_STYLE;
    writeln!(out, "{style}{time:8.2}s{style:#} {name}{action}: {}", Printable(text))
}

pub fn ending(ending: Ending, now: WorldTime) -> String {
    let reason = match ending {
        Ending::Quiet => "nothing more can happen",
        Ending::TimeUp => "the time limit was reached (--for sets it)",
    };
    format!("{DIM}ended at {:.2}s: {reason}{DIM:#}", now.seconds())
}

pub fn memory(profile: Profile, usage: MemoryUsage) -> String {
    format!("{DIM}peak memory: {}{DIM:#}", share(profile, usage.peak, usage.limit))
}

/// So many bytes of a limit. Mono's figures are marked as the estimates that they are.
pub fn share(profile: Profile, bytes: u64, limit: u32) -> String {
    let about = if profile == Profile::Mono { "about " } else { "" };
    format!("{about}{} of {} bytes under {profile}", grouped(bytes), grouped(limit))
}

/// Text with its control characters escaped, so that a script cannot drive the terminal.
struct Printable<'a>(&'a str);

impl Display for Printable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_unsafe = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
        let mut written = 0;
        for (at, control) in self.0.match_indices(is_unsafe) {
            write!(formatter, "{}{}", &self.0[written..at], control.escape_unicode())?;
            written = at + control.len();
        }
        formatter.write_str(&self.0[written..])
    }
}
