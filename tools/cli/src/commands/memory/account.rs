//! One script's memory under one profile: at its collision if it had one, or else at its peak.

use std::collections::BTreeMap;

use lslvm_compiler::Line;
use lslvm_scene::{Project, World};
use lslvm_vm::{Breakdown, CallStackTrace, Profile};
use lslvm_world::{HappeningKind, MemoryReport};
use serde::Serialize;

use super::advice::{self, Advice};
use crate::commands::shares::{Share, before_next_step, code_shares};
use crate::output::collision::holder_name;
use crate::output::problems;

/// A line of source is cut after this many characters.
const SHOWN_CHARACTERS: usize = 36;

/// The name for the memory that no line of the script has made.
const UNMADE: &str = "initial values and events";

#[derive(Serialize)]
pub struct Account {
    pub object: String,
    pub script: String,
    pub file: String,
    #[serde(serialize_with = "crate::output::json::as_text")]
    pub profile: Profile,
    /// How many copies ran. The figures are those of the one that needed most.
    pub copies: usize,
    /// Whether its code and globals fit.
    pub starts: bool,
    pub collided: bool,
    pub code: u64,
    pub stack: u64,
    pub heap: u64,
    pub peak: u64,
    pub limit: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[u64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before_next_step: Option<u64>,
    pub code_by_function: Vec<Share>,
    pub heap_by_holder: Vec<Share>,
    pub heap_by_line: Vec<Share>,
    pub deepest_stack: Deepest,
    /// Empty unless it is near its limit under Mono.
    pub advice: Vec<Advice>,
    /// The report of its collision, ready to show.
    #[serde(skip)]
    pub collision: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Deepest {
    pub bytes: u64,
    pub depth: usize,
    /// Innermost first, with repeats folded.
    pub calls: Vec<String>,
}

impl Account {
    /// An account for each script, in the order in which they first came into the region.
    pub fn of_each_script(project: &Project, world: &World) -> Vec<Self> {
        let mut copies = BTreeMap::<_, Vec<_>>::new();
        for report in world.regions.memory_reports() {
            let name = [&report.origin.object, &report.origin.script, &report.origin.file]
                .map(Clone::clone);
            copies.entry(name).or_default().push(report);
        }
        let mut copies = Vec::from_iter(copies.into_values());
        copies.sort_by_key(|reports| reports.iter().map(|report| report.serial).min());
        copies.iter().filter_map(|reports| Self::new(reports, project, world)).collect()
    }

    pub fn is_same_script(&self, other: &Self) -> bool {
        (&self.object, &self.script, &self.file) == (&other.object, &other.script, &other.file)
    }

    fn new(copies: &[MemoryReport], project: &Project, world: &World) -> Option<Self> {
        let MemoryReport { origin, profile, usage, peak, ledger, .. } =
            copies.iter().max_by_key(|it| it.usage.peak)?;
        let files = world.scripts().sources();
        let script = world.scripts().of_file(&origin.file)?;
        let (module, profile) = (script.program().module(), *profile);
        let starts = profile.admit(module.footprint, script.limit).is_ok();
        let limit = if starts { usage.limit } else { script.limit };
        let collision = world.errors().find_map(|error| match &error.kind {
            HappeningKind::Fault(fault)
                if starts
                    && error.origin.file == origin.file
                    && error.origin.object == origin.object =>
            {
                Some((fault, &fault.collision_report.as_ref()?.survey))
            }
            _ => None,
        });
        let ledger = ledger.as_deref();
        let survey = collision.map(|it| it.1).or(ledger.and_then(|it| it.at_peak.as_ref()));
        let totals @ Breakdown { code, stack, heap } = survey.map_or(*peak, |it| it.totals);

        let share = |name: &str, bytes| Share { name: name.into(), line: None, file: None, bytes };
        let holders =
            survey.iter().flat_map(|it| &it.holders).map(|it| share(&holder_name(it), it.bytes));
        let (rest, unheld) =
            survey.map_or((UNMADE, heap), |it| ("copies, holes and overhead", it.unheld));
        let unheld = || (unheld > 0).then(|| share(rest, unheld));
        let lines = survey.iter().flat_map(|it| &it.lines).map(|&(line, bytes)| {
            let Some(Line { file, number }) = line else { return share(UNMADE, bytes) };
            let path = module.file_name(file);
            let text = files.iter().find(|it| it.name() == path).and_then(|it| it.line(number));
            let place = if file == 0 { number.to_string() } else { format!("{path}:{number}") };
            let name = format!("{place}: {:.SHOWN_CHARACTERS$}", text.unwrap_or_default().trim());
            Share {
                line: Some(number),
                file: (file > 0).then(|| path.into()),
                ..share(&name, bytes)
            }
        });
        let is_mono = profile == Profile::Mono;
        let advice = match is_mono && (collision.is_some() || advice::is_due(totals.total(), limit))
        {
            true => advice::gather(project, &origin.file, script, survey),
            false => Vec::new(),
        };
        Some(Self {
            object: origin.object.to_string(),
            script: origin.script.to_string(),
            file: origin.file.to_string(),
            profile,
            copies: copies.len(),
            starts,
            collided: collision.is_some(),
            code,
            stack,
            heap,
            peak: totals.total(),
            limit,
            range: is_mono.then(|| module.footprint.mono_range(totals.total())),
            before_next_step: before_next_step(module.footprint).filter(|_| is_mono),
            code_by_function: code_shares(module, profile, code),
            heap_by_holder: holders.chain(unheld()).collect(),
            heap_by_line: lines.chain(unheld()).collect(),
            deepest_stack: ledger
                .and_then(|it| it.deepest.as_ref())
                .map(Deepest::new)
                .unwrap_or_default(),
            advice,
            collision: collision
                .map(|(fault, _)| problems::fault(files, &origin.script, fault) + "\n"),
        })
    }
}

impl Deepest {
    fn new((bytes, calls): &(u64, CallStackTrace)) -> Self {
        let mut names: Vec<_> = calls.listed.iter().map(|call| call.function.clone()).collect();
        names.dedup();
        Self { bytes: *bytes, depth: calls.depth(), calls: names }
    }
}
