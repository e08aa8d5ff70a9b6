//! Finds the loops that are free of some kind of block.

use lslvm_compiler::ir::{BlockId, Function};

/// Numbers the largest loops in which no block `is_unwanted`, and gives each block its loop's
/// number. A loop is the run of blocks that a backward edge spans, and loops that overlap count as one.
pub fn without(
    function: &Function,
    mut is_unwanted: impl FnMut(BlockId) -> bool,
) -> Vec<Option<usize>> {
    let (mut last_unwanted, mut loop_ends) = (None, vec![None; function.blocks.len()]);
    for (foot, block) in function.numbered_blocks() {
        if is_unwanted(foot) {
            last_unwanted = Some(foot);
        }
        for head in block.exit.successors().filter(|&head| head <= foot) {
            if last_unwanted < Some(head) {
                loop_ends[head.index()] = Some(foot.index());
            }
        }
    }
    let (mut count, mut open_until) = (0, None);
    let number = |(block, loop_end): (usize, Option<usize>)| {
        let continuing = open_until.filter(|&end| block <= end);
        count += usize::from(continuing.is_none() && loop_end.is_some());
        open_until = continuing.max(loop_end);
        open_until.map(|_| count - 1)
    };
    loop_ends.into_iter().enumerate().map(number).collect()
}
