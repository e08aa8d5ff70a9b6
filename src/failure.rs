//! The ways in which a command fails, and their exit statuses.

use std::io;

use lslvm_vm::DoesNotFit;

use crate::output;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// It has been described already; this is the exit status.
    #[error("see above")]
    Reported(u8),
    #[error("`{file}` does not fit: {cause}")]
    TooLarge { file: String, cause: DoesNotFit },
    #[error("cannot read `{file}`: {cause}")]
    Unreadable { file: String, cause: io::Error },
    #[error("cannot use the JIT: {0}")]
    NoJit(String),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    /// A compile error, a fault or an unmet expectation, which has been described already.
    pub const SCRIPT: Self = Failure::Reported(1);

    pub fn status(&self) -> u8 {
        match self {
            Failure::Reported(status) => *status,
            Failure::TooLarge { .. } => 1,
            _ if self.is_closed_pipe() => 0,
            Failure::Unreadable { .. } | Failure::NoJit(_) | Failure::Output(_) => 2,
        }
    }

    pub fn report(&self) {
        match self {
            Failure::Reported(_) => {}
            _ if self.is_closed_pipe() => {}
            Failure::TooLarge { .. } => {
                output::error(
                    self,
                    Some("`--memory` chooses the budget, and `--memory-limit` sets its size"),
                );
            }
            _ => output::error(self, None),
        }
    }

    fn is_closed_pipe(&self) -> bool {
        matches!(self, Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

/// Does `work` for every item, even after one fails, and fails as the worst did.
pub fn for_each<T>(
    items: &[T],
    mut work: impl FnMut(&T) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut worst = 0;
    for item in items {
        match work(item) {
            Ok(()) => {}
            Err(failure @ Failure::Output(_)) => return Err(failure),
            Err(failure) => {
                failure.report();
                worst = worst.max(failure.status());
            }
        }
    }
    if worst == 0 { Ok(()) } else { Err(Failure::Reported(worst)) }
}
