//! Scripts' sizes as text: one in detail, or many in a table.

use std::io::{self, Write};

use lslvm_scene::MemoryChoice;
use lslvm_scene::wording::{Printable, grouped};
use lslvm_vm::Profile;

use super::Row;
use super::size::{PROFILES, Size};
use crate::commands::shares::before_next_step;
use crate::output::text;

const BAR_WIDTH: usize = 10;

/// The text shows this many functions. The JSON has them all.
const SHOWN_FUNCTIONS: usize = 8;

pub fn write_one((path, size): &Row, out: &mut dyn Write) -> io::Result<()> {
    let Some(size) = size else { return writeln!(out, "{}: does not compile", Printable(path)) };
    let [lso, mono] = PROFILES.map(|profile| {
        let share = text::share_within(
            profile,
            size.bytes(profile),
            size.range(profile),
            size.limit(profile),
        );
        share + &size.doubt(profile).map_or(String::new(), |doubt| format!(" ({doubt})"))
    });
    writeln!(out, "{}: ok; {lso}; {mono}", Printable(path))?;
    let Some(room) = before_next_step(size.footprint) else { return Ok(()) };
    writeln!(out, "  under mono its code can grow by {room} bytes before the next step of 512")?;
    let (rest, functions) = size.mono_by_function.split_last().expect("the rest has a share");
    let (shown, others) = functions.split_at(functions.len().min(SHOWN_FUNCTIONS));
    let mut row = |bytes, name: &str| writeln!(out, "{:>9}  {}", grouped(bytes), Printable(name));
    shown.iter().try_for_each(|share| row(share.bytes, &share.name))?;
    if !others.is_empty() {
        row(others.iter().map(|share| share.bytes).sum(), &format!("{} more", others.len()))?;
    }
    row(rest.bytes, &rest.name)
}

pub fn write_all(rows: &[Row], memory: MemoryChoice, out: &mut dyn Write) -> io::Result<()> {
    let mut folders = rows[0].0.rmatch_indices(['/', '\\']).map(|(at, _)| &rows[0].0[..=at]);
    let folder =
        folders.find(|it| rows.iter().all(|(path, _)| path.starts_with(it))).unwrap_or_default();
    let width =
        rows.iter().map(|(path, _)| path[folder.len()..].chars().count()).max().unwrap_or(0);
    let [lso, mono] =
        PROFILES.map(|profile| format!("{profile}, of {}", grouped(memory.limit_under(profile))));
    writeln!(
        out,
        "{:width$}  {lso:<24}  {mono} (an estimate, its range, and the room in its last step)",
        ""
    )?;
    for (path, size) in rows {
        let cells = size.as_ref().map_or("does not compile".into(), |size| cells(size, memory));
        writeln!(out, "{:width$}  {cells}", Printable(&path[folder.len()..]).to_string())?;
    }
    Ok(())
}

fn cells(size: &Size, memory: MemoryChoice) -> String {
    let cell = |profile| {
        let (bytes, limit) = (size.bytes(profile), u64::from(size.limit(profile)));
        let percent = |bytes: u64| (100 * bytes).div_ceil(limit.max(1));
        let range = match (size.range(profile), profile) {
            (Some([least, most]), _) => format!(" {:>3} to {:>3}%", percent(least), percent(most)),
            (None, Profile::Mono) => "  measured".into(),
            (None, Profile::Lso) => String::new(),
        };
        let bar = text::bar(bytes, limit, BAR_WIDTH);
        format!("{:>7} {bar} {:>4}%{range}", grouped(bytes), percent(bytes))
    };
    let remarks = |profile| {
        let own_limit = Some(size.limit(profile)).filter(|&it| it != memory.limit_under(profile));
        let own_limit = own_limit.map(|limit| format!("  {profile} of {}", grouped(limit)));
        String::from_iter(
            own_limit.into_iter().chain(size.doubt(profile).map(|it| format!("  {profile} {it}"))),
        )
    };
    let room = before_next_step(size.footprint).map_or(String::new(), |room| format!(" {room:>4}"));
    PROFILES.map(cell).join("  ") + &room + &PROFILES.map(remarks).concat()
}
