//! The changes that would save most, for a script that is near its limit under Mono.

use std::cmp::Reverse;

use lslvm_compiler::Saving;
use lslvm_scene::wording::grouped;
use lslvm_scene::{LinkedScript, Project};
use lslvm_vm::{Holder, Survey};
use serde::Serialize;

/// A script is near its limit once it has used this much of it.
const NEAR_PERCENT: u64 = 75;

/// A smaller list is not worth moving.
const LEAST_LARGE_LIST: u64 = 512;

/// The text shows this many changes. The JSON has them all.
const SHOWN: usize = 12;

#[derive(Serialize)]
pub struct Advice {
    kind: &'static str,
    change: String,
    bytes: u64,
    /// What this change alone takes off the use, once code is rounded to its steps.
    frees: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    /// The file that the line is in, if that is not the script's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
}

pub fn is_due(peak: u64, limit: u32) -> bool {
    100 * peak >= NEAR_PERCENT * u64::from(limit)
}

/// Largest first.
pub fn gather(
    project: &Project,
    file: &str,
    script: &LinkedScript,
    survey: Option<&Survey>,
) -> Vec<Advice> {
    let module = script.program().module();
    let source = project.read_script(file.as_ref());
    let savings = source.iter().flat_map(|source| project.savings(source, script.options));
    let of_code = savings.map(|Saving { kind, change, position, bytes, frees }| {
        let file = (position.file > 0).then(|| module.file_name(position.file).into());
        Advice { kind, change, bytes, frees, line: position.known_line(), file }
    });
    let of_lists = survey.iter().flat_map(|survey| &survey.holders).flat_map(of_list);
    let mut advice = Vec::from_iter(of_code.chain(of_lists));
    advice.sort_by_key(|advice| Reverse(advice.bytes));
    advice
}

/// Other homes for the items of a large global list, as it was at the peak.
fn of_list(holder: &Holder) -> Vec<Advice> {
    let Holder { name: Some(name), function: None, is_list: true, length, as_text, .. } = holder
    else {
        return Vec::new();
    };
    let bytes = holder.unshared_bytes;
    let advice = |kind, home: &str, bytes| {
        let change = format!("keep the {} items of `{name}` {home}", grouped(*length as u64));
        Advice { kind, change, bytes, frees: bytes, line: None, file: None }
    };
    let in_text = as_text.and_then(|price| bytes.checked_sub(price)).filter(|&saved| saved > 0);
    let in_text = in_text
        .map(|saved| advice("list-as-text", "in one string, with a character between them", saved));
    let in_store = advice("list-as-linkset-data", "in linkset data", bytes);
    [in_store].into_iter().chain(in_text).filter(|_| bytes >= LEAST_LARGE_LIST).collect()
}

pub fn draw(advice: &[Advice]) -> String {
    if advice.is_empty() {
        return String::new();
    }
    let row = |Advice { change, bytes, line, file, .. }: &Advice| {
        let place = match (file, line) {
            (Some(file), Some(line)) => format!(" ({file}:{line})"),
            (None, Some(line)) => format!(" (line {line})"),
            _ => String::new(),
        };
        format!("{:>11}  {change}{place}\n", grouped(*bytes))
    };
    let rows: String = advice.iter().take(SHOWN).map(row).collect();
    format!("  what would save most under mono, where code is freed in steps of 512\n{rows}")
}
