//! A script's accounts, side by side.

use lslvm_scene::wording::grouped;

use super::account::Account;
use super::advice;
use crate::commands::shares::Share;
use crate::output::text::{bar, is_wide};

const LABEL_WIDTH: usize = 46;
const BAR_WIDTH: usize = 16;
/// The table shows this many shares of each kind. The JSON has them all.
const SHOWN_SHARES: usize = 8;

type Shares = fn(&Account) -> &[Share];

pub fn draw(accounts: &[&Account]) -> String {
    let Account { object, script, file, copies, .. } = accounts[0];
    let copies =
        if *copies > 1 { format!(", the largest of {copies} copies") } else { String::new() };
    let row = |label: &str, cell: &dyn Fn(&Account) -> String| {
        let cells: String =
            accounts.iter().map(|it| format!("{:<1$}", cell(it), BAR_WIDTH + 13)).collect();
        format!("{label:<LABEL_WIDTH$.LABEL_WIDTH$}{cells}").trim_end().to_owned() + "\n"
    };
    let row_if_any = |label: &str, cell: &dyn Fn(&Account) -> Option<String>| {
        let is_used = accounts.iter().any(|account| cell(account).is_some());
        if is_used { row(label, &|it| cell(it).unwrap_or_default()) } else { String::new() }
    };
    let number = |bytes: u64| format!("{:>9}", grouped(bytes));
    let barred = |label, bytes: fn(&Account) -> u64| {
        row(label, &|it| {
            format!("{} {}", number(bytes(it)), bar(bytes(it), it.limit.into(), BAR_WIDTH))
        })
    };
    let shares = |indent: &str, shares: Shares| {
        let of = |account: &Account, name: &str| {
            shares(account).iter().filter(|it| it.name == name).map(|it| it.bytes).sum::<u64>()
        };
        let mut names: Vec<_> =
            accounts.iter().flat_map(|it| shares(it)).map(|it| it.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names.sort_by_cached_key(|name| {
            std::cmp::Reverse(accounts.iter().map(|it| of(it, name)).max())
        });
        let (shown, rest) = names.split_at(names.len().min(SHOWN_SHARES));
        let rows =
            shown.iter().map(|name| row(&format!("{indent}{name}"), &|it| number(of(it, name))));
        let rest = (!rest.is_empty()).then(|| {
            row(&format!("{indent}{} more", rest.len()), &|it| {
                number(rest.iter().map(|name| of(it, name)).sum())
            })
        });
        rows.chain(rest).collect::<String>()
    };
    let heap = |heading: &str, of: Shares| {
        Some(shares("      ", of))
            .filter(|rows| !rows.is_empty())
            .map_or(String::new(), |rows| format!("    {heading}\n{rows}"))
    };
    let deepest = accounts
        .iter()
        .map(|it| &it.deepest_stack)
        .max_by_key(|it| it.depth)
        .unwrap_or(&accounts[0].deepest_stack);
    [
        format!("{object}.{script} ({file}){copies}\n"),
        row("", &|it| format!("{:>9} {}", it.profile.to_string(), verdict(it))),
        row("  limit", &|it| number(it.limit.into())),
        barred("  peak", |it| it.peak),
        row_if_any("    an estimate, between", &|it| {
            it.range
                .filter(is_wide)
                .map(|[least, most]| format!("{} and {}", number(least), grouped(most)))
        }),
        barred("  code", |it| it.code),
        shares("      ", |it| &it.code_by_function),
        row_if_any("    room before its next step of 512", &|it| it.before_next_step.map(number)),
        barred("  stack", |it| it.stack),
        barred("  heap", |it| it.heap),
        heap("by holder", |it| &it.heap_by_holder),
        heap("by the line that made it", |it| &it.heap_by_line),
        row("  deepest stack", &|it| {
            format!("{} at depth {}", number(it.deepest_stack.bytes), it.deepest_stack.depth)
        }),
        format!("      {}\n", deepest.calls.join(", called from ")),
        accounts.iter().map(|it| advice::draw(&it.advice)).collect(),
    ]
    .concat()
}

fn verdict(account: &Account) -> &'static str {
    match (account.starts, account.collided, account.range) {
        (false, ..) => "DOES NOT START",
        (_, true, _) => "COLLIDES",
        (.., Some([_, most])) if most > account.limit.into() => "may not fit",
        _ => "fits",
    }
}
