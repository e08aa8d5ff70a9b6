//! Under `--bless`, finds the cases that want different lines in one transcript.

use std::collections::HashMap;
use std::path::PathBuf;

use lslvm_scene::Problem;

use super::Finished;
use crate::failure::Failure;

/// By each transcript's real path: the hash of the first lines for it, and whose they are.
#[derive(Default)]
pub struct Blessings(HashMap<PathBuf, (u64, String)>);

impl Blessings {
    /// Fails a case that disagrees with an earlier one. The cases come in their own order, so the
    /// verdict does not depend on which has ended first.
    pub fn check<'a>(&mut self, mut finished: Finished<'a>) -> Finished<'a> {
        let mut conflict = None;
        for blessing in finished.blessings.drain(..) {
            let line = blessing.place.as_ref().map_or(0, |place| place.position().line);
            let writer = format!("`{}` at line {line}", finished.case.name);
            let (hash, first) =
                self.0.entry(blessing.real_path).or_insert((blessing.hash, writer.clone()));
            if *hash != blessing.hash && conflict.is_none() {
                let path = blessing.path.display();
                let message = format!("{first} and {writer} write different lines to `{path}`");
                let help =
                    "give each its own transcript, or leave out with `of` the kinds that differ";
                conflict = Some(Problem::new(message).at(blessing.place).help(Some(help.into())));
            }
        }
        let failures = finished.failure.take().into_iter().chain(conflict.map(Failure::unusable));
        Finished { failure: failures.reduce(Failure::and), ..finished }
    }
}
